"""Walks two versions side by side. An entry that leaves one place and turns up in another has only moved."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from validator.contract.marks import reached
from validator.contract.value import Value
from validator.diff import matching
from validator.diff.sides import Side
from validator.model.diff import Kind
from validator.model.values import Id
from validator.validate.tables import entry_of, id_of, own_id, owning_id

EntryKey = tuple[str, str, Id]  # a table; a file, if the table is local; an id
Stored = tuple[Value | None, Value | None] | None  # the `x-stored` value that something is in, old and new


class Difference(NamedTuple):
    kind: Kind
    old: Value | None
    new: Value | None
    stored: Stored = None
    is_move: bool = False

    @property
    def place(self) -> Value:
        place = self.old if self.new is None else self.new
        assert place is not None
        return place


class Comparer:
    def __init__(self, old: Side, new: Side) -> None:
        self.contract = new.contract
        self.differences: list[Difference] = []
        self.gone: dict[EntryKey, list[Value]] = {}
        self.came: dict[EntryKey, list[Value]] = {}
        for name in sorted(old.documents.keys() | new.documents.keys()):
            before, after = old.documents.get(name), new.documents.get(name)
            if name not in old.unread and name not in new.unread and not (before and after and before.raw == after.raw):
                schema = self.contract.schema_of(name)
                old_root, new_root = (Value.root(found, schema) if found else None for found in (before, after))
                self._compare(old_root, new_root, None)
        self._match_moved_entries()
        self._report_unmatched("removed", self.gone, old, new)
        self._report_unmatched("added", self.came, new, old)
        if {"added", "removed"} <= {difference.kind for difference in self.differences}:
            self._compare_nested_entries()

    def key_of(self, id: Value) -> EntryKey:
        table = id.keyword("x-id")
        return table, self.contract.scope_of(table, id.file), id_of(id.value, id.is_key)

    def _compare(self, old: Value | None, new: Value | None, stored: Stored) -> None:
        if old is None or new is None:
            self._one_sided(Difference("added" if old is None else "removed", old, new, stored))
            return
        if matching.is_same(old.value, new.value):
            return
        if stored is None and (new.keyword("x-stored") or old.keyword("x-stored")):
            stored = old, new
        if isinstance(old.value, dict) and isinstance(new.value, dict):
            self._objects(old, new, stored)
        elif not (isinstance(old.value, list) and isinstance(new.value, list)):
            self._note(Difference("changed", old, new, stored))
        elif stored and matching.is_reordering(old.value, new.value):
            self.differences.append(Difference("reordered", old, new, stored))
        elif not matching.are_plain_lists(old, new):
            self._arrays(old, new, stored)
        elif not (new.keyword("uniqueItems") and matching.is_reordering(old.value, new.value)):
            self.differences.append(Difference("changed", old, new, stored))

    def _objects(self, old: Value, new: Value, stored: Stored) -> None:
        if old.parent is None and self._entry_key(old) != self._entry_key(new):  # the file now holds another entity
            self._compare(old, None, stored)
            self._compare(None, new, stored)
            return
        before, after = old.value, new.value
        for key in after | before:
            if key not in before or key not in after:
                self._compare(old.get(key), new.get(key), stored)
            elif not matching.is_same(before[key], after[key]):
                self._compare(old[key], new[key], stored)

    def _arrays(self, old: Value, new: Value, stored: Stored) -> None:
        count = len(self.differences)
        for before, after in matching.pair_up(old, new):
            self._compare(before, after, stored)
        if stored and (len(self.differences) == count or matching.order_changed(old, new)):
            self.differences.append(Difference("reordered", old, new, stored))

    def _entry_key(self, value: Value) -> EntryKey | None:
        id = own_id(value)
        return None if id is None else self.key_of(id)

    def _one_sided(self, difference: Difference) -> None:
        value, is_new = difference.place, difference.old is None
        is_free = difference.stored is None and (value.parent is None or owning_id(value.parent) is None)
        if is_free and (key := self._entry_key(value)):
            (self.came if is_new else self.gone).setdefault(key, []).append(value)
        elif is_free and isinstance(value.value, dict | list) and value and reached(value.nodes, "x-id"):
            for member in _members(value):
                self._compare(None if is_new else member, member if is_new else None, None)
        else:
            self._note(difference)

    def _note(self, difference: Difference) -> None:
        """What was removed or replaced may have held stored values."""
        old = difference.old
        if difference.stored is None and old is not None and _holds_stored(old):
            difference = difference._replace(stored=(old, difference.new))
        self.differences.append(difference)

    def _compare_nested_entries(self) -> None:
        """An entry that changed its parent shows as removed and added, but its stored values still must not change."""
        sides: tuple[dict[EntryKey, Value], dict[EntryKey, Value]] = {}, {}
        for difference in self.differences:
            if difference.kind in ("added", "removed") and difference.stored is None:
                sides[difference.old is None].update(
                    (self.key_of(id), entry_of(id)) for id in _ids_in(difference.place)
                )
        listed, self.differences = self.differences, []
        for key, old in sides[0].items():
            if key in sides[1]:
                self._compare(old, sides[1][key], None)
        stored = {
            (found.place.file, found.place.steps, found.kind): found for found in self.differences if found.stored
        }
        self.differences = listed + list(stored.values())

    def _match_moved_entries(self) -> None:
        for key in [key for key in self.came if key in self.gone]:
            while self.gone[key] and self.came[key]:
                old, new = self.gone[key].pop(), self.came[key].pop()
                is_same_schema = self.contract.schema_of(old.file) is self.contract.schema_of(new.file)
                if is_same_schema and _list_name(old) != _list_name(new):  # as from "weapons" to "tools"
                    self.differences.append(Difference("changed", old, new, is_move=True))
                self._compare(old, new, None)

    def _report_unmatched(self, kind: Kind, entries: dict[EntryKey, list[Value]], side: Side, other: Side) -> None:
        hidden = hidden_tables(other)  # the entry may be in a file that could not be read
        for key in [key for key, values in entries.items() if not values or (key[0] in hidden and not key[1])]:
            del entries[key]
        for value in (value for values in entries.values() for value in values):
            self.differences.append(Difference(kind, value, None) if side.is_old else Difference(kind, None, value))


def _members(value: Value) -> Iterator[Value]:
    if isinstance(value.value, dict):
        return (member for _, member in value.items())
    return iter(value) if isinstance(value.value, list) else iter(())


def _holds_stored(value: Value) -> bool:
    """Not counting those of entries, which may go as a whole."""
    if not reached(value.nodes, "x-stored") or own_id(value) is not None:
        return False
    return bool(value.keyword("x-stored")) or any(map(_holds_stored, _members(value)))


def _ids_in(value: Value) -> Iterator[Value]:
    """Of the entries that may have stored values."""
    if reached(value.nodes, "x-stored"):
        if (id := own_id(value)) is not None:
            yield id
        for member in _members(value):
            yield from _ids_in(member)


def hidden_tables(side: Side) -> set[str]:
    return {table for name in side.unread for table in side.contract.tables_in(name, "x-id")}


def _list_name(entry: Value) -> Hashable:
    return entry.steps[:-1]
