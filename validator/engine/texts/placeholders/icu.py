"""ICU MessageFormat: `{name}`, `{n, number}` and `{n, plural, one {# key} other {# keys}}`."""

import re

from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.placeholders import braces
from validator.engine.texts.placeholders.syntax import Malformed, ParsedText, Placeholder, Syntax

# An apostrophe before a brace begins plain text, which lasts until the next single one.
_QUOTED = r"''|'[{marks}](?:[^']++|'')*+'?"
_IN_A_MESSAGE = re.compile(_QUOTED.format(marks="{}") + "|[{}]")
_IN_A_PLURAL = re.compile(_QUOTED.format(marks="{}#") + "|[{}#]")
_HEAD = re.compile(r"\{\s*+(?P<name>[\w.-]++)\s*+(?:,\s*+(?P<type>\w++)\s*+)?(?P<end>[,}])")
_STYLE = re.compile(r"(?:[^{}']++|'[^']*+'?)*+\}")
_OFFSET = re.compile(r"\s*+offset\s*+:\s*+\d++")
_CASE = re.compile(r"\s*+(?P<selector>[^\s{}]++)\s*+\{")
_END = re.compile(r"\s*+\}")
_PLURAL_CASE = re.compile(r"zero|one|two|few|many|other|=-?\d+(?:\.\d+)?")
_PLURALS = ("plural", "selectordinal")
_KINDS = {
    **dict.fromkeys(("number", "spellout", "ordinal", "duration", "choice", *_PLURALS), "a number"),
    **dict.fromkeys(("date", "time"), "a date"),
    "select": "text",
}
_APOSTROPHE = "an apostrophe before `{` turns what follows into plain text, so write it twice: `''`"


def _read(text: str, source: ParsedText | None) -> ParsedText:
    return braces.read_with(_parse, text, source)


def _parse(text: str) -> ParsedText:
    parser = _Parser(text)
    try:
        end, _ = parser.message(0, is_in_plural=False, depth=0)
    except Malformed as malformed:
        malformed.flaw = malformed.flaw._replace(help=parser.hint or malformed.flaw.help)
        raise
    if end < len(text):
        raise braces.closes_nothing(end, "'}'")
    return ParsedText(placeholders=parser.found, hint=parser.hint)


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self.found: list[Placeholder] = []
        self.hint: str | None = None

    def message(self, at: int, is_in_plural: bool, depth: int) -> tuple[int, bool]:
        """Reads up to a `}` or the text's end. Returns that offset, and whether it met the plural's `#`."""
        shows_number = False
        while mark := (_IN_A_PLURAL if is_in_plural else _IN_A_MESSAGE).search(self._text, at):
            at = mark.end()
            if mark[0] == "}":
                return mark.start(), shows_number
            if mark[0] == "{":
                at = self._placeholder(mark.start(), depth + 1)
            elif mark[0].startswith("'{"):
                self.hint = _APOSTROPHE
            shows_number |= mark[0] == "#"
        return len(self._text), shows_number

    def _placeholder(self, start: int, depth: int) -> int:
        """Returns where it ends."""
        braces.require_shallow(depth, start)
        head = _HEAD.match(self._text, start)
        if head is None or (head["end"] == "," and not head["type"]):
            whole = re.compile(r"\{[^{}]*[{}]").match(self._text, start)
            if whole is None or (whole[0].endswith("{") and "," not in whole[0]):
                raise braces.never_closed(start)
            help = "write it as `{name}`, or begin it as `{name, plural,` does"
            raise Malformed(f"{code(whole[0])} is no placeholder", help, start, whole.end())
        type, at, is_shown = (head["type"] or "").lower(), head.end(), True
        if type in (*_PLURALS, "select"):
            at, is_shown = self._cases(head, is_plural=type in _PLURALS, depth=depth)
        elif head["end"] == "," and type == "choice":  # Java's older way to choose a wording
            at, is_shown = self._closed(start, at, is_in_plural=False, depth=depth)
        elif head["end"] == ",":
            at = self._style(head)
        written = f"{{{head['name']}, {head['type']}}}" if type else f"{{{head['name']}}}"
        kind = _KINDS.get(type, code(type)) if type else None
        self.found.append(
            Placeholder(head["name"], written=written, span=Span(*head.span()), kind=kind, is_shown=is_shown)
        )
        return at

    def _closed(self, brace: int, at: int, is_in_plural: bool, depth: int) -> tuple[int, bool]:
        """A message with its closing brace."""
        end, shows_number = self.message(at, is_in_plural, depth)
        if end == len(self._text):
            raise braces.never_closed(brace)
        return end + 1, shows_number

    def _style(self, head: re.Match[str]) -> int:
        if style := _STYLE.match(self._text, head.end()):
            return style.end()
        if head["type"].lower() in _KINDS:
            raise braces.never_closed(head.start())
        help = "keep `plural`, `selectordinal` and `select` in English"
        raise Malformed(f"{code(head['type'])} is no kind of placeholder", help, *head.span("type"))

    def _cases(self, head: re.Match[str], is_plural: bool, depth: int) -> tuple[int, bool]:
        text, at = self._text, head.end() if head["end"] == "," else head.start("end")
        if is_plural and (offset := _OFFSET.match(text, at)):
            at = offset.end()
        has_other = shows_number = False
        while case := _CASE.match(text, at):
            if is_plural and not _PLURAL_CASE.fullmatch(case["selector"]):
                help = "use `zero`, `one`, `two`, `few`, `many`, `other`, or a number such as `=0`, in English"
                raise Malformed(f"{code(case['selector'])} is no plural form", help, *case.span("selector"))
            at, has_number = self._closed(case.end() - 1, case.end(), is_plural, depth)
            shows_number |= has_number
            has_other |= case["selector"] == "other"
        end = _END.match(text, at)
        if end is None:
            raise braces.never_closed(head.start(), "write each case as `other {...}`, and end them all with `}`")
        if not has_other:
            message = f"this {code(head['type'])} has no `other` case"
            raise Malformed(message, "add `other {...}`, which every language must have", *head.span())
        return end.end(), shows_number


_MARKS = (
    r"\{[^{}']*+\}",  # a plain placeholder
    r"\{[^{},]*+,\s*+(?:plural|select|selectordinal)\s*+,[^{}]*+\{",  # from here to the first case's wording
    r"\}[^{}]*+[{}]",  # from one wording to the next, or to the end
    r"#|''|'[{}#][\s\S]*|\{[\s\S]*|\}",
)
SYNTAX = Syntax(marks="|".join(_MARKS), read=_read)
