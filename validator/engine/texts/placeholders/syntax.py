"""What every syntax of placeholders provides."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from validator.engine.model.text import Span

DEEPEST = 32  # placeholders inside placeholders; far beyond what people write


class Placeholder(NamedTuple):
    argument: str  # its name, or its number as text
    written: str  # for messages
    span: Span
    kind: str | None = None  # such as "a whole number"; none if any value will do
    is_shown: bool = True  # and does not only choose between wordings, which another language may not need to
    is_free: bool = False  # the game may supply it though the source text does not use it


class Flaw(NamedTuple):
    message: str
    help: str
    span: Span
    hides_others: bool = True  # the text's other placeholders may have been misread


class ParsedText(NamedTuple):
    """What one syntax finds in one text."""

    placeholders: Sequence[Placeholder] = ()
    flaw: Flaw | None = None
    has_literal_marks: bool = False  # it uses the syntax's own characters as plain text
    is_a_guess: bool = False  # it was taken for a text that the game does not fill in, though it has such marks
    hint: str | None = None  # why a placeholder may seem to be there, and is not


class Syntax(NamedTuple):
    # A regular expression with no groups. Two texts in which it finds the same marks must be alike in all else
    # that matters, so that one verdict holds for both. Where in doubt, a mark takes in the rest of the text.
    marks: str
    # Takes a text, and the reading of its source text; or none, if it is the source text itself.
    read: Callable[[str, ParsedText | None], ParsedText]
    ignores_case_in_some_games: bool = False


class Malformed(Exception):
    """For a parser to stop with."""

    def __init__(self, message: str, help: str, start: int, end: int) -> None:
        self.flaw = Flaw(message=message, help=help, span=Span(start, end))
