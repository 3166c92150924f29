"""Finds what a parser lets through in silence: duplicate keys, numbers that are not finite, deep nesting."""

import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import jiter
import orjson

from validator.model.values import Json, Steps
from validator.model.wording import code
from validator.parse.document import MAX_DEPTH, Fault

if TYPE_CHECKING:
    from validator.parse.source import Source

_ORJSON_DEPTH = 255

TOO_DEEP = Fault(
    "unreadable-file",
    f"the file nests arrays and objects more than {MAX_DEPTH} deep",
    help="look for brackets that were pasted or repeated by mistake",
)


def is_surely_sound(value: Json, utf8: bytes) -> bool:
    """Writes the value out again and compares, which is far quicker than looking at every key and number.

    A duplicate key loses a colon, a number that is not finite becomes `null`, and, padded to near orjson's own
    limit, deep nesting is refused. False means only that `faults` must take a closer look.
    """
    for _ in range(_ORJSON_DEPTH - MAX_DEPTH + 2):
        value = [value]
    try:
        again = orjson.dumps(value)
    except TypeError:
        return False
    nulls = again.count(b"null")
    if (nulls and nulls != utf8.count(b"null")) or again.count(b":") != utf8.count(b":"):
        return False
    return b"\\" not in utf8 or not re.search(rb"\\u003[aA]", utf8)  # an escaped colon could hide a lost one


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
