"""How alike two values are, and which vanished entry was probably renamed to which new one."""

from collections.abc import Hashable, Iterator, Mapping
from typing import TypeVar

from validator.engine.data.value import Value
from validator.engine.model.values import Json, Steps, identity, is_scalar

MOST_COMPARISONS = 40_000  # of values with each other, field by field; beyond it, nothing is said to be alike
_TEXT_WEIGHT = 3  # a text such as a monster's name tells records apart better than a number or a flag does
_LIKE_A_RENAME = 0.6

Key = TypeVar("Key", bound=Hashable)


class Traits:
    """The plain values in a record, each with the way to it."""

    def __init__(self, value: Json, text_weight: int = _TEXT_WEIGHT) -> None:
        self._weights = {
            (steps, identity(leaf)): text_weight if isinstance(leaf, str) else 1 for steps, leaf in leaves(value)
        }
        self._total = sum(self._weights.values())

    def likeness(self, other: "Traits") -> float:
        """The share that the two have in common, from 0 to 1."""
        shared = sum(self._weights[trait] for trait in self._weights.keys() & other._weights.keys())
        return shared / max(self._total, other._total)

    def places_unlike(self, other: "Traits") -> set[Steps]:
        return {steps for steps, _ in self._weights.keys() ^ other._weights.keys()}


def leaves(value: Json, steps: Steps = ()) -> Iterator[tuple[Steps, Json]]:
    """Each value that holds no other, with the way to it."""
    if is_scalar(value) or not value:
        yield steps, value
        return
    for step, member in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(member, (*steps, step))


def likely_renames(gone: Mapping[Key, Value], came: Mapping[Key, Value]) -> dict[Key, Key]:
    """A guess, for a message: these records are alike but for their names. They must all be of one kind."""
    old, new = _without_names(gone), _without_names(came)
    renames: dict[Key, Key] = {}
    waiting: dict[Hashable, list[Key]] = {}
    for key, fields in reversed(new.items()):
        waiting.setdefault(identity(fields), []).append(key)
    for key, fields in list(old.items()):
        if equals := waiting.get(identity(fields)):
            renames[key] = equals.pop()
            del old[key], new[renames[key]]
    if len(old) * len(new) > MOST_COMPARISONS:
        return renames

    # A name's other spellings, such as its display name, tend to change with it, so texts count no more than numbers.
    before, after = ({key: Traits(fields, text_weight=1) for key, fields in side.items()} for side in (old, new))
    likeness = {(one, other): before[one].likeness(after[other]) for one in old for other in new}
    for one, other in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if likeness[one, other] >= _LIKE_A_RENAME and one in old and other in new:
            renames[one] = other
            del old[one], new[other]
    return renames


def _without_names(records: Mapping[Key, Value]) -> dict[Key, Json]:
    """Leaves out those that have nothing but a name."""
    rests = {}
    for key, record in records.items():
        own = next(iter(record.own_ids), None)
        if isinstance(record.value, dict):
            name = own.field if own else record.naming_key
            if rest := {field: value for field, value in record.value.items() if field != name}:
                rests[key] = rest
        elif own and own.stands != "as itself":
            rests[key] = record.value
    return rests
