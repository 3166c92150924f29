"""Decides the branches of an object's formula from what is assumed about one of its keys."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from validator.engine.model.values import Json, identity
from validator.engine.schema.drafts import ALL_CONSTRAINTS
from validator.engine.schema.node import Node
from validator.features.csharp.formula import (
    ANYTHING,
    NOTHING,
    AllOf,
    AnyOf,
    Formula,
    Maybe,
    Not,
    formula_of,
    nodes_mentioned_in,
    substitute,
)
from validator.features.csharp.limits import values_of
from validator.features.csharp.substitution import AtomSubstitute, substitute_each

Verdict = bool | None  # none where it depends on more than is known
# A formula says all that these do. It does not say that a `oneOf` fails when two branches fit.
_IN_THE_FORMULA = frozenset(("$ref", "allOf", "anyOf", "not", "if", "then", "else"))
_ABOUT_KEYS = frozenset(("type", "properties", "required"))


class Assumption(NamedTuple):
    key: str
    is_present: bool
    fits: Callable[[Node], Verdict] = lambda _: None  # whether its value is valid for a schema


def _has_value(key: str, value: Json) -> Assumption:
    return Assumption(key, is_present=True, fits=lambda schema: schema.accepts(value))


def has_other_value(key: str, values: Iterable[Json]) -> Assumption:
    excluded = set(map(identity, values))

    def of_node(node: Node) -> Verdict:
        if node.allowed is not None and excluded.issuperset(map(identity, node.allowed)):
            return False
        return None if _own_constraints(node) else True

    return Assumption(key, is_present=True, fits=lambda schema: _verdict(formula_of(schema), of_node))


def assuming(formula: Formula, assumption: Assumption) -> Formula:
    return substitute(formula, lambda atom: _under_assumption(atom, assumption), is_same_value=True)


def assuming_each(formula: Formula, key: str, values: Iterable[Json]) -> list[Formula]:
    """For each of these values of the key."""
    assumptions = {identity(value): _has_value(key, value) for value in values}

    def replacement_of(atom: Node | Not) -> AtomSubstitute[Hashable]:
        schemas = [schema for node in nodes_mentioned_in(atom) for schema in node.children_at(key)]
        allowed = [values_of(formula_of(schema)) for schema in schemas]
        mentions = None if None in allowed else [identity(value) for some in allowed for value in some or ()]
        return AtomSubstitute(lambda value: _under_assumption(atom, assumptions[value]), mentions)

    return list(substitute_each(formula, assumptions, replacement_of, is_same_value=True).values())


def _under_assumption(atom: Node | Not, assumption: Assumption) -> Formula:
    verdict = holds(atom, assumption)
    if verdict is False:
        return NOTHING
    return ANYTHING if verdict and isinstance(atom, Not) else atom


def holds(formula: Formula, assumption: Assumption) -> Verdict:
    return _verdict(formula, lambda node: _own_verdict(node, assumption))


def _verdict(formula: Formula, of_node: Callable[[Node], Verdict]) -> Verdict:
    match formula:
        case AllOf():
            return _all([_verdict(part, of_node) for part in formula.parts])
        case AnyOf():
            return _opposite(_all([_opposite(_verdict(part, of_node)) for part in formula.parts]))
        case Not():
            return _opposite(_verdict(formula.formula, of_node))
        case Maybe():
            return True
    return of_node(formula)


def _own_verdict(node: Node, assumption: Assumption) -> Verdict:
    required = node.keywords.get("required", ())
    verdicts: list[Verdict] = [not node.types or "object" in node.types]
    if assumption.is_present:
        verdicts += map(assumption.fits, node.children_at(assumption.key))
    elif assumption.key in required:
        return False
    if _own_constraints(node) - _ABOUT_KEYS or {*node.properties, *required} - {assumption.key}:
        verdicts.append(None)
    return _all(verdicts)


def _own_constraints(node: Node) -> frozenset[str]:
    return ALL_CONSTRAINTS.intersection(node.keywords) - _IN_THE_FORMULA


def _all(verdicts: list[Verdict]) -> Verdict:
    if False in verdicts:
        return False
    return None if None in verdicts else True


def _opposite(verdict: Verdict) -> Verdict:
    return None if verdict is None else not verdict
