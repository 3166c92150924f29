"""Reads a workbook from before a key's rename through `x-was`: its columns get today's keys and units."""

import json
from dataclasses import replace
from decimal import Decimal

from validator.changes.drafts.draft import Draft
from validator.changes.upgrading import TodaysPlace, todays_place
from validator.engine.data.value import Value
from validator.engine.keywords.was import WAS, converted, former_keys
from validator.engine.model.values import ABSENT, is_number, value_at
from validator.features.tables.sheet.baseline import WorkbookBase
from validator.features.tables.sheet.cells import BadCell, Cell, CellForm, to_cell, to_value
from validator.features.tables.sheet.edited import EditedSheet
from validator.features.tables.sheet.layout import BaseSheet, SheetLayout
from validator.features.tables.sheet.records import records_of


def convert_columns(draft: Draft, sheets: list[EditedSheet], export: WorkbookBase) -> WorkbookBase:
    """Changes the sheets, which must be matched already. Returns the export, converted likewise."""
    if WAS not in draft.project.contract.schemas.keywords:
        return export
    exports = []
    for sheet, exported in zip(sheets, export.sheets, strict=True):
        if sheet.outer is not None:
            keys = _keys(_place_in(records_of(sheet.outer, draft.validation), sheet.layout.keys))
            sheet.layout = sheet.layout._replace(keys=keys)
        layout, records = sheet.layout, records_of(sheet, draft.validation)
        places = [_place_in(records, column.keys) for column in layout.columns]
        shapes = {record.shape for record in records}
        renamed = {former: move.key for shape in shapes for former, move in former_keys(shape).items()}
        layout = layout._replace(
            columns=[one._replace(keys=_keys(place)) for one, place in zip(layout.columns, places, strict=True)],
            key_order=[renamed.get(key, key) for key in layout.key_order],
        )
        sheet.layout, sheet.exported = layout, _converted_sheet(sheet.exported, layout, places)
        for row in sheet.rows:
            row.cells = _converted_cells(row.cells, layout, places)
        exports.append(_converted_sheet(exported, layout, places))
    return export._replace(sheets=exports)


def _keys(place: TodaysPlace) -> tuple[str, ...]:
    return tuple(map(str, place.steps))


def _place_in(records: list[Value], keys: tuple[str, ...]) -> TodaysPlace:
    """A column that means different things in different rows stays, and a change to it is then refused."""
    as_it_was = TodaysPlace(keys, Decimal(1))
    moved = {todays_place(record, keys) for record in records} - {as_it_was}
    if len(moved) != 1 or any(value_at(record.value, keys) is not ABSENT for record in records):
        return as_it_was
    return moved.pop()


def _converted_sheet(sheet: BaseSheet, layout: SheetLayout, places: list[TodaysPlace]) -> BaseSheet:
    return replace(sheet, layout=layout, rows=[_converted_cells(cells, layout, places) for cells in sheet.rows])


def _converted_cells(cells: list[Cell], layout: SheetLayout, places: list[TodaysPlace]) -> list[Cell]:
    return [
        cell if place.times == 1 else _converted_cell(cell, column.form, place.times)
        for cell, column, place in zip(cells, layout.columns, places, strict=True)
    ]


def _converted_cell(cell: Cell, form: CellForm, times: Decimal) -> Cell:
    try:
        value = to_value(cell, form)
    except BadCell:
        return cell  # which the import reports
    return to_cell(json.loads(converted(value, times)), form) if is_number(value) else cell
