"""What is sure of every value that a formula allows: its JSON types, its possible values and its range."""

import math
from collections.abc import Callable, Hashable
from enum import StrEnum
from functools import cache
from operator import and_, or_
from typing import NamedTuple

from validator.engine.data import naming
from validator.engine.keywords.sized_numbers import INTEGER_RANGES
from validator.engine.model.values import TYPE_NAMES, Json, identity, is_number
from validator.engine.schema.node import Node
from validator.features.csharp.formula import NOTHING, Formula, fold, without


class Kind(StrEnum):
    """JSON Schema's types, except that no value is of two: `number` is an integer or a fraction."""

    BOOLEAN = "boolean"
    INTEGER = "integer"
    FRACTION = "number"
    STRING = "string"
    ARRAY = "array"
    OBJECT = "object"
    NULL = "null"


class Range(NamedTuple):
    low: float = -math.inf
    high: float = math.inf

    def is_within(self, other: tuple[float, float]) -> bool:
        low, high = other
        return low <= self.low and self.high <= high


Kinds = frozenset[Kind]
Values = dict[Hashable, Json] | None  # by their identity; none where any value may do
ALL_KINDS: Kinds = frozenset(Kind)
LARGEST_EXACT_INTEGER = 2**53  # up to here a whole number is the same in every reader
OBJECT_KEYWORDS = frozenset(
    ("properties", "required", "additionalProperties", "patternProperties", "propertyNames", "unevaluatedProperties")
)
ARRAY_KEYWORDS = frozenset(("items", "prefixItems", "unevaluatedItems", "contains"))


@cache  # an `enum` of tags is asked once for each variant
def stated_kinds(node: Node) -> Kinds:
    kinds = frozenset(map(Kind, node.types)) or ALL_KINDS
    if Kind.FRACTION in kinds:
        kinds |= {Kind.INTEGER}
    if node.keywords.get("format") in INTEGER_RANGES and node.types:
        kinds -= {Kind.FRACTION}
    return kinds if node.allowed is None else kinds.intersection(map(_kind_of, node.allowed))


def implied_kinds(node: Node) -> Kinds:
    """For a schema that has no `type`: one with `properties` is meant for an object, though it lets all else pass."""
    if (stated := stated_kinds(node)) != ALL_KINDS:
        return stated
    if any(node in child.unconditional for child in (node.additional, node.items) if child):
        return ALL_KINDS  # it looks for something at any depth, so it meets values of every type
    meant = []
    if not OBJECT_KEYWORDS.isdisjoint(node.keywords):
        meant.append({Kind.OBJECT})
    if not ARRAY_KEYWORDS.isdisjoint(node.keywords):
        meant.append({Kind.ARRAY})
    if any(keyword in node.keywords for keyword in naming.KEYWORDS):
        meant.append({Kind.STRING, Kind.INTEGER, Kind.NULL, *map(_kind_of, naming.no_target_values(node))})
    return frozenset(meant[0]) if len(meant) == 1 else ALL_KINDS


def kinds_of(formula: Formula, of_node: Callable[[Node], Kinds] = stated_kinds) -> Kinds:
    return frozenset() if formula == NOTHING else fold(formula, of_node, and_, or_, ALL_KINDS)


def for_kinds(formula: Formula, kinds: Kinds, of_node: Callable[[Node], Kinds] = stated_kinds) -> Formula:
    """Without the branches that are for other types."""
    return without(formula, lambda node: kinds.isdisjoint(of_node(node)), NOTHING)


def values_of(formula: Formula) -> list[Json] | None:
    """Every value that is allowed, in the schema's order, if they are listed."""

    def of_node(node: Node) -> Values:
        return None if node.allowed is None else {identity(value): value for value in node.allowed}

    def both(one: Values, other: Values) -> Values:
        if one is None or other is None:
            return other if one is None else one
        return {key: value for key, value in one.items() if key in other}

    def either(one: Values, other: Values) -> Values:
        return None if one is None or other is None else one | other

    values = fold(formula, of_node, both, either, None)
    return None if values is None else list(values.values())


def integer_range(formula: Formula) -> Range:
    low = fold(formula, lambda node: _own_range(node).low, max, min, -math.inf)
    return Range(low, high=fold(formula, lambda node: _own_range(node).high, min, max, math.inf))


def required_keys(formula: Formula) -> frozenset[str]:
    return fold(formula, lambda node: frozenset(node.keywords.get("required", ())), or_, and_, frozenset())


def least_length(formula: Formula) -> int:
    return fold(formula, lambda node: int(node.keywords.get("minItems", 0)), max, min, 0)


def _kind_of(value: Json) -> Kind:
    return Kind.INTEGER if type(value) is float and value.is_integer() else Kind(TYPE_NAMES[type(value)])


def _own_range(node: Node) -> Range:
    keywords = node.keywords
    low, high = INTEGER_RANGES.get(keywords.get("format", ""), Range())
    lows, highs = [low, keywords.get("minimum", low)], [high, keywords.get("maximum", high)]
    # In draft 4 these two are flags beside `minimum` and `maximum`.
    above, below = keywords.get("exclusiveMinimum", False), keywords.get("exclusiveMaximum", False)
    if is_number(limit := keywords["minimum"] if above is True else above):
        lows.append(math.floor(limit) + 1)
    if is_number(limit := keywords["maximum"] if below is True else below):
        highs.append(math.ceil(limit) - 1)
    if numbers := list(filter(is_number, node.allowed or ())):
        lows.append(min(numbers))
        highs.append(max(numbers))
    return Range(low=max(lows), high=min(highs))
