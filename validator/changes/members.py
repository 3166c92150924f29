"""Gives each member of three versions of a list or an object a key by which it is known in all of them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from validator.changes.alignment import Alignment, connected, is_set, name_of
from validator.changes.equality import fingerprint
from validator.changes.likeness import likely_renames
from validator.engine.data.value import Value
from validator.engine.model.values import is_scalar


class Members(dict[Hashable, Value]):
    """Those of one version, in their order."""

    @cached_property
    def positions(self) -> dict[Hashable, int]:
        return {key: position for position, key in enumerate(self)}

    @cached_property
    def in_order(self) -> list[Hashable]:
        return list(self)

    def among(self, keys: Iterable[Hashable]) -> "Members":
        present = sorted(filter(self.__contains__, keys), key=self.positions.__getitem__)
        return Members((key, self[key]) for key in present)

    def has_addition_beside(self, keys: Iterable[Hashable], base: "Members") -> bool:
        positions = [self.positions[key] for key in keys if key in self]
        return any(key not in base for at in positions for key in self.in_order[max(at - 1, 0) : at + 2])


class KeyedMembers(NamedTuple):
    container: Value  # ours
    base: Members
    ours: Members
    theirs: Members
    doubts: list[list[Hashable]]  # in each, it is not known which member is which


def members_of_objects(base: Value | None, ours: Value, theirs: Value) -> KeyedMembers:
    old, own, other = (Members() if record is None else _by_step(record) for record in (base, ours, theirs))
    renames = [pair for side in (own, other) for pair in _renamed_keys(old, side).items()]
    return KeyedMembers(ours, old, own, other, connected(renames))


def _by_step(container: Value) -> Members:
    return Members((member.step, member) for member in container.members())


def _renamed_keys(old: Members, new: Members) -> dict[Hashable, Hashable]:
    gone = {key: member for key, member in old.items() if key not in new and member.entry_key}
    came = {key: member for key, member in new.items() if key not in old and member.entry_key}
    return likely_renames(gone, came)


def members_of_lists(
    base: Value, ours: Value, theirs: Value, our_alignment: Alignment, their_alignment: Alignment
) -> KeyedMembers:
    """An old element's key is its index in the base. One that both sides added has one key too."""
    our_keys: dict[int, Hashable] = {new: old for old, new in our_alignment.pairs.items()}
    their_keys: dict[int, Hashable] = {new: old for old, new in their_alignment.pairs.items()}
    our_additions: dict[Hashable, Hashable] = {}  # their keys, by each of their marks
    for index, marks in _additions(ours, our_alignment):
        our_keys[index] = ("ours", index)
        our_additions |= dict.fromkeys(marks, our_keys[index])
    matched: set[Hashable] = set()
    for index, marks in _additions(theirs, their_alignment):
        same = (our_additions[mark] for mark in marks if mark in our_additions)
        their_keys[index] = next((key for key in same if key not in matched), ("theirs", index))
        matched.add(their_keys[index])
    doubts = [
        [*doubt.old, *(keys[index] for index in doubt.new)]
        for alignment, keys in ((our_alignment, our_keys), (their_alignment, their_keys))
        for doubt in alignment.doubts
    ]
    return KeyedMembers(
        container=ours,
        base=_by_step(base),
        ours=Members((our_keys[index], element) for index, element in enumerate(ours)),
        theirs=Members((their_keys[index], element) for index, element in enumerate(theirs)),
        doubts=connected(doubts),
    )


def _additions(array: Value, alignment: Alignment) -> Iterator[tuple[int, list[Hashable]]]:
    """Each new element, with the marks that it would share with the same addition on the other side."""
    old_of = {new: old for old, new in alignment.pairs.items()}
    following: dict[int, int | None] = {len(array): None}  # the old element at or after each index
    for index in reversed(range(len(array))):
        following[index] = old_of.get(index, following[index + 1])
    seen: Counter[Hashable] = Counter()
    preceding = None
    for index, element in enumerate(array.value):
        if index in old_of:
            preceding = old_of[index]
            continue
        if (name := name_of(array[index])) is not None:
            marks: list[Hashable] = [name]
        elif is_set(array) and is_scalar(element):
            marks = [fingerprint(element)]
        else:
            marks = [(fingerprint(element), "after", preceding), (fingerprint(element), "before", following[index])]
        seen.update(marks)
        yield index, [(mark, seen[mark]) for mark in marks]
