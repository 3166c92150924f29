"""Walks a schema over the data a whole column at a time: all the `tier`s of all the enemies in one list.

That keeps the loops in C. A value's place is worked out only when someone asks for it.
"""

from bisect import bisect_right
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain, compress
from operator import itemgetter, not_

from validator.contract.value import Value
from validator.model.values import Json
from validator.schema.node import Node


class Column:
    def __init__(self, values: list[Json], find: Callable[[int], Value], holds_keys: bool = False) -> None:
        self.values = values
        self.holds_keys = holds_keys
        self._find = find
        self._last: tuple[int, Value] | None = None

    @classmethod
    def of(cls, places: list[Value]) -> "Column":
        return cls([place.value for place in places], places.__getitem__)

    def at(self, index: int) -> Value:
        # Neighbours ask for the same parent, and so share what it has worked out about itself.
        if self._last is None or self._last[0] != index:
            self._last = index, self._find(index)
        return self._last[1]

    @cached_property
    def types(self) -> set[type]:
        return set(map(type, self.values))

    def pick(self, indexes: list[int]) -> "Column":
        if len(indexes) == len(self.values):
            return self
        return Column(list(map(self.values.__getitem__, indexes)), lambda at: self.at(indexes[at]), self.holds_keys)

    def where(self, flags: Iterable[object]) -> "Column":
        return self.pick(list(compress(range(len(self.values)), flags)))

    def among(self, wanted: Container[Json]) -> "Column":
        return self.where(map(wanted.__contains__, self.values))

    def only(self, *types: type) -> "Column":
        return self if self.types.issubset(types) else self.where(map(types.__contains__, map(type, self.values)))

    def places(self) -> Iterator[Value]:
        return map(self.at, range(len(self.values)))

    def field(self, key: str) -> "Column":
        try:
            return Column(list(map(itemgetter(key), self.values)), lambda at: self.at(at)[key])
        except KeyError:
            return self.where([key in record for record in self.values]).field(key)

    def elements(self) -> "Column":
        def find(index: int) -> Value:
            outer = bisect_right(self._starts, index) - 1
            return self.at(outer)[index - self._starts[outer]]

        return Column(list(chain.from_iterable(self.values)), find)

    def element_at(self, index: int) -> "Column":
        long_enough = self.where([index < len(array) for array in self.values])
        return Column([array[index] for array in long_enough.values], lambda at: long_enough.at(at)[index])

    def keys(self) -> "Column":
        keys = list(chain.from_iterable(self.values))
        return Column(keys, lambda at: self.at(bisect_right(self._starts, at) - 1).key(keys[at]), holds_keys=True)

    def members(self, keys: "Column") -> "Column":
        def find(index: int) -> Value:
            return self.at(bisect_right(self._starts, index) - 1)[keys.values[index]]

        return Column(list(chain.from_iterable(map(dict.values, self.values))), find)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate(map(len, self.values), initial=0))


def walk(schema: Node, column: Column, keywords: Container[str]) -> Iterator[tuple[Node, Column]]:
    """Each node on the way to one of these keywords, with the values that it describes."""

    def leads_on(node: Node) -> bool:
        return any(keyword in keywords for keyword, _ in node.reach)

    pending = [(schema, column)] if leads_on(schema) else []
    while pending:
        entry, column = pending.pop()
        for node in entry.unconditional if column.values else ():
            if leads_on(node):
                yield node, column
                below = (*_branches(node, column, leads_on), *_members(node, column, leads_on))
                pending += reversed([*below, *_elements(node, column, leads_on)])


_Wanted = Callable[[Node], bool]


def _branches(node: Node, column: Column, is_wanted: _Wanted) -> Iterator[tuple[Node, Column]]:
    if node.condition and any(branch and is_wanted(branch) for branch in (node.then, node.otherwise)):
        holds = list(map(node.condition.accepts, column.values))
        if node.then and is_wanted(node.then):
            yield node.then, column.where(holds)
        if node.otherwise and is_wanted(node.otherwise):
            yield node.otherwise, column.where(map(not_, holds))
    for union in node.unions:
        if any(map(is_wanted, union.branches)):
            taken: dict[Node, list[int]] = {}
            for index, branches in enumerate(map(union.taken_by, column.values)):
                for branch in branches:
                    taken.setdefault(branch, []).append(index)
            yield from ((branch, column.pick(at)) for branch, at in taken.items() if is_wanted(branch))
    for key, dependent in node.dependents.items():
        if is_wanted(dependent):
            yield dependent, column.where([type(value) is dict and key in value for value in column.values])
    for rest in (node.unevaluated_properties, node.unevaluated_items):
        if rest and is_wanted(rest):
            left = [
                place[step] for place in column.places() for step, of in node.unevaluated(place.value) if of is rest
            ]
            yield rest, Column.of(left)


def _members(node: Node, column: Column, is_wanted: _Wanted) -> Iterator[tuple[Node, Column]]:
    named = [(key, child) for key, child in node.properties.items() if is_wanted(child)]
    open_ended = [child for child in (*node.pattern_properties.values(), node.additional) if child and is_wanted(child)]
    names = node.property_names if node.property_names and is_wanted(node.property_names) else None
    if not (named or open_ended or names):
        return
    objects = column.only(dict)
    yield from ((child, objects.field(key)) for key, child in named)
    if not (open_ended or names):
        return
    keys = objects.keys()
    if names:
        yield names, keys
    members = objects.members(keys)
    for child in open_ended:
        if node.properties or node.pattern_properties:
            its_keys = {key for key in set(keys.values) if child in node.children_at(key)}
            yield child, members.where(map(its_keys.__contains__, keys.values))
        else:
            yield child, members


def _elements(node: Node, column: Column, is_wanted: _Wanted) -> Iterator[tuple[Node, Column]]:
    for index, child in enumerate(node.prefix_items):
        if is_wanted(child):
            yield child, column.only(list).element_at(index)
    if node.items and is_wanted(node.items):
        arrays, first = column.only(list), len(node.prefix_items)
        is_later = (index >= first for array in arrays.values for index in range(len(array)))
        yield node.items, arrays.elements().where(is_later) if first else arrays.elements()
    if node.contains and is_wanted(node.contains):
        elements = column.only(list).elements()
        yield node.contains, elements.where(map(node.contains.accepts, elements.values))
