"""The values that a number may take, each at a whole position; and which of them are worth trying."""

import math
import sys
from bisect import bisect_left, bisect_right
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
_EXACT_DIGITS = 15  # of a float
_LARGEST = Fraction(sys.float_info.max)
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


def scale_of(value: Value) -> "Steps | Options":
    allowed = next((node.allowed for node in value.shape.nodes if node.allowed), [])
    options = sorted(set(filter(is_number, allowed)))
    return Options(value.value, options) if options else Steps(value)


class Options:
    """For an `enum`. A position is an index among its numbers, with one that is not allowed past each end."""

    def __init__(self, today: float, options: list[float]) -> None:
        self._today = today
        self._numbers = [options[0] - 1, *options, options[-1] + 1]

    def number(self, position: int) -> float:
        return self._numbers[position]

    def start(self, direction: int) -> int:
        if direction == UP:
            return bisect_right(self._numbers, self._today) - 1
        return bisect_left(self._numbers, self._today)

    def positions_around(self, numbers: Iterable[object]) -> set[int]:
        return set()  # all are tried anyway

    def outwards(self, start: int, direction: int, likely_limits: set[int]) -> list[int]:
        return list(range(start + direction, len(self._numbers) if direction == UP else -1, direction))


class Steps:
    """A position is a value divided by the step."""

    def __init__(self, value: Value) -> None:
        self._today = value.exact
        self._is_whole = _is_whole(value)
        self._is_written_whole = type(value.value) is int
        self._step = Fraction(1) if self._is_whole else _step_of_a_fraction(value.value)
        self.multiple_of = None
        if multiple_of := value.keyword("multipleOf"):
            step = Fraction(repr(multiple_of))
            self._step = Fraction(step.numerator) if self._is_whole else step
            self.multiple_of = step.numerator if self._is_whole else multiple_of
        bounds = [node.keywords.get(name) for node in value.shape.nodes for name in _BOUNDS]
        self._bounds = self.positions_around([*bounds, *(value.keyword("x-usual") or ())])

    def number(self, position: int) -> float:
        exact = max(-_LARGEST, min(position * self._step, _LARGEST))  # the data cannot hold more
        if self._is_whole or (self._is_written_whole and exact.denominator == 1 and abs(exact) < 10**_EXACT_DIGITS):
            return int(exact)
        return float(exact)

    def start(self, direction: int) -> int:
        """The position that stands for today's value, which may lie between two: the next one is then beyond it."""
        position = self._today / self._step
        return math.floor(position) if direction == UP else math.ceil(position)

    def positions_around(self, numbers: Iterable[object]) -> set[int]:
        """Each with its neighbours, since a limit may or may not be allowed itself."""
        limits = [number for number in numbers if isinstance(number, int | float) and abs(number) < _LARGEST]
        # One step past a huge limit is the same float as the limit.
        huge = [limit for limit in limits if abs(limit) > self._step * 10**_EXACT_DIGITS]
        limits += [math.nextafter(limit, limit * math.inf) for limit in huge]
        positions = (round(Fraction(repr(limit)) / self._step) for limit in limits)
        return {position + offset for position in positions for offset in (DOWN, 0, UP)}

    def outwards(self, start: int, direction: int, likely_limits: set[int]) -> list[int]:
        """The positions to try, nearest first. Zero is always among them: many a rule divides."""
        strides = (start + direction * distance for distance in self._distances(start))
        beyond = (one for one in {*strides, *likely_limits, *self._bounds, 0} if (one - start) * direction > 0)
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
    step = Fraction(10) ** (exponent - _DIGITS + 1)
    return min(step, Fraction(1)) if exponent < _EXACT_DIGITS else step
