"""Walks two versions side by side. An entry that leaves one place and turns up in another has only moved."""

from typing import NamedTuple

from validator.changes.equality import is_reordering, is_same, is_unchanged
from validator.changes.matching import is_order_changed, match_elements
from validator.engine.data.value import Value
from validator.engine.keywords.stored import STORED
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import is_scalar
from validator.features.ci.diff.sides import Side
from validator.report.diff.model import Kind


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
    gone: dict[EntryKey, Value]  # whole entries, and not those inside them
    came: dict[EntryKey, Value]


def compare(old: Side, new: Side) -> Comparison:
    comparer = _Comparer(old, new)
    for name in sorted((old.documents.keys() | new.documents.keys()) - old.unread.keys() - new.unread.keys()):
        before, after = old.documents.get(name), new.documents.get(name)
        if not (before and is_unchanged(before, after)):
            comparer.compare(Value.root(before) if before else None, Value.root(after) if after else None)
    comparer.match_moved_entries()
    gone, came = _surely(comparer.gone, missing_from=new), _surely(comparer.came, missing_from=old)
    differences = [
        *comparer.differences,
        *(Difference("removed", old=record, new=None) for records in gone.values() for record in records),
        *(Difference("added", old=None, new=record) for records in came.values() for record in records),
    ]
    return Comparison(
        differences=sorted(differences, key=lambda difference: difference.place.file),
        gone={key: records[0] for key, records in gone.items()},
        came={key: records[0] for key, records in came.items()},
    )


def compare_values(before: Value | None, after: Value | None, old: Side, new: Side) -> list[Difference]:
    """For values that hold no entries."""
    comparer = _Comparer(old, new)
    comparer.compare(before, after)
    return comparer.differences


def _surely(entries: dict[EntryKey, list[Value]], missing_from: Side) -> dict[EntryKey, list[Value]]:
    """Without those that may be in a file which could not be read."""
    hidden = missing_from.hidden_tables
    return {key: records for key, records in entries.items() if records and (key.scope or key.table not in hidden)}


class _Comparer:
    def __init__(self, old: Side, new: Side) -> None:
        self.old = old
        self.new = new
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
        is_stored = is_stored or bool(old.keyword(STORED) or new.keyword(STORED))
        if old.parent is None and _are_other_entries(old, new):  # the file now holds another one
            self.compare(old, None)
            self.compare(None, new)
        elif isinstance(old.value, dict) and isinstance(new.value, dict):
            self._objects(old, new, is_stored)
        elif isinstance(old.value, list) and isinstance(new.value, list):
            self._arrays(old, new, is_stored)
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
            if key not in before or key not in after:
                self.compare(old.get(key), new.get(key), is_stored)
            elif before[key] is not after[key] and not is_same(before[key], after[key]):
                self.compare(old[key], new[key], is_stored)

    def _arrays(self, old: Value, new: Value, is_stored: bool) -> None:
        has_stored_elements = not is_stored and (self.old.may_hold(STORED, old) or self.new.may_hold(STORED, new))
        are_scalars = all(map(is_scalar, old.value)) and all(map(is_scalar, new.value))
        order_counts = is_stored or (has_stored_elements and are_scalars)
        if order_counts and is_reordering(old.value, new.value):
            self.differences.append(Difference("reordered", old, new))
        elif are_scalars and not has_stored_elements and self._reads_best_as_one_change(old, new):
            if not is_reordering(old.value, new.value):
                self.differences.append(Difference("changed", old, new))
        else:
            matching = match_elements(old, new, by_position=has_stored_elements)
            for before, after in matching.pairs:
                self.compare(before, after, is_stored)
            if matching.is_reordered or (is_stored and is_order_changed(old, new)):
                self.differences.append(Difference("reordered", old, new))

    def _reads_best_as_one_change(self, old: Value, new: Value) -> bool:
        """A list of names or numbers that gains or loses some."""
        return bool(new.keyword("uniqueItems") or len(old) != len(new)) and not self.new.may_hold_entries(new)

    def _one_sided(self, difference: Difference, is_stored: bool) -> None:
        value, is_new = difference.place, difference.old is None
        side, entries = (self.new, self.came) if is_new else (self.old, self.gone)
        may_move = not is_stored and (value.parent is None or value.parent.subject.nearest_entry is None)
        if may_move and value.subject.entry:
            entries.setdefault(value.subject.entry, []).append(value)
        elif may_move and not is_scalar(value.value) and value and side.may_hold_entries(value):
            for member in value.members():
                self.compare(None if is_new else member, member if is_new else None)
        else:
            self.differences.append(difference)


def _are_other_entries(old: Value, new: Value) -> bool:
    before, after = old.subject.entry, new.subject.entry
    return before is not None and after is not None and before.id != after.id
