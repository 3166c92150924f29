"""Finds a value in the text of a JSON file."""

import json
import re
from collections.abc import Iterator
from functools import cached_property, reduce
from operator import getitem
from typing import NamedTuple

import jiter

from validator.engine.model.text import SourceText, Span, rest_of_line
from validator.engine.model.values import Json, Step, Steps

_LONGEST_MARKED = 120  # a longer list or object is marked by its opening bracket alone
_WORTH_KEEPING = 2048  # a shorter container is quicker to read again than a flood's worth of them is to keep
_MILESTONE_GAP = 32  # elements. The start of every 32nd is kept, so that none is ever far from a known one
_SEPARATORS = re.compile(r"[ \t\r\n,]*")
_TEXT = r'"[^"\\]*+(?:\\[\s\S][^"\\]*+)*+"'
# A key, and its value unless that is a list or an object.
_MEMBER = re.compile(rf"[ \t\r\n,]*+({_TEXT})[ \t\r\n]*+:[ \t\r\n]*+({_TEXT}|[\w.+-]*+)")
_scan = json.JSONDecoder(strict=False).raw_decode


class Member(NamedTuple):
    """An element of an array, or a key with its value. The offsets are where they begin."""

    step: Step
    key_start: int  # of an element, the same as `start`
    start: int


class JsonSpans:
    def __init__(
        self,
        text: str,
        plain: str | None = None,
        whole: str | None = None,
        *,
        has_duplicates: bool = False,
        sound_data: Json = None,
    ) -> None:
        """`plain` is the text with comments and trailing commas blanked, and `whole` also has any comma that was
        left out. Every offset is the same in all three.
        """
        self.text = SourceText(text)
        self.plain = text if plain is None else plain
        self.whole = self.plain if whole is None else whole
        self.has_duplicates = has_duplicates  # then the last of them counts, so an object is read to its end
        self.sound_data = sound_data  # the file's values, if it has no fault
        self._latest: dict[int, _Array | _Object] = {}  # by depth
        self._kept: dict[int, _Array | _Object] = {}  # by offset

    @cached_property
    def root(self) -> int:
        return self.skip_separators(0)

    @cached_property
    def can_count_commas(self) -> bool:
        """An escaped comma is one in the value, but not in the text."""
        return self.sound_data is not None and ("\\" not in self.whole or not re.search(r"\\u002[cC]", self.whole))

    def member_at(self, steps: Steps) -> Member:
        """Raises LookupError if the steps lead to nothing."""
        key_start = start = self.root
        for depth, step in enumerate(steps):
            container = self._latest.get(depth)
            if container is None or container.start != start:
                container = self._open(start, steps[:depth])
            key_start, start = container.find(step)
        return Member(steps[-1] if steps else "", key_start, start)

    def marked(self, steps: Steps, is_key: bool) -> Span:
        """A key or value. Of an array or object that is long or has several lines, only the opening bracket."""
        member = self.member_at(steps)
        start = member.key_start if is_key else member.start
        if self.plain[start] not in "[{":
            return Span(start, self.end_of(start))
        try:
            _, length = _scan(rest_of_line(self.plain, start, _LONGEST_MARKED))
        except ValueError:
            length = 1
        return Span(start, start + length)

    def end_of(self, start: int) -> int:
        _, end = _scan(self.whole, start)
        return end

    def members(self, container: int) -> Iterator[Member]:
        """Reads no further than it is asked to, so that a finding near the top of a huge file is cheap."""
        if self.plain[container] == "{":
            yield from map(Member._make, self.keys(container))
        elif self.plain[container] == "[":
            start, index = self.skip_separators(container + 1), 0
            while self.plain[start] != "]":
                yield Member(index, start, start)
                start, index = self.skip_separators(self.end_of(start)), index + 1

    def keys(self, container: int) -> Iterator[tuple[str, int, int]]:
        """Each key of an object, where it begins, and where its value does."""
        offset = container + 1
        while match := _MEMBER.match(self.plain, offset):
            quoted, (start, offset) = match[1], match.span(2)
            yield _scan(quoted)[0] if "\\" in quoted else quoted[1:-1], match.start(1), start
            if offset == start:
                offset = self.end_of(start)

    def skip_separators(self, offset: int) -> int:
        match = _SEPARATORS.match(self.plain, offset)
        assert match
        return match.end()

    def gap_before(self, offset: int) -> int:
        """Where the white space and comments that end at this offset begin."""
        while self.plain[offset - 1].isspace():
            offset -= 1
        return offset

    def _open(self, start: int, steps: Steps) -> "_Array | _Object":
        if self.plain[start] not in "[{":
            raise LookupError(steps)
        left = self._latest.get(len(steps))
        if left is not None and left.furthest - left.start >= _WORTH_KEEPING:
            self._kept[left.start] = left
        container = self._kept.get(start)
        if container is None:
            container = _Array(self, start, steps) if self.plain[start] == "[" else _Object(self, start)
        self._latest[len(steps)] = container
        return container


class _Object:
    """An object, as far as it has been read."""

    def __init__(self, spans: JsonSpans, start: int) -> None:
        self.start = self.furthest = start
        self._seen: dict[Step, tuple[int, int]] = {}
        self._unseen = spans.keys(start)
        self._is_read_whole = spans.has_duplicates

    def find(self, step: Step) -> tuple[int, int]:
        """Where the key begins, and where its value does."""
        if step not in self._seen:
            for key, key_start, start in self._unseen:
                self._seen[key] = key_start, start
                self.furthest = start
                if key == step and not self._is_read_whole:
                    break
        return self._seen[step]


class _Array:
    """An array, and the elements of it that have been found."""

    def __init__(self, spans: JsonSpans, start: int, steps: Steps) -> None:
        self.start = self.furthest = start
        self._spans = spans
        self._steps = steps
        self._starts = {0: spans.skip_separators(start + 1)}
        self._milestone = 0  # the furthest multiple of `_MILESTONE_GAP` that has been found

    def find(self, step: Step) -> tuple[int, int]:
        """An element has no key, so both offsets are where it begins."""
        if not isinstance(step, int) or step < 0:
            raise LookupError(step)
        while self._milestone + _MILESTONE_GAP <= step:
            self._reach(self._milestone + _MILESTONE_GAP)
            self._milestone += _MILESTONE_GAP
        start = self._reach(step)
        if self._spans.plain[start] == "]":
            raise LookupError(step)
        return start, start

    def _reach(self, index: int) -> int:
        starts, spans = self._starts, self._spans
        if index in starts:
            return starts[index]
        known = index - 1
        while known not in starts:
            known -= 1
        start = self._by_commas(known, index) if index - known > 1 and spans.can_count_commas else None
        if start is None:
            start = starts[known]
            for passed in range(known, index):
                if spans.plain[start] == "]":
                    raise LookupError(index)
                start = starts[passed + 1] = spans.skip_separators(spans.end_of(start))
        starts[index] = start
        if start > self.furthest:
            self.furthest = start
        return start

    def _by_commas(self, known: int, index: int) -> int | None:
        """Counting the commas of the skipped elements is 4 to 7 times as fast as parsing past each.

        None if it is not there, which happens only if a contract's rule has changed the values that it was shown.
        """
        spans = self._spans
        values = reduce(getitem, self._steps, spans.sound_data)
        try:
            skipped = jiter.to_json(values[known:index])
            end = _after_commas(spans.whole, self._starts[known], skipped.count(b",") + 1, 2 * len(skipped))
            start = spans.skip_separators(end)
            return start if _scan(spans.whole, start)[0] == values[index] else None
        except (ValueError, TypeError):
            return None


def _after_commas(text: str, start: int, commas: int, window_size: int) -> int:
    while window := text[start : start + window_size]:
        if (last := window.replace(",", " ", commas - 1).find(",")) >= 0:
            return start + last + 1
        commas -= window.count(",")
        start += window_size
        window_size *= 2
    return len(text)
