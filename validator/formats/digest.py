"""Hashes a value, blind to key order and to `6` against `6.0`."""

import hashlib
from collections.abc import Iterator
from decimal import Decimal

import jiter

from validator.model.values import Json

_SLICE = 512


def digest(value: Json, in_bulk: bool) -> bytes:
    hasher = hashlib.sha256()
    for piece in _pieces(value, depth=3):
        hasher.update(_canonical_in_bulk(piece) if in_bulk else _canonical(piece))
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
    return jiter.to_json(_normalised(piece), indent=2)


def _normalised(value: Json) -> Json:
    if type(value) is dict:
        return {key: _normalised(value[key]) for key in sorted(value)}
    if type(value) is list:
        return [_normalised(element) for element in value]
    return int(Decimal(repr(value))) if type(value) is float and value.is_integer() else value


def _canonical_in_bulk(piece: Json) -> bytes:
    """The same bytes, many times faster, once orjson's import has been paid for."""
    import orjson

    try:
        text = orjson.dumps(piece, option=orjson.OPT_SORT_KEYS | orjson.OPT_INDENT_2)
    except TypeError:  # an integer beyond 64 bits
        return _canonical(piece)
    if (b"-" in text and (b"-0.0\n" in text or b"-0.0,\n" in text)) or (b"+" in text and b"e+" in text):
        return _canonical(piece)
    # Indented, every number ends its line, and no string holds a raw line break: this never touches a string.
    return text.replace(b".0,\n", b",\n").replace(b".0\n", b"\n")
