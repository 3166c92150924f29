"""What a game's reader accepts beyond JSON, and how we turn that into JSON without moving anything."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from validator.engine.model.edits import Splice, spliced

# The closing quote is optional and the repeats never give back, so that broken text is scanned only once.
STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?'
_STRING_OVER_LINES = r'"[^"\\]*+(?:\\[\s\S][^"\\]*+)*+"?'
_SINGLE_QUOTED_OVER_LINES = _STRING_OVER_LINES.replace('"', "'")
STRING_OF_ANY_DIALECT = f"{_STRING_OVER_LINES}|{_SINGLE_QUOTED_OVER_LINES}"  # only for text that parses
COMMENT = r"//[^\r\n]*+|/\*[\s\S]*?\*/"
_CONTROLS_TO_SPACES = dict.fromkeys(range(ord(" ")), " ")


class Dialect(NamedTuple):
    comments: bool = False
    trailing_commas: bool = False
    strict_comments: bool = False  # none between a key and its colon, and no bare `//` at the very end
    duplicate_keys: bool = False  # the last one wins
    control_characters: bool = False  # raw tabs and line ends in strings
    optional_commas: bool = False  # a line end separates too
    json5: bool = False  # it implies comments and trailing commas

    @property
    def is_unusual(self) -> bool:
        """Whether it allows more than comments and trailing commas."""
        return self.duplicate_keys or self.control_characters or self.optional_commas or self.json5


def is_name(key: str) -> bool:
    """Whether JSON5 lets this key go without quotes."""
    return key.replace("$", "_").isidentifier()


def blank(text: str, dialect: Dialect) -> str:
    """Overwrites the comments and trailing commas that the dialect allows with spaces."""
    if dialect.comments:
        text = spliced(text, _blanked_comments(text, dialect))
    if dialect.trailing_commas:
        text = spliced(text, _blanked_commas(text))
    return text


def with_every_comma(plain: str, dialect: Dialect) -> str:
    """Overwrites a line end with a comma wherever it stands for one. `plain` has no comments."""
    if not dialect.optional_commas:
        return plain
    gaps = _outside_strings(plain, r'(?<=[\w"\]}])[ \t]*+[\r\n](?=\s*+[\w"\[{-])')
    return spliced(plain, (Splice(gap.end() - 1, gap.end(), ",") for gap in gaps))


def without_controls(plain: str) -> str:
    """Overwrites the control characters in strings with spaces."""
    up_to_one = r'(?:[^"]*+"[^"\x00-\x1f]*+")*+[^"]*+("[^"]*+"?|\Z)'
    spans = (found.span(1) for found in re.finditer(up_to_one, _without_escaped_quotes(plain)) if found[1])
    return spliced(plain, (Splice(start, end, plain[start:end].translate(_CONTROLS_TO_SPACES)) for start, end in spans))


def shrink_huge_numbers(text: str) -> str:
    """Rewrites numbers with more digits than a parser takes as others that are also too large for a double."""
    numbers = _outside_strings(text, r"(?<![\d.eE])[1-9]\d{4000,}+[\d.eE+-]*+")
    return spliced(text, (Splice(*number.span(), "1e999".ljust(len(number[0]))) for number in numbers))


def _blanked_comments(text: str, dialect: Dialect) -> Iterator[Splice]:
    """Those that the game's reader would throw on are kept, and so are errors."""
    run = rf"(?:(?!//\Z)(?:{COMMENT})\s*+)++"
    allowed = f"({run})(?!:)|{run}" if dialect.strict_comments else f"({COMMENT})"
    for comment in _outside_strings(text, "/[/*]", whole=rf"{allowed}|[\s\S]++"):
        if comment[1]:
            yield Splice(*comment.span(), " " * len(comment[0]))


def _blanked_commas(text: str) -> Iterator[Splice]:
    """A comma that follows no value, as in `[,]`, is kept, and so stays an error."""
    previous = 0
    for comma in _outside_strings(text, r",(?=\s*+[\]}])"):
        if not text[previous : comma.start()].rstrip().endswith(("[", "{", ",")):
            yield Splice(*comma.span(), " ")
        previous = comma.end()


def _outside_strings(text: str, beginning: str, whole: str | None = None) -> Iterator[re.Match[str]]:
    """Finds a pattern where an even number of quotes comes before it. That is much quicker than passing each string.

    If what it begins is longer, `whole` must match that; no quote in it counts. After a string that lacks its closing
    quote the count is wrong, but a parser never gets that far.
    """
    quotes, search, extent = _without_escaped_quotes(text), re.compile(beginning).search, re.compile(whole or beginning)
    outside = 0
    while found := search(text, outside):
        if quotes.count('"', outside, found.start()) % 2:
            outside = quotes.find('"', found.start()) + 1 or len(text)
        else:
            match = extent.match(text, found.start())
            assert match
            yield match
            outside = match.end()


def _without_escaped_quotes(text: str) -> str:
    return re.sub(r'\\[\\"]', "  ", text) if "\\" in text else text
