"""What some changes were meant to give, since a later layer or a `@combine` may have the last word."""

from collections.abc import Iterable
from typing import NamedTuple

from validator.changes.equality import is_same
from validator.changes.places import Place
from validator.engine.check.run import Validation
from validator.engine.data.value import Value
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Json, Steps


class Intention(NamedTuple):
    """What a value should be afterwards."""

    place: Place
    within: EntryKey | str  # its outermost entry, or else its document
    steps: Steps  # from there
    value: Json


def misses(intentions: Iterable[Intention], after: Validation) -> list[Place]:
    """The places that did not end up with the value that they were given."""
    return [intention.place for intention in intentions if not _is_met(intention, after)]


def _is_met(intention: Intention, after: Validation) -> bool:
    _, within, steps, value = intention
    if isinstance(within, str):
        start = Value.root(after.dataset.documents[within])
    elif entry := after.index.get(within, may_be_abstract=True):
        start = entry.record
    else:
        return True  # its id was among the changes
    try:
        return is_same(start.descend(steps).value, value)
    except (LookupError, TypeError):
        return value is None
