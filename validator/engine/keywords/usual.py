"""`x-usual`: outside this range a number is allowed, but is probably a slip."""

from collections.abc import Iterator

from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Check, Inspection, Keyword, is_list_of
from validator.engine.keywords.ledger import EnginePage, KeywordRule, Precedence
from validator.engine.keywords.messages import in_another_unit, name_of, with_note
from validator.engine.model.findings import Severity
from validator.engine.model.values import Json, is_number
from validator.engine.model.wording import show

USUAL = "x-usual"
UNUSUAL_VALUE = KeywordRule(
    "unusual-value",
    Precedence.ADVICE,
    EnginePage(
        group="Shape",
        finds="A number is allowed, but is outside its `x-usual` range.",
        why="It is probably a slip, such as milliseconds in a field of seconds, which the game would use as it stands.",
        schema='{"properties": {"dash": {"x-usual": [0.05, 1], "x-unit": "s"}}}',
        bad='{"dash": 180}',
        good='{"dash": 0.18}',
    ),
    severity=Severity.WARNING,
)


def _is_well_formed(ends: Json) -> bool:
    return is_list_of(ends, is_number) and len(ends) == 2 and ends[0] <= ends[1]


def _unusual_values(inspection: Inspection) -> Iterator[Problem]:
    for node, column in inspection.first_choices(USUAL):
        low, high = node.keywords[USUAL]
        numbers = column.only(int, float)
        if numbers.values and (min(numbers.values) < low or max(numbers.values) > high):
            for at in numbers.where([not low <= number <= high for number in numbers.values]).places():
                yield _problem(at, low, high)


def _problem(at: Value, low: float, high: float) -> Problem:
    usual = show(high, at.unit) if low == high else f"{show(low)} to {show(high, at.unit)}"
    message = f"{name_of(at)} is {at}, but is usually {usual}"
    help = "look for a slip, such as a lost decimal point or a digit too many"
    return in_another_unit(at, message, low, high) or with_note(at, message, help)


KEYWORD = Keyword(
    example="[0.05, 1]",
    says="Outside this range, ends included, the number is allowed but gets a warning, as it is probably a slip.",
    is_well_formed=_is_well_formed,
    types=("number", "integer"),
    checks=(Check(UNUSUAL_VALUE, _unusual_values),),
)
