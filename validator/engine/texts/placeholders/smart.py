"""Unity's Smart Strings, such as `{count:plural:an apple|{} apples}`."""

import re

from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.placeholders import braces
from validator.engine.texts.placeholders.syntax import Malformed, ParsedText, Placeholder

_MARK = re.compile(r"\{\{|\}\}|[{}|]|\\(?:u[0-9A-Fa-f]{4}|[\\{}'\"0abfnrtv])?")
_HEAD = re.compile(r"\{(?P<selector>[\w.?\[\]-]*+)(?<!\.)(?:,-?[0-9]++)?(?P<end>[:}])", re.ASCII)
_FORMATTER = re.compile(r"(?P<name>plural|p|choose|c)(?:\((?P<options>[^(){}]*+)\))?:")
_INDEX = re.compile(r"[0-9]{1,6}")
_CONVERTERS = ("ToUpper", "ToLower", "ToUpperInvariant", "ToLowerInvariant", "Trim", "Capitalize", "CapitalizeWords")
_FIRST_ARGUMENT = "0"
_PLURAL_FORMS = {  # of the languages that have more than two
    **dict.fromkeys(("be", "bs", "cs", "ga", "hr", "lt", "lv", "pl", "ro", "ru", "sk", "sr", "uk"), 3),
    **dict.fromkeys(("mt", "sl"), 4),
    **dict.fromkeys(("ar", "br", "cy"), 6),
}


def parse(text: str, language: str, is_source: bool) -> ParsedText:
    parser = _Parser(text, language)
    parser.wordings(0, opening=None, depth=0)
    if is_source and (named := next((one for one in parser.found if one.is_free), None)):
        parser.found.append(named._replace(argument=_FIRST_ARGUMENT, is_shown=False))  # a name is looked up in it
    return ParsedText(placeholders=parser.found, needs_a_look=parser.has_plural)


class _Parser:
    def __init__(self, text: str, language: str) -> None:
        self._text, self._language = text, language
        self.found: list[Placeholder] = []
        self.has_plural = False

    def wordings(self, at: int, opening: int | None, depth: int) -> tuple[int, int, bool]:
        """Reads the text, or what follows a colon. Returns its end, how many `|` part, and if it shows the value."""
        total, is_nested, shows_it = 1, False, False
        while mark := _MARK.search(self._text, at):
            at = mark.end()
            if mark[0] == "}" and opening is None:
                raise braces.closes_nothing(mark.start(), "\\}")
            if mark[0] == "}":
                return at, total, shows_it or (total == 1 and not is_nested)
            if mark[0] == "\\":
                message = f"{code(self._text[at - 1 : at + 1])} is no escape in a Smart String"
                raise Malformed(message, "write `\\\\` for a backslash", at - 1, at)
            if mark[0] == "{":
                is_nested = True
                shows_it |= self._text.startswith(("}", ":"), at)
                at = self._placeholder(mark.start(), depth)
            total += mark[0] == "|"
        if opening is not None:
            raise braces.never_closed(opening, "close it with `}`; `}}` is a plain brace, so put a space between two")
        return at, total, False

    def _placeholder(self, start: int, depth: int) -> int:
        """Adds the one that begins here, and those inside it. Returns where it ends."""
        braces.require_shallow(depth, start)
        head = _HEAD.match(self._text, start)
        if head is None or (not depth and re.match(r"[0-9]++[A-Za-z_]|[0-9]{7}", head["selector"])):
            help = "copy it from the source text: a number or a name, in ASCII and with no space"
            raise braces.no_placeholder(self._text, start, help)
        at, is_shown = head.end(), True
        if head["end"] == ":":
            formatter = _FORMATTER.match(self._text, at)
            at, total, is_shown = self.wordings(formatter.end() if formatter else at, start, depth + 1)
            if formatter:
                self._require_wordings(formatter, total)
        if head["selector"] or not depth:  # inside another, `{}` is that one's value
            self.found += _selected(head["selector"], Span(*head.span()), is_shown)
        return at

    def _require_wordings(self, formatter: re.Match[str], total: int) -> None:
        if formatter["name"] in ("choose", "c"):
            choices = (formatter["options"] or "").count("|") + 1
            needed, help = max(choices, 2), "give one for each choice, and at most one more for all other values"
            is_right = needed <= total <= choices + 1
        else:
            self.has_plural = True
            language = re.split(r"[-_]", formatter["options"] or self._language)[0].lower()
            needed, help = _PLURAL_FORMS.get(language, 1), f"give one for each plural form of {code(language)}"
            is_right = needed <= total
        if not is_right:
            message = f"this {code(formatter['name'])} needs {needed} wordings with `|` between them, but has {total}"
            raise Malformed(message, help, *formatter.span("name"))


def _selected(selector: str, span: Span, is_shown: bool) -> list[Placeholder]:
    """One for each step of `player.name`, so that `{player:{name}}` counts as the same. Only the last is shown."""
    steps = [step for step in re.split(r"[.?\[\]]+", selector or _FIRST_ARGUMENT) if step and step not in _CONVERTERS]
    found = []
    for number, step in enumerate(steps):
        is_index = _INDEX.fullmatch(step) is not None
        argument, is_last = str(int(step)) if is_index else step, number == len(steps) - 1
        is_free = not is_index or number > 0
        found.append(Placeholder(argument, f"{{{selector}}}", span, is_shown=is_shown and is_last, is_free=is_free))
    return found
