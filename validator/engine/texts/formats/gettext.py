"""gettext's `.po`. Its data has two objects with the same keys: the source texts, and their translations.

polib and Babel tell only the line on which an entry begins. A finding and an edit need the place of each string.
"""

import re
from typing import NamedTuple

from validator.engine.formats.decoding import extends_ascii
from validator.engine.formats.flat import FlatFormat, FlatLayout, invalid_text, repeated_key
from validator.engine.formats.format import Fault, Parsed, unparsed
from validator.engine.formats.source import SourceFile
from validator.engine.model.text import Span
from validator.engine.model.values import Json, Steps
from validator.engine.model.wording import code, count
from validator.engine.texts.contents import FileContents, in_columns
from validator.engine.texts.formats.language_csv import CONTEXT_MARK

MSGID, MSGSTR = "msgid", "msgstr"
_STRING = r'"[^"\\\r\n]*+(?:\\[^\r\n][^"\\\r\n]*+)*+"'
_ESCAPE = re.compile(r'\\(?:[abfnrtv\\"]|[0-3][0-7]{0,2}|[4-7][0-7]?+(?![0-7])|x[0-9a-fA-F]{2}|(?P<unknown>))')
_TEXT = rf"{_STRING}(?:\s*+{_STRING})*+"
_FORM = re.compile(rf"msgstr\s*+\[\s*+(\d++)\s*+\]\s*+({_TEXT})\s*+")
# It matches as much of an entry as is sound, so that its end is where a mistake begins.
_ENTRY = re.compile(
    rf"(?P<comments>\s*+(?:#[^\r\n]*+\s*+)*+)(?:msgctxt\s*+(?P<context>{_TEXT})\s*+)?(?:msgid\s*+(?P<id>{_TEXT})\s*+"
    rf"(?:msgstr\s*+(?P<translation>{_TEXT})\s*+"
    rf"|msgid_plural\s*+(?P<plural>{_TEXT})\s*+(?:msgstr\s*+\[\s*+\d++\s*+\]\s*+{_TEXT}\s*+)*+)?)?"
)
_strings_in = re.compile(_STRING).findall
_has_rare_escape = re.compile(r'\\[^n"]').search
_FLAG_LINE = re.compile(r"(?<![^\r\n])[ \t]*#,([^\r\n]*)")
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


class PoFormat(NamedTuple):
    default_encoding: str | None = None

    def parse(self, raw: bytes) -> Parsed:
        header = re.search(rb'(?<![^\r\n])(?:msgstr )?"Content-Type:[^"]*charset=([-\w]+)', raw)
        charset = header[1].decode() if header else ""
        return FlatFormat(_parse, charset if extends_ascii(charset) else self.default_encoding).parse(raw)


def in_catalog(source: SourceFile) -> FileContents:
    assert isinstance(source.layout, _PoLayout)
    sides = in_columns(source).by_language
    return FileContents({side: texts._replace(flags=source.layout.flags) for side, texts in sides.items()})


class _PoLayout(FlatLayout):
    """The places of an entry's strings are worked out only when one is needed."""

    def __init__(self, characters: str) -> None:
        super().__init__(characters)
        self.entries: dict[str, re.Match[str]] = {}  # by key
        self.flags: dict[str, frozenset[str]] = {}  # by key, of the entries that have any

    def span(self, steps: Steps, is_key: bool = False) -> Span:
        if len(steps) < 2:
            return Span(0, 0)
        side, key, *rest = steps
        entry, form = self.entries[str(key)], int(rest[0]) if rest else 0
        if is_key or side == MSGID:
            return Span(*entry.span("plural" if form and not is_key else "id"))
        span = _plural_forms(entry)[form].span(2) if entry["plural"] else entry.span("translation")
        return _without_empty_start(entry.string, Span(*span))

    def written(self, text: str, old: Span, is_key: bool) -> str:
        return f'"{text.translate(_ESCAPES)}"'


def _parse(text: str) -> Parsed:
    layout = _PoLayout(text)
    sources: dict[str, Json] = {}
    translations: dict[str, Json] = {}
    tolerated: list[Fault] = []
    declared_forms = None
    for entry in _ENTRY.finditer(text):
        comments, context, id, translation, plural = entry.groups()
        if translation is None:
            if entry.end("comments") == len(text):
                break
            if fault := _fault_in_forms(entry):
                return unparsed(fault, text)
        source = _meaning(id)
        key = source + CONTEXT_MARK + _meaning(context) if context else source
        if _has_rare_escape(text, entry.end("comments"), entry.end()) and (fault := _unknown_escape(entry, key)):
            tolerated.append(fault)
        if not key:  # the header
            declared = re.search(r"\bnplurals *= *(\d{1,2})", _meaning(translation or '""'))
            declared_forms = int(declared[1]) if declared else None
            continue
        if key in sources:  # msgfmt refuses the file, even if both have the same text
            earlier = layout.span((MSGID, key))
            fault = repeated_key(key, (key,), Span(*entry.span("id")), earlier, has_same_value=False)
            tolerated.append(fault._replace(help="keep one of them"))
        layout.entries[key] = entry
        is_fuzzy = False
        if "#," in comments:
            layout.flags[key] = _flags_in(comments)
            is_fuzzy = "fuzzy" in layout.flags[key]
        if plural is None:
            sources[key], translations[key] = source, "" if is_fuzzy else _meaning(translation)
            continue
        forms = _plural_forms(entry)
        wordings = ["" if is_fuzzy else _meaning(form[2]) for form in forms]
        sources[key], translations[key] = [source, _meaning(plural)], wordings if len(forms) > 1 else wordings[0]
        if any(wordings) and declared_forms not in (None, len(forms)):
            total = count(len(forms), "plural form")
            message = f"this text has {total}, but the header's `nplurals` is {declared_forms}"
            help = "give it a `msgstr[N]` for each form"
            tolerated.append(invalid_text(message, help, Span(*forms[-1].span(2)), (key,)))
    return Parsed(layout=layout, data={MSGID: sources, MSGSTR: translations}, has_data=True, tolerated=tuple(tolerated))


def _flags_in(comments: str) -> frozenset[str]:
    lines = _FLAG_LINE.findall(comments.rpartition("#~ ")[2])  # those before that are an obsolete entry's
    return frozenset(" ".join(lines).replace(",", " ").split())


def _plural_forms(entry: re.Match[str]) -> list[re.Match[str]]:
    """Each with its number and its text."""
    return list(_FORM.finditer(entry.string, entry.end("plural"), entry.end())) if entry["plural"] else []


def _fault_in_forms(entry: re.Match[str]) -> Fault | None:
    """An entry with no plain `msgstr` must have plural forms, numbered from 0."""
    forms = _plural_forms(entry)
    if forms and all(form[1] == str(number) for number, form in enumerate(forms)):
        return None
    at = forms[-1].start(2) if forms else min(entry.end(), len(entry.string.rstrip()) - 1)
    help = 'write `msgid "..."` and `msgstr "..."`, or `msgstr[0]` after `msgid_plural`; a quote inside is `\\"`'
    return invalid_text("gettext cannot read the file from here on", help, Span(at, at + 1))


def _without_empty_start(text: str, span: Span) -> Span:
    """A long text begins with `""`, alone on its line."""
    empty = re.compile(r'""\s*+(?=")').match(text, *span)
    return Span(empty.end(), span.end) if empty else span


def _unknown_escape(entry: re.Match[str], key: str) -> Fault | None:
    """Other readers, such as Babel, keep its backslash as text."""
    for found in _ESCAPE.finditer(entry.string, entry.end("comments"), entry.end()):
        if found["unknown"] is not None:
            start, end = found.start(), found.end() + 1
            message = f"{code(entry.string[start:end])} is no escape, so `msgfmt` refuses this file"
            return invalid_text(message, "remove the backslash, or write it twice", Span(start, end), (key,))
    return None


def _meaning(written: str) -> str:
    inside = written[1:-1].replace('"\n"', "")
    if '"' not in inside and "\\" not in inside:  # most are one plain string, or one on each line
        return inside
    strings = [string[1:-1] for string in _strings_in(written)]
    if not _has_rare_escape(written):
        return "".join(strings).replace(r"\n", "\n").replace(r"\"", '"')
    strings = [_ESCAPE.sub(lambda found: found[0] * (1 if found["unknown"] is None else 2), one) for one in strings]
    # C's escapes stand for bytes.
    return "".join(one.encode().decode("unicode_escape") for one in strings).encode("latin-1").decode(errors="replace")
