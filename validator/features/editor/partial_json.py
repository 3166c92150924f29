"""Reads text that is being typed: as much of the value as makes sense, and where in it the cursor is.

It takes JSON5 whatever the contract says, since it judges nothing.
"""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from validator.engine.formats.format import MAX_DEPTH
from validator.engine.formats.json.dialect import COMMENT, STRING, Dialect
from validator.engine.formats.json.json5 import Translation
from validator.engine.model.values import Json, Step, Steps

_DOUBLE_QUOTED = STRING.replace(r"\\.", r"\\\r?[\s\S]")  # a backslash may continue it on the next line
_SINGLE_QUOTED = r"(?<!\w)" + _DOUBLE_QUOTED.replace('"', "'")
_UP_TO_COMMENT = re.compile(rf"""(?:[^"'/]++|{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}){{1,500}}|({COMMENT})|/\*[\s\S]*+""")
_TOKEN = re.compile(rf'{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}|[\[\]{{}},:]|[^\s\[\]{{}},:"]+')
_REST_OF_TEXT = {quote: re.compile(rf"[^{quote}\\\n,:\[\]{{}}]*{quote}(?=\s*(?:[,:\]}}{quote}]|$))") for quote in "\"'"}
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
        self.text = _without_comments(text)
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
                is_closed = _is_closed(token[0])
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
        rest_of_text = _REST_OF_TEXT.get(self.text[start])
        is_unclosed = rest_of_text and self.offset > start and not rest_of_text.match(self.text, self.offset)
        is_whole = _is_closed(self.text[start:end]) and re.compile(r"\s*(?:[,:\]}]|$)").match(self.text, end)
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


def _without_comments(text: str) -> str:
    if "//" not in text and "/*" not in text:
        return text
    return _UP_TO_COMMENT.sub(lambda match: " " * len(match[0]) if match[1] else match[0], text)


def _is_closed(word: str) -> bool:
    return len(word) > 1 and word[0] in "\"'" and word[-1] == word[0]


def _meaning(word: str) -> Json:
    with suppress(ValueError):
        return json.loads(word)
    with suppress(ValueError):
        return json.loads(Translation(word, Dialect(json5=True)).text)
    return word.strip("\"'")
