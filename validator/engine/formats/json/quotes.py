"""Text in single or curly quotes, as JavaScript habits and word processors leave it."""

import re
from collections.abc import Iterator

from validator.engine.formats.json.dialect import STRING
from validator.engine.model.edits import Splice

CURLY = "“”„‘’"
# What may follow a whole text. Anything else means that the quote was inside it.
_THEN = rf"""(?=\s*+(?:[:\]}}/]|\Z|,\s*+(?:["'{CURLY}\[\]{{}}/\d-]|true|false|null|\Z)))"""
# Only text with no quote or backslash inside has exactly one reading.
MISQUOTED = re.compile(rf"""(?:['‘’][^'‘’"“”„\\\r\n]*+['‘’]|[“”„][^"“”„\\\r\n]*+["“”]){_THEN}""")
ENDS_CURLY = re.compile(rf""""[^"“”„\\\r\n]*+[“”]{_THEN}""")


def requoted(token: str) -> str:
    return f'"{token[1:-1]}"'


def misquoted_from(text: str, start: int) -> Iterator[Splice]:
    """Each misquoted text with its right form. It stops at anything odd, where an apostrophe could mislead it."""
    sound = rf"""[^"'{CURLY}/]++|{STRING}(?=\s*+[,:\]}}/])|//[^\r\n]*+|/\*[\s\S]*?\*/"""
    tokens = re.compile(rf"{sound}|({MISQUOTED.pattern}|{ENDS_CURLY.pattern})")
    while token := tokens.match(text, start):
        if token[1]:
            yield Splice(token.start(), token.end(), requoted(token[1]))
        start = token.end()
