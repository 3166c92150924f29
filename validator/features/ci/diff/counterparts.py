"""Finds where an old value stands in the new data."""

from typing import NamedTuple

from validator.changes.alignment import Alignment, align
from validator.engine.data.entry import Entry, entries_at
from validator.engine.data.value import Value
from validator.engine.model.values import Steps
from validator.features.ci.diff.sides import Side


class Counterpart(NamedTuple):
    old: Value  # the value that was asked about; or, if that has none, the outermost value around it that went
    new: Value | None


def heirs_of(table: str, old: Side, new: Side) -> list[str]:
    """The tables in which an old table's ids may live on: itself, or if it is gone, the saved ones that are new."""
    if table in new.contract.tables:
        return [table]
    return [name for name, found in new.contract.tables.items() if found.is_saved and name not in old.contract.tables]


class CounterpartFinder:
    def __init__(self, old: Side, new: Side) -> None:
        self._old = old
        self._new = new
        self._alignments: dict[tuple[str, Steps], Alignment] = {}

    def of(self, old: Value) -> Counterpart | None:
        """None if it went with an entry, which may go as a whole, or if its file cannot be read now."""
        # An id that is only itself has nothing that could change but its position.
        entries = [entry for entry in entries_at(old) if entry.definition is not old]
        heirs = heirs_of(entries[0].key.table, self._old, self._new) if entries else []
        for table in heirs:
            if (key := entries[0].key._replace(table=table)) in self._new.index:
                return Counterpart(old, self._in_turn(entries[0], self._new.index.definitions(key)).record)
        counterpart = self._in_same_file(old, entries) if old.parent is None else self._in_same_parent(old, old.parent)
        is_missing = counterpart is not None and (counterpart.old is not old or counterpart.new is None)
        if is_missing and heirs:
            return None
        return counterpart

    def _in_turn(self, old: Entry, definitions: list[Entry]) -> Entry:
        """Of an id that is defined twice, as a known error allows, the second is compared with the second."""
        for before, after in zip(self._old.index.definitions(old.key), definitions, strict=False):
            if (before.record.file, before.record.steps) == (old.record.file, old.record.steps):
                return after
        return definitions[0]

    def _in_same_file(self, old: Value, entries: list[Entry]) -> Counterpart | None:
        if old.file in self._new.unread:
            return None
        if old.file not in self._new.documents:
            return Counterpart(old, None)
        root = Value.root(self._new.documents[old.file])
        for id in (entry.definition for entry in entries[:1] if entry.definition.parent is old):
            if not isinstance(root.value, dict) or root.value.get(id.step) != id.value:
                return Counterpart(old, None)
        return Counterpart(old, root)

    def _in_same_parent(self, old: Value, parent: Value) -> Counterpart | None:
        outer = self.of(parent)
        if (
            outer is None
            or outer.old is not parent
            or outer.new is None
            or type(outer.new.value) is not type(parent.value)
        ):
            return outer
        if isinstance(old.step, str):
            return Counterpart(old, outer.new.get(old.step))
        if old.naming_key is None:  # a save knows it by its position
            return Counterpart(old, outer.new[old.step] if old.step < len(outer.new) else None)
        if (parent.file, parent.steps) not in self._alignments:
            self._alignments[parent.file, parent.steps] = align(parent, outer.new)
        position = self._alignments[parent.file, parent.steps].pairs.get(old.step)
        return Counterpart(old, None if position is None else outer.new[position])
