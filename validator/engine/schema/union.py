"""Chooses the branch of a `oneOf` or `anyOf` that a value was meant for, even when it is not valid there."""

from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from validator.engine.model.values import Json, identity, is_scalar
from validator.engine.schema.node import Alternatives, Node

# A branch with one of these says which values it is for, as "none" or "^#" do beside a reference.
_SETS_APART = frozenset(
    ("const", "enum", "pattern", "format", "maxLength", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
)

Tags = dict[Node, dict[Hashable, Json]]  # for each branch, its tags by their identity


class _Merit(NamedTuple):
    """How well a key tells branches apart. An earlier field counts for more."""

    distinct_sets: int
    is_disjoint: bool
    constants: int
    times_required: int


class Union:
    def __init__(self, alternatives: Alternatives) -> None:
        self.keyword, self.branches = alternatives
        self._by_type: dict[tuple[type, bool], list[Node]] = {}
        self._by_tag: dict[Hashable, list[Node]] = {}

    def taken_by(self, value: Json) -> tuple[Node, ...]:
        """The chosen branch, and then the further ones. None if it is undecided."""
        chosen = self.choose(value)
        return (chosen, *self.further(value, chosen)) if chosen else ()

    def choose(self, value: Json) -> Node | None:
        """By its tag, else by its JSON type, else the first that is valid."""
        candidates = self.candidates(value)
        tagged = [branch for branch in candidates if branch in self.tags] if self._has_tag(value) else []
        if len(candidates) == 1 and (tagged or len(self.fitting(value)) == 1):
            return candidates[0]
        if is_scalar(value):  # a branch that names this very value goes first
            candidates = sorted(candidates, key=lambda branch: all(n.allowed is None for n in branch.unconditional))
        valid = next((branch for branch in candidates if branch.accepts(value)), None)
        return valid or (tagged[0] if len(tagged) == 1 else None)

    def further(self, value: Json, chosen: Node) -> list[Node]:
        """The other branches of an `anyOf` whose keywords count for this value too."""
        if self.keyword != "anyOf":
            return []
        if is_scalar(value) and any(not _SETS_APART.isdisjoint(node.keywords) for node in chosen.possible):
            return []
        return [branch for branch in self.candidates(value) if branch is not chosen and branch.accepts(value)]

    def candidates(self, value: Json) -> list[Node]:
        """The branches that neither the value's type nor its tag rules out, those with its tag first."""
        fitting = self.fitting(value)
        if len(fitting) < 2 or not self._has_tag(value):
            return fitting
        tag = identity(value[self.tag]) if is_scalar(value[self.tag]) else ()
        if tag not in self._by_tag:
            tagged = [branch for branch in fitting if tag in self.tags.get(branch, ())]
            self._by_tag[tag] = tagged + [branch for branch in fitting if branch not in self.tags]
        return self._by_tag[tag]

    def fitting(self, value: Json) -> list[Node]:
        """The branches for this JSON type. For `5.0`, those that take any number come before those for integers."""
        is_whole_float = type(value) is float and value.is_integer()
        kind = type(value), is_whole_float
        if kind not in self._by_type:
            fitting = [branch for branch in self.branches if _may_fit(branch, value)]
            if is_whole_float:
                fitting.sort(key=lambda branch: not _may_fit(branch, 0.5))
            self._by_type[kind] = fitting
        return self._by_type[kind]

    @cached_property
    def tag(self) -> str | None:
        """The key whose fixed values best tell the branches apart."""
        nodes = [node for branch in self.branches for node in branch.possible]
        keys = dict.fromkeys(
            key
            for node in nodes
            for key, field in node.properties.items()
            if any(part.allowed is not None for part in field.unconditional)
        )
        merits = {key: merit for key in keys if (merit := _merit_as_tag(key, self.branches, nodes))}
        return max(merits, key=merits.__getitem__, default=None)

    @cached_property
    def tags(self) -> Tags:
        return {} if self.tag is None else _tags_at(self.tag, self.branches)

    @property
    def all_tags(self) -> dict[Hashable, Json]:
        return {key: tag for tags in self.tags.values() for key, tag in tags.items()}

    def _has_tag(self, value: Json) -> bool:
        return isinstance(value, dict) and self.tag in value


def _merit_as_tag(key: str, branches: tuple[Node, ...], nodes: list[Node]) -> _Merit | None:
    tags = list(_tags_at(key, branches).values())
    distinct_sets, sizes = len(set(map(frozenset, tags))), [len(some) for some in tags]
    if distinct_sets < 2 and sizes != [1]:
        return None
    return _Merit(
        distinct_sets=distinct_sets,
        is_disjoint=len(set().union(*tags)) == sum(sizes),
        constants=sum("const" in node.properties[key].keywords for node in nodes if key in node.properties),
        times_required=sum(key in node.keywords.get("required", ()) for node in nodes),
    )


def _tags_at(key: str, branches: tuple[Node, ...]) -> Tags:
    tags = {}
    for branch in branches:
        for node in branch.unconditional:
            for _, inner_branches in node.alternatives:
                inner = _tags_at(key, inner_branches)
                if len(inner) == len(inner_branches):
                    tags[branch] = {name: tag for some in inner.values() for name, tag in some.items()}
            if key not in node.properties:
                continue
            for field in node.properties[key].unconditional:
                if field.allowed is not None:
                    tags[branch] = {identity(option): option for option in field.allowed}
    return tags


def _may_fit(branch: Node, value: Json) -> bool:
    def is_like(option: Json) -> bool:
        return type(option) is type(value) or {type(option), type(value)} == {int, float}

    return all(
        node.written is not False
        and node.fits_type(value)
        and (node.allowed is None or any(map(is_like, node.allowed)))
        and all(any(_may_fit(inner, value) for inner in branches) for _, branches in node.alternatives)
        for node in branch.unconditional
    )
