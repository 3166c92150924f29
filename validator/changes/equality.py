"""Whether two JSON values are the same: 6 is 6.0, key order does not count, and 1 is not true."""

from collections import Counter
from collections.abc import Hashable
from hashlib import sha256

import orjson

from validator.engine.data.document import Document
from validator.engine.model.digest import digest
from validator.engine.model.values import Json, identity, is_scalar


def is_same(old: Json, new: Json) -> bool:
    """Python's `==` is quick, but takes 1 for true."""
    if old != new:
        return False
    if is_scalar(old):
        return (type(old) is bool) == (type(new) is bool)
    return _sorted_text(old) == _sorted_text(new) or digest(old, in_bulk=True) == digest(new, in_bulk=True)


def is_unchanged(old: Document, new: Document | None) -> bool:
    """A quick test, by their bytes, for two documents that are each one file."""
    if new is None or old.data is not old.source.data or new.data is not new.source.data:
        return False
    return old.source.raw is not None and old.source.raw == new.source.raw


def fingerprint(value: Json) -> Hashable:
    """Equal only for equal values. Inside a list or an object, `6` and `6.0` may differ here."""
    if is_scalar(value):
        return (identity(value),)
    return sha256(_sorted_text(value)).digest()


def _sorted_text(value: Json) -> bytes:
    try:
        return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
    except TypeError:  # an integer beyond 64 bits
        return digest(value, in_bulk=False)


def is_reordering(old: Json, new: Json) -> bool:
    are_lists = isinstance(old, list) and isinstance(new, list)
    return are_lists and len(old) == len(new) and Counter(map(identity, old)) == Counter(map(identity, new))
