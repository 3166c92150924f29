"""An id that vanished while a like entry appeared was probably renamed."""

from collections.abc import Hashable, Iterator

from validator.engine.data.value import Value
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import identity

_MOST_PAIRS = 40_000  # of entries that are compared field by field; beyond it, only exact twins are found
_LEAST_LIKENESS = 0.6  # the share of fields that must be the same

_Fields = frozenset[tuple[str, Hashable]]


def likely_renames(gone: dict[EntryKey, Value], came: dict[EntryKey, Value]) -> dict[EntryKey, EntryKey]:
    renames: dict[EntryKey, EntryKey] = {}
    old, new = _by_table(gone), _by_table(came)
    for table in sorted(old.keys() & new.keys()):
        before = {key: _fields(gone[key]) for key in old[table]}
        after = {key: _fields(came[key]) for key in new[table]}
        renames |= _pairs(before, after)
    return renames


def _by_table(entries: dict[EntryKey, Value]) -> dict[tuple[str, str], list[EntryKey]]:
    tables: dict[tuple[str, str], list[EntryKey]] = {}
    for key in entries:
        tables.setdefault((key.table, key.scope), []).append(key)
    return tables


def _fields(record: Value) -> _Fields:
    """Without its id."""
    own = record.own_ids[0]
    if isinstance(record.value, dict):
        return frozenset((key, identity(value)) for key, value in record.value.items() if key != own.field)
    return frozenset() if own.stands == "as itself" else frozenset([("", identity(record.value))])


def _pairs(old: dict[EntryKey, _Fields], new: dict[EntryKey, _Fields]) -> Iterator[tuple[EntryKey, EntryKey]]:
    twins: dict[_Fields, list[EntryKey]] = {}
    for key, fields in reversed(new.items()):
        twins.setdefault(fields, []).append(key)
    for key, fields in list(old.items()):
        if fields and twins.get(fields):
            twin = twins[fields].pop()
            del old[key], new[twin]
            yield key, twin
    if len(old) * len(new) > _MOST_PAIRS:
        return
    likeness = {(gone, came): _likeness(old[gone], new[came]) for gone in old for came in new}
    for gone, came in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if likeness[gone, came] >= _LEAST_LIKENESS and gone in old and came in new:
            del old[gone], new[came]
            yield gone, came


def _likeness(old: _Fields, new: _Fields) -> float:
    return len(old & new) / max(len(old), len(new), 1)
