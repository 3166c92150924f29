"""Finds what a parser lets through in silence: duplicate keys, numbers that are not finite, deep nesting."""

import re
import sys
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

import jiter

from validator.engine.formats.format import MAX_DEPTH, Fault
from validator.engine.formats.json.spans import JsonSpans, Member
from validator.engine.model.text import Span
from validator.engine.model.values import Json, Step, Steps, is_number, is_scalar
from validator.engine.model.wording import code

_DEEPEST_PROBE = 1000
_QUICK_TO_COUNT = 10_000  # bytes; in a file this small, counting brackets is quicker than padding
_DIGITS_IN_A_DOUBLE = 309
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"000000000")
_SAMPLE_STRIDE = 23  # every 23rd byte of 309 digits is a run of 13, which ordinary data seldom has

TOO_DEEP = Fault(
    "unreadable-file",
    message=f"the file nests arrays and objects more than {MAX_DEPTH} deep",
    help="look for brackets that were pasted or repeated by mistake",
)


def is_surely_sound(value: Json, utf8: bytes) -> bool:
    """A quick test that passes nearly every good file. False means only that `faults` must take a closer look.

    It writes the value out again, which at 50 MB takes a tenth of the time of visiting every value in Python.
    A duplicate key then shows as a lost colon. The writer itself refuses a number that is not finite, and a value
    that is too deep once we have wrapped it in enough lists.
    """
    padding: int | None = 0
    if len(utf8) > _QUICK_TO_COUNT or utf8.count(b"[") + utf8.count(b"{") > MAX_DEPTH:
        padding = _padding()
    if padding is None or (again := _written(_wrapped(value, padding))) is None:
        return False
    # A minified file usually comes back as it was, and comparing is quicker still than counting.
    is_same = utf8.startswith(memoryview(again)[padding : len(again) - padding])
    if not is_same and again.count(b":") != utf8.count(b":"):
        return False
    has_escaped_colon = b"\\" in utf8 and re.search(rb"\\u003[aA]", utf8)  # it could make up for a lost one
    return not has_escaped_colon and not _has_many_digits(utf8)


@cache
def _padding() -> int | None:
    """How many lists around a value make the writer refuse it if it is too deep for us. None if it has no limit."""
    too_deep = _wrapped([], MAX_DEPTH)
    least = bisect_left(range(_DEEPEST_PROBE), True, key=lambda lists: _written(_wrapped(too_deep, lists)) is None)
    return least if least < _DEEPEST_PROBE else None


def _wrapped(value: Json, lists: int) -> Json:
    for _ in range(lists):
        value = [value]
    return value


def _written(value: Json) -> bytes | None:
    try:
        return jiter.to_json(value, allow_inf_nan=False)
    except (ValueError, RecursionError):
        return None


def _has_many_digits(utf8: bytes) -> bool:
    """Whether there may be an integer too large for a double. A sample of the bytes usually settles it."""
    return all(
        b"0" * (_DIGITS_IN_A_DOUBLE // stride) in utf8[::stride].translate(_DIGITS_TO_ZERO)
        for stride in (_SAMPLE_STRIDE, 1)
    )


def faults(value: Json, spans: JsonSpans, standard: str) -> tuple[Fault, ...]:
    """`standard` is the text as standard JSON, at the same offsets."""
    return (TOO_DEEP,) if _is_too_deep(value) else tuple(_faults_in(spans, standard, spans.root, ()))


def _is_too_deep(value: Json) -> bool:
    containers = [] if is_scalar(value) else [value]
    for _ in range(MAX_DEPTH):
        members = (member for outer in containers for member in (outer.values() if type(outer) is dict else outer))
        containers = [member for member in members if type(member) in (dict, list)]
    return bool(containers)


def _faults_in(spans: JsonSpans, standard: str, start: int, steps: Steps) -> Iterator[Fault]:
    span = Span(start, spans.end_of(start))
    utf8 = standard[span.start : span.end].encode()
    value = jiter.from_json(utf8)
    if is_number(value) and not abs(value) <= sys.float_info.max:
        written = code(spans.text.characters[span.start : span.end])
        problem = "a larger number than the game can hold" if utf8[-1:].isdigit() else "not a finite number"
        message = f"{written} is {problem}"
        yield Fault("not-finite", message=message, help="write an ordinary number", span=span, steps=steps)
    elif not is_scalar(value) and not (steps and is_surely_sound(value, utf8)):
        del value, utf8  # or each level of a large file would hold a copy of it
        yield from _faults_among_members(spans, standard, start, steps)


def _faults_among_members(spans: JsonSpans, standard: str, container: int, steps: Steps) -> Iterator[Fault]:
    first_seen: dict[Step, Member] = {}
    for member in spans.members(container):
        earlier = first_seen.setdefault(member.step, member)
        if earlier is not member:
            yield Fault(
                "duplicate-key",
                message=f"{code(member.step)} occurs twice in this object",
                help="keep one of them: the game reads only the last",
                span=Span(member.key_start, spans.end_of(member.key_start)),
                steps=(*steps, member.step),
                earlier=Span(earlier.key_start, spans.end_of(earlier.key_start)),
                has_same_value=_are_same_text(spans, earlier.start, member.start),
            )
        yield from _faults_in(spans, standard, member.start, (*steps, member.step))


def _are_same_text(spans: JsonSpans, first: int, second: int) -> bool:
    """Of the values at two offsets."""
    return spans.plain[second] == '"' and spans.plain.startswith(spans.plain[second : spans.end_of(second)], first)
