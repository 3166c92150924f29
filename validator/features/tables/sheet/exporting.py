"""Lays tables out as sheets: one for each table or file of settings, and one for each list of records in it."""

import os
import re
from collections.abc import Sequence
from itertools import filterfalse
from pathlib import PurePosixPath
from typing import NamedTuple

from validator.changes.places import require_read
from validator.engine.check.run import Validation
from validator.engine.contract.contract import Contract
from validator.engine.data.entry import Entry, entry_around
from validator.engine.data.value import Value
from validator.engine.model.errors import ToolError
from validator.engine.model.similar import hint
from validator.engine.model.values import value_at
from validator.engine.model.wording import code, listed, printable
from validator.features.tables.columns import (
    GateColumn,
    KeyColumn,
    arranged,
    elements_of,
    ids_among,
    is_list_of_records,
    key_columns,
    samples_of,
)
from validator.features.tables.sheet.baseline import WorkbookBase, fingerprint
from validator.features.tables.sheet.entries import Destinations
from validator.features.tables.sheet.filling import (
    FilledColumn,
    field_column,
    file_column,
    gate_column,
    id_column,
    number_column,
    owner_column,
    settings_column,
    with_own_headers,
)
from validator.features.tables.sheet.layout import BaseSheet, SheetLayout, letters
from validator.features.tables.sheet.settings import files_with_own_schema, settings_in

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_NAME = 1_048_575, 16_383, 31  # Excel's, less the header and the marks
MOST_CELLS = 5_000_000  # such a workbook unpacks to about half of what an import takes
# A mark has no digit, which dragging it down would count up, and a search for a number would find.
_AS_LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")
_DEEPEST_LIST = 3  # one that is inside more lists than this is JSON in a cell


class Export(NamedTuple):
    baseline: WorkbookBase
    filled: list[list[FilledColumn]]  # for each sheet
    left_out: dict[str, str]  # each table whose entries are all on another sheet, with that sheet


def export_of(contract: Contract, validation: Validation, named: Sequence[str]) -> Export:
    """With no names, of every table that the data files define, and of the files of settings."""
    known = sorted(name for name in contract.tables if contract.files.defining(name))
    files, documents = files_with_own_schema(contract, validation), validation.dataset.documents
    wanted = list(dict.fromkeys(named)) or [*known, *files]
    for name in wanted:
        if name not in known and name not in documents:
            guess = hint(name, [*known, *documents]) or f"; there are {listed([*known, *files])}"
            raise ToolError(f"{code(name)} matches nothing: the data has no such table or file{guess}")
    tables = [name for name in wanted if name in known]
    require_read(contract, validation, tables)
    exporter = _Exporter(contract, validation)
    entries = {table: list(filterfalse(_is_nested, validation.index.entries(table))) for table in tables}
    left_out = {}
    for table in sorted(tables, key=lambda table: _precedence(entries[table])):
        holders = {exporter.holders.get(_place(entry.record)) for entry in entries[table]}
        if holders and None not in holders:
            left_out[table] = listed(sorted(map(str, holders)))
        else:
            exporter.add_table(table, entries[table])
    for file in (name for name in wanted if name not in known):
        root = Value.root(documents[file])
        if fields := settings_in(root):
            exporter.add_settings(root, fields)
        elif named:
            raise ToolError(f"{file} has no settings, which are keys outside any table, or cannot be read")
    return exporter.finish(wanted, left_out)


def _place(record: Value) -> tuple[str, object]:
    return record.file, record.steps


def _is_nested(entry: Entry) -> bool:
    """An entry inside another of its table is a part of that one's row."""
    parent = entry.record.parent
    return parent is not None and entry_around(parent, [entry.key.table]) is not None


def _precedence(entries: list[Entry]) -> tuple[int, bool]:
    """Of tables that share records: the outer one gets the sheet, and the one that a record is best known by."""
    if not entries:
        return 0, False
    first = entries[0]
    return len(first.record.steps), [own.key for own in first.record.own_ids[:1]] != [first.key]


class _Exporter:
    def __init__(self, contract: Contract, validation: Validation) -> None:
        self._contract = contract
        self._validation = validation
        self._sheets: list[BaseSheet] = []
        self._filled: list[list[FilledColumn]] = []
        self._stamp = os.urandom(8).hex()
        self._names = {"history"}  # which Excel keeps for itself
        self._cells = 0
        self.holders: dict[tuple[str, object], str] = {}  # the sheet of each record

    def add_table(self, table: str, entries: list[Entry]) -> None:
        destinations = Destinations(table, entries, self._contract, self._validation)
        kinds = destinations.by_name.values()
        records = [entry.record for entry in entries]
        samples = samples_of(records) or {one.slot: [] for one in kinds if not one.has_bare_ids}
        fields = key_columns(samples) if samples else []
        order = list(dict.fromkeys(key for field in fields for key in field.keys[:1]))
        ids = ids_among(fields, entries, [one.id_key for one in kinds])
        leading = [id_column(entries, ids)]
        trailing = [file_column(entries, list(destinations.by_name))] if len(kinds) > 1 else []
        is_local = self._contract.tables[table].is_local
        layout = SheetLayout(name=table, table=table, columns=[], name_at=0, key_order=order, is_local=is_local)
        self._add(layout, records, ids.others, leading, trailing, owners=[], depth=0)

    def add_settings(self, root: Value, fields: list[KeyColumn]) -> None:
        path = PurePosixPath(root.file)
        name = path.name if path.stem.casefold() in self._names else path.stem
        layout = SheetLayout(name=name, table=root.file, columns=[], name_at=0, key_order=[], is_of_settings=True)
        self._add(layout, [root], fields, leading=[settings_column(root.file)], trailing=[], owners=[], depth=0)

    def finish(self, tables: list[str], left_out: dict[str, str]) -> Export:
        if not self._sheets:
            raise ToolError(f"{self._contract.name} has no tables or settings; `x-id` in a schema makes a table")
        order = sorted(range(len(self._sheets)), key=lambda at: tables.index(self._sheets[at].layout.table))
        for sheet in self._sheets:
            if sheet.layout.outer is not None:
                sheet.layout = sheet.layout._replace(outer=order.index(sheet.layout.outer))
        baseline = WorkbookBase(
            stamp=self._stamp,
            contract="",
            mods=list(self._validation.report.mods),
            sheets=[self._sheets[at] for at in order],
            renames=[],
        )
        baseline = baseline._replace(contract=fingerprint(self._contract, baseline))
        return Export(baseline, [self._filled[at] for at in order], left_out)

    def _add(
        self,
        layout: SheetLayout,
        records: list[Value],
        fields: list[KeyColumn],
        leading: list[FilledColumn],
        trailing: list[FilledColumn],
        owners: list[int],
        depth: int,
    ) -> None:
        lists = [field for field in fields if depth < _DEEPEST_LIST and is_list_of_records(field)]
        width = len(leading) + len(fields) - len(lists) + len(trailing)
        self._require_room(layout.name, rows=len(records), columns=width)
        if lists and layout.name_at is None:
            leading, layout = [*leading, number_column(owners)], layout._replace(name_at=len(leading))
        is_of_entries = layout.outer is None and not layout.is_of_settings
        may_inherit = is_of_entries and self._contract.tables[layout.table].parent_key is not None
        gates = self._validation.report.gates
        if layout.is_turned:
            gates = tuple(gate for gate in gates if gate.subject.nearest_entry is None)
        filled = list(leading)
        for column in arranged(fields, records, gates):
            if isinstance(column, GateColumn):
                filled.append(gate_column(column))
            elif not any(column is other for other in lists):
                filled.append(field_column(column, records, may_inherit))
        filled = with_own_headers([*filled, *trailing])
        rows = [list(row) for row in zip(*(one.cells for one in filled), strict=True)]
        number, prefix = len(self._sheets), f"{self._stamp[:4]}{len(self._sheets)}".translate(_AS_LETTERS)
        sheet = BaseSheet(
            layout._replace(name=self._sheet_name(layout.name), columns=[one.column for one in filled]),
            rows=rows,
            marks=[f"{prefix}-{letters(row)}" for row in range(len(rows))],
            owners=owners,
            files=[] if layout.outer is not None else [printable(record.file) for record in records],
        )
        self._sheets.append(sheet)
        self._filled.append(filled)
        if len(self._contract.tables) > 1:
            self.holders |= dict.fromkeys(map(_place, records), sheet.layout.name)
        for field in lists:
            self._add_list(number, layout.name, records, field, depth + 1)

    def _add_list(self, outer: int, outer_name: str, holders: list[Value], field: KeyColumn, depth: int) -> None:
        records: list[Value] = []
        owners: list[int] = []
        for number, holder in enumerate(holders):
            if isinstance(array := value_at(holder.value, field.keys), list):
                records += holder.descend(field.keys)
                owners += [number] * len(array)
        fields = key_columns(elements_of(field), field.unused_depth)
        order = list(dict.fromkeys(key for inner in fields for key in inner.keys[:1]))
        key = records[0].naming_key if records else next(iter(field.samples)).base.keywords.get("x-unique")
        naming = next((inner for inner in fields if inner.keys == (key,) and inner.is_everywhere), None)
        layout = SheetLayout(
            name=".".join([outer_name, *(field.keys or ["value"])]),
            table=self._sheets[outer].layout.table,
            columns=[],
            name_at=1 if naming else None,
            key_order=order,
            outer=outer,
            keys=field.keys,
            is_always_there=field.is_everywhere,
            is_of_settings=self._sheets[outer].layout.is_of_settings,
        )
        leading = [owner_column(self._sheets[outer], owners, field)]
        leading += [field_column(naming, records, may_inherit=False)] if naming else []
        self._add(layout, records, [inner for inner in fields if inner is not naming], leading, [], owners, depth)

    def _require_room(self, name: str, rows: int, columns: int) -> None:
        self._cells += rows * columns
        if rows > _MOST_ROWS or columns > _MOST_COLUMNS:
            raise ToolError(f"{code(name)} has {rows:,} rows of {columns:,} columns, which is more than a sheet holds")
        if self._cells > MOST_CELLS:
            raise ToolError(f"the workbook would have more than {MOST_CELLS:,} cells; name fewer tables")

    def _sheet_name(self, wanted: str) -> str:
        name = whole = re.sub(r"[\[\]:*?/\\'()]|[^ -~\w]", "_", wanted).strip() or "_"
        if len(whole) > _LONGEST_NAME:
            name = whole = f"{whole[: _LONGEST_NAME // 3]}~{whole[1 + _LONGEST_NAME // 3 - _LONGEST_NAME :]}"
        number = 1
        while name.casefold() in self._names:
            number += 1
            name = f"{whole[: _LONGEST_NAME - 1 - len(str(number))]}~{number}"
        self._names.add(name.casefold())
        return name
