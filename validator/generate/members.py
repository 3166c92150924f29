"""From the formula of an object or an array to those of its members."""

from collections.abc import Callable

from validator.generate.assumptions import Assumption, holds
from validator.generate.formula import (
    ANYTHING,
    NOTHING,
    Formula,
    Not,
    all_of,
    any_of,
    certain_nodes,
    formula_of,
    is_dynamic,
    maybe,
    nodes_in,
    substitute,
)
from validator.generate.limits import kinds_of
from validator.schema.node import Node

_MATCH_ANY_KEY = ("", ".*", "^.*", "^.*$")

Describer = Callable[[Node], Formula | None]  # what a node says of a member, if it describes that member at all


def declared_keys(formula: Formula) -> list[str]:
    nodes = nodes_in(formula)
    described = [key for node in nodes for key in node.properties]
    return list(dict.fromkeys([*described, *(key for node in nodes for key in node.keywords.get("required", ()))]))


def member(formula: Formula, key: str) -> Formula:
    def described(node: Node) -> Formula | None:
        children = node.children_at(key)
        return all_of(map(formula_of, children)) if children else None

    def for_not(negation: Not) -> Formula:
        return NOTHING if holds(negation, Assumption(key, is_present=True)) is False else ANYTHING

    return _below(formula, described, _unevaluated_key, for_not)


def is_allowed(formula: Formula, key: str) -> bool:
    return bool(kinds_of(member(formula, key)))


def other_members(formula: Formula) -> Formula:
    """For the keys that are not declared."""

    def described(node: Node) -> Formula | None:
        options = list(map(formula_of, node.pattern_properties.values()))
        if not any(pattern in node.pattern_properties for pattern in _MATCH_ANY_KEY):
            unmatched = node.additional or (node.unevaluated_properties if len(node.possible) == 1 else None)
            if not options and not unmatched:
                return None
            options.append(formula_of(unmatched) if unmatched else ANYTHING)
        return any_of(options)

    return _below(formula, described, _unevaluated_key)


def key_patterns(formula: Formula) -> tuple[str, ...]:
    """A key that is not declared must match one of these, if there are any."""
    unmatched = _below(formula, lambda node: node.additional and formula_of(node.additional), _unevaluated_key)
    if unmatched == NOTHING:
        return tuple(dict.fromkeys(pattern for node in nodes_in(formula) for pattern in node.pattern_properties))
    return next(((node.pattern,) for node in certain_nodes(key_names(formula)) if node.pattern), ())


def key_names(formula: Formula) -> Formula:
    """For the keys themselves."""
    return _below(formula, lambda node: node.property_names and formula_of(node.property_names), lambda _: None)


def prefix_length(formula: Formula) -> int:
    """All the elements from here on are alike."""
    return max((len(node.prefix_items) for node in nodes_in(formula)), default=0)


def element(formula: Formula, index: int) -> Formula:
    def described(node: Node) -> Formula | None:
        if 0 < node.keywords.get("maxItems", 0) <= index:
            return NOTHING
        parts = list(map(formula_of, node.children_at(index)))
        if node.contains:
            parts.append(maybe(formula_of(node.contains)))
        return all_of(parts) if parts else None

    return _below(formula, described, lambda node: node.unevaluated_items)


def _unevaluated_key(node: Node) -> Node | None:
    return node.unevaluated_properties


def _below(
    formula: Formula,
    described: Describer,
    unevaluated: Callable[[Node], Node | None],
    for_not: Callable[[Not], Formula] = lambda _: ANYTHING,
) -> Formula:
    def for_node(node: Node) -> Formula:
        if (own := described(node)) is not None:
            return own
        if not unevaluated(node) or any(described(other) is not None for other in node.unconditional):
            return ANYTHING
        # Either a branch describes the member, or an `unevaluated...` schema does.
        nodes = nodes_in(formula)
        options = [*map(described, nodes), *(formula_of(rest) for rest in map(unevaluated, nodes) if rest)]
        if any(map(is_dynamic, nodes)):
            options.append(ANYTHING)
        return any_of(option for option in options if option is not None)

    return substitute(formula, for_node, for_not, is_same_value=False)
