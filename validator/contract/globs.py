"""The names and globs with which a stage picks its files."""

import re
from functools import cache

_WILDCARD = r"(\*\*/|\*\*|\*|\?|\[[^\]/]+\])"
_MEANINGS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def is_glob(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern or "[" in pattern


def matches(pattern: str, name: str) -> bool:
    return pattern == name or (is_glob(pattern) and _compiled(pattern).fullmatch(name) is not None)


def problem_with(pattern: str) -> str | None:
    try:
        matches(pattern, "")
    except re.error as error:
        return error.msg
    return None


def literal(name: str) -> str:
    """A pattern for exactly this name."""
    return re.sub(r"([*?\[])", r"[\1]", name)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    parts = re.split(_WILDCARD, pattern)
    return re.compile("".join(_wildcard(part) if at % 2 else re.escape(part) for at, part in enumerate(parts)), re.S)


def _wildcard(part: str) -> str:
    if part in _MEANINGS:
        return _MEANINGS[part]
    letters = part[1:-1]
    negation = "^/" if letters.startswith("!") and len(letters) > 1 else ""
    return f"[{negation}{'-'.join(map(re.escape, letters[bool(negation) :].split('-')))}]"
