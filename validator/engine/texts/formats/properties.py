"""The `.properties` format, as Java and libGDX read it."""

import re

import javaproperties

from validator.engine.formats.flat import FlatFormat, invalid_text
from validator.engine.formats.format import Parsed, unparsed
from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.formats.pairs import LINE_END, PairLayout

_GOES_ON = rf"\\{LINE_END}[ \t\f]*+"  # a backslash joins a line to the next
_GAP = rf"[ \t\f]*+(?:{_GOES_ON})*+"
_KEY = rf"(?:[^\\=: \t\f\r\n]++|{_GOES_ON}|\\.)*+"
_VALUE = rf"(?:[^\\\r\n]++|{_GOES_ON}|\\.?)*+"
# The library's own splitting of lines takes five times as long. A test holds this one to it.
_PAIR = re.compile(rf"[ \t\f]*+(?:[#!][^\r\n]*+|{_GAP}(?P<key>{_KEY}){_GAP}[=:]?{_GAP}(?P<value>{_VALUE})){LINE_END}?")
_JOINT_OR_ESCAPE = re.compile(rf"{_GOES_ON}|\\\Z|(\\.)")


def _parse(text: str) -> Parsed:
    try:
        return _PropertiesLayout(text).parsed()
    except javaproperties.InvalidUEscapeError as error:
        start = max(text.find(error.escape), 0)
        message = f"{code(error.escape)} is no escape, so the game cannot load this file"
        help = "write four hex digits after `\\u`, or `\\\\` for a backslash"
        return unparsed(invalid_text(message, help, Span(start, start + len(error.escape))), text)


PROPERTIES_FORMAT = FlatFormat(_parse)


class _PropertiesLayout(PairLayout):
    pair = _PAIR

    def meaning(self, written: str) -> str:
        return javaproperties.unescape(_JOINT_OR_ESCAPE.sub(lambda found: found[1] or "", written))

    def written(self, text: str, old: Span, is_key: bool) -> str:
        characters = self.text.characters
        keeps_to_ascii = characters.isascii() and "\\u" in characters
        if is_key:
            return javaproperties.escape(text, ensure_ascii=keeps_to_ascii)
        # In a value, punctuation needs no backslash, and people write none.
        escaped = javaproperties.join_key_value("", text, separator="", ensure_ascii=keeps_to_ascii)
        escaped = re.sub(r"(?<=.)\\([#!=:])|(\\.)", lambda match: match[1] or match[2], escaped)
        before = characters[max(old.start - 2, 0) : old.start]
        has_separator = old.start < old.end or re.fullmatch(r"[^\\]?[=: \t\f]", before)
        return escaped if has_separator else f"={escaped}"
