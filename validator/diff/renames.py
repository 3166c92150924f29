"""An id that vanished while a like entry appeared was probably renamed."""

from collections.abc import Hashable, Iterator

from validator.contract.value import Value
from validator.diff.compare import EntryKey
from validator.model.values import identity
from validator.validate.tables import own_id

_MOST_PAIRS = 40_000

_Fields = frozenset[tuple[str, Hashable]]


def likely_renames(gone: dict[EntryKey, list[Value]], came: dict[EntryKey, list[Value]]) -> dict[EntryKey, EntryKey]:
    renames: dict[EntryKey, EntryKey] = {}
    old, new = _by_table(gone), _by_table(came)
    for table in sorted(old.keys() & new.keys()):
        before, after = (
            {key: _fields(gone[key][0]) for key in old[table]},
            {key: _fields(came[key][0]) for key in new[table]},
        )
        renames |= _pairs(before, after)
    return renames


def _by_table(entries: dict[EntryKey, list[Value]]) -> dict[tuple[str, str], list[EntryKey]]:
    tables: dict[tuple[str, str], list[EntryKey]] = {}
    for key in entries:
        tables.setdefault(key[:2], []).append(key)
    return tables


def _fields(entry: Value) -> _Fields:
    id = own_id(entry)
    if not isinstance(entry.value, dict):
        return frozenset() if id is entry else frozenset([("", identity(entry.value))])
    own_key = None if id is None or id.is_key else id.step
    return frozenset((key, identity(value)) for key, value in entry.value.items() if key != own_key)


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
    scores = [(len(a & b) / max(len(a), len(b), 1), gone, came) for gone, a in old.items() for came, b in new.items()]
    for score, gone, came in sorted(scores, key=lambda scored: -scored[0]):
        if score >= 0.6 and gone in old and came in new:
            del old[gone], new[came]
            yield gone, came
