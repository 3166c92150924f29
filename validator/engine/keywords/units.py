"""Guesses what was meant by a number that is far out of its range: the same amount in another unit."""

from fractions import Fraction
from typing import NamedTuple

from validator.engine.data.value import Value
from validator.engine.model.findings import Fix
from validator.engine.model.wording import show


class _Mix(NamedTuple):
    """A unit that people write in place of a field's own."""

    unit: str
    factor: Fraction  # from it to the field's unit


_IN_SECONDS = (_Mix("ms", Fraction(1, 1000)), _Mix("minutes", Fraction(60)))
_IN_MILLISECONDS = (_Mix("seconds", Fraction(1000)),)
_IN_PERCENT = (_Mix("of the whole", Fraction(100)),)
_IN_METRES = (_Mix("cm", Fraction(1, 100)), _Mix("mm", Fraction(1, 1000)))
_IN_RADIANS = (_Mix("degrees", Fraction("0.0174533")),)
_MIXES = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), _IN_SECONDS),
    **dict.fromkeys(("ms", "milliseconds"), _IN_MILLISECONDS),
    **dict.fromkeys(("min", "minutes"), (_Mix("seconds", Fraction(1, 60)),)),
    **dict.fromkeys(("%", "percent"), _IN_PERCENT),
    **dict.fromkeys(("m", "metres", "meters"), _IN_METRES),
    **dict.fromkeys(("rad", "radians"), _IN_RADIANS),
}
_IN_A_FRACTION = (_Mix("percent", Fraction(1, 100)),)
_DIGITS = 6
# A value that is out of range by less than this is more likely bold tuning than another unit.
_LEAST_MISS = 2


class Guess(NamedTuple):
    help: str
    fixes: tuple[Fix, ...]


def in_another_unit(at: Value, low: float, high: float) -> Guess | None:
    """If reading the number in some other unit brings it into the range, and the schema allows that."""
    if at.value <= 0 or low / _LEAST_MISS < at.value < high * _LEAST_MISS:
        return None
    is_fraction = low >= 0 and high == 1
    for mix in _MIXES.get(at.unit or "", _IN_A_FRACTION if is_fraction and not at.unit else ()):
        exact = at.exact * mix.factor
        if not low <= exact <= high:
            continue
        meant = exact.numerator if exact.denominator == 1 else float(f"{float(exact):.{_DIGITS}g}")
        if all(node.accepts(meant) for node in at.shape.nodes):
            help = f"if you meant {show(at.value)} {mix.unit}, write {show(meant)}"
            unit = "seconds" if at.unit == "s" else at.unit
            return Guess(f"the unit is {unit}: {help}" if unit else help, at.fixes_to(meant, is_safe=False))
    return None
