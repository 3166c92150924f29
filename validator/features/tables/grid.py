"""Records side by side, with a value in each cell; and the `--where` conditions that choose among them."""

import json
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from validator.engine.data.entry import entry_at
from validator.engine.data.value import Value
from validator.engine.model.errors import ToolError
from validator.engine.model.report import GateResult
from validator.engine.model.similar import hint
from validator.engine.model.values import ABSENT, Json, is_number, value_at
from validator.engine.model.wording import as_json, code, listed
from validator.features.tables.columns import (
    GateColumn,
    KeyColumn,
    arranged,
    id_key_of,
    ids_among,
    key_columns,
    samples_of,
)

_ORDERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Grid:
    """The first column names each record: by its id, or by its place if not all of them have one."""

    def __init__(self, records: list[Value], gates: Sequence[GateResult]) -> None:
        self.records = records
        columns = key_columns(samples_of(records))
        entries = [entry for entry in map(entry_at, records) if entry]
        self.are_entries = len(entries) == len(records)
        if self.are_entries:
            self.first, _, columns = ids_among(columns, entries, map(id_key_of, entries))
            self._names = [entry.key.id if entry.definition.is_key else entry.definition.value for entry in entries]
        else:
            self.first = "(place)" if any(column.name == "place" for column in columns) else "place"
            self._names = [record.subject.standalone(record.file) for record in records]
        self.columns: dict[str, KeyColumn | GateColumn] = {}
        for column in arranged(columns, records, gates):
            name, number = column.name, 1
            while name in self.columns:  # as the key `a.b` and the key `b` in `a` would be
                number += 1
                name = f"{column.name} ({number})"
            self.columns[name] = column

    @property
    def names(self) -> list[str]:
        return [self.first, *self.columns]

    def cells(self, name: str) -> list[Json] | None:
        """One for each record, with `ABSENT` for no value. The name may also lead into a column that holds objects."""
        column = self.columns.get(name)
        if name == self.first:
            return self._names
        if isinstance(column, GateColumn):
            return [result.value if result else ABSENT for result in column.results]
        cells = [value_at(record.value, column.keys if column else tuple(name.split("."))) for record in self.records]
        return cells if column or has_values(cells) else None

    def is_made_up(self, name: str) -> bool:
        """Whether this is `place` or `value`, which are no names in the data."""
        column = self.columns.get(name)
        return (name == self.first and not self.are_entries) or (isinstance(column, KeyColumn) and not column.keys)


def has_values(cells: list[Json]) -> bool:
    return any(cell is not ABSENT for cell in cells)


def no_such_column(option: str, name: str, names: list[str]) -> ToolError:
    return ToolError(f"{option}: there is no column {code(name)}{hint(name, names) or f'; there are {listed(names)}'}")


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


def which_meet(conditions: list[Condition], values: list[Value], gates: Sequence[GateResult]) -> list[int]:
    """The indexes of the values for which all hold."""
    chosen = list(range(len(values)))
    for condition in conditions:
        cells = _nearest_cells(condition.key, values, gates)
        chosen = [index for index in chosen if condition.holds_for(cells[index])]
    return chosen


def _nearest_cells(name: str, values: list[Value], gates: Sequence[GateResult]) -> list[Json]:
    """From the columns of the values themselves, or else from those of the nearest records around them."""
    names: list[str] = []
    last_resort = None
    for around in _outwards(values):
        records = {(record.file, record.steps): record for record in around}
        grid = Grid(list(records.values()), gates)
        names += grid.names
        if (found := grid.cells(name)) is None:
            continue
        by_place = dict(zip(records, found, strict=True))
        cells = [by_place[record.file, record.steps] for record in around]
        if has_values(cells) and not grid.is_made_up(name):
            return cells
        last_resort = last_resort or cells
    if last_resort is None:
        raise no_such_column("--where", name, list(dict.fromkeys(names)))
    return last_resort


def _outwards(values: list[Value]) -> Iterator[list[Value]]:
    """These values, and then for each of them the record around it, and so on."""
    yield values
    while any(value.parent is not None for value in values):
        values = [value if value.parent is None else value.parent for value in values]
        if any(isinstance(value.value, dict) or value.subject.entry for value in values):
            yield values


def _as_number(text: str) -> float | None:
    try:
        number: float = json.loads(text)
    except ValueError:
        return None
    return number if is_number(number) else None
