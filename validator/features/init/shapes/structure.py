"""Recognises lists whose positions each mean something, and records that hold more of their own kind."""

from collections import Counter
from collections.abc import Container
from itertools import chain

from validator.engine.model.values import Json

_LONGEST_TUPLE = 5
_TUPLE_SHARE = 0.8  # of the lists that must begin in the same way
_OWN_KIND_SHARE = 0.75  # of the keys in the nested records that the outer ones must have too


def why_are_tuples(arrays: list[list[Json]]) -> str | None:
    """Such as `["stone", 3]`."""
    if len(arrays) < 2 or max(map(len, arrays)) > _LONGEST_TUPLE:
        return None
    starts = Counter(tuple(map(_kind, array[:2])) for array in arrays if len(array) > 1)
    if not starts:
        return None
    [(start, uses)] = starts.most_common(1)
    is_usual = uses > 1 and uses >= _TUPLE_SHARE * starts.total()
    are_unlike = len(set(start) - {type(None)}) > 1
    return "the lists are short, and begin with the same two unlike types" if is_usual and are_unlike else None


def why_holds_its_own_kind(key: str, outer_keys: Container[str], nested: list[dict[str, Json]]) -> str | None:
    """Such as the `children` of a node, which have `children` too. `nested` are the objects under that key."""
    if not any(key in record for record in nested):
        return None
    inner_keys = Counter(chain.from_iterable(nested))
    shared = sum(used for inner, used in inner_keys.items() if inner in outer_keys)
    if shared >= _OWN_KIND_SHARE * inner_keys.total():
        return "the records under it have it too, and the same other keys"
    return None


def _kind(value: Json) -> type:
    return float if type(value) is int else type(value)
