"""Remembers a workbook as it was last imported, so that a designer can go on working in it.

An import never writes to the workbook, which is usually open. The receipt is kept in the user's own settings folder.
Without one, an import compares with the export, and a cell that was changed a second time is a conflict.
"""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from validator.engine.check.run import Validation
from validator.features.tables.sheet.baseline import IdChange, WorkbookBase, packed, unpacked
from validator.features.tables.sheet.layout import BaseSheet
from validator.features.tables.sheet.pages import EditedSheet, SheetRow
from validator.project import trust
from validator.project.project import Project
from validator.project.writing import write_atomically


class LastImport(NamedTuple):
    data: str  # the digest of the data that the import left
    baseline: WorkbookBase


def data_digest(validation: Validation) -> str:
    files = [(document.name, document.source.sha256) for document in validation.dataset.written]
    return hashlib.sha256(ascii(files).encode()).hexdigest()


def find_last_import(workbook: str, project: Project, export: WorkbookBase) -> LastImport | None:
    try:
        digest, _, rest = _path_for(workbook, project).read_bytes().partition(b"\n")
        receipt = LastImport(digest.decode(), unpacked(rest))
    except (OSError, ValueError):
        return None
    return receipt if receipt.baseline.stamp == export.stamp else None


def keep_last_import(workbook: str, project: Project, receipt: LastImport) -> None:
    write_atomically(str(_path_for(workbook, project)), f"{receipt.data}\n".encode() + packed(receipt.baseline))


def as_imported(pages: list[EditedSheet], base: WorkbookBase, renames: list[IdChange]) -> WorkbookBase:
    sheets = []
    rows_of = list(map(_in_the_order_of_the_data, pages))
    for page, rows in zip(pages, rows_of, strict=True):
        old, outer = page.sheet, page.sheet.layout.outer
        numbers = {} if outer is None else {row: number for number, row in enumerate(rows_of[outer])}
        files = (row.file if row.base is None else old.files[row.base] for row in rows)
        origins = (old.origins[row.base] if old.origins and row.base is not None else row.base for row in rows)
        sheets.append(
            BaseSheet(
                old.layout,
                rows=[row.cells for row in rows],
                marks=[row.mark for row in rows],
                owners=[numbers[row.owner] for row in rows if row.owner],
                files=list(files) if outer is None else [],
                origins=list(origins),
                orphans=page.orphans,
            )
        )
    return base._replace(sheets=sheets, renames=renames)


def _in_the_order_of_the_data(page: EditedSheet) -> list[SheetRow]:
    rows = page.rows if page.is_in_order else [*page.by_base, *(row for row in page.rows if row.base is None)]
    return [row for row in rows if not row.is_gone]


def _path_for(workbook: str, project: Project) -> Path:
    """One for each workbook and place that it is imported to, which the next import replaces."""
    paths = (workbook, project.setup.data_folder, project.setup.choices.overrides)
    places = [path and os.path.normcase(os.path.realpath(path)) for path in paths]
    return trust.answers_file().with_name("imports") / hashlib.sha256(ascii(places).encode()).hexdigest()[:32]
