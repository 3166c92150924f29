"""What saves and references rely on and no longer have: saved ids, stored values, and entries in use.

This goes from the old side's schema to the new data directly, so it does not depend on how changes are listed.
"""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from validator.changes.comparison import Missed, by_written_change, missed_entries
from validator.changes.equality import is_same, is_unchanged
from validator.changes.upgrading import todays_place
from validator.engine.data.document import Unfinished
from validator.engine.data.entry import Entry
from validator.engine.data.value import Value
from validator.engine.keywords.stored import GROWS, SHRINKS, STORED, directions_of, stored_around
from validator.engine.loading.survey import sites_of
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Json, Steps, identity, is_number
from validator.engine.schema.node import Node
from validator.features.ci.diff.counterparts import Counterpart, CounterpartFinder, heirs_of
from validator.features.ci.diff.gaps import Gap, gaps_in
from validator.features.ci.diff.sides import Side, with_todays_keys


class SaveBreaks(NamedTuple):
    lost_entries: list[Entry]
    changed_values: list[Counterpart]
    gaps: list[Gap]
    missed: list[Missed]

    def joined(self, other: "SaveBreaks") -> "SaveBreaks":
        """What both have is there once."""
        lost, gaps = {entry.key for entry in self.lost_entries}, {gap.subject or gap.file for gap in self.gaps}
        changed, missed = set(map(_identity, self.changed_values)), {one.entry.key for one in self.missed}
        return SaveBreaks(
            lost_entries=self.lost_entries + [entry for entry in other.lost_entries if entry.key not in lost],
            changed_values=self.changed_values + [one for one in other.changed_values if _identity(one) not in changed],
            gaps=self.gaps + [gap for gap in other.gaps if (gap.subject or gap.file) not in gaps],
            missed=self.missed + [one for one in other.missed if one.entry.key not in missed],
        )

    def also_in(self, other: "SaveBreaks") -> "SaveBreaks":
        """Stored values are matched by their entry, since their positions in it may differ between the two."""
        lost = {entry.key for entry in other.lost_entries}
        changed = {old.subject.nearest_entry for old, _ in other.changed_values}
        return self._replace(
            lost_entries=[entry for entry in self.lost_entries if entry.key in lost],
            changed_values=[one for one in self.changed_values if one.old.subject.nearest_entry in changed],
        )


def _identity(change: Counterpart) -> Hashable:
    old, new = change
    return old.subject.identity(old.file), identity(old.value), None if new is None else identity(new.value)


def save_breaks(readings: list[Side], new: Side) -> SaveBreaks:
    """The old side may be read twice: with its own contract, which comes first, and with the new side's."""
    lost: dict[tuple[str, Steps], Entry] = {}
    judged: dict[tuple[str, Steps], Counterpart | None] = {}
    uncombined = readings[0].uncombined | new.uncombined
    comparable = with_todays_keys(readings)
    after_moves = CounterpartFinder(comparable, new)
    for old in readings:
        known = {entry.key for entry in lost.values()}  # at other steps, if a key on the way was renamed
        for entry in _lost(old, new, readings[0]):
            if old is readings[0] or (entry.key not in known and _has_the_right_type(entry.record)):
                lost.setdefault((entry.definition.file, entry.definition.steps), entry)
        counterparts = CounterpartFinder(old, new)
        for stored in _stored_values(old, new):
            moved = _moved(stored, comparable) if comparable is not readings[0] else None
            value, finder = (stored, counterparts) if moved is None else (moved, after_moves)
            if (value.file, value.steps) not in judged and not _is_in(value, uncombined):
                judged[value.file, value.steps] = _stored_change(value, finder, directions_of(stored))
    changed = {(found.old.file, found.old.steps): found for found in judged.values() if found}
    once = [group[0] for group in by_written_change(changed.values(), lambda found: (found.old, found.new))]
    hidden = new.tables_hidden_from(readings[0])
    missed = [one for one in missed_entries(readings[0].index, new.index) if one.entry.key.table not in hidden]
    return SaveBreaks(list(lost.values()), changed_values=once, gaps=gaps_in(readings, new), missed=missed)


def _moved(value: Value, comparable: Side) -> Value | None:
    """The same value with today's keys, if a key above it or in it was renamed."""
    if value.file not in comparable.documents:
        return None
    root = Value.root(comparable.documents[value.file])
    steps = todays_place(root, value.steps).steps
    try:
        moved = root.descend(steps)
    except (LookupError, TypeError):
        return None
    if value.is_key and moved.parent is not None:
        moved = moved.parent.key(str(moved.step))
    return None if steps == value.steps and is_same(moved.value, value.value) else moved


def _is_in(value: Value | None, entries: set[EntryKey]) -> bool:
    while entries and value is not None:
        if any(own.key in entries for own in value.own_ids):
            return True
        value = value.parent
    return False


def _has_the_right_type(record: Value) -> bool:
    """Today's schema may take something else in an old file for an entry, if the file's layout has changed since."""
    return all(node.fits_type(record.value) for node in record.shape.nodes) and not record.shape.undecided


def _lost(old: Side, new: Side, own: Side) -> Iterator[Entry]:
    for name, table in old.contract.tables.items():
        heirs = heirs_of(name, old, new)
        is_saved_now = name in new.contract.tables and new.contract.tables[name].is_saved
        if not (table.is_saved or is_saved_now) or not heirs:
            continue
        for key in old.index.keys(name):
            if (
                not _is_kept(key, heirs, own, new)
                and (entry := old.index.get(key))
                and not _may_be_unread(entry, heirs, old, new)
            ):
                yield entry
        for key, alias in old.index.aliases(name):  # a save may hold it from before it was one
            entry = old.index.get(key)
            if entry and _is_kept(entry.key, heirs, own, new) and not _is_kept(key, heirs, own, new):
                yield Entry(key, record=entry.record, definition=alias)


def _is_kept(key: EntryKey, heirs: list[str], old: Side, new: Side) -> bool:
    """As an id, as an alias, or as one that has moved to the game's code. One that was `known` already has not."""
    if any(key._replace(table=heir) in new.index for heir in heirs):
        return True
    was_known = key.table in old.index.outside and key.id in old.index.outside[key.table]
    return not was_known and any(key.id in new.index.outside[heir] for heir in heirs)


def _may_be_unread(entry: Entry, tables: list[str], old: Side, new: Side) -> bool:
    """Whether a new file that cannot be read may have this entry. That file is then reported as a gap."""
    if entry.key.scope:
        return entry.key.scope in new.unread
    return any(
        not new.contract.tables_in(name).isdisjoint(tables) and not old.is_broken_alike(name, new)
        for name in new.unread
    )


def _stored_values(old: Side, new: Side) -> Iterator[Value]:
    """The outermost ones, in the files that changed."""
    if STORED not in old.contract.schemas.keywords:
        return
    documents = [found for name, found in old.documents.items() if not is_unchanged(found, new.documents.get(name))]
    for site in sites_of(old.contract, documents, [STORED]):
        if _is_stored(site.shape.nodes):
            yield from (
                value for value in site.column.places() if not _is_judged_with_outer(value) and not _is_abstract(value)
            )


def _stored_change(value: Value, counterparts: CounterpartFinder, directions: set[Json]) -> Counterpart | None:
    if value.is_key and value.parent is not None:
        member = counterparts.of(value.parent[value.step]) or Counterpart(value, None)
        return member if member.new is None else None
    found = counterparts.of(value)
    if found is None or (
        found.old is value and found.new is not None and _saves_survive(value, found.new.value, directions)
    ):
        return None
    return found


def _saves_survive(old: Value, new: Json, directions: set[Json]) -> bool:
    if directions == {GROWS}:
        return _grew(old.value, new)
    if directions == {SHRINKS}:
        return _grew(new, old.value)
    return is_same(old.value, new)


def _grew(less: Json, more: Json) -> bool:
    """Or stayed as it was."""
    if is_number(less) and is_number(more):
        return bool(less <= more)
    if isinstance(less, list) and isinstance(more, list):
        return is_same(less, more[: len(less)])
    return is_same(less, more)


def _is_stored(nodes: tuple[Node, ...]) -> bool:
    return any(node.keywords.get(STORED) for node in nodes)


def _is_judged_with_outer(value: Value) -> bool:
    """Whether an outer stored value covers it. One in an outer entry does not: that may go while this one moves."""
    return any(outer.subject.nearest_entry in (None, value.subject.nearest_entry) for outer in stored_around(value))


def _is_abstract(value: Value) -> bool:
    """No save holds such an entry. Its children have the value too. It goes by place, as two may have one id."""
    while value.subject.entry is None and value.parent is not None:
        value = value.parent
    return value.document.unfinished_at.get(value.steps) is Unfinished.ABSTRACT
