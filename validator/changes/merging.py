"""Merges three versions of a value, by entry and field. The result says what to do to ours; it changes nothing."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple, TypeAlias

from validator.changes.alignment import Alignment, align, in_order, is_set, name_of
from validator.changes.equality import fingerprint, is_same
from validator.changes.members import KeyedMembers, Members, members_of_lists, members_of_objects
from validator.engine.data import naming
from validator.engine.data.value import Value
from validator.engine.keywords.stored import directions_of, is_inside_stored
from validator.engine.model.values import Json, Step, is_number
from validator.engine.model.wording import code, show


class Put(NamedTuple):
    at: Value
    value: Value


class Add(NamedTuple):
    container: Value
    step: Step  # the new key; or the index of our element to go in front of
    value: Value


class Drop(NamedTuple):
    at: Value


Change: TypeAlias = Put | Add | Drop


class Conflict(NamedTuple):
    at: Value  # in our version if that has it, and otherwise in the base
    message: str
    for_theirs: list[Change]  # what would settle it their way; to settle it ours takes nothing


class Counterparts(NamedTuple):
    """One value in all three versions."""

    base: Value
    ours: Value
    theirs: Value


class Merged(NamedTuple):
    changes: list[Change]
    conflicts: list[Conflict]
    shared: list[Counterparts]  # the members of each list and object that was looked into


class Labels(NamedTuple):
    """What messages call the two sides."""

    ours: str = "ours"
    theirs: str = "theirs"


# For each element of a list of theirs: its index in the base, or None if it is new. None if that is not known.
Origins: TypeAlias = Callable[[Value], Sequence[int | None] | None]
# Whether there is nothing to look for between two values.
Sameness: TypeAlias = Callable[[Value, Value], bool]


def holding(like: Value, data: Json) -> Value:
    """Another version of a value, with its place and its schema."""
    return Value(data, like.document, like.parent, like.step)


def has_same_value(one: Value, other: Value) -> bool:
    return one.value is other.value or is_same(one.value, other.value)


def merge(
    base: Value | None,
    ours: Value,
    theirs: Value,
    labels: Labels = Labels(),  # noqa: B008  it never changes
    their_origins: Origins | None = None,
    is_unchanged: Sameness = has_same_value,
) -> Merged:
    """There is no base if both sides added the value."""
    merger = _Merger(labels, their_origins, is_unchanged)
    merger.merge(base, ours, theirs)
    return merger.merged


class _Merger:
    def __init__(self, labels: Labels, their_origins: Origins | None, is_unchanged: Sameness) -> None:
        self.labels = labels
        self.their_origins = their_origins
        self.is_unchanged = is_unchanged
        self.merged = Merged(changes=[], conflicts=[], shared=[])

    def merge(self, base: Value | None, ours: Value, theirs: Value) -> None:
        if base is not None and self.is_unchanged(base, theirs):
            return
        if self.is_unchanged(ours, theirs) or (base is None and has_same_value(ours, theirs)):
            return
        kinds = {type(one.value) for one in (base, ours, theirs) if one is not None}
        if base is None and (ours.subject.entry or ours.naming_key or ours.shape.keys_with(naming.INDEX)):
            self._conflict(ours, "both sides added it, with different values", [Put(ours, theirs)])
        elif kinds == {dict}:
            self._merge_members(members_of_objects(base, ours, theirs))
        elif kinds == {list} and (base is not None or _can_be_joined(ours, theirs)):
            self._merge_members(self._elements(holding(ours, []) if base is None else base, ours, theirs))
        elif has_same_value(ours, theirs) or (base is not None and has_same_value(base, theirs)):
            return
        elif base is not None and has_same_value(base, ours):
            self.merged.changes.append(Put(ours, theirs))
        else:
            self._conflict(ours, self._each_has(str(ours), str(theirs)), [Put(ours, theirs)])

    def _elements(self, base: Value, ours: Value, theirs: Value) -> KeyedMembers:
        origins = self.their_origins(theirs) if self.their_origins else None
        if origins is None and _is_indexed(ours) and _keeps_positions(base, ours) and _keeps_positions(base, theirs):
            old, own, other = (Members(enumerate(array)) for array in (base, ours, theirs))
            return KeyedMembers(ours, old, own, other, doubts=[])
        if origins is None:
            their_alignment = align(base, theirs)
        else:
            their_alignment = Alignment({old: new for new, old in enumerate(origins) if old is not None})
        return members_of_lists(base, ours, theirs, align(base, ours), their_alignment)

    def _merge_members(self, members: KeyedMembers) -> None:
        container, base, ours, theirs, doubts = members
        obstacle = _obstacle(members)
        placing = _Placing(members, is_in_conflict=obstacle is not None)
        set_aside: set[Hashable] = set()
        if obstacle:
            steady = (base.keys() & ours.keys() & theirs.keys()).difference(placing.moved, *doubts)
            set_aside = (ours.keys() | theirs.keys()) - steady
            self._conflict(container, obstacle, placing.their_way(set_aside))
        else:
            for keys in doubts:
                if not self._can_follow_guess(members, keys, placing):
                    set_aside.update(keys)
        for key, own in ours.items():
            if key not in set_aside and key not in placing.moved:
                self._merge_ours(base.get(key), own, theirs.get(key))
        for key in placing.steps:
            if key not in set_aside:
                self._place_theirs(base.get(key), ours.get(key), placing.addition(key))

    def _merge_ours(self, old: Value | None, own: Value, other: Value | None) -> None:
        if other is not None:
            if old is not None:
                self.merged.shared.append(Counterparts(old, own, other))
            self.merge(old, own, other)
        elif old is not None and has_same_value(old, own):
            self.merged.changes.append(Drop(own))
        elif old is not None:
            self._conflict(own, f"{self.labels.ours} changed it, and {self.labels.theirs} removed it", [Drop(own)])

    def _place_theirs(self, old: Value | None, own: Value | None, addition: Add) -> None:
        """A member that they added or moved, or that we removed."""
        other, changes = addition.value, self.merged.changes
        if old is None:
            changes.append(addition)
        elif own is None:
            if not has_same_value(old, other):
                self._conflict(old, f"{self.labels.theirs} changed it, and {self.labels.ours} removed it", [addition])
        elif self.is_unchanged(old, other):
            changes += [Drop(own), addition._replace(value=own)]
        elif has_same_value(old, own) or has_same_value(own, other):
            changes += [Drop(own), addition]
        else:
            self._conflict(own, f"both sides changed it, and {self.labels.theirs} moved it", [Drop(own), addition])

    def _can_follow_guess(self, members: KeyedMembers, keys: list[Hashable], placing: "_Placing") -> bool:
        """Where one side left these members alone, every guess gives the same result. If not, this notes why not."""
        old, own, other = (side.among(keys) for side in (members.base, members.ours, members.theirs))
        has_repeats = len({fingerprint(member.value) for member in old.values()}) < len(old)
        are_alike = len(own) == len(other) and all(map(has_same_value, own.values(), other.values()))
        if are_alike and not (has_repeats and len(own) < len(old)):  # each may have removed another of the repeats
            return False  # both sides did the same, so ours stays as it is
        is_one_for_one = len(old) == len(own) == len(other) == 1
        for side, some in ((members.ours, own), (members.theirs, other)):
            is_as_it_was = list(some) == list(old) and all(map(has_same_value, old.values(), some.values()))
            if is_as_it_was and (is_one_for_one or not side.has_addition_beside(keys, members.base)):
                return True
        if len(old) == 1 and len(own) <= 1 and len(other) <= 1:
            [(key, was)] = old.items()
            our_part, their_part = _fate(was, *own.values()), _fate(was, *other.values())
            cause = f"{self.labels.ours} {our_part}, and {self.labels.theirs} {their_part}"
            self._conflict(own.get(key, was), cause, placing.their_way(keys))
        else:
            shown = (show([member.value for member in some.values()]) for some in (own, other))
            cause = f"both sides changed it, and it is not clear which element is which: {self._each_has(*shown)}"
            self._conflict(members.container, cause, placing.their_way(keys))
        return False

    def _each_has(self, own: str, other: str) -> str:
        return f"{self.labels.ours} has {own}, and {self.labels.theirs} has {other}"

    def _conflict(self, at: Value, cause: str, for_theirs: list[Change]) -> None:
        self.merged.conflicts.append(Conflict(at, f"{code(at.subject.standalone(at.file))}: {cause}", for_theirs))


class _Placing:
    """Where their members go among ours: those that we lack, and those that have to move to give their order."""

    def __init__(self, members: KeyedMembers, is_in_conflict: bool) -> None:
        self._members = members
        _, base, ours, theirs, _ = members
        self.moved: set[Hashable] = set()
        if is_in_conflict or _has_only_theirs_reordered(members):
            keys = ours.in_order
            placed = theirs.keys() if is_in_conflict else theirs.keys() & base.keys()
            pairs = {at: theirs.positions[key] for at, key in enumerate(keys) if key in placed}
            self.moved = {keys[at] for at in pairs.keys() - in_order(pairs).keys()}
        self.steps: dict[Hashable, Step] = {}  # in their order
        run: list[Hashable] = []
        start = 0
        for key in theirs:
            if key in ours and key not in self.moved:
                self._place(run, start, ours.positions[key])
                run, start = [], ours.positions[key] + 1
            else:
                run.append(key)
        self._place(run, start, len(ours))

    def _place(self, run: list[Hashable], start: int, end: int) -> None:
        """Between two of our members: in the place of what they removed there, or else after what we added."""
        container, base, ours, theirs, _ = self._members
        if isinstance(container.value, dict):
            self.steps |= {key: theirs[key].step for key in run}
        elif not base.keys().isdisjoint(run):  # what they moved is older than anything that we added
            self.steps |= dict.fromkeys(run, start)
        elif run:
            removed = (key for key in ours.in_order[start:end] if key in base and key not in theirs)
            self.steps |= dict.fromkeys(run, next(map(ours.positions.__getitem__, removed), end))

    def addition(self, key: Hashable) -> Add:
        return Add(self._members.container, self.steps[key], self._members.theirs[key])

    def their_way(self, keys: Collection[Hashable]) -> list[Change]:
        """What makes these members as they have them."""
        ours, theirs = self._members.ours.among(keys), self._members.theirs.among(keys)
        changes: list[Change] = [Drop(own) for key, own in ours.items() if key not in theirs or key in self.moved]
        for key, other in theirs.items():
            if key in self.steps:
                changes.append(self.addition(key))
            elif not has_same_value(ours[key], other):
                changes.append(Put(ours[key], other))
        return changes


def _can_be_joined(ours: Value, theirs: Value) -> bool:
    """Two lists with no common past, such as two patrol routes, are two values, unless their order means nothing."""
    return is_set(ours) or all(name_of(element) is not None for element in (*ours, *theirs))


def _is_indexed(array: Value) -> bool:
    return bool(naming.index_keys(array.shape))


def _keeps_positions(base: Value, side: Value) -> bool:
    """Whether each record stands where it did, or has left `null` there. Those that were numbered anew do not."""
    keys = naming.index_keys(base.shape)
    for position, (old, new) in enumerate(zip(base, side, strict=False)):
        if not (isinstance(old.value, dict) and isinstance(new.value, dict)):
            continue
        if name_of(old) != name_of(new) or any(new.value.get(key, position) != position for key in keys):
            return False
    return True


def _fate(old: Value, new: Value | None = None) -> str:
    if new is None:
        return "removed it"
    if "position" in (old.subject.kind, new.subject.kind):
        return f"has {new} in its place"
    if new.subject.step == old.subject.step:
        return "changed it"
    return f"renamed it to {code(new.subject.step)} or put that in its place"


def _obstacle(members: KeyedMembers) -> str | None:
    """Why the two sides' additions, removals and moves cannot all be made in one list."""
    array, base, ours, theirs, _ = members
    if isinstance(array.value, dict) or list(base) in (list(ours), list(theirs)) or list(ours) == list(theirs):
        return None
    if _is_stored(array):
        return "saves depend on its order, and both sides changed that"
    if _is_indexed(array):
        have_only_grown = all(list(side) == list(range(len(side))) and len(side) > len(base) for side in (ours, theirs))
        return None if have_only_grown else "its records hold their own positions, and both sides changed those"
    if is_set(array):
        return None
    if all(is_number(element.value) for side in (base, ours, theirs) for element in side.values()):
        return "both sides added or removed numbers, whose places may have a meaning"
    added = {key for key in ours if key in theirs and key not in base and name_of(ours[key]) is None}
    if list(ours.among(added)) != list(theirs.among(added)):
        return "both sides added the same elements, in different orders"
    old, own, other = _orders(members)
    return "both sides reordered it" if old not in (own, other) and own != other else None


def _is_stored(array: Value) -> bool:
    if directions_of(array) or is_inside_stored(array):
        return True
    return any(not element.own_ids and directions_of(element) for element in array)


def _orders(members: KeyedMembers) -> list[list[Hashable]]:
    """Of the members that all three versions have: in the base, in ours and in theirs."""
    _, base, ours, theirs, _ = members
    shared = base.keys() & ours.keys() & theirs.keys()
    return [[key for key in side if key in shared] for side in (base, ours, theirs)]


def _has_only_theirs_reordered(members: KeyedMembers) -> bool:
    old, own, other = _orders(members)
    return isinstance(members.container.value, list) and old == own != other
