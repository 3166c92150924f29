"""Merges a workbook into the data like a branch, entry by entry, and puts the result into a draft.

The base is an entry's record as it was exported, theirs is what its rows spell now, and ours is the data.
"""

from collections.abc import Callable, Hashable
from enum import StrEnum
from functools import cached_property, partial
from typing import NamedTuple

from validator.changes.drafts.draft import Draft
from validator.changes.likeness import leaves
from validator.changes.merging import (
    Add,
    Change,
    Conflict,
    Counterparts,
    Drop,
    Labels,
    Put,
    has_same_value,
    holding,
    merge,
)
from validator.changes.places import Place
from validator.engine.data import naming
from validator.engine.data.entry import Entry, entries_at
from validator.engine.data.table_settings import as_id, can_be_id
from validator.engine.data.value import Value
from validator.engine.model.errors import Refusal
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import ABSENT, Json, Steps, value_at
from validator.engine.model.wording import code, contrast, listed, printable, show
from validator.features.tables.columns import id_key_of
from validator.features.tables.sheet.baseline import IdChange, WorkbookBase
from validator.features.tables.sheet.cells import BadCell, Cell, label, to_value
from validator.features.tables.sheet.edited import BadRow, EditedSheet, SheetCell, SheetRow, sheet_name
from validator.features.tables.sheet.entries import Destinations, EntryFinder, LostRecord, add_entry
from validator.features.tables.sheet.last_import import Reversals
from validator.features.tables.sheet.layout import ColumnRole
from validator.features.tables.sheet.records import Records
from validator.features.tables.sheet.todays_cells import TodaysCells

_LABELS = Labels(ours="the data", theirs="the workbook")


class Preference(StrEnum):
    WORKBOOK = "workbook"
    DATA = "data"


class _EntryVersions(NamedTuple):
    row: SheetRow
    base: Value
    ours: Value
    theirs: Value


class _Claim(NamedTuple):
    """A place that a row changes. Where one table's entries are inside another's, two sheets may show it."""

    place: tuple[Hashable, ...]  # a file, and steps into it
    row: SheetRow  # of the entry
    cell: Callable[[], SheetCell]  # finding it takes time, and few are ever named
    is_removal: bool = False


class WorkbookMerge:
    def __init__(
        self,
        draft: Draft,
        sheets: list[EditedSheet],
        renames: list[IdChange],
        export: WorkbookBase,
        preferred: Preference | None = None,
    ) -> None:
        """`renames` are those that earlier imports made."""
        self._draft = draft
        self._sheets = sheets
        self._preferred = preferred
        self.todays = TodaysCells(draft, sheets, renames)
        self.records = Records(draft.validation, self.todays)
        self._entries = EntryFinder(draft.validation.index, self.records)
        self._reversals = Reversals(sheets, export)
        self._destinations: dict[str, Destinations] = {}
        self._claims: list[_Claim] = []
        self.problems: list[str] = []
        self.conflicts: list[str] = []
        self.renamed_in: dict[EntryKey, SheetCell] = {}

    @property
    def is_empty(self) -> bool:
        return not (self._claims or self.problems or self.conflicts)

    def make(self) -> "WorkbookMerge":
        for sheet in self._sheets:
            if sheet.outer is None:
                self._merge_table(sheet)
            elif not sheet.is_in_order:
                remark = f"The rows of {sheet_name(sheet.title)} are in another order, and its lists keep theirs."
                self._draft.remarks[remark] = None
        self._draft.remarks |= self.records.remarks
        if ignored := [str(cell) for sheet in self._sheets for cell in _changed_measurements(sheet)]:
            self._draft.remarks[f"Not imported: the read-only {listed(ignored, most=3)}."] = None
        self._require_apart()
        return self

    def name_of(self, place: Place) -> str:
        """With the cell that changes it."""
        steps = (place.at.file, *place.at.steps, *place.missing)
        ways = (steps[:length] for length in range(len(steps), 0, -1))
        claim = next((self._claims_by_place[way] for way in ways if way in self._claims_by_place), None)
        return code(place.name) + (f" ({claim.cell()})" if claim else "")

    def _merge_table(self, sheet: EditedSheet) -> None:
        at = sheet.exported.position_of(ColumnRole.FILE)
        files = [None if at is None else row.cells[at] for row in sheet.rows]
        file_above = next(filter(None, files), None)
        for row, file in zip(sheet.rows, files, strict=True):
            try:
                if row.base is None:
                    self._add_entry(row, file, file_above)
                elif at is not None and file not in (None, row.exported[at]):
                    raise BadRow(SheetCell(row, at), "an entry can be moved to another file only by hand")
                elif row.is_touched:
                    self._merge_row(row)
            except BadRow as problem:
                self.problems.append(str(problem))
            except (Refusal, BadCell) as problem:
                self.problems.append(f"{SheetCell(row)}: {problem}")
            except LostRecord as conflict:
                if self._preferred is not Preference.DATA:
                    self.conflicts.append(f"{SheetCell(row)}: {conflict}")
            file_above = file or file_above

    def _wins(self, cell: SheetCell, conflict: str) -> bool:
        """Whether the workbook has its way in a conflict. One that `--prefer` does not settle is reported."""
        if self._preferred is None:
            self.conflicts.append(f"{cell}: {conflict}")
        return self._preferred is Preference.WORKBOOK

    def _may_stand(self, cells: list[SheetCell]) -> bool:
        """A change that takes back an earlier import is a conflict."""
        for cell in cells:
            if conflict := self._reversals.doubt_about(cell):
                return self._wins(cell, conflict)
        return True

    # Entries that were exported

    def _merge_row(self, row: SheetRow) -> None:
        if row.sheet.layout.is_of_settings:
            roots = row.sheet.records_in(self._draft.validation)
            if not roots:
                raise LostRecord(f"{row.sheet.layout.table} is gone, or cannot be read")
            self._merge_record(row, roots[0])
        elif (entry := self._entries.entry_of(row)) and row.is_gone:
            self._remove_entry(row, entry.record)
        elif entry:
            if row.cells[0] != row.exported[0]:
                cell, id = SheetCell(row, 0), to_value(row.cells[0], row.sheet.layout.columns[0].form)
                if str(id) != str(entry.definition.value) and self._may_stand([cell]):
                    self._rename(row, cell, entry, id)
            self._merge_record(row, entry.record)

    def _merge_record(self, row: SheetRow, ours: Value) -> None:
        base = holding(ours, self.records.exported_where_changed(row, ours.value))
        theirs = holding(ours, self.records.edited(row, base.value, ours.slot))
        versions = _EntryVersions(row, base, ours, theirs)
        for old, own, other in _changed_parts(base, ours, theirs):
            # If the data is as it was, every guess at which row is which gives the same list.
            origins = partial(self.records.origins, may_guess=has_same_value(old, own))
            merged = merge(old, own, other, _LABELS, origins)
            for change in merged.changes:
                if not self._reversals.are_possible or self._may_stand(self._causes(versions, change)):
                    self._apply(versions, change)
            for conflict in merged.conflicts:
                self._settle(versions, conflict)

    def _remove_entry(self, row: SheetRow, record: Value) -> None:
        cell, name = SheetCell(row), code(record.subject.standalone(record.file))
        conflict = self._reversals.doubt_about(cell)
        if not conflict and not has_same_value(record, holding(record, self.records.exported(row, record.value))):
            conflict = f"the row of {name} is deleted, but the data has changed there since the export"
        if not conflict or self._wins(cell, conflict):
            self._claims.append(_Claim((record.file, *record.steps), row, lambda: cell, is_removal=True))
            self._draft.remove(record)

    def _rename(self, row: SheetRow, cell: SheetCell, entry: Entry, id: Json) -> None:
        self._claims.append(_Claim((entry.record.file, *entry.record.steps, entry.key), row, lambda: cell))
        is_defined_twice = len(self._draft.validation.index.definitions(entry.key)) > 1
        if is_defined_twice and entry.definition.is_written and not entry.definition.is_key:
            self._draft.set(Place(entry.definition), id)  # and the references go on naming the other
        else:
            self._draft.rename(entry.key, str(id))
            self.renamed_in[entry.key] = cell

    def _settle(self, versions: _EntryVersions, conflict: Conflict) -> None:
        causes = [cell for change in conflict.for_theirs for cell in self._causes(versions, change)]
        cell = next((cell for cell in causes if cell.row.is_touched and not cell.row.is_gone), None)
        cell = cell or next(iter(causes), SheetCell(versions.row))
        if self._wins(cell, _both_changed(self.records, cell, conflict) or conflict.message):
            for change in conflict.for_theirs:
                self._apply(versions, change)

    def _apply(self, versions: _EntryVersions, change: Change) -> None:
        def cell() -> SheetCell:
            return self._causes(versions, change)[0]

        if isinstance(change, Put) and (entry := _entry_renamed_by(change)):
            row, at = cell()
            if at is not None and row.sheet.layout.columns[at].form.is_name:
                self._rename(versions.row, cell(), entry, as_id(change.value.value, is_key=False))
                return
        if isinstance(change, Add):
            # Any number of elements can be added at one index.
            last = change.step if isinstance(change.step, str) else object()
            place = (*change.container.steps, last)
        else:
            place = change.at.steps
        if not isinstance(change, Drop):
            self._require_whole(change.value.value, cell)
        self._claims.append(_Claim((versions.ours.file, *place), versions.row, cell, isinstance(change, Drop)))
        self._draft.apply(change)

    def _require_whole(self, value: Json, cell: Callable[[], SheetCell]) -> None:
        lost = self.records.lost_texts
        if lost and any(type(leaf) is str and leaf in lost for _, leaf in leaves(value)):
            raise BadRow(cell(), "this has a text that is too long for a cell, so it can be changed only in its file")

    def _causes(self, versions: _EntryVersions, change: Change) -> list[SheetCell]:
        """The cells and rows that ask for a change. There is at least one."""
        row, base, ours, theirs = versions
        if isinstance(change, Drop):
            row, steps = self.records.find(row, base, ours, change.at.steps[len(ours.steps) :])
        else:
            row, steps = self.records.find(row, theirs, theirs, change.value.steps[len(ours.steps) :])
        return _changes_at(row, steps) or [SheetCell(row)]

    # New entries

    def _add_entry(self, row: SheetRow, file: Cell, file_above: Cell) -> None:
        layout, cell = row.sheet.layout, SheetCell(row)
        id = to_value(row.cells[0], layout.columns[0].form)
        model = self._entries.model_of(row)
        if layout.table not in self._destinations:
            entries = self._draft.validation.index.entries(layout.table)
            contract, validation = self._draft.project.contract, self._draft.validation
            self._destinations[layout.table] = Destinations(layout.table, entries, contract, validation)
        destination = self._destinations[layout.table].choose(label(file or (None if model else file_above)), model)
        container = destination.container
        there = self._entries.called(row.sheet, row.cells[0], "" if container is None else container.file)
        if there:
            self._require_no_template(row, there[0])
            row.file = printable(there[0].record.file)
            if not self.records.has_all_of(row, there[0].record.value):
                self._replace_entry(row, there[0], id, model)
        elif self._may_stand([cell]):
            record = self.records.new_entry(row, model.record if model else None)
            self._require_whole(record, lambda: cell)
            name = add_entry(self._draft, destination, id, record, layout.key_order)
            row.file = printable(name)
            self._claims.append(_Claim((name, *(() if container is None else container.steps), row), row, lambda: cell))

    def _require_no_template(self, row: SheetRow, entry: Entry) -> None:
        """An abstract entry has no row, so the designer cannot see that its id is taken."""
        index = self._draft.validation.index
        key = index.settings[entry.key.table].abstract_key
        if key and index.get(entry.key) is None and value_at(self.records.new_entry(row, None), (key,)) is not True:
            raise Refusal(f"{show(entry.key.id)} is the id of an abstract entry; choose another")

    def _replace_entry(self, row: SheetRow, entry: Entry, id: Json, model: Entry | None) -> None:
        ours, name = entry.record, code(entry.record.subject.standalone(entry.record.file))
        if self._wins(SheetCell(row), f"this row is new, but the data has {name} too by now, with other values"):
            record, key = self.records.new_entry(row, model.record if model else None), id_key_of(entry)
            theirs = holding(ours, record if key is None else record | {key: id})
            for change in merge(ours, ours, theirs).changes:
                self._apply(_EntryVersions(row, ours, ours, theirs), change)

    @cached_property
    def _claims_by_place(self) -> dict[tuple[Hashable, ...], _Claim]:
        return {claim.place: claim for claim in self._claims}

    def _require_apart(self) -> None:
        if len({claim.row.sheet for claim in self._claims}) < 2:
            return
        for claim in self._claims:
            for length in range(1, len(claim.place) + 1):
                other = self._claims_by_place.get(claim.place[:length], claim)
                if other.row.sheet is not claim.row.sheet and not (claim.is_removal and other.is_removal):
                    problem = f"{other.cell()} changes the same data; make the change in only one of them"
                    self.problems.append(f"{claim.cell()}: {problem}")


def _changed_parts(base: Value, ours: Value, theirs: Value) -> list[Counterparts]:
    """Where no key came or went, each can be merged alone. Leaving out the others saves a tenth of an import."""
    old, own, other = base.value, ours.value, theirs.value
    if type(old) is type(own) is type(other) is dict and old.keys() == own.keys() == other.keys():
        return [Counterparts(base[key], ours[key], theirs[key]) for key in own if old[key] is not other[key]]
    return [Counterparts(base, ours, theirs)]


def _changes_at(row: SheetRow, steps: Steps) -> list[SheetCell]:
    """What the designer changed at, inside or around a place in a row's record."""

    def overlaps(keys: Steps) -> bool:
        return keys[: len(steps)] == steps[: len(keys)]

    if row.base is None or row.is_gone:
        return [SheetCell(row)]
    cells = [SheetCell(row, at) for at, column in row.changed_fields if overlaps(column.keys)]
    for inner in row.touched_lists:
        if overlaps(inner.layout.keys):
            cells += [cell for one in row.lists[inner] if one.is_touched for cell in _changes_at(one, ())]
    return cells


def _changed_measurements(sheet: EditedSheet) -> list[SheetCell]:
    gates = [at for at, column in enumerate(sheet.layout.columns) if column.role is ColumnRole.GATE]
    rows = (row for row in sheet.rows if row.base is not None)
    return [SheetCell(row, at) for row in rows for at in gates if row.cells[at] not in (None, row.exported[at])]


def _entry_renamed_by(change: Put) -> Entry | None:
    """A record may have a second id, and an element of a list may have one."""
    if change.at.parent is None or not can_be_id(change.value.value) or not naming.tables_defined(change.at.shape):
        return None
    return next((entry for entry in entries_at(change.at.parent) if entry.definition.steps == change.at.steps), None)


def _both_changed(records: Records, cell: SheetCell, conflict: Conflict) -> str | None:
    """For a conflict over just the value of one cell: what it was, and what each side has made of it."""
    row, at = cell
    if at is None or len(conflict.for_theirs) != 1:
        return None
    column, [change] = row.sheet.layout.columns[at], conflict.for_theirs
    steps = conflict.at.steps
    if not column.keys or steps[-len(column.keys) :] != column.keys:
        return None
    was, wanted = (records.value_of(row.sheet, column, cells[at]) for cells in (row.exported, row.cells))
    now = ABSENT if isinstance(change, Add) else change.at.value

    def words(value: Json, beside: Json) -> str:
        return "empty" if value is ABSENT else show(value) if beside is ABSENT else contrast(value, beside)[0]

    name = code(conflict.at.subject.standalone(conflict.at.file))
    return f"{name} was {words(was, wanted)}, and is now {words(wanted, was)} here but {words(now, was)} in the data"
