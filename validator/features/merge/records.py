"""Merges three versions of the snapshot, or of the accepted changes, entry by entry and with their reasons."""

from collections import Counter
from collections.abc import Hashable

from validator.engine.model.values import Json, identity
from validator.engine.model.wording import code, show

Entry = dict[str, Json]
_PLACE = ("rule", "file", "subject", "base")


def merged_entries(base: list[Entry], ours: list[Entry], theirs: list[Entry], conflicts: list[str]) -> list[Entry]:
    """`conflicts` gains a sentence for each entry whose value both sides changed."""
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


def _merged(base: Entry, ours: Entry, theirs: Entry, conflicts: list[str]) -> Entry:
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
            name = f"{code(ours['rule'])} on {code(ours.get('subject'))}"
            conflicts.append(f"{name}: ours has {show(own)}, and theirs has {show(other)}")
    return {key: value for key, value in entry.items() if value is not None or (key in ours and key in theirs)}
