"""`%s`, `%2$d` and `%.1f`, as in C, Godot, Python and Java. One pattern finds them, and each formatter takes some."""

import re
from functools import partial
from typing import NamedTuple

from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.placeholders.syntax import Flaw, Kind, ParsedText, Placeholder, Syntax, Usage

# A space is left out of the flags: "% d" is a percent sign before a word, or a placeholder that was broken apart.
_CONVERSION = (
    r"(?:(?P<position>[1-9][0-9]{0,5})\$|\((?P<name>\w+)\)|(?P<again><))?"
    r"[-+#0,]*+(?:[0-9]++|\*)?(?:\.(?:[0-9]++|\*)?)?"
    r"(?:hh|ll|[hlLzj]|<PRI)?(?P<letter>[sSdiuxXofFeEgGcCbBprv@]|[tT][a-zA-Z])"
    r"(?:(?<=<PRI.)\w++>)?"  # gettext writes C's macros for sizes as in `%<PRIu64>`
)
_UNNAMED = re.sub(r"\?P<\w+>", "?:", _CONVERSION)
_WORD_ENDS = r"(?!['’]?[A-Za-zÀ-ɏ0-9])"
_NOT_AFTER_A_FIGURE = r"(?:(?<!\d%)(?<!\d\s%)|(?<=[§&]\d%))"  # `§6` and `&6` are colours
# What follows a `%` that is surely no percentage, unlike German "10%ige", Hungarian "10%-os" or Turkish "%10dan".
_SURE = "|".join(
    [
        r"\d+\$|\(|[-+#0,]*+[\d*]*+(?:\.[\d*]|<PRI)",  # it has a position, a name, a precision or a macro
        rf"\d*+l{{0,2}}[sdf@]{_WORD_ENDS}",  # it is a usual one, and stands alone
        rf"(?![1-9]){_NOT_AFTER_A_FIGURE}{_UNNAMED}(?:(?<=[sdf@])|{_WORD_ENDS})",
        rf"(?![1-9]){_UNNAMED}\Z",
    ]
)
_DATE_PART = r"(?<!\d%)-?[YyHIMmT](?![A-Za-z])"  # as in "%d.%m.%Y", which goes to `strftime` and not to `printf`
_BROKEN_APART = rf"{_NOT_AFTER_A_FIGURE}(?: ++[sdf]{_WORD_ENDS}| *+\d++ *+\$ *+\w?|\$\d*+[sdf]\b)"
_TOKEN = re.compile(rf"%[%n]|%(?:(?P<sure>(?={_SURE}))?{_CONVERSION}|(?P<broken>{_BROKEN_APART}))?")
_MARKS = rf"%(?:[%n]|{_DATE_PART}[\s\S]*|(?={_SURE}){_UNNAMED}|(?:{_UNNAMED}|{_BROKEN_APART})[\s\S]*|)"
_OCTAL = "an octal number"
_KINDS = {
    **dict.fromkeys("sS@r", Kind.TEXT),
    **dict.fromkeys("diu", Kind.WHOLE),
    **dict.fromkeys("xX", Kind.HEXADECIMAL),
    "o": _OCTAL,
    **dict.fromkeys("fFeEgG", Kind.DECIMAL),
    **dict.fromkeys("cC", "a character"),
    **dict.fromkeys("tT", Kind.DATE),
    **dict.fromkeys("bB", "true or false"),
    "p": "a pointer",
    "v": "a vector",
}


class _Formatter(NamedTuple):
    name: str
    takes: str  # a pattern for what may follow a `%`
    also_takes: dict[str, tuple[str, ...]]  # for a placeholder of each kind, the other kinds that it shows rightly
    has_positions: bool  # one that has none also fails if an argument is left over


_SIZE = r"(?:\d+|\*)?(?:\.(?:\d+|\*)?)?"
_JAVA_FLAGS = r"(?![-+#0,]*([-+#0,])[-+#0,]*\1|[+#,]*(?:-[+#,]*0|0[+#,]*-))(?:[+,]*|[-+0,]+(?=[1-9]))(?:[1-9]\d*)?"
_JAVA_FORMS = (
    r"(?:-?[1-9]\d*)?(?:(?:\.\d+)?[sSbB]|[cC]|[tT][HIklMSLNpzZsQBbhAaCYyjmdeRTrDFc])",
    rf"{_JAVA_FLAGS}(?:d|(?:\.\d+)?[fgG])|#\d*(?:\.\d+)?f",
    r"#?(?:[-0]?[1-9]\d*)?[oxX]|\+?(?:[-0]?[1-9]\d*)?(?:\.\d+)?[eE]| [df]",
)
_C_KINDS: dict[str, tuple[str, ...]] = {Kind.WHOLE: (Kind.HEXADECIMAL, _OCTAL)}
_JAVA_KINDS = {**_C_KINDS, Kind.TEXT: tuple(_KINDS.values())}
_SCRIPT_KINDS = {**_JAVA_KINDS, Kind.DECIMAL: (Kind.WHOLE, Kind.HEXADECIMAL, _OCTAL)}
_C_TYPES = r"(?:hh|ll|[hlLzj])?[sdiuxXofFeEgGcp@]|<PRI[diuxXo]\w+>"
_C = _Formatter("C's `printf`", rf"(?:[1-9]\d*\$)?[-+#0]*{_SIZE}(?:{_C_TYPES})", _C_KINDS, True)
_GODOT = _Formatter("Godot", rf"[-+0]*{_SIZE}[scdoxXfv]", _SCRIPT_KINDS, False)
_PYTHON = _Formatter("Python", rf"(?:\(\w+\))?[-+#0 ]*{_SIZE}[hlL]?[srdiuxXofFeEgGc]", _SCRIPT_KINDS, False)
_JAVA = _Formatter("Java", rf"n|(?:[1-9]\d*\$|<)?(?:{'|'.join(_JAVA_FORMS)})", _JAVA_KINDS, True)


def _read(formatter: _Formatter, text: str, source: ParsedText | None, _: Usage) -> ParsedText:
    """A game formats only a text that has placeholders, so in any other a percent sign is plain text."""
    tokens = [token for token in _TOKEN.finditer(text) if token[0] != "%%"]
    if source.needs_a_look if source else _is_a_date_pattern(tokens):
        return ParsedText(needs_a_look=True)
    possible = [token for token in tokens if token["letter"] or token["broken"]]
    sure = [token for token in possible if token["sure"] is not None or (token["broken"] and source is None)]
    if source is None and not sure:  # in case one is a placeholder after all, a translation may use it
        doubtful = [placeholder._replace(is_shown=False) for placeholder in _numbered(possible, formatter)]
        return ParsedText(placeholders=doubtful, has_literal_marks=any(token[0] != "%n" for token in tokens))
    if source is not None and (source.has_literal_marks or not source.placeholders):
        return ParsedText(placeholders=_numbered(sure, formatter))
    found = _numbered(possible, formatter)
    flaw = _refused(tokens, formatter) or (_misnumbered(found, source) if formatter is _C else None)
    is_extended = source.is_extended if source else formatter is _C and flaw is not None
    if is_extended:  # the source text is not C's, as one with `%(name)s` is not
        flaw = _refused(tokens, _C._replace(takes=f"n|{_UNNAMED}"))
    required = 0 if formatter.has_positions or flaw else sum(one.argument.isdigit() for one in found)
    return ParsedText(placeholders=found, flaw=flaw, required=required, is_extended=is_extended)


def _is_a_date_pattern(tokens: list[re.Match[str]]) -> bool:
    date_part = re.compile(f"%{_DATE_PART}")
    has_date_part = any(date_part.match(token.string, token.start()) for token in tokens)
    return has_date_part and not any(token["letter"] == "s" for token in tokens)


def _numbered(tokens: list[re.Match[str]], formatter: _Formatter) -> list[Placeholder]:
    """As in Java, those with no position count on their own, whatever the others say."""
    found: list[Placeholder] = []
    taken = 0
    for token in tokens:
        written, span = token[0], Span(*token.span())
        for _ in range(written.count("*")):
            taken += 1
            found.append(Placeholder(str(taken), written=written, span=span, kind=Kind.WHOLE))
        position = re.match(r"% *([1-9][0-9]{0,5}) *\$", written)
        argument = position[1] if position else token["name"]
        if token["again"]:
            argument = found[-1].argument if found else "before the first"
        if argument is None:
            taken += 1
        kind = _KINDS.get((token["letter"] or written[-1])[0])
        found.append(Placeholder(argument or str(taken), written, span, kind, formatter.also_takes.get(kind or "", ())))
    return found


def _refused(tokens: list[re.Match[str]], formatter: _Formatter) -> Flaw | None:
    """A lone `%` comes last, since it may only have been copied from the source text."""
    refused = [token for token in tokens if not re.fullmatch(formatter.takes, token[0][1:])]
    if not refused:
        return None
    token = min(refused, key=lambda token: token[0] == "%")
    message = f"{formatter.name} has no placeholder {code(token[0])}"
    help = "use `%s`, `%d` or `%f`, as the value needs"
    if token["position"] and not formatter.has_positions:
        help = f"leave out the positions, and keep the source text's order: {formatter.name} cannot change it"
    elif token["broken"]:
        help = "write it with no space inside, as in `%s`" + (" or `%1$s`" if formatter.has_positions else "")
    elif token["sure"] is None:
        message = "this `%` begins no placeholder, in a text that the game fills in"
        help = "write `%%` for a percent sign"
    return Flaw(message, help=help, span=Span(*token.span()))


def _misnumbered(found: list[Placeholder], source: ParsedText | None) -> Flaw | None:
    """C can find an argument only if it knows the types of all before it. One too many has a better message."""
    numbered = [one for one in found if "$" in one.written]
    used = {one.argument for one in numbered}
    is_one_too_many = source and not used <= {one.argument for one in source.placeholders}
    has_gap = used != {str(number + 1) for number in range(len(used))} and not is_one_too_many
    if not numbered or (len(numbered) == len(found) and not has_gap):
        return None
    message = "C's `printf` takes positions only if every placeholder has one, and none is skipped"
    return Flaw(message, help="use every argument, with its position, as in `%2$d` and `%1$s`", span=numbered[0].span)


SYNTAXES = {
    name: Syntax(marks=_MARKS, read=partial(_read, formatter), has_positions=formatter.has_positions)
    for name, formatter in {"printf": _C, "godot": _GODOT, "python": _PYTHON, "java": _JAVA}.items()
}
