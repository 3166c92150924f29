"""One subschema, linked to those around it. jsonschema-rs alone decides what is valid."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from validator.engine.model.values import TYPE_NAMES, Json, Step
from validator.engine.schema.compiler import Address, Compiler
from validator.engine.schema.patterns import Test


class Node:
    """A schema may refer to itself, so the library links its nodes after it has made them. Nothing else does."""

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
    alternatives: Sequence["Alternatives"] = ()
    negated: "Node | None" = None
    pattern = ""  # as its author wrote it; the one among the keywords is in jsonschema-rs's dialect

    def __init__(
        self, compiler: Callable[[], Compiler], address: Address, written: Json, keywords: dict[str, Json]
    ) -> None:
        self._compiler = compiler  # there is none until every file is loaded
        self.address = address
        self.written = written
        self.keywords = keywords  # those that take effect in its draft
        declared = keywords.get("type", ())
        self.types: tuple[str, ...] = (declared,) if isinstance(declared, str) else tuple(declared)

    @cached_property
    def accepts(self) -> Test:
        if isinstance(self.written, bool):
            return lambda _: bool(self.written)
        if self.written.keys() == {"type"}:  # a learnt contract has hundreds, and compiling each takes 0.1 ms
            return self.fits_type
        return self._compiler().test_at(self.address)

    def complaint_about(self, value: Json) -> str | None:
        """What jsonschema-rs says in its own words."""
        error = next(self._compiler().validator_at(self.address).iter_errors(value), None)
        return error.message if error else None

    def may_be(self, *types: str) -> bool:
        """Whether no `type` that always applies here rules out all of these."""
        return not any(node.types and set(types).isdisjoint(node.types) for node in self.unconditional)

    @cached_property
    def usable_keys(self) -> list[str]:
        """Its `properties`, without those that are there to be refused."""
        return [key for key, field in self.properties.items() if field.written is not False]

    @property
    def allowed(self) -> list[Json] | None:
        return [self.keywords["const"]] if "const" in self.keywords else self.keywords.get("enum")

    def holds(self, keyword: str, value: Json) -> bool:
        """Whether a value satisfies one of this node's own constraints."""
        if keyword not in self._constraints:
            # In draft 4, `exclusiveMinimum` is a flag that changes what `minimum` means.
            parts = (keyword, "exclusive" + keyword.title()) if self.address.draft == "4" else (keyword,)
            schema = {part: self.keywords[part] for part in parts if part in self.keywords}
            self._constraints[keyword] = self._compiler().test_alone(self.address.draft, schema)
        return self._constraints[keyword](value)

    def fits_type(self, value: Json) -> bool:
        name = TYPE_NAMES[type(value)]
        if not self.types or name in self.types:
            return True
        if name == "number":
            return "integer" in self.types and self.address.draft != "4" and value.is_integer()
        return name == "integer" and "number" in self.types

    @cached_property
    def unconditional(self) -> tuple["Node", ...]:
        """This node and those that always apply with it."""
        if not self.always:
            return (self,)
        return tuple(dict.fromkeys([self, *(node for other in self.always for node in other.unconditional)]))

    @cached_property
    def possible(self) -> tuple["Node", ...]:
        """This node and all that may apply to the same value, whatever it is."""
        if not (self.always or self.has_branches):
            return (self,)
        return tuple(dict.fromkeys([self, *(node for other in self.in_place() for node in other.possible)]))

    @property
    def has_branches(self) -> bool:
        return bool(self.condition or self.alternatives or self.dependents)

    def children_at(self, step: Step) -> list["Node"]:
        if isinstance(step, str):
            return self.declared_at(step) or ([self.additional] if self.additional else [])
        if step < len(self.prefix_items):
            return [self.prefix_items[step]]
        return [self.items] if self.items else []

    def declared_at(self, key: str) -> list["Node"]:
        nodes = [self.properties[key]] if key in self.properties else []
        if self.pattern_properties:
            nodes += [node for matches, node in self._patterns if matches(key)]
        return nodes

    def branches(self) -> Iterator["Node"]:
        """The nodes that describe the same value, but only some values."""
        yield from filter(None, (self.then, self.otherwise))
        yield from self.dependents.values()
        for alternatives in self.alternatives:
            yield from alternatives.branches

    def in_place(self) -> list["Node"]:
        """The nodes that may describe the same value."""
        return [*self.always, *self.branches()] if self.has_branches else list(self.always)

    def below(self) -> list["Node"]:
        """The nodes that may describe a member or a key."""
        single = (
            self.additional,
            self.unevaluated_properties,
            self.property_names,
            self.items,
            self.unevaluated_items,
            self.contains,
        )
        return [*self.properties.values(), *self.pattern_properties.values(), *self.prefix_items, *filter(None, single)]

    @cached_property
    def _constraints(self) -> dict[str, Test]:
        return {}

    @cached_property
    def _patterns(self) -> list[tuple[Test, "Node"]]:
        return [
            (self._compiler().test_alone(self.address.draft, {"pattern": pattern}), node)
            for pattern, node in self.pattern_properties.items()
        ]


class Alternatives(NamedTuple):
    keyword: str  # oneOf or anyOf
    branches: tuple[Node, ...]
