"""The values that a number may take, as whole multiples of one step; and which of them are worth trying."""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction

from validator.engine.data.value import Value
from validator.engine.model.values import is_number

UP, DOWN = 1, -1
_DIGITS = 3  # of a fraction's ends
_FIRST_STRIDES = 32  # the first stride is this part of the value, after the one of a single step
_NEAR = 4  # times the value: up to here each stride doubles
_FAR_FACTOR = 16
_FURTHEST = 10**10  # beyond any 32-bit number
_FURTHEST_TIMES = 1000  # for a value that is itself large
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


class Scale:
    """A position is a value divided by the step."""

    def __init__(self, value: Value) -> None:
        self.today = value.exact
        self._is_whole = _is_whole(value)
        multiple_of = value.keyword("multipleOf")
        self.multiple_of = multiple_of if multiple_of and (not self._is_whole or multiple_of % 1 == 0) else None
        self._step = Fraction(1) if self._is_whole else _step_of_a_fraction(value.value)
        if self.multiple_of:
            self._step = Fraction(repr(self.multiple_of))
        self._is_written_whole = type(value.value) is int
        bounds = [node.keywords.get(name) for node in value.shape.nodes for name in _BOUNDS]
        self.bounds = self.positions_around([*bounds, *(value.keyword("x-usual") or ())])

    def number(self, position: int) -> float:
        exact = position * self._step
        return int(exact) if exact.denominator == 1 and self._is_written_whole else float(exact)

    def start(self, direction: int) -> int:
        """The position that stands for today's value, which may lie between two: the next one is then beyond it."""
        position = self.today / self._step
        return math.floor(position) if direction == UP else math.ceil(position)

    def positions_around(self, numbers: Iterable[object]) -> set[int]:
        """Each with its neighbours, since a limit may or may not be allowed itself."""
        positions = (round(Fraction(repr(number)) / self._step) for number in numbers if is_number(number))
        return {position + offset for position in positions for offset in (DOWN, 0, UP)}

    def outwards(self, start: int, direction: int, likely_limits: set[int]) -> list[int]:
        """The positions to try, nearest first. Zero is always among them: many a rule divides."""
        strides = (start + direction * distance for distance in self._distances(start))
        beyond = (one for one in {*strides, *likely_limits, *self.bounds, 0} if (one - start) * direction > 0)
        return sorted(beyond, reverse=direction == DOWN)

    def _distances(self, start: int) -> Iterator[int]:
        size = max(abs(start), _FIRST_STRIDES)
        furthest = max(math.ceil(_FURTHEST / self._step), _FURTHEST_TIMES * size)
        distance = 1
        while distance < furthest:
            yield distance
            distance = max(distance * (2 if distance < _NEAR * size else _FAR_FACTOR), size // _FIRST_STRIDES)
        yield furthest


def _is_whole(value: Value) -> bool:
    """With no type in its schema, a number that is written whole is taken to be one."""
    typed = [node.types for node in value.shape.nodes if node.types]
    return any("number" not in types for types in typed) if typed else type(value.value) is int


def _step_of_a_fraction(number: float) -> Fraction:
    exponent = Decimal(repr(number)).adjusted() if number else 0
    return Fraction(10) ** min(exponent - _DIGITS + 1, 0)
