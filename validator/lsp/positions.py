"""The protocol counts lines from 0, and columns in the code units that the client chose. We count code points."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from lsprotocol.types import Position, Range

_BLOCK = 1024
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    def __init__(self, text: str, encoding: str) -> None:
        """Offsets count after a byte-order mark, which only some editors keep in their text."""
        self._mark = 1 if text.startswith("\ufeff") else 0
        self._text = text
        self._codec, self._size = _UNITS[encoding]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", self._text))]

    def range(self, start: int, end: int) -> Range:
        return Range(self._position(start + self._mark), self._position(end + self._mark))

    def offset(self, position: Position) -> int:
        if position.line >= len(self._starts):
            return len(self._text) - self._mark
        start = self._starts[position.line]
        line = self._text[start : start + position.character].partition("\n")[0].partition("\r")[0]
        units = line.encode(self._codec, "replace")[: position.character * self._size]
        return max(start + len(units.decode(self._codec, "ignore")) - self._mark, 0)

    def _position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset) - 1
        start = self._starts[line]
        return Position(line, self._units_before(offset) - self._units_before(start))

    def _units_before(self, offset: int) -> int:
        return self._blocks[offset // _BLOCK] + self._units(self._text[offset - offset % _BLOCK : offset])

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "replace")) // self._size

    @cached_property
    def _blocks(self) -> list[int]:
        """Counted once, so that a position in a minified file does not cost the whole of its one line."""
        blocks = (self._text[start : start + _BLOCK] for start in range(0, len(self._text), _BLOCK))
        return list(accumulate(map(self._units, blocks), initial=0))
