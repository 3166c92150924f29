"""What a game's reader accepts beyond JSON, and how we turn that into JSON without moving anything."""

import re
from typing import NamedTuple

# The closing quote is optional and the repeats never give back, so that broken text is scanned only once.
STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?'
COMMENT = r"//[^\r\n]*+|/\*[\s\S]*?\*/"


class Dialect(NamedTuple):
    comments: bool = False
    trailing_commas: bool = False
    strict_comments: bool = False  # none between a key and its colon, and no bare `//` at the very end
    duplicate_keys: bool = False  # the last one wins


def blank(text: str, dialect: Dialect) -> str:
    """Overwrites the comments and trailing commas that the dialect allows with spaces."""
    if dialect.comments and ("//" in text or "/*" in text):
        text = _blank_comments(text, dialect.strict_comments)
    if dialect.trailing_commas and re.search(r",\s*+[\]}]", text):
        # A comma that follows no value, as in `[,]`, is kept, and so stays an error.
        text = _blank(text, r'[^",\[{]++|[\[{](?:\s*+,)?|,(?!\s*+[\]}])(?:\s*+,)?', ",")
    return text


def _blank_comments(text: str, is_strict: bool) -> str:
    """Those that the game's reader would throw on are kept, and so are errors."""
    unclosed = r"/\*[\s\S]*+"
    if not is_strict:
        return _blank(text, r'[^"/]++', COMMENT, unclosed)
    run = rf"(?:(?!//\Z)(?:{COMMENT})\s*+)++"
    return _blank(text, r'[^"/]++', f"{run}(?!:)", f"{run}|{unclosed}")


def shrink_huge_numbers(text: str) -> str:
    """Rewrites numbers with more digits than a parser takes as others that are also too large for a double."""
    pattern = rf"{STRING}|(?<![\d.eE])([1-9]\d{{4000,}}+[\d.eE+-]*+)"
    return re.sub(pattern, lambda match: "1e999".ljust(len(match[0])) if match[1] else match[0], text)


def _blank(text: str, kept: str, blanked: str, also_kept: str = "(?!)") -> str:
    pattern = rf"(?:{kept}|{STRING}){{1,500}}|({blanked})|{also_kept}"
    return re.sub(pattern, lambda match: " " * len(match[0]) if match[1] else match[0], text)
