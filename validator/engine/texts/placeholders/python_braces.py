"""`{name}`, `{0}` and `{gold:,.2f}`, as in Python's `str.format`."""

import re
from functools import partial
from itertools import count

from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.placeholders import braces
from validator.engine.texts.placeholders.syntax import Kind, Malformed, ParsedText, Placeholder, Syntax, Usage

_FIELD = r"\{(?P<name>\w++(?:\.\w++|\[[^\]{}]++\])*+|)(?:![rsa])?(?::(?P<format>(?:[^{}]|\{\w*+\})*+))?\}"
_MARK = re.compile(rf"\{{\{{|\}}\}}|{_FIELD}|[{{}}]")
_FORMAT = re.compile(r"(?:.?[<>=^])?[-+ ]?z?#?[0-9]*+[,_]?(?:\.[0-9]++)?(?P<letter>[bcdeEfFgGnosxX%]?)")
_KINDS = {
    "s": Kind.TEXT,
    "d": Kind.WHOLE,
    **dict.fromkeys("xX", Kind.HEXADECIMAL),
    **dict.fromkeys("eEfFgGn%", Kind.DECIMAL),
}
_ALSO_TAKES: dict[Kind | None, tuple[Kind, ...]] = {
    Kind.WHOLE: (Kind.HEXADECIMAL,),
    Kind.DECIMAL: (Kind.WHOLE, Kind.HEXADECIMAL),
}


def _read(text: str, source: ParsedText | None, _: Usage) -> ParsedText:
    escaping = "`{{` is shown as a brace, so write a placeholder with one brace on each side"
    return braces.read_with(partial(_parse, text, source), text, source, escaping)


def _parse(text: str, source: ParsedText | None) -> ParsedText:
    found, turns, ways_to_number = [], count(), set()
    for mark in _MARK.finditer(text):
        if mark[0] == "}":
            raise braces.closes_nothing(mark.start(), "}}")
        if mark[0] == "{":
            raise braces.no_placeholder(text, mark.start(), "copy it from the source text, or write `{{` for a brace")
        if mark["name"] is None:
            continue
        kind = _kind(mark, source)
        also_takes = _ALSO_TAKES.get(kind, ())
        for name in (mark["name"], *re.findall(r"\{(\w*)\}", mark["format"] or "")):
            if not name or name[0].isdigit():
                ways_to_number.add(bool(name))
            found.append(Placeholder(name or str(next(turns)), mark[0], Span(*mark.span()), kind, also_takes))
        if len(ways_to_number) > 1:
            raise Malformed("Python takes `{}` or `{0}`, but not both", "give every one its number", *mark.span())
    return ParsedText(placeholders=found)


def _kind(mark: re.Match[str], source: ParsedText | None) -> Kind | None:
    """A date, or a value of the game's own, has other formats. The source text shows which values those are."""
    format = mark["format"] or ""
    if usual := _FORMAT.fullmatch(format):
        return _KINDS.get(usual["letter"])
    if source is None or "{" in format:
        return None
    formats = [one.written[:-1].partition(":")[2] for one in source.placeholders]
    if all(map(_FORMAT.fullmatch, formats)) and not re.search("%[A-Za-z]", format):
        help = "keep the source text's format, or leave it out"
        raise Malformed(f"{code(format)} is no format of a text or a number", help, *mark.span())
    return None


SYNTAXES = {"python-brace": Syntax(r"\{[^{}]*+\}(?!\})|[{}][\s\S]*", read=_read)}
