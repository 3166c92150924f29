"""`{0}` and `{1:N0}` as in .NET's `String.Format`, and the choice between that and Unity's Smart Strings."""

import re
from functools import partial

from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.placeholders import braces, smart
from validator.engine.texts.placeholders.syntax import Kind, Malformed, ParsedText, Placeholder, Syntax, Usage

_FORMAT = r"(?P<format>(?:[^{}]|\{\{|\}\})*+)"
_MARK = re.compile(r"\{\{|\}\}|\{(?P<index>[0-9]{1,6}) *+(?:, *+-?[0-9]{1,6} *+)?(?::" + _FORMAT + r")?\}|[{}]")
# A name, `{}`, a member, wordings to choose from, a formatter's name, a placeholder in another, or escaped braces.
_SMART_FEATURE = re.compile(
    r"(?<!\{)(?:\{\{)*+\{(?:[A-Za-z_:}]|\d++[.\[]|\d++:(?:[^{}|]*+\||(?:list|time|substr|t)[(:]|(?:[a-z]++:)?\{))"
    r"|\\\{[^{}]*\\\}"
)
_WHOLE_OR_DATE = "a whole number or a date"
_NUMBERS = (Kind.NUMBER, Kind.WHOLE, Kind.DECIMAL, Kind.HEXADECIMAL, _WHOLE_OR_DATE)
_DATE_PART = r"(?:dd|MM|yy|HH|hh|mm|ss|(?<![A-Za-z])[dMHhm](?![A-Za-z]))"
_DATE_TEXT = r"""(?:'[^'{}]*+'|"[^"{}]*+"|\\.|(?!jj|JJ|aa|AA|TT|DD|YY)[^'"\\|{}])"""  # and no translated letters
# The first that fits a format gives the kind of value that it is for, and the others that it shows rightly.
_FORMATS = (
    (re.compile(r"|[FfGg]"), None, ()),
    (re.compile(r"[Dd]"), _WHOLE_OR_DATE, (Kind.WHOLE, Kind.NUMBER, Kind.HEXADECIMAL, Kind.DATE)),
    (re.compile(rf"[MmOoRrsTtUuYy]|%[dMyHhms]|(?=.*{_DATE_PART}){_DATE_TEXT}{{2,}}+"), Kind.DATE, (_WHOLE_OR_DATE,)),
    (re.compile(r"[Dd][0-9]{1,2}"), Kind.WHOLE, (Kind.NUMBER, Kind.HEXADECIMAL, _WHOLE_OR_DATE)),
    (re.compile(r"[Xx][0-9]{0,2}"), Kind.HEXADECIMAL, ()),
    (re.compile(r"[FfNn]0?[1-9]|[Pp][0-9]{0,2}|[#,0]*\.[#0]+%?"), Kind.DECIMAL, _NUMBERS),
    (re.compile(r"[CcEeFfGgNn][0-9]{0,2}|(?![A-Za-z][0-9]+\Z)(?=.*[0#])[^|{}]+"), Kind.NUMBER, _NUMBERS),
)
_ESCAPING = "`{{` is shown as a brace, so write a placeholder with one brace on each side"
_TICK = "tick Smart for this entry in this language, or use only numbered placeholders such as `{0}`"


def _read(is_always_smart: bool, text: str, source: ParsedText | None, usage: Usage) -> ParsedText:
    is_surely_smart = is_always_smart if usage.is_smart is None else usage.is_smart
    seems_smart = source.is_extended if source else bool(_SMART_FEATURE.search(text))
    if is_surely_smart or (seems_smart and usage.is_smart is None):
        parse = partial(smart.parse, text, usage.language, source is None)
        reading = braces.read_with(parse, text, source, _ESCAPING, may_be_prose=not is_surely_smart)
        return reading._replace(is_extended=True)
    reading = braces.read_with(partial(_parse, text, source), text, source, _ESCAPING)
    flaw = reading.flaw
    if flaw and flaw.span and usage.is_smart is False and _SMART_FEATURE.match(text, flaw.span.start):
        message = f"{flaw.message}, in an entry that is not a Smart String"
        return reading._replace(flaw=flaw._replace(message=message, help=_TICK))
    return reading


def _parse(text: str, source: ParsedText | None) -> ParsedText:
    known = {one.written.partition(":")[2] for one in source.placeholders} if source else None
    found = []
    for mark in _MARK.finditer(text):
        if mark["index"]:
            found.append(_placeholder(mark, known))
        elif mark[0] == "}":
            raise braces.closes_nothing(mark.start(), "}}")
        elif mark[0] == "{":
            help = "copy it from the source text: `String.Format` takes only a number, as in `{0}` or `{0:N0}`"
            raise braces.no_placeholder(text, mark.start(), help)
    return ParsedText(placeholders=found)


def _placeholder(match: re.Match[str], known: set[str] | None) -> Placeholder:
    """A game may have formats of its own. Those of the source text are `known`, each with its closing brace."""
    placeholder, format = Placeholder(str(int(match["index"])), match[0], Span(*match.span())), match["format"] or ""
    for pattern, kind, also_takes in _FORMATS:
        if pattern.fullmatch(format):
            return placeholder._replace(kind=kind, also_takes=also_takes)
    if re.search(r"[|{}]", format) or (known is not None and f"{format}}}" not in known):
        help = "put a space before `}}`" if "}" in format else "keep the source text's format, or leave it out"
        raise Malformed(f"{code(format)} is no format of a number or a date", help, *match.span())
    return placeholder


_MARKS = r"\{[^{}]*+\}(?!\})|\\[\\nt]|[{}\\][\s\S]*"
SYNTAXES = {"dotnet": Syntax(_MARKS, read=partial(_read, False)), "smart": Syntax(_MARKS, read=partial(_read, True))}
