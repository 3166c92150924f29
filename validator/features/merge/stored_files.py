"""Merges three versions of the snapshot, or of the accepted changes, entry by entry and with their reasons."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from validator.changes.merging import Labels
from validator.engine.formats.source import SourceFile
from validator.engine.model.values import Json, identity
from validator.engine.model.wording import code, listed, show
from validator.features.merge.data_files import MergedFile
from validator.project.stored import StoredForm, check_stored, stored_text

Entry = dict[str, Json]
_VALUES = ("value", "old", "new")
_PLACE = ("rule", "file", "subject", "base")


class _Conflict(NamedTuple):
    """An entry whose values both sides changed."""

    ours: Entry
    theirs: Entry

    def message(self, labels: Labels) -> str:
        own, other = (listed([show(entry[key]) for key in _VALUES if key in entry], "then") for entry in self)
        name = f"{code(self.ours['rule'])} on {code(self.ours.get('subject'))}"
        return f"{name}: {labels.ours} has {own}, and {labels.theirs} has {other}"


def merge_stored(
    form: StoredForm, base: SourceFile | None, ours: SourceFile, theirs: SourceFile, labels: Labels
) -> MergedFile:
    """Raises ValueError if one of them is not of that form."""
    for source in filter(None, (base, ours, theirs)):
        check_stored(source, form)
    conflicts: list[_Conflict] = []
    lists = {}
    for key in form.lists:
        before = base.data.get(key, []) if base else []
        lists[key] = _merged_entries(before, ours.data.get(key, []), theirs.data.get(key, []), conflicts)
    their_entries = {id(conflict.ours): conflict.theirs for conflict in conflicts}
    their_lists = {key: [their_entries.get(id(entry), entry) for entry in some] for key, some in lists.items()}
    our_way, their_way = (
        SourceFile(ours.name, ours.path, ours.format, stored_text(form, some, like=ours))
        for some in (lists, their_lists)
    )
    return MergedFile(our_way, their_way, [conflict.message(labels) for conflict in conflicts], lost_comments=[])


def _merged_entries(
    base: list[Entry], ours: list[Entry], theirs: list[Entry], conflicts: list[_Conflict]
) -> list[Entry]:
    before, own, other = _by_place([base, ours, theirs])
    merged = []
    for place in own | other:
        if place in own and place in other:
            merged.append(_merged(before.get(place, {}), own[place], other[place], conflicts))
        elif _values_of(only := own.get(place) or other[place]) != _values_of(before.get(place, {})):
            merged.append(only)  # new, or changed; one that is as it was has been removed by the other side
    return merged


def _by_place(versions: list[list[Entry]]) -> list[dict[Hashable, Entry]]:
    """Where a place has several entries, their values tell them apart."""
    counts = [Counter(map(_place_of, entries)) for entries in versions]
    keyed = []
    for entries in versions:
        seen: Counter[Hashable] = Counter()
        by_place: dict[Hashable, Entry] = {}
        for entry in entries:
            place = _place_of(entry)
            key = _values_of(entry) if any(count[place] > 1 for count in counts) else place
            seen[key] += 1
            by_place[key, seen[key]] = entry
        keyed.append(by_place)
    return keyed


def _place_of(entry: Entry) -> Hashable:
    return tuple(entry.get(key) for key in _PLACE)


def _values_of(entry: Entry) -> Hashable:
    return identity({key: value for key, value in entry.items() if key != "reason"})


def _merged(base: Entry, ours: Entry, theirs: Entry, conflicts: list[_Conflict]) -> Entry:
    entry = {}
    for key in ours | theirs:
        old, own, other = (one.get(key) for one in (base, ours, theirs))
        if identity(other) in (identity(old), identity(own)):
            entry[key] = own
        elif identity(own) == identity(old):
            entry[key] = other
        elif key == "reason":
            entry[key] = "; ".join(filter(None, (own, other)))
        else:
            conflicts.append(_Conflict(ours, theirs))
            return ours
    return {key: value for key, value in entry.items() if value is not None or (key in ours and key in theirs)}
