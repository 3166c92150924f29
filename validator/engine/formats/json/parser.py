"""The JSON format: from bytes to values, or to the cause that they hold none."""

import json
from collections.abc import Callable
from typing import NamedTuple

import jiter

from validator.engine.formats.encoding import decode
from validator.engine.formats.format import Parsed, unparsed
from validator.engine.formats.json import audit
from validator.engine.formats.json.dialect import (
    Dialect,
    blank,
    shrink_huge_numbers,
    with_every_comma,
    without_controls,
)
from validator.engine.formats.json.layout import JsonLayout
from validator.engine.formats.json.memory import require_room_to_parse
from validator.engine.formats.json.spans import JsonSpans
from validator.engine.model.values import Json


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


def _audited(value: Json, utf8: bytes, texts: Callable[[], tuple[str, ...]], dialect: Dialect) -> Parsed:
    """`utf8` is the file as standard JSON, and `texts` gives those that `JsonSpans` takes."""
    found = () if audit.is_surely_sound(value, utf8) else audit.faults(value, JsonSpans(*texts()), utf8.decode())
    tolerated = tuple(fault for fault in found if fault.rule == "duplicate-key" and dialect.duplicate_keys)
    faults = tuple(fault for fault in found if fault.rule != "duplicate-key") if tolerated else found
    layout = JsonLayout(
        lambda: JsonSpans(*texts(), has_duplicates=bool(tolerated), sound_data=None if found else value)
    )
    return Parsed(layout=layout, data=value, has_data=True, faults=faults, tolerated=tolerated)


def _parse_as_text(raw: bytes, dialect: Dialect) -> Parsed:
    text = decode(raw)
    if not isinstance(text, str):
        return text
    return _parse_blanked(text, blank(text, dialect), dialect)


def _parse_blanked(text: str, plain: str, dialect: Dialect) -> Parsed:
    whole = with_every_comma(plain, dialect)
    standard = without_controls(whole, dialect)
    utf8 = standard.encode()
    try:
        value = _load(utf8)
    except ValueError as error:
        if str(error).startswith("number out of range") and (shrunk := shrink_huge_numbers(plain)) != plain:
            return _parse_blanked(text, shrunk, dialect)
        from validator.engine.formats.json import syntax  # noqa: PLC0415  1.5 ms, which good data never pays

        return unparsed(syntax.explain(text, standard, utf8, str(error), dialect), text)
    if standard != whole:  # the strings must keep their control characters, which only this parser allows
        value = json.loads(whole, strict=False)
    return _audited(value, utf8, lambda: (text, plain, whole), dialect)
