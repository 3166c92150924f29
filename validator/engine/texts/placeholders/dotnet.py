"""`{0}` and `{1:N0}` as in .NET, and Unity's Smart Strings, such as `{count:plural:an apple|{} apples}`."""

import re

from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.placeholders import braces
from validator.engine.texts.placeholders.syntax import Flaw, Malformed, ParsedText, Placeholder, Syntax

_OUTSIDE = re.compile(r"\{\{|\}\}|\\?[{}]")
_INSIDE = re.compile(r"\\[\\{}|]|[{}|]")
_HEAD = re.compile(r"\{(?P<selector>[\w.?\[\]-]*+) *+(?:, *+-?[0-9]++ *+)?(?P<end>[:}])?")
_INDEX = re.compile(r"[0-9]{1,6}")
_CONVERTERS = ("ToUpper", "ToLower", "ToUpperInvariant", "ToLowerInvariant", "Trim", "Capitalize", "CapitalizeWords")
_FIRST_ARGUMENT = "0"
_EMPTY = "{}"


def _read(text: str, source: ParsedText | None) -> ParsedText:
    reading = braces.read_with(_parse, text, source)
    if source is None and (named := next((one for one in reading.placeholders if one.is_free), None)):
        holder = named._replace(argument=_FIRST_ARGUMENT, is_shown=False)  # a name is looked up in it
        return reading._replace(placeholders=[*reading.placeholders, holder])
    return reading._replace(flaw=_lost_number(reading, source)) if source and not reading.flaw else reading


def _lost_number(reading: ParsedText, source: ParsedText) -> Flaw | None:
    """`{}` is the first argument in a Smart String, but .NET's own formatting throws on it."""
    is_smart = any(one.is_free or not one.is_shown or one.written == _EMPTY for one in source.placeholders)
    empty = next((one for one in reading.placeholders if one.written == _EMPTY), None)
    if is_smart or empty is None:
        return None
    return Flaw("this placeholder has no number", help="write it as in the source text, such as `{0}`", span=empty.span)


def _parse(text: str) -> ParsedText:
    found: list[Placeholder] = []
    has_escapes = "\\}" in text  # otherwise a backslash before a placeholder is only that, as in a Windows path
    at, hint = 0, None
    while mark := _OUTSIDE.search(text, at):
        at = mark.end()
        if mark[0] == "{{":
            hint = "`{{` is shown as a brace, so write a placeholder with one brace on each side"
        elif mark[0] == "}}" or (mark[0].startswith("\\") and has_escapes):
            continue
        elif mark[0].endswith("}"):
            raise braces.closes_nothing(at - 1, "}}")
        else:
            at = _placeholder(text, at - 1, found, depth=0)
    return ParsedText(placeholders=found, hint=hint)


def _placeholder(text: str, start: int, found: list[Placeholder], depth: int) -> int:
    """Adds the one that begins here, and those inside it. Returns where it ends."""
    braces.require_shallow(depth, start)
    head = _HEAD.match(text, start)
    assert head
    selector = head["selector"]
    is_bad_index = selector[:1].isdigit() and not _INDEX.fullmatch(selector.partition(".")[0]) and not depth
    if head["end"] is None or is_bad_index:
        raise _bad_head(text, start)
    at, is_shown = head.end(), True
    if head["end"] == ":":
        at, is_shown = _format(text, start, at, found, depth)
    if selector or not depth:  # inside another, `{}` is that one's value
        found += _selected(selector, Span(start, head.end()), is_shown)
    return at


def _format(text: str, start: int, at: int, found: list[Placeholder], depth: int) -> tuple[int, bool]:
    """Reads what follows the colon. Returns where it ends, and whether it shows the value itself."""
    only_chooses = shows_it = False
    while mark := _INSIDE.search(text, at):
        at = mark.end()
        if mark[0] == "}":
            return at, shows_it or not only_chooses
        if mark[0] == "{":
            shows_it |= text.startswith(("}", ":"), at)
            at = _placeholder(text, mark.start(), found, depth + 1)
        only_chooses |= mark[0] in "{|"
    raise braces.never_closed(start)


def _selected(selector: str, span: Span, is_shown: bool) -> list[Placeholder]:
    """One for each step of `player.name`, so that `{player:{name}}` counts as the same. Only the last is shown."""
    steps = [step for step in re.split(r"[.?\[\]]+", selector or _FIRST_ARGUMENT) if step and step not in _CONVERTERS]
    found = []
    for number, step in enumerate(steps):
        is_index = _INDEX.fullmatch(step) is not None
        placeholder = Placeholder(
            argument=str(int(step)) if is_index else step,
            written=f"{{{selector}}}",
            span=span,
            is_shown=is_shown and number == len(steps) - 1,
            is_free=not is_index or number > 0,
        )
        found.append(placeholder)
    return found


def _bad_head(text: str, start: int) -> Malformed:
    whole = re.compile(r"\{[^{}]*\}").match(text, start)
    if whole is None:
        return braces.never_closed(start, "close it with `}`, or write `{{` for a brace")
    help = "copy it from the source text: a number or a name, with no space before or inside it"
    return Malformed(f"{code(whole[0])} is no placeholder", help, start, whole.end())


SYNTAX = Syntax(marks=r"\{[\w.?\[\] ,-]*+[:}]|\{\{|\{[\s\S]*|\}\}*|\||\\[\\{}|][\s\S]*", read=_read)
