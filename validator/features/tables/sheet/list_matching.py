"""Reads whose list each row of a list's sheet is in, and which exported row it is."""

from collections import Counter
from collections.abc import Hashable
from functools import cached_property

from validator.changes.alignment import align_plain, only_ones
from validator.engine.model.similar import Names, did_you_mean
from validator.engine.model.values import Json
from validator.engine.model.wording import code, listed
from validator.features.tables.sheet.cells import Cell, label
from validator.features.tables.sheet.edited import EditedSheet, SheetCell, SheetRow, sheet_name
from validator.features.tables.sheet.layout import full_name


def match_list_rows(sheet: EditedSheet, outer: EditedSheet) -> list[str]:
    """Returns the problems."""
    if _has_same_rows(sheet, outer):
        for base, (row, owner) in enumerate(zip(sheet.rows, sheet.exported.owners, strict=True)):
            row.base, row.owner = base, outer.by_base[owner]
    elif problems := _Owners(sheet, outer).assign() or _identify(sheet, trusts_marks=sheet.has_marks):
        return problems
    displaced = _displaced(sheet) if sheet.has_marks else {}
    if _have_marks_slipped(sheet, displaced):
        return _identify(sheet, trusts_marks=False)
    sheet.unsure_owners |= {row.owner for row in displaced if row.owner and row.base is not None}
    return _traded_places(sheet)


def _has_same_rows(sheet: EditedSheet, outer: EditedSheet) -> bool:
    """Whether only values were changed, as in most imports, of which this saves a tenth of the time."""
    exported, name_at = sheet.exported, outer.layout.name_at or 0
    if len(exported.by_mark) != len(exported.marks) or [row.mark for row in sheet.rows] != exported.marks:
        return False
    return all(row.cells[0] == cells[0] for row, cells in zip(sheet.rows, exported.rows, strict=True)) and all(
        row.base is not None and not row.is_gone and row.cells[name_at] == row.exported[name_at] for row in outer.rows
    )


def _identify(sheet: EditedSheet, trusts_marks: bool) -> list[str]:
    exported, problems = sheet.exported, []
    lists: dict[SheetRow, list[SheetRow]] = {}
    for row in sheet.rows:
        assert row.owner
        row.base = row.model = None
        lists.setdefault(row.owner, []).append(row)
    for owner, rows in lists.items():
        bases = [] if owner.base is None else exported.by_owner.get(owner.base, [])
        if trusts_marks:
            marks = {row.mark for row in rows}
            bases = [base for base in bases if exported.marks[base] in marks]  # the others were deleted
            _pair(rows, [row.mark for row in rows], {base: exported.marks[base] for base in bases})
        if (at := sheet.layout.name_at) is not None:
            _pair(rows, [row.cells[at] for row in rows], {base: exported.rows[base][at] for base in bases})
        if sum(row.base is not None for row in rows) < min(len(rows), len(bases)):
            problems += _pair_by_cells(sheet, owner, rows, bases)
    for row in sheet.rows:
        if trusts_marks and row.base is None and row.mark is not None:
            row.model = min(exported.by_mark[row.mark], key=lambda base: sheet.differences(row, base))
    return problems


def _pair(rows: list[SheetRow], names: list[Cell], exported_names: dict[int, Cell]) -> None:
    """By a mark or a name that only one row has, and only one had."""
    taken = {row.base for row in rows}
    for at, base in only_ones(dict(enumerate(names)), exported_names).items():
        if rows[at].base is None and base not in taken:
            rows[at].base = base


def _pair_by_cells(sheet: EditedSheet, owner: SheetRow, rows: list[SheetRow], bases: list[int]) -> list[str]:
    """For the rows of one list that no mark or name tells apart."""
    taken = {row.base for row in rows}

    def as_record(base: int | None, cells: list[Cell]) -> Json:
        if base is not None and base in taken:
            return {"known": base}
        return {str(at): cell for at, cell in enumerate(sheet.content(cells)) if cell is not None}

    alignment = align_plain(
        [as_record(base, sheet.exported.rows[base]) for base in bases], [as_record(row.base, row.cells) for row in rows]
    )
    if alignment.doubts:
        sheet.unsure_owners.add(owner)
    for old, new in alignment.pairs.items():
        if not (alignment.moved and sheet.differences(rows[new], bases[old])):
            rows[new].base = bases[old]
    changed, lost = [row for row in rows if row.base is None], set(bases) - {row.base for row in rows}
    if not (alignment.moved and changed and lost):
        return []
    if len(changed) == len(lost) == 1:
        changed[0].base = lost.pop()
        sheet.unsure_owners.add(owner)
        return []
    return [
        f"{SheetCell(changed[0])}: this list was sorted without its hidden cells, so it is not clear which of its "
        "changed rows is which; put them back in their order"
    ]


def _displaced(sheet: EditedSheet) -> dict[SheetRow, int]:
    """The rows that are, cell for cell, what another row of their list was and is no longer."""
    exported = sheet.exported
    kept = {row.base for row in sheet.rows if row.base is not None and not sheet.differences(row, row.base)}
    lost = {
        (owner, sheet.content(exported.rows[base])): base
        for base, owner in enumerate(exported.owners)
        if base not in kept
    }
    wanted = {
        row: (row.owner.base, sheet.content(row.cells)) for row in sheet.rows if row.owner and row.base not in kept
    }
    return {
        row: lost[owner, content]
        for row, (owner, content) in wanted.items()
        if owner is not None and (owner, content) in lost
    }


def _have_marks_slipped(sheet: EditedSheet, displaced: dict[SheetRow, int]) -> bool:
    """Whether the visible cells were shifted up, shifted down or sorted, and left their marks behind."""
    taken = {row.base for row in sheet.rows} if displaced else set()
    for row, base in displaced.items():
        if sheet.has_cleared_rows or (row.base is None and (row.mark is not None or base in taken)):
            return True
    return False


def _traded_places(sheet: EditedSheet) -> list[str]:
    """Rows that have only traded their values were either sorted without their marks, or typed in a new order."""
    changed: dict[SheetRow | None, list[SheetRow]] = {}
    for row in sheet.rows:
        if row.owner in sheet.unsure_owners and row.base is not None and sheet.differences(row, row.base):
            changed.setdefault(row.owner, []).append(row)
    return [
        f"{SheetCell(rows[0])}: this row and {SheetCell(rows[1])} have traded places, but not "
        "their hidden cells; undo that. A list can be put in another order only in its file"
        for rows in changed.values()
        if len(rows) > 1
        if Counter(sheet.content(row.cells) for row in rows) == Counter(sheet.content(row.exported) for row in rows)
    ]


class _Owners:
    """Finds the row that each row of a list belongs to, by the name that it has now or had at the export."""

    def __init__(self, sheet: EditedSheet, outer: EditedSheet) -> None:
        self._sheet = sheet
        self._outer = outer
        self._now: dict[str, dict[SheetRow, None]] = {}
        self._then: dict[str, dict[SheetRow, None]] = {}
        for row in outer.rows:
            if not row.is_gone:
                for name in (full_name(outer.layout, row.cells), row.name):
                    self._now.setdefault(name, {})[row] = None
            if row.base is not None:
                self._then.setdefault(full_name(outer.layout, row.exported), {})[row] = None
        for owner, bases in sheet.exported.by_owner.items():
            for cell in {sheet.exported.rows[base][0] for base in bases}:
                self._then.setdefault(label(cell), {})[outer.by_base[owner]] = None

    def assign(self) -> list[str]:
        sheet, problems = self._sheet, []
        orphans: set[Hashable] = {(label(cells[0]), sheet.content(cells)) for cells in sheet.exported.orphans}
        for row in sheet.rows:
            name = label(row.cells[0])
            candidates = self._candidates(name, row) if name else []
            if len(candidates) == 1:
                row.owner = candidates[0]
                continue
            here, there = SheetCell(row, 0), sheet_name(self._outer.title)
            if not candidates and (name, sheet.content(row.cells)) in orphans:
                sheet.orphans.append(row.cells)
            elif candidates:
                cells = listed([str(SheetCell(one)) for one in candidates], "or", most=3)
                problems.append(f"{here}: {code(name)} could mean {cells}; give those different names first")
            elif name:
                guess = did_you_mean(self._names.closest(name))
                problems.append(f"{here}: {there} has no row {code(name)}{f'; {guess}' if guess else ''}")
            else:
                problems.append(f"{here}: this is empty; say which row of {there} this one belongs to")
        sheet.rows = [row for row in sheet.rows if row.owner]
        return problems

    @cached_property
    def _names(self) -> Names:
        return Names(self._now)

    def _candidates(self, name: str, row: SheetRow) -> list[SheetRow]:
        now, then = self._now.get(name, {}), self._then.get(name, {})
        if len(then) > 1:  # the data itself has this name twice, so only the mark can tell
            exported = self._sheet.exported
            marked = {self._outer.by_base[exported.owners[base]] for base in exported.by_mark.get(row.mark, ())}
            return [owner for owner in then if owner in marked] or list(then)
        if now.keys() == then.keys():
            return list(now)
        return list(now | {owner: None for owner in then if not (now and owner.is_gone)})
