"""Remembers a workbook as it was last imported, so that a designer can go on working in it.

An import never writes to the workbook, which is usually open, but to a file in the user's own settings folder.
Without that, an import compares with the export, and a cell that was changed a second time is a conflict.
"""

import hashlib
import os
from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

from validator.engine.check.run import Validation
from validator.engine.model.wording import code
from validator.features.tables.sheet.baseline import WorkbookBase, packed, unpacked
from validator.features.tables.sheet.cells import Cell, is_same_cell, label
from validator.features.tables.sheet.edited import EditedSheet, SheetCell
from validator.features.tables.sheet.layout import BaseSheet
from validator.project import trust
from validator.project.project import Project
from validator.project.writing import write_atomically


class LastImport(NamedTuple):
    data: str  # the digest of the data that the import left
    base: WorkbookBase


def data_digest(validation: Validation) -> str:
    files = [(document.name, document.source.sha256) for document in validation.dataset.written]
    return hashlib.sha256(ascii(files).encode()).hexdigest()


def find_last_import(workbook: str, project: Project, export: WorkbookBase) -> LastImport | None:
    try:
        digest, _, rest = _path_for(workbook, project).read_bytes().partition(b"\n")
        last = LastImport(digest.decode(), unpacked(rest))
    except (OSError, ValueError):
        return None
    return last if last.base.stamp == export.stamp else None


def keep_last_import(workbook: str, project: Project, last: LastImport) -> None:
    write_atomically(str(_path_for(workbook, project)), f"{last.data}\n".encode() + packed(last.base))


def _path_for(workbook: str, project: Project) -> Path:
    """One for each workbook and place that it is imported to, which the next import replaces."""
    paths = (workbook, project.setup.data_folder, project.setup.choices.overrides)
    places = [path and os.path.normcase(os.path.realpath(path)) for path in paths]
    return trust.answers_file().with_name("imports") / hashlib.sha256(ascii(places).encode()).hexdigest()[:32]


def as_imported(sheets: list[EditedSheet]) -> list[BaseSheet]:
    """Without their files, which for new entries are known only afterwards."""
    rows_of = {sheet: sheet.in_order_of_data(sheet.rows) for sheet in sheets}
    imported = []
    for sheet, rows in rows_of.items():
        old = sheet.exported
        numbers = {} if sheet.outer is None else {row: number for number, row in enumerate(rows_of[sheet.outer])}
        origins = (old.origins[row.base] if old.origins and row.base is not None else row.base for row in rows)
        imported.append(
            BaseSheet(
                old.layout,
                rows=[row.cells for row in rows],
                marks=[row.mark for row in rows],
                owners=[numbers[row.owner] for row in rows if row.owner],
                files=[],
                origins=list(origins),
                orphans=sheet.orphans,
            )
        )
    return imported


class Reversals:
    """What is as it was exported again may undo an earlier import, or be in a copy that never had that change."""

    def __init__(self, sheets: list[EditedSheet], export: WorkbookBase) -> None:
        self._exports = dict(zip(sheets, export.sheets, strict=True))
        self._removed: dict[EditedSheet, set[Hashable]] = {}
        self.are_possible = any(sheet.exported.origins is not None for sheet in sheets)

    def doubt_about(self, cell: SheetCell) -> str | None:
        """For a cell that has changed since the last import, or a row that has come or gone."""
        row, at = cell
        origins = row.sheet.exported.origins
        if origins is None:
            return None
        origin = None if row.base is None else origins[row.base]
        if row.base is None and _identity(row.sheet, row.cells) in self._removed_from(row.sheet):
            done = "removed this row"
        elif row.is_gone and origin is None:
            done = f"added {'a row of ' if row.owner else ''}{code(label(row.cells[0]))}"
        elif (
            at is not None
            and origin is not None
            and is_same_cell(row.cells[at], self._exports[row.sheet].rows[origin][at])
        ):
            done = "changed this"
        else:
            return None
        return f"an earlier import {done}, and the workbook is as it was exported again, as another copy of it would be"

    def _removed_from(self, sheet: EditedSheet) -> set[Hashable]:
        if sheet not in self._removed:
            rows, kept = self._exports[sheet].rows, set(sheet.exported.origins or ())
            self._removed[sheet] = {_identity(sheet, cells) for at, cells in enumerate(rows) if at not in kept}
        return self._removed[sheet]


def _identity(sheet: EditedSheet, cells: list[Cell]) -> Hashable:
    """A row's name with its owner's; or if it has no name, all of it."""
    at = sheet.layout.name_at
    return (cells[0], sheet.content(cells)) if at is None else tuple(cells[: at + 1])
