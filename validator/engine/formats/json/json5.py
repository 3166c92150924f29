"""Translates JSON5 into JSON with comments, and leads each offset in the result back to the file.

Parsing, locating and editing then work on the translation. What is not JSON5 is left for the parser to stop at.
"""

import json
import re
import sys
from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter

from validator.engine.formats.format import Fault
from validator.engine.formats.json.dialect import COMMENT, Dialect, is_name
from validator.engine.model.edits import Splice, spliced
from validator.engine.model.text import Span

_ODD_SPACE = r"[\v\f\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]"
_WORD = r"""[^\s\ufeff"'“”„‘’/\[\]{},:]++"""
_CURLY_TEXT = r"""[“”„‘’][^“”„‘’"\r\n]*+[“”‘’"]?"""  # a mistake, whose inside must stay as it was typed
# Most of a file. Passing over it as one token makes translating nearly five times as fast.
_PLAIN_JSON = r"""(?:"[^"\\\x00-\x1f]*+"|[ \t\r\n\[\]{},]++|:[ \t]*+(?=["\[{]))++"""
_THEN_A_COLON = re.compile(rf"(?:[\s\ufeff]++|{COMMENT})*+:")
_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|0(?![0-9])|\r\n|[^0-9x])"
_TO_TRANSLATE_IN_TEXT = re.compile(rf'{_ESCAPE}|["\x00-\x09\x0b\x0c\x0e-\x1f]')
_ESCAPES_OF_JSON = '"\\/bfnrtu'
_NUMBER = re.compile(
    r"(?:\+|(?P<minus>-))?(?:(?P<word>Infinity|NaN)|0[xX](?P<hex>[0-9a-fA-F]+)"
    r"|(?=\.?[0-9])(?P<whole>0|[1-9][0-9]*)?(?P<fraction>\.[0-9]*)?(?P<exponent>[eE][-+]?[0-9]+)?)"
)


class Translation:
    def __init__(self, original: str, dialect: Dialect) -> None:
        splices = list(_splices(original, dialect))
        self.original = original
        self.text = spliced(original, splices)
        self._resized: list[tuple[int, Splice]] = []  # each with the offset at which its new text starts
        growth = 0
        for splice in splices:
            if change := len(splice.text) - (splice.end - splice.start):
                self._resized.append((splice.start + growth, splice))
                growth += change

    def original_offset(self, offset: int) -> int:
        """An offset inside something that was rewritten gives the start of that."""
        passed = bisect_right(self._resized, offset, key=itemgetter(0))
        if not passed:
            return offset
        start, splice = self._resized[passed - 1]
        beyond = offset - start - len(splice.text)
        return splice.start if beyond < 0 else splice.end + beyond

    def original_span(self, span: Span) -> Span:
        end = self.original_offset(span.end)
        if span.end > span.start:  # a mark on a part of something that was rewritten must not vanish
            end = max(end, self.original_offset(span.end - 1) + 1)
        return Span(self.original_offset(span.start), end)

    def original_splice(self, splice: Splice) -> Splice:
        return Splice(self.original_offset(splice.start), self.original_offset(splice.end), splice.text)

    def original_fault(self, fault: Fault) -> Fault:
        fixes = (fix._replace(edit=self.original_splice(fix.edit)) for fix in fault.fixes if type(fix.edit) is Splice)
        return fault._replace(
            span=fault.span and self.original_span(fault.span),
            earlier=fault.earlier and self.original_span(fault.earlier),
            fixes=tuple(fixes),
        )


def _splices(text: str, dialect: Dialect) -> Iterator[Splice]:
    line_end = "" if dialect.control_characters else r"\r\n"
    strings = "|".join(rf"{quote}(?:[^{quote}\\{line_end}]++|\\\r\n|\\[\s\S])*+" for quote in "\"'")
    tokens = (
        rf"""{_PLAIN_JSON}|(?P<text>{strings})(?P<closing>["'])?|(?P<colon>:[ \t]*+)?(?P<word>{_WORD})"""
        rf"|(?P<space>{_ODD_SPACE})|{COMMENT}|/\*[\s\S]*+|{_CURLY_TEXT}"
    )
    for token in re.finditer(tokens, text):
        if token["text"]:
            yield from _in_text(token)
        elif token["space"]:
            yield Splice(*token.span(), " ")
        elif word := token["word"]:
            is_key = not token["colon"] and _THEN_A_COLON.match(text, token.end())
            standard = _key(word) if is_key else _number(word)
            if standard != word:
                yield Splice(*token.span("word"), standard)


def _in_text(token: re.Match[str]) -> Iterator[Splice]:
    start, end = token.span("text")
    if token.string[start] == "'":
        yield Splice(start, start + 1, '"')
    for found in _TO_TRANSLATE_IN_TEXT.finditer(token.string, start + 1, end):
        if not (found[0].startswith("\\") and found[0][1] in _ESCAPES_OF_JSON):
            yield Splice(*found.span(), json.dumps(_meaning(found[0]), ensure_ascii=False)[1:-1])
    if token["closing"] == "'":
        yield Splice(end, end + 1, '"')


def _meaning(written: str) -> str:
    """Of one character in a text, or of an escape that JSON lacks."""
    if not written.startswith("\\"):
        return written
    letter = written[1]
    if letter in "\r\n\u2028\u2029":  # the text goes on in the next line
        return ""
    if letter == "x":
        return chr(int(written[2:], 16))
    return {"0": "\0", "v": "\v"}.get(letter, letter)


def _key(word: str) -> str:
    """A key of digits alone is not JSON5, but Newtonsoft.Json takes it, and Stardew Valley's mods rely on that."""
    name = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), word)
    return f'"{word}"' if is_name(name) or re.fullmatch("[0-9]+", word) else word


def _number(word: str) -> str:
    number = _NUMBER.fullmatch(word)
    if number is None:
        return word
    if number["word"] == "NaN":
        return "NaN"
    sign = number["minus"] or ""
    if number["word"]:
        return sign + "Infinity"
    if number["hex"]:
        value = int(number["hex"], 16)
        return sign + (str(value) if value <= sys.float_info.max else "Infinity")
    fraction = ".0" if number["fraction"] == "." else number["fraction"] or ""
    return sign + (number["whole"] or "0") + fraction + (number["exponent"] or "")
