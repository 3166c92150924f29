"""Which element of an old array is which of the new one."""

from collections import Counter, deque
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from validator.changes.alignment import align
from validator.changes.equality import fingerprint
from validator.engine.data.value import Value
from validator.engine.model.values import is_number

Pair = tuple[Value | None, Value | None]


class Matching(NamedTuple):
    pairs: list[Pair]  # leaves out most of what did not change
    is_reordered: bool = False  # only where nothing names the elements, so that their order is all that they have


def name_of(element: Value) -> Hashable | None:
    if entry := element.entry_key:
        return entry
    return None if (key := element.naming_key) is None else (key, element.value[key])


def match_elements(old: Value, new: Value, by_position: bool) -> Matching:
    """Named elements pair by name, and others by likeness; `by_position` is for those whose place has meaning."""
    before, after = list(map(fingerprint, old.value)), list(map(fingerprint, new.value))
    gone, came = [old[index] for index in _only_in(before, after)], [new[index] for index in _only_in(after, before)]
    names = [name_of(element) for element in (*gone, *came)]
    if any(name is not None for name in names or [name_of(new[0])]):
        return Matching(list(_by_name(gone, came, names)))
    is_vector = len(old) == len(new) and all(map(is_number, old.value + new.value))
    if by_position or is_vector:
        return Matching(list(_by_position(old, new, before, after)))
    alignment = align(old.value, new.value)
    pairs = [(None if a is None else old[a], None if b is None else new[b]) for a, b in alignment.pairs]
    return Matching(pairs, alignment.is_reordered and not new.keyword("uniqueItems"))


def is_order_changed(old: Value, new: Value) -> bool:
    """Whether the named elements that both arrays have come in another order."""
    before, after = ([name_of(element) for element in array] for array in (old, new))
    both = (set(before) & set(after)) - {None}
    return [name for name in before if name in both] != [name for name in after if name in both]


def _only_in(prints: list[bytes], others: list[bytes]) -> Iterator[int]:
    """The indexes of the elements that have no twin among the others."""
    spare = Counter(others)
    for index, found in enumerate(prints):
        if spare.get(found):
            spare[found] -= 1
        else:
            yield index


def _by_position(old: Value, new: Value, before: list[bytes], after: list[bytes]) -> Iterator[Pair]:
    shortest = min(len(old), len(new))
    yield from ((old[index], new[index]) for index in range(shortest) if before[index] != after[index])
    yield from ((old[index], None) for index in range(shortest, len(old)))
    yield from ((None, new[index]) for index in range(shortest, len(new)))


def _by_name(gone: list[Value], came: list[Value], names: list[Hashable]) -> Iterator[Pair]:
    waiting: dict[Hashable, deque[Value]] = {}
    for name, element in zip(names, gone, strict=False):
        waiting.setdefault(name, deque()).append(element)
    for name, element in zip(names[len(gone) :], came, strict=True):
        yield (waiting[name].popleft() if waiting.get(name) else None), element
    yield from ((element, None) for some in waiting.values() for element in some)
