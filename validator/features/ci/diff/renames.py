"""Finds the differences that a rename wholly explains, so that a page can show it as one change."""

from collections.abc import Hashable

from validator.changes.comparison import Difference
from validator.engine.data.index import Index
from validator.engine.data.value import Value
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Json, Steps, identity, is_scalar
from validator.report.diff.model import Renamed

Renames = dict[EntryKey, EntryKey]  # each old key with its new one


class RenamedData:
    """The old data, as it would be if the renames were all that had happened to it."""

    def __init__(self, renames: Renames, certain: set[EntryKey], old: Index, new: Index) -> None:
        self._renames = renames
        self._certain = certain
        self._new = new
        uses = old.uses_of(set(renames)) if renames else {}
        places = [(use.at, key) for key, some in uses.items() for use in some]
        places += [(entry.definition, key) for key in renames if (entry := old.get(key))]
        self._named: dict[tuple[str, Steps, bool], EntryKey] = {
            (at.file, at.steps, at.is_key): key for at, key in places
        }

    def outcome(self, difference: Difference) -> Renamed | None:
        """What became of an entry that seems to be removed."""
        record = difference.place
        key = record.subject.entry if difference.kind == "removed" else None
        if key is None or key not in self._renames or not (successor := self._new.get(self._renames[key])):
            return None
        expected, found = self._value(record), successor.record.value
        if not (isinstance(expected, dict) and isinstance(found, dict)):
            expected, found = {"value": expected}, {"value": found}
        differing = [
            name
            for name in expected | found
            if name not in expected or name not in found or identity(expected[name]) != identity(found[name])
        ]
        return Renamed(to=successor.key, differing=tuple(differing), is_certain=key in self._certain)

    def followers(self, differences: list[Difference]) -> set[int]:
        """The positions of those in which nothing but a reference to a renamed entry has changed."""
        found: set[int] = set()
        if not self._renames:
            return found
        added: dict[Hashable, list[int]] = {}
        for position, (_, old, new, _) in enumerate(differences):
            if old is None and new is not None:
                added.setdefault(_mark(new, new.step, new.value), []).append(position)
        for position, (kind, old, new, is_move) in enumerate(differences):
            if old is None or is_move or kind == "reordered":
                continue
            step, value = self._spelt(old, old.step, is_key=True), self._value(old)
            if new is not None and identity(value) == identity(new.value):
                found.add(position)
            elif (
                new is None
                and (step != old.step or value != old.value)
                and (same := added.get(_mark(old, step, value)))
            ):
                found |= {position, same.pop()}
        return found

    def _value(self, old: Value) -> Json:
        if is_scalar(old.value):
            return self._spelt(old, old.value, is_key=False)
        if isinstance(old.value, list):
            return [self._value(member) for member in old.members()]
        return {self._spelt(old[key], key, is_key=True): self._value(old[key]) for key in old.value}

    def _spelt(self, at: Value, written: Json, is_key: bool) -> Json:
        """A reference may be a part of a longer text."""
        key = self._named.get((at.file, at.steps, is_key))
        if key is None:
            return written
        new = self._renames[key].id
        return written.replace(str(key.id), str(new)) if isinstance(written, str) else new


def _mark(member: Value, step: Json, value: Json) -> Hashable:
    """The same for equal members of one list or object."""
    parent = member.parent.subject.identity(member.file) if member.parent is not None else member.file
    return parent, step if isinstance(step, str) else None, identity(value)
