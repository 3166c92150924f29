"""`x-index`: this integer equals its record's position in the list."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from validator.engine.data.naming import INDEX
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Check, Inspection, Keyword
from validator.engine.keywords.ledger import EnginePage, KeywordRule, Precedence
from validator.engine.model.wording import code, count

WRONG_INDEX = KeywordRule(
    "wrong-index",
    Precedence.RELATION,
    EnginePage(
        group="Links",
        finds="A number with `x-index` is not its record's position in the list.",
        why="The game looks the record up by its position, and so gets another one.",
        schema='{"items": {"properties": {"id": {"x-index": true}}}}',
        bad='[null, {"id": 2}, {"id": 3}]',
        good='[null, null, {"id": 2}, {"id": 3}]',
    ),
)


def _wrong_indexes(inspection: Inspection) -> Iterator[Problem]:
    """The records that one insertion or removal has shifted are one mistake."""
    for numbers in _by_list(inspection):
        shifts = [(position, numbers[position].value - position) for position in sorted(numbers)]
        for is_shifted, stretch in groupby(shifts, lambda pair: pair[1] != 0):
            if is_shifted:
                by_shift: dict[float, list[int]] = {}
                for position, shift in stretch:
                    by_shift.setdefault(shift, []).append(position)
                yield from (_problem(numbers[first], first, len(later)) for first, *later in by_shift.values())


def _by_list(inspection: Inspection) -> Iterable[dict[int, Value]]:
    """By position. The records of one list may be in several columns, one for each branch of a union."""
    lists: dict[tuple[object, ...], dict[int, Value]] = {}
    for _, column in inspection.columns(INDEX):
        for number in column.only(int, float).places():
            record = number.parent
            if record is None or record.parent is None or not isinstance(record.step, int) or type(number.step) is int:
                reason = f"{code(INDEX)} is on a value that is no key of a list's record"
                inspection.not_checked(WRONG_INDEX.name, reason)
            elif number.document.is_thinned:
                inspection.not_checked(WRONG_INDEX.name, f"entries of {number.file} were replaced by another file's")
            elif not inspection.ledger.has_failed(number):
                lists.setdefault((number.file, record.parent.steps, number.step), {})[record.step] = number
    return lists.values()


def _problem(number: Value, position: int, later: int) -> Problem:
    message = f"{code(number.step)} is {number}, but its record is at position {position}, counted from 0"
    if not later:
        return Problem(number, message, help=f"write {position}, or move the record to position {number}")
    message += f"; the same shift has moved {count(later, 'later record')}"
    if number.value > position:
        return Problem(number, message, help="put back what was removed before it, or `null` in its place")
    return Problem(number, message, help="move what was inserted before it to the end of the list")


KEYWORD = Keyword(
    example="true",
    says="The number equals its record's position in the list, counted from 0. Edits and merges keep that so.",
    is_well_formed=lambda setting: setting is True,
    types=("integer", "number"),
    checks=(Check(WRONG_INDEX, _wrong_indexes),),
)
