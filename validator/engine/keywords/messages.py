"""The parts that the messages of many keywords are made of: a value's name, its note, and what was likely meant."""

from fractions import Fraction
from typing import NamedTuple

from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.model.findings import Fix
from validator.engine.model.similar import Names
from validator.engine.model.wording import code, show


class _OtherUnit(NamedTuple):
    """A unit that people write in place of a field's own."""

    unit: str
    factor: Fraction  # from it to the field's unit


_IN_SECONDS = (_OtherUnit("ms", Fraction(1, 1000)), _OtherUnit("minutes", Fraction(60)))
_IN_MILLISECONDS = (_OtherUnit("seconds", Fraction(1000)),)
_IN_PERCENT = (_OtherUnit("of the whole", Fraction(100)),)
_IN_METRES = (_OtherUnit("cm", Fraction(1, 100)), _OtherUnit("mm", Fraction(1, 1000)))
_IN_RADIANS = (_OtherUnit("degrees", Fraction("0.0174533")),)
_OTHER_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), _IN_SECONDS),
    **dict.fromkeys(("ms", "milliseconds"), _IN_MILLISECONDS),
    **dict.fromkeys(("min", "minutes"), (_OtherUnit("seconds", Fraction(1, 60)),)),
    **dict.fromkeys(("%", "percent"), _IN_PERCENT),
    **dict.fromkeys(("m", "metres", "meters"), _IN_METRES),
    **dict.fromkeys(("rad", "radians"), _IN_RADIANS),
}
_IN_A_FRACTION = (_OtherUnit("percent", Fraction(1, 100)),)
_DIGITS = 6
# A value that is out of range by less than this is more likely bold tuning than another unit.
_LEAST_MISS = 2


class UnitGuess(NamedTuple):
    help: str
    fixes: tuple[Fix, ...]


def name_of(at: Value) -> str:
    """How a sentence about this value begins."""
    if at.is_key:
        return "the key"
    if at.parent is None:
        return "the file's content"
    if isinstance(at.step, str):
        return code(at.step)
    if at.parent.parent is None:
        return "this entry"
    nearest_key = next((step for step in reversed(at.parent.steps) if isinstance(step, str)), at.file)
    return f"this entry of {code(nearest_key)}"


def with_note(at: Value, message: str, help: str | None = None, fixes: tuple[Fix, ...] = ()) -> Problem:
    """The field's description is the note: it says why the limit is there."""
    field = at
    while field.parent is not None and isinstance(field.step, int) and not field.keyword("description"):
        field = field.parent
    return Problem(at, message, help=help, note=field.keyword("description"), fixes=fixes)


def suggest(at: Value, names: Names) -> tuple[list[str], tuple[Fix, ...]]:
    """The names closest to this text, and a fix for each. Only a difference in letter case has one right answer."""
    if recased := names.other_case(at.value):
        return [recased], at.fixes_to(recased, is_safe=True)
    closest = names.closest(at.value)
    return closest, tuple(fix for name in closest for fix in at.fixes_to(name, is_safe=False))


def in_another_unit(at: Value, low: float, high: float) -> UnitGuess | None:
    """If reading the number in some other unit brings it into the range, and the schema allows that."""
    if at.value <= 0 or low / _LEAST_MISS < at.value < high * _LEAST_MISS:
        return None
    is_fraction = not at.unit and low >= 0 and high == 1
    other_units = _IN_A_FRACTION if is_fraction else _OTHER_UNITS.get(at.unit or "", ())
    for other in other_units:
        exact = at.exact * other.factor
        if not low <= exact <= high:
            continue
        meant = exact.numerator if exact.denominator == 1 else float(f"{float(exact):.{_DIGITS}g}")
        if all(node.accepts(meant) for node in at.shape.nodes):
            help = f"if you meant {show(at.value)} {other.unit}, write {show(meant)}"
            unit = "seconds" if at.unit == "s" else at.unit
            return UnitGuess(f"the unit is {unit}: {help}" if unit else help, at.fixes_to(meant, is_safe=False))
    return None
