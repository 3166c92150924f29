"""The text of a file, and the line and column of any offset in it."""

import re
from functools import cached_property
from typing import NamedTuple

# Lines are counted once for each block of this many characters, so that a position never costs the whole file.
_BLOCK = 2048
_EXCERPT_CONTEXT = 120  # characters shown on either side of a mistake; a minified file is one endless line


class Span(NamedTuple):
    """Offsets into a text. The end is exclusive."""

    start: int
    end: int


class Excerpt(NamedTuple):
    """The part of a line that a finding shows."""

    before: str
    marked: str
    after: str


class _BlockStart(NamedTuple):
    line: int
    line_start: int


class SourceText:
    """A file's characters, after any byte-order mark. Lines end at LF, CRLF or CR."""

    def __init__(self, characters: str) -> None:
        self.characters = characters
        self._block_starts = [_BlockStart(line=1, line_start=0)]  # only as far as anyone has asked

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SourceText) and self.characters == other.characters

    def __hash__(self) -> int:
        return hash(self.characters)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column, both counted from 1."""
        block, starts = offset // _BLOCK, self._block_starts
        while len(starts) <= block:
            starts.append(_BlockStart(*self._line_within(len(starts) - 1, len(starts) * _BLOCK)))
        line, line_start = self._line_within(block, offset)
        return line, offset - line_start + 1

    def _line_within(self, block: int, offset: int) -> tuple[int, int]:
        """The line that an offset in this block is on, and where that line starts."""
        text, start = self._with_plain_line_ends, block * _BLOCK
        line, line_start = self._block_starts[block]
        return line + text.count("\n", start, offset), text.rfind("\n", start, offset) + 1 or line_start

    def narrowed(self, span: Span, value: str, part: Span) -> Span:
        """Where a part of a text value stands within the value's span. If escapes hide it, the whole span."""
        wanted, start = value[part.start : part.end], span.start - 1
        for _ in re.finditer(f"(?={re.escape(wanted)})", value[: part.end]):
            start = self.characters.find(wanted, start + 1, span.end)
            if start < 0:
                return span
        return Span(start, start + len(wanted)) if wanted else span

    def excerpt(self, span: Span) -> Excerpt:
        _, column = self.position(span.start)
        before = self.characters[span.start - min(column - 1, _EXCERPT_CONTEXT) : span.start]
        if column - 1 > _EXCERPT_CONTEXT:
            before = "..." + before
        rest = rest_of_line(self.characters, span.start, 2 * _EXCERPT_CONTEXT + 1)
        marked_length = min(span.end - span.start, _EXCERPT_CONTEXT)
        after = rest[marked_length : 2 * _EXCERPT_CONTEXT]
        if len(rest) > 2 * _EXCERPT_CONTEXT:
            after += "..."
        return Excerpt(before=before, marked=rest[:marked_length], after=after)

    @cached_property
    def _with_plain_line_ends(self) -> str:
        """The text with every line end as one LF, at unchanged offsets."""
        if "\r" not in self.characters:
            return self.characters
        return self.characters.replace("\r\n", " \n").replace("\r", "\n")


def rest_of_line(text: str, start: int, longest: int) -> str:
    return text[start : start + longest].partition("\n")[0].partition("\r")[0]
