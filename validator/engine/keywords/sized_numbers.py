"""`"format": "int32"` and the like: the number fits the type that the game keeps it in."""

import struct
from collections.abc import Iterator

from validator.engine.data.column import Column
from validator.engine.data.problem import Problem
from validator.engine.keywords.keyword import Check, Inspection, Keyword
from validator.engine.keywords.ledger import OUT_OF_RANGE
from validator.engine.keywords.messages import name_of, with_note
from validator.engine.model.wording import code

INTEGER_RANGES = {
    **{f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64, 128)},
    **{f"uint{bits}": (0, 2**bits - 1) for bits in (8, 16, 32, 64, 128)},
}
_FLOATS = {"float": "f", "float32": "f", "double": "d", "float64": "d"}  # each with its code in `struct`
_ALWAYS_EXACT = 2**24  # every whole number up to this survives in a float
SIZED_FORMATS = (*INTEGER_RANGES, *_FLOATS)


def _too_large(inspection: Inspection) -> Iterator[Problem]:
    for node, column in inspection.first_choices("format"):
        name, numbers = node.keywords["format"], column.only(int, float)
        if name in INTEGER_RANGES and numbers.values:
            yield from _outside_integer(numbers, name)
        elif name in _FLOATS and numbers.values and max(map(abs, numbers.values)) > _ALWAYS_EXACT:
            yield from _lost_in_float(numbers, name)


def _outside_integer(numbers: Column, name: str) -> Iterator[Problem]:
    low, high = INTEGER_RANGES[name]
    if float in numbers.types or min(numbers.values) < low or max(numbers.values) > high:
        for at in numbers.where([not low <= number <= high or number % 1 for number in numbers.values]).places():
            message = f"{name_of(at)} is {at}, which does not fit the game's {code(name)}"
            yield with_note(at, message, f"use a whole number from {low} to {high}")


def _lost_in_float(numbers: Column, name: str) -> Iterator[Problem]:
    for at in numbers.where([abs(number) > _ALWAYS_EXACT for number in numbers.values]).places():
        try:
            [kept] = struct.unpack(f"<{_FLOATS[name]}", struct.pack(f"<{_FLOATS[name]}", float(at.value)))
        except OverflowError:
            yield with_note(at, f"{name_of(at)} is {at}, which is too large for the game's {code(name)}")
            continue
        if _is_meant_exactly(at.value) and kept != at.value:
            message = f"{name_of(at)} is {at}, which the game's {code(name)} would turn into {int(kept)}"
            yield with_note(at, message, f"use {int(kept)}, or a number of at most {_ALWAYS_EXACT}")


def _is_meant_exactly(number: float) -> bool:
    """A whole number is; but one such as 1e30, which is beyond any double's exact range, is only a magnitude."""
    return isinstance(number, int) or (number.is_integer() and abs(number) <= 2**53)


KEYWORD = Keyword(
    example='"int32"',
    says="The number fits that type: `int8` to `int128`, `uint8` to `uint128`, `float` or `double`. "
    "In the last two, a whole number must survive exactly.",
    is_well_formed=lambda _: True,  # the draft's own schema sees to that
    types=("integer", "number"),
    checks=(Check(OUT_OF_RANGE, _too_large),),
    marks=lambda name: [""] if name in SIZED_FORMATS else [],
)
