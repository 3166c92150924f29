"""Lays records out as columns, by their values and by what their schemas allow. `show` and workbooks both use these."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from validator.engine.data import naming
from validator.engine.data.entry import Entry
from validator.engine.data.value import Value
from validator.engine.model.report import GateResult
from validator.engine.model.subjects import Subject
from validator.engine.model.values import TYPE_NAMES, Json
from validator.engine.schema.node import Node
from validator.engine.schema.shape import Shape, Slot

Samples: TypeAlias = dict[Slot, list[Json]]  # the values at one place in all the records, by their schema

_MOST_KEYS = 24  # a nested object with more that its schema does not name is a map, and takes one column
_MOST_OWN_KEYS = 500  # the same for a whole record
_FEW_UNUSED = 12  # up to this many keys that no record has all get a column
_MOST_UNUSED = 48  # of more, only so many do, and only those that have a type
_DEEPEST_UNUSED = 2  # a schema may hold itself, so what no record has is laid out only this far down
_COLUMNS_IN_SIGHT = 12  # on a screen


class KeyColumn(NamedTuple):
    keys: tuple[str, ...]  # from a record to its value
    samples: Samples
    is_everywhere: bool  # every record has it; or, if there are none, would have to
    is_required: bool
    unused_depth: int  # how many steps down it is from the last value that some record has

    @property
    def values(self) -> list[Json]:
        return values_of(self.samples)

    @property
    def name(self) -> str:
        return ".".join(self.keys) if self.keys else "value"

    @property
    def unit(self) -> str | None:
        shapes = (slot.shape_of(values[0]) if values else slot.base for slot, values in self.samples.items())
        unit: str | None = next(shapes).keywords.get("x-unit")
        return unit


class GateColumn(NamedTuple):
    name: str  # the gate's
    results: list[GateResult | None]  # for each record, the measurement in it that is nearest its limit
    key: str  # of the records, under which it measures

    @property
    def measured(self) -> list[GateResult]:
        return [result for result in self.results if result]

    @property
    def unit(self) -> str | None:
        return self.measured[-1].unit

    @property
    def is_yes_or_no(self) -> bool:
        return all(result.is_yes_or_no for result in self.measured)


class EntryIds(NamedTuple):
    """The first column of a table."""

    name: str
    own: KeyColumn | None  # none if the ids are keys or paths, and so in no column of the records
    others: list[KeyColumn]


def samples_of(records: Iterable[Value]) -> Samples:
    samples: Samples = {}
    for record in records:
        samples.setdefault(record.slot, []).append(record.value)
    return samples


def values_of(samples: Samples) -> list[Json]:
    return [value for some in samples.values() for value in some]


def key_columns(samples: Samples, unused_depth: int = 0) -> list[KeyColumn]:
    """Records that are no objects have one column, with no keys."""
    whole = KeyColumn((), samples, is_everywhere=True, is_required=True, unused_depth=unused_depth)
    is_nested = types_of(samples) - {"null"} == {"object"} or {type(value) for value in whole.values} == {dict}
    if is_nested and None not in whole.values and len(_unnamed_keys(samples)) <= _MOST_OWN_KEYS:
        return list(_inner_columns(whole))
    return [whole]


def id_key_of(entry: Entry) -> str | None:
    """The key in which its record has its id, or would have if that were not left to a default."""
    record, definition = entry.record, entry.definition
    if definition.is_key:
        return None
    if definition.parent is not None and definition.steps[:-1] == record.steps:
        return str(definition.step)
    return next((field.key for field in naming.id_fields(record.shape) if field.table == entry.key.table), None)


def ids_among(columns: list[KeyColumn], entries: list[Entry], id_keys: Iterable[str | None]) -> EntryIds:
    """`id_keys` has one for each kind of entry."""
    key = next((key for key, _ in Counter(id_keys).most_common(1)), None)
    own = next((column for column in columns if column.keys == (key,)), None)
    if own and not any(_has_for_another_use(entry, own.name) for entry in entries):
        return EntryIds(own.name, own, others=[column for column in columns if column is not own])
    if entries and all(
        entry.definition.value is entry.record.value and not entry.definition.is_key for entry in entries
    ):
        return EntryIds("id", own=None, others=[])  # they are nothing but their ids
    return EntryIds("(id)" if any(column.name == "id" for column in columns) else "id", own=None, others=columns)


def _has_for_another_use(entry: Entry, id_key: str) -> bool:
    is_its_id = entry.definition.step == id_key and not entry.definition.is_key
    return not is_its_id and isinstance(entry.record.value, dict) and id_key in entry.record


def arranged(
    columns: list[KeyColumn], records: list[Value], gates: Iterable[GateResult]
) -> list[KeyColumn | GateColumn]:
    """Lists of records go last, as a workbook has them on other sheets. Each gate goes after the key that it measures.

    A gate of the whole record goes first, or last if it says only yes or no.
    """
    order: list[KeyColumn | GateColumn] = [*sorted(_common_first(columns, len(records)), key=is_list_of_records)]
    for gate in gate_columns(records, gates):
        own = [at for at, one in enumerate(order) if isinstance(one, KeyColumn) and one.keys[:1] == (gate.key,)]
        position = own[-1] + 1 if own else len(order) if gate.is_yes_or_no else 0
        while position < len(order) and isinstance(order[position], GateColumn):
            position += 1
        order.insert(position, gate)
    return order


def _common_first(columns: list[KeyColumn], rows: int) -> list[KeyColumn]:
    """Among many, keys that few records have would push the others out of sight."""
    if len(columns) <= _COLUMNS_IN_SIGHT:
        return columns
    filled: dict[tuple[str, ...], int] = {}
    for column in columns:
        filled[column.keys[:1]] = max(filled.get(column.keys[:1], 0), len(column.values))
    return sorted(columns, key=lambda column: filled[column.keys[:1]] < rows / 2)


def gate_columns(records: list[Value], gates: Iterable[GateResult]) -> list[GateColumn]:
    columns: dict[str, GateColumn] = {}
    rows: dict[Hashable, int] = {}
    for gate in gates:
        rows = rows or {(record.file, record.subject): row for row, record in enumerate(records)}
        subject: Subject | None = gate.subject
        key = ""
        while subject is not None and (gate.file, subject) not in rows:
            key = str(subject.step)
            subject = subject.outer
        if subject is None:
            continue
        if gate.rule not in columns:
            columns[gate.rule] = GateColumn(gate.rule, results=[None] * len(records), key=key)
        results, row = columns[gate.rule].results, rows[gate.file, subject]
        if (known := results[row]) is None or gate.closeness > known.closeness:
            results[row] = gate
    return list(columns.values())


def elements_of(column: KeyColumn) -> Samples:
    elements: Samples = {}
    for shape, values in _by_shape(column.samples).items():
        rest = elements.setdefault(shape.member(shape.prefix_length), [])
        for array in (value for value in values if type(value) is list):
            for index, element in enumerate(array[: shape.prefix_length]):
                elements.setdefault(shape.member(index), []).append(element)
            rest += array[shape.prefix_length :]
    return elements


def is_list_of_records(column: KeyColumn) -> bool:
    if kinds_of(column.samples) != {"array"} or column.unused_depth > _DEEPEST_UNUSED:
        return False
    elements = elements_of(column)
    if values := values_of(elements):
        return all(type(element) is dict for element in values)
    return types_of(elements) == {"object"}


def types_of(samples: Samples) -> frozenset[str]:
    """Those that the schemas name, and those that the values have."""
    names = set(_types_seen(samples))
    for node in nodes_of(samples):
        names.update(node.types, (TYPE_NAMES[type(option)] for option in node.allowed or ()))
    return frozenset("number" if name == "integer" else name for name in names)


def nodes_of(slots: Iterable[Slot]) -> list[Node]:
    return list(dict.fromkeys(node for slot in slots for node in slot.possible))


def tables_named(slots: Iterable[Slot]) -> tuple[str, ...]:
    """Leaves out references inside a text."""
    nodes = (node for node in nodes_of(slots) if naming.REFERENCE_PATTERN not in node.keywords)
    return tuple(dict.fromkeys(table for node in nodes for table in naming.tables_named_by(node)))


def _inner_columns(outer: KeyColumn) -> Iterator[KeyColumn]:
    total = len(outer.values)
    shapes = _by_shape(outer.samples)
    for key, samples in _members(outer, shapes).items():
        present = sum(map(len, samples.values()))
        is_required = all(any(key in node.keywords.get("required", ()) for node in shape.nodes) for shape in shapes)
        column = KeyColumn(
            keys=(*outer.keys, key),
            samples=samples,
            is_everywhere=outer.is_everywhere and (present == total if total else is_required),
            is_required=outer.is_required and is_required,
            unused_depth=0 if present else outer.unused_depth + 1,
        )
        is_nested = kinds_of(samples) == {"object"} and column.unused_depth <= _DEEPEST_UNUSED
        inner = list(_inner_columns(column)) if is_nested and len(_unnamed_keys(samples)) <= _MOST_KEYS else []
        yield from inner or [column]


def _members(outer: KeyColumn, shapes: dict[Shape, list[Json]]) -> dict[str, Samples]:
    members: dict[str, Samples] = {key: {} for key in _in_their_order(_records(outer.values))}
    for shape, values in shapes.items():
        found: dict[str, list[Json]] = {}
        for record in _records(values):
            for key, member in record.items():
                found.setdefault(key, []).append(member)
        for key, some in found.items():
            members[key].setdefault(shape.member(key), []).extend(some)
    slot_for = next(iter(shapes)).shapes.slot
    unused: dict[str, Samples] = {}
    for node in nodes_of(outer.samples):
        for key, child in node.properties.items():
            if key not in members and child.written is not False:
                unused.setdefault(key, {})[slot_for([child])] = []
            elif key in members and child.allowed:  # the tag of a branch, which may be one that no record takes yet
                members[key].setdefault(slot_for([child]), [])
    if len(unused) > _FEW_UNUSED:
        at_hand = {key for shape in shapes for key in shape.declared_keys}
        unused = dict([(key, some) for key, some in unused.items() if key in at_hand and types_of(some)][:_MOST_UNUSED])
    return members | unused


def _records(values: list[Json]) -> Iterator[dict[str, Json]]:
    return (value for value in values if type(value) is dict)


def _by_shape(samples: Samples) -> dict[Shape, list[Json]]:
    shapes: dict[Shape, list[Json]] = {}
    for slot, values in samples.items():
        if not slot.optional or not values:
            shapes.setdefault(slot.base, []).extend(values)
            continue
        for value in values:
            shapes.setdefault(slot.shape_of(value), []).append(value)
    return shapes


def kinds_of(samples: Samples) -> frozenset[str]:
    """The types that the values have, or with no values could have. A null is only the lack of one."""
    return _types_seen(samples) - {"null"} or types_of(samples) - {"null"}


def _types_seen(samples: Samples) -> frozenset[str]:
    return frozenset("number" if kind is int else TYPE_NAMES[kind] for kind in set(map(type, values_of(samples))))


def _unnamed_keys(samples: Samples) -> set[str]:
    keys = {key for record in _records(values_of(samples)) for key in record}
    return keys.difference(*(node.properties for node in nodes_of(samples)))


def _in_their_order(records: Iterable[dict[str, Json]]) -> list[str]:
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
