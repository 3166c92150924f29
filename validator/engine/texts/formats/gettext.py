"""gettext's `.po`. Its data has two objects with the same keys: the source texts, and their translations.

polib and Babel tell only the line on which an entry begins. A finding and an edit need the place of each string.
"""

import re
from typing import NamedTuple

from validator.engine.formats.decoding import extends_ascii
from validator.engine.formats.flat import FlatFormat, FlatLayout, invalid_text, repeated_key
from validator.engine.formats.format import Fault, Parsed, unparsed
from validator.engine.model.text import Span
from validator.engine.model.values import Steps
from validator.engine.model.wording import code, count
from validator.engine.texts.formats.language_csv import CONTEXT_MARK

MSGID, MSGSTR = "msgid", "msgstr"
_STRING = r'"(?:[^"\\\r\n]++|\\[^\r\n])*+"'
_ESCAPE = re.compile(r'\\(?:[abfnrtv\\"]|[0-3][0-7]{0,2}|[4-7][0-7]?+(?![0-7])|x[0-9a-fA-F]{2}|(?P<unknown>))')
_TEXT = rf"{_STRING}(?:\s*+{_STRING})*+"
# It matches as much of an entry as is sound, so that its end is where a mistake begins.
_ENTRY = re.compile(
    rf"(?P<comments>(?:\s++|#[^\r\n]*+)*+)(?:msgctxt\s*+(?P<context>{_TEXT})\s*+)?(?:msgid\s*+(?P<id>{_TEXT})\s*+"
    rf"(?:msgid_plural\s*+(?P<plural>{_TEXT})\s*+)?(?P<forms>(?:msgstr(?(plural)\s*+\[\s*+\d++\s*+\])\s*+{_TEXT}\s*+)*+))?"
)
_FUZZY = re.compile(r"^[ \t]*#,(?:.*[ \t,])?fuzzy(?![^\s,])", re.M)
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


class PoFormat(NamedTuple):
    default_encoding: str | None = None

    def parse(self, raw: bytes) -> Parsed:
        header = re.search(rb'(?m)^(?:msgstr )?"Content-Type:[^"]*charset=([-\w]+)', raw)
        charset = header[1].decode() if header else ""
        return FlatFormat(_parse, charset if extends_ascii(charset) else self.default_encoding).parse(raw)


class _PoLayout(FlatLayout):
    def __init__(self, characters: str) -> None:
        super().__init__(characters)
        self.spans: dict[str, dict[str, list[Span]]] = {MSGID: {}, MSGSTR: {}}  # by key, one for each plural form

    def span(self, steps: Steps, is_key: bool = False) -> Span:
        if len(steps) < 2:
            return Span(0, 0)
        side, key, *form = steps
        return (
            self.spans[MSGID][str(key)][0] if is_key else self.spans[str(side)][str(key)][int(form[0]) if form else 0]
        )

    def written(self, text: str, old: Span, is_key: bool) -> str:
        return f'"{text.translate(_ESCAPES)}"'


def _parse(text: str) -> Parsed:
    layout = _PoLayout(text)
    data: dict[str, dict[str, list[str]]] = {MSGID: {}, MSGSTR: {}}
    tolerated: list[Fault] = []
    plural_forms = None
    for entry in _ENTRY.finditer(text):
        if entry.end("comments") == len(text):
            break
        ids = [Span(*entry.span(part)) for part in ("id", "plural") if entry[part]]
        forms = [Span(*form.span()) for form in re.compile(_TEXT).finditer(text, *entry.span("forms"))]
        numbers = re.findall(r"\d+", re.sub(_STRING, "", entry["forms"])) if entry["plural"] else ["0"]
        if not forms or numbers != list(map(str, range(len(forms)))):
            at = forms[-1].start if forms else min(entry.end(), len(text.rstrip()) - 1)
            help = (
                'write `msgid "..."` and `msgstr "..."`, or `msgstr[0]` after `msgid_plural`; a quote inside is `\\"`'
            )
            return unparsed(invalid_text("gettext cannot read the file from here on", help, Span(at, at + 1)), text)
        sources, wordings = ([_meaning(text[start:end]) for start, end in spans] for spans in (ids, forms))
        key = sources[0] + CONTEXT_MARK + _meaning(entry["context"]) if entry["context"] else sources[0]
        if escape := _unknown_escape(text, Span(entry.end("comments"), entry.end())):
            message = f"{code(text[escape.start : escape.end])} is no escape, so `msgfmt` refuses this file"
            tolerated.append(invalid_text(message, "remove the backslash, or write it twice", escape, (key,)))
        if not key:  # the header
            declared = re.search(r"\bnplurals *= *(\d{1,2})", wordings[0])
            plural_forms = int(declared[1]) if declared else None
            continue
        if _FUZZY.search(entry["comments"].rpartition("#~ ")[2]):  # the flags before that are an obsolete entry's
            wordings = [""] * len(wordings)
        if entry["plural"] and any(wordings) and plural_forms not in (None, len(wordings)):
            message = (
                f"this text has {count(len(wordings), 'plural form')}, but the header's `nplurals` is {plural_forms}"
            )
            tolerated.append(invalid_text(message, "give it a `msgstr[N]` for each form", forms[-1], (key,)))
        if key in data[MSGSTR]:  # msgfmt refuses the file, even if both have the same text
            fault = repeated_key(key, (key,), ids[0], layout.spans[MSGID][key][0], has_same_value=False)
            tolerated.append(fault._replace(help="keep one of them"))
        data[MSGID][key], data[MSGSTR][key] = sources, wordings
        layout.spans[MSGID][key], layout.spans[MSGSTR][key] = ids, [_without_empty_start(text, form) for form in forms]
    plain = {side: {key: one if len(one) > 1 else one[0] for key, one in texts.items()} for side, texts in data.items()}
    return Parsed(layout=layout, data=plain, has_data=True, tolerated=tuple(tolerated))


def _without_empty_start(text: str, span: Span) -> Span:
    """A long text begins with `""`, alone on its line."""
    empty = re.compile(r'""\s*+(?=")').match(text, *span)
    return Span(empty.end(), span.end) if empty else span


def _unknown_escape(text: str, entry: Span) -> Span | None:
    """Other readers, such as Babel, keep its backslash as text."""
    for found in _ESCAPE.finditer(text, *entry):
        if found["unknown"] is not None:
            return Span(found.start(), found.end() + 1)
    return None


def _meaning(written: str) -> str:
    if written.count('"') == len('""') and "\\" not in written:  # most are one plain string
        return written[1:-1]
    strings = [string[1:-1] for string in re.findall(_STRING, written)]
    if "\\" not in written:
        return "".join(strings)
    strings = [_ESCAPE.sub(lambda found: found[0] * (1 if found["unknown"] is None else 2), one) for one in strings]
    # C's escapes stand for bytes.
    return "".join(one.encode().decode("unicode_escape") for one in strings).encode("latin-1").decode(errors="replace")
