"""Which known names a misspelt one is likely to mean."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from validator.engine.model.sequences import common_head
from validator.engine.model.wording import code, listed

_COMPARE_ALL_UP_TO = 100
_LONGEST_NAME = 120
_SHORTEST_FOR_TWO_EDITS = 6
_NEIGHBOURS = 2
_MOST_LETTERS = 64
_FORWARDS, _BACKWARDS = 1, -1
_LETTERS_IN_A_SWAP = 2
# In letters. A shorter word is one such slip away from too many others.
_SHORTEST_TO_MUDDLE, _SHORTEST_TO_DROP_FROM, _SHORTEST_TO_MISSPELL = 3, 4, 5
_MARK = r"^[#$@!]|(?:[_ .-](?i:[a-z]|[ns][ew]|[ivx]{2,4})|(?<=[a-z])[A-Z]|(?<=\d)[A-Za-z])$"
_WORD = r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|[^_ -]"


def _fold(name: str) -> str:
    return name.casefold().replace("_", "").replace("-", "").replace(" ", "")


def distance(left: str, right: str, most: int) -> int:
    """Insertions, deletions, substitutions and swaps between two names; `most` + 1 if there are more."""
    if abs(len(left) - len(right)) > most:
        return most + 1
    same = common_head(left, right)
    left, right = left[same:], right[same:]
    if not left or not right:
        return len(left) + len(right)
    if most == 0:
        return 1
    rests = [(left[1:], right[1:]), (left[1:], right), (left, right[1:])]
    if left[:2] == right[1::-1]:
        rests.append((left[2:], right[2:]))
    return 1 + min([distance(a, b, most - 1) for a, b in rests])


class Names:
    """A set of names in which a look-up costs about the same however many there are."""

    def __init__(self, names: Iterable[str]) -> None:
        self._spellings: dict[str, list[str]] = {}
        for name in names:
            self._spellings.setdefault(_fold(name), []).append(name)
        self._answers: dict[tuple[str, int], list[str]] = {}

    def closest(self, name: str, most_edits: int = 2) -> list[str]:
        """Up to three names that are equally near, or none if none is near."""
        if (name, most_edits) not in self._answers:
            folded = _fold(name)
            nearest = self._nearest(folded, 1 if len(folded) < _SHORTEST_FOR_TWO_EDITS else most_edits)
            self._answers[name, most_edits] = sorted(nearest)[:3]
        return self._answers[name, most_edits]

    def misspelt_as(self, name: str) -> list[str]:
        """Those of the closest that it is likely a slip of. For where a name that is not here may rightly be new."""
        return [known for known in self.closest(name, most_edits=1) if is_likely_slip(name, known)]

    def other_case(self, name: str) -> str | None:
        """The one name that differs from this only in letter case."""
        matches = [known for known in self._spellings.get(_fold(name), ()) if known.lower() == name.lower()]
        return matches[0] if len(matches) == 1 else None

    def _nearest(self, folded: str, most: int) -> list[str]:
        if folded in self._spellings or len(folded) > _LONGEST_NAME:
            return self._spellings.get(folded, [])
        if len(self._spellings) <= _COMPARE_ALL_UP_TO:
            candidates = {known for known in self._spellings if abs(len(known) - len(folded)) <= most}
        else:
            candidates = self._one_edit_from(folded) or (self._neighbours(folded) if most > 1 else set())
        distances = {candidate: distance(folded, candidate, most) for candidate in candidates}
        least = min([most, *distances.values()])
        return [name for known, far in distances.items() if far == least for name in self._spellings[known]]

    def _one_edit_from(self, name: str) -> set[str]:
        """The edit can only be where what precedes it begins a known name, and what follows it ends one."""
        first = len(name) - self._longest_shared(name, _BACKWARDS) - _LETTERS_IN_A_SWAP
        cuts = [(name[:at], name[at:]) for at in range(max(first, 0), self._longest_shared(name, _FORWARDS) + 1)]
        edits = [head + tail[1:] for head, tail in cuts] + [head + tail[1::-1] + tail[2:] for head, tail in cuts]
        ends = [(head, rest) for head, tail in cuts for rest in (tail, tail[1:])]
        edits += [head + letter + rest for head, rest in ends for letter in self._alphabet]
        return set(filter(self._spellings.__contains__, edits))

    def _neighbours(self, name: str) -> set[str]:
        """The names that share the longest beginning or ending with this one."""
        return {known[::direction] for direction in self._sorted for known in self._beside(name, direction)}

    def _longest_shared(self, name: str, direction: int) -> int:
        return max(common_head(name[::direction], known) for known in self._beside(name, direction))

    def _beside(self, name: str, direction: int) -> list[str]:
        """Its neighbours in the names' order, when all are read in this direction."""
        ordered = self._sorted[direction]
        at = bisect_left(ordered, name[::direction])
        return ordered[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]

    @cached_property
    def _alphabet(self) -> list[str]:
        letters = "".join(self._sorted[_FORWARDS])
        if letters.isascii():
            return list(set(letters))
        return [letter for letter, _ in Counter(letters).most_common(_MOST_LETTERS)]

    @cached_property
    def _sorted(self) -> dict[int, list[str]]:
        return {
            direction: sorted([name[::direction] for name in self._spellings]) for direction in (_FORWARDS, _BACKWARDS)
        }


def is_likely_slip(name: str, meant: str) -> bool:
    """Whether a name that may be new is more likely this one, misspelt.

    `ring2` beside `ring1` is the next of a series, and `bat` beside `rat` is another word. But two letters that are
    swapped, or one that is doubled or dropped, seldom make another word.
    """
    typed, right = _fold(name), _fold(meant)
    if typed == right:
        return name != meant
    if re.findall(r"\d+", typed) != re.findall(r"\d+", right) or distance(typed, right, 1) > 1:
        return False
    if _differ_in_a_mark(name, meant):
        return False
    at = common_head(typed, right)
    if len(typed) < len(right):
        return len(right) >= _SHORTEST_TO_DROP_FROM
    is_doubled = len(typed) > len(right) and at > 0 and typed[at] == typed[at - 1]
    if is_doubled or sorted(typed) == sorted(right):
        return len(typed) >= _SHORTEST_TO_MUDDLE
    ends = list(accumulate(len(_fold(word)) for word in re.findall(_WORD, name)))
    word_start = max((end for end in ends if end <= at), default=0)
    word_end = min((end for end in ends if end > at), default=len(typed))
    return word_end - word_start >= _SHORTEST_TO_MISSPELL


def _differ_in_a_mark(one: str, other: str) -> bool:
    """As `wall`, `wall_n` and `wall_ne` do, or `Drill II` and `Drill III`, or the item `log` and the tag `#log`."""
    return re.sub(_MARK, "", one) == re.sub(_MARK, "", other)


def did_you_mean(names: list[str]) -> str | None:
    return f"did you mean {listed([code(name) for name in names], 'or')}?" if names else None


def hint(name: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing."""
    suggestion = did_you_mean(Names(known).closest(name))
    return f"; {suggestion}" if suggestion else ""
