"""A schema as a graph that we can walk beside the data. jsonschema-rs alone decides what is valid."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from validator.model.values import TYPE_NAMES, Json, Step, identity, is_scalar

Test = Callable[[Json], bool]


class Compiler(Protocol):
    def test_for(self, node: "Node") -> Test: ...
    def test_alone(self, draft: str, schema: Json) -> Test: ...


class Node:
    """One subschema. The library that builds it sets only the links that it has."""

    properties: Mapping[str, "Node"] = {}
    pattern_properties: Mapping[str, "Node"] = {}
    additional: "Node | None" = None
    unevaluated_properties: "Node | None" = None
    property_names: "Node | None" = None
    prefix_items: Sequence["Node"] = ()
    items: "Node | None" = None
    unevaluated_items: "Node | None" = None
    contains: "Node | None" = None
    always: Sequence["Node"] = ()  # `$ref` and `allOf`
    condition: "Node | None" = None
    then: "Node | None" = None
    otherwise: "Node | None" = None
    dependents: Mapping[str, "Node"] = {}
    unions: Sequence["Union"] = ()
    negated: "Node | None" = None
    reach: frozenset[tuple[str, str]] = frozenset()  # the marks at or below this node; see `marks.py`

    def __init__(self, compiler: Compiler, written: Json, uri: str, pointer: str, base: str, draft: str) -> None:
        self.compiler = compiler
        self.written = written
        self.keywords: dict[str, Json] = written if isinstance(written, dict) else {}  # those that take effect
        self.uri = uri
        self.pointer = pointer
        self.base = base
        self.draft = draft

    @cached_property
    def accepts(self) -> Test:
        return self.compiler.test_for(self)

    @cached_property
    def types(self) -> tuple[str, ...]:
        declared = self.keywords.get("type", ())
        return (declared,) if isinstance(declared, str) else tuple(declared)

    @property
    def allowed(self) -> list[Json] | None:
        return [self.keywords["const"]] if "const" in self.keywords else self.keywords.get("enum")

    @cached_property
    def id_keys(self) -> list[str]:
        """The properties that define an id."""
        fields = self.properties.items()
        return [key for key, field in fields if any("x-id" in node.keywords for node in field.possible)]

    def holds(self, keyword: str, value: Json) -> bool:
        """Whether a value satisfies one of this node's own constraints."""
        if keyword not in self._constraints:
            # In draft 4, `exclusiveMinimum` is a flag that changes what `minimum` means.
            parts = (keyword, "exclusive" + keyword.title()) if self.draft == "4" else (keyword,)
            schema = {part: self.keywords[part] for part in parts if part in self.keywords}
            self._constraints[keyword] = self.compiler.test_alone(self.draft, schema)
        return self._constraints[keyword](value)

    @cached_property
    def _constraints(self) -> dict[str, Test]:
        return {}

    def fits_type(self, value: Json) -> bool:
        name = TYPE_NAMES[type(value)]
        if not self.types or name in self.types:
            return True
        if name == "number":
            return "integer" in self.types and self.draft != "4" and value.is_integer()
        return name == "integer" and "number" in self.types

    @cached_property
    def unconditional(self) -> tuple["Node", ...]:
        """This node and those that always apply with it."""
        return tuple(dict.fromkeys([self, *(node for other in self.always for node in other.unconditional)]))

    @cached_property
    def is_static(self) -> bool:
        return not any(node.condition or node.unions or node.dependents for node in self.unconditional)

    def applying_to(self, value: Json) -> tuple["Node", ...]:
        """This node and all that apply to the same value, following only the branches that it takes."""
        if self.is_static:
            return self.unconditional
        taken = [branch for node in self.unconditional for branch in node.branches_for(value)]
        return (*self.unconditional, *(node for branch in taken for node in branch.applying_to(value)))

    def branches_for(self, value: Json) -> list["Node"]:
        taken = [union.choose(value) for union in self.unions]
        if self.condition:
            taken.append(self.then if self.condition.accepts(value) else self.otherwise)
        if isinstance(value, dict):
            taken += [node for key, node in self.dependents.items() if key in value]
        return [branch for branch in taken if branch]

    def children_at(self, step: Step) -> list["Node"]:
        if isinstance(step, int):
            return [self.prefix_items[step]] if step < len(self.prefix_items) else [self.items] if self.items else []
        return self.declared_at(step) or ([self.additional] if self.additional else [])

    def declared_at(self, key: str) -> list["Node"]:
        named = [self.properties[key]] if key in self.properties else []
        return named + [node for matches, node in self._patterns if matches(key)] if self.pattern_properties else named

    def unevaluated(self, value: Json) -> list[tuple[Step, "Node"]]:
        """The members that nothing else in the taken branches describes, with the node that is left for them."""
        is_object = isinstance(value, dict)
        rest = self.unevaluated_properties if is_object else self.unevaluated_items if isinstance(value, list) else None
        if not rest:
            return []
        nodes = self._evaluating(value)
        if any(node.unevaluated_properties if is_object else node.unevaluated_items for node in nodes[1:]):
            return []
        return [
            (step, rest)
            for step in (value if is_object else range(len(value)))
            if not any(
                node.children_at(step) or (not is_object and node.contains and node.contains.accepts(value[step]))
                for node in nodes
            )
        ]

    def _evaluating(self, value: Json) -> list["Node"]:
        """Unlike our own keywords, the standard also counts an `if` that holds and every valid branch."""
        tests = [self.condition, *(branch for union in self.unions for branch in union.branches)]
        others = [*self.always, *self.branches_for(value), *(test for test in tests if test and test.accepts(value))]
        return [self, *(node for other in dict.fromkeys(others) for node in other._evaluating(value))]

    def in_place(self) -> Iterator["Node"]:
        """The nodes that may describe the same value."""
        yield from self.always
        yield from filter(None, (self.then, self.otherwise))
        yield from self.dependents.values()
        for union in self.unions:
            yield from union.branches

    def below(self) -> Iterator["Node"]:
        """The nodes that may describe a member."""
        yield from self.properties.values()
        yield from self.pattern_properties.values()
        yield from self.prefix_items
        yield from filter(None, (self.additional, self.unevaluated_properties, self.property_names))
        yield from filter(None, (self.items, self.unevaluated_items, self.contains))

    @cached_property
    def possible(self) -> tuple["Node", ...]:
        """This node and all that may apply to the same value, whatever it is."""
        return tuple(dict.fromkeys([self, *(node for other in self.in_place() for node in other.possible)]))

    @cached_property
    def _patterns(self) -> list[tuple[Test, "Node"]]:
        return [
            (self.compiler.test_alone(self.draft, {"pattern": pattern}), node)
            for pattern, node in self.pattern_properties.items()
        ]


class Union:
    """`oneOf` or `anyOf`, and the branch that a value was meant for, even when it is not valid there."""

    def __init__(self, keyword: str, branches: list[Node]) -> None:
        self.keyword = keyword
        self.branches = branches

    def choose(self, value: Json) -> Node | None:
        fitting = self.fitting(value)
        tagged: list[Node] = []
        if len(fitting) > 1 and isinstance(value, dict) and self.tag in value:
            tag = identity(value[self.tag]) if is_scalar(value[self.tag]) else ()
            tagged = [branch for branch in fitting if tag in self.tags.get(branch, ())]
            fitting = tagged + [branch for branch in fitting if branch not in self.tags]
        if len(fitting) == 1 and (tagged or fitting == self.fitting(value)):
            return fitting[0]
        valid = next((branch for branch in fitting if branch.accepts(value)), None)
        return valid or (tagged[0] if len(tagged) == 1 else None)

    def fitting(self, value: Json) -> list[Node]:
        """The branches for this JSON type. For `5.0`, those that take any number come before those for integers."""
        kind = type(value), type(value) is float and value.is_integer()
        if kind not in self._by_type:
            fitting = [branch for branch in self.branches if _may_fit(branch, value)]
            self._by_type[kind] = sorted(fitting, key=lambda branch: kind[1] and not _may_fit(branch, 0.5))
        return self._by_type[kind]

    @cached_property
    def _by_type(self) -> dict[tuple[type, bool], list[Node]]:
        return {}

    @cached_property
    def tag(self) -> str | None:
        """The key whose fixed values best tell the branches apart."""
        keys = [key for branch in self.branches for node in branch.unconditional for key in node.properties]
        kinds = {key: {frozenset(tags) for tags in self._tags_at(key).values()} for key in dict.fromkeys(keys)}
        best = max(kinds, key=lambda key: len(kinds[key]), default=None)
        if best is not None and len(kinds[best]) > 1:
            return best
        lone = (key for key in kinds if [len(tags) for tags in self._tags_at(key).values()] == [1])
        return next(lone, None)

    @cached_property
    def tags(self) -> dict[Node, dict[Hashable, Json]]:
        return {} if self.tag is None else self._tags_at(self.tag)

    def _tags_at(self, key: str) -> dict[Node, dict[Hashable, Json]]:
        return {
            branch: {identity(option): option for option in field.allowed}
            for branch in self.branches
            for node in branch.unconditional
            if key in node.properties
            for field in node.properties[key].unconditional
            if field.allowed is not None
        }


def _may_fit(branch: Node, value: Json) -> bool:
    def is_like(option: Json) -> bool:
        return type(option) is type(value) or {type(option), type(value)} == {int, float}

    return all(
        node.written is not False
        and node.fits_type(value)
        and (node.allowed is None or any(map(is_like, node.allowed)))
        and all(union.fitting(value) for union in node.unions)
        for node in branch.unconditional
    )
