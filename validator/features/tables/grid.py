"""Records side by side: a column for each key, dotted where nested, and one for each gate that measures them."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from validator.engine.data.value import Value
from validator.engine.model.report import GateResult
from validator.engine.model.subjects import Subject
from validator.engine.model.values import ABSENT, Json, value_at

MOST_KEYS = 24  # a nested object with more among its records is a map, and takes one column


class Column(NamedTuple):
    name: str
    unit: str | None = None
    keys: tuple[str, ...] = ()  # from the record to its value; none for a record's name, or a gate
    sample: Value | None = None  # the first record's that has one, for its schema
    is_gate: bool = False


class Row(NamedTuple):
    record: Value
    cells: dict[str, Json]  # by the column's name, and without those that it has no value for
    gates: dict[str, GateResult]


class Grid(NamedTuple):
    columns: list[Column]
    rows: list[Row]


def dig(record: Json, dotted: str) -> Json:
    """The value at a dotted key, or `ABSENT`."""
    if not isinstance(record, dict):
        return ABSENT
    if dotted in record:
        return record[dotted]
    first, dot, rest = dotted.partition(".")
    return dig(record.get(first), rest) if dot else ABSENT


def grid_of(records: list[Value], gates: Iterable[GateResult]) -> Grid:
    """The first column names each record."""
    fields = list(_columns(records, ()))
    if not all(isinstance(record.value, dict) for record in records):
        fields.append(Column("value", unit=records[0].unit, sample=records[0]))
    naming = _naming_column(records, fields)
    fields = [column for column in fields if column is not naming]
    measured = measurements(records, gates)
    rows = []
    for record, its_gates in zip(records, measured, strict=True):
        values = {naming.name: _name_of(record) if not naming.keys else _at(record.value, naming.keys)}
        values |= {column.name: _at(record.value, column.keys) for column in fields}
        values |= {rule: gate.value for rule, (gate, _) in its_gates.items()}
        cells = {name: value for name, value in values.items() if value is not ABSENT}
        rows.append(Row(record, cells, gates={rule: gate for rule, (gate, _) in its_gates.items()}))
    return Grid(_with_gates([naming, *fields], measured), rows)


def _at(data: Json, keys: tuple[str, ...]) -> Json:
    return ABSENT if not keys and isinstance(data, dict) else value_at(data, keys)


def _columns(values: list[Value], outer: tuple[str, ...]) -> Iterator[Column]:
    records = [value for value in values if isinstance(value.value, dict)]
    for key in in_their_order(record.value for record in records):
        holders = [record for record in records if key in record.value]
        members = [record.value[key] for record in holders if record.value[key] is not None]
        is_nested = bool(members) and all(type(member) is dict for member in members)
        if is_nested and 0 < len({inner for member in members for inner in member}) <= MOST_KEYS:
            yield from _columns([holder[key] for holder in holders], (*outer, key))
        else:
            sample = holders[0][key]
            yield Column(".".join((*outer, key)), unit=sample.unit, keys=(*outer, key), sample=sample)


def in_their_order(records: Iterable[dict[str, Json]]) -> list[str]:
    """A key that the first records lack goes after the one that it follows where it first appears."""
    keys: list[str] = []
    seen: set[str] = set()
    for record in records:
        if seen.issuperset(record):
            continue
        position = 0
        for key in record:
            if key in seen:
                position = keys.index(key) + 1
            else:
                keys.insert(position, key)
                position += 1
        seen.update(record)
    return keys


def _naming_column(records: list[Value], fields: list[Column]) -> Column:
    """The id's own, if each record has it in the same key. An id that is a key or a path needs a column of its own."""
    ids = [next(iter(record.own_ids), None) for record in records]
    keys = {own.field if own and own.stands == "in a field" else None for own in ids}
    own_column = next((column for column in fields if {column.name} == keys), None)
    taken = {column.name for column in fields}
    names = ("id", "(id)") if all(ids) else ("place", "(place)")
    return own_column or Column(next(name for name in names if name not in taken))


def _name_of(record: Value) -> Json:
    entry = record.subject.entry
    return entry.id if entry else record.subject.standalone(record.file)


def measurements(records: list[Value], gates: Iterable[GateResult]) -> list[dict[str, tuple[GateResult, str]]]:
    """For each record and gate: the measurement in it that is nearest its limit, with the key that it is under."""
    measured: list[dict[str, tuple[GateResult, str]]] = [{} for _ in records]
    numbers: dict[Hashable, int] = {}
    for gate in gates:
        numbers = numbers or {(record.file, record.subject): number for number, record in enumerate(records)}
        subject: Subject | None = gate.subject
        key = ""
        while subject is not None and (gate.file, subject) not in numbers:
            key = str(subject.step)
            subject = subject.outer
        if subject is not None:
            known = measured[numbers[gate.file, subject]]
            if gate.rule not in known or gate.closeness > known[gate.rule][0].closeness:
                known[gate.rule] = gate, key
    return measured


def _with_gates(fields: list[Column], measured: list[dict[str, tuple[GateResult, str]]]) -> list[Column]:
    """Each gate goes after the key that it measures."""
    columns = list(fields)
    for rule, (gate, key) in {rule: found for some in measured for rule, found in some.items()}.items():
        last = max((at for at, column in enumerate(columns) if column.keys[:1] == (key,)), default=0)
        while last + 1 < len(columns) and columns[last + 1].is_gate:
            last += 1
        columns.insert(last + 1, Column(rule, unit=gate.unit, is_gate=True))
    return columns
