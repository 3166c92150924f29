"""What saves or the wire depend on in the old data, and could not be compared. That never reads as a pass."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from validator.changes.equality import is_unchanged
from validator.engine.contract.contract import CONTRACT_FILE
from validator.engine.data import naming
from validator.engine.data.value import Value
from validator.engine.keywords.stored import STORED, is_inside_stored
from validator.engine.model.digest import digest
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Json, identity, is_scalar
from validator.engine.model.wording import code, listed
from validator.engine.schema.node import Node
from validator.features.ci.diff.counterparts import CounterpartFinder, heirs_of
from validator.features.ci.diff.sides import Side


class Gap(NamedTuple):
    """Something of the old side that saves or the wire depend on, and that could not be compared."""

    file: str
    what: str
    cause: str
    subject: str | None = None  # if it is not the file
    values: dict[str, Json] | None = None  # what an acceptance holds for, if that is not the file's content


def gaps_in(readings: list[Side], new: Side) -> list[Gap]:
    """At most one for each file or `@combine`. The first reading has the old side's own contract, if there is one."""
    own = readings[0]
    gaps = [gap for old in readings for gap in _unread_files(old, new, is_own_reading=old is own)]
    if own.version.own_contract is None:
        gaps += _no_longer_described(own, new)
    by_file: dict[str, Gap] = {}
    for gap in (*gaps, *_hidden_by_mistakes(own, new), *_dropped_tables(own, new)):
        by_file.setdefault(gap.file, gap)
    sides = (*readings, new)
    needed = {key.table for side in sides for key in side.uncombined if _may_be_combined_into_saves(key, side)}
    return [*by_file.values(), *(_uncombined(table, own, new) for table in sorted(needed))]


def uncombined_gaps(old: Side, new: Side) -> list[Gap]:
    """Also those that neither saves nor the wire depend on."""
    return [_uncombined(table, old, new) for table in sorted({key.table for key in old.uncombined | new.uncombined})]


def _uncombined(table: str, old: Side, new: Side) -> Gap:
    keys = sorted((key for key in old.uncombined | new.uncombined if key.table == table), key=str)
    values: dict[str, Json] = {}
    for label, side in (("old", old), ("new", new)):
        records = [entry.record.value for key in keys if (entry := side.index.get(key))]
        values[label] = digest(records, in_bulk=True).hex()
    names = listed([side.name for side in (old, new) if side.uncombined])
    cause = f"today's `@combine` is not that of {names}, or crashes there"
    return Gap(CONTRACT_FILE, f"the combined entries of {code(table)}", cause, f"combine:{table}", values)


def _may_be_combined_into_saves(key: EntryKey, side: Side) -> bool:
    """A `@combine` cannot change which entry it is, so the entry's own ids do not count."""
    entry = side.index.get(key)
    if entry is None:
        return False
    if is_inside_stored(entry.record):
        return True
    own_tables = {key.table, *(own.key.table for own in entry.record.own_ids)}
    return _matters(side, list(entry.record.slot.possible), except_for=own_tables)


def _matters(side: Side, nodes: list[Node], except_for: Container[str] = ()) -> bool:
    """Whether a saved or wire table, or a stored value, is at or below these nodes."""
    guarded = {name for name, table in side.contract.tables.items() if table.is_saved or table.is_wire}
    return any(
        keyword == STORED or (keyword == naming.ID and name in guarded and name not in except_for)
        for keyword, name in side.contract.schemas.reach.marks(nodes)
    )


def _unread_files(old: Side, new: Side, is_own_reading: bool) -> Iterator[Gap]:
    for side in (old, new):
        for name, cause in side.unread.items():
            if side is old and not is_own_reading and name not in old.all_documents:
                continue  # it is absent only by today's contract
            schemas = [kind.schema for kind in side.contract.files.covering(name)]
            if _matters(side, schemas) and not old.is_broken_alike(name, new) and not old.is_empty:
                yield Gap(file=name, what=code(name), cause=f"in {side.name} {cause}")


def _hidden_by_mistakes(old: Side, new: Side) -> Iterator[Gap]:
    """A record that fits no branch of its union, or lacks its id, is not in the index."""
    still_there = {identity(place.at.value) for place in new.unwalked}
    for at, nodes in old.unwalked:
        if _may_hide_something(at, nodes) and _matters(old, nodes) and identity(at.value) not in still_there:
            cause = f"in {old.name} it does not fit its schema, so its ids and stored values are unknown"
            yield Gap(file=at.file, what=code(at.subject.standalone(at.file)), cause=cause)


def _may_hide_something(at: Value, nodes: list[Node]) -> bool:
    """A record that only lacks a key hides nothing, unless it has that value under another name."""
    if is_scalar(at.value) or not at:
        return False
    is_about_a_key = isinstance(at.value, dict) and set(nodes).isdisjoint(at.slot.possible)
    return not is_about_a_key or not at.value.keys() <= at.shape.declared_keys.keys()


def _dropped_tables(old: Side, new: Side) -> Iterator[Gap]:
    for name, table in old.contract.tables.items():
        if table.is_saved and not heirs_of(name, old, new) and (keys := old.index.keys(name)):
            entry = old.index.get(keys[0])
            assert entry
            yield Gap(
                entry.record.file, what=f"the saved table {code(name)}", cause="the contract no longer defines it"
            )


def _no_longer_described(old: Side, new: Side) -> Iterator[Gap]:
    """With only today's contract to go by, a list whose key was renamed is one that no schema describes."""
    cause = f"today's contract does not describe it as it is in {old.name}"
    for name, document in old.documents.items():
        if is_unchanged(document, new.documents.get(name)):
            continue
        counterparts = CounterpartFinder(old, new)
        for value in _undescribed(Value.root(document), old):
            found = counterparts.of(value)
            if found is not None and found.new is None:
                yield Gap(file=name, what=f"{name} {value.subject}".strip(), cause=cause)
    came = [
        kind.schema
        for name in new.documents.keys() - old.documents.keys()
        for kind in new.contract.files.covering(name)
    ]
    if _matters(new, came):
        spare = {issue.name for issue in old.sources.issues if issue.rule == "unchecked-file"}
        kept = {*new.documents, *(issue.name for issue in new.sources.issues)}
        renamed = {found.source.path for name, found in old.documents.items() if old.contract.files.of(name)}
        yield from (
            Gap(name, what=name, cause=cause) for name in sorted(spare - kept) if old.path_of(name) not in renamed
        )


def _undescribed(value: Value, side: Side) -> Iterator[Value]:
    """Lists and objects with no schema, beside ones that saves depend on. It does not look inside entries."""
    if not isinstance(value.value, dict) or value.subject.entry or not _matters(side, list(value.shape.nodes)):
        return
    for member in value.members():
        if is_scalar(member.value) or not member:
            continue
        if any(node.keywords for node in member.shape.nodes) or member.subject.entry:
            yield from _undescribed(member, side)
        else:
            yield member
