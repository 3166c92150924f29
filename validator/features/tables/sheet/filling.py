"""Fills each kind of column: its cells, and the note, choices and limits that guide a designer."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from validator.engine.data import naming
from validator.engine.data.entry import Entry
from validator.engine.data.value import Value
from validator.engine.model.report import GateResult
from validator.engine.model.values import ABSENT, Json, identity, is_number, value_at
from validator.engine.model.wording import as_json, code, listed, printable, shorten
from validator.engine.schema.shape import Slot
from validator.features.tables.columns import (
    EntryIds,
    GateColumn,
    KeyColumn,
    Samples,
    elements_of,
    kinds_of,
    nodes_of,
    tables_named,
    types_of,
    values_of,
)
from validator.features.tables.sheet.cells import Cell, CellForm, rounded, to_cell
from validator.features.tables.sheet.entries import destination_name
from validator.features.tables.sheet.layout import (
    MARK_HEADER,
    TEXT,
    BaseSheet,
    ColumnRole,
    SheetColumn,
    full_name,
    plain_header,
)
from validator.report import summary
from validator.report.manual.fields import facts_about

_LONGEST_HEADER, _LONGEST_ALERT = 250, 255  # Excel's
_LARGEST_NUMBER = 1e300
_ANY_SCALAR = frozenset(["string", "number", "boolean"])
_FIRST_NOTE = (
    "Add, copy or delete a row to add or remove an entry. Change an id to rename it everywhere. "
    "Sort, filter, and add columns and sheets as you like. Then save, and run `gamedata sheet import`."
)


class Guide(NamedTuple):
    note: str
    options: list[Json] | None = None  # all the values that it may have
    words: tuple[str, ...] = ()  # those seen so far, where it may be another
    no_targets: tuple[Json, ...] = ()  # what a reference may be besides an id
    limits: dict[str, Json] | None = None  # of a number, as xlsxwriter takes them
    unit: str | None = None


def guide_for(field: KeyColumn, column: SheetColumn) -> Guide:
    slots, nodes = list(field.samples), nodes_of(field.samples)
    facts = facts_about(slots[0].base)
    lines = [next((node.keywords["description"] for node in nodes if "description" in node.keywords), "")]
    lines += [f"{label}: {text}" for label, text in facts.items() if label != "Defines an entry of"]
    if tables := tables_named([*slots, *(elements_of(field) if "array" in column.form.types else ())]):
        lines.append(f"Names an entry of: {listed(tables, 'or')}")
    if column.form.elements:
        lines.append("A list, with commas between its values.")
    elif column.form.types & {"array", "object"}:
        lines.append("Written as JSON.")
    if not field.is_required and not field.is_everywhere:
        lines.append("May be empty.")
    return Guide(
        note="\n".join(filter(None, map(str, lines))),
        options=_options(slots, column.form),
        words=tuple(naming.open_words(nodes)),
        no_targets=tuple(value for node in nodes for value in naming.no_target_values(node)),
        limits=_limits(slots, facts.get("Limits", "")) if column.form.types == {"number"} else None,
        unit=field.unit if field.unit != field.name else None,
    )


def _options(slots: list[Slot], form: CellForm) -> list[Json] | None:
    if form.types == {"boolean"}:
        return [True, False]
    allowed = [_allowed(slot) for slot in slots]
    if None in allowed:
        return None
    return list({identity(option): option for some in allowed for option in some or ()}.values())


def _allowed(slot: Slot) -> list[Json] | None:
    for node in slot.base.nodes:
        if node.allowed is not None or node.types == ("null",):
            return node.allowed or [None]
        for union in node.alternatives:
            branches = [_allowed(slot.base.shapes.slot([branch])) for branch in union.branches]
            if None not in branches:
                return [option for some in branches for option in some or ()]
    return None


def _limits(slots: list[Slot], words: str) -> dict[str, Json]:
    is_whole = all(any(node.types == ("integer",) for node in slot.base.nodes) for slot in slots)
    (least, is_above), (most, is_below) = _bound(slots, "minimum", min), _bound(slots, "maximum", max)
    if least is not None and most is not None:
        rule = {"criteria": "between", "minimum": least, "maximum": most}
    elif most is not None:
        rule = {"criteria": "<" if is_below else "<=", "value": most}
    else:
        rule = {"criteria": ">" if is_above else ">=", "value": -_LARGEST_NUMBER if least is None else least}
    message = printable(f"This must be {'a whole' if is_whole else 'a'} number{f', {words}' if words else ''}.")
    return rule | {"validate": "integer" if is_whole else "decimal", "error_message": shorten(message, _LONGEST_ALERT)}


def _bound(slots: list[Slot], keyword: str, widest: Callable[[list[Json]], Json]) -> tuple[Json, bool]:
    """The limit that holds for all the records, if there is one, and whether it is exclusive."""
    said = [(slot.base.keywords.get(keyword), slot.base.keywords.get(f"exclusive{keyword.title()}")) for slot in slots]
    limits: list[Json] = [exclusive if is_number(exclusive) else inclusive for inclusive, exclusive in said]
    if not all(is_number(limit) and abs(limit) < _LARGEST_NUMBER for limit in limits):
        return None, False
    return widest(limits), all(is_number(exclusive) or exclusive is True for _, exclusive in said)


class FilledColumn(NamedTuple):
    """A column, with all that is written for it."""

    column: SheetColumn
    cells: list[Cell]
    guide: Guide
    inherited: frozenset[int] = frozenset()  # rows
    breaches: frozenset[int] = frozenset()


def id_column(entries: list[Entry], first: EntryIds) -> FilledColumn:
    own = first.own
    ids = [entry.definition.value for entry in entries]
    types = types_of(own.samples) & {"string", "number"} if own else frozenset()
    types |= {"string" if isinstance(id, str) else "number" for id in ids}
    column = SheetColumn(first.name, ColumnRole.ID, CellForm(types or frozenset(["string"]), is_name=True))
    note = guide_for(own, column).note if own else "The entry's id."
    return FilledColumn(column, [to_cell(id, column.form) for id in ids], Guide(f"{note}\n\n{_FIRST_NOTE}".strip()))


def settings_column(file: str) -> FilledColumn:
    note = "Each row is a key of this file. Change the values, save, and run `gamedata sheet import`."
    return FilledColumn(SheetColumn("(file)", ColumnRole.ID), [to_cell(file, TEXT)], Guide(note))


def file_column(entries: list[Entry], destinations: list[str]) -> FilledColumn:
    column = SheetColumn("(file)", ColumnRole.FILE)
    note = "Where the entry is. For a new one, where it goes; if this is empty, it goes with the row above."
    cells = [to_cell(destination_name(entry), column.form) for entry in entries]
    return FilledColumn(column, cells, Guide(note, options=destinations))


def owner_column(outer: BaseSheet, owners: list[int], field: KeyColumn) -> FilledColumn:
    layout = outer.layout
    if layout.is_turned:
        header, names = layout.columns[0].header, [row[0] for row in outer.rows]
    elif layout.outer is None:
        header, names = f"{layout.name}.{layout.columns[0].header}", [row[0] for row in outer.rows]
    else:
        header, names = f"({layout.name})", [full_name(layout, row) for row in outer.rows]
    column = SheetColumn(header, ColumnRole.OWNER, layout.columns[0].form if layout.outer is None else TEXT)
    descriptions = (node.keywords.get("description") for node in nodes_of(field.samples))
    owner = "file" if layout.is_turned else f"row of the sheet {layout.name}"
    lines = [f"The {owner} that this belongs to.", next(filter(None, descriptions), "")]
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
    keys, form = field.keys, _form_of(field, may_inherit)
    named = tables_named(elements_of(field) if form.elements else field.samples)
    column = SheetColumn(field.name, ColumnRole.FIELD, form, keys, refers_to=named)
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


def gate_column(gates: GateColumn) -> FilledColumn:
    def cell(gate: GateResult) -> Json:
        if gate.is_yes_or_no:
            return summary.margin(gate)
        return rounded(float(gate.value)) if abs(gate.value) < _LARGEST_NUMBER else str(gate.value)

    units = {gate.unit for gate in gates.measured}
    unit = f"{gates.unit}, " if gates.unit and len(units) == 1 else ""
    lines = [f"Read-only: what the gate {code(gates.name)} measured at the export.", "Red is a breach."]
    if any(units):
        lines.append(f"Unit: {listed(sorted(filter(None, units)), 'or')}")
    if bounds := dict.fromkeys(summary.bound(gate) for gate in gates.measured if not gate.is_yes_or_no):
        lines.append(f"Limit: {listed(list(bounds), 'or', most=3)}")
    return FilledColumn(
        SheetColumn(f"{gates.name}\n({unit}as of export)", ColumnRole.GATE, CellForm(frozenset(["number"]))),
        cells=[cell(gate) if gate else None for gate in gates.results],
        guide=Guide("\n".join(lines)),
        breaches=frozenset(row for row, gate in enumerate(gates.results) if gate and gate.is_breach),
    )


def with_own_headers(filled: list[FilledColumn]) -> list[FilledColumn]:
    """No two may be taken for each other, as the key `a.b` and the key `b` in `a` would be."""
    taken = {plain_header(MARK_HEADER), ""}
    named = []
    for one in filled:
        header = wanted = str(to_cell(shorten(one.column.header, _LONGEST_HEADER), TEXT))
        number = 1
        while plain_header(header) in taken:
            number += 1
            header = f"{wanted} ({number})"
        taken.add(plain_header(header))
        named.append(one._replace(column=one.column._replace(header=header)))
    return named


def _form_of(field: KeyColumn, may_inherit: bool) -> CellForm:
    types, values = types_of(field.samples), field.values
    if types <= {"null"}:
        types |= _ANY_SCALAR
    elements = elements_of(field) if "array" in types else {}
    element_values = values_of(elements)
    numbers = [value for value in (*values, *element_values) if is_number(value)]
    is_name = _are_names(field.samples)
    return CellForm(
        types=types,
        elements=_types_between_commas(elements) if types - {"null"} == {"array"} else frozenset(),
        blank=_blank(field, types, is_name) if field.is_everywhere and not may_inherit else None,
        is_name=is_name,
        is_float=bool(numbers) and all(type(number) is float for number in numbers),
    )


def _are_names(samples: Samples) -> bool:
    nodes = nodes_of(samples)
    if tables_named(samples) or naming.open_words(nodes):
        return True
    return any(node.allowed or naming.ID in node.keywords for node in nodes)


def _types_between_commas(elements: Samples) -> frozenset[str]:
    """None for free text, in which a comma that someone types would split an element."""
    types = kinds_of(elements)
    if not types or not types <= _ANY_SCALAR:
        return frozenset()
    texts = [value for value in values_of(elements) if type(value) is str]
    are_words = bool(texts) and not any(" " in text or "," in text for text in texts)
    return types if "string" not in types or are_words or _are_names(elements) else frozenset()


def _blank(field: KeyColumn, types: frozenset[str], is_name: bool) -> str | None:
    """Where no record goes without a key, an empty cell is the empty value that the data has there, or may have."""
    empties: dict[str, Json] = {"null": None, "string": "", "array": []}
    empties = {name: empty for name, empty in empties.items() if name in types}
    values = field.values
    for empty in empties.values():
        if empty in values:
            return as_json(empty)
    if not field.is_required:
        return None
    for empty in empties.values():
        is_allowed = all(node.accepts(empty) for slot in field.samples for node in slot.declared)
        if is_allowed and not (is_name and empty == ""):
            return as_json(empty)
    return None
