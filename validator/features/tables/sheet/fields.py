"""A record with one field set or cleared, and what then becomes of an object or a list that is left empty."""

from validator.changes.drafts.files import nested
from validator.engine.data.value import Value
from validator.engine.model.values import ABSENT, Json, value_at
from validator.engine.schema.shape import Shape, Slot


def with_value(record: Json, keys: tuple[str, ...], value: Json) -> Json:
    """A copy. `ABSENT` takes the key away, and with it each object that is left empty."""
    if value is not ABSENT:
        return nested(record, keys, value)
    if not keys:
        return ABSENT
    if value_at(record, keys) is ABSENT:
        return record
    inner = with_value(record[keys[0]], keys[1:], ABSENT)
    if inner is ABSENT or inner == {}:
        return {key: member for key, member in record.items() if key != keys[0]}
    return record | {keys[0]: inner}


def is_blocked(record: Json, keys: tuple[str, ...]) -> bool:
    """Whether a value that is no object has come to stand on the way to these keys."""
    on_the_way = (value_at(record, keys[:length]) for length in range(len(keys)))
    return any(value is not ABSENT and value is not None and not isinstance(value, dict) for value in on_the_way)


def with_field(record: Value, new: Json, keys: tuple[str, ...], value: Json) -> Json:
    """An object that loses its last key goes too, unless its schema requires it."""
    new = with_value(new, keys, value)
    if value is not ABSENT:
        return new
    outer = record.slot.shape_of(new)
    for length, key in enumerate(keys[:-1], 1):
        slot, inner = outer.member(key), value_at(new, keys[:length])
        if inner is ABSENT:
            return (
                with_value(new, keys[:length], None if _accepts(slot, None) else {}) if _requires(outer, key) else new
            )
        outer = slot.shape_of(inner)
    return new


def goes_when_empty(array: Value) -> bool:
    """A list that loses its last element stays, unless its schema would rather have no list."""
    if array.parent is None or not isinstance(array.step, str) or array.subject.entry:
        return False
    return not _accepts(array.slot, []) and not _requires(array.parent.shape, array.step)


def _requires(shape: Shape, key: str) -> bool:
    return any(key in node.keywords.get("required", ()) for node in shape.nodes)


def _accepts(slot: Slot, value: Json) -> bool:
    return all(node.accepts(value) for node in slot.declared)
