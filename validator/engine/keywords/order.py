"""`x-order`: the values of some keys, or the numbers in a list, never decrease."""

from collections.abc import Iterator
from itertools import pairwise

from validator.engine.data.column import Column
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Check, Inspection, Keyword, is_list_of, is_name, undeclared_key
from validator.engine.keywords.ledger import EnginePage, KeywordRule, Precedence
from validator.engine.keywords.messages import name_of
from validator.engine.model.values import Json, is_number
from validator.engine.model.wording import code, listed, show
from validator.engine.schema.node import Node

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
        if node.keywords[ORDER] is True:
            yield from _falling_elements(inspection, column.only(list))
            continue
        for keys in node.keywords[ORDER]:
            for low, high in _swapped(column.only(dict), keys):
                if not inspection.ledger.has_failed(low):
                    message = f"{code(high.step)} is {high}, below {code(low.step)}, which is {low}"
                    help = f"use {show(low.value)} or more, or lower {code(low.step)}"
                    yield Problem(high, message, related=[low], help=help)


def _falling_elements(inspection: Inspection, arrays: Column) -> Iterator[Problem]:
    for index, array in enumerate(arrays.values):
        positions = [position for position, element in enumerate(array) if is_number(element)]
        for before, after in pairwise(positions):
            if array[before] > array[after] and not inspection.ledger.has_failed(low := arrays.at(index)[before]):
                high = arrays.at(index)[after]
                message = f"{name_of(high)} is {high}, below the one before it, which is {low}"
                yield Problem(high, message, related=[low], help=f"use {show(low.value)} or more, or swap the two")


def _swapped(records: Column, keys: list[str]) -> Iterator[tuple[Value, Value]]:
    for index, record in enumerate(records.values):
        for low_key, high_key in pairwise([key for key in keys if record.get(key) is not None]):
            low, high = record[low_key], record[high_key]
            are_comparable = (is_number(low) and is_number(high)) or type(low) is type(high) is str
            if are_comparable and low > high:
                yield records.at(index)[low_key], records.at(index)[high_key]


def _is_well_formed(orders: Json) -> bool:
    return orders is True or is_list_of(orders, lambda keys: is_list_of(keys, is_name, least=2))


def _misuse(node: Node) -> str | None:
    orders = node.keywords[ORDER]
    if orders is not True:
        if not node.may_be("object"):
            return f"{code(ORDER)} with keys does nothing on array values; put it on `items`"
        return undeclared_key(node, [key for keys in orders for key in keys])
    if not node.may_be("array"):
        return f"on an object, {code(ORDER)} must look like {KEYWORD.example}"
    for other in node.unconditional:
        if other.items and not other.prefix_items and not other.items.may_be("number", "integer"):
            types = [name for element in other.items.unconditional for name in element.types]
            return f"{code(ORDER)} does nothing on a list of {listed(types, 'or')} values"
    return None


KEYWORD = Keyword(
    example='[["min", "max"]]',
    says="In each list of keys, no value is below the one before it. On an array of numbers, write `true`.",
    is_well_formed=_is_well_formed,
    types=("object", "array"),
    misuse=_misuse,
    checks=(Check(OUT_OF_ORDER, _out_of_order),),
)
