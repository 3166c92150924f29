"""The parts that the messages of many keywords are made of."""

from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.model.findings import Fix
from validator.engine.model.similar import Names
from validator.engine.model.wording import code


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
