"""A sheet as the designer left it: its rows, and which exported row each of them is."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from validator.engine.check.run import Validation
from validator.engine.data.value import Value
from validator.engine.model.values import value_at
from validator.engine.model.wording import printable
from validator.features.tables.sheet.cells import Cell, is_same_cell, label, rounded
from validator.features.tables.sheet.layout import BaseSheet, SheetColumn, letters


@dataclass(slots=True, eq=False)
class SheetRow:
    sheet: "EditedSheet"
    number: int | None  # from 0; none if the workbook does not show it
    cells: list[Cell]  # in the order of the export's columns
    mark: Cell
    base: int | None = None  # the exported row that it is; none for a new one
    model: int | None = None  # the exported row that a new one was copied from
    owner: "SheetRow | None" = None
    lists: dict["EditedSheet", list["SheetRow"]] = field(default_factory=dict)  # its rows there, even those gone
    is_gone: bool = False  # it was deleted, or its owner was
    is_touched: bool = False  # its data, or that in its lists, is not as it was exported
    file: str = ""  # of an entry; for a new one, once that is known

    @property
    def exported(self) -> list[Cell]:
        assert self.base is not None
        return self.sheet.exported.rows[self.base]

    @property
    def own_name(self) -> Cell:
        at = self.sheet.layout.name_at
        return None if at is None else self.cells[at]

    @property
    def name(self) -> str:
        """With those of its owners, as they all are now."""
        return label(self.own_name) if self.owner is None else f"{self.owner.name} / {label(self.own_name)}"

    @property
    def changed_fields(self) -> list[tuple[int, SheetColumn]]:
        exported = self.exported
        return [(at, column) for at, column in self.sheet.exported.fields if self.cells[at] != exported[at]]

    @property
    def touched_lists(self) -> list["EditedSheet"]:
        return [inner for inner, rows in self.lists.items() if any(row.is_touched for row in rows)]

    def exported_rows(self, inner: "EditedSheet") -> list["SheetRow"]:
        """Of one of its lists."""
        assert self.base is not None
        return [inner.by_base[base] for base in inner.exported.by_owner.get(self.base, ())]

    def present_rows(self, inner: "EditedSheet") -> list["SheetRow"]:
        """Of one of its lists."""
        return inner.in_order_of_data(self.lists.get(inner, []))

    def touch(self) -> None:
        row: SheetRow | None = self
        while row is not None and not row.is_touched:
            row.is_touched, row = True, row.owner


class SheetCell(NamedTuple):
    row: SheetRow
    at: int | None = None  # its column in the export; none for the cell that names the row

    def __str__(self) -> str:
        """Such as `enemies!F4`."""
        sheet = self.row.sheet
        if self.row.number is None:
            return sheet_name(sheet.title)
        candidates = (sheet.positions[at] for at in (self.at, sheet.layout.name_at, 0) if at is not None)
        position = next((one for one in candidates if one is not None), 0)
        return cell_name(sheet.title, *sheet.layout.on_page(self.row.number, position))


class BadRow(Exception):
    """What is wrong, with the name of its cell in front."""

    def __init__(self, cell: SheetCell, problem: str) -> None:
        super().__init__(f"{cell}: {problem}")


class EditedSheet:
    def __init__(self, exported: BaseSheet, title: str, positions: list[int | None]) -> None:
        self.exported = exported  # or as it was last imported
        self.layout = exported.layout
        self.title = title
        self.positions = positions  # where each exported column is now, if it is still there
        self.rows: list[SheetRow] = []
        self.header_row = 0
        self.has_marks = True
        self.has_cleared_rows = False  # which have nothing left but their marks
        self.extras: list[str] = []  # what the designer keeps there, which is no data
        self._compared = [at for at, _ in exported.fields if positions[at] is not None]

        # Matching fills these in, and adds the rows that are gone.
        self.outer: EditedSheet | None = None
        self.inner: list[EditedSheet] = []  # the sheets of its rows' lists
        self.by_base: list[SheetRow] = []  # for each exported row
        self.orphans: list[list[Cell]] = []  # the rows that are still there, though their owners are not
        self.unsure_owners: set[SheetRow] = set()  # in whose lists it is only a guess which row is which
        self.is_in_order = True

    @classmethod
    def untouched(cls, exported: BaseSheet, like: BaseSheet | None = None) -> "EditedSheet":
        """With the rows of `like`, or else with those that were exported."""
        sheet = cls(exported, exported.layout.name, positions=list(range(len(exported.layout.columns))))
        like = like or exported
        sheet.rows = [SheetRow(sheet, None, cells, mark) for cells, mark in zip(like.rows, like.marks, strict=True)]
        return sheet

    @cached_property
    def keys_without_cells(self) -> list[str]:
        """The key of an entry's id, which a rename changes and a merge does not."""
        ways = [*(column.keys for _, column in self.exported.fields), *(inner.layout.keys for inner in self.inner)]
        shown = {keys[:1] for keys in ways}
        return [key for key in self.layout.key_order if (key,) not in shown]

    @cached_property
    def by_exported_id(self) -> dict[Cell, list[SheetRow]]:
        """The data may have had an id twice."""
        rows: dict[Cell, list[SheetRow]] = {}
        for row in self.by_base:
            rows.setdefault(row.exported[0], []).append(row)
        return rows

    def records_in(self, validation: Validation) -> list[Value]:
        """All that the data has now of the kind that it shows."""
        table, keys = self.layout.table, self.layout.keys
        if self.outer is not None:
            holders = (one for one in self.outer.records_in(validation) if isinstance(value_at(one.value, keys), list))
            return [element for holder in holders for element in holder.descend(keys)]
        if not self.layout.is_of_settings:
            return [entry.record for entry in validation.index.entries(table)]
        document = validation.dataset.documents.get(table)
        return [] if document is None or document.source.faults else [Value.root(document)]

    def in_order_of_data(self, rows: list[SheetRow]) -> list[SheetRow]:
        """Without those that are gone. Sorting a sheet reorders nothing, and then new rows go last."""
        present = [row for row in rows if not row.is_gone]
        last = len(self.exported.rows)
        return present if self.is_in_order else sorted(present, key=lambda row: last if row.base is None else row.base)

    def differences(self, row: SheetRow, base: int) -> int:
        """In how many fields it differs from an exported row."""
        exported = self.exported.rows[base]
        if row.cells is exported:
            return 0
        return sum(not is_same_cell(row.cells[at], exported[at]) for at in self._compared)

    def content(self, cells: list[Cell]) -> tuple[Hashable, ...]:
        """Equal for rows that differ in no field."""
        return tuple(rounded(cells[at]) for at in self._compared)


def cell_name(title: str, row: int, column: int) -> str:
    return f"{sheet_name(title)}!{letters(column)}{row + 1}"


def sheet_name(title: str) -> str:
    return title if re.fullmatch(r"[\w.~]+", title) else f"'{printable(title)}'"
