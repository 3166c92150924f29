"""Works out which exported row each row of a workbook is, which are new, and which are gone. It reads no data.

A row's hidden mark follows it when it is sorted or renamed, and is copied with it. But a mark may be missing, or may
have stayed behind when only the visible cells were moved, so it counts only where the cells agree with it.
"""

from collections.abc import Callable, Hashable, Iterable
from itertools import pairwise

from validator.model.similar import hint
from validator.model.wording import code, listed, show
from validator.sheet.cells import Cell, is_same_cell, label, rounded
from validator.sheet.layout import Role, full_name
from validator.sheet.pages import Page, Row, sheet_name

_MOST_COMPARED = 2500  # pairs of rows; more than this are paired in their order


def match(pages: list[Page]) -> list[str]:
    """Fills in the rows, and returns the problems. A list's rows are matched only if all before them have none."""
    problems: list[str] = []
    unsettled: set[int | None] = set()
    for number, page in enumerate(pages):
        outer = page.sheet.layout.outer
        if outer in unsettled:
            unsettled.add(number)
            continue
        found = _Entries(page).match() if outer is None else _Elements(page, pages[outer]).match()
        found = found or _settle(page, number, None if outer is None else pages[outer])
        if not found and any(other.sheet.layout.outer == number for other in pages):
            found = _repeated_names(page)
        problems += found
        unsettled |= {number} if found else set()
    return problems


def _settle(page: Page, number: int, outer: Page | None) -> list[str]:
    sheet, problems = page.sheet, []
    missing = [at for at, position in enumerate(page.positions) if position is None]
    kept = {row.base: row for row in page.rows if row.base is not None}
    page.is_in_order = all(one < other for one, other in pairwise(kept))
    for row in page.rows:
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
            gone = kept[base] = Row(None, sheet.rows[base], sheet.marks[base])
            gone.base, gone.is_gone = base, True
            gone.owner = outer.by_base[sheet.owners[base]] if outer else None
            gone.touch()
            page.rows.append(gone)
    page.by_base = [kept[base] for base in range(len(sheet.rows))]
    for row in page.rows:
        if row.owner:
            row.owner.lists.setdefault(number, []).append(row)
    return problems


def _repeated_names(page: Page) -> list[str]:
    """Of a sheet whose rows have lists: those could not say which of two rows they belong to."""
    at = page.sheet.layout.name_at
    if at is None or all(row.base is not None for row in page.rows):
        return []
    first: dict[Hashable, Row] = {}
    problems = []
    for row in sorted((row for row in page.rows if not row.is_gone), key=lambda row: row.base is None):
        other = first.setdefault((row.owner, label(row.cells[at])), row)
        if other is not row and row.base is None and row.cells[at] is not None:
            problems.append(f"{page.cell_name(row)}: {page.cell_name(other)} is {show(row.cells[at])} too; change one")
    return problems


def _content(page: Page, cells: list[Cell]) -> Hashable:
    return tuple(map(rounded, page.compared(cells)))


class _Entries:
    """The rows of a table, which go by their ids first."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._sheet = page.sheet
        self._holders: dict[int, Row] = {}
        self._problems: list[str] = []
        self._are_marks_good = page.has_marks
        self._scope_at = page.sheet.position_of(Role.HOME) if page.sheet.layout.is_local else None

    def match(self) -> list[str]:
        page, sheet = self._page, self._sheet
        for row in page.rows:
            row.name = label(row.cells[0])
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

    def _hold(self, row: Row, base: int) -> None:
        row.base, self._holders[base] = base, row

    def _free(self, bases: Iterable[int]) -> list[int]:
        return [base for base in bases if base not in self._holders]

    def _by_id(self, rows: list[Row]) -> list[Row]:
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
                self._problems.append(
                    f"{here}: this row has no {code(sheet.layout.columns[0].header)}; give it one, "
                    "or begin the row with // if it is a note of your own"
                )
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

    def _judge(self, row: Row, base: int, marked: list[int], rival: Row | None) -> None:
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

    def _require_unique(self, new: list[Row]) -> None:
        first: dict[Hashable, Row] = {}
        for row in new:
            other = first.setdefault(self._identity(row.cells), row)
            if other is not row:
                self._problems.append(_duplicate(self._page, row, other))

    def _by_mark(self, new: list[Row]) -> None:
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
        renamed: dict[Hashable, Row] = {}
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


def _duplicate(page: Page, row: Row, other: Row) -> str:
    return f"{page.cell_name(row)}: the id {show(row.cells[0])} is in {page.cell_name(other)} too; change one of them"


class _Elements:
    """The rows of a list, which need have no name, and go by their marks first."""

    def __init__(self, page: Page, outer: Page) -> None:
        self._page = page
        self._sheet = page.sheet
        self._outer = outer
        self._taken: set[int] = set()

    def match(self) -> list[str]:
        page, sheet = self._page, self._sheet
        if problems := _Owners(page, self._outer).assign():
            return problems
        are_marks_good = page.has_marks and not self._have_marks_slipped()
        groups: dict[Hashable, list[Row]] = {}
        for row in page.rows:
            assert row.owner
            groups.setdefault((row.owner.base, row.mark if are_marks_good else None), []).append(row)
        bases: dict[Hashable, list[int]] = {}
        for base, (owner, mark) in enumerate(zip(sheet.owners, sheet.marks, strict=True)):
            bases.setdefault((owner, mark if are_marks_good else None), []).append(base)
        for group, rows in groups.items():
            self._pair(rows, bases.get(group, []))
        rest: dict[int, list[Row]] = {}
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
        in_place = {(row.owner.base, row.mark) for row in page.rows if row.owner}
        lost = {
            (owner, _content(page, cells))
            for owner, mark, cells in zip(sheet.owners, sheet.marks, sheet.rows, strict=True)
            if (owner, mark) not in in_place
        }
        return any(row.owner and (row.owner.base, _content(page, row.cells)) in lost for row in strays)

    def _take(self, row: Row, base: int) -> None:
        row.base = base
        self._taken.add(base)

    def _pair(self, rows: list[Row], bases: list[int]) -> None:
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

    def _pair_equal(self, rows: list[Row], bases: list[int]) -> None:
        at = self._sheet.position_of(Role.NUMBER)
        if at is not None:
            self._pair_by(rows, bases, lambda cells: (cells[at], _content(self._page, cells)))
        else:
            self._pair_by(rows, bases, lambda cells: _content(self._page, cells))

    def _pair_by(self, rows: list[Row], bases: list[int], key: Callable[[list[Cell]], Hashable]) -> None:
        free: dict[Hashable, list[int]] = {}
        for base in reversed(bases):
            if base not in self._taken:
                free.setdefault(key(self._sheet.rows[base]), []).append(base)
        for row in rows:
            if row.base is None and (same := free.get(key(row.cells))):
                self._take(row, same.pop())


class _Owners:
    """Finds the row that each row of a list belongs to, by the name that it has now or had at the export."""

    def __init__(self, page: Page, outer: Page) -> None:
        self._page = page
        self._outer = outer
        self._now: dict[str, dict[Row, None]] = {}
        self._then: dict[str, dict[Row, None]] = {}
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
        page, at = self._page, self._page.sheet.layout.name_at
        orphans = {(label(cells[0]), _content(page, cells)) for cells in page.sheet.orphans}
        for row in page.rows:
            name = label(row.cells[0])
            candidates = self._candidates(name, row) if name else []
            if len(candidates) == 1:
                row.owner = candidates[0]
                row.name = "" if at is None else f"{row.owner.name} / {label(row.cells[at])}"
                continue
            here, there = self._page.cell_name(row, 0), sheet_name(self._outer.title)
            if not candidates and (name, _content(page, row.cells)) in orphans:
                page.orphans.append(row.cells)
            elif candidates:
                cells = listed([self._outer.cell_name(one) for one in candidates], "or", most=3)
                problems.append(f"{here}: {code(name)} could mean {cells}; give those different names first")
            elif name:
                problems.append(f"{here}: {there} has no row {code(name)}{hint(name, self._now)}")
            else:
                problems.append(f"{here}: this is empty; say which row of {there} this one belongs to")
        page.rows = [row for row in page.rows if row.owner]
        return problems

    def _candidates(self, name: str, row: Row) -> list[Row]:
        now, then = self._now.get(name, {}), self._then.get(name, {})
        if len(then) > 1:  # the data itself has this name twice, so only the mark can tell
            sheet = self._page.sheet
            marked = {self._outer.by_base[sheet.owners[base]] for base in sheet.by_mark.get(row.mark, ())}
            return [owner for owner in then if owner in marked] or list(then)
        if now.keys() == then.keys():
            return list(now)
        return list(now | {owner: None for owner in then if not (now and owner.is_gone)})
