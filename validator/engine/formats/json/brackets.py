"""Finds the bracket that lacks its partner. A parser stops far below it; the indentation shows where it is."""

import re
from typing import NamedTuple

from validator.engine.formats.json.dialect import STRING

CLOSERS = {"[": "]", "{": "}"}
_TOKEN = re.compile(rf"{STRING}|(?P<opener>[\[{{])|(?P<closer>[\]}}])|[\r\n](?P<indent>[ \t]*+)(?=(?P<first>\S))")


class _Open(NamedTuple):
    offset: int
    indent: int  # of its line


class Unclosed(NamedTuple):
    offset: int  # of the opening bracket
    due: int  # the offset of the line before which it should have been closed


def innermost_open(plain: str, end: int) -> int | None:
    """The offset of the last bracket that is still open at `end`. `plain` is text without comments."""
    opened = []
    for token in _TOKEN.finditer(plain, 0, end):
        if token["opener"]:
            opened.append(token.start())
        elif token["closer"] and opened:
            opened.pop()
    return opened[-1] if opened else None


def left_by_indentation(plain: str, end: int) -> Unclosed | None:
    """The first bracket that is still open when the indentation goes back out of it, at `end` or before."""
    brackets = re.sub(STRING, "", plain)
    lacking = [opener for opener, closer in CLOSERS.items() if brackets.count(opener) > brackets.count(closer)]
    if not lacking or not re.search(r"[\r\n][ \t]+\S", plain):
        return None
    opened: list[_Open] = []
    indent = 0
    for token in _TOKEN.finditer(plain, 0, end + 1):
        if token["opener"]:
            opened.append(_Open(offset=token.start(), indent=indent))
        elif token["closer"] and opened:
            opened.pop()
        elif token["first"]:
            indent = len(token["indent"].expandtabs(4))
            last = opened[-1] if opened else None
            if last and plain[last.offset] in lacking and _is_outside(last, indent, token["first"], plain):
                return Unclosed(offset=last.offset, due=token.end())
    return None


def _is_outside(bracket: _Open, indent: int, first: str, plain: str) -> bool:
    """Only its own partner may stand level with a bracket's line."""
    return indent < bracket.indent or (indent == bracket.indent and first != CLOSERS[plain[bracket.offset]])
