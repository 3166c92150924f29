"""What the two syntaxes with single braces share."""

import re
from collections.abc import Callable

from validator.engine.texts.placeholders.syntax import DEEPEST, Malformed, ParsedText

# A brace that touches a number, or one name, was meant as a placeholder. "{Press any key}" and ":-{" were not.
_MEANT = re.compile(
    r"""\{\s*+\d | \d\}                      # a number
    | \{[\w.]++\s*+[,:}] | \{\s++[\w.]++[,:}]  # one name
    | \{\w[^{}]*+(?:\{|\Z) | \A[^{]*\w\}       # a word with only one of its braces""",
    re.VERBOSE,
)


def read_with(parse: Callable[[str], ParsedText], text: str, source: ParsedText | None) -> ParsedText:
    """A source text whose braces are prose is never filled in, so nothing is wrong with its translations' braces."""
    try:
        return parse(text)
    except Malformed as malformed:
        is_prose = not _MEANT.search(text) if source is None else source.has_literal_marks
        return ParsedText(has_literal_marks=True, is_a_guess=True) if is_prose else ParsedText(flaw=malformed.flaw)


def never_closed(start: int, help: str = "close it with `}`") -> Malformed:
    return Malformed("this `{` is never closed", help, start, start + 1)


def closes_nothing(start: int, escape: str) -> Malformed:
    return Malformed(
        "this `}` closes no placeholder", f"add the `{{`, or write `{escape}` for a brace", start, start + 1
    )


def require_shallow(depth: int, start: int) -> None:
    if depth > DEEPEST:
        raise Malformed(f"placeholders are nested more than {DEEPEST} deep here", "close each one", start, start + 1)
