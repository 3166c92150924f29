"""Turns rows into records: as they were exported, and as the workbook has them now."""

from collections import deque
from collections.abc import Container, Hashable
from typing import NamedTuple

from validator.changes.alignment import align
from validator.changes.drafts.files import nested
from validator.engine.check.run import Validation
from validator.engine.data.value import Value
from validator.engine.model.values import ABSENT, Json, Steps, value_at
from validator.engine.model.wording import code
from validator.engine.schema.shape import Shape, Slot
from validator.features.tables.operations import as_its_own_file
from validator.features.tables.sheet.cells import Cell, is_placeholder, is_same_cell, label, rounded, to_cell, to_value
from validator.features.tables.sheet.edited import BadRow, EditedSheet, SheetCell, SheetRow, sheet_name
from validator.features.tables.sheet.layout import SheetColumn
from validator.features.tables.sheet.todays_cells import TodaysCells

Keys = tuple[str, ...]


class _ListOfRows(NamedTuple):
    elements: list[Json]  # kept, so that no other list gets their `id`
    owner: SheetRow
    sheet: EditedSheet
    rows: list[SheetRow]


class Records:
    def __init__(self, validation: Validation, todays: TodaysCells) -> None:
        self._validation = validation
        self._todays = todays
        self._lists: dict[int, _ListOfRows] = {}  # each list that it has made, by the `id` of its elements
        self._by_cells: dict[EditedSheet, dict[Hashable, deque[Json]]] = {}
        self._indexes: dict[Hashable, dict[int, int]] = {}
        self.lost_texts: set[str] = set()  # the placeholders that stand in its records, as the data has no such text
        self.remarks: dict[str, None] = {}

    # What the cells spell. They do not tell 2 from 2.0, an empty list from none, or what a long text is. `like`, which
    # is the record in the data, decides those wherever it agrees with the cells.

    def exported(self, row: SheetRow, like: Json) -> Json:
        return self._spelt(row, like, is_as_exported=True)

    def exported_where_changed(self, row: SheetRow, like: Json) -> Json:
        """Any other key is as in `like`, which a merge takes for unchanged at no cost."""
        changed = {column.keys[:1] for _, column in row.changed_fields}
        changed |= {inner.layout.keys[:1] for inner in row.touched_lists}
        if () in changed or not isinstance(like, dict):
            return self.exported(row, like)
        unchanged = {key: value for key, value in like.items() if (key,) not in changed}
        return unchanged | self._spelt(row, like, is_as_exported=True, only=changed)

    def shown(self, row: SheetRow, like: Json) -> Json:
        return self._spelt(row, like, is_as_exported=False)

    def _spelt(self, row: SheetRow, like: Json, is_as_exported: bool, only: Container[Keys] | None = None) -> Json:
        sheet, cells = row.sheet, row.exported if is_as_exported else row.cells
        record: Json = _without_cells(sheet, like) if isinstance(like, dict) else ABSENT
        for at, column in sheet.exported.fields:
            if only is None or column.keys[:1] in only:
                value = self.value_of(sheet, column, cells[at], like=value_at(like, column.keys))
                record = _with_spelt(record, column.keys, value, like)
        for inner in sheet.inner:
            if only is None or inner.layout.keys[:1] in only:
                elements = self._spelt_list(row, inner, value_at(like, inner.layout.keys), is_as_exported)
                record = _with_spelt(record, inner.layout.keys, elements, like)
        if record is not ABSENT:
            return record
        is_only_an_id = sheet.outer is None and not sheet.exported.fields and not sheet.inner
        return like if is_only_an_id and like is not ABSENT else {}

    def value_of(self, sheet: EditedSheet, column: SheetColumn, cell: Cell, like: Json = ABSENT) -> Json:
        cell = self._todays.cell(sheet, column, cell)
        if like is not ABSENT and is_same_cell(cell, to_cell(like, column.form)):
            return like
        if is_placeholder(cell):
            self.lost_texts.add(str(cell))
            return cell
        return to_value(cell, column.form, like)

    def _spelt_list(self, owner: SheetRow, inner: EditedSheet, like: Json, is_as_exported: bool) -> Json:
        rows = owner.exported_rows(inner) if is_as_exported else owner.present_rows(inner)
        if not rows and not isinstance(like, list):
            return None if like is None else ABSENT
        likes = self._likes(rows, like if isinstance(like, list) else [], is_as_exported)
        elements = [self._spelt(row, one, is_as_exported) for row, one in zip(rows, likes, strict=True)]
        self._lists[id(elements)] = _ListOfRows(elements, owner, inner, rows)
        return elements

    def exported_together(self, rows: list[SheetRow], records: list[Json]) -> list[Json]:
        """For rows that had one id, of which it is not known yet which of the records with that id each one is."""
        first = records[0]
        only_id = first if not isinstance(first, dict) else _without_cells(rows[0].sheet, first)
        likes = self._likes(rows, records, is_as_exported=True)
        return [self.exported(row, only_id if like is ABSENT else like) for row, like in zip(rows, likes, strict=True)]

    def _likes(self, rows: list[SheetRow], records: list[Json], is_as_exported: bool) -> list[Json]:
        """For each row, a record with just its cells. Equal rows that outnumber those share one, and so stay equal."""
        by_cells = _by_cells(rows[0].sheet, records) if rows else {}
        likes = []
        for row in rows:
            equal = by_cells.get(self.field_cells(row.sheet, row.exported if is_as_exported else row.cells))
            likes.append(ABSENT if equal is None else equal.popleft() if len(equal) > 1 else equal[0])
        return likes

    def field_cells(self, sheet: EditedSheet, cells: list[Cell]) -> tuple[Cell, ...]:
        return tuple(rounded(self._todays.cell(sheet, column, cells[at])) for at, column in sheet.exported.fields)

    def has_all_of(self, row: SheetRow, record: Json) -> bool:
        """Whether a record has all that a new row gives it. It may inherit more."""
        cells = zip(self.field_cells(row.sheet, row.cells), row.sheet.exported.field_cells(record), strict=True)
        if any(wanted is not None and wanted != rounded(cell) for wanted, cell in cells):
            return False
        for inner, rows in row.lists.items():
            array = value_at(record, inner.layout.keys)
            if not isinstance(array, list) or len(array) != len(rows) or not all(map(self.has_all_of, rows, array)):
                return False
        return True

    # What the designer changed

    def edited(self, row: SheetRow, exported: Json, slot: Slot) -> Json:
        record = exported
        for at, column in row.changed_fields:
            if is_placeholder(row.exported[at]) or is_placeholder(row.cells[at]):
                raise BadRow(SheetCell(row, at), "this is too long for a cell; change it in its file")
            value = self.value_of(row.sheet, column, row.cells[at], like=value_at(exported, column.keys))
            record = _with_field(record, column.keys, value, slot)
        for inner in row.touched_lists:
            keys = inner.layout.keys
            elements = self._edited_list(row, inner, value_at(exported, keys), _slot_at(exported, keys, slot))
            is_kept = bool(elements) or not keys or _may_be_empty(exported, keys, slot)
            record = _with_field(record, keys, elements if is_kept else ABSENT, slot)
        if record is ABSENT:
            raise BadRow(SheetCell(row), "this row has no value; to remove it, delete all of it")
        return record

    def _edited_list(self, owner: SheetRow, inner: EditedSheet, exported: Json, slot: Slot) -> list[Json]:
        indexes = {row: index for index, row in enumerate(owner.exported_rows(inner))}
        shape = slot.shape_of(exported) if indexes else slot.base
        rows = owner.present_rows(inner)
        elements = [
            self.edited(row, exported[indexes[row]], shape.member(indexes[row])) if row in indexes else self._new(row)
            for row in rows
        ]
        self._lists[id(elements)] = _ListOfRows(elements, owner, inner, rows)
        return elements

    def origins(self, array: Value, may_guess: bool) -> list[int | None] | None:
        """For each element of a list that the designer changed: its index in the export, if it had one."""
        made = self._lists.get(id(array.value))
        if made is None or (made.owner in made.sheet.unsure_owners and not may_guess):
            return None
        indexes = {row: index for index, row in enumerate(made.owner.exported_rows(made.sheet))}
        return [indexes.get(row) for row in made.rows]

    # New rows

    def new_entry(self, row: SheetRow, model: Value | None) -> Json:
        """A copy starts as its original is written, so it inherits the same, and has what no cell shows."""
        if model is None:
            return self._filled_in(row)
        is_made_of_others = model.document.is_composed and isinstance(model.value, dict)
        return self._filled_in(row, model.value, as_its_own_file(model).data if is_made_of_others else model.value)

    def _new(self, row: SheetRow) -> Json:
        sheet = row.sheet
        if row.model is None:
            return self._filled_in(row)
        if sheet not in self._by_cells:
            self._by_cells[sheet] = _by_cells(sheet, [record.value for record in sheet.records_in(self._validation)])
        model = sheet.by_base[row.model]
        equal = self._by_cells[sheet].get(self.field_cells(sheet, model.exported))
        original = self.exported(model, like=equal[0] if equal else ABSENT)
        return self._filled_in(row, original, original)

    def _filled_in(self, row: SheetRow, finished: Json = ABSENT, written: Json = ABSENT) -> Json:
        """For a copy, the other two are its original: as the game ends up with it, and as its file has it."""
        sheet, is_a_copy = row.sheet, finished is not ABSENT
        record = written if is_a_copy else {}
        for at, column in sheet.exported.fields:
            old = value_at(finished, column.keys)
            value = self.value_of(sheet, column, row.cells[at], like=old)
            if not is_a_copy or (value is not old and sheet.positions[at] is not None):
                record = _with_value(record, column.keys, value)
        parent_key = None if sheet.outer else self._validation.index.settings[sheet.layout.table].parent_key
        has_parent = isinstance(record, dict) and parent_key in record
        for inner in sheet.inner:
            if inner in row.lists or (inner.layout.is_always_there and not is_a_copy and not has_parent):
                record = nested(record, inner.layout.keys, [self._new(one) for one in row.lists.get(inner, ())])
            elif row.model is not None and value_at(record, inner.layout.keys) not in (ABSENT, None, []):
                original = code(label(sheet.exported.rows[row.model][sheet.layout.name_at or 0]))
                remark = f"{SheetCell(row)} has no rows in {sheet_name(inner.title)}, so it has those of {original}."
                self.remarks[remark] = None
        return record if is_a_copy else in_key_order(record, sheet.layout.key_order)

    # The way back

    def find(self, row: SheetRow, made: Value, version: Value, steps: Steps) -> tuple[SheetRow, Steps]:
        """The innermost row that holds a place, and the steps from there. `steps` lead into `version` of `made`."""
        for inner in row.sheet.inner:
            keys = inner.layout.keys
            known = self._lists.get(id(value_at(made.value, keys)))
            if known is None or steps[: len(keys)] != keys or len(steps) == len(keys):
                continue
            step, *rest = steps[len(keys) :]
            array, other = made.descend(keys), version.descend(keys)
            if isinstance(step, int) and (index := self._index_in(array, other, step)) is not None:
                return self.find(known.rows[index], array[index], other[step], tuple(rest))
        return row, steps

    def _index_in(self, array: Value, version: Value, index: int) -> int | None:
        if array.value is version.value:
            return index
        lists = id(array.value), id(version.value)
        if lists not in self._indexes:
            self._indexes[lists] = align(version, array).pairs
        return self._indexes[lists].get(index)


def in_key_order(record: Json, keys: list[str]) -> Json:
    return {key: record[key] for key in keys if key in record} | record if isinstance(record, dict) else record


def _without_cells(sheet: EditedSheet, record: dict[str, Json]) -> dict[str, Json]:
    return {key: record[key] for key in sheet.keys_without_cells if key in record}


def _by_cells(sheet: EditedSheet, records: list[Json]) -> dict[Hashable, deque[Json]]:
    found: dict[Hashable, deque[Json]] = {}
    for record in records:
        found.setdefault(tuple(map(rounded, sheet.exported.field_cells(record))), deque()).append(record)
    return found


def _with_spelt(record: Json, keys: Keys, value: Json, like: Json) -> Json:
    """Where there is no value, it keeps a `null` or an empty object that `like` has on the way to it."""
    if value is not ABSENT:
        return nested(record, keys, value)
    for length in range(len(keys)):
        empty = value_at(like, keys[:length])
        if empty in (None, {}) and value_at(record, keys[:length]) is ABSENT:
            return nested(record, keys[:length], empty)
    return record


def _with_value(record: Json, keys: Keys, value: Json) -> Json:
    """A copy. `ABSENT` takes the key away, and with it each object that is left empty."""
    if value is not ABSENT or not keys:
        return nested(record, keys, value)
    if value_at(record, keys) is ABSENT:
        return record
    inner = _with_value(record[keys[0]], keys[1:], ABSENT)
    if inner is ABSENT or inner == {}:
        return {key: member for key, member in record.items() if key != keys[0]}
    return record | {keys[0]: inner}


def _with_field(record: Json, keys: Keys, value: Json, slot: Slot) -> Json:
    """An object that loses its last key goes too, unless its schema requires it."""
    record = _with_value(record, keys, value)
    if value is not ABSENT or not keys:
        return record
    outer = slot.shape_of(record)
    for length, key in enumerate(keys[:-1], 1):
        member, inner = outer.member(key), value_at(record, keys[:length])
        if inner is ABSENT and _requires(outer, key):
            return nested(record, keys[:length], None if _accepts(member, None) else {})
        if inner is ABSENT:
            break
        outer = member.shape_of(inner)
    return record


def _slot_at(record: Json, keys: Keys, slot: Slot) -> Slot:
    for key in keys:
        slot = (slot.base if record is ABSENT else slot.shape_of(record)).member(key)
        record = value_at(record, (key,))
    return slot


def _may_be_empty(record: Json, keys: Keys, slot: Slot) -> bool:
    """A list that loses its last element stays, unless its schema would rather have no list."""
    outer = _slot_at(record, keys[:-1], slot).shape_of(value_at(record, keys[:-1]))
    return _accepts(outer.member(keys[-1]), []) or _requires(outer, keys[-1])


def _requires(shape: Shape, key: str) -> bool:
    return any(key in node.keywords.get("required", ()) for node in shape.nodes)


def _accepts(slot: Slot, value: Json) -> bool:
    return all(node.accepts(value) for node in slot.declared)
