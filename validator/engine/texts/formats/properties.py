"""The `.properties` format, as Java and libGDX read it."""

import re
from typing import NamedTuple

import javaproperties

from validator.engine.formats.decoding import undamaged_text
from validator.engine.formats.flat import PairLayout
from validator.engine.formats.format import Fault, Parsed, unparsed
from validator.engine.model.text import Span
from validator.engine.model.wording import code

_LINE_END = r"(?:\r\n?|\n)"
_GOES_ON = rf"\\{_LINE_END}[ \t\f]*+"  # a backslash joins a line to the next
_GAP = rf"[ \t\f]*+(?:{_GOES_ON})*+"
_KEY = rf"(?:[^\\=: \t\f\r\n]++|{_GOES_ON}|\\.)*+"
_VALUE = rf"(?:[^\\\r\n]++|{_GOES_ON}|\\.?)*+"
# The library's own splitting of lines takes five times as long. A test holds this one to it.
_PAIR = re.compile(rf"[ \t\f]*+(?:[#!][^\r\n]*+|{_GAP}(?P<key>{_KEY}){_GAP}[=:]?{_GAP}(?P<value>{_VALUE})){_LINE_END}?")
_JOINT_OR_ESCAPE = re.compile(rf"{_GOES_ON}|\\\Z|(\\.)")


class PropertiesFormat(NamedTuple):
    suffix: str = ".properties"

    def parse(self, raw: bytes) -> Parsed:
        text = undamaged_text(raw)
        if not isinstance(text, str):
            return text
        try:
            return _PropertiesLayout(text).parsed()
        except javaproperties.InvalidUEscapeError as error:
            start = max(text.find(error.escape), 0)
            message = f"{code(error.escape)} is no escape, so the game cannot load this file"
            help = "write four hex digits after `\\u`, or `\\\\` for a backslash"
            span = Span(start, start + len(error.escape))
            return unparsed(Fault("invalid-text-file", message=message, help=help, span=span), text)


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
