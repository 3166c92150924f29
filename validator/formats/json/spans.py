"""Finds a value in the text of a JSON file."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from validator.model.text import SourceText, Span, rest_of_line
from validator.model.values import Step, Steps

_LONGEST_MARKED = 120  # a longer list or object is marked by its opening bracket alone
_WORTH_KEEPING = 2048  # a shorter container is quicker to read again than a flood's worth of them is to keep
_SEPARATORS = re.compile(r"[ \t\r\n,:]*")
_scan = json.JSONDecoder(strict=False).raw_decode


class Member(NamedTuple):
    """An element of an array, or a key with its value. The offsets are where they begin."""

    step: Step
    key_start: int  # of an element, the same as `start`
    start: int


class _Container(NamedTuple):
    seen: dict[Step, Member]
    unseen: Iterator[Member]


class JsonSpans:
    def __init__(
        self, text: str, plain: str | None = None, whole: str | None = None, has_duplicates: bool = False
    ) -> None:
        """`plain` is the text with comments and trailing commas blanked, and `whole` also has any comma that was
        left out. Every offset is the same in all three.
        """
        self.text = SourceText(text)
        self.plain = text if plain is None else plain
        self.whole = self.plain if whole is None else whole
        self._has_duplicates = has_duplicates  # then the last of them counts, so an object is read to its end
        self._containers: dict[int, _Container] = {}
        self._last_visited: set[int] = set()

    @cached_property
    def root(self) -> int:
        return self._skip_separators(0)

    def member_at(self, steps: Steps) -> Member:
        """Raises LookupError if the steps lead to nothing."""
        member = Member("", self.root, self.root)
        visited = set()
        for step in steps:
            container = member.start
            member = self._member(container, step)
            visited.add(container)
        self._forget_all_but(visited)
        return member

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
        if self.plain[container] not in "[{":
            return
        is_object = self.plain[container] == "{"
        offset, index = self._skip_separators(container + 1), 0
        while self.plain[offset] not in "]}":
            if is_object:
                key, key_end = _scan(self.plain, offset)
                member = Member(key, offset, self._skip_separators(key_end))
            else:
                member = Member(index, offset, offset)
            yield member
            offset, index = self._skip_separators(self.end_of(member.start)), index + 1

    def _member(self, start: int, step: Step) -> Member:
        if start not in self._containers:
            self._containers[start] = _Container(seen={}, unseen=self.members(start))
        seen, unseen = self._containers[start]
        if step not in seen:
            for member in unseen:
                seen[member.step] = member
                if member.step == step and not self._has_duplicates:
                    break
        return seen[step]

    def _forget_all_but(self, visited: set[int]) -> None:
        for start in self._last_visited - visited:
            furthest = next(reversed(self._containers[start].seen.values()))
            if furthest.start - start < _WORTH_KEEPING:
                del self._containers[start]
        self._last_visited = visited

    def _skip_separators(self, offset: int) -> int:
        match = _SEPARATORS.match(self.plain, offset)
        assert match
        return match.end()
