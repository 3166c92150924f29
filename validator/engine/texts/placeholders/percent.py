"""`%s`, `%2$d` and `%.1f`, as in C, Java, Godot and Python."""

import re

from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.placeholders.syntax import Flaw, ParsedText, Placeholder, Syntax

# A space is left out of the flags: "% d" is a percent sign before a word, or a placeholder that was broken apart.
_CONVERSION = (
    r"(?:(?P<position>[1-9][0-9]{0,5})\$|\((?P<name>\w+)\)|(?P<again><))?"
    r"[-+#0,]*+(?:[0-9]++|\*)?(?:\.(?:[0-9]++|\*)?)?"
    r"(?:hh|ll|[hlLzj])?(?P<letter>[sSdiuxXofFeEgGcCbBprv@]|[tT][a-zA-Z])"
)
_UNNAMED = re.sub(r"\?P<\w+>", "?:", _CONVERSION)
_WORD_ENDS = r"(?!['’]?[A-Za-zÀ-ɏ0-9])"
_NOT_AFTER_A_FIGURE = r"(?:(?<!\d%)(?<!\d\s%)|(?<=[§&]\d%))"  # `§6` and `&6` are colours
# What follows a `%` that is surely no percentage, unlike German "10%ige", Hungarian "10%-os" or Turkish "%10dan".
_SURE = "|".join(
    [
        r"\d+\$|\(|[-+#0,]*+[\d*]*+\.[\d*]",  # it has a position, a name or a precision
        rf"\d*+l{{0,2}}[sdf@]{_WORD_ENDS}",  # it is a usual one, and stands alone
        rf"(?![1-9]){_NOT_AFTER_A_FIGURE}{_UNNAMED}(?:(?<=[sdf@])|{_WORD_ENDS})",
        rf"(?![1-9]){_UNNAMED}\Z",
    ]
)
_DATE_PART = r"(?<!\d%)-?[YyHIMmT](?![A-Za-z])"  # as in "%d.%m.%Y", which goes to `strftime` and not to `printf`
_TOKEN = re.compile(rf"%[%n]|%(?:(?P<sure>(?={_SURE}))?{_CONVERSION})?")
_MARKS = rf"%(?:[%n]|{_DATE_PART}[\s\S]*|(?={_SURE}){_UNNAMED}|{_UNNAMED}[\s\S]*|)"
_WHOLE_NUMBER = "a whole number"
_KINDS = {
    **dict.fromkeys("sS@", "text"),
    **dict.fromkeys("diuxXo", _WHOLE_NUMBER),
    **dict.fromkeys("fFeEgG", "a decimal number"),
    **dict.fromkeys("cC", "a character"),
    **dict.fromkeys("tT", "a date"),
}
_BROKEN_APART = re.compile(rf"%{_NOT_AFTER_A_FIGURE}(?: *(?:\d+ *\$ *)?[sdf]\b|\d+ *\$\w?|\$\d*\w?)")


def _read(text: str, source: ParsedText | None) -> ParsedText:
    """A game formats only a text that has placeholders, so in any other a percent sign is plain text."""
    tokens = [token for token in _TOKEN.finditer(text) if token[0] not in ("%%", "%n")]
    if source.is_a_guess if source else _is_a_date_pattern(tokens):
        return ParsedText(is_a_guess=True)
    possible = [token for token in tokens if token["letter"]]
    sure = [token for token in possible if token["sure"] is not None]
    if source is None and not sure:  # in case one is a placeholder after all, a translation may use it
        doubtful = [placeholder._replace(is_shown=False) for placeholder in _numbered(possible)]
        return ParsedText(placeholders=doubtful, has_literal_marks=bool(tokens))
    if source is not None and (source.has_literal_marks or not source.placeholders):
        return ParsedText(placeholders=_numbered(sure))
    lone = next((token for token in tokens if not token["letter"]), None)
    return ParsedText(placeholders=_numbered(possible), flaw=_flaw(lone) if lone else None)


def _is_a_date_pattern(tokens: list[re.Match[str]]) -> bool:
    date_part = re.compile(f"%{_DATE_PART}")
    has_date_part = any(date_part.match(token.string, token.start()) for token in tokens)
    return has_date_part and not any(token["letter"] == "s" for token in tokens)


def _numbered(tokens: list[re.Match[str]]) -> list[Placeholder]:
    """As in Java, those with no position count on their own, whatever the others say."""
    found: list[Placeholder] = []
    taken = 0
    for token in tokens:
        written, span = token[0], Span(*token.span())
        for _ in range(written.count("*")):
            taken += 1
            found.append(Placeholder(str(taken), written=written, span=span, kind=_WHOLE_NUMBER))
        argument = token["position"] or token["name"] or (found[-1].argument if token["again"] and found else None)
        if argument is None:
            taken += 1
        found.append(
            Placeholder(argument or str(taken), written=written, span=span, kind=_KINDS.get(token["letter"][0]))
        )
    return found


def _flaw(lone: re.Match[str]) -> Flaw:
    text, start = lone.string, lone.start()
    if broken := _BROKEN_APART.match(text, start):
        help = "write it with no space inside, as in `%s` or `%1$s`"
        return Flaw(f"{code(broken[0])} is no placeholder", help=help, span=Span(*broken.span()))
    message = "this `%` begins no placeholder, in a text that the game fills in"
    return Flaw(message, help="write `%%` for a percent sign", span=Span(start, start + 1), hides_others=False)


SYNTAX = Syntax(marks=_MARKS, read=_read)
