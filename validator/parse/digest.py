"""Hashes a value, blind to key order and to `6` against `6.0`."""

import hashlib
from collections.abc import Iterator
from decimal import Decimal

import orjson

from validator.model.values import Json

_SLICE = 512
_LAYOUT = orjson.OPT_SORT_KEYS | orjson.OPT_INDENT_2


def digest(value: Json) -> bytes:
    hasher = hashlib.sha256()
    for piece in _pieces(value, depth=3):
        hasher.update(_canonical(piece))
    return hasher.digest()


def _pieces(value: Json, depth: int) -> Iterator[Json]:
    """Cuts long containers near the top into slices, so that the canonical text is never held whole."""
    if isinstance(value, list) and len(value) > _SLICE:
        yield ["array", len(value)]
        yield from (["slice", value[start : start + _SLICE]] for start in range(0, len(value), _SLICE))
    elif isinstance(value, dict) and len(value) > _SLICE:
        yield ["map"]
        yield from _pieces(sorted(map(list, value.items())), depth)
    elif isinstance(value, dict) and _holds_long(value, depth):
        yield ["object", sorted(value)]
        for key in sorted(value):
            yield from _pieces(value[key], depth - 1)
    else:
        yield ["value", value]


def _holds_long(value: dict[str, Json], depth: int) -> bool:
    return depth > 0 and any(
        len(member) > _SLICE or (type(member) is dict and _holds_long(member, depth - 1))
        for member in value.values()
        if type(member) in (dict, list)
    )


def _canonical(piece: Json) -> bytes:
    try:
        text = orjson.dumps(piece, option=_LAYOUT)
        has_odd_number = b"-0.0" in text or (b"+" in text and b"e+" in text)
    except TypeError:  # an integer beyond 64 bits
        has_odd_number = True
    if has_odd_number:
        text = orjson.dumps(_spell_out(piece), option=_LAYOUT)
    # Indented, every number ends its line, and no string holds a raw line break: this never touches a string.
    return text.replace(b".0,\n", b",\n").replace(b".0\n", b"\n")


def _spell_out(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _spell_out(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_spell_out(element) for element in value]
    if type(value) is int or (type(value) is float and value.is_integer()):
        return orjson.Fragment(str(int(Decimal(repr(value)))))
    return value
