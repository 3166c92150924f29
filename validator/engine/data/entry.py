"""An entry, which is one thing that the game knows by an id; and how a value's place relates to entries."""

from collections.abc import Container
from typing import NamedTuple

from validator.engine.data import naming
from validator.engine.data.value import ImpliedId, Value
from validator.engine.model.subjects import EntryKey
from validator.engine.model.wording import code


class Entry(NamedTuple):
    key: EntryKey
    record: Value  # the object that has the id as a field, the value under it if it is a key, or else the id itself
    definition: Value  # the id, where it is written


def record_of(definition: Value) -> Value:
    if isinstance(definition, ImpliedId):
        return definition.record
    parent = definition.parent
    if parent is None:
        return definition
    if definition.is_key:
        return parent[definition.step]
    if naming.is_field(parent.shape, definition.step):
        return parent
    is_abstract_name = naming.ID not in definition.shape.keywords and isinstance(definition.step, str)
    return parent if is_abstract_name else definition


def entries_at(record: Value) -> list[Entry]:
    """A record with two ids is an entry of two tables. The one that best follows it through versions is first."""
    return [Entry(key=own.key, record=record, definition=_definition(record, own)) for own in record.own_ids]


def entry_at(record: Value) -> Entry | None:
    """Also one that is too partial to choose a branch of its schema, if all the branches agree on its id."""
    if entries := entries_at(record):
        return entries[0]
    if not (record.unfinished and record.shape.undecided and record.parent is not None):
        return None
    shape = naming.with_open_branches(record.shape)
    ids = naming.own_ids(record.value, shape, record.step, record.parent.shape, record.document)
    return Entry(ids[0].key, record, _definition(record, ids[0])) if len(ids) == 1 else None


def entry_around(place: Value, tables: Container[str] | None = None) -> Entry | None:
    """The innermost entry, of any table or of one of these, that a place is or is in."""
    outer: Value | None = place.parent[place.step] if place.is_key and place.parent is not None else place
    while outer is not None:
        for entry in entries_at(outer):
            if tables is None or entry.key.table in tables:
                return entry
        outer = outer.parent
    return None


def _definition(record: Value, own: naming.OwnId) -> Value:
    if own.stands == "in a field":
        return record[own.field]
    if own.stands == "nowhere":
        return ImpliedId(own.key.id, record)
    if own.stands == "as its key" and record.parent is not None:
        return record.parent.key(str(record.step))
    return record


def parent_tables_at(place: Value) -> list[str]:
    """If this is the value of an entry's parent key: the tables that the parent may be of."""
    if place.parent is None or place.is_key or not isinstance(place.step, str):
        return []
    tables = place.document.tables
    own = [own.key.table for own in place.parent.own_ids if tables[own.key.table].parent_key == place.step]
    return list(dict.fromkeys([*own, *naming.tables_named(place.shape)])) if own else []


def is_provided_for(record: Value, key: str) -> bool:
    """Whether some branch of the record's schema declares this key, or a table's `inherit` or `abstract` names it."""
    is_for_composing = any(key in (table.parent_key, table.abstract_key) for table in record.document.tables.values())
    return is_for_composing or any(node.declared_at(key) for node in record.slot.possible)


def writer_of(value: Value) -> str | None:
    """Such as "from `rat`, in the mod `vermin`"."""
    origin = value.origin
    entry, its_entry, layer = value.subject.nearest_entry, origin.subject.nearest_entry, origin.document.layer
    parts = [f"from {code(its_entry.id)}"] if its_entry and its_entry != entry else []
    if layer.is_mod or layer.is_override:
        parts.append(f"{'in' if parts else 'from'} {layer.title}")
    if not value.is_written:
        parts.insert(0, "worked out")
    return ", ".join(parts) or None


def user_of(reference: Value) -> str:
    subject = reference.subject
    while subject.entry is None and subject.outer is not None:
        subject = subject.outer
    return subject.standalone(reference.file) if subject.entry else reference.file
