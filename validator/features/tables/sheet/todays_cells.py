"""A workbook may be older than the data's ids, keys and units. This reads its cells as an export would write them now.

An import renames an entry's references in the data, so those in the workbook go on showing the old id. And the schema's
`x-was` may give a column another key or unit.
"""

import json
from dataclasses import replace
from decimal import Decimal

from validator.changes.drafts.draft import Draft
from validator.changes.upgrading import TodaysPlace, todays_place
from validator.engine.check.run import Validation
from validator.engine.data.index import Index
from validator.engine.data.table_settings import as_id
from validator.engine.data.value import Value
from validator.engine.keywords.was import WAS, converted, former_keys
from validator.engine.model.values import ABSENT, Json, is_number, value_at
from validator.features.tables.sheet.baseline import IdChange
from validator.features.tables.sheet.cells import BadCell, Cell, label, to_cell, to_value
from validator.features.tables.sheet.edited import EditedSheet
from validator.features.tables.sheet.layout import SheetColumn


class TodaysCells:
    def __init__(self, draft: Draft, sheets: list[EditedSheet], earlier: list[IdChange]) -> None:
        """This gives today's keys to the sheets, which must be matched already. Their cells stay as they are."""
        rows = (row for sheet in sheets if sheet.outer is None for row in sheet.rows if row.is_touched)
        self.id_changes = earlier + [
            IdChange(row.sheet.layout.table, old=label(row.exported[0]), new=label(row.cells[0]))
            for row in rows
            if row.base is not None and row.cells[0] != row.exported[0]
        ]
        self._ids = _todays_ids(self.id_changes, draft.validation.index)
        self._factors: dict[tuple[EditedSheet, SheetColumn], Decimal] = {}
        if WAS in draft.project.contract.schemas.keywords:
            for sheet in sheets:
                self._follow_keys(sheet, draft.validation)

    def cell(self, sheet: EditedSheet, column: SheetColumn, cell: Cell) -> Cell:
        factor = self._factors.get((sheet, column)) if self._factors else None
        if factor is None and not (self._ids and column.refers_to):
            return cell
        try:
            value = to_value(cell, column.form)
        except BadCell:
            return cell
        if factor is not None:
            return to_cell(json.loads(converted(value, factor)), column.form) if is_number(value) else cell
        if isinstance(value, list):
            return to_cell([self._id(column, id) for id in value], column.form)
        return to_cell(self._id(column, value), column.form)

    def _id(self, column: SheetColumn, id: Json) -> Json:
        for table in column.refers_to:
            if (name := self._ids.get((table, str(id)))) is not None:
                return name if isinstance(id, str) else as_id(name, is_key=True)
        return id

    def _follow_keys(self, sheet: EditedSheet, validation: Validation) -> None:
        if sheet.outer is not None:
            way = _place_in(sheet.outer.records_in(validation), sheet.layout.keys).steps
            sheet.layout = sheet.layout._replace(keys=tuple(map(str, way)))
        records, columns = sheet.records_in(validation), []
        for column in sheet.layout.columns:
            place = _place_in(records, column.keys)
            columns.append(column._replace(keys=tuple(map(str, place.steps))))
            if place.times != 1:
                self._factors[sheet, columns[-1]] = place.times
        shapes = {record.shape for record in records}
        renamed = {former: move.key for shape in shapes for former, move in former_keys(shape).items()}
        key_order = [renamed.get(key, key) for key in sheet.layout.key_order]
        sheet.layout = sheet.layout._replace(columns=columns, key_order=key_order)
        sheet.exported = replace(sheet.exported, layout=sheet.layout)


def _todays_ids(changes: list[IdChange], index: Index) -> dict[tuple[str, str], str]:
    """By a table and an old id, for each change that the data has by now."""

    def exists(table: str, name: str) -> bool:
        return any(index.find(table, id) for id in (name, as_id(name, is_key=True)))

    ids: dict[tuple[str, str], str] = {}
    for table, old, new in reversed(changes):
        last = new if exists(table, new) else ids.get((table, new))
        if last is not None and not exists(table, old):
            ids[table, old] = last
    return ids


def _place_in(records: list[Value], keys: tuple[str, ...]) -> TodaysPlace:
    """A column that means different things in different rows stays, and a change to it is then refused."""
    as_it_was = TodaysPlace(keys, Decimal(1))
    moved = {todays_place(record, keys) for record in records} - {as_it_was}
    if len(moved) != 1 or any(value_at(record.value, keys) is not ABSENT for record in records):
        return as_it_was
    return moved.pop()
