"""Splits an object's formula into variants that a loader can tell apart by looking at one key."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, filterfalse, islice
from typing import NamedTuple

from validator.engine.model.values import Json, identity
from validator.engine.schema.node import Node
from validator.features.csharp.assumptions import Assumption, assuming, assuming_each, has_other_value, holds
from validator.features.csharp.formula import (
    NOTHING,
    AnyOf,
    Formula,
    all_of,
    any_of,
    certain_nodes,
    conjuncts,
    formula_of,
    is_dynamic,
    nodes_mentioned_in,
)
from validator.features.csharp.limits import LARGEST_EXACT_INTEGER, OBJECT_KEYWORDS, kinds_of, required_keys
from validator.features.csharp.members import declared_keys, member, other_members
from validator.features.csharp.model import Selector

_MOST_WAYS_TRIED = 10  # each goes through the whole formula, which may have a way for each of its many conditions


class Variant(NamedTuple):
    selector: Selector | None  # none for the one that takes what no other does
    formula: Formula
    may_overlap: bool = False  # a valid object may have the keys that select two variants


def variants_of(formula: Formula) -> list[Variant]:
    """None, or at least two. Branches that they do not decide stay open inside each variant."""
    formula = all_of(filterfalse(_only_holds_branches, conjuncts(formula)))  # or each variant would have them all
    unions = [part for part in conjuncts(formula) if isinstance(part, AnyOf)]
    tags, required = _possible_tags(unions), required_keys(formula)
    unions.sort(key=lambda union: len(union.parts), reverse=True)
    return (
        _most(_by_tag(formula, key) for key in tags if key in required)
        or _most(_by_keys(formula, union) for union in unions)
        or _most(_by_tag(formula, key) for key in tags if key not in required)
    )


def _only_holds_branches(part: Formula) -> bool:
    return isinstance(part, Node) and OBJECT_KEYWORDS.isdisjoint(part.keywords) and not is_dynamic(part)


def _most(ways: Iterator[list[Variant]]) -> list[Variant]:
    return max(islice(ways, _MOST_WAYS_TRIED), key=len, default=[])


def _possible_tags(unions: list[AnyOf]) -> list[str]:
    """The key that most branches give a fixed value is first."""
    nodes = (node for union in unions for node in nodes_mentioned_in(union))
    keys = Counter(key for node in nodes for key, child in node.properties.items() if _tags_in(child))
    return [key for key, _ in keys.most_common()]


def _by_tag(formula: Formula, key: str) -> list[Variant]:
    """Values that lead to the same branches share a variant."""
    children = (node.properties[key] for node in nodes_mentioned_in(formula) if key in node.properties)
    tags = list({identity(tag): tag for child in children for tag in _tags_in(child)}.values())
    groups: dict[Formula, list[Json]] = {}
    for tag, narrowed in zip(tags, assuming_each(formula, key, tags), strict=True):
        groups.setdefault(narrowed, []).append(tag)
    groups.pop(NOTHING, None)
    other = assuming(formula, has_other_value(key, tags))
    if len({*groups, other} - {NOTHING}) < 2:
        return []
    variants = [Variant(Selector(key, tuple(values)), narrowed) for narrowed, values in groups.items()]
    remaining = any_of([other, assuming(formula, Assumption(key, is_present=False))])
    return variants if remaining == NOTHING else [*variants, Variant(None, remaining)]


def _by_keys(formula: Formula, union: AnyOf) -> list[Variant]:
    """Each branch needs a key that it requires and the others do not have. One may be known by having none."""
    if not union.is_exclusive and any(node.unevaluated_properties for node in certain_nodes(formula)):
        return []  # a value may then have the keys of several branches
    shared = [part for part in conjuncts(formula) if part != union]
    branches = [all_of([*shared, branch]) for branch in union.parts]
    open_branches = [branch for branch in branches if kinds_of(other_members(branch))]
    declaring: dict[str, list[Formula]] = {}
    for branch in branches:
        for key in declared_keys(branch):
            declaring.setdefault(key, []).append(branch)

    def marker(branch: Formula, must_be_forbidden: bool) -> str | None:
        required = required_keys(branch)
        for key in filter(required.__contains__, declared_keys(branch)):
            others = chain(declaring[key], open_branches if must_be_forbidden else ())
            if not any(other is not branch and kinds_of(member(other, key)) for other in others):
                return key
        return None

    markers = [marker(branch, must_be_forbidden=True) for branch in branches]
    may_overlap = False
    if markers.count(None) > 1:
        markers = [marker(branch, must_be_forbidden=False) for branch in branches]
        if None in markers or not union.is_exclusive:
            return []
        # If its key alone makes each branch fit, an object with two keys fits two, and fails the check.
        assumptions = [Assumption(key, is_present=True) for key in markers if key is not None]
        may_overlap = not all(map(holds, union.parts, assumptions))
    selectors = [None if key is None else Selector(key) for key in markers]
    variants = [Variant(selector, branch, may_overlap) for selector, branch in zip(selectors, branches, strict=True)]
    return sorted(variants, key=lambda variant: variant.selector is None)


def _tags_in(schema: Node) -> list[Json]:
    values = (value for node in nodes_mentioned_in(formula_of(schema)) for value in node.allowed or ())
    return [
        value
        for value in values
        if isinstance(value, str) or (isinstance(value, int) and abs(value) <= LARGEST_EXACT_INTEGER)
    ]
