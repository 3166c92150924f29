"""Merges three versions of one data file, by entry and field. The result is edits to our text."""

from collections.abc import Hashable
from typing import NamedTuple

from validator.changes.elements import Named, named
from validator.changes.equality import is_same
from validator.engine.data.value import Value
from validator.engine.formats.json.copying import text_of
from validator.engine.keywords.stored import STORED
from validator.engine.model.edits import Edit, Insert, Remove, SetValue, Verbatim
from validator.engine.model.values import Steps, is_scalar
from validator.engine.model.wording import code, show


class Conflict(NamedTuple):
    message: str
    for_theirs: Edit  # what would settle it their way
    is_whole: bool = False  # a whole list or entry, in which the two sides may also have changed different things


class Merge:
    def __init__(self, base: Value | None, ours: Value, theirs: Value) -> None:
        self.edits: list[Edit] = []
        self.conflicts: list[Conflict] = []
        self._merge(base, ours, theirs)

    def _merge(self, base: Value | None, ours: Value, theirs: Value) -> None:
        if is_same(ours.value, theirs.value) or (base is not None and is_same(base.value, theirs.value)):
            return
        kinds = {type(one.value) for one in (base, ours, theirs) if one is not None}
        is_only_theirs = base is not None and is_same(base.value, ours.value)
        if base is None and ours.subject.entry:
            self._conflict(ours, theirs, "both sides added it, with different values")
        elif kinds == {dict}:
            self._members(ours, _by_key(base), _by_key(ours), _by_key(theirs))
        elif kinds == {list}:
            self._lists(base, ours, theirs, is_only_theirs)
        elif is_only_theirs:
            self.edits.append(_take(theirs, ours.steps))
        else:
            self._conflict(ours, theirs, _both_changed(ours, theirs))

    def _lists(self, base: Value | None, ours: Value, theirs: Value, is_only_theirs: bool) -> None:
        empty = Value([], ours.document, ours.parent, ours.step)
        versions = named(empty if base is None else base, ours, theirs)
        obstacle = _obstacle(ours, *versions) if versions else _both_changed(ours, theirs)
        if versions and obstacle is None:
            self._members(ours, *versions)
        elif is_only_theirs:
            self.edits.append(_take(theirs, ours.steps))
        else:
            self._conflict(ours, theirs, obstacle or "")

    def _members(self, container: Value, base: Named, ours: Named, theirs: Named) -> None:
        for name, own in ours.items():
            if name in theirs:
                self._merge(base.get(name), own, theirs[name])
            elif name in base and is_same(base[name].value, own.value):
                self.edits.append(Remove(own.steps))
            elif name in base:
                self.conflicts.append(
                    Conflict(f"{_name(own)}: ours changed it, and theirs removed it", Remove(own.steps))
                )
        for name, position in _positions_of_new(ours, theirs).items():
            other = theirs[name]
            step = other.step if isinstance(container.value, dict) else position
            insert = Insert((*container.steps, step), _text(other, with_comments_above=True))
            if name not in base:
                self.edits.append(insert)
            elif not is_same(base[name].value, other.value):
                self.conflicts.append(Conflict(f"{_name(other)}: theirs changed it, and ours removed it", insert))

    def _conflict(self, ours: Value, theirs: Value, cause: str) -> None:
        self.conflicts.append(Conflict(f"{_name(ours)}: {cause}", _take(theirs, ours.steps), not is_scalar(ours.value)))


def _by_key(record: Value | None) -> Named:
    return {} if record is None else {member.step: member for member in record.members()}


def _obstacle(array: Value, base: Named, ours: Named, theirs: Named) -> str | None:
    """Why two lists cannot be merged element by element."""
    has_touched = [list(side) != list(base) for side in (ours, theirs)]
    if all(has_touched) and list(ours) != list(theirs) and _is_stored(array):
        return "saves depend on its order, and both sides changed that"
    shared = ours.keys() & theirs.keys() & base.keys()
    old_order, our_order, their_order = ([name for name in side if name in shared] for side in (base, ours, theirs))
    if their_order not in (old_order, our_order):
        return "theirs reordered it, and ours changed it too"
    gone_from_both = base.keys() - ours.keys() - theirs.keys()
    our_new, their_new = ours.keys() - base.keys() - theirs.keys(), theirs.keys() - base.keys() - ours.keys()
    if gone_from_both and our_new and their_new:  # as when each renames one entry in its own way
        return f"both sides put something else in the place of {_name(base[min(gone_from_both, key=list(base).index)])}"
    return None


def _is_stored(array: Value) -> bool:
    outer: Value | None = array
    while outer is not None and not outer.keyword(STORED):
        outer = outer.parent
    return outer is not None or any(not element.own_ids and element.keyword(STORED) for element in array)


def _positions_of_new(ours: Named, theirs: Named) -> dict[Hashable, int]:
    """What only they have goes in front of the next element that both have, and so after what we added there."""
    positions = {name: position for position, name in enumerate(ours)}
    found = {}
    position = len(ours)
    for name in reversed(theirs):
        if name in positions:
            position = positions[name]
        else:
            found[name] = position
    return dict(reversed(found.items()))


def _text(value: Value, with_comments_above: bool = False) -> Verbatim:
    return Verbatim(text_of(value.document.source, value.steps, with_comments_above))


def _take(theirs: Value, steps: Steps) -> Edit:
    return SetValue(steps, _text(theirs))


def _name(value: Value) -> str:
    return code(value.subject.standalone(value.file))


def _both_changed(ours: Value, theirs: Value) -> str:
    if is_scalar(ours.value) and is_scalar(theirs.value):
        return f"ours has {ours}, and theirs has {theirs}"
    return f"both sides changed it: ours has {show(ours.value)}, and theirs has {show(theirs.value)}"
