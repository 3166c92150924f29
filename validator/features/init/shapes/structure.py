"""Tells what a list or an object is: a map, a tuple, or a record that holds more of its own kind.

A record has fixed keys, each with its own meaning; a map has like values under any. A map that is taken for a record
costs little, since a record is open to new keys. So it takes a reason to be a map.
"""

from collections import Counter
from collections.abc import Callable, Container
from functools import cached_property
from itertools import chain

from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import Json

_SHARED_BY = 0.25  # of the records, for a key to count as one that they have in common
_MOST_REUSE = 3  # a record's key comes back in many objects; a name that was made up does not
_FEWEST_NESTED_ENTRIES = 4  # `{"min": {...}, "max": {...}}` has like records too
_FEWEST_SYMBOLS = 4
_MOST_LIKE_RECORDS = 25
_MOST_FIELDS_OF_ONE_TYPE = 60  # one record of numbers can be long, as a game's tuning is
_MOST_FIELDS = 300
_LONGEST_TUPLE = 5
_TUPLE_SHARE = 0.8  # of the lists that must begin in the same way
_OWN_KIND_SHARE = 0.75  # of the keys in the nested records that the outer ones must have too


class Objects:
    """All the objects at one place."""

    def __init__(self, values: list[dict[str, Json]], stands_alone: bool, are_ids: Callable[[list[str]], bool]) -> None:
        self.total = len(values)
        self.stands_alone = stands_alone  # this is a file's whole content, give or take a wrapper
        self.uses = Counter(
            {key: used for key, used in Counter(chain.from_iterable(values)).items() if not is_comment_key(key)}
        )
        self.are_made_up = self.uses.total() < _MOST_REUSE * len(self.uses)
        self._values = values
        self._are_ids = are_ids

    @cached_property
    def members(self) -> list[Json]:
        return [value[key] for value in self._values for key in value if key in self.uses and value[key] is not None]

    @cached_property
    def types(self) -> set[type]:
        return set(map(json_type, set(map(type, self.members))))

    @cached_property
    def are_ids(self) -> bool:
        return len(self.types) == 1 and self._are_ids(list(self.uses))


def why_is_map(objects: Objects) -> str | None:
    """`{"rat": {...}, "bat": {...}}` is one, and `{"hp": 3, "name": "Rat"}` is not."""
    if not objects.uses:
        return None
    if reason := why_keys_are_numbers(objects):
        return reason
    if _have_fixed_keys(objects):
        return None
    guesses = why_keys_are_ids, why_holds_entries, why_keys_are_symbols, why_has_too_many_keys
    return next(filter(None, (guess(objects) for guess in guesses)), None)


def why_keys_are_numbers(objects: Objects) -> str | None:
    """Such as `{"1": "Squire", "10": "Knight"}`."""
    return "its keys are numbers" if all(key.removeprefix("-").isdecimal() for key in objects.uses) else None


def _have_fixed_keys(objects: Objects) -> bool:
    """Every hero's `{"str": 3, "dex": 5}` is a record, even if a table has those ids."""
    in_all = sum(used == objects.total for used in objects.uses.values())
    are_fixed = objects.total > 2 and in_all * 2 >= len(objects.uses) and len(objects.uses) < _MOST_FIELDS_OF_ONE_TYPE
    return are_fixed and not (objects.stands_alone and objects.are_ids)


def why_keys_are_ids(objects: Objects) -> str | None:
    """Such as a cost of `{"wood": 3, "rope": 1}`, where those are items."""
    return "its keys are ids" if objects.are_ids else None


def why_holds_entries(objects: Objects) -> str | None:
    """Such as `{"rat": {"hp": 1}, "bat": {"hp": 2}}`."""
    fewest = 2 if objects.stands_alone else _FEWEST_NESTED_ENTRIES
    has_enough = len(objects.uses) >= (fewest if objects.are_made_up else _MOST_LIKE_RECORDS)
    if has_enough and objects.types == {dict} and are_alike(objects.members):
        return "it holds like records under many names"
    return None


def why_keys_are_symbols(objects: Objects) -> str | None:
    """As in a grid's legend, `{"#": "wall", ".": "floor"}`. Letters that hold numbers are coordinates or colours."""
    are_symbols = all(len(key) == 1 for key in objects.uses) and len(objects.uses) >= _FEWEST_SYMBOLS
    return "its keys are single characters" if are_symbols and float not in objects.types else None


def why_has_too_many_keys(objects: Objects) -> str | None:
    """Such as a hundred lines of dialogue, each under its own name."""
    most = _MOST_FIELDS_OF_ONE_TYPE if len(objects.types) == 1 else _MOST_FIELDS
    are_all_optional = max(objects.uses.values()) < objects.total
    if len(objects.uses) >= most and (len(objects.types) == 1 or objects.are_made_up or are_all_optional):
        return "it has more keys than a record would"
    return None


def are_alike(records: list[dict[str, Json]]) -> bool:
    """Whether a typical record shares at least half its keys with many of the others."""
    uses = Counter(chain.from_iterable(records))
    shared = sum(used for used in uses.values() if used > 1 and used >= _SHARED_BY * len(records))
    return shared * 2 >= uses.total() > 0 or (bool(uses) and all(map(str.isdecimal, uses)))


def why_are_tuples(arrays: list[list[Json]]) -> str | None:
    """Such as `["stone", 3]`."""
    if len(arrays) < 2 or max(map(len, arrays)) > _LONGEST_TUPLE:
        return None
    starts = Counter((json_type(type(array[0])), json_type(type(array[1]))) for array in arrays if len(array) > 1)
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


def json_type(kind: type) -> type:
    """Whole numbers and fractions are one type."""
    return float if kind is int else kind
