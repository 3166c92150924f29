"""What a game's reader accepts beyond JSON, and how we turn that into JSON without moving anything."""

import re
from typing import NamedTuple

# The closing quote is optional and the repeats never give back, so that broken text is scanned only once.
STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?'
_STRING_OVER_LINES = r'"[^"\\]*+(?:\\[\s\S][^"\\]*+)*+"?'
_STRING_WITHOUT_CONTROLS = r'"[^"\\\x00-\x1f]*+(?:\\[^\x00-\x1f][^"\\\x00-\x1f]*+)*+"'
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

    @property
    def string(self) -> str:
        """The pattern for one."""
        return _STRING_OVER_LINES if self.control_characters else STRING


def is_name(key: str) -> bool:
    """Whether JSON5 lets this key go without quotes."""
    return key.replace("$", "_").isidentifier()


def blank(text: str, dialect: Dialect) -> str:
    """Overwrites the comments and trailing commas that the dialect allows with spaces."""
    if dialect.comments and ("//" in text or "/*" in text):
        text = _blank_comments(text, dialect)
    if dialect.trailing_commas and re.search(r",\s*+[\]}]", text):
        # A comma that follows no value, as in `[,]`, is kept, and so stays an error.
        text = _blank(text, dialect, r'[^",\[{]++|[\[{](?:\s*+,)?|,(?!\s*+[\]}])(?:\s*+,)?', ",")
    return text


def with_every_comma(plain: str, dialect: Dialect) -> str:
    """Overwrites a line end with a comma wherever it stands for one. `plain` has no comments."""
    if not dialect.optional_commas:
        return plain
    gap = r'(?<=[\w"\]}])([ \t]*+)[\r\n](?=\s*+[\w"\[{-])'
    return re.sub(f"{dialect.string}|{gap}", lambda match: match[0] if match[1] is None else f"{match[1]},", plain)


def without_controls(plain: str, dialect: Dialect) -> str:
    """Overwrites the control characters in strings with spaces."""
    if not dialect.control_characters:
        return plain
    pattern = rf'(?:[^"]++|{_STRING_WITHOUT_CONTROLS}){{1,500}}|({dialect.string})'
    return re.sub(pattern, lambda match: match[1].translate(_CONTROLS_TO_SPACES) if match[1] else match[0], plain)


def _blank_comments(text: str, dialect: Dialect) -> str:
    """Those that the game's reader would throw on are kept, and so are errors."""
    unclosed = r"/\*[\s\S]*+"
    if not dialect.strict_comments:
        return _blank(text, dialect, r'[^"/]++', COMMENT, unclosed)
    run = rf"(?:(?!//\Z)(?:{COMMENT})\s*+)++"
    return _blank(text, dialect, r'[^"/]++', f"{run}(?!:)", f"{run}|{unclosed}")


def shrink_huge_numbers(text: str) -> str:
    """Rewrites numbers with more digits than a parser takes as others that are also too large for a double."""
    pattern = rf"{STRING}|(?<![\d.eE])([1-9]\d{{4000,}}+[\d.eE+-]*+)"
    return re.sub(pattern, lambda match: "1e999".ljust(len(match[0])) if match[1] else match[0], text)


def _blank(text: str, dialect: Dialect, kept: str, blanked: str, also_kept: str = "(?!)") -> str:
    pattern = rf"(?:{kept}|{dialect.string}){{1,500}}|({blanked})|{also_kept}"
    return re.sub(pattern, lambda match: " " * len(match[0]) if match[1] else match[0], text)
