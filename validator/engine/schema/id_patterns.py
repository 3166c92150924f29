"""Finds ids inside texts, with a contract's pattern in Python's dialect, and stops one that backtracks without end.

Nothing can stop `re` off the main thread or on Windows, so the `regex` library does the matching. That takes 10 ms to
import, so import this module only where there is a pattern.
"""

import re
import time
from functools import lru_cache

import regex

from validator.engine.model.errors import ToolError
from validator.engine.model.text import Span
from validator.engine.model.wording import code, show

# Of the processor's time. A sound pattern takes a fiftieth or less, so a slow machine gives the same verdict.
SPARE_SECONDS = 2.0
_SECONDS_A_TEXT = 0.001
_SECONDS_A_CHARACTER = 0.000_01


class IdPattern:
    """The first group of each match is an id. Make one for each run over some texts, which share its spare time."""

    def __init__(self, pattern: str, is_multiline: bool = False) -> None:
        """Raises ValueError, with the end of a sentence that says what is wrong with the pattern."""
        self._written = pattern
        self._is_multiline = is_multiline
        self._for_ascii = _compile(pattern, is_multiline, is_for_ascii=True)
        self._spare_seconds = SPARE_SECONDS

    def spans_in(self, text: str, path: str | None = None) -> list[Span]:
        """Of the ids that are not empty. `path` names a text that is a whole file."""
        allowed = self._spare_seconds + _SECONDS_A_TEXT + len(text) * _SECONDS_A_CHARACTER
        compiled = self._for_ascii if text.isascii() else _compile(self._written, self._is_multiline, False)
        start = time.thread_time()
        spans = None
        while spans is None:
            try:
                spans = [Span(*match.span(1)) for match in compiled.finditer(text, timeout=allowed) if match[1]]
            except TimeoutError:
                # The library's clock also runs while this thread waits, as on a busy machine. Then we try again.
                if time.thread_time() - start >= allowed:
                    raise self._runaway(path or show(text)) from None
        left = allowed - (time.thread_time() - start)
        self._spare_seconds = min(max(left, 0), SPARE_SECONDS)
        return spans

    def _runaway(self, text_name: str) -> ToolError:
        remedy = "rewrite it so that no two of its repeats or alternatives can match the same characters"
        return ToolError(f"the pattern {code(self._written)} backtracks without end on {text_name}; {remedy}")


@lru_cache
def _compile(pattern: str, is_multiline: bool, is_for_ascii: bool) -> regex.Pattern[str]:
    """In ASCII text the libraries agree on what a word is, and matching then takes half the time."""
    try:
        original = re.compile(pattern)  # it alone says what the dialect allows
        # Version 1 has classes inside classes, but also takes "ss" for "ß" unless `-f` says otherwise.
        flags = regex.VERSION1 | (regex.MULTILINE if is_multiline else 0)
        compiled = regex.compile(f"(?-f){_respelt(original, _SPACES if is_for_ascii else _SPACES | _WORDS)}", flags)
    except (re.error, regex.error, OverflowError) as error:
        raise ValueError(f"is not a valid regular expression: {error}") from None
    if not compiled.groups:
        raise ValueError("needs a group, in `(` and `)`, around the id")
    return compiled


# What the two libraries read differently

_WORD = r"[\p{L}\p{N}_]"  # `regex` would also count combining marks, and would not count ² or ½
_SPACES = {r"\s": r"[\s\x1c-\x1f]", r"\S": r"[^\s\x1c-\x1f]"}
_WORDS = {
    r"\w": _WORD,
    r"\W": r"[^\p{L}\p{N}_]",
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\B": f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))",
}
_ESCAPE = r"\\N\{[^}]*\}|\\."
_CLASS = r"(?P<opening>\[\^?+)(?P<members>\]?+(?:\\.|[^\]])*+)\]"
_GROUP = r"(?P<group>\()(?:\?(?P<flags>[a-z-]+):)?"
_TOKEN = rf"{_ESCAPE}|{_CLASS}|\(\?#[^)]*\)|{_GROUP}|\{{(?:[0-9]+|[0-9]*,[0-9]*)\}}|."
_MEMBER = re.compile(rf"({_ESCAPE}|.)(?:-({_ESCAPE}|.))?", re.S)


def _respelt(original: re.Pattern[str], escapes: dict[str, str]) -> str:
    """So that `regex` reads it as `re` does. It has more syntax, such as `{e}`, `[[:alpha:]]` and `[a&&b]`."""
    is_ascii = [bool(original.flags & re.ASCII)]  # in the whole pattern, and then in each group that is open

    def escape(token: str) -> str:
        return token if is_ascii[-1] else escapes.get(token, token)

    def in_class(character: str) -> str:
        if character in ("[", "&", "|", "~", "-"):
            return f"\\{character}"
        return character if character == r"\b" else escape(character)  # there, a backspace

    def respell(token: re.Match[str]) -> str:
        if token["opening"]:
            members = ("-".join(map(in_class, filter(None, ends))) for ends in _MEMBER.findall(token["members"]))
            return f"{token['opening']}{''.join(members)}]"
        if token["group"]:
            flags = token["flags"] or ""
            is_ascii.append("a" in flags or (is_ascii[-1] and "u" not in flags))
        elif token[0] == ")" and len(is_ascii) > 1:
            is_ascii.pop()
        return r"\{" if token[0] == "{" else escape(token[0])

    comment = r"#[^\n]*|" if original.flags & re.VERBOSE else ""
    return re.sub(comment + _TOKEN, respell, original.pattern, flags=re.S)
