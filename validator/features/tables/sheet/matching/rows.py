"""Matches each sheet in turn, and notes which rows are changed or gone."""

from collections.abc import Hashable
from itertools import pairwise

from validator.engine.model.wording import code, show
from validator.features.tables.sheet.cells import is_same_cell, label
from validator.features.tables.sheet.matching.elements import Elements
from validator.features.tables.sheet.matching.entries import Entries
from validator.features.tables.sheet.pages import EditedSheet, SheetRow


def match(pages: list[EditedSheet]) -> list[str]:
    """Fills in the rows, and returns the problems. A list's rows are matched only if all before them have none."""
    problems: list[str] = []
    unsettled: set[int | None] = set()
    for number, page in enumerate(pages):
        outer = page.sheet.layout.outer
        if outer in unsettled:
            unsettled.add(number)
            continue
        found = Entries(page).match() if outer is None else Elements(page, pages[outer]).match()
        found = found or _settle(page, number, None if outer is None else pages[outer])
        if not found and any(other.sheet.layout.outer == number for other in pages):
            found = _repeated_names(page)
        problems += found
        unsettled |= {number} if found else set()
    return problems


def _settle(page: EditedSheet, number: int, outer: EditedSheet | None) -> list[str]:
    sheet, name_at, problems = page.sheet, page.sheet.layout.name_at, []
    missing = [at for at, position in enumerate(page.positions) if position is None]
    kept = {row.base: row for row in page.rows if row.base is not None}
    page.is_in_order = all(one < other for one, other in pairwise(kept))
    for row in page.rows:
        row.own_name = None if name_at is None else row.cells[name_at]
        like = row.model if row.base is None else row.base
        if like is not None and row.cells is not sheet.rows[like]:
            exported = sheet.rows[like]
            row.cells = [
                old if at in missing or is_same_cell(cell, old) else cell
                for at, (cell, old) in enumerate(zip(row.cells, exported, strict=True))
            ]
        is_changed = row.base is None or row.cells != sheet.rows[row.base]
        if row.owner and row.owner.is_gone:
            row.is_gone = True
            page.orphans.append(row.cells)
            if row.base is None or page.distance(row, row.base):
                name = code(label(row.cells[0]))
                problems.append(f"{page.cell_name(row, 0)}: this row is changed or new, but {name} is deleted")
        elif is_changed:
            row.touch()
    for base in range(len(sheet.rows)):
        if base not in kept:
            gone = kept[base] = SheetRow(None, sheet.rows[base], sheet.marks[base])
            gone.base, gone.is_gone = base, True
            gone.owner = outer.by_base[sheet.owners[base]] if outer else None
            gone.touch()
            page.rows.append(gone)
    page.by_base = [kept[base] for base in range(len(sheet.rows))]
    for row in page.rows:
        if row.owner:
            row.owner.lists.setdefault(number, []).append(row)
    return problems


def _repeated_names(page: EditedSheet) -> list[str]:
    """Of a sheet whose rows have lists: those could not say which of two rows they belong to."""
    at = page.sheet.layout.name_at
    if at is None or all(row.base is not None for row in page.rows):
        return []
    first: dict[Hashable, SheetRow] = {}
    problems = []
    for row in sorted((row for row in page.rows if not row.is_gone), key=lambda row: row.base is None):
        other = first.setdefault((row.owner, label(row.cells[at])), row)
        if other is not row and row.base is None and row.cells[at] is not None:
            problems.append(f"{page.cell_name(row)}: {page.cell_name(other)} is {show(row.cells[at])} too; change one")
    return problems
