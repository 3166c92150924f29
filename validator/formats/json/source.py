"""Finds a value in a file's text. Nothing here runs until there is a finding to place."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from validator.model.findings import Excerpt
from validator.model.values import Step, Steps

_BLOCK = 2048
_CONTEXT = 120
_SEPARATORS = re.compile(r"[ \t\r\n,:]*")
_scan = json.JSONDecoder().raw_decode


class Member(NamedTuple):
    step: Step
    key_start: int
    start: int


class Source:
    def __init__(self, text: str, plain: str | None = None) -> None:
        """`plain` is the text with comments and trailing commas blanked, so that every offset is the same."""
        self.text = text
        self.plain = text if plain is None else plain
        self._containers: dict[int, tuple[dict[Step, Member], Iterator[Member]]] = {}
        self._last_visited: set[int] = set()

    @cached_property
    def root(self) -> int:
        return self._skip_separators(0)

    def span(self, steps: Steps, is_key: bool = False) -> tuple[int, int]:
        """A key or value. Of an array or object that is long or has several lines, only the opening bracket."""
        start, visited = self.root, set()
        for depth, step in enumerate(steps, 1):
            member = self._member(start, step)
            visited.add(start)
            start = member.key_start if is_key and depth == len(steps) else member.start
        self._forget_all_but(visited)
        if self.plain[start] not in "[{":
            return start, self.end_of(start)
        try:
            return start, start + _scan(self._line_from(start, _CONTEXT, self.plain))[1]
        except ValueError:
            return start, start + 1

    def end_of(self, start: int) -> int:
        return _scan(self.plain, start)[1]

    def members(self, container: int) -> Iterator[Member]:
        """Reads no further than it is asked to, so that a finding near the top of a huge file is cheap."""
        is_object = self.plain[container] == "{"
        at, index = self._skip_separators(container + 1), 0
        while self.plain[at] not in "]}":
            if is_object:
                key, key_end = _scan(self.plain, at)
                member = Member(key, at, self._skip_separators(key_end))
            else:
                member = Member(index, at, at)
            yield member
            at, index = self._skip_separators(self.end_of(member.start)), index + 1

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, counted from 1."""
        block_start = offset - offset % _BLOCK
        line, line_start = self._blocks[offset // _BLOCK]
        line += self._lines.count("\n", block_start, offset)
        line_start = self._lines.rfind("\n", block_start, offset) + 1 or line_start
        return line, offset - line_start + 1

    def excerpt(self, start: int, end: int, column: int) -> Excerpt:
        before = self.text[start - min(column - 1, _CONTEXT) : start]
        rest = self._line_from(start, 2 * _CONTEXT + 1, self.text)
        marked = min(end - start, _CONTEXT)
        after = rest[marked : 2 * _CONTEXT] + "..." * (len(rest) > 2 * _CONTEXT)
        return Excerpt("..." * (column - 1 > _CONTEXT) + before, rest[:marked], after)

    def _line_from(self, start: int, longest: int, text: str) -> str:
        return text[start : start + longest].partition("\n")[0].partition("\r")[0]

    def _member(self, container: int, step: Step) -> Member:
        if container not in self._containers:
            self._containers[container] = {}, self.members(container)
        seen, unseen = self._containers[container]
        while step not in seen:
            member = next(unseen)
            seen[member.step] = member
        return seen[step]

    def _forget_all_but(self, visited: set[int]) -> None:
        """A small container is quicker to read again than a flood's worth of them is to keep."""
        for container in self._last_visited - visited:
            if next(reversed(self._containers[container][0].values())).start - container < _BLOCK:
                del self._containers[container]
        self._last_visited = visited

    def _skip_separators(self, at: int) -> int:
        match = _SEPARATORS.match(self.plain, at)
        assert match
        return match.end()

    @cached_property
    def _lines(self) -> str:
        """The text with every line end as one LF, at unchanged offsets."""
        return self.text.replace("\r\n", " \n").replace("\r", "\n")

    @cached_property
    def _blocks(self) -> list[tuple[int, int]]:
        """At the start of each block: the line's number, and where that line starts."""
        blocks = [(1, 0)]
        for start in range(0, len(self.text), _BLOCK):
            line, line_start = blocks[-1]
            last_end = self._lines.rfind("\n", start, start + _BLOCK)
            blocks.append((line + self._lines.count("\n", start, start + _BLOCK), last_end + 1 or line_start))
        return blocks
