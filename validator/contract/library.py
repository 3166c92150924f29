"""Loads schema files and follows `$ref` between them, on disk. It never fetches anything."""

import os
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote, urljoin

import jsonschema_rs

from validator.contract.marks import OWN_KEYWORDS
from validator.formats.files import load_own_file
from validator.formats.json.dialect import Dialect
from validator.model.errors import ContractError
from validator.model.values import Json, descend, from_pointer, to_pointer
from validator.model.wording import code
from validator.schema import drafts
from validator.schema.compiler import Compiler, first_line
from validator.schema.node import Node
from validator.schema.union import Union

_DIALECT = Dialect(comments=True, trailing_commas=True)
_SINGLE = {
    "additionalProperties": "additional",
    "unevaluatedProperties": "unevaluated_properties",
    "propertyNames": "property_names",
    "unevaluatedItems": "unevaluated_items",
    "contains": "contains",
    "if": "condition",
    "then": "then",
    "else": "otherwise",
    "not": "negated",
}
_MAPS = {
    "properties": "properties",
    "patternProperties": "pattern_properties",
    "dependentSchemas": "dependents",
    "dependencies": "dependents",
}
_REFS = ("$ref", "$dynamicRef", "$recursiveRef")
_LINKING = frozenset((*_SINGLE, *_MAPS, *_REFS, "items", "prefixItems", "allOf", "anyOf", "oneOf"))


class Library(Compiler):
    def __init__(self, folder: str, draft: str, is_plain: bool = False) -> None:
        super().__init__(folder, is_plain)
        self.draft = draft  # for files that name none
        self._named: dict[str, Node] = {}  # files, `$id`s and anchors
        self._unresolved: list[tuple[Node, str]] = []

    def load(self, path: str) -> Node:
        """Every `load` comes before `finish`."""
        # The address keeps the shape of the path, so that a relative `$ref` means what it does on disk.
        uri = "file:///" + quote(os.path.abspath(path).replace(os.sep, "/").lstrip("/"), errors="surrogateescape")
        return self._named.get(uri) or self._add_file(uri, path)

    def finish(self, roots: list[Node]) -> None:
        """Follows the references, and proves that every file is a valid schema."""
        while self._unresolved:
            node, reference = self._unresolved.pop()
            node.always = [*node.always, self._resolve(node, reference)]
        self._refuse_loops()
        for root in roots:
            root.accepts(None)

    def _add_file(self, uri: str, path: str) -> Node:
        try:
            schema = load_own_file(path, _DIALECT).data
        except ValueError as error:
            raise ContractError(path, str(error)) from None
        if isinstance(schema, bool):
            schema = {"$schema": drafts.META_SCHEMAS["2020-12"], "allOf": [schema]}
        if not isinstance(schema, dict):
            raise ContractError(path, "a schema must be a JSON object")
        draft = drafts.draft_named_by(schema["$schema"]) if "$schema" in schema else self.draft
        if draft is None:
            remedy = f"nothing is fetched, so use one of the standard's, such as {drafts.META_SCHEMAS['2020-12']}"
            raise ContractError(path, f"`$schema` is {code(schema['$schema'])}, which is no known draft; {remedy}")
        self.paths[uri] = path
        self.files[uri] = {**schema, "$schema": drafts.META_SCHEMAS[draft]}
        self._check_against_draft(uri, draft, is_named="$schema" in schema)
        self._named[uri] = self._build(self.files[uri], uri, "", uri, draft)
        return self._named[uri]

    def _check_against_draft(self, uri: str, draft: str, is_named: bool) -> None:
        schema = self.files[uri]
        try:
            jsonschema_rs.meta.validate(schema)
        except jsonschema_rs.ValidationError as error:
            problem = f"not a valid draft {draft} schema: {first_line(error)}"
            for other, address in reversed(drafts.META_SCHEMAS.items()):
                if jsonschema_rs.meta.is_valid({**schema, "$schema": address}):
                    setting = f"`--draft {other}`" if self.is_plain else f'`draft = "{other}"` in contract.toml'
                    remedy = "correct the schema or its `$schema`" if is_named else f"add a `$schema`, or {setting}"
                    problem += f"; it is valid as draft {other}: {remedy}"
                    break
            raise ContractError(f"{self.paths[uri]}#{to_pointer(error.instance_path)}", problem) from None

    def _build(self, written: Json, uri: str, pointer: str, base: str, draft: str) -> Node:
        node = self.nodes[uri, pointer] = Node(self, written, uri, pointer, base, draft)
        if not isinstance(written, dict):
            return node
        node.draft = draft = drafts.draft_named_by(written["$schema"]) or draft if "$schema" in written else draft
        hides = "$ref" in written and draft in drafts.REF_HIDES_SIBLINGS
        ignored = drafts.ALL_CONSTRAINTS.intersection(written) - ({"$ref"} if hides else drafts.CONSTRAINTS[draft])
        # jsonschema-rs still acts on `dependencies` in the drafts that split it.
        ignored -= set() if hides else {"dependencies"}
        if ignored := ignored | (OWN_KEYWORDS.intersection(written) if self.is_plain else set()):
            node.keywords = {keyword: value for keyword, value in written.items() if keyword not in ignored}
        if not hides:
            self._register_names(node)
        for holder in ("$defs", "definitions"):
            if isinstance(written.get(holder), dict):
                for name in written[holder]:
                    self._child(node, holder, name)
        for keyword in node.keywords:
            if keyword in _LINKING:
                self._link(node, keyword, written[keyword])
        return node

    def _register_names(self, node: Node) -> None:
        if isinstance(identifier := node.keywords.get("id" if node.draft == "4" else "$id"), str):
            address, _, anchor = _join(node.base, identifier).partition("#")
            node.base = address
            if not anchor and (twin := self._named.get(address)) and twin.uri != node.uri:
                raise ContractError(
                    self.where(node), f"its `$id` is also that of {self.where(twin)}; change one of them"
                )
            self._named[f"{address}#{anchor}" if anchor else address] = node
        for keyword in ("$anchor", "$dynamicAnchor"):
            if keyword in node.keywords:
                self._named[f"{node.base}#{node.keywords[keyword]}"] = node

    def _child(self, node: Node, *steps: Any) -> Node:
        written = node.written
        for step in steps:
            written = written[step]
        return self._build(written, node.uri, node.pointer + to_pointer(steps), node.base, node.draft)

    def _link(self, node: Node, keyword: str, value: Json) -> None:
        if keyword in _REFS:
            self._unresolved.append((node, value))
        elif keyword in _SINGLE:
            setattr(node, _SINGLE[keyword], self._child(node, keyword))
        elif keyword in _MAPS:
            children = {key: self._child(node, keyword, key) for key in value if not isinstance(value[key], list)}
            setattr(node, _MAPS[keyword], {**getattr(node, _MAPS[keyword]), **children})
        elif not isinstance(value, list):
            node.items = self._child(node, keyword)
        else:
            listed = [self._child(node, keyword, index) for index in range(len(value))]
            if keyword == "allOf":
                node.always = listed
            elif keyword in ("anyOf", "oneOf"):
                node.unions = [*node.unions, Union(keyword, listed)]
            else:
                node.prefix_items = listed
                if "additionalItems" in node.keywords:
                    node.items = self._child(node, "additionalItems")

    def _resolve(self, node: Node, reference: str) -> Node:
        address, _, fragment = _join(node.base, reference).partition("#")
        if address not in self._named and (draft := drafts.draft_named_by(address)):
            meta_schema = Node(self, {}, node.uri, node.pointer, address, draft)  # built into jsonschema-rs
            meta_schema.accepts = lambda value: self.test_alone(draft, {"$ref": f"{address}#{fragment}"})(value)
            return meta_schema
        resource = self._named.get(address) or self._find_file(node, reference, address)
        if not fragment.startswith("/"):
            target = self._named.get(f"{resource.base}#{fragment}") if fragment else resource
        elif not (target := self.nodes.get((resource.uri, resource.pointer + unquote(fragment)))):
            target = self._build_at(resource, unquote(fragment))
        if not target:
            raise ContractError(
                self.where(node), f"`$ref` {code(reference)} points at no schema; correct the part after #"
            )
        return target

    def _build_at(self, resource: Node, pointer: str) -> Node | None:
        """A schema under a keyword that we do not know, such as `components`."""
        try:
            written = descend(resource.written, from_pointer(pointer))
            if isinstance(written, dict):
                jsonschema_rs.meta.validate({**written, "$schema": drafts.META_SCHEMAS[resource.draft]})
            elif not isinstance(written, bool):
                return None
        except (LookupError, ValueError):
            return None
        return self._build(written, resource.uri, resource.pointer + pointer, resource.base, resource.draft)

    def _find_file(self, node: Node, reference: str, address: str) -> Node:
        """The file beside the one that refers to it, or else any local file that has this `$id`."""
        relative = reference.partition("#")[0]
        path = os.path.normpath(os.path.join(os.path.dirname(self.paths[node.uri]), unquote(relative)))
        is_local = ":" not in relative and not relative.startswith("//")
        found = path if is_local and os.path.isfile(path) else next(self._files_with_id(address), None)
        if found is None and is_local:
            raise ContractError(self.where(node), f"`$ref` {code(reference)} names no file; correct it, or add {path}")
        if found is None:
            remedy = "nothing is fetched: save that schema beside this one and refer to it by its file name"
            raise ContractError(self.where(node), f"`$ref` {code(reference)} is remote, and {remedy}")
        if not address.startswith("file:") and found == path and not _id_of(found):
            return self._add_file(address, found)  # its own references are then relative to this address too
        target = self.load(found)
        if address not in self._named:
            self._named[address], self.files[address], self.paths[address] = target, target.written, found
        return target

    def _files_with_id(self, address: str) -> Iterator[str]:
        for folder, subfolders, names in os.walk(self.folder):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for path in sorted(os.path.join(folder, name) for name in names if name.endswith(".json")):
                if _id_of(path) == address:
                    yield path

    def _refuse_loops(self) -> None:
        finished: dict[Node, bool] = {}

        def visit(node: Node) -> None:
            finished[node] = False
            for other in filter(None, (*node.in_place(), node.condition, node.negated)):
                if other not in finished:
                    visit(other)
                elif not finished[other]:
                    remedy = "a schema may refer to itself only from inside `properties` or `items`"
                    raise ContractError(self.where(node), f"`$ref` makes a loop that never reaches the data; {remedy}")
            finished[node] = True

        for node in self.nodes.values():
            if node.always and node not in finished:
                visit(node)


def _id_of(path: str) -> str:
    try:
        schema = load_own_file(path, _DIALECT).data
    except ValueError:
        return ""
    return str(schema.get("$id", schema.get("id", ""))).rstrip("#") if isinstance(schema, dict) else ""


def _join(base: str, reference: str) -> str:
    return base + reference if reference.startswith("#") else urljoin(base, reference)
