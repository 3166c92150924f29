"""A column: the same field of many records in one list, such as all the `tier`s of all the enemies.

Checking a column at a time keeps the loops in C. A value's place is worked out only when someone asks for it.
"""

from bisect import bisect_right
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain, compress
from operator import itemgetter
from typing import TypeVar

from validator.engine.data.value import Value
from validator.engine.model.values import Json

Kind = TypeVar("Kind", bound=Hashable)


class Column:
    def __init__(self, values: list[Json], find: Callable[[int], Value], holds_keys: bool = False) -> None:
        self.values = values
        self.holds_keys = holds_keys
        self._find = find
        self._last_index = -1
        self._last_place: Value | None = None

    @classmethod
    def of_one(cls, place: Value) -> "Column":
        return cls([place.value], lambda _: place, place.is_key)

    def at(self, index: int) -> Value:
        # Neighbours ask for the same parent, and so share what it has worked out about itself.
        if self._last_place is None or self._last_index != index:
            self._last_index, self._last_place = index, self._find(index)
        return self._last_place

    @cached_property
    def types(self) -> set[type]:
        return set(map(type, self.values))

    def pick(self, indexes: list[int]) -> "Column":
        if len(indexes) == len(self.values):
            return self
        return Column(
            list(map(self.values.__getitem__, indexes)), lambda index: self.at(indexes[index]), self.holds_keys
        )

    def where(self, flags: Iterable[object]) -> "Column":
        return self.pick(list(compress(range(len(self.values)), flags)))

    def split(self, kinds: Iterable[Kind]) -> list[tuple[Kind, "Column"]]:
        """`kinds` has one for each value."""
        indexes: dict[Kind, list[int]] = {}
        for index, kind in enumerate(kinds):
            indexes.setdefault(kind, []).append(index)
        return [(kind, self.pick(some)) for kind, some in indexes.items()]

    def among(self, wanted: Container[Json]) -> "Column":
        return self.where(map(wanted.__contains__, self.values))

    def only(self, *types: type) -> "Column":
        return self if self.types.issubset(types) else self.where(map(types.__contains__, map(type, self.values)))

    def places(self) -> Iterator[Value]:
        return map(self.at, range(len(self.values)))

    def field(self, key: str) -> "Column":
        try:
            return Column(list(map(itemgetter(key), self.values)), lambda index: self.at(index)[key])
        except KeyError:
            return self.where([key in record for record in self.values]).field(key)

    def elements(self) -> "Column":
        def find(index: int) -> Value:
            outer = bisect_right(self._starts, index) - 1
            return self.at(outer)[index - self._starts[outer]]

        return Column(list(chain.from_iterable(self.values)), find)

    def element_at(self, position: int) -> "Column":
        long_enough = self.where([position < len(array) for array in self.values])
        return Column([array[position] for array in long_enough.values], lambda index: long_enough.at(index)[position])

    def keys(self) -> "Column":
        keys = list(chain.from_iterable(self.values))
        return Column(
            keys, lambda index: self.at(bisect_right(self._starts, index) - 1).key(keys[index]), holds_keys=True
        )

    def members(self, keys: "Column") -> "Column":
        """The values under these keys, which are all that the objects have."""

        def find(index: int) -> Value:
            return self.at(bisect_right(self._starts, index) - 1)[keys.values[index]]

        return Column(list(chain.from_iterable(map(dict.values, self.values))), find)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate(map(len, self.values), initial=0))
