"""Lines up two lists whose elements have no names, so that one insertion reads as one change."""

from bisect import bisect_left
from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from validator.engine.model.sequences import common_ends
from validator.engine.model.values import Json, identity

_MOST_COMPARISONS = 10_000  # of changed elements with each other, between two unchanged ones; beyond it, by position
_TEXT_WEIGHT = 3  # a text such as an item's name tells records apart better than a number or a flag does


class Alignment(NamedTuple):
    pairs: list[tuple[int | None, int | None]]  # an old and a new index, for each element that changed, went or came
    is_reordered: bool


def align(old: list[Json], new: list[Json]) -> Alignment:
    twins = _twins(list(map(identity, old)), list(map(identity, new)))
    anchors = _longest_rising(twins)
    old_twins, new_twins = {before for before, _ in twins}, {after for _, after in twins}
    pairs: list[tuple[int | None, int | None]] = []
    old_start = new_start = 0
    for old_end, new_end in (*anchors, (len(old), len(new))):
        gone = [index for index in range(old_start, old_end) if index not in old_twins]
        came = [index for index in range(new_start, new_end) if index not in new_twins]
        pairs += _pair_changed(gone, came, old, new)
        old_start, new_start = old_end + 1, new_end + 1
    return Alignment(pairs, is_reordered=len(anchors) < len(twins))


def _twins(old: list[Hashable], new: list[Hashable]) -> list[tuple[int, int]]:
    """The elements that both lists have, in the old order. Of equal ones, those that stayed in place pair first."""
    head, tail = common_ends(old, new)
    twins = {index: index for index in range(head)}
    twins |= {len(old) - back: len(new) - back for back in range(1, tail + 1)}
    waiting: dict[Hashable, deque[int]] = {}
    for index in range(head, len(new) - tail):
        waiting.setdefault(new[index], deque()).append(index)
    for index in range(head, len(old) - tail):
        if waiting.get(old[index]):
            twins[index] = waiting[old[index]].popleft()
    return sorted(twins.items())


def _longest_rising(twins: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """As many of the twins as have kept their order."""
    ends: list[int] = []  # for each length, the twin with which the best run of that length ends
    previous: list[int | None] = []
    for number, (_, position) in enumerate(twins):
        length = bisect_left(ends, position, key=lambda end: twins[end][1])
        previous.append(ends[length - 1] if length else None)
        ends[length : length + 1] = [number]
    run, last = [], ends[-1] if ends else None
    while last is not None:
        run.append(twins[last])
        last = previous[last]
    return run[::-1]


def _pair_changed(
    gone: list[int], came: list[int], old: list[Json], new: list[Json]
) -> Iterator[tuple[int | None, int | None]]:
    alike = []
    if 1 < len(gone) * len(came) <= _MOST_COMPARISONS:
        alike = _most_alike([old[index] for index in gone], [new[index] for index in came])
    old_start = new_start = 0
    for old_end, new_end in (*alike, (len(gone), len(came))):
        left, right = gone[old_start:old_end], came[new_start:new_end]
        if len(left) == len(right) or len(gone) * len(came) > _MOST_COMPARISONS:
            yield from zip_longest(left, right)
        else:
            yield from ((index, None) for index in left)
            yield from ((None, index) for index in right)
        if old_end < len(gone):
            yield gone[old_end], came[new_end]
        old_start, new_start = old_end + 1, new_end + 1


def _most_alike(old: Sequence[Json], new: Sequence[Json]) -> list[tuple[int, int]]:
    """The pairs, in order, that have most in common."""
    before, after = list(map(_features, old)), list(map(_features, new))
    best = [[0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for row in reversed(range(len(old))):
        for column in reversed(range(len(new))):
            shared = sum(before[row][feature] for feature in before[row].keys() & after[column].keys())
            best[row][column] = max(best[row + 1][column], best[row][column + 1], best[row + 1][column + 1] + shared)
    pairs, row, column = [], 0, 0
    while row < len(old) and column < len(new):
        if best[row][column] == best[row + 1][column]:
            row += 1
        elif best[row][column] == best[row][column + 1]:
            column += 1
        else:
            pairs.append((row, column))
            row, column = row + 1, column + 1
    return pairs


def _features(value: Json) -> dict[Hashable, int]:
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return {(step, identity(member)): _TEXT_WEIGHT if isinstance(member, str) else 1 for step, member in members}
