"""Finds what a parser lets through in silence: duplicate keys, numbers that are not finite, deep nesting."""

import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import jiter

from validator.formats.document import MAX_DEPTH, Fault
from validator.model.values import Json, Steps
from validator.model.wording import code

if TYPE_CHECKING:
    from validator.formats.json.source import Source

_WRITER_DEPTH = 200
_DIGITS_IN_A_DOUBLE = 309
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"000000000")

TOO_DEEP = Fault(
    "unreadable-file",
    f"the file nests arrays and objects more than {MAX_DEPTH} deep",
    help="look for brackets that were pasted or repeated by mistake",
)


def is_surely_sound(value: Json, utf8: bytes) -> bool:
    """Writes the value out again and compares, which is far quicker than looking at every key and number.

    A duplicate key loses a colon. The writer refuses a number that is not finite and, once the value is padded to
    near the writer's own limit, deep nesting. False means only that `faults` must take a closer look.
    """
    could_be_deep = len(utf8) > 10_000 or utf8.count(b"[") + utf8.count(b"{") > MAX_DEPTH
    padding = _WRITER_DEPTH - MAX_DEPTH + 2 if could_be_deep else 0
    for _ in range(padding):
        value = [value]
    try:
        again = jiter.to_json(value, allow_inf_nan=False)
    except (ValueError, RecursionError):
        return False
    # A minified file usually comes back as it was, and comparing is quicker still than counting.
    is_same = utf8.startswith(memoryview(again)[padding : len(again) - padding])
    if not is_same and again.count(b":") != utf8.count(b":"):
        return False
    has_escaped_colon = b"\\" in utf8 and re.search(rb"\\u003[aA]", utf8)  # it could make up for a lost one
    return not has_escaped_colon and not _has_many_digits(utf8)


def _has_many_digits(utf8: bytes) -> bool:
    """Whether there may be an integer too large for a double. A sample of the bytes usually settles it."""
    return all(b"0" * (_DIGITS_IN_A_DOUBLE // step) in utf8[::step].translate(_DIGITS_TO_ZERO) for step in (23, 1))


def faults(value: Json, source: "Source") -> tuple[Fault, ...]:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            member
            for container in level
            if type(container) in (dict, list)
            for member in (container.values() if type(container) is dict else container)
            if type(member) in (dict, list)
        ]
    return (TOO_DEEP,) if level else tuple(_faults_in(source, source.root, ()))


def _faults_in(source: "Source", start: int, steps: Steps) -> Iterator[Fault]:
    end = source.end_of(start)
    utf8 = source.plain[start:end].encode()
    value = jiter.from_json(utf8)
    if type(value) in (int, float) and not abs(value) <= sys.float_info.max:
        written = code(source.text[start:end])
        problem = "too large for a double" if utf8[-1:].isdigit() else "not a finite number"
        yield Fault("not-finite", f"{written} is {problem}", "write an ordinary number", (start, end), steps)
    elif type(value) in (dict, list) and not (steps and is_surely_sound(value, utf8)):
        del value, utf8
        first_seen: dict[object, int] = {}
        for step, key_start, member_start in source.members(start):
            earlier = first_seen.setdefault(step, key_start)
            if earlier != key_start:
                yield Fault(
                    "duplicate-key",
                    f"{code(step)} occurs twice in this object",
                    "keep one of them: a game's reader would drop the other in silence",
                    (key_start, source.end_of(key_start)),
                    (*steps, step),
                    (earlier, source.end_of(earlier)),
                )
            yield from _faults_in(source, member_start, (*steps, step))
