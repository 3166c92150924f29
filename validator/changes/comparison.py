"""Walks two versions side by side. An entry that leaves one place and turns up in another has only moved."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple, Protocol, Self, TypeVar

from validator.changes.alignment import align, is_set, name_of
from validator.changes.equality import is_reordering, is_same, is_unchanged
from validator.changes.likeness import likely_renames
from validator.engine.contract.contract import Contract
from validator.engine.data import naming
from validator.engine.data.document import Document
from validator.engine.data.entry import Entry, user_of
from validator.engine.data.index import Index
from validator.engine.data.table import CodeUse
from validator.engine.data.value import Value
from validator.engine.keywords.stored import STORED, directions_of
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import ABSENT, is_scalar
from validator.engine.model.wording import code, listed
from validator.report.diff.model import Kind

T = TypeVar("T")
_MOST_USERS = 3


class Comparable(Protocol):
    """One version of the data."""

    contract: Contract
    documents: dict[str, Document]
    unread: dict[str, str]  # each file whose values are unknown, with the cause

    @property
    def uncombined(self) -> set[EntryKey]:
        """The entries whose values are unknown."""

    def tables_hidden_from(self, other: Self) -> set[str]:
        """Those that an unread file may have gained or lost entries of."""


class Difference(NamedTuple):
    kind: Kind
    old: Value | None
    new: Value | None
    is_move: bool = False  # an entry is now in another list

    @property
    def place(self) -> Value:
        place = self.old if self.new is None else self.new
        assert place is not None
        return place


class Comparison(NamedTuple):
    differences: list[Difference]
    renames: dict[EntryKey, EntryKey]  # a guess


def compare(old: Comparable, new: Comparable) -> Comparison:
    comparer = _Comparer(old, new)
    for name in sorted((old.documents.keys() | new.documents.keys()) - old.unread.keys() - new.unread.keys()):
        before, after = old.documents.get(name), new.documents.get(name)
        if not (before and is_unchanged(before, after)):
            comparer.compare(Value.root(before) if before else None, Value.root(after) if after else None)
    comparer.match_moved_entries()
    gone = _surely(comparer.gone, hidden=new.tables_hidden_from(old))
    came = _surely(comparer.came, hidden=old.tables_hidden_from(new))
    differences = [
        *comparer.differences,
        *(Difference("removed", old=record, new=None) for records in gone.values() for record in records),
        *(Difference("added", old=None, new=record) for records in came.values() for record in records),
    ]
    return Comparison(
        differences=sorted(differences, key=lambda difference: difference.place.file),
        renames=_renames(gone, came),
    )


class Missed(NamedTuple):
    """An entry that is gone, though something still refers to it."""

    entry: Entry
    references: list[Value | CodeUse]

    @property
    def message(self) -> str:
        users = list(dict.fromkeys(code(_user(reference)) for reference in self.references))
        still = f"{listed(users, most=_MOST_USERS)} still {'refers' if len(users) == 1 else 'refer'} to it"
        return f"{self.entry.definition} is gone from {code(self.entry.key.table)}, but {still}"


def _user(reference: Value | CodeUse) -> str:
    return reference.source.path if isinstance(reference, CodeUse) else user_of(reference)


def missed_entries(old: Index, new: Index) -> list[Missed]:
    """Those that no check of the new data alone would miss, since it takes their ids for the game's own."""
    missed: dict[EntryKey, Missed] = {}
    links = {id(link): link for table in new.settings if table in old.settings for link in new.links_to(table)}
    for link in links.values():
        tables, ids = link.references.tables, link.references.ids
        strangers = set(ids).difference(new.ids(tables[0], link.group.scope))
        if not strangers:
            continue
        as_before = link.references._replace(tables=[table for table in tables if table in old.settings])
        resolved = dict(new.targets(link))
        for position, key in old.targets(link._replace(references=as_before)):
            is_excused = position not in resolved and any(new.is_outside(table, ids[position]) for table in tables)
            entry = old.get(key, may_be_abstract=True) if is_excused else None
            if entry and not _has_moved_to_the_code(key, old, new):
                missed.setdefault(key, Missed(entry, [])).references.append(link.use(position).at)
    for entry, use in _missed_by_code(old, new):
        missed.setdefault(entry.key, Missed(entry, [])).references.append(use)
    return list(missed.values())


def _missed_by_code(old: Index, new: Index) -> Iterator[tuple[Entry, CodeUse]]:
    for table, found in new.code.items():
        if table not in old.settings:
            continue
        for use in found.uses:
            if new.named_in_code(table, use) or not new.is_outside(table, use.id):
                continue
            key = old.named_in_code(table, use)
            entry = old.get(key) if key else None
            if entry and not _has_moved_to_the_code(entry.key, old, new):
                yield entry, use


def _has_moved_to_the_code(key: EntryKey, old: Index, new: Index) -> bool:
    """Whether the change that removes this entry also lists its id, under `known` or in a `known-from` file."""
    before = old.outside[key.table]
    return key.id in new.outside[key.table] and key.id not in before and not before.lack


def by_written_change(items: Iterable[T], sides_of: Callable[[T], tuple[Value | None, Value | None]]) -> list[list[T]]:
    """Groups those whose old and new values were written at the same places. The writer's own comes first."""
    groups: dict[Hashable, list[T]] = {}
    for number, item in enumerate(items):
        values = sides_of(item)
        if any(value is not None and value.document.is_composed for value in values):
            key = tuple(None if value is None else value.document.origin_of(value.steps) for value in values)
            groups.setdefault(key, []).append(item)
        else:
            groups[number] = [item]

    def is_inherited(item: T) -> bool:
        return any(value is not None and value.origin.subject != value.subject for value in sides_of(item))

    return [sorted(group, key=is_inherited) if len(group) > 1 else group for group in groups.values()]


def _renames(gone: dict[EntryKey, list[Value]], came: dict[EntryKey, list[Value]]) -> dict[EntryKey, EntryKey]:
    old, new = _by_table(gone), _by_table(came)
    renames: dict[EntryKey, EntryKey] = {}
    for table in sorted(old.keys() & new.keys()):
        renames |= likely_renames(old[table], new[table])
    return renames


def _by_table(entries: dict[EntryKey, list[Value]]) -> dict[tuple[str, str], dict[EntryKey, Value]]:
    tables: dict[tuple[str, str], dict[EntryKey, Value]] = {}
    for key, records in entries.items():
        tables.setdefault((key.table, key.scope), {})[key] = records[0]
    return tables


def _may_hold(side: Comparable, keyword: str, value: Value) -> bool:
    """Whether the schema has this keyword at or below a value."""
    return not side.contract.schemas.reach.on_the_way_to(keyword).isdisjoint(value.shape.nodes)


def compare_values(before: Value | None, after: Value | None, old: Comparable, new: Comparable) -> list[Difference]:
    """For values that hold no entries."""
    comparer = _Comparer(old, new)
    comparer.compare(before, after)
    return comparer.differences


def _surely(entries: dict[EntryKey, list[Value]], hidden: set[str]) -> dict[EntryKey, list[Value]]:
    """Without those that may be in a file which could not be read."""
    return {key: records for key, records in entries.items() if records and (key.scope or key.table not in hidden)}


class _Comparer:
    def __init__(self, old: Comparable, new: Comparable) -> None:
        self.old = old
        self.new = new
        self._unknown = old.uncombined | new.uncombined
        self.differences: list[Difference] = []
        self.gone: dict[EntryKey, list[Value]] = {}
        self.came: dict[EntryKey, list[Value]] = {}

    def compare(self, old: Value | None, new: Value | None, is_stored: bool = False) -> None:
        """Inside a stored value, the order of every list counts."""
        if old is None or new is None:
            self._one_sided(Difference("added" if old is None else "removed", old, new), is_stored)
            return
        if is_same(old.value, new.value):
            return
        if self._unknown and old.subject.entry in self._unknown and old.subject.entry == new.subject.entry:
            return
        if old.parent is None and _are_other_entries(old, new):  # the file now holds another one
            self.compare(old, None)
            self.compare(None, new)
        elif isinstance(old.value, dict) and isinstance(new.value, dict):
            self._objects(old, new, is_stored or _is_stored(old, new))
        elif isinstance(old.value, list) and isinstance(new.value, list):
            self._arrays(old, new, is_stored or _is_stored(old, new))
        else:
            self.differences.append(Difference("changed", old, new))

    def match_moved_entries(self) -> None:
        while moved := [key for key, records in self.came.items() if records and self.gone.get(key)]:
            for key in moved:
                old, new = self.gone[key].pop(), self.came[key].pop()
                if self._have_one_schema(old, new) and old.steps[:-1] != new.steps[:-1]:  # as from weapons to tools
                    self.differences.append(Difference("changed", old, new, is_move=True))
                self.compare(old, new)

    def _have_one_schema(self, old: Value, new: Value) -> bool:
        return self.new.contract.slot_of(old.document.source.name) is new.document.slot

    def _objects(self, old: Value, new: Value, is_stored: bool) -> None:
        before, after = old.value, new.value
        for key in after | before:
            was, now = before.get(key, ABSENT), after.get(key, ABSENT)
            if was is not now and not is_same(was, now):
                self.compare(old.get(key), new.get(key), is_stored)

    def _arrays(self, old: Value, new: Value, is_stored: bool) -> None:
        has_stored_elements = not is_stored and (_may_hold(self.old, STORED, old) or _may_hold(self.new, STORED, new))
        are_scalars = all(map(is_scalar, old.value)) and all(map(is_scalar, new.value))
        order_counts = is_stored or (has_stored_elements and are_scalars)
        if order_counts and is_reordering(old.value, new.value):
            self.differences.append(Difference("reordered", old, new))
        elif are_scalars and not has_stored_elements and self._reads_best_as_one_change(old, new):
            if not is_reordering(old.value, new.value):
                self.differences.append(Difference("changed", old, new))
        else:
            self._elements(old, new, is_stored, by_position=has_stored_elements)

    def _elements(self, old: Value, new: Value, is_stored: bool, by_position: bool) -> None:
        alignment = align(old, new, by_position)
        for index in range(len(old)):
            if index not in alignment.pairs:
                self.compare(old[index], None, is_stored)
        origins = {after: before for before, after in alignment.pairs.items()}
        for index, element in enumerate(new.value):
            if index not in origins:
                self.compare(None, new[index], is_stored)
            elif not is_same(old.value[origins[index]], element):
                self.compare(old[origins[index]], new[index], is_stored)
        # The order of named elements, and of a set, means nothing unless saves depend on it.
        if any(is_stored or not (is_set(new) or name_of(old[index])) for index in alignment.moved):
            self.differences.append(Difference("reordered", old, new))

    def _reads_best_as_one_change(self, old: Value, new: Value) -> bool:
        """A list of names or numbers that gains or loses some."""
        return (is_set(new) or len(old) != len(new)) and not _may_hold(self.new, naming.ID, new)

    def _one_sided(self, difference: Difference, is_stored: bool) -> None:
        value, is_new = difference.place, difference.old is None
        side, entries = (self.new, self.came) if is_new else (self.old, self.gone)
        may_move = not is_stored and (value.parent is None or value.parent.subject.nearest_entry is None)
        if may_move and value.subject.entry:
            entries.setdefault(value.subject.entry, []).append(value)
        elif may_move and not is_scalar(value.value) and value and _may_hold(side, naming.ID, value):
            for member in value.members():
                self.compare(None if is_new else member, member if is_new else None)
        else:
            self.differences.append(difference)


def _is_stored(old: Value, new: Value) -> bool:
    return bool(directions_of(old) or directions_of(new))


def _are_other_entries(old: Value, new: Value) -> bool:
    before, after = old.subject.entry, new.subject.entry
    return before is not None and after is not None and before.id != after.id
