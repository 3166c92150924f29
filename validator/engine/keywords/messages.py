"""The parts that the messages of many keywords are made of: a value's name, its note, and what was likely meant."""

from fractions import Fraction

from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.model.findings import Fix
from validator.engine.model.similar import Names
from validator.engine.model.wording import code, show

# For a field's unit, those that people write in its place, each with the factor that converts it.
_OTHER_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), (("ms", "1/1000"), ("minutes", "60"))),
    **dict.fromkeys(("ms", "milliseconds"), (("seconds", "1000"),)),
    **dict.fromkeys(("min", "minutes"), (("seconds", "1/60"),)),
    **dict.fromkeys(("%", "percent"), (("of the whole", "100"),)),
    **dict.fromkeys(("m", "metres", "meters"), (("cm", "1/100"), ("mm", "1/1000"))),
    **dict.fromkeys(("rad", "radians"), (("degrees", "0.0174533"),)),
}
_IN_A_FRACTION = (("percent", "1/100"),)
_DIGITS = 6
# A value that is out of range by less than this is more likely bold tuning than another unit.
_LEAST_MISS = 2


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


def fixes_to_any(at: Value, names: list[str], is_safe: bool) -> tuple[Fix, ...]:
    return tuple(fix for name in names for fix in at.fixes_to(name, is_safe))


def suggest(at: Value, names: Names) -> tuple[list[str], tuple[Fix, ...]]:
    """The names closest to this text, and a fix for each. Only a difference in letter case has one right answer."""
    if recased := names.other_case(at.value):
        return [recased], at.fixes_to(recased, is_safe=True)
    closest = names.closest(at.value)
    return closest, fixes_to_any(at, closest, is_safe=False)


def in_another_unit(at: Value, message: str, low: float, high: float) -> Problem | None:
    """The problem, if reading the number in some other unit brings it into the range, and the schema allows that."""
    if at.value <= 0 or low / _LEAST_MISS < at.value < high * _LEAST_MISS:
        return None
    is_fraction = not at.unit and low >= 0 and high == 1
    other_units = _IN_A_FRACTION if is_fraction else _OTHER_UNITS.get(at.unit or "", ())
    for other_unit, factor in other_units:
        exact = at.exact * Fraction(factor)
        if not low <= exact <= high:
            continue
        meant = exact.numerator if exact.denominator == 1 else float(f"{float(exact):.{_DIGITS}g}")
        if at.shape.accepts(meant):
            help = f"if you meant {show(at.value)} {other_unit}, write {show(meant)}"
            unit = "seconds" if at.unit == "s" else at.unit
            help = f"the unit is {unit}: {help}" if unit else help
            return with_note(at, message, help, at.fixes_to(meant, is_safe=False))
    return None
