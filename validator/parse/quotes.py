"""Text in single or curly quotes, as JavaScript habits and word processors leave it."""

import re
from collections.abc import Iterator

from validator.parse.dialect import STRING

CURLY = "“”„‘’"
# Only text with no quote or backslash inside has exactly one reading.
MISQUOTED = re.compile(r"""(?:['‘’][^'‘’"“”„\\\r\n]*+['‘’]|[“”„][^"“”„\\\r\n]*+["“”])(?=\s*+(?:[,:\]}/]|$))""")


def requoted(token: str) -> str:
    return f'"{token[1:-1]}"'


def misquoted_from(text: str, start: int) -> Iterator[tuple[int, int, str]]:
    """Each misquoted text with its right form. It stops at anything odd, where an apostrophe could mislead it."""
    sound = rf"""[^"'{CURLY}/]++|{STRING}(?=\s*+[,:\]}}/])|//[^\r\n]*+|/\*[\s\S]*?\*/"""
    tokens = re.compile(rf"({MISQUOTED.pattern})|{sound}")
    while token := tokens.match(text, start):
        if token[1]:
            yield token.start(), token.end(), requoted(token[1])
        start = token.end()
