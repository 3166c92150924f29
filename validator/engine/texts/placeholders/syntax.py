"""What every syntax of placeholders provides."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

from validator.engine.model.text import Span


class Kind(StrEnum):
    TEXT = "text"
    DATE = "a date"
    NUMBER = "a number"
    WHOLE = "a whole number"
    DECIMAL = "a decimal number"
    HEXADECIMAL = "a hexadecimal number"  # a kind of its own, since players cannot read `ff` as 255


class Placeholder(NamedTuple):
    argument: str  # its name, or its number as text
    written: str  # for messages
    span: Span
    kind: str | None = None  # such as "a whole number"; none if any value will do
    also_takes: Sequence[str] = ()  # other kinds that it shows rightly
    is_shown: bool = True  # and does not only choose between wordings, which another language may not need to
    is_free: bool = False  # the game may supply it though the source text does not use it


class Flaw(NamedTuple):
    """What is wrong with one text, before it has a place in a file."""

    message: str
    help: str
    span: Span | None
    rule: str = "bad-placeholder"
    is_warning: bool = False  # the formatter neither fails nor garbles an argument
    form: int = 0  # which of the text's wordings it is in
    value: str | None = None  # what tells it from another flaw of its rule in this text
    correction: str | None = None  # all of the wording
    is_safe_to_correct: bool = False


class ParsedText(NamedTuple):
    """What one syntax finds in one text. Of one with a flaw, the placeholders are those that seem to be meant."""

    placeholders: Sequence[Placeholder] = ()
    flaw: Flaw | None = None
    required: int = 0  # the formatter fails unless a text takes this many arguments
    has_literal_marks: bool = False  # it uses the syntax's own characters as plain text
    needs_a_look: bool = False  # its marks do not say all, as when they may be prose or suit only some languages
    is_extended: bool = False  # it is for a formatter that takes more: Smart Strings for .NET's, or another `printf`


class Usage(NamedTuple):
    """What a text's file says about it."""

    language: str = ""
    is_smart: bool | None = None  # only Unity's tables tell


class Syntax(NamedTuple):
    # A regular expression with no groups. Two texts in which it finds the same marks must be alike in all else
    # that matters, so that one verdict holds for both. Where in doubt, a mark takes in the rest of the text.
    marks: str
    # Takes a text, and the reading of its source text; or none, if it is the source text itself.
    read: Callable[[str, ParsedText | None, Usage], ParsedText]
    ignores_case_in_some_games: bool = False
    has_positions: bool = False  # as in `%2$s`


class Malformed(Exception):
    """For a parser to stop with."""

    def __init__(self, message: str, help: str, start: int, end: int) -> None:
        self.flaw = Flaw(message=message, help=help, span=Span(start, end))
