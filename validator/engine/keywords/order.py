"""`x-order`: the values of some keys never decrease."""

from collections.abc import Iterator
from itertools import pairwise

from validator.engine.data.column import Column
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Check, Inspection, Keyword, is_list_of, is_name, undeclared_key
from validator.engine.keywords.ledger import KeywordRule, Precedence
from validator.engine.model.manual import EnginePage
from validator.engine.model.values import is_number
from validator.engine.model.wording import code, show

ORDER = "x-order"

OUT_OF_ORDER = KeywordRule(
    "out-of-order",
    Precedence.RELATION,
    EnginePage(
        group="Links",
        finds="A value is below the one that `x-order` puts before it.",
        why="A range with its ends swapped holds nothing, or throws when the game draws from it.",
        schema='{"x-order": [["min", "max"]]}',
        bad='{"min": 9, "max": 3}',
        good='{"min": 3, "max": 9}',
    ),
)


def _out_of_order(inspection: Inspection) -> Iterator[Problem]:
    for node, column in inspection.columns(ORDER):
        for keys in node.keywords[ORDER]:
            for low, high in _swapped(column.only(dict), keys):
                if not inspection.has_failed(low):
                    message = f"{code(high.step)} is {high}, below {code(low.step)}, which is {low}"
                    help = f"use {show(low.value)} or more, or lower {code(low.step)}"
                    yield Problem(high, message, related=[low], help=help)


def _swapped(records: Column, keys: list[str]) -> Iterator[tuple[Value, Value]]:
    for index, record in enumerate(records.values):
        for low_key, high_key in pairwise([key for key in keys if record.get(key) is not None]):
            low, high = record[low_key], record[high_key]
            are_comparable = (is_number(low) and is_number(high)) or type(low) is type(high) is str
            if are_comparable and low > high:
                yield records.at(index)[low_key], records.at(index)[high_key]


KEYWORD = Keyword(
    example='[["min", "max"]]',
    says="In each list of keys, no value is below the one before it.",
    is_well_formed=lambda orders: is_list_of(orders, lambda keys: is_list_of(keys, is_name, least=2)),
    types=("object",),
    misuse=lambda node: undeclared_key(node, [key for keys in node.keywords[ORDER] for key in keys]),
    checks=(Check(OUT_OF_ORDER, _out_of_order),),
)
