"""A schema as a graph that we can walk beside the data. jsonschema-rs alone decides what is valid."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from validator.model.values import TYPE_NAMES, Json, Step

if TYPE_CHECKING:
    from validator.schema.compiler import Compiler
    from validator.schema.union import Union

Test = Callable[[Json], bool]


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

    def __init__(self, compiler: "Compiler", written: Json, uri: str, pointer: str, base: str, draft: str) -> None:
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
        taken: list[Node | None] = [branch for union in self.unions for branch in union.taken_by(value)]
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
