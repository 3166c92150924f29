"""Matches the rows of a list, which need have no name, and go by their marks first."""

from collections import Counter
from collections.abc import Callable, Hashable

from validator.features.tables.sheet.cells import Cell
from validator.features.tables.sheet.layout import ColumnRole
from validator.features.tables.sheet.matching.owners import Owners
from validator.features.tables.sheet.pages import EditedSheet, SheetRow

_MOST_COMPARED = 2500  # pairs of rows; more than this are paired in their order


class Elements:
    def __init__(self, page: EditedSheet, outer: EditedSheet) -> None:
        self._page = page
        self._sheet = page.sheet
        self._outer = outer
        self._taken: set[int] = set()

    def match(self) -> list[str]:
        return self._assign() or self._shuffled_lists()

    def _shuffled_lists(self) -> list[str]:
        """Rows that have only traded their values were either sorted without their marks, or typed in a new order."""
        page, sheet = self._page, self._sheet
        changed: dict[SheetRow | None, list[tuple[SheetRow, list[Cell]]]] = {}
        for row in page.rows:
            if row.base is not None and row.cells is not sheet.rows[row.base] and page.distance(row, row.base):
                changed.setdefault(row.owner, []).append((row, sheet.rows[row.base]))
        return [
            f"{page.cell_name(pairs[0][0])}: this row and {page.cell_name(pairs[1][0])} have traded places, but not "
            "their hidden cells; undo that. A list can be put in another order only in its file"
            for pairs in changed.values()
            if len(pairs) > 1
            if Counter(page.content(row.cells) for row, _ in pairs) == Counter(page.content(old) for _, old in pairs)
        ]

    def _assign(self) -> list[str]:
        page, sheet = self._page, self._sheet
        if _has_same_rows(page, self._outer):
            for base, (row, owner) in enumerate(zip(page.rows, sheet.owners, strict=True)):
                row.base, row.owner = base, self._outer.by_base[owner]
            return []
        if problems := Owners(page, self._outer).assign():
            return problems
        are_marks_good = page.has_marks and not self._have_marks_slipped()
        groups: dict[Hashable, list[SheetRow]] = {}
        for row in page.rows:
            assert row.owner
            groups.setdefault((row.owner.base, row.mark if are_marks_good else None), []).append(row)
        bases: dict[Hashable, list[int]] = {}
        for base, (owner, mark) in enumerate(zip(sheet.owners, sheet.marks, strict=True)):
            bases.setdefault((owner, mark if are_marks_good else None), []).append(base)
        for group, rows in groups.items():
            self._pair(rows, bases.get(group, []))
        rest: dict[int, list[SheetRow]] = {}
        for row in page.rows:
            if row.base is None and row.owner and row.owner.base is not None:
                rest.setdefault(row.owner.base, []).append(row)
        for owner_base, rows in rest.items():  # such as a row whose visible cells were cut, and pasted further down
            self._pair_equal(rows, sheet.by_owner.get(owner_base, []))
        for row in page.rows if are_marks_good else ():
            if row.base is None and row.mark is not None:
                row.model = min(sheet.by_mark[row.mark], key=lambda base: page.distance(row, base))
        return []

    def _have_marks_slipped(self) -> bool:
        """Whether a row that left its mark's owner is, cell for cell, one that its new owner has lost."""
        page, sheet = self._page, self._sheet
        homes = {(owner, mark) for owner, mark in zip(sheet.owners, sheet.marks, strict=True)}
        strays = [row for row in page.rows if row.mark and row.owner and (row.owner.base, row.mark) not in homes]
        if not strays:
            return False
        in_place = {(row.owner.base, row.mark, page.content(row.cells)) for row in page.rows if row.owner}
        lost = {
            (owner, page.content(cells))
            for owner, mark, cells in zip(sheet.owners, sheet.marks, sheet.rows, strict=True)
            if (owner, mark, page.content(cells)) not in in_place
        }
        return any(row.owner and (row.owner.base, page.content(row.cells)) in lost for row in strays)

    def _take(self, row: SheetRow, base: int) -> None:
        row.base = base
        self._taken.add(base)

    def _pair(self, rows: list[SheetRow], bases: list[int]) -> None:
        if len(rows) > 1 or len(bases) > 1:
            self._pair_equal(rows, bases)
            if (at := self._sheet.layout.name_at) is not None:
                self._pair_by(rows, bases, lambda cells: cells[at])
            rows = [row for row in rows if row.base is None]
            bases = [base for base in bases if base not in self._taken]
        if 1 < len(rows) * len(bases) <= _MOST_COMPARED:
            pairs = [(row, base) for row in rows for base in bases]
            pairs.sort(key=lambda pair: self._page.distance(*pair))
        else:
            pairs = list(zip(rows, bases, strict=False))
        for row, base in pairs:
            if row.base is None and base not in self._taken:
                self._take(row, base)

    def _pair_equal(self, rows: list[SheetRow], bases: list[int]) -> None:
        at = self._sheet.position_of(ColumnRole.NUMBER)
        if at is not None:
            self._pair_by(rows, bases, lambda cells: (cells[at], self._page.content(cells)))
        else:
            self._pair_by(rows, bases, lambda cells: self._page.content(cells))

    def _pair_by(self, rows: list[SheetRow], bases: list[int], key: Callable[[list[Cell]], Hashable]) -> None:
        free: dict[Hashable, list[int]] = {}
        for base in reversed(bases):
            if base not in self._taken:
                free.setdefault(key(self._sheet.rows[base]), []).append(base)
        for row in rows:
            if row.base is None and (same := free.get(key(row.cells))):
                self._take(row, same.pop())


def _has_same_rows(page: EditedSheet, outer: EditedSheet) -> bool:
    """Whether only values were changed, as in most imports, of which this saves a tenth of the time."""
    sheet, name_at = page.sheet, outer.sheet.layout.name_at or 0
    if len(sheet.by_mark) != len(sheet.marks) or [row.mark for row in page.rows] != sheet.marks:
        return False
    return all(row.cells[0] == cells[0] for row, cells in zip(page.rows, sheet.rows, strict=True)) and all(
        row.base is not None and not row.is_gone and row.own_name == outer.sheet.rows[row.base][name_at]
        for row in outer.rows
    )
