"""From the formula of an object or an array to those of its members."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial

from validator.engine.schema.node import Node
from validator.features.csharp.assumptions import Assumption, holds
from validator.features.csharp.formula import (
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
    nodes_mentioned_in,
    substitute,
)
from validator.features.csharp.substitution import AtomSubstitute, substitute_each

_MATCH_ANY_KEY = ("", ".*", "^.*", "^.*$")

Describer = Callable[[Node], Formula | None]  # what a node says of a member, if it describes that member at all


def declared_keys(formula: Formula) -> list[str]:
    nodes = nodes_in(formula)
    described = [key for node in nodes for key in node.properties]
    return list(dict.fromkeys([*described, *(key for node in nodes for key in node.keywords.get("required", ()))]))


def members_of(formula: Formula, keys: Iterable[str]) -> dict[str, Formula]:
    present = set(nodes_in(formula))

    def replacement_of(atom: Node | Not) -> AtomSubstitute[str]:
        if isinstance(atom, Not):
            return AtomSubstitute(partial(_unless_forbidden_by, atom), _keys_named_by(list(nodes_mentioned_in(atom))))
        if not atom.unevaluated_properties:
            return AtomSubstitute(lambda key: _described_key(key, atom) or ANYTHING, _keys_named_by([atom]))
        evaluation = _Evaluation(atom, present, _unevaluated_key)
        return AtomSubstitute(evaluation.of_key, _keys_named_by(evaluation.nodes))

    return substitute_each(formula, keys, replacement_of, is_same_value=False)


def member(formula: Formula, key: str) -> Formula:
    return members_of(formula, [key])[key]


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


def _described_key(key: str, node: Node) -> Formula | None:
    children = node.children_at(key)
    return all_of(map(formula_of, children)) if children else None


def _unless_forbidden_by(negation: Not, key: str) -> Formula:
    return NOTHING if holds(negation, Assumption(key, is_present=True)) is False else ANYTHING


def _keys_named_by(nodes: list[Node]) -> list[str] | None:
    """None if a pattern may name any."""
    if any(node.pattern_properties for node in nodes):
        return None
    return [key for node in nodes for key in (*node.properties, *node.keywords.get("required", ()))]


def _below(formula: Formula, described: Describer, unevaluated: Callable[[Node], Node | None]) -> Formula:
    present = set(nodes_in(formula))

    def replacement_of(atom: Node | Not) -> Formula:
        if isinstance(atom, Not):
            return ANYTHING
        if not unevaluated(atom):
            return described(atom) or ANYTHING
        evaluation = _Evaluation(atom, present, unevaluated)
        return evaluation.of_member(described, among=evaluation.nodes)

    return substitute(formula, replacement_of, is_same_value=False)


@cache  # each variant asks again
def _nodes_under(node: Node) -> tuple[set[Node], dict[Node, int]]:
    """Those that always apply with it, and the position of each that may."""
    return set(node.unconditional), {other: position for position, other in enumerate(nodes_in(formula_of(node)))}


class _Evaluation:
    """What a node with an `unevaluated...` schema says of a member: either a branch describes it, or that schema."""

    def __init__(self, node: Node, present: set[Node], unevaluated: Callable[[Node], Node | None]) -> None:
        self._node = node
        self._certain, positions = _nodes_under(node)
        self.nodes = sorted(present & positions.keys(), key=positions.__getitem__)
        rests = [formula_of(rest) for rest in map(unevaluated, self.nodes) if rest]
        self._rest = any_of([*rests, ANYTHING] if any(map(is_dynamic, self.nodes)) else rests)

    def of_member(self, described: Describer, among: list[Node]) -> Formula:
        """`among` has every node that may describe it."""
        options = {node: option for node in among if (option := described(node)) is not None}
        if self._node in options:
            return options[self._node]
        return any_of([*options.values(), self._rest]) if self._certain.isdisjoint(options) else ANYTHING

    def of_key(self, key: str) -> Formula:
        return self.of_member(partial(_described_key, key), among=[*self._declaring.get(key, ()), *self._open])

    @cached_property
    def _declaring(self) -> dict[str, list[Node]]:
        declaring: dict[str, list[Node]] = {}
        for node in self.nodes:
            for key in node.properties:
                declaring.setdefault(key, []).append(node)
        return declaring

    @cached_property
    def _open(self) -> list[Node]:
        return [node for node in self.nodes if node.additional or node.pattern_properties]
