"""Describes all the values that stand at one place in the data."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain

from validator.infer.words import look_like_ids
from validator.model.values import Json
from validator.validate.columns import Column

_DEEPEST = 24  # a schema nests twice as deep as its data, and must itself stay under the nesting limit

AreIds = Callable[[list[str]], bool]


class Shape:
    def __init__(self, column: Column, parent: "Shape | None", step: str, are_ids: AreIds) -> None:
        self.column = column
        self.parent = parent
        self.step = step  # a key, or [] for elements, {} for a map's values, <key> for its keys
        self.depth: int = parent.depth + 1 if parent else 0
        self.fields: dict[str, Shape] = {}
        self.required: list[str] = []
        self.keys: Shape | None = None
        self.members: Shape | None = None
        self.elements: Shape | None = None
        self.positions: list[Shape] = []
        self.keywords: dict[str, Json] = {}  # ours, added once the tables are known
        if self.depth < _DEEPEST and dict in column.types:
            self._describe_objects(column.only(dict), are_ids)
        if self.depth < _DEEPEST and list in column.types:
            self._describe_arrays(column.only(list), are_ids)

    def _describe_objects(self, objects: Column, are_ids: AreIds) -> None:
        uses = Counter(chain.from_iterable(objects.values))
        if uses and _is_map(objects.values, uses, self._stands_alone(), are_ids):
            keys = objects.keys()
            self.keys = Shape(keys, self, "<key>", are_ids)
            self.members = Shape(objects.members(keys), self, "{}", are_ids)
            return
        holders: dict[str, list[int]] = {key: [] for key in uses}
        for index, record in enumerate(objects.values):
            for key in record:
                holders[key].append(index)
        self.fields = {key: Shape(objects.pick(at).field(key), self, key, are_ids) for key, at in holders.items()}
        self.required = [key for key, used in uses.items() if used == len(objects.values)]

    def _describe_arrays(self, arrays: Column, are_ids: AreIds) -> None:
        if _are_tuples(arrays.values):
            for index in range(len(arrays.values[0])):
                self.positions.append(Shape(arrays.element_at(index), self, "[]", are_ids))
        elif any(arrays.values):
            self.elements = Shape(arrays.elements(), self, "[]", are_ids)

    def _stands_alone(self) -> bool:
        """Whether this is a file's whole content, give or take a wrapper with a version in it."""
        if self.parent is None:
            return True
        wrapper = self.parent.column.values[0]
        is_wrapped = self.depth == 1 and isinstance(wrapper, dict) and len(wrapper) <= 3
        return is_wrapped and sum(isinstance(member, dict | list) for member in wrapper.values()) == 1

    def walk(self) -> Iterator["Shape"]:
        yield self
        for child in filter(None, (*self.fields.values(), self.keys, self.members, self.elements, *self.positions)):
            yield from child.walk()

    @property
    def steps(self) -> list[str]:
        return [*self.parent.steps, self.step] if self.parent else []

    @property
    def is_field(self) -> bool:
        return self.parent is not None and self.parent.fields.get(self.step) is self

    @property
    def nearest_key(self) -> str:
        """The name of the field that this is, or is inside."""
        return self.step if self.is_field else self.parent.nearest_key if self.parent else ""


def _kind(value: Json) -> type:
    return float if type(value) is int else type(value)


def _are_tuples(arrays: list[list[Json]]) -> bool:
    """Such as `["stone", 3]`: always the same few types, in the same order."""
    first = tuple(map(_kind, arrays[0][:6]))
    is_mixed = len(first) <= 5 and len(set(first) - {type(None)}) > 1
    return is_mixed and len(arrays) > 1 and all(tuple(map(_kind, array)) == first for array in arrays)


def _is_map(objects: list[dict[str, Json]], uses: Counter[str], stands_alone: bool, are_ids: AreIds) -> bool:
    """A record has a fixed set of keys, each with its own meaning. A map has like values under any names."""
    keys = list(uses)
    if all(key.removeprefix("-").isdecimal() for key in keys):
        return True
    members = [member for record in objects for member in record.values() if member is not None]
    kinds = set(map(_kind, members))
    if len(kinds) != 1:
        return len(keys) > 300
    reuse = len(members) / len(keys)
    always = sum(used == len(objects) for used in uses.values())
    if len(objects) > 2 and always * 2 >= len(keys) and len(keys) < 60:
        return False
    if kinds == {dict} and _are_alike(members):
        return are_ids(keys) or (reuse < 3 and len(keys) >= (2 if stands_alone else 4)) or len(keys) >= 25
    is_sparse = len(objects) > 1 and len(keys) >= 25 and reuse < 3
    return (kinds != {dict} and are_ids(keys)) or is_sparse or len(keys) >= (60 if look_like_ids(keys) else 8)


def _are_alike(records: list[dict[str, Json]]) -> bool:
    """Whether a typical record shares at least half its keys with many of the others."""
    uses = Counter(chain.from_iterable(records))
    common = {key for key, used in uses.items() if used > 1 and used * 4 >= len(records)}
    shared = sum(uses[key] for key in common)
    return shared * 2 >= uses.total() > 0 or (bool(uses) and all(map(str.isdecimal, uses)))
