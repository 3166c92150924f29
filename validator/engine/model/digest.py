"""Hashes a value, blind to key order and to `6` against `6.0`."""

import hashlib
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import repeat

import jiter

from validator.engine.model.values import Json, is_scalar

_SLICE = 512  # members that are hashed at a time, so that the text of a huge list is never held whole
_SLICED_DEPTH = 3  # a game's long lists are near the top of their files


def digest(value: Json, in_bulk: bool) -> bytes:
    """`in_bulk` changes only how quickly it is made: it is for when there is much to hash."""
    hasher = hashlib.sha256()
    for piece in _pieces(value, _SLICED_DEPTH):
        hasher.update(_canonical_in_bulk(piece) if in_bulk else _canonical(piece))
    return hasher.digest()


def _pieces(value: Json, depth: int) -> Iterator[Json]:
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
        if not is_scalar(member)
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
    """The same bytes as `_canonical`, which a property test holds it to.

    Both ways earn their place: with only the plain one a check of 50 MB takes twice as long, and with only this one
    a boot takes an eighth longer, for orjson's import.
    """
    import orjson  # noqa: PLC0415

    try:
        text = orjson.dumps(piece, option=orjson.OPT_SORT_KEYS | orjson.OPT_INDENT_2)
    except TypeError:  # an integer beyond 64 bits
        return _canonical(piece)
    # Indented, every number ends its line, and no string holds a raw line break: this never touches a string.
    parts = re.split(rb"\.0(?=,?\n)", text)
    has_negative_zero = any(map(bytes.endswith, parts, repeat(b"-0")))
    has_whole_exponent = b"+" in text and b"e+" in text
    return _canonical(piece) if has_negative_zero or has_whole_exponent else b"".join(parts)
