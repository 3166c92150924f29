"""An entry: one thing that the game knows by an id."""

from typing import NamedTuple

from validator.documents import naming
from validator.documents.value import Value
from validator.model.subjects import EntryKey


class Entry(NamedTuple):
    key: EntryKey
    record: Value  # the object that has the id as a field, the value under it if it is a key, or else the id itself
    definition: Value  # the id, where it is written


def record_of(definition: Value) -> Value:
    parent = definition.parent
    if parent is None:
        return definition
    if definition.is_key:
        return parent[definition.step]
    return parent if naming.is_field(parent.shape, definition.step) else definition


def entries_at(record: Value) -> list[Entry]:
    """A record with two ids is an entry of two tables. The one that best follows it through versions is first."""
    return [Entry(key=own.key, record=record, definition=_definition(record, own)) for own in record.own_ids]


def entry_at(record: Value) -> Entry | None:
    return next(iter(entries_at(record)), None)


def entry_around(place: Value) -> Entry | None:
    """The innermost entry that a place is, or is in."""
    outer: Value | None = place.parent[place.step] if place.is_key and place.parent is not None else place
    while outer is not None:
        if entry := entry_at(outer):
            return entry
        outer = outer.parent
    return None


def _definition(record: Value, own: naming.OwnId) -> Value:
    if own.stands == "in a field":
        return record[own.field]
    if own.stands == "as its key" and record.parent is not None:
        return record.parent.key(str(record.step))
    return record
