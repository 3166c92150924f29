"""What the syntaxes with single braces share."""

import re
from collections.abc import Callable

from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.placeholders.syntax import Flaw, Malformed, ParsedText, Placeholder

_DEEPEST = 32  # placeholders inside placeholders; far beyond what people write
# A brace that touches a number, or one name, was meant as a placeholder. "{Press any key}" and ":-{" were not.
_MEANT = re.compile(
    r"""\{\s*+\d | \d\}                      # a number
    | \{[\w.]++\s*+[,:}] | \{\s++[\w.]++[,:}]  # one name
    | \{\w[^{}]*+(?:\{|\Z) | \A[^{]*\w\}       # a word with only one of its braces""",
    re.VERBOSE,
)
_NAME_AT_A_BRACE = re.compile(r"(?P<opening>\{ *+)?(?<!\w)(?P<name>\w++)(?(opening)(?P<end> *+[,:}])?|\})")


def read_with(
    parse: Callable[[], ParsedText], text: str, source: ParsedText | None, escaping: str, may_be_prose: bool = True
) -> ParsedText:
    """`escaping` tells how a placeholder comes to be plain text, and the remedy."""
    try:
        reading = parse()
    except Malformed as malformed:
        # A source text whose braces are prose is never filled in, so nothing is wrong with its translations' braces.
        if may_be_prose and (source.has_literal_marks if source else not _MEANT.search(text)):
            return ParsedText(has_literal_marks=True, needs_a_look=True)
        return ParsedText(placeholders=_meant_in(text, source), flaw=malformed.flaw)
    lacking = {one.argument for one in source.placeholders if one.is_shown} if source else set()
    lacking -= {one.argument for one in reading.placeholders}
    for found in _NAME_AT_A_BRACE.finditer(text):
        if found["name"] in lacking and (found["end"] or not found["opening"]):
            message = f"{code(found[0])} is shown as it stands, and is not filled in"
            help = escaping if found["opening"] else "add the `{`"
            return reading._replace(flaw=Flaw(message, help=help, span=Span(*found.span())))
    return reading


def _meant_in(text: str, source: ParsedText | None) -> list[Placeholder]:
    """So that a broken text can still be compared. Only a number is sure: a word at a brace may be a wording."""
    supplied = {one.argument for one in source.placeholders} if source else set()
    meant = []
    for found in _NAME_AT_A_BRACE.finditer(text):
        name = found["name"]
        is_shown = name in supplied or bool(found["end"] and re.fullmatch(r"0|[1-9][0-9]?", name))
        if is_shown or source is None:
            meant.append(Placeholder(name, written=f"{{{name}}}", span=Span(*found.span()), is_shown=is_shown))
    if source is None and "{" in text and not any(one.argument.isdigit() for one in meant):  # as in `{O}`
        meant.append(Placeholder("0", written="{0}", span=Span(0, 0), is_shown=False))
    return meant


def no_placeholder(text: str, start: int, help: str) -> Malformed:
    """For a `{` that is not followed by what the syntax expects."""
    whole = re.compile(r"\{[^{}]*\}|\{[^{},:]*[,:][^{}]*\{").match(text, start)
    if whole is None:
        return never_closed(start)
    return Malformed(f"{code(whole[0])} is no placeholder", help, start, whole.end())


def never_closed(start: int, help: str = "write the placeholder as in the source text, with its `}`") -> Malformed:
    return Malformed("this `{` is never closed", help, start, start + 1)


def closes_nothing(start: int, escape: str) -> Malformed:
    help = f"add the `{{`, or write `{escape}` for a brace"
    return Malformed("this `}` closes no placeholder", help, start, start + 1)


def require_shallow(depth: int, start: int) -> None:
    if depth > _DEEPEST:
        raise Malformed(f"placeholders are nested more than {_DEEPEST} deep here", "close each one", start, start + 1)
