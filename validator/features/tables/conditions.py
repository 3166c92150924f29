"""`--where`: conditions such as `tier=2` or `maxHp>50`."""

import json
import operator
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from validator.engine.data.value import Value
from validator.engine.model.errors import ToolError
from validator.engine.model.values import ABSENT, Json, is_number
from validator.engine.model.wording import as_json, code
from validator.features.tables.grid import dig

_ORDERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Condition(NamedTuple):
    key: str  # dotted where nested
    sign: str
    text: str

    def holds_for(self, value: Json) -> bool:
        """A list is equal to each of its elements."""
        if self.sign in _ORDERS:
            return is_number(value) and _ORDERS[self.sign](value, float(self.text))
        is_equal = value is not ABSENT and any(map(self._is, value if isinstance(value, list) else [value]))
        return is_equal == (self.sign == "=")

    def _is(self, value: Json) -> bool:
        if is_number(value):
            return bool(_as_number(self.text) == value)
        return self.text in (value, as_json(value))


def parse_conditions(arguments: Iterable[str]) -> list[Condition]:
    conditions = []
    for argument in arguments:
        found = re.fullmatch(r"\s*([^=!<>]+?)\s*(==?|!=|<=?|>=?)\s*(.*)", argument, re.S)
        if found is None or (found[2] in _ORDERS and _as_number(found[3]) is None):
            raise ToolError(f"--where takes KEY=VALUE or KEY!=VALUE, or a number after < or >; not {code(argument)}")
        conditions.append(Condition(key=found[1], sign=found[2].replace("==", "="), text=found[3]))
    return conditions


def nearest_value(place: Value, key: str) -> Json:
    """Of the innermost record around a place that has the key."""
    outer: Value | None = place
    while outer is not None:
        if (value := dig(outer.value, key)) is not ABSENT:
            return value
        outer = outer.parent
    return ABSENT


def _as_number(text: str) -> float | None:
    try:
        number: float = json.loads(text)
    except ValueError:
        return None
    return number if is_number(number) else None
