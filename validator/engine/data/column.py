"""A column: the same field of many records in one list, such as all the `tier`s of all the enemies.

Checking a column at a time keeps the loops in C. A value's place is worked out only when someone asks for it.
"""

from bisect import bisect_right
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Set
from functools import cached_property
from itertools import accumulate, chain, compress
from operator import itemgetter
from typing import NamedTuple, TypeVar

from validator.engine.data.value import Value
from validator.engine.model.values import Json
from validator.engine.schema.node import Node
from validator.engine.schema.shape import Shape, Slot

Group = TypeVar("Group", bound=Hashable)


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

    @cached_property
    def distinct_keys(self) -> set[str]:
        """Of a column of objects."""
        return set().union(*self.values)

    def pick(self, indexes: list[int]) -> "Column":
        if len(indexes) == len(self.values):
            return self
        return Column(
            list(map(self.values.__getitem__, indexes)), lambda index: self.at(indexes[index]), self.holds_keys
        )

    def where(self, flags: Iterable[object]) -> "Column":
        return self.pick(list(compress(range(len(self.values)), flags)))

    def split(self, groups: Iterable[Group]) -> list[tuple[Group, "Column"]]:
        """`groups` has one for each value."""
        indexes: dict[Group, list[int]] = {}
        for index, group in enumerate(groups):
            indexes.setdefault(group, []).append(index)
        return [(group, self.pick(some)) for group, some in indexes.items()]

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
            indexes = [index for index, record in enumerate(self.values) if key in record]
            return Column([self.values[index][key] for index in indexes], lambda at: self.at(indexes[at])[key])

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


class ShapedColumn(NamedTuple):
    shape: Shape  # without the branches that lead to nothing wanted
    column: Column


def walk(slot: Slot, column: Column, wanted: Set[Node]) -> Iterator[ShapedColumn]:
    """Each value is in one column only, however many subschemas describe it. `wanted` holds all nodes on the way."""
    pending = [(slot, column)] if _leads_on(slot, wanted) else []
    while pending:
        for shape, part in _by_shape(*pending.pop(), wanted):
            yield ShapedColumn(shape, part)
            if list in part.types:
                pending += reversed(list(_elements(shape, part.only(list), wanted)))
            if dict in part.types:
                pending += reversed(list(_members(shape, part.only(dict), wanted)))


def _leads_on(slot: Slot, wanted: Set[Node]) -> bool:
    return not (wanted.isdisjoint(slot.declared) and wanted.isdisjoint(slot.optional))


def _by_shape(slot: Slot, column: Column, wanted: Set[Node]) -> list[ShapedColumn]:
    if not column.values:
        return []
    if not _branches_matter(slot, wanted):
        return [ShapedColumn(slot.base, column)]
    return [ShapedColumn(shape, part) for shape, part in column.split(map(slot.shape_of, column.values))]


def _branches_matter(slot: Slot, wanted: Set[Node]) -> bool:
    """They also decide which members are left for an `unevaluated...` schema."""
    if not slot.optional:
        return False
    rests = [rest for node in slot.base.nodes for rest in (node.unevaluated_properties, node.unevaluated_items)]
    return not (wanted.isdisjoint(slot.optional) and wanted.isdisjoint(rests))


def _members(shape: Shape, objects: Column, wanted: Set[Node]) -> Iterator[tuple[Slot, Column]]:
    open_ended = [
        child
        for node in shape.nodes
        for child in (*node.pattern_properties.values(), node.additional, node.unevaluated_properties)
    ]
    has_open_ended = not wanted.isdisjoint(open_ended)
    has_keys = any(node.property_names in wanted for node in shape.nodes)
    for key in shape.declared_keys:
        is_used = key in objects.values[0] or key in objects.distinct_keys  # real records have few of their keys
        if is_used and _leads_on(slot := shape.member(key), wanted):
            yield slot, objects.field(key)
    if not (has_open_ended or has_keys):
        return
    keys = objects.keys()
    if has_keys:
        yield shape.key_slot, keys
    if has_open_ended:
        slots = {key: None if key in shape.declared_keys else shape.member(key) for key in objects.distinct_keys}
        for other, part in objects.members(keys).split(map(slots.__getitem__, keys.values)):
            if other and _leads_on(other, wanted):
                yield other, part


def _elements(shape: Shape, arrays: Column, wanted: Set[Node]) -> Iterator[tuple[Slot, Column]]:
    first = shape.prefix_length
    for index in range(first):
        if _leads_on(slot := shape.member(index), wanted):
            yield slot, arrays.element_at(index)
    if _leads_on(slot := shape.member(first), wanted):
        is_later = (index >= first for array in arrays.values for index in range(len(array)))
        yield slot, arrays.elements().where(is_later) if first else arrays.elements()
