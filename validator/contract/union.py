from collections.abc import Hashable
from functools import cached_property

from validator.contract.node import Node
from validator.model.values import Json, identity, is_scalar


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
        if is_scalar(value):  # a branch that names this very value goes first
            fitting = sorted(fitting, key=lambda branch: all(node.allowed is None for node in branch.unconditional))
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
