"""The `.properties` format, as Java and libGDX read it; or with a separator, as games such as Unciv do."""

import codecs
import re
from typing import NamedTuple

import javaproperties

from validator.engine.formats.decoding import is_unicode
from validator.engine.formats.flat import FlatFormat, invalid_text
from validator.engine.formats.format import Fault, Parsed, unparsed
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


class PropertiesFormat(NamedTuple):
    encoding: str | None = None
    separator: str | None = None

    def parse(self, raw: bytes) -> Parsed:
        parsed = FlatFormat(self._parse_text, self.encoding).parse(raw)
        if self.separator:
            return parsed
        if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            message = "the file is UTF-16, which Java cannot read"
            return unparsed(Fault("bad-encoding", message=message, help="save it as UTF-8"))
        fault = next(iter(parsed.faults), None)
        if fault and fault.rule == "bad-encoding" and not self.encoding and not is_unicode(raw):
            message = 'the file is not UTF-8; if the game reads it as Java does, set `encoding = "ISO-8859-1"`'
            help = "that setting belongs beside `files` in the contract; or else save the file as UTF-8"
            return parsed._replace(faults=(fault._replace(message=message, help=help),))
        if parsed.has_data and raw.startswith(codecs.BOM_UTF8):
            return parsed._replace(faults=_lost_first_key(parsed.layout.text.characters))
        return parsed

    def _parse_text(self, text: str) -> Parsed:
        if self.separator:
            return _SeparatedLayout(text, self.separator).parsed()
        return _parse_as_java(text)


def _lost_first_key(text: str) -> tuple[Fault, ...]:
    """Behind a byte-order mark. A first line that is a comment, or empty, only gives Java one key more."""
    line = _PAIR.match(text)
    if not line or not line["key"]:
        return ()
    message = f"Java takes the file's byte-order mark for a part of the first key, and so loses {code(line['key'])}"
    help = "save the file as UTF-8 without a byte-order mark (BOM)"
    return (Fault("bad-encoding", message=message, help=help, span=Span(*line.span("key"))),)


def _parse_as_java(text: str) -> Parsed:
    try:
        return _PropertiesLayout(text).parsed()
    except javaproperties.InvalidUEscapeError as error:
        start = max(text.find(error.escape), 0)
        message = f"{code(error.escape)} is no escape, so the game cannot load this file"
        help = "write four hex digits after `\\u`, or `\\\\` for a backslash"
        return unparsed(invalid_text(message, help, Span(start, start + len(error.escape))), text)


class _SeparatedLayout(PairLayout):
    """A key is all that stands before the first separator, and `\\n` is the only escape."""

    def __init__(self, characters: str, separator: str) -> None:
        super().__init__(characters)
        self._separator = separator
        # Editors trim the space after the separator of an empty text.
        mark = rf"(?:{re.escape(separator)}|{re.escape(separator.rstrip())}(?![^\r\n]))"
        self.pair = re.compile(rf"(?<![^\r\n])(?![ \t]*+#)(?P<key>[^\r\n]+?){mark}(?P<value>[^\r\n]*+)")

    def meaning(self, written: str) -> str:
        return written.replace("\\n", "\n")

    def written(self, text: str, old: Span, is_key: bool) -> str:
        part, escaped = "key" if is_key else "value", text.replace("\n", "\\n")
        line = self.pair.fullmatch(escaped + self._separator if is_key else f"key{self._separator}{escaped}")
        if line is None or self.meaning(line[part]) != text:
            raise ValueError(f"a file with the separator {code(self._separator)} has no way to write this {part}")
        is_trimmed = not is_key and not self.text.characters.endswith(self._separator, 0, old.start)
        return self._separator.removeprefix(self._separator.rstrip()) + escaped if is_trimmed else escaped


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
