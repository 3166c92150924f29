"""Gives each element of three versions of a list a name by which it is known in all of them."""

from collections import Counter
from collections.abc import Hashable
from difflib import SequenceMatcher

from validator.changes.equality import fingerprint
from validator.changes.matching import name_of
from validator.engine.data.value import Value
from validator.engine.model.sequences import common_ends
from validator.engine.model.values import identity, is_number

Named = dict[Hashable, Value]
_MOST_TO_ALIGN = 2000  # elements between the first change and the last; aligning takes quadratic time


def named(base: Value, ours: Value, theirs: Value) -> tuple[Named, Named, Named] | None:
    """By their ids; or else by what they are, in a set; or else by the place that they had. None if that is unclear."""
    lists = base, ours, theirs
    names: list[list[Hashable]] = [list(map(name_of, one)) for one in lists]
    if not _are_distinct(names) and (ours.keyword("uniqueItems") or _are_all(str, lists)):
        names = [list(map(identity, one.value)) for one in lists]
    if not _are_distinct(names):
        places = [_by_place(base, one) for one in lists]
        names = [some for some in places if some is not None]
    if len(names) < len(lists):
        return None
    first, second, third = (dict(zip(some, one, strict=True)) for some, one in zip(names, lists, strict=True))
    return first, second, third


def _are_distinct(names: list[list[Hashable]]) -> bool:
    return all(None not in some and len(set(some)) == len(some) for some in names)


def _are_all(kind: type, lists: tuple[Value, ...]) -> bool:
    return all(type(element) is kind for one in lists for element in one.value)


def _by_place(base: Value, changed: Value) -> list[Hashable] | None:
    """An element that is still there, changed or not, has its old position. A new one is named by its value."""
    if all(map(is_number, base.value + changed.value)) and base:  # a vector, whose positions are all that it has
        return list(range(len(base))) if len(base) == len(changed) else None
    before, after = (list(map(fingerprint, one.value)) for one in (base, changed))
    head, tail = common_ends(before, after)
    old, new = before[head : len(before) - tail], after[head : len(after) - tail]
    if len(old) + len(new) > _MOST_TO_ALIGN:
        return None
    names: list[Hashable] = list(range(head))
    seen: Counter[bytes] = Counter()
    elsewhere = set(old) & set(new)
    for tag, start, stop, new_start, new_stop in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        has_moved = not elsewhere.isdisjoint([*old[start:stop], *new[new_start:new_stop]])
        if tag == "equal" or (stop - start == new_stop - new_start and not has_moved):
            names += range(head + start, head + stop)
            continue
        for mark in new[new_start:new_stop]:
            seen[mark] += 1
            names.append((mark, seen[mark]))
    return [*names, *range(len(before) - tail, len(before))]
