"""Loads schema files into a graph of nodes, following `$ref` between them. It never fetches anything."""

import os
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urljoin

from validator.engine.files.disk import DISK, FileTree, with_slashes
from validator.engine.model.errors import ContractError, ContractFault, broken_contract
from validator.engine.model.values import Json, descend, from_pointer, to_pointer
from validator.engine.model.wording import code
from validator.engine.schema import drafts
from validator.engine.schema.compiler import Address, Compiler, problem_with_pattern
from validator.engine.schema.files import id_of_schema, is_valid_in, read_schema
from validator.engine.schema.node import Alternatives, Node
from validator.engine.schema.patterns import for_rust

# Each keyword that holds subschemas, with the attribute of a node that it becomes.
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


class Library(NamedTuple):
    roots: dict[str, Node]  # by the path that was asked for
    nodes: list[Node]
    files: dict[str, Json]  # by path; also those that a `$ref` led to
    faults: list[ContractFault]  # with any, the nodes serve only to look for more


def load_library(
    folder: str, paths: Iterable[str], draft: str, is_plain: bool = False, tree: FileTree = DISK
) -> Library:
    """`draft` is for files that name none. A plain library is exactly the standard, with none of our keywords."""
    loader = _Loader(folder, draft, is_plain, tree)
    roots = {path: loader.load(path) for path in dict.fromkeys(paths)}
    loader.follow_references()
    loader.cut_loops()
    compile_faults = [] if loader.faults else loader.compile(roots.values())
    if loader.faults or compile_faults:
        loader.find_bad_patterns()
    files = {loader.paths[uri]: schema for uri, schema in loader.schemas.items()}
    return Library(roots=roots, nodes=list(loader.nodes.values()), files=files, faults=loader.faults or compile_faults)


class _Loader:
    def __init__(self, folder: str, draft: str, is_plain: bool, tree: FileTree) -> None:
        self.folder = folder
        self.default_draft = draft
        self.is_plain = is_plain
        self.tree = tree
        self.nodes: dict[tuple[str, str], Node] = {}  # by URI and pointer
        self.schemas: dict[str, Json] = {}  # by URI
        self.paths: dict[str, str] = {}  # by URI
        self.faults: list[ContractFault] = []
        self._named: dict[str, Node] = {}  # files, `$id`s and anchors
        self._bases: dict[Node, str] = {}  # the URI that a node's references are relative to
        self._damaged: set[str] = set()  # the URIs of files that are not all there
        self._unresolved: list[tuple[Node, str]] = []
        self._compiler = cache(self._make_compiler)

    def load(self, path: str) -> Node:
        # The address keeps the shape of the path, so that a relative `$ref` means what it does on disk.
        uri = "file:///" + quote(with_slashes(os.path.abspath(path)).lstrip("/"), errors="surrogateescape")
        return self._named.get(uri) or self._add_file(uri, path)

    def follow_references(self) -> None:
        for node, reference in self._unresolved:  # which grows as further files are loaded
            if target := self._resolve(node, reference):
                node.always = [*node.always, target]

    def cut_loops(self) -> None:
        is_finished: dict[Node, bool] = {}

        def visit(node: Node) -> None:
            is_finished[node] = False
            for other in filter(None, (*node.in_place(), node.condition, node.negated)):
                if other not in is_finished:
                    visit(other)
                elif not is_finished[other]:
                    remedy = "a schema may refer to itself only from inside `properties` or `items`"
                    self._complain(node, f"`$ref` makes a loop that never reaches the data; {remedy}")
                    node.always, node.alternatives, node.dependents, node.then, node.otherwise = (), (), {}, None, None
            is_finished[node] = True

        for node in self.nodes.values():
            if node.always and node not in is_finished:
                visit(node)

    def compile(self, roots: Iterable[Node]) -> list[ContractFault]:
        faults = []
        for root in roots:
            try:
                root.accepts(None)
            except ContractError as error:
                faults += error.faults
            except ValueError as error:  # from the registry, which reads every file
                return [ContractFault(root.address.where(), str(error))]
        return faults

    def _make_compiler(self) -> Compiler:
        return Compiler(self.folder, self.schemas, [node.keywords for node in self.nodes.values()], self.is_plain)

    def _complain(self, node: Node, problem: str) -> None:
        self.faults.append(ContractFault(node.address.where(), problem))

    def _add_file(self, uri: str, path: str) -> Node:
        file = read_schema(path, self.tree, self.default_draft, self.is_plain)
        if file.faults:
            self.faults += file.faults
            self._damaged.add(uri)
        self.paths[uri], self.schemas[uri] = path, file.schema
        self._named[uri] = self._build(file.schema, Address(path=path, uri=uri, pointer="", draft=file.draft), uri)
        return self._named[uri]

    def _build(self, written: Json, address: Address, base: str) -> Node:
        keywords = {}
        if isinstance(written, dict):
            if "$schema" in written:
                address = address._replace(draft=drafts.draft_named_by(written["$schema"]) or address.draft)
            keywords = drafts.effective_keywords(written, address.draft)
            if self.is_plain:
                keywords = {keyword: value for keyword, value in keywords.items() if not keyword.startswith("x-")}
        node = self.nodes[address.uri, address.pointer] = Node(self._compiler, address, written, keywords)
        if "pattern" in keywords or "patternProperties" in keywords:
            self._translate_patterns(node)
        self._bases[node] = base
        if not drafts.ref_hides_siblings(keywords, address.draft):
            self._register_names(node)
        for holder in ("$defs", "definitions"):
            if isinstance(keywords.get(holder), dict):
                self._define(node, holder)
        for keyword in keywords:
            if keyword in _LINKING:
                self._link(node, keyword, keywords[keyword])
        return node

    def _define(self, node: Node, holder: str) -> None:
        """An older draft does not know `$defs`, so nothing has yet proved those to be schemas."""
        draft = node.address.draft
        is_proved = holder == "definitions" or draft not in drafts.BEFORE_2019
        for name, written in node.keywords[holder].items():
            if is_proved or is_valid_in(draft, written):
                self._child(node, holder, name)

    def _translate_patterns(self, node: Node) -> None:
        """In the schema itself, because that is what jsonschema-rs compiles."""

        def translated(pattern: str) -> str:
            try:
                return for_rust(pattern)
            except ValueError as error:
                self._complain(node, str(error))
                return ""

        if "pattern" in node.keywords:
            node.pattern = node.keywords["pattern"]
            node.written["pattern"] = node.keywords["pattern"] = translated(node.pattern)
        if "patternProperties" in node.keywords:
            children = {translated(key): child for key, child in node.keywords["patternProperties"].items()}
            node.written["patternProperties"] = node.keywords["patternProperties"] = children

    def find_bad_patterns(self) -> None:
        """Compiling stops at the first, and does not say where it is."""
        for node in self.nodes.values():
            for pattern in (node.keywords.get("pattern"), *node.pattern_properties):
                if pattern and (problem := problem_with_pattern(pattern)):
                    self._complain(node, problem)

    def _register_names(self, node: Node) -> None:
        identifier = node.keywords.get("id" if node.address.draft == "4" else "$id")
        if isinstance(identifier, str):
            base, _, anchor = self._join(node, identifier).partition("#")
            self._bases[node] = base
            earlier = self._named.get(base)
            if not anchor and earlier and earlier.address.uri != node.address.uri:
                self._complain(node, f"its `$id` is also that of {earlier.address.where()}; change one of them")
            else:
                self._named[f"{base}#{anchor}" if anchor else base] = node
        for keyword in ("$anchor", "$dynamicAnchor"):
            if keyword in node.keywords:
                self._named[f"{self._bases[node]}#{node.keywords[keyword]}"] = node

    def _child(self, node: Node, *steps: Any) -> Node:
        written = node.written
        for step in steps:
            written = written[step]
        outer = node.address
        address = Address(path=outer.path, uri=outer.uri, pointer=outer.pointer + to_pointer(steps), draft=outer.draft)
        return self._build(written, address, self._bases[node])

    def _link(self, node: Node, keyword: str, value: Json) -> None:
        if keyword in _REFS and not isinstance(value, str):  # which draft 4's own schema lets through
            self._complain(node, f"{code(keyword)} must be text in quotes")
        elif keyword in _REFS:
            self._unresolved.append((node, value))
        elif keyword in _SINGLE:
            setattr(node, _SINGLE[keyword], self._child(node, keyword))
        elif keyword in _MAPS:
            children = {key: self._child(node, keyword, key) for key in value if not isinstance(value[key], list)}
            setattr(node, _MAPS[keyword], {**getattr(node, _MAPS[keyword]), **children})
        elif not isinstance(value, list):
            node.items = self._child(node, keyword)
        else:
            listed = tuple(self._child(node, keyword, index) for index in range(len(value)))
            if keyword == "allOf":
                node.always = listed
            elif keyword in ("anyOf", "oneOf"):
                node.alternatives = [*node.alternatives, Alternatives(keyword, listed)]
            else:
                node.prefix_items = listed
                if "additionalItems" in node.keywords:
                    node.items = self._child(node, "additionalItems")

    def _join(self, node: Node, reference: str) -> str:
        base = self._bases[node]
        try:
            return base + reference if reference.startswith("#") else urljoin(base, reference)
        except ValueError:
            raise broken_contract(node.address.where(), f"{code(reference)} is not a valid address") from None

    def _resolve(self, node: Node, reference: str) -> Node | None:
        uri, _, fragment = self._join(node, reference).partition("#")
        if uri not in self._named and (draft := drafts.draft_named_by(uri)):
            address = Address(path=uri, uri=uri, pointer=fragment, draft=draft, is_built_in=True)
            return Node(self._compiler, address, written={}, keywords={})
        resource = self._named.get(uri) or self._find_file(node, reference, uri)
        if resource is None:
            return None
        if fragment.startswith("/"):
            target = self._at_pointer(resource, unquote(fragment))
        else:
            target = self._named.get(f"{self._bases[resource]}#{fragment}") if fragment else resource
        if target is None and resource.address.uri not in self._damaged:
            self._complain(node, f"`$ref` {code(reference)} points at no schema; correct the part after #")
        return target

    def _at_pointer(self, resource: Node, pointer: str) -> Node | None:
        address = resource.address._replace(pointer=resource.address.pointer + pointer)
        if known := self.nodes.get((address.uri, address.pointer)):
            return known
        try:  # a schema under a keyword that we do not know, such as `components`
            written = descend(resource.written, from_pointer(pointer))
        except LookupError:
            return None
        return self._build(written, address, self._bases[resource]) if is_valid_in(address.draft, written) else None

    def _find_file(self, node: Node, reference: str, uri: str) -> Node | None:
        """The file beside the one that refers to it, or else any local file that has this `$id`."""
        relative = reference.partition("#")[0]
        beside = os.path.normpath(os.path.join(os.path.dirname(node.address.path), unquote(relative)))
        is_local = ":" not in relative and not relative.startswith("//")
        path = beside if is_local and self.tree.is_file(beside) else self._paths_by_id.get(uri)
        if path is None:
            remedy = "nothing is fetched: save that schema beside this one and refer to it by its file name"
            problem = f"names no file; correct it, or add {beside}" if is_local else f"is remote, and {remedy}"
            self._complain(node, f"`$ref` {code(reference)} {problem}")
            return None
        if not uri.startswith("file:") and path == beside and not id_of_schema(path, self.tree):
            return self._add_file(uri, path)  # its own references are then relative to this address too
        target = self.load(path)
        if uri not in self._named:
            self._named[uri], self.schemas[uri], self.paths[uri] = target, target.written, path
        return target

    @cached_property
    def _paths_by_id(self) -> dict[str, str]:
        """Of two files with one `$id`, the first."""
        paths = [path for path in self.tree.files_under(self.folder) if path.endswith(".json")]
        return {id_of_schema(path, self.tree): path for path in reversed(paths)}
