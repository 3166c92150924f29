from collections.abc import Hashable
from functools import cached_property

from validator.model.values import Json, identity, is_scalar
from validator.schema.node import Node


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

    def taken_by(self, value: Json) -> list[Node]:
        """The chosen branch; and in an `anyOf`, each other valid one whose keywords are on other keys."""
        chosen = self.choose(value)
        if chosen is None or self.keyword != "anyOf" or not isinstance(value, dict):
            return [chosen] if chosen else []
        taken, keys = [chosen], self._marked_keys[chosen]
        for branch, its_keys in self._marked_keys.items():
            if its_keys and keys.isdisjoint(its_keys) and branch.accepts(value):
                taken, keys = [*taken, branch], keys | its_keys
        return taken

    @cached_property
    def _marked_keys(self) -> dict[Node, set[str]]:
        return {
            branch: {key for node in branch.possible for key, field in node.properties.items() if field.reach}
            for branch in self.branches
        }

    @cached_property
    def tag(self) -> str | None:
        """The key whose fixed values best tell the branches apart."""
        keys = dict.fromkeys(key for branch in self.branches for node in branch.possible for key in node.properties)
        merits = {key: merit for key in keys if (merit := self._merit_as_tag(key))}
        return max(merits, key=merits.__getitem__, default=None)

    def _merit_as_tag(self, key: str) -> tuple[int, ...]:
        tags = list(self._tags_at(key).values())
        kinds, sizes = len(set(map(frozenset, tags))), [len(some) for some in tags]
        if kinds < 2 and sizes != [1]:
            return ()
        is_disjoint = len(set().union(*tags)) == sum(sizes)
        nodes = [node for branch in self.branches for node in branch.possible]
        constants = sum("const" in node.properties[key].keywords for node in nodes if key in node.properties)
        return kinds, is_disjoint, constants, sum(key in node.keywords.get("required", ()) for node in nodes)

    @cached_property
    def tags(self) -> dict[Node, dict[Hashable, Json]]:
        return {} if self.tag is None else self._tags_at(self.tag)

    def _tags_at(self, key: str) -> dict[Node, dict[Hashable, Json]]:
        tags = {}
        for branch, node in [(whole, part) for whole in self.branches for part in whole.unconditional]:
            for union in node.unions:
                if len(inner := union._tags_at(key)) == len(union.branches):
                    tags[branch] = {name: tag for some in inner.values() for name, tag in some.items()}
            for field in node.properties[key].unconditional if key in node.properties else ():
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
        and all(union.fitting(value) for union in node.unions)
        for node in branch.unconditional
    )
