"""Which element of an old array is which of the new one."""

from collections import Counter, deque
from collections.abc import Hashable, Iterator
from hashlib import sha256

import orjson

from validator.contract.marks import reached
from validator.contract.value import Value
from validator.formats.digest import digest
from validator.model.values import Json, identity, is_scalar
from validator.validate.tables import own_id

Pair = tuple[Value | None, Value | None]


def is_same(old: Json, new: Json) -> bool:
    """Python's `==` is quick, but takes 1 for true."""
    if old != new:
        return False
    if is_scalar(old):
        return (type(old) is bool) == (type(new) is bool)
    return _fingerprint(old) == _fingerprint(new) or digest(old, in_bulk=True) == digest(new, in_bulk=True)


def _fingerprint(value: Json) -> Hashable:
    """Equal only for equal values. `6` and `6.0` may differ here, and are found equal later."""
    try:
        return sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).digest()
    except TypeError:  # an integer beyond 64 bits
        return digest(value, in_bulk=False)


def is_reordering(old: Json, new: Json) -> bool:
    are_lists = isinstance(old, list) and isinstance(new, list)
    return are_lists and len(old) == len(new) and Counter(map(identity, old)) == Counter(map(identity, new))


def are_plain_lists(old: Value, new: Value) -> bool:
    """Lists of names or numbers that gain or lose some, which reads best as one change."""
    has_other_members = new.keyword("uniqueItems") or len(old) != len(new)
    return bool(has_other_members) and all(map(is_scalar, old.value + new.value)) and not _has_marked_elements(new)


def _has_marked_elements(array: Value) -> bool:
    return bool(reached(array.nodes, "x-id")) or _elements_are_stored(array)


def _elements_are_stored(array: Value) -> bool:
    return bool(reached((child for node in array.nodes for child in node.below()), "x-stored"))


def name_of(element: Value) -> Hashable | None:
    if (id := own_id(element)) is not None:
        return id.keyword("x-id"), id.value
    return None if (key := element.naming_key) is None else (None, element.value[key])


def pair_up(old: Value, new: Value) -> Iterator[Pair]:
    """Leaves out most of what did not change. Named elements pair by name, a set's by value, and others by position."""
    prints = list(map(_fingerprint, old.value)), list(map(_fingerprint, new.value))
    (old_left, old_kept), (new_left, new_kept) = _without(prints[0], prints[1]), _without(prints[1], prints[0])
    gone, came = [old[at] for at in old_left], [new[at] for at in new_left]
    samples = [*gone, *came] or [new[0]]
    names = [name_of(element) for element in samples]
    if any(name is not None for name in names):
        yield from _by_key(gone, came, names[: len(gone) + len(came)])
    elif _elements_are_stored(new) and not new.keyword("uniqueItems"):
        yield from _by_position(old, new, prints)
    elif new.keyword("uniqueItems") and len(gone) != len(came):
        yield from _by_key(gone, came, [identity(element.value) for element in samples])
    elif new.keyword("uniqueItems") or (old_kept == new_kept and len(old) != len(new)):
        yield from _in_turn(gone, came)
    else:
        yield from _by_position(old, new, prints)


def _by_position(old: Value, new: Value, prints: tuple[list[Hashable], list[Hashable]]) -> Iterator[Pair]:
    yield from ((old[at], new[at]) for at, (a, b) in enumerate(zip(*prints, strict=False)) if a != b)
    yield from ((old[at], None) for at in range(len(new), len(old)))
    yield from ((None, new[at]) for at in range(len(old), len(new)))


def _without(prints: list[Hashable], others: list[Hashable]) -> tuple[list[int], list[Hashable]]:
    """The indexes of the elements that have no twin among the others, and the rest in their order."""
    spare = Counter(others)
    left, kept = [], []
    for at, found in enumerate(prints):
        if spare.get(found):
            spare[found] -= 1
            kept.append(found)
        else:
            left.append(at)
    return left, kept


def _by_key(gone: list[Value], came: list[Value], keys: list[Hashable]) -> Iterator[Pair]:
    waiting: dict[Hashable, deque[Value]] = {}
    for key, element in zip(keys, gone, strict=False):
        waiting.setdefault(key, deque()).append(element)
    for key, element in zip(keys[len(gone) :], came, strict=True):
        yield (waiting[key].popleft() if waiting.get(key) else None), element
    yield from ((element, None) for some in waiting.values() for element in some)


def _in_turn(gone: list[Value], came: list[Value]) -> Iterator[Pair]:
    yield from zip(gone, came, strict=False)
    yield from ((element, None) for element in gone[len(came) :])
    yield from ((None, element) for element in came[len(gone) :])


def order_changed(old: Value, new: Value) -> bool:
    """Whether the named elements that both arrays have come in another order."""
    before, after = ([name_of(element) for element in array] for array in (old, new))
    both = (set(before) & set(after)) - {None}
    return [name for name in before if name in both] != [name for name in after if name in both]
