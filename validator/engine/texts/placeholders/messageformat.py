"""`java.text.MessageFormat`, and ICU's, which adds names and `{n, plural, one {# key} other {# keys}}`."""

import re
from functools import partial

from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.placeholders import braces
from validator.engine.texts.placeholders.syntax import Flaw, Kind, Malformed, ParsedText, Placeholder, Syntax, Usage

# An apostrophe begins plain text, which lasts until the next single one. In ICU, it does so only before a mark.
_QUOTED = r"''|'{before}(?:[^']++|'')*+'?"
_IN_JAVA = re.compile(_QUOTED.format(before="") + "|[{}]")
_IN_ICU = re.compile(_QUOTED.format(before="[{}]") + "|[{}]")
_IN_A_PLURAL = re.compile(_QUOTED.format(before="[{}#]") + "|[{}#]")
_JAVA_HEAD = re.compile(r"\{(?P<name>\d{1,4})(?:, *+(?P<type>\w*+) *+)?(?P<end>[,}])")
_SPACE = r"[ \t\r\n]*+"  # a no-break space is none to ICU
_ICU_HEAD = re.compile(rf"\{{{_SPACE}(?P<name>[\w.-]++){_SPACE}(?:,{_SPACE}(?P<type>\w++){_SPACE})?(?P<end>[,}}])")
_OFFSET = re.compile(rf"{_SPACE}offset:{_SPACE}[0-9]++")
_CASE = re.compile(rf"{_SPACE}(?P<selector>[^ \t\r\n{{}}]++){_SPACE}\{{")
_END = re.compile(rf"{_SPACE}\}}")
_PLURAL_CASE = re.compile(r"zero|one|two|few|many|other|=-?[0-9]+(?:\.[0-9]+)?")
_PLURAL_HELP = "use `zero`, `one`, `two`, `few`, `many`, `other`, or a number such as `=0`, in English"
_SELECT_CASE = re.compile(r"[\w-]+")
_PLURALS = ("plural", "selectordinal")
_JAVA_KINDS = {"": None, "number": Kind.NUMBER, "choice": Kind.NUMBER, "date": Kind.DATE, "time": Kind.DATE}
_ICU_NUMBERS = dict.fromkeys(("spellout", "ordinal", "duration", *_PLURALS), Kind.NUMBER)
_ICU_KINDS = {**_JAVA_KINDS, **_ICU_NUMBERS, "select": Kind.TEXT}
_QUOTATION = r"'[^']*+'"
_LIMIT = r" *+(?P<limit>[-+]?(?:[0-9]*\.?[0-9]++|∞)) *+(?P<sign>[#<≤])"
_CHOICE = re.compile(rf"{_LIMIT}(?P<wording>(?:[^|#<≤']|{_QUOTATION})*+)(?:\||\Z)")
_AFFIX = r"[^#@0-9,.;]*+"
_NUMBER_PATTERN = re.compile(rf"(?:{_AFFIX}[#@,]*+[0-9,]*+(?<!,)(?:\.[0-9]*+#*+)?(?:E\+?0++)?{_AFFIX}(?:;|\Z)){{1,2}}")
_TWICE = "an apostrophe turns what follows into plain text, so write it twice: `''`"


def _read(is_java: bool, text: str, source: ParsedText | None, _: Usage) -> ParsedText:
    reading = braces.read_with(_Parser(text, is_java, is_source=source is None).whole, text, source, _TWICE)
    if reading.flaw and reading.flaw.is_warning and not (source or reading).placeholders:
        return reading._replace(flaw=None)  # a game does not format a text that has no arguments
    return reading


class _Parser:
    def __init__(self, text: str, is_java: bool, is_source: bool) -> None:
        self._text, self._is_java, self._is_source = text, is_java, is_source
        self._marks, self._head = (_IN_JAVA, _JAVA_HEAD) if is_java else (_IN_ICU, _ICU_HEAD)
        self._found: list[Placeholder] = []
        self._blemish: Flaw | None = None

    def whole(self, depth: int = 0) -> ParsedText:
        end = -1
        while (end := self._message(end + 1, is_in_plural=False, depth=depth)[0]) < len(self._text):
            if self._is_source:
                raise braces.closes_nothing(end, "'}'")
            self._blemish = braces.closes_nothing(end, "'}'").flaw._replace(is_warning=True)  # both only show it
        return ParsedText(placeholders=self._found, flaw=self._blemish)

    def _message(self, at: int, is_in_plural: bool, depth: int) -> tuple[int, bool]:
        """Reads up to a `}` or the text's end. Returns that offset, and whether it met the plural's `#`."""
        shows_number = False
        while mark := (_IN_A_PLURAL if is_in_plural else self._marks).search(self._text, at):
            start, at = mark.span()
            is_left_open = mark[0].count("'") % 2 == 1
            if mark[0] == "}":
                return start, shows_number
            if mark[0] == "{":
                at = self._placeholder(start, depth + 1)
            elif (self._is_java or is_left_open) and (hidden := self._head.search(mark[0])):
                raise Malformed(f"after this apostrophe, {code(hidden[0])} is not filled in", _TWICE, start, start + 1)
            elif is_left_open and depth and not self._is_java:
                raise Malformed("all that follows this apostrophe is plain text", _TWICE, start, start + 1)
            elif self._is_java and mark[0] != "''" and not re.search("[{}]", mark[0]):
                self._blemish = Flaw("this apostrophe is not shown", _TWICE, Span(start, start + 1), is_warning=True)
            shows_number |= mark[0] == "#"
        return len(self._text), shows_number

    def _placeholder(self, start: int, depth: int) -> int:
        """Returns where it ends."""
        braces.require_shallow(depth, start)
        head, kinds = self._head.match(self._text, start), _JAVA_KINDS if self._is_java else _ICU_KINDS
        if head is None or (head["end"] == "," and head["type"] is None):
            raise braces.no_placeholder(self._text, start, "copy it from the source text")
        type, at, is_shown = (head["type"] or "").lower(), head.end(), True
        if type not in kinds:
            help = "keep its kind in English, such as `number`, `date` or `time`"
            raise Malformed(f"{code(head['type'])} is no kind of placeholder", help, *head.span("type"))
        if type in (*_PLURALS, "select"):
            at, is_shown = self._cases(head, is_plural=type in _PLURALS, depth=depth)
        elif type == "choice" and not self._is_java and re.compile(_LIMIT).match(self._text, at):
            at, is_shown = self._closed(start, at, is_in_plural=False, depth=depth)
        elif type == "choice":
            at, is_shown = self._java_choice(head, depth), False
        else:
            at = _end_of(head)
            _require_pattern(type, head, at, self._is_java)
        name = str(int(head["name"])) if self._is_java else head["name"]
        written = f"{{{name}, {head['type']}}}" if type else f"{{{name}}}"
        also_takes = tuple(Kind) if type == "select" else ()
        self._found.append(Placeholder(name, written, Span(*head.span()), kinds[type], also_takes, is_shown))
        return at

    def _java_choice(self, head: re.Match[str], depth: int) -> int:
        """Java takes the apostrophes out of a wording, and then reads it once more if it has a brace."""
        end = _end_of(head)
        for wording in _wordings_of_choice(head, end):
            try:
                inner = _Parser(wording if "{" in wording else "", is_java=True, is_source=False).whole(depth)
            except Malformed as malformed:
                help = "in a choice, write this apostrophe as `''''`" if "'" in wording else malformed.flaw.help
                raise Malformed(malformed.flaw.message, help, head.start(), end) from None
            self._found += [one._replace(span=Span(*head.span())) for one in inner.placeholders]
        return end

    def _closed(self, brace: int, at: int, is_in_plural: bool, depth: int) -> tuple[int, bool]:
        """A message with its closing brace."""
        end, shows_number = self._message(at, is_in_plural, depth)
        if end == len(self._text):
            raise braces.never_closed(brace)
        return end + 1, shows_number

    def _cases(self, head: re.Match[str], is_plural: bool, depth: int) -> tuple[int, bool]:
        text, at = self._text, head.end() if head["end"] == "," else head.start("end")
        if is_plural and (offset := _OFFSET.match(text, at)):
            at = offset.end()
        has_other = shows_number = False
        while case := _CASE.match(text, at):
            if not (_PLURAL_CASE if is_plural else _SELECT_CASE).fullmatch(case["selector"]):
                help = _PLURAL_HELP if is_plural else "copy the names of the cases from the source text"
                raise Malformed(
                    f"{code(case['selector'])} is no case of a {head['type']}", help, *case.span("selector")
                )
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


def _end_of(head: re.Match[str]) -> int:
    """Of the placeholder that begins so."""
    open_braces = 0
    for mark in re.compile(rf"{_QUOTATION}?|[{{}}]").finditer(head.string, head.start()):
        open_braces += (mark[0] == "{") - (mark[0] == "}")
        if not open_braces:
            return mark.end()
    raise braces.never_closed(head.start(), "close it with `}`, and write each apostrophe in it twice: `''`")


def _require_pattern(type: str, head: re.Match[str], end: int, is_java: bool) -> None:
    style = head.string[head.end() : end - 1].strip(" ")
    bare = re.sub(_QUOTATION, " ", style)
    if re.fullmatch(r"(?i:short|medium|long|full)|::.*", style):
        return
    unknown_letter = re.search("[bcefgijlnopqrtvxABCIJNOPQRTUV]" if is_java else "[fijlnoptCIJNPRT]", bare)
    if (type in ("date", "time") and unknown_letter) or (type == "number" and not _NUMBER_PATTERN.fullmatch(bare)):
        help = "keep the source text's style, in English, or leave it out"
        raise Malformed(f"{code(style)} is no style of a {type}", help, head.end(), end - 1)


def _wordings_of_choice(head: re.Match[str], end: int) -> list[str]:
    style = head.string[head.end() : end - 1]
    wordings: list[str] = []
    at, previous = 0, None
    while at < len(style) or not wordings:
        choice = _CHOICE.match(style, at)
        limit = (float(choice["limit"].replace("∞", "inf")), choice["sign"] == "<") if choice else None
        if choice is None or limit is None or (previous and limit <= previous):
            help = "write it as in `0#none|1#one|1<many`, with rising numbers, and no other `#` or `<`"
            raise Malformed("this choice is malformed", help, head.start(), end)
        wordings.append(re.sub("'(')?", r"\1", choice["wording"]))
        at, previous = choice.end(), limit
    return wordings


_ICU_MARKS = (
    r"\{[^{}']*+\}",  # a plain placeholder
    r"\{[^{},]*+,\s*+(?:plural|select|selectordinal)\s*+,[^{}]*+\{",  # from here to the first case's wording
    r"\}[^{}']*+[{}]",  # from one wording to the next, or to the end
    r"#|''|'[{}#][\s\S]*|\{[\s\S]*|\}",
)
SYNTAXES = {
    "icu": Syntax(marks="|".join(_ICU_MARKS), read=partial(_read, False)),
    "messageformat": Syntax(marks=r"\{[^{}']*+\}|''|['{}][\s\S]*", read=partial(_read, True)),
}
