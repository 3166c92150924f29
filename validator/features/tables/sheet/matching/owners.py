"""Finds the row that each row of a list belongs to, by the name that it has now or had at the export."""

from functools import cached_property

from validator.engine.model.similar import Names, did_you_mean
from validator.engine.model.wording import code, listed
from validator.features.tables.sheet.cells import label
from validator.features.tables.sheet.layout import full_name
from validator.features.tables.sheet.pages import EditedSheet, SheetRow, sheet_name


class Owners:
    def __init__(self, page: EditedSheet, outer: EditedSheet) -> None:
        self._page = page
        self._outer = outer
        self._now: dict[str, dict[SheetRow, None]] = {}
        self._then: dict[str, dict[SheetRow, None]] = {}
        layout = outer.sheet.layout
        for row in outer.rows:
            if not row.is_gone:
                for name in (full_name(layout, row.cells), row.name):
                    self._now.setdefault(name, {})[row] = None
            if row.base is not None:
                self._then.setdefault(full_name(layout, outer.sheet.rows[row.base]), {})[row] = None
        for owner, bases in page.sheet.by_owner.items():
            for cell in {page.sheet.rows[base][0] for base in bases}:
                self._then.setdefault(label(cell), {})[outer.by_base[owner]] = None

    def assign(self) -> list[str]:
        problems = []
        page = self._page
        orphans = {(label(cells[0]), page.content(cells)) for cells in page.sheet.orphans}
        for row in page.rows:
            name = label(row.cells[0])
            candidates = self._candidates(name, row) if name else []
            if len(candidates) == 1:
                row.owner = candidates[0]
                continue
            here, there = self._page.cell_name(row, 0), sheet_name(self._outer.title)
            if not candidates and (name, page.content(row.cells)) in orphans:
                page.orphans.append(row.cells)
            elif candidates:
                cells = listed([self._outer.cell_name(one) for one in candidates], "or", most=3)
                problems.append(f"{here}: {code(name)} could mean {cells}; give those different names first")
            elif name:
                problems.append(f"{here}: {there} has no row {code(name)}{self._hint(name)}")
            else:
                problems.append(f"{here}: this is empty; say which row of {there} this one belongs to")
        page.rows = [row for row in page.rows if row.owner]
        return problems

    def _hint(self, name: str) -> str:
        guess = did_you_mean(self._names.closest(name))
        return f"; {guess}" if guess else ""

    @cached_property
    def _names(self) -> Names:
        return Names(self._now)

    def _candidates(self, name: str, row: SheetRow) -> list[SheetRow]:
        now, then = self._now.get(name, {}), self._then.get(name, {})
        if len(then) > 1:  # the data itself has this name twice, so only the mark can tell
            sheet = self._page.sheet
            marked = {self._outer.by_base[sheet.owners[base]] for base in sheet.by_mark.get(row.mark, ())}
            return [owner for owner in then if owner in marked] or list(then)
        if now.keys() == then.keys():
            return list(now)
        return list(now | {owner: None for owner in then if not (now and owner.is_gone)})
