"""Merges three versions of the snapshot, or of the accepted changes, entry by entry and with their reasons."""

from collections import Counter
from collections.abc import Hashable

from validator.changes.merging import Labels
from validator.engine.formats.source import SourceFile
from validator.engine.model.values import Json, identity
from validator.engine.model.wording import code, listed, show
from validator.features.merge.data_files import MergedFile
from validator.project.stored import StoredForm, check_stored, stored_text

Entry = dict[str, Json]
_VALUES = ("value", "old", "new")
_PLACE = ("rule", "file", "subject", "base")


def merge_stored(
    form: StoredForm, base: SourceFile | None, ours: SourceFile, theirs: SourceFile, labels: Labels
) -> MergedFile:
    """Raises ValueError if one of them is not of that form."""
    for source in filter(None, (base, ours, theirs)):
        check_stored(source, form)
    our_way: dict[str, list[Entry]] = {key: [] for key in form.lists}
    their_way: dict[str, list[Entry]] = {key: [] for key in form.lists}
    conflicts = []
    for key in form.lists:
        before, own, other = _by_place([source.data.get(key, []) if source else [] for source in (base, ours, theirs)])
        for place in own | other:
            merged = _merged(before.get(place, {}), own.get(place, {}), other.get(place, {}))
            if merged is None:
                conflicts.append(_conflict(own[place], other[place], labels))
            if merged != {}:
                our_way[key].append(merged or own[place])
                their_way[key].append(merged or other[place])
    ours, theirs = (
        SourceFile(ours.name, ours.path, ours.format, stored_text(form, lists, like=ours))
        for lists in (our_way, their_way)
    )
    return MergedFile(ours, theirs, conflicts, lost_comments=[])


def _merged(base: Entry, ours: Entry, theirs: Entry) -> Entry | None:
    """An entry that a version lacks is empty. None if both sides changed its values."""
    old, own, other = map(_values_of, (base, ours, theirs))
    if not (ours and theirs):
        return {} if old in (own, other) and base else ours or theirs  # a removal gives way to a change
    if len({old, own, other}) == 3:
        return None
    reasons = [one.get("reason") for one in (ours, theirs) if one.get("reason") != base.get("reason")]
    reason = "; ".join(filter(None, dict.fromkeys(reasons or [base.get("reason")])))
    values = {key: value for key, value in (theirs if own == old else ours).items() if key != "reason"}
    return values | {"reason": reason} if reason else values


def _conflict(ours: Entry, theirs: Entry, labels: Labels) -> str:
    own, other = (listed([show(entry[key]) for key in _VALUES if key in entry], "then") for entry in (ours, theirs))
    place = f"{code(ours['rule'])} on {code(ours.get('subject'))}"
    return f"{place}: {labels.ours} has {own}, and {labels.theirs} has {other}"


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
