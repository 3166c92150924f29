"""Puts what changed in a workbook into a draft, unless the data has changed there too."""

from collections.abc import Hashable
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from validator.changes.drafts.draft import Draft
from validator.changes.equality import is_same
from validator.changes.places import Place
from validator.engine.data.entry import Entry, entries_at
from validator.engine.data.table_settings import as_id, can_be_id
from validator.engine.data.value import Value
from validator.engine.model.errors import Refusal
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import ABSENT, Json, value_at
from validator.engine.model.wording import code, contrast, listed, printable, show
from validator.features.tables.operations import change_to
from validator.features.tables.sheet.baseline import WorkbookBase
from validator.features.tables.sheet.cells import BadCell, Cell, is_placeholder, is_same_cell, label, to_cell, to_value
from validator.features.tables.sheet.destinations import Destination, Destinations, destination_like
from validator.features.tables.sheet.fields import goes_when_empty, is_blocked, with_field
from validator.features.tables.sheet.layout import ColumnRole, SheetColumn
from validator.features.tables.sheet.locating import Alignment, Locator
from validator.features.tables.sheet.pages import EditedSheet, SheetRow, sheet_name
from validator.features.tables.sheet.records import RecordMaker, add_entry

_TAKEN_BACK = "an earlier import {}, and the workbook is as it was exported again, as another copy of it would be"


class Preference(StrEnum):
    WORKBOOK = "workbook"
    DATA = "data"


class _Claim(NamedTuple):
    """A place that a row changes. Where one table's entries are inside another's, two sheets may show it."""

    place: tuple[Hashable, ...]
    page: EditedSheet
    row: SheetRow
    at: int | None


class Changes:
    def __init__(
        self,
        draft: Draft,
        pages: list[EditedSheet],
        base: WorkbookBase,
        export: WorkbookBase,
        preferred: Preference | None = None,
    ) -> None:
        """`base` is what the pages were matched with: the export, or the workbook as it was last imported."""
        self._draft = draft
        self._pages = pages
        self._export = export
        self._preferred = preferred
        self.locator = Locator(pages, draft.validation.index, base.renames)
        self._maker = RecordMaker(pages, self.locator, draft.remarks)
        self._homes: dict[str, Destinations] = {}
        self._claims: list[_Claim] = []
        self._lost_rows: dict[int, set[Hashable]] = {}
        self._ignored: list[str] = []
        self.problems: list[str] = []
        self.conflicts: list[str] = []
        self.renamed_in: dict[EntryKey, str] = {}  # the cell of each

    @property
    def is_empty(self) -> bool:
        return not (self._claims or self.problems or self.conflicts)

    def make(self) -> "Changes":
        for number, page in enumerate(self._pages):
            if page.sheet.layout.outer is None:
                self._change_table(number)
            elif not page.is_in_order:
                remark = f"The rows of {sheet_name(page.title)} are in another order, and its lists keep theirs."
                self._draft.remarks[remark] = None
        if self._ignored:
            self._draft.remarks[f"Not imported: the read-only {listed(self._ignored, most=3)}."] = None
        self._require_apart()
        return self

    def name_of(self, place: Place) -> str:
        """With the cell that changes it."""
        steps = (place.at.file, *place.at.steps, *place.missing)
        ways = (steps[:length] for length in range(len(steps), 0, -1))
        claim = next((self._claims_by_place[way] for way in ways if way in self._claims_by_place), None)
        return code(place.name) + (f" ({claim.page.cell_name(claim.row, claim.at)})" if claim else "")

    @cached_property
    def _claims_by_place(self) -> dict[tuple[Hashable, ...], _Claim]:
        return {claim.place: claim for claim in self._claims}

    def _change_table(self, number: int) -> None:
        page = self._pages[number]
        home_at = page.sheet.position_of(ColumnRole.FILE)
        above = None if home_at is None else next((row.cells[home_at] for row in page.rows if row.cells[home_at]), None)
        for row in page.rows:
            try:
                if row.base is None:
                    self._add_entry(number, row, above)
                elif row.is_touched:
                    self._change_entry(number, row, self.locator.entry(number, row.base))
            except (Refusal, BadCell) as refusal:
                self.problems.append(f"{page.cell_name(row)}: {refusal}")
            above = above if home_at is None else row.cells[home_at] or above

    def _wins(self, page: EditedSheet, row: SheetRow, at: int | None, conflict: str, can_win: bool = True) -> bool:
        """Whether the workbook has its way in a conflict."""
        if self._preferred is None or (self._preferred is Preference.WORKBOOK and not can_win):
            self.conflicts.append(f"{page.cell_name(row, at)}: {conflict}")
        return self._preferred is Preference.WORKBOOK and can_win

    def _claim(
        self, page: EditedSheet, row: SheetRow, record: Value, keys: tuple[Hashable, ...], at: int | None = None
    ) -> None:
        self._claims.append(_Claim((record.file, *record.steps, *keys), page, row, at))

    # Rows that were exported

    def _change_entry(self, number: int, row: SheetRow, entry: Entry | None) -> None:
        page = self._pages[number]
        assert row.base is not None
        exported = page.sheet.rows[row.base]
        if entry is None:
            if not row.is_gone and self._has_changes(number, row):
                self._wins(page, row, None, f"{code(label(exported[0]))} is no longer in the data", can_win=False)
            return
        if row.is_gone:
            self._remove(number, row, entry.record)
            return
        home_at = page.sheet.position_of(ColumnRole.FILE)
        if home_at is not None and row.cells[home_at] not in (None, exported[home_at]):
            self.problems.append(f"{page.cell_name(row, home_at)}: an entry can be moved to another file only by hand")
        id = to_value(row.cells[0], page.sheet.layout.columns[0].form)
        if row.cells[0] != exported[0] and str(id) != str(entry.definition.value) and self._may_stand(number, row, 0):
            self._rename(page, row, 0, entry, id)
        self._change_record(number, row, entry.record)

    def _has_changes(self, number: int, row: SheetRow) -> bool:
        """In data, and not only in cells that are there to be read."""
        page = self._pages[number]
        if row.base is None or row.is_gone or page.distance(row, row.base):
            return True
        if page.sheet.layout.outer is None and row.cells[0] != page.sheet.rows[row.base][0]:
            return True
        return any(one.is_touched and self._has_changes(at, one) for at, rows in row.lists.items() for one in rows)

    def _rename(self, page: EditedSheet, row: SheetRow, at: int, entry: Entry, id: Json) -> None:
        self._claim(page, row, entry.record, (entry.key,), at)
        is_defined_twice = len(self._draft.validation.index.definitions(entry.key)) > 1
        if is_defined_twice and entry.definition.is_written and not entry.definition.is_key:
            self._draft.set(Place(entry.definition), id)  # and the references go on naming the other
        else:
            self._draft.rename(entry.key, str(id))
            self.renamed_in[entry.key] = page.cell_name(row, at)

    def _remove(self, number: int, row: SheetRow, record: Value) -> None:
        page = self._pages[number]
        assert row.base is not None
        name = code(record.subject.standalone(record.file))
        if page.sheet.origins and page.sheet.origins[row.base] is None:
            is_removed = self._wins(page, row, None, _TAKEN_BACK.format(f"added {name}"))
        else:
            is_unchanged = self.locator.is_as_exported(number, row.base, record.value)
            conflict = f"the row of {name} is deleted, but the data has changed there since the export"
            is_removed = is_unchanged or self._wins(page, row, None, conflict)
        if is_removed:
            self._claim(page, row, record, ())
            self._draft.remove(record)

    def _change_record(self, number: int, row: SheetRow, record: Value) -> None:
        page = self._pages[number]
        assert row.base is not None
        exported, new = page.sheet.rows[row.base], record.value
        for at, column in enumerate(page.sheet.layout.columns):
            if row.cells[at] == exported[at]:
                continue
            if column.role is ColumnRole.FIELD:
                new = self._with_cell(number, row, at, record, new)
            elif column.role is ColumnRole.GATE and row.cells[at] is not None:
                self._ignored.append(page.cell_name(row, at))
        for inner, rows in row.lists.items():
            if any(one.is_touched for one in rows):
                new = self._with_list(inner, row, record, new)
        if new is ABSENT:
            raise Refusal("this row has no value; to remove it, delete all of it")
        change_to(self._draft, record, new)

    def _with_cell(self, number: int, row: SheetRow, at: int, record: Value, new: Json) -> Json:
        page = self._pages[number]
        assert row.base is not None
        column = page.sheet.layout.columns[at]
        exported, cell = (self.locator.updated(column, cells[at]) for cells in (page.sheet.rows[row.base], row.cells))
        if is_placeholder(exported) or is_placeholder(cell):
            self.problems.append(f"{page.cell_name(row, at)}: this is too long for a cell; change it in {record.file}")
            return new
        now = value_at(record.value, column.keys)
        was, wanted = to_value(exported, column.form), to_value(cell, column.form, like=now)
        if _agree(wanted, was, column) or _agree(wanted, now, column):
            return new
        if _agree(was, now, column) and not is_blocked(record.value, column.keys):
            if not self._may_stand(number, row, at):
                return new
        elif not self._wins(page, row, at, _both_changed(record, column, was, wanted, now)):
            return new
        for entry in entries_at(record) if column.form.is_name and can_be_id(wanted) else ():
            if entry.definition.steps == (*record.steps, *column.keys):
                self._rename(page, row, at, entry, as_id(wanted, is_key=False))
                return new
        self._claim(page, row, record, column.keys, at)
        return with_field(record, new, column.keys, wanted)

    def _may_stand(self, number: int, row: SheetRow, at: int) -> bool:
        """A cell that is as it was exported may undo an earlier import, or be in a copy that never had that change."""
        page = self._pages[number]
        origin = page.sheet.origins[row.base] if page.sheet.origins and row.base is not None else None
        if origin is None or not is_same_cell(row.cells[at], self._export.sheets[number].rows[origin][at]):
            return True
        return self._wins(page, row, at, _TAKEN_BACK.format("changed this"))

    def _may_return(self, number: int, row: SheetRow) -> bool:
        """The same for a row that seems new."""
        page, export = self._pages[number], self._export.sheets[number]
        if page.sheet.origins is None:
            return True
        if number not in self._lost_rows:
            lost = set(range(len(export.rows))).difference(page.sheet.origins)
            self._lost_rows[number] = {_naming_cells(page, export.rows[origin]) for origin in lost}
        is_back = _naming_cells(page, row.cells) in self._lost_rows[number]
        return not is_back or self._wins(page, row, None, _TAKEN_BACK.format("removed this row"))

    # Lists

    def _with_list(self, number: int, owner: SheetRow, record: Value, new: Json) -> Json:
        """Changes the list that the record has. One that comes or goes is a change of the record, which it returns."""
        page, rows = self._pages[number], owner.lists[number]
        keys, alignment = page.sheet.layout.keys, self.locator.alignment(number, owner)
        added = self._rows_to_add(number, [row for row in rows if row.base is None], alignment)
        found = alignment.found
        if alignment.array and not (added or alignment.spare) and all(row.is_gone for row in rows):
            is_unchanged = all(self.locator.is_as_exported(number, base, one.value) for base, one in found.items())
            if is_unchanged and goes_when_empty(alignment.array):
                self._claim(page, rows[0], record, keys)
                return with_field(record, new, keys, ABSENT)
        for row in rows:
            if row.base is not None and row.is_touched:
                self._change_element(number, row, found.get(row.base), is_list_changed=bool(alignment.spare))
        if not added:
            return new
        self._claim(page, added[0], record, (*keys, added[0]))
        if alignment.array is None:
            if value_at(record.value, keys) not in (ABSENT, None) or is_blocked(record.value, keys):
                raise Refusal(f"the data no longer has a list as {code('.'.join(keys))}")
            return with_field(record, new, keys, [self._maker.record_of(number, row) for row in added])
        following = _following(rows, found) if page.is_in_order else {}
        for row in added:
            self._draft.append(alignment.array, self._maker.record_of(number, row), before=following.get(row))
        return new

    def _change_element(self, number: int, row: SheetRow, element: Value | None, is_list_changed: bool) -> None:
        page = self._pages[number]
        if element is not None:
            (self._remove if row.is_gone else self._change_record)(number, row, element)
        elif not row.is_gone and self._has_changes(number, row):
            conflict = "this list has changed in the data since the export, and this row cannot be found in it"
            self._wins(page, row, None, conflict, can_win=False)
        elif row.is_gone and is_list_changed and not page.sheet.has_names:
            owner = code(label(row.cells[0]))
            conflict = f"a row of {owner} is deleted, but that list has changed in the data since the export"
            self._wins(page, row, None, conflict, can_win=False)

    def _rows_to_add(self, number: int, rows: list[SheetRow], alignment: Alignment) -> list[SheetRow]:
        """Without those that the data has already. It takes their elements out of the spare ones."""
        page = self._pages[number]
        sheet = page.sheet
        length = 1 if sheet.has_names else None
        spare: dict[Hashable, list[Value]] = {}
        for element in alignment.spare:
            spare.setdefault(tuple(sheet.field_cells(element.value)[:length]), []).append(element)
        added = []
        for row in rows:
            alike = spare.get(tuple(self.locator.field_cells(sheet, row.cells)[:length]), [])
            same = next((at for at, one in enumerate(alike) if self.locator.shows(number, row, one.value)), None)
            if same is not None:
                del alike[same]
            elif alike and length:
                self._replace(number, row, alike.pop(0), self._maker.record_of(number, row))
            elif self._may_return(number, row):
                added.append(row)
        alignment.spare[:] = [element for some in spare.values() for element in some]
        return added

    # New entries

    def _add_entry(self, number: int, row: SheetRow, above: Cell) -> None:
        page = self._pages[number]
        layout = page.sheet.layout
        destination, id = self._home_for(number, row, above), to_value(row.cells[0], layout.columns[0].form)
        file = destination.container.file if destination.container is not None else ""
        there = self.locator.entries_called(page.sheet, row.cells[0], file)
        if there:
            record, row.file = there[0].record, printable(there[0].record.file)
            if not self.locator.shows(number, row, record.value):
                new, field = self._maker.record_of(number, row), destination_like(there[0]).id_key
                self._replace(number, row, record, new | {field: id} if field in record.value else new)
        elif self._may_return(number, row):
            record = self._maker.record_of(number, row)
            row.file = printable(add_entry(self._draft, destination, id, record, layout.key_order))
            place = destination.container.steps if destination.container is not None else ()
            self._claims.append(_Claim((row.file, *place, row), page, row, None))

    def _replace(self, number: int, row: SheetRow, record: Value, new: Json) -> None:
        page, name = self._pages[number], code(record.subject.standalone(record.file))
        if self._wins(page, row, None, f"this row is new, but the data has {name} too by now, with other values"):
            self._claim(page, row, record, ())
            change_to(self._draft, record, new)

    def _home_for(self, number: int, row: SheetRow, above: Cell) -> Destination:
        """The one that its cell names; or else that of its original, or of the row above."""
        sheet, validation = self._pages[number].sheet, self._draft.validation
        table, at = sheet.layout.table, sheet.position_of(ColumnRole.FILE)
        if table not in self._homes:
            self._homes[table] = Destinations(
                table, validation.index.entries(table), self._draft.project.contract, validation
            )
        homes = self._homes[table]
        if not homes.by_name:
            raise Refusal(f"{code(table)} has no entry to put this one beside; add the first one by hand")
        model = None if row.model is None else self.locator.entry(number, row.model)
        name = None if at is None else label(row.cells[at] or (None if model else above)) or None
        if model and name in (None, homes.name_of(model)):
            return destination_like(model)
        if name is not None and name not in homes.by_name:
            raise Refusal(f"{code(table)} has no entries in {code(name)}; choose another under `(file)`")
        return homes.by_name[name] if name is not None else next(iter(homes.by_name.values()))

    def _require_apart(self) -> None:
        if len({claim.page.sheet.layout.table for claim in self._claims}) < 2:
            return
        for claim in self._claims:
            for length in range(1, len(claim.place) + 1):
                other = self._claims_by_place.get(claim.place[:length], claim)
                is_elsewhere = other.page.sheet.layout.table != claim.page.sheet.layout.table
                if is_elsewhere and not (claim.row.is_gone and other.row.is_gone):
                    here, there = (one.page.cell_name(one.row, one.at) for one in (claim, other))
                    self.problems.append(f"{here}: {there} changes the same data; make the change in only one of them")


def _agree(one: Json, other: Json, column: SheetColumn) -> bool:
    """As far as a cell can tell."""
    if type(one) in (dict, list) and type(one) is type(other):
        return is_same(one, other)
    return is_same_cell(to_cell(one, column.form), to_cell(other, column.form))


def _both_changed(record: Value, column: SheetColumn, was: Json, wanted: Json, now: Json) -> str:
    def words(value: Json, beside: Json) -> str:
        return "empty" if value is ABSENT else show(value) if beside is ABSENT else contrast(value, beside)[0]

    name = code(Place(record, missing=column.keys).name)
    return f"{name} was {words(was, wanted)}, and is now {words(wanted, was)} here but {words(now, was)} in the data"


def _naming_cells(page: EditedSheet, cells: list[Cell]) -> Hashable:
    layout = page.sheet.layout
    return (cells[0], page.content(cells)) if layout.name_at is None else tuple(cells[: layout.name_at + 1])


def _following(rows: list[SheetRow], found: dict[int, Value]) -> dict[SheetRow, int]:
    """For each row, the index in the data of the next one that stays."""
    following, index = {}, None
    for row in reversed(rows):
        if row.base in found and not row.is_gone:
            index = int(found[row.base].step)
        elif index is not None:
            following[row] = index
    return following
