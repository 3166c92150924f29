"""Each kind of column, with its cells and its guide."""

from collections import Counter
from typing import NamedTuple

from validator.engine.data.entry import Entry
from validator.engine.data.value import Value
from validator.engine.model.report import GateResult
from validator.engine.model.values import ABSENT, Json, value_at
from validator.engine.model.wording import shorten
from validator.features.tables import columns as survey
from validator.features.tables.columns import KeyColumn
from validator.features.tables.sheet.cells import Cell, CellForm, rounded, to_cell
from validator.features.tables.sheet.destinations import Destinations
from validator.features.tables.sheet.guides import FIRST_NOTE, Guide, gate_guide, guide_for
from validator.features.tables.sheet.layout import (
    MARK_HEADER,
    TEXT,
    BaseSheet,
    ColumnRole,
    SheetColumn,
    full_name,
    plain_header,
)

_LONGEST_HEADER = 250


class FilledColumn(NamedTuple):
    """A column, with all that is written for it."""

    column: SheetColumn
    cells: list[Cell]
    guide: Guide
    inherited: frozenset[int] = frozenset()  # rows
    breaches: frozenset[int] = frozenset()


def id_column(entries: list[Entry], own: KeyColumn | None, is_id_taken: bool) -> FilledColumn:
    ids = [entry.definition.value for entry in entries]
    types = survey.types_of(own.samples) & {"string", "number"} if own else frozenset()
    types |= {"string" if isinstance(id, str) else "number" for id in ids}
    header = own.keys[0] if own else "(id)" if is_id_taken else "id"
    column = SheetColumn(header, ColumnRole.ID, CellForm(types or frozenset(["string"]), is_name=True))
    note = guide_for(own, column).note if own else "The entry's id."
    return FilledColumn(column, [to_cell(id, column.form) for id in ids], Guide(f"{note}\n\n{FIRST_NOTE}".strip()))


def file_column(entries: list[Entry], homes: Destinations) -> FilledColumn:
    column = SheetColumn("(file)", ColumnRole.HOME)
    note = "Where the entry is. For a new one, where it goes; if this is empty, it goes with the row above."
    cells = [to_cell(homes.name_of(entry), column.form) for entry in entries]
    return FilledColumn(column, cells, Guide(note, options=list(homes.by_name)))


def owner_column(outer: BaseSheet, owners: list[int], field: KeyColumn) -> FilledColumn:
    layout = outer.layout
    if layout.outer is None:
        header, names = f"{layout.name}.{layout.columns[0].header}", [row[0] for row in outer.rows]
    else:
        header, names = f"({layout.name})", [full_name(layout, row) for row in outer.rows]
    column = SheetColumn(header, ColumnRole.OWNER, layout.columns[0].form if layout.outer is None else TEXT)
    descriptions = (node.keywords.get("description") for node in survey.nodes_of(field.samples))
    lines = [f"The row of the sheet {layout.name} that this belongs to.", next(filter(None, descriptions), "")]
    return FilledColumn(column, [names[owner] for owner in owners], Guide("\n".join(filter(None, lines))))


def number_column(owners: list[int]) -> FilledColumn:
    seen: Counter[int] = Counter()
    numbers: list[Cell] = []
    for owner in owners:
        seen[owner] += 1
        numbers.append(seen[owner])
    note = "Only a name for this row, by which other sheets refer to it. Give a new row a number of its own."
    return FilledColumn(
        SheetColumn("(#)", ColumnRole.NUMBER, CellForm(frozenset(["number", "string"]), is_name=True)),
        numbers,
        Guide(note),
    )


def field_column(field: KeyColumn, records: list[Value], may_inherit: bool) -> FilledColumn:
    keys, form = field.keys, survey.form_of(field, may_inherit)
    named = survey.tables_named(survey.elements_of(field) if form.elements else field.samples)
    column = SheetColumn(".".join(keys) if keys else "value", ColumnRole.FIELD, form, keys, refers_to=named)
    cells = [to_cell(value_at(record.value, keys), form) for record in records]
    inherited = (
        row for row, cell in enumerate(cells) if may_inherit and cell is not None and _inherits(records[row], keys)
    )
    return FilledColumn(column, cells, guide_for(field, column), inherited=frozenset(inherited))


def _inherits(record: Value, keys: tuple[str, ...]) -> bool:
    if record.document.tables[record.own_ids[0].key.table].parent_key not in record:
        return False
    if value_at(record.origin.value, keys) is not ABSENT:
        return False
    return record.descend(keys).origin.subject.nearest_entry != record.subject.entry


def gate_column(rule: str, gates: list[GateResult | None]) -> FilledColumn:
    measured = [gate for gate in gates if gate]
    is_yes_or_no = all(gate.is_yes_or_no for gate in measured)

    def cell(gate: GateResult) -> Json:
        if is_yes_or_no:
            return "breached" if gate.is_breach else "holds"
        return rounded(float(gate.value)) if abs(gate.value) < 1e300 else str(gate.value)

    return FilledColumn(
        SheetColumn(f"{rule}\n(read-only)", ColumnRole.GATE, CellForm(frozenset(["number"]))),
        cells=[cell(gate) if gate else None for gate in gates],
        guide=gate_guide(rule, measured),
        breaches=frozenset(row for row, gate in enumerate(gates) if gate and gate.is_breach),
    )


def with_own_headers(series: list[FilledColumn]) -> list[FilledColumn]:
    """No two may be taken for each other, as the key `a.b` and the key `b` in `a` would be."""
    taken = {plain_header(MARK_HEADER), ""}
    named = []
    for one in series:
        header = wanted = str(to_cell(shorten(one.column.header, _LONGEST_HEADER), TEXT))
        number = 1
        while plain_header(header) in taken:
            number += 1
            header = f"{wanted} ({number})"
        taken.add(plain_header(header))
        named.append(one._replace(column=one.column._replace(header=header)))
    return named
