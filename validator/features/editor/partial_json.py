"""Reads text that is being typed: as much of the value as makes sense, and where in it the cursor is."""

import json
import re
from typing import NamedTuple

from validator.engine.formats.format import MAX_DEPTH
from validator.engine.formats.json.dialect import STRING, Dialect, blank
from validator.engine.model.values import Json, Step, Steps

_TOKEN = re.compile(rf'{STRING}|[\[\]{{}},:]|[^\s\[\]{{}},:"]+')
_REST_OF_TEXT = re.compile(r'[^"\\\n,:\[\]{}]*"(?=\s*(?:[,:\]}"]|$))')
_COLON = re.compile(r"\s*:")
_scan = json.JSONDecoder().raw_decode


class Cursor(NamedTuple):
    steps: Steps  # to the value, or to the key, which is then the last of them
    is_key: bool
    start: int  # of what a completion replaces
    end: int
    has_colon: bool = False


class PartialJson:
    def __init__(self, text: str, offset: int = -1) -> None:
        self.text = blank(text, Dialect(comments=True))
        self.offset = offset
        self.cursor: Cursor | None = None
        self._holder: list[Json] = []
        self._open: list[tuple[Json, Steps]] = [(self._holder, ())]
        self._key: str | None = None
        self._has_colon = False
        is_in_comment = offset > 0 and not text[offset - 1].isspace() and self.text[offset - 1] == " "
        self._read(is_wanted=offset >= 0 and not is_in_comment)

    @property
    def value(self) -> Json:
        return self._holder[0] if self._holder else None

    def _read(self, is_wanted: bool) -> None:
        at = 0
        while (token := _TOKEN.search(self.text, at)) and len(self._open) <= MAX_DEPTH:
            start, at = token.span()
            is_punctuation = token[0] in "[]{},:"
            if is_wanted:
                is_closed = len(token[0]) > 1 and token[0].endswith('"')
                if not is_punctuation and start <= self.offset <= (at - 1 if is_closed else at):
                    at, is_wanted = self._at_cursor(start, self._end_of_typing(start, at)), False
                    continue
                if self.offset <= start:
                    self._in_gap()
                    is_wanted = False
            at = self._punctuation(token[0], start, at) if is_punctuation else self._word(start, at)
        if is_wanted and not token:
            self._in_gap()

    def _end_of_typing(self, start: int, end: int) -> int:
        """Text whose closing quote is not typed yet must not swallow the rest of the line."""
        is_unclosed = (
            self.text[start] == '"' and self.offset > start and not _REST_OF_TEXT.match(self.text, self.offset)
        )
        is_whole = (
            self.text[end - 1] == '"' and re.compile(r"\s*(?:[,:\]}]|$)").match(self.text, end) and end > start + 1
        )
        return self.offset if is_unclosed and not is_whole else end

    def _in_gap(self) -> None:
        """Just after a value, nothing but punctuation can be typed."""
        if self.text[: self.offset].rstrip()[-1:] in ("", "[", "{", ",", ":") or self._wants_key():
            self._at_cursor(self.offset, self.offset)

    def _wants_key(self) -> bool:
        return isinstance(self._open[-1][0], dict) and not (self._key is not None and self._has_colon)

    def _at_cursor(self, start: int, end: int) -> int:
        has_colon = end > start and bool(_COLON.match(self.text, end))
        is_key = self._wants_key() or (has_colon and isinstance(self._open[-1][0], dict))
        word = _meaning(self.text[start:end])
        if is_key:
            self._key, self._has_colon = str(word), False
        steps = (*self._open[-1][1], str(word)) if is_key else self._place(word)
        if steps[0] == 0:  # and not after the end of the data
            self.cursor = Cursor(steps=steps[1:], is_key=is_key, start=start, end=end, has_colon=has_colon)
        return end

    def _word(self, start: int, end: int) -> int:
        word = _meaning(self.text[start:end])
        if self._wants_key() or (isinstance(self._open[-1][0], dict) and _COLON.match(self.text, end)):
            self._key, self._has_colon = str(word), False
        else:
            self._place(word)
        return end

    def _punctuation(self, char: str, start: int, end: int) -> int:
        if char in "[{":
            try:  # whatever is whole and away from the cursor is read at the parser's speed
                value, after = _scan(self.text, start)
                if not start < self.offset < after:
                    self._place(value)
                    return after
            except (ValueError, RecursionError):
                pass
            container: Json = [] if char == "[" else {}
            self._open.append((container, self._place(container)))
        elif char in "]}" and len(self._open) > 1:
            self._open.pop()
        self._key, self._has_colon = (self._key, True) if char == ":" else (None, False)
        return end

    def _place(self, value: Json) -> Steps:
        container, steps = self._open[-1]
        step: Step = len(container) if isinstance(container, list) else self._key or ""
        if isinstance(container, list):
            container.append(value)
        else:
            container[step] = value
        self._key, self._has_colon = None, False
        return (*steps, step)


def _meaning(word: str) -> Json:
    try:
        return json.loads(word)
    except ValueError:
        return word.strip("\"'")
