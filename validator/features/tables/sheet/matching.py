"""Reads which exported row each row of a workbook is, which are new, and which are gone. It reads no data.

A row's hidden mark follows it when it is sorted or renamed, and is copied with it. But a mark may be missing, or may
have stayed behind when only the visible cells were moved, so it counts only where the cells agree with it.
"""

from collections.abc import Hashable, Iterable
from itertools import pairwise

from validator.engine.model.wording import code, show
from validator.features.tables.sheet.cells import Cell, is_same_cell, label
from validator.features.tables.sheet.edited import EditedSheet, SheetCell, SheetRow
from validator.features.tables.sheet.layout import ColumnRole
from validator.features.tables.sheet.list_matching import match_list_rows


def match(sheets: list[EditedSheet]) -> list[str]:
    """Fills in the rows, and returns the problems. A list's rows are matched only if their owners have none."""
    for sheet in sheets:
        if sheet.layout.outer is not None:
            sheet.outer = sheets[sheet.layout.outer]
            sheet.outer.inner.append(sheet)
    return [problem for sheet in sheets if sheet.outer is None for problem in _match_with_lists(sheet)]


def _match_with_lists(sheet: EditedSheet) -> list[str]:
    problems = _TableRows(sheet).match() if sheet.outer is None else match_list_rows(sheet, sheet.outer)
    problems = problems or _note_changes(sheet) or _repeated_names(sheet)
    return problems or [problem for inner in sheet.inner for problem in _match_with_lists(inner)]


def _note_changes(sheet: EditedSheet) -> list[str]:
    exported, problems = sheet.exported, []
    kept = {row.base: row for row in sheet.rows if row.base is not None}
    sheet.is_in_order = all(one < other for one, other in pairwise(kept))
    for row in sheet.rows:
        like = row.model if row.base is None else row.base
        if like is not None and row.cells is not exported.rows[like]:
            row.cells = [
                old if position is None or is_same_cell(cell, old) else cell
                for position, cell, old in zip(sheet.positions, row.cells, exported.rows[like], strict=True)
            ]
        is_changed = row.base is None or (row.cells is not exported.rows[row.base] and _has_other_data(row))
        if row.owner and row.owner.is_gone:
            row.is_gone = True
            sheet.orphans.append(row.cells)
            if is_changed:
                name = code(label(row.cells[0]))
                problems.append(f"{SheetCell(row, 0)}: this row is changed or new, but {name} is deleted")
        elif is_changed:
            row.touch()
    for base in range(len(exported.rows)):
        if base not in kept:
            gone = kept[base] = SheetRow(sheet, None, exported.rows[base], exported.marks[base], base, is_gone=True)
            gone.owner = sheet.outer.by_base[exported.owners[base]] if sheet.outer else None
            gone.touch()
            sheet.rows.append(gone)
    sheet.by_base = [kept[base] for base in range(len(exported.rows))]
    for row, file in zip(sheet.by_base, exported.files, strict=False):  # the sheet of a list has none
        row.file = file
    for row in sheet.rows:
        if row.owner:
            row.owner.lists.setdefault(sheet, []).append(row)
    return problems


def _has_other_data(row: SheetRow) -> bool:
    return any(
        cell != old and column.role in (ColumnRole.ID, ColumnRole.FILE, ColumnRole.FIELD)
        for column, cell, old in zip(row.sheet.layout.columns, row.cells, row.exported, strict=True)
    )


def _repeated_names(sheet: EditedSheet) -> list[str]:
    """In a list whose rows have lists: those could not say which of two rows they belong to."""
    if sheet.outer is None or not sheet.inner or all(row.base is not None for row in sheet.rows):
        return []
    first: dict[Hashable, SheetRow] = {}
    problems = []
    for row in sorted((row for row in sheet.rows if not row.is_gone), key=lambda row: row.base is None):
        other = first.setdefault((row.owner, label(row.own_name)), row)
        if other is not row and row.base is None and row.own_name is not None:
            problems.append(f"{SheetCell(row)}: {SheetCell(other)} is {show(row.own_name)} too; change one")
    return problems


class _TableRows:
    """They go by their ids first."""

    def __init__(self, sheet: EditedSheet) -> None:
        self._sheet = sheet
        self._exported = sheet.exported
        self._taken: dict[int, SheetRow] = {}
        self._problems: list[str] = []
        self._are_marks_good = sheet.has_marks
        self._scope_at = sheet.exported.position_of(ColumnRole.FILE) if sheet.layout.is_local else None

    def match(self) -> list[str]:
        exported = self._exported
        for row in self._sheet.rows:
            for base in exported.by_mark.get(row.mark, ()):
                if self._id(exported.rows[base]) == self._id(row.cells) and base not in self._taken:
                    self._take(row, base)
                    break
        if rest := [row for row in self._sheet.rows if row.base is None]:
            new = self._by_id(rest)
            if not self._problems:
                self._by_mark(new)
        return self._problems

    def _id(self, cells: list[Cell]) -> Hashable:
        """Each file has its own ids in a local table."""
        return cells[0] if self._scope_at is None else (cells[0], str(cells[self._scope_at]).partition(":")[0])

    def _take(self, row: SheetRow, base: int) -> None:
        row.base, self._taken[base] = base, row

    def _free(self, bases: Iterable[int]) -> list[int]:
        return [base for base in bases if base not in self._taken]

    def _unchanged(self, row: SheetRow, bases: Iterable[int]) -> list[int]:
        return [base for base in self._free(bases) if not self._sheet.differences(row, base)]

    def _complain(self, row: SheetRow, problem: str) -> None:
        self._problems.append(f"{SheetCell(row)}: {problem}")

    def _by_id(self, rows: list[SheetRow]) -> list[SheetRow]:
        """Returns those whose id was not exported."""
        exported = self._exported
        by_id: dict[Hashable, list[int]] = {}
        for base, cells in enumerate(exported.rows):
            by_id.setdefault(self._id(cells), []).append(base)
        for row in rows:  # of rows that share an id, the unchanged ones can be told apart
            bases = by_id.get(self._id(row.cells), [])
            if len(bases) > 1 and (same := self._unchanged(row, bases)):
                self._take(row, same[0])
        rows = [row for row in rows if row.base is None]
        marked = {row: self._free(exported.by_mark.get(row.mark, ())) for row in rows}
        renamed = {row.mark: row for row in rows if marked[row] and self._id(row.cells) not in by_id}
        new: dict[Hashable, SheetRow] = {}
        for row in rows:
            id = self._id(row.cells)
            free = self._free(by_id.get(id, ()))
            if row.cells[0] is None:
                header = code(exported.layout.columns[0].header)
                self._complain(row, f"this row has no {header}; give it one, or delete the whole row")
            elif id not in by_id and id not in new:
                new[id] = row
            elif not free:
                other = new.get(id) or self._taken[by_id[id][0]]
                self._complain(row, f"the id {show(row.cells[0])} is in {SheetCell(other)} too; change one of them")
            elif len(free) > 1:
                self._complain(
                    row, f"several rows had the id {show(row.cells[0])}, and no hidden cell says which this is"
                )
            else:
                self._judge_mark(row, free[0], marked[row], renamed.get(exported.marks[free[0]]))
                self._take(row, free[0])
        return list(new.values())

    def _judge_mark(self, row: SheetRow, base: int, marked: list[int], renamed: SheetRow | None) -> None:
        """This row has the id of one exported row, and not its mark. `renamed` has that mark, and a new id."""
        differences, id = self._sheet.differences(row, base), show(row.cells[0])
        if marked and (not differences or differences < self._sheet.differences(row, marked[0])):
            self._are_marks_good = False
        elif marked:
            self._complain(
                row,
                f"this row was {show(self._exported.rows[marked[0]][0])}, and {id} was another; to pass an id on, "
                "import a rename to a spare id first. If this column was sorted alone, undo that",
            )
        elif renamed and differences:
            self._complain(
                row, f"{id} is renamed in {SheetCell(renamed)}, and this row takes its id; import that first"
            )

    def _by_mark(self, new: list[SheetRow]) -> None:
        """A row with a new id is renamed if its mark is free, and is otherwise a copy."""
        exported = self._exported
        if not self._are_marks_good:
            if new and (gone := self._free(range(len(exported.rows)))):
                self._complain(
                    new[0],
                    f"{show(new[0].cells[0])} may be new, or {show(exported.rows[gone[0]][0])} "
                    "renamed, and the hidden column that would tell is gone or out of step; "
                    "import new and deleted rows apart, and use `gamedata edit rename`",
                )
            return
        renamed: dict[Cell, SheetRow] = {}
        for row in new:
            bases = exported.by_mark.get(row.mark, [])
            free = self._free(bases)  # several, if an earlier import added a copy
            if len(free) > 1 and len(self._unchanged(row, free)) != 1:
                ids = " or ".join(show(exported.rows[base][0]) for base in free[:2])
                self._complain(
                    row, f"this row may be {ids} renamed; give it its old id back, and use `gamedata edit rename`"
                )
            elif free:
                self._take(row, (self._unchanged(row, free) or free)[0])
                renamed[row.mark] = row
            elif first := renamed.get(row.mark):
                self._complain(
                    row,
                    f"this row and {SheetCell(first)} were both {show(first.exported[0])}, so it is not clear which is "
                    "that entry renamed; give one its old id back, and rename it after the import",
                )
            elif bases:
                row.model = min(bases, key=lambda base: self._sheet.differences(row, base))
