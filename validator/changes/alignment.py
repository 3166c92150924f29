"""Which element of an old list is which of the new one. Nothing else answers that.

Elements pair by their id or `x-unique` key; else where they are equal; else where one is clearly the likest. Anything
less is a doubt: a diff may show the best guess, but a writer must not act on it.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from validator.changes.equality import fingerprint
from validator.changes.likeness import MOST_COMPARISONS, Key, Traits, likely_renames
from validator.engine.data.document import Document
from validator.engine.data.value import Value
from validator.engine.formats.json.parser import STRICT_JSON
from validator.engine.formats.source import SourceFile
from validator.engine.model.layers import SHIPPED
from validator.engine.model.sequences import common_ends
from validator.engine.model.values import Json, is_number
from validator.engine.schema.shape import Shapes

_ALIKE = 0.5  # the least likeness at which one element may be another, changed
_CONTEXT = 20  # equal elements on either side of a change that are still looked at, in a stretch too long for all
_EQUAL_SCORE, _ALIKE_SCORE = 30_000, 10_000  # what a pair is worth to an alignment, at the most


class Stretch(NamedTuple):
    """Some elements of each list, by their indexes."""

    old: list[int]
    new: list[int]


class Alignment:
    def __init__(self, pairs: dict[int, int], doubts: Sequence[Stretch] = ()) -> None:
        self.pairs = dict(sorted(pairs.items()))  # the new index for each old one, as best we can guess
        self.doubts = doubts  # in each, it is not known which element is which, nor whether any is

    @cached_property
    def moved(self) -> set[int]:
        """The fewest old elements whose moving explains the new order."""
        return self.pairs.keys() - in_order(self.pairs).keys()


def name_of(element: Value) -> Hashable | None:
    """What makes it the same element in every version of its list, if it has that."""
    if entry := element.entry_key:
        return entry
    return None if (key := element.naming_key) is None else (key, element.value[key])


def is_set(array: Value) -> bool:
    return bool(array.keyword("uniqueItems"))


def align(old: Value, new: Value, by_position: bool = False) -> Alignment:
    """`by_position` is for lists in which the place of an element with no name is what it is."""
    is_vector = len(old) == len(new) and all(map(is_number, chain(old.value, new.value))) and not is_set(new)
    has_fixed_places = by_position or is_vector or new.shape.prefix_length > 0
    if has_fixed_places and all(name_of(element) is None for element in chain(old, new)):
        return Alignment({index: index for index in range(min(len(old), len(new)))})
    if _have_the_same_names(old, new):  # as after most tuning, and twice as quick to find out as the rest
        return Alignment({index: index for index in range(len(old))})
    return _Aligner(old, new).alignment()


def _have_the_same_names(old: Value, new: Value) -> bool:
    """In the same order, with none missing or repeated."""
    if len(old) != len(new):
        return False
    seen: set[Hashable] = {None}
    for before, after in zip(old, new, strict=True):
        name = name_of(before)
        if name in seen or name != name_of(after):
            return False
        seen.add(name)
    return True


def align_plain(old: list[Json], new: list[Json]) -> Alignment:
    """For records that are no list of the data, and so have no schema."""
    document = Document(SourceFile("", "", STRICT_JSON, b"[]"), SHIPPED, data=[], slot=Shapes().slot([]), tables={})
    return align(Value(old, document, None, ""), Value(new, document, None, ""))


def in_order(pairs: dict[int, int]) -> dict[int, int]:
    """As many of the pairs as have kept their order."""
    olds = sorted(pairs)
    if all(pairs[one] < pairs[other] for one, other in pairwise(olds)):
        return {old: pairs[old] for old in olds}
    ends: list[int] = []  # for each length, the old index with which the best run of that length ends
    previous: dict[int, int | None] = {}
    for old in olds:
        length = bisect_left(ends, pairs[old], key=pairs.__getitem__)
        previous[old] = ends[length - 1] if length else None
        ends[length : length + 1] = [old]
    run = []
    last: int | None = ends[-1]
    while last is not None:
        run.append(last)
        last = previous[last]
    return {old: pairs[old] for old in reversed(run)}


def connected(groups: Iterable[Iterable[Key]]) -> list[list[Key]]:
    """Joins the groups that share a member."""
    group_of: dict[Key, list[Key]] = {}
    for members in groups:
        found = {id(group): group for group in (group_of.setdefault(one, [one]) for one in members)}
        largest, *others = sorted(found.values(), key=len, reverse=True)
        for member in chain.from_iterable(others):
            largest.append(member)
            group_of[member] = largest
    return list({id(group): group for group in group_of.values()}.values())


class _List:
    """One of the two, with what has been worked out about its elements."""

    def __init__(self, array: Value) -> None:
        self.array = array
        self.prints = list(map(fingerprint, array.value))
        self.name = cache(lambda index: name_of(array[index]))
        self.traits = cache(lambda index: Traits(array.value[index]))
        self.indexes = range(len(array))


class _Aligner:
    def __init__(self, old: Value, new: Value) -> None:
        self.old, self.new = _List(old), _List(new)
        self.is_set = is_set(new)
        self.pairs: dict[int, int] = {}
        self.by_name: dict[int, int] = {}  # the pairs that changed, and kept their name
        self.unsure: set[int] = set()  # the old indexes of the pairs that are only guesses
        self.likeness = cache(self._likeness)

    def alignment(self) -> Alignment:
        self.pairs |= only_ones(dict(enumerate(self.old.prints)), dict(enumerate(self.new.prints)))
        gone, came = self._outside(self.pairs)
        self.by_name = only_ones({at: self.old.name(at) for at in gone}, {at: self.new.name(at) for at in came})
        self.pairs |= self.by_name
        for stretch in list(self._between(self.pairs)):
            self._pair_within(stretch)
        self._pair_moved_repeats()
        if not self.is_set:
            for stretch in list(self._between(self.pairs)):
                if len(stretch.old) == len(stretch.new):
                    self._guess_in_turn(stretch)
        self._doubt_unclear_likenesses()
        self._doubt_moves()
        self._doubt_shifts()
        return Alignment(self.pairs, self._doubts())

    def _outside(self, pairs: dict[int, int]) -> Stretch:
        taken = set(pairs.values())
        return Stretch(
            old=[index for index in self.old.indexes if index not in pairs],
            new=[index for index in self.new.indexes if index not in taken],
        )

    def _between(self, pairs: dict[int, int]) -> Iterator[Stretch]:
        """The other elements, wherever both lists have some between the same two pairs."""
        taken = set(pairs.values())
        if len(pairs) in (len(self.old.indexes), len(self.new.indexes)):
            return
        ends = [(-1, -1), *in_order(pairs).items(), (len(self.old.indexes), len(self.new.indexes))]
        for (old_start, new_start), (old_end, new_end) in pairwise(ends):
            gone = [index for index in range(old_start + 1, old_end) if index not in pairs]
            came = [index for index in range(new_start + 1, new_end) if index not in taken]
            if gone and came:
                yield Stretch(gone, came)

    def _is_equal(self, old: int, new: int) -> bool:
        return self.old.prints[old] == self.new.prints[new]

    def _could_be(self, old: int, new: int) -> bool:
        names = self.old.name(old), self.new.name(new)
        return None in names or names[0] == names[1]

    def _likeness(self, old: int, new: int) -> float:
        return self.old.traits(old).likeness(self.new.traits(new)) if self._could_be(old, new) else 0

    def _score(self, old: int, new: int) -> int:
        if self._is_equal(old, new):
            return _EQUAL_SCORE
        likeness = self.likeness(old, new)
        return round(likeness**2 * _ALIKE_SCORE) if likeness >= _ALIKE else -1  # one close pair beats two loose ones

    def _pair_within(self, stretch: Stretch) -> None:
        gone, came = stretch
        if len(gone) * len(came) > MOST_COMPARISONS:
            gone, came = self._without_equal_ends(stretch)
        if len(gone) * len(came) > MOST_COMPARISONS:
            self._guess_in_turn(Stretch(gone, came))
            return
        for row, column, is_only_way in _best_path([[self._score(old, new) for new in came] for old in gone]):
            self.pairs[gone[row]] = came[column]
            if not is_only_way:
                self.unsure.add(gone[row])

    def _guess_in_turn(self, stretch: Stretch) -> None:
        guesses = {old: new for old, new in zip(*stretch, strict=False) if self._could_be(old, new)}
        self.pairs |= guesses
        self.unsure.update(guesses)

    def _without_equal_ends(self, stretch: Stretch) -> Stretch:
        """Pairs those. Where the head and the tail could overlap, it is open which of the equal elements went."""
        gone, came = stretch
        before, after = [self.old.prints[at] for at in gone], [self.new.prints[at] for at in came]
        longest_head, tail = common_ends(before, after)
        longest_tail, head = common_ends(before[::-1], after[::-1])
        if len(gone) == len(came):
            head, tail = longest_head, min(longest_tail, len(gone) - longest_head)
        else:
            head, tail = max(min(head, longest_head) - _CONTEXT, 0), max(min(tail, longest_tail) - _CONTEXT, 0)
        self.pairs.update(zip(gone[:head], came[:head], strict=True))
        self.pairs.update(zip(gone[len(gone) - tail :], came[len(came) - tail :], strict=True))
        return Stretch(gone[head : len(gone) - tail], came[head : len(came) - tail])

    def _pair_moved_repeats(self) -> None:
        gone, came = self._outside(self.pairs)
        waiting: dict[Hashable, list[int]] = {}
        for new in reversed(came):
            waiting.setdefault(self.new.prints[new], []).append(new)
        for old in gone:
            if equals := waiting.get(self.old.prints[old]):
                self.pairs[old] = equals.pop()
                self.unsure.add(old)

    @cached_property
    def _changed(self) -> Stretch:
        """The elements that neither a name nor an equal element accounts for."""
        equal = {old: new for old, new in self.pairs.items() if self._is_equal(old, new)}
        return self._outside(equal | self.by_name)

    def _doubt_unclear_likenesses(self) -> None:
        """Each of the two must be likest to the other, and nothing that went or came may be like either."""
        gone, came = self._changed
        taken = set(self.pairs.values())
        for old in gone:
            if old not in self.pairs:
                continue
            new = self.pairs[old]
            if len(gone) * len(came) > MOST_COMPARISONS or (best := self.likeness(old, new)) < _ALIKE:
                self.unsure.add(old)
                continue
            others = [
                *((self.likeness(other, new), other in self.pairs) for other in gone if other != old),
                *((self.likeness(old, other), other in taken) for other in came if other != new),
            ]
            if any(likeness >= (best if is_paired else _ALIKE) for likeness, is_paired in others):
                self.unsure.add(old)

    def _doubt_moves(self) -> None:
        """Beside other changes, an element that seems to have moved may be another, which now has its value."""
        if not self.is_set and any(self._changed):
            moved = self.pairs.keys() - in_order(self.pairs).keys()
            self.unsure.update(old for old in moved if self.old.name(old) is None)

    def _doubt_shifts(self) -> None:
        """Counts of 1, 2 and 3 that are now 2, 3 and 4 have shifted, or else they were all raised."""
        shifted = [old for old, new in self.pairs.items() if old != new and self._is_equal(old, new)]
        gone, came = self._changed
        is_resized = len(self.old.indexes) != len(self.new.indexes)
        if self.is_set or not shifted or (is_resized and not (gone and came)):
            return
        unlike = [at for at in min(self.old.indexes, self.new.indexes, key=len) if not self._is_equal(at, at)]
        if not all(self._could_be(at, at) for at in unlike):
            return
        places = {place for at in unlike for place in self.old.traits(at).places_unlike(self.new.traits(at))}
        is_one_column = len(places) == 1 and () not in places
        steps_in_place = sum(1 if () in places or self.likeness(at, at) >= _ALIKE else 2 for at in unlike)
        steps_shifting = len(gone) + len(came) + len(self.pairs) - len(in_order(self.pairs))
        if is_one_column or steps_in_place + abs(len(self.old.indexes) - len(self.new.indexes)) <= steps_shifting:
            self.unsure.update(shifted)

    def _doubts(self) -> list[Stretch]:
        sure = {old: new for old, new in self.pairs.items() if old not in self.unsure}
        gone, came = self._outside(sure)
        if not (gone and came):
            return []
        # An old index stands for itself, and a new one counts on from the last old one.
        first_new = len(self.old.indexes)
        stretches = self._confusable(sure, Stretch(gone, came))
        groups = connected([*one.old, *(first_new + at for at in one.new)] for one in stretches)
        return [
            Stretch([at for at in group if at < first_new], [at - first_new for at in group if at >= first_new])
            for group in map(sorted, groups)
        ]

    def _confusable(self, sure: dict[int, int], rest: Stretch) -> Iterator[Stretch]:
        """Groups of elements of which any old one may be any new one."""
        old, new = self.old, self.new
        yield from (Stretch([index], [self.pairs[index]]) for index in self.unsure)
        renames = likely_renames(
            {at: old.array[at] for at in rest.old if old.name(at) is not None},
            {at: new.array[at] for at in rest.new if new.name(at) is not None},
        )
        yield from (Stretch([before], [after]) for before, after in renames.items())
        for stretch in self._between(sure):
            names = [*map(old.name, stretch.old), *map(new.name, stretch.new)]
            is_one_for_one = len(stretch.old) == len(stretch.new) == 1
            if is_one_for_one or (None in names and not self.is_set):
                yield stretch
        if len(rest.old) * len(rest.new) <= MOST_COMPARISONS:
            for before in rest.old:
                yield from (Stretch([before], [after]) for after in rest.new if self._may_have_moved(before, after))
        else:
            by_name: dict[Hashable, Stretch] = {}
            for at in rest.old:
                by_name.setdefault(old.name(at), Stretch([], [])).old.append(at)
            for at in rest.new:
                by_name.setdefault(new.name(at), Stretch([], [])).new.append(at)
            yield from filter(all, by_name.values())

    def _may_have_moved(self, old: int, new: int) -> bool:
        name = self.old.name(old)
        return (name is not None and name == self.new.name(new)) or self.likeness(old, new) >= _ALIKE


def only_ones(old: Mapping[Key, Hashable], new: Mapping[Key, Hashable]) -> dict[Key, Key]:
    """Pairs the keys whose mark each side has just once. None is no mark."""
    old_counts, new_counts = Counter(old.values()), Counter(new.values())
    places = {mark: index for index, mark in new.items() if new_counts[mark] == 1 and mark is not None}
    return {index: places[mark] for index, mark in old.items() if mark in places and old_counts[mark] == 1}


def _best_path(scores: list[list[int]]) -> Iterator[tuple[int, int, bool]]:
    """The rows and columns, both rising, with the greatest total. With each: whether every such choice has it."""
    if not scores or not scores[0]:
        return
    rows, columns = len(scores), len(scores[0])
    before = _totals(scores)
    after = [totals[::-1] for totals in _totals([row[::-1] for row in scores[::-1]])[::-1]]
    best, column = after[0][0], 0
    for row in range(rows):
        choices = [at for at in range(columns) if before[row][at] + scores[row][at] + after[row + 1][at + 1] == best]
        can_be_left_out = any(before[row][at] + after[row + 1][at] == best for at in range(columns + 1))
        for at in choices:
            if at >= column and scores[row][at] + after[row + 1][at + 1] == after[row][column]:
                yield row, at, len(choices) == 1 and not can_be_left_out
                column = at + 1
                break


def _totals(scores: list[list[int]]) -> list[list[int]]:
    """For each number of first rows and first columns: the greatest total that they allow."""
    totals = [[0] * (len(scores[0]) + 1)]
    for row in scores:
        above, line = totals[-1], [0]
        for column, score in enumerate(row):
            line.append(max(above[column + 1], line[column], above[column] + score))
        totals.append(line)
    return totals
