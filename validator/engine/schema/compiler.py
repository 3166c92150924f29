"""Has jsonschema-rs compile any part of the loaded schemas, when it is first needed."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import jsonschema_rs

from validator.engine.model.errors import broken_contract
from validator.engine.model.values import Json, to_pointer
from validator.engine.model.wording import shorten
from validator.engine.schema import drafts
from validator.engine.schema.patterns import BACKTRACK_LIMIT, Test, Watchdog

_MAY_BACKTRACK = r"\(\?[^:]|\\[1-9kbB]"
_LONGEST_COMPLAINT = 300


class Address(NamedTuple):
    """Where a subschema stands."""

    path: str  # of its file
    uri: str
    pointer: str
    draft: str
    is_built_in: bool = False  # a draft's own meta-schema, which is inside jsonschema-rs

    def where(self, *steps: str) -> str:
        pointer = self.pointer + to_pointer(steps)
        return f"{self.path}#{pointer}" if pointer else self.path


class Compiler:
    def __init__(
        self, folder: str, files: Mapping[str, Json], subschemas: list[dict[str, Json]], is_plain: bool
    ) -> None:
        """`files` are by URI, and `subschemas` are all that they hold. If plain, formats are as the draft has them."""
        self._registry = jsonschema_rs.Registry(files.items(), retriever=_refuse_to_fetch)
        self._watchdog = _watchdog_for(folder, subschemas)
        self._options: dict[str, Any] = {
            "offline": True,
            "pattern_options": jsonschema_rs.FancyRegexOptions(BACKTRACK_LIMIT),
        }
        if self._watchdog:
            self._options["keywords"] = {"pattern": self._watchdog.keyword()}
        if not is_plain:
            self._options |= {"validate_formats": True, "formats": _newest_formats(subschemas)}
        self._alone: dict[str, Test] = {}

    def test_at(self, address: Address) -> Test:
        try:
            return self._guarded(self.validator_at(address))
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            raise broken_contract(address.where(), first_line(error)) from None

    def validator_at(self, address: Address) -> jsonschema_rs.Validator:
        if address.is_built_in:
            return self._validator_for(address.draft, {"$ref": f"{address.uri}#{address.pointer}"})
        return jsonschema_rs.validator_at(address.uri, address.pointer, registry=self._registry, **self._options)

    def test_alone(self, draft: str, schema: Json) -> Test:
        key = f"{draft}{schema!r}"
        if key not in self._alone:
            self._alone[key] = self._guarded(self._validator_for(draft, schema))
        return self._alone[key]

    def _validator_for(self, draft: str, schema: Json) -> jsonschema_rs.Validator:
        return jsonschema_rs.validator_for({"$schema": drafts.META_SCHEMAS[draft], **schema}, **self._options)

    def _guarded(self, validator: jsonschema_rs.Validator) -> Test:
        return self._watchdog.guard(validator.is_valid) if self._watchdog else validator.is_valid


def _watchdog_for(folder: str, subschemas: list[dict[str, Json]]) -> Watchdog | None:
    for_keys = _risky(pattern for schema in subschemas for pattern in schema.get("patternProperties", ()))
    for_text = _risky(schema["pattern"] for schema in subschemas if "pattern" in schema)
    return Watchdog(folder, for_keys) if for_keys or for_text else None


def _risky(patterns: Iterable[str]) -> list[str]:
    return [text for text in patterns if ("(?" in text or "\\" in text) and re.search(_MAY_BACKTRACK, text)]


def _newest_formats(subschemas: list[dict[str, Json]]) -> dict[str, Test]:
    """An older draft lacks some formats, such as `uuid`, so every draft gets the newest one's checks."""
    names = {schema["format"] for schema in subschemas if "format" in schema}
    return {
        name: jsonschema_rs.Draft202012Validator({"format": name}, validate_formats=True).is_valid for name in names
    }


def problem_with_pattern(pattern: str) -> str | None:
    try:
        jsonschema_rs.validator_for({"pattern": pattern})
    except ValueError as error:
        return first_line(error)
    return None


def _refuse_to_fetch(uri: str) -> Json:
    raise ValueError(f"nothing is fetched, so {uri} must be a local file")


def first_line(error: Exception) -> str:
    return shorten(str(error).partition("\n")[0], _LONGEST_COMPLAINT)
