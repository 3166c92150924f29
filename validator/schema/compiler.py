"""Has jsonschema-rs compile any part of the loaded schemas, when it is first needed."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import jsonschema_rs

from validator.model.errors import ContractError
from validator.model.values import Json, to_pointer
from validator.model.wording import shorten
from validator.schema import drafts
from validator.schema.node import Node, Test
from validator.schema.runaway import BACKTRACK_LIMIT, Watchdog

_MAY_BACKTRACK = r"\(\?[^:]|\\[1-9kbB]"


class Compiler:
    def __init__(self, folder: str, is_plain: bool) -> None:
        self.folder = folder
        self.is_plain = is_plain  # exactly the standard: no `x-` keywords, and formats as the draft has them
        self.nodes: dict[tuple[str, str], Node] = {}
        self.paths: dict[str, str] = {}
        self.files: dict[str, Json] = {}  # by URI, each with a `$schema`
        self._alone: dict[str, Test] = {}

    def where(self, node: Node, *steps: str) -> str:
        pointer = node.pointer + to_pointer(steps)
        return self.paths[node.uri] + (f"#{pointer}" if pointer else "")

    def test_for(self, node: Node) -> Test:
        if isinstance(node.written, bool):
            return lambda _: bool(node.written)
        try:
            return self._guarded(self.validator_for(node))
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            raise ContractError(self.where(node), first_line(error)) from None

    def validator_for(self, node: Node) -> jsonschema_rs.Validator:
        return jsonschema_rs.validator_at(node.uri, node.pointer, registry=self._registry, **self._options)

    def test_alone(self, draft: str, schema: Json) -> Test:
        key = f"{draft}{schema!r}"
        if key not in self._alone:
            whole = {"$schema": drafts.META_SCHEMAS[draft], **schema}
            self._alone[key] = self._guarded(jsonschema_rs.validator_for(whole, **self._options))
        return self._alone[key]

    def _guarded(self, validator: jsonschema_rs.Validator) -> Test:
        return self._watchdog.guard(validator.is_valid) if self._watchdog else validator.is_valid

    @cached_property
    def _watchdog(self) -> Watchdog | None:
        def risky(patterns: Iterable[str]) -> list[str]:
            return [text for text in patterns if ("(?" in text or "\\" in text) and re.search(_MAY_BACKTRACK, text)]

        nodes = self.nodes.values()
        for_keys = risky(pattern for node in nodes for pattern in node.pattern_properties)
        for_text = risky(node.keywords["pattern"] for node in nodes if "pattern" in node.keywords)
        return Watchdog(self.folder, for_keys) if for_keys or for_text else None

    @cached_property
    def _registry(self) -> jsonschema_rs.Registry:
        return jsonschema_rs.Registry(self.files.items(), retriever=_refuse_to_fetch)

    @cached_property
    def _options(self) -> dict[str, Any]:
        options = {"offline": True, "pattern_options": jsonschema_rs.FancyRegexOptions(BACKTRACK_LIMIT)}
        options |= {"keywords": {"pattern": self._watchdog.keyword()}} if self._watchdog else {}
        if self.is_plain:
            return options
        # An older draft lacks some formats, such as `uuid`: lend it the newest draft's check.
        older = [node for node in self.nodes.values() if "format" in node.keywords and node.draft != "2020-12"]
        formats = {
            name: jsonschema_rs.Draft202012Validator({"format": name}, validate_formats=True).is_valid
            for name in {node.keywords["format"] for node in older}
        }
        return options | {"validate_formats": True, "formats": formats}


def _refuse_to_fetch(uri: str) -> Json:
    raise ValueError(f"nothing is fetched, so {uri} must be a local file")


def first_line(error: Exception) -> str:
    return shorten(str(error).partition("\n")[0], 300)
