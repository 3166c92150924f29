"""The JSON format: from bytes to values, or to the cause that they hold none."""

import json
import mmap
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

import jiter

from validator.engine.formats.decoding import decode
from validator.engine.formats.format import Parsed, unparsed
from validator.engine.formats.json import audit
from validator.engine.formats.json.dialect import (
    Dialect,
    blank,
    shrink_huge_numbers,
    with_every_comma,
    without_controls,
)
from validator.engine.formats.json.spans import JsonSpans
from validator.engine.model.edits import Edit, Splice
from validator.engine.model.text import SourceText, Span
from validator.engine.model.values import Json, Steps

if TYPE_CHECKING:
    from validator.engine.formats.json.json5 import Translation

_SAMPLE_STRIDE = 97
# Roughly what parsing takes, in bytes: for each of the file's own, for each list or object, and for each member.
_PER_BYTE, _PER_CONTAINER, _PER_MEMBER = 3, 130, 45
_HEADROOM = 32 * 2**20
_SMALL = 16 * 2**10
_SMALL_FILES_PER_TRY = 32  # at most 24 times their size is well within the headroom

_small_files = count(1)


def require_room_to_parse(raw: bytes) -> None:
    """Asks the system for the memory and gives it back untouched, which costs a few microseconds."""
    if len(raw) < _SMALL and next(_small_files) % _SMALL_FILES_PER_TRY:
        return
    sample = raw[::_SAMPLE_STRIDE]
    structure = (sample.count(b"{") + sample.count(b"[")) * _PER_CONTAINER + sample.count(b",") * _PER_MEMBER
    try:
        mmap.mmap(-1, _HEADROOM + len(raw) * _PER_BYTE + structure * _SAMPLE_STRIDE).close()
    except OSError:
        raise MemoryError from None


class JsonLayout:
    def __init__(self, find_spans: Callable[[], JsonSpans], translation: "Translation | None" = None) -> None:
        """With a translation, the offsets in `spans` are those of its text, and not of the file's."""
        self._find_spans = find_spans
        self.translation = translation

    @cached_property
    def spans(self) -> JsonSpans:
        return self._find_spans()

    @cached_property
    def text(self) -> SourceText:
        return SourceText(self.translation.original) if self.translation else self.spans.text

    def in_file(self, span: Span) -> Span:
        """Of a span that `spans` gave."""
        return self.translation.original_span(span) if self.translation else span

    def span(self, steps: Steps, is_key: bool = False) -> Span:
        return self.in_file(self.spans.marked(steps, is_key))

    def splices(self, edits: Sequence[Edit]) -> list[Splice]:
        from validator.engine.formats.json.editing import splices_for  # noqa: PLC0415  1 ms, and boot never edits

        return splices_for(self.spans, edits, self.translation)


class JsonFormat(NamedTuple):
    dialect: Dialect

    def parse(self, raw: bytes) -> Parsed:
        require_room_to_parse(raw)
        try:
            value = _load(raw)
        except ValueError:
            return _parse_as_text(raw, self.dialect)
        # Plain UTF-8 JSON is decoded only when there is a finding to place.
        return _audited(value, raw, lambda: (raw.decode(),), self.dialect)


STRICT_JSON = JsonFormat(Dialect())
JSON_WITH_COMMENTS = JsonFormat(Dialect(comments=True, trailing_commas=True))


def _load(utf8: bytes) -> Json:
    return jiter.from_json(utf8, cache_mode="keys")


def _audited(
    value: Json,
    utf8: bytes,
    texts: Callable[[], tuple[str, ...]],
    dialect: Dialect,
    translation: "Translation | None" = None,
) -> Parsed:
    """`utf8` is the file as standard JSON, and `texts` gives those that `JsonSpans` takes."""
    found = () if audit.is_surely_sound(value, utf8) else audit.faults(value, JsonSpans(*texts()), utf8.decode())
    if translation:
        found = tuple(map(translation.original_fault, found))
    tolerated = tuple(fault for fault in found if fault.rule == "duplicate-key" and dialect.duplicate_keys)
    faults = tuple(fault for fault in found if fault.rule != "duplicate-key") if tolerated else found
    layout = JsonLayout(
        lambda: JsonSpans(*texts(), has_duplicates=bool(tolerated), sound_data=None if found else value), translation
    )
    return Parsed(layout=layout, data=value, has_data=True, faults=faults, tolerated=tolerated)


def _parse_as_text(raw: bytes, dialect: Dialect) -> Parsed:
    text = decode(raw)
    if not isinstance(text, str):
        return text
    if dialect.json5:
        dialect = dialect._replace(comments=True, trailing_commas=True)
    return _parse_blanked(text, blank(text, dialect), dialect)


def _parse_blanked(
    text: str, plain: str, dialect: Dialect, translation: "Translation | None" = None, has_controls: bool = False
) -> Parsed:
    """If there is a translation, `text` is its text. Each rare part of a dialect is tried when the parser stops."""
    whole = with_every_comma(plain, dialect)
    standard = without_controls(whole) if has_controls else whole
    utf8 = standard.encode()
    try:
        value = _load(utf8)
    except ValueError as error:
        if dialect.control_characters and not has_controls and str(error).startswith("control character"):
            return _parse_blanked(text, plain, dialect, translation, has_controls=True)
        if dialect.json5 and translation is None:
            return _parse_translated(text, dialect)
        if str(error).startswith("number out of range") and (shrunk := shrink_huge_numbers(plain)) != plain:
            return _parse_blanked(text, shrunk, dialect, translation)
        from validator.engine.formats.json import syntax  # noqa: PLC0415  1.5 ms, which good data never pays

        fault = syntax.explain(text, standard, utf8, str(error), dialect, translation)
        return (
            unparsed(translation.original_fault(fault), translation.original) if translation else unparsed(fault, text)
        )
    if has_controls:  # the strings must keep their control characters, which only this parser allows
        value = json.loads(whole, strict=False)
    return _audited(value, utf8, lambda: (text, plain, whole), dialect, translation)


def _parse_translated(original: str, dialect: Dialect) -> Parsed:
    from validator.engine.formats.json.json5 import Translation  # noqa: PLC0415  only a file that needs it pays

    translation = Translation(original, dialect)
    return _parse_blanked(translation.text, blank(translation.text, dialect), dialect, translation)
