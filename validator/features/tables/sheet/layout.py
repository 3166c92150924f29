"""A sheet as it was exported: what each column stands for, and what each row held."""

import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from validator.engine.model.values import Json, value_at
from validator.features.tables.sheet.cells import Cell, CellForm, label, to_cell

MARK_HEADER = "(row)"  # of the hidden column that says which row is which, wherever it is moved and whatever its id
TEXT = CellForm(frozenset(["string"]), is_name=True)


class ColumnRole(StrEnum):
    ID = "id"  # of an entry, wherever that is written
    OWNER = "owner"  # on the sheet of a list: the row that the list is in
    NUMBER = "number"  # names an element that has no name, for the rows of its own lists
    FILE = "home"  # the list that an entry is in, where its table has several; workbooks store this value
    FIELD = "field"
    GATE = "gate"


class SheetColumn(NamedTuple):
    header: str
    role: ColumnRole
    form: CellForm = TEXT
    keys: tuple[str, ...] = ()  # of a field: the way from the record to its value
    refers_to: tuple[str, ...] = ()


class SheetLayout(NamedTuple):
    name: str
    table: str  # or the name of a file of settings
    columns: list[SheetColumn]
    name_at: int | None  # the column that tells its rows apart
    key_order: list[str]  # for a new record
    is_local: bool = False  # the table is
    outer: int | None = None  # of a list's sheet: the number of its owners' sheet
    keys: tuple[str, ...] = ()  # and the way from an owner to the list
    is_always_there: bool = False  # every owner has the list, even if that is empty
    is_of_settings: bool = False

    @property
    def is_turned(self) -> bool:
        """A file of settings is a table of one row. Its sheet shows that row as a column, and so each key as a row."""
        return self.is_of_settings and self.outer is None

    def on_page(self, row: int, column: int) -> tuple[int, int]:
        return (column, row) if self.is_turned else (row, column)


@dataclass
class BaseSheet:
    """The lists have one member for each row."""

    layout: SheetLayout
    rows: list[list[Cell]]
    marks: list[Cell]
    owners: list[int]  # of a list's rows
    files: list[str]  # of a table's rows
    origins: list[int | None] | None = None  # as it was last imported: which row of the export each is, if any
    orphans: list[list[Cell]] = field(default_factory=list)  # and the rows that it had though their owners were gone

    @cached_property
    def fields(self) -> list[tuple[int, SheetColumn]]:
        return [(at, column) for at, column in enumerate(self.layout.columns) if column.role is ColumnRole.FIELD]

    @cached_property
    def by_mark(self) -> dict[Cell, list[int]]:
        rows: dict[Cell, list[int]] = {}
        for number, mark in enumerate(self.marks):
            rows.setdefault(mark, []).append(number)
        rows.pop(None, None)
        return rows

    @cached_property
    def by_owner(self) -> dict[int, list[int]]:
        rows: dict[int, list[int]] = {}
        for number, owner in enumerate(self.owners):
            rows.setdefault(owner, []).append(number)
        return rows

    def position_of(self, role: ColumnRole) -> int | None:
        return next((at for at, column in enumerate(self.layout.columns) if column.role is role), None)

    def field_cells(self, record: Json) -> list[Cell]:
        return [to_cell(value_at(record, column.keys), column.form) for _, column in self.fields]


def full_name(layout: SheetLayout, cells: list[Cell]) -> str:
    """What the rows of this row's own lists call it, such as `rusher / lunge`."""
    name = "" if layout.name_at is None else label(cells[layout.name_at])
    return name if layout.outer is None or not name else f"{label(cells[0])} / {name}"


def plain_header(header: object) -> str:
    """The same however it was typed again: `Max HP` is `maxHp`."""
    return "".join(unicodedata.normalize("NFKC", str(header)).split()).casefold()


def letters(number: int) -> str:
    """A for 0, and AA for 26."""
    return (letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)
