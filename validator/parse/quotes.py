"""Text in single or curly quotes, as JavaScript habits and word processors leave it."""

import re

CURLY = "“”„‘’"
# Only text with no quote or backslash inside has exactly one reading.
MISQUOTED = re.compile(r"""(?:['‘’][^'‘’"“”„\\\r\n]*+['‘’]|[“”„][^"“”„\\\r\n]*+["“”])(?=\s*+(?:[,:\]}/]|$))""")


def requoted(token: str) -> str:
    return f'"{token[1:-1]}"'
