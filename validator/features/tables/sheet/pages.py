"""A sheet as the designer left it: its rows, and which exported row each of them is."""

import re
from collections.abc import Hashable

from validator.engine.model.wording import printable
from validator.features.tables.sheet.cells import Cell, is_same_cell, label, rounded
from validator.features.tables.sheet.layout import BaseSheet, letters


class SheetRow:
    __slots__ = (
        "base",
        "cells",
        "file",
        "is_gone",
        "is_touched",
        "lists",
        "mark",
        "model",
        "number",
        "own_name",
        "owner",
    )

    def __init__(self, number: int | None, cells: list[Cell], mark: Cell) -> None:
        self.number = number  # from 0; none if the workbook does not show it
        self.cells = cells  # in the order of the export's columns
        self.mark = mark
        self.own_name: Cell = None
        self.base: int | None = None  # the exported row that it is; none for a new one
        self.model: int | None = None  # the exported row that a new one was copied from
        self.owner: SheetRow | None = None
        self.lists: dict[int, list[SheetRow]] = {}  # the rows that it owns, by the number of their sheet
        self.is_gone = False  # it was deleted, or its owner was
        self.is_touched = False  # it, or something in its lists, is not as it was exported
        self.file = ""  # of a new entry, once that is known

    @property
    def name(self) -> str:
        """With those of its owners, as they all are now."""
        return label(self.own_name) if self.owner is None else f"{self.owner.name} / {label(self.own_name)}"

    def touch(self) -> None:
        row: SheetRow | None = self
        while row is not None and not row.is_touched:
            row.is_touched, row = True, row.owner


class EditedSheet:
    def __init__(self, sheet: BaseSheet, title: str, positions: list[int | None], rows: list[SheetRow]) -> None:
        self.sheet = sheet
        self.title = title
        self.positions = positions  # where each exported column is now, if it is still there
        self.rows = rows  # after matching, also those that are gone
        self.header_row = 0
        self.has_marks = True
        self.extras: list[str] = []  # what the designer keeps there, which is no data
        self.by_base: list[SheetRow] = []  # for each exported row, after matching
        self.orphans: list[list[Cell]] = []  # the rows that are still there, though their owners are not
        self.is_in_order = True
        self._compared = [at for at, _ in sheet.fields if positions[at] is not None]

    @classmethod
    def untouched(cls, sheet: BaseSheet, like: BaseSheet | None = None) -> "EditedSheet":
        """With the rows of `like`, or else with its own."""
        rows = [
            SheetRow(None, cells, mark) for cells, mark in zip((like or sheet).rows, (like or sheet).marks, strict=True)
        ]
        return cls(sheet, sheet.layout.name, list(range(len(sheet.layout.columns))), rows)

    def cell_name(self, row: SheetRow, at: int | None = None) -> str:
        """Such as `enemies!F4`. With no column, the cell that names the row."""
        if row.number is None:
            return sheet_name(self.title)
        candidates = (self.positions[one] for one in (at, self.sheet.layout.name_at, 0) if one is not None)
        return cell_name(self.title, row.number, next((one for one in candidates if one is not None), 0))

    def distance(self, row: SheetRow, base: int) -> int:
        """In how many fields it differs from an exported row."""
        exported = self.sheet.rows[base]
        return sum(not is_same_cell(row.cells[at], exported[at]) for at in self._compared)

    def content(self, cells: list[Cell]) -> Hashable:
        """Equal for rows that differ in no field."""
        return tuple(rounded(cells[at]) for at in self._compared)


def cell_name(title: str, row: int, column: int) -> str:
    return f"{sheet_name(title)}!{letters(column)}{row + 1}"


def sheet_name(title: str) -> str:
    return title if re.fullmatch(r"[\w.~]+", title) else f"'{printable(title)}'"
