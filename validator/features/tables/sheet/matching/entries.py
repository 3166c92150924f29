"""Matches the rows of a table, which go by their ids first."""

from collections.abc import Hashable, Iterable

from validator.engine.model.wording import code, show
from validator.features.tables.sheet.cells import Cell
from validator.features.tables.sheet.layout import ColumnRole
from validator.features.tables.sheet.pages import EditedSheet, SheetRow


class Entries:
    def __init__(self, page: EditedSheet) -> None:
        self._page = page
        self._sheet = page.sheet
        self._holders: dict[int, SheetRow] = {}
        self._problems: list[str] = []
        self._are_marks_good = page.has_marks
        self._scope_at = page.sheet.position_of(ColumnRole.FILE) if page.sheet.layout.is_local else None

    def match(self) -> list[str]:
        page, sheet = self._page, self._sheet
        for row in page.rows:
            for base in sheet.by_mark.get(row.mark, ()):
                if self._identity(sheet.rows[base]) == self._identity(row.cells) and base not in self._holders:
                    self._hold(row, base)
                    break
        rest = [row for row in page.rows if row.base is None]
        if rest:
            new = self._by_id(rest)
            self._require_unique(new)
            if not self._problems:
                self._by_mark(new)
        return self._problems

    def _identity(self, cells: list[Cell]) -> Hashable:
        """Each file has its own ids in a local table."""
        return cells[0] if self._scope_at is None else (cells[0], str(cells[self._scope_at]).partition(":")[0])

    def _hold(self, row: SheetRow, base: int) -> None:
        row.base, self._holders[base] = base, row

    def _free(self, bases: Iterable[int]) -> list[int]:
        return [base for base in bases if base not in self._holders]

    def _by_id(self, rows: list[SheetRow]) -> list[SheetRow]:
        """Returns those whose id was not exported."""
        page, sheet = self._page, self._sheet
        by_id: dict[Hashable, list[int]] = {}
        for base, cells in enumerate(sheet.rows):
            by_id.setdefault(self._identity(cells), []).append(base)
        unclaimed_marks = {row.mark: row for row in rows if self._free(sheet.by_mark.get(row.mark, ()))}
        marked = {row: self._free(sheet.by_mark.get(row.mark, ())) for row in rows}
        new = []
        for row in rows:
            id, here = self._identity(row.cells), page.cell_name(row)
            free = self._free(by_id.get(id, ()))
            if row.cells[0] is None:
                header = code(sheet.layout.columns[0].header)
                self._problems.append(f"{here}: this row has no {header}; give it one, or delete the whole row")
            elif id not in by_id:
                new.append(row)
            elif not free:
                self._problems.append(_duplicate(page, row, self._holders[by_id[id][0]]))
            else:
                base = min(free, key=lambda base: page.distance(row, base))
                rival = unclaimed_marks.get(sheet.marks[base])
                self._judge(
                    row, base, marked[row], rival if rival and self._identity(rival.cells) not in by_id else None
                )
                self._hold(row, base)
        return new

    def _judge(self, row: SheetRow, base: int, marked: list[int], rival: SheetRow | None) -> None:
        """This row has the id of one exported row, and not its mark. `rival` has that mark, and a new id."""
        page, distance = self._page, self._page.distance(row, base)
        here, id = page.cell_name(row), show(row.cells[0])
        if marked and (not distance or distance < page.distance(row, marked[0])):
            self._are_marks_good = False
        elif marked:
            self._problems.append(
                f"{here}: this row was {show(self._sheet.rows[marked[0]][0])}, and {id} was another; to pass an id on, "
                "import a rename to a spare id first. If this column was sorted alone, undo that"
            )
        elif rival and distance:
            self._problems.append(
                f"{here}: {id} is renamed in {page.cell_name(rival)}, and this row takes its id; import that first"
            )

    def _require_unique(self, new: list[SheetRow]) -> None:
        first: dict[Hashable, SheetRow] = {}
        for row in new:
            other = first.setdefault(self._identity(row.cells), row)
            if other is not row:
                self._problems.append(_duplicate(self._page, row, other))

    def _by_mark(self, new: list[SheetRow]) -> None:
        page, sheet = self._page, self._sheet
        if not self._are_marks_good:
            gone = self._free(range(len(sheet.rows)))
            if new and gone:
                self._problems.append(
                    f"{page.cell_name(new[0])}: {show(new[0].cells[0])} may be new, or {show(sheet.rows[gone[0]][0])} "
                    "renamed, and the hidden column that would tell is gone or out of step; "
                    "import new and deleted rows apart, and use `gamedata edit rename`"
                )
            return
        renamed: dict[Hashable, SheetRow] = {}
        for row in new:
            bases = sheet.by_mark.get(row.mark, [])
            if free := self._free(bases):
                self._hold(row, min(free, key=lambda base: page.distance(row, base)))
                renamed[row.mark] = row
            elif row.mark in renamed:
                first = renamed[row.mark]
                self._problems.append(
                    f"{page.cell_name(row)}: this row and {page.cell_name(first)} were both "
                    f"{show(sheet.rows[first.base or 0][0])}, so it is not clear which is that entry renamed; "
                    "give one its old id back, and rename it after the import"
                )
            elif bases:
                row.model = min(bases, key=lambda base: page.distance(row, base))


def _duplicate(page: EditedSheet, row: SheetRow, other: SheetRow) -> str:
    return f"{page.cell_name(row)}: the id {show(row.cells[0])} is in {page.cell_name(other)} too; change one of them"
