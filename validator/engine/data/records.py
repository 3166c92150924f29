"""Finds the outermost entries of documents, even where a record is only a part of one, as a child's or a mod's is."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from validator.engine.data import naming
from validator.engine.data.document import Document
from validator.engine.data.table_settings import TableSettings, as_id, can_be_id
from validator.engine.data.value import Value
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Id, Json, Steps
from validator.engine.schema.node import Node
from validator.engine.schema.shape import Shape, Slot


class RecordForm(NamedTuple):
    """What all the records of one shape and table share."""

    table: TableSettings
    slot: Slot
    id_fields: tuple[naming.IdField, ...]
    own_keys: frozenset[str]  # those that say which entry this is, and so are never inherited
    alias_keys: tuple[str, ...]
    parent_tables: tuple[str, ...]
    no_parents: tuple[Json, ...]  # what the parent key holds to say that there is none


class Record(NamedTuple):
    key: EntryKey
    document: Document
    steps: Steps
    data: Json
    form: RecordForm
    parent: Json  # what its parent key holds; none if it has no parent
    is_abstract: bool

    @property
    def value(self) -> Value:
        return Value.root(self.document).descend(self.steps)

    @property
    def builds_on_itself(self) -> bool:
        """Then it means the entry that an earlier layer has under its id."""
        return can_be_id(parent := self.parent) and self.form.table.canonical(parent) == self.key.id

    @property
    def aliases(self) -> list[Id]:
        if type(self.data) is not dict:
            return []
        names: list[Json] = []
        for key in self.form.alias_keys:
            written = self.data.get(key)
            names += written if type(written) is list else [written]
        return [name for name in names if can_be_id(name)]


class _EntryPlaces(NamedTuple):
    """Where entries may be in the values of one shape."""

    shape: Shape
    forms: list[RecordForm]  # if the value is a record with an id in a field
    key_table: TableSettings | None  # if each of its keys is an id
    own_table: TableSettings | None  # if the value is an id


class RecordFinder:
    def __init__(self, tables: Mapping[str, TableSettings], wanted: Collection[str], leading: Collection[Node]) -> None:
        """`leading` has every node with an id of a wanted table at or below it."""
        self._tables = tables
        self._wanted = wanted
        self._leading = frozenset(leading)
        self._places: dict[tuple[Slot, Shape], _EntryPlaces] = {}
        self._forms: dict[tuple[Slot, Shape, str], RecordForm] = {}

    def records_in(self, document: Document) -> list[Record]:
        """In the order in which they stand."""
        found: list[Record] = []
        for key in document.path_keys:
            if key.table in self._wanted:
                form = self._form(document.slot, document.slot.shape_of(document.data), key.table)
                return [_record(key, document, (), document.data, form)]
        if self.may_hold_entries(document.slot):
            self._visit(document.data, document.slot, (), document, found)
        return found

    def may_hold_entries(self, slot: Slot) -> bool:
        return not self._leading.isdisjoint(slot.possible)

    def _visit(self, data: Json, slot: Slot, steps: Steps, document: Document, found: list[Record]) -> None:
        shape = slot.shape_of(data)
        places = self._places.get((slot, shape)) or self._find_places(slot, shape)
        if type(data) is dict:
            for form in places.forms:
                if (id := _id_in(data, form)) is not None:
                    found.append(_record(form.table.key(id, document.name), document, steps, data, form))
                    return
            self._visit_members(data, places, steps, document, found)
        elif type(data) is list:
            rest, prefix_length = places.shape.member(len(data)), places.shape.prefix_length
            if prefix_length or self.may_hold_entries(rest):
                for index, element in enumerate(data):
                    inner = places.shape.member(index) if prefix_length else rest
                    self._visit(element, inner, (*steps, index), document, found)
        elif places.own_table and can_be_id(data):
            key = places.own_table.key(as_id(data, is_key=False), document.name)
            found.append(_record(key, document, steps, data, self._form(slot, shape, key.table)))

    def _visit_members(
        self, data: dict[str, Json], places: _EntryPlaces, steps: Steps, document: Document, found: list[Record]
    ) -> None:
        for name, member in data.items():
            slot = places.shape.member(name)
            if places.key_table:
                key = places.key_table.key(as_id(name, is_key=True), document.name)
                form = self._form(slot, slot.shape_of(member), key.table)
                found.append(_record(key, document, (*steps, name), member, form))
            elif self.may_hold_entries(slot):
                self._visit(member, slot, (*steps, name), document, found)

    def _find_places(self, slot: Slot, shape: Shape) -> _EntryPlaces:
        wide = naming.with_open_branches(shape)
        by_field = list(dict.fromkeys(field.table for field in naming.id_fields(wide)))
        if shape.undecided and len(by_field) > 1:  # it is not clear which table the record is of
            by_field = list(dict.fromkeys(field.table for field in naming.id_fields(shape)))
        by_field.sort(key=lambda name: (not self._tables[name].is_saved, not self._tables[name].is_wire, name))
        places = self._places[slot, shape] = _EntryPlaces(
            shape=wide,
            forms=[self._form(slot, shape, name) for name in by_field if name in self._wanted],
            key_table=self._first_wanted(naming.tables_defined(wide.key_slot.base)),
            own_table=self._first_wanted(naming.tables_defined(shape)),
        )
        return places

    def _first_wanted(self, names: tuple[str, ...]) -> TableSettings | None:
        return next((self._tables[name] for name in names if name in self._wanted), None)

    def _form(self, slot: Slot, shape: Shape, name: str) -> RecordForm:
        if (slot, shape, name) not in self._forms:
            table, wide = self._tables[name], naming.with_open_branches(shape)
            fields = naming.id_fields(wide)
            own_keys = {
                *(field.key for field in fields),
                *naming.alias_keys(wide),
                table.parent_key,
                table.abstract_key,
            }
            parent_nodes = wide.member(table.parent_key).possible if table.parent_key else ()
            others = [other for node in parent_nodes for other in naming.tables_named_by(node)]
            self._forms[slot, shape, name] = RecordForm(
                table=table,
                slot=slot,
                id_fields=tuple(field for field in fields if field.table == name),
                own_keys=frozenset(filter(None, own_keys)),
                alias_keys=tuple(naming.alias_keys(wide)),
                parent_tables=tuple(dict.fromkeys([name, *others])),
                no_parents=tuple(value for node in parent_nodes for value in naming.no_target_values(node)),
            )
        return self._forms[slot, shape, name]


def _id_in(record: dict[str, Json], form: RecordForm) -> str | int | None:
    for field in form.id_fields:
        id = record.get(field.key)
        if type(id) is str:
            return id
        if can_be_id(id):
            return as_id(id, is_key=False)
    return naming.implied_id(record, form.id_fields, form.table)


def _record(key: EntryKey, document: Document, steps: Steps, data: Json, form: RecordForm) -> Record:
    if type(data) is not dict:
        return Record(key, document, steps, data, form, parent=None, is_abstract=False)
    parent = data.get(form.table.parent_key)
    is_abstract = bool(data.get(form.table.abstract_key))
    return Record(key, document, steps, data, form, None if parent in form.no_parents else parent, is_abstract)
