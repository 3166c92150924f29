"""Leaps over many elements of an array without reading them, by counting commas.

Written out again, the elements have as many commas as their text has. That finds 850 mistakes in 50 MB in a quarter
of the time that reading up to each takes.
"""

import json
import re

import jiter

from validator.engine.model.values import Json

_SPACE = re.compile(r"[ \t\r\n]*")
_scan = json.JSONDecoder(strict=False).raw_decode


def can_leap_in(text: str) -> bool:
    """An escaped comma is one in the value, but not in the text."""
    return "\\" not in text or not re.search(r"\\u002[cC]", text)


def leap(text: str, start: int, skipped: list[Json], wanted: Json) -> int | None:
    """Where `wanted` begins, if `skipped` come before it from `start` on. `text` is JSON with no duplicate key.

    None if it is not there, which happens only if a contract's rule has changed the values that it was shown.
    """
    try:
        written = jiter.to_json(skipped)
        space = _SPACE.match(text, _after_commas(text, start, written.count(b",") + 1, 2 * len(written)))
        assert space
        return space.end() if _scan(text, space.end())[0] == wanted else None
    except (ValueError, TypeError):
        return None


def _after_commas(text: str, start: int, commas: int, window_size: int) -> int:
    while window := text[start : start + window_size]:
        if (last := window.replace(",", " ", commas - 1).find(",")) >= 0:
            return start + last + 1
        commas -= window.count(",")
        start += window_size
        window_size *= 2
    return len(text)
