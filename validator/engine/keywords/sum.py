"""`x-sum`: the elements of a list, or one key of each, add up to a given total."""

from collections.abc import Iterator
from decimal import Decimal, localcontext

from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Check, Inspection, Keyword, is_name, undeclared_key
from validator.engine.keywords.ledger import EnginePage, KeywordRule, Precedence
from validator.engine.keywords.messages import name_of, with_note
from validator.engine.model.values import Json, is_number
from validator.engine.model.wording import code, shorten
from validator.engine.schema.node import Node

SUM = "x-sum"
_DIGITS = 700  # from the largest double to the smallest, so that no sum is ever rounded

WRONG_SUM = KeywordRule(
    "wrong-sum",
    Precedence.RELATION,
    EnginePage(
        group="Links",
        finds="The elements of a list, or one key of each, do not add up to the total in `x-sum`.",
        why="Chances that fall short leave a roll with no outcome, and those that run over cut the last ones off.",
        schema='{"x-sum": {"key": "chance", "equals": 100}}',
        bad='[{"chance": 70}, {"chance": 20}]',
        good='[{"chance": 70}, {"chance": 30}]',
    ),
)


def _is_well_formed(setting: Json) -> bool:
    return (
        isinstance(setting, dict)
        and is_number(setting.get("equals"))
        and ("key" not in setting or is_name(setting["key"]))
        and setting.keys() <= {"key", "equals"}
    )


def _misuse(node: Node) -> str | None:
    key = node.keywords[SUM].get("key")
    wanted = {"object"} if key else {"number", "integer"}
    if node.items and not node.items.may_be(*wanted):
        return "`x-sum` adds up numbers, or with `key` a number of each object; these elements are neither"
    return undeclared_key(node.items, [key]) if node.items and key else None


def _wrong_sums(inspection: Inspection) -> Iterator[Problem]:
    for node, column in inspection.columns(SUM):
        key, wanted = node.keywords[SUM].get("key"), Decimal(repr(node.keywords[SUM]["equals"]))
        arrays = column.only(list)
        for index, array in enumerate(arrays.values):
            total = _total(terms_of(array, key))
            if total != wanted and not _has_a_bad_term(arrays.at(index), key, inspection):
                yield _problem(arrays.at(index), key, total, wanted)


def terms_of(array: list[Json], key: str | None) -> list[Json]:
    return [element.get(key, 0) if key and type(element) is dict else element for element in array]


def _total(terms: list[Json]) -> Decimal | None:
    """Of the decimals as they were written, so that ten times 0.1 is 1. None if a term is no number."""
    if not all(map(is_number, terms)):
        return None
    with localcontext(prec=_DIGITS):
        return sum((Decimal(repr(term)) for term in terms), Decimal(0))


def _has_a_bad_term(array: Value, key: str | None, inspection: Inspection) -> bool:
    """Then that is the mistake, and the sum will change when it is put right."""
    for element in array:
        if inspection.ledger.has_failed(element):
            return True
        if key and isinstance(element.value, dict):
            term = element.get(key)
            is_bad = inspection.ledger.has_wrong_keys(element) if term is None else inspection.ledger.has_failed(term)
            if is_bad:
                return True
    return False


def _problem(array: Value, key: str | None, total: Decimal | None, wanted: Decimal) -> Problem:
    terms = f"the {code(key)} values in {name_of(array)}" if key else f"the numbers in {name_of(array)}"
    if total is None:
        return with_note(array, f"{terms} must add up to {_plain(wanted)}, but one of them is not a number")
    with localcontext(prec=_DIGITS):
        help = f"add {_plain(wanted - total)}" if total < wanted else f"take away {_plain(total - wanted)}"
    return with_note(array, f"{terms} add up to {_plain(total)}, but must add up to {_plain(wanted)}", help)


def _plain(number: Decimal) -> str:
    text = f"{number:f}"
    return shorten(text.rstrip("0").removesuffix(".") if "." in text else text)


KEYWORD = Keyword(
    example='{"key": "chance", "equals": 100}',
    says="The elements, or that key of each, add up to this, in exact decimals. An absent key counts as 0.",
    is_well_formed=_is_well_formed,
    types=("array",),
    misuse=_misuse,
    checks=(Check(WRONG_SUM, _wrong_sums),),
)
