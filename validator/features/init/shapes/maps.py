"""Tells a map from a record. A record has fixed keys, each with its own meaning; a map has like values under any."""

from collections import Counter
from collections.abc import Callable, Container
from itertools import chain
from typing import NamedTuple

from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import Json
from validator.features.init.words import IdRank, id_rank, look_like_ids

_SHARED_BY = 0.25  # of the records, for a key to count as one that they have in common
_FEWEST_MENTIONED = 4  # fewer keys may be texts elsewhere by chance
_MOST_REUSE = 3  # a record's key comes back in many objects; a name that was made up does not
_FEWEST_NESTED_ENTRIES = 4  # `{"min": {...}, "max": {...}}` has like records too
_MOST_FIELDS_OF_ONE_TYPE = 25  # that are also sparse, or hold like records
_MOST_SETTINGS = 60  # one record of numbers can be long, as a game's tuning is
_MOST_FIELDS_WITH_SPACES = 8  # programmers do not name fields so
_MOST_FIELDS = 300


class Objects(NamedTuple):
    """All the objects at one place, with what the rest of the data says about their keys."""

    values: list[dict[str, Json]]
    uses: Counter[str]
    members: list[Json]
    kinds: set[type]
    stands_alone: bool  # this is a file's whole content, give or take a wrapper
    texts: Container[str]
    are_ids: Callable[[list[str]], bool]

    @property
    def reuse(self) -> float:
        return self.uses.total() / len(self.uses)

    @property
    def constant_keys(self) -> int:
        return sum(used == len(self.values) for used in self.uses.values())

    @property
    def are_mentioned(self) -> bool:
        mentioned = sum(key in self.texts for key in self.uses)
        return len(self.uses) >= _FEWEST_MENTIONED and mentioned * 2 >= len(self.uses)

    @property
    def hold_like_records(self) -> bool:
        return self.kinds == {dict} and are_alike(self.members)


def objects_of(
    values: list[dict[str, Json]], stands_alone: bool, texts: Container[str], are_ids: Callable[[list[str]], bool]
) -> Objects:
    uses = Counter(chain.from_iterable(values))
    for key in list(filter(is_comment_key, uses)):
        del uses[key]
    members = [member for value in values for key, member in value.items() if member is not None and key in uses]
    kinds = {float if kind is int else kind for kind in set(map(type, members))}
    return Objects(values, uses, members, kinds, stands_alone, texts, are_ids)


def are_alike(records: list[dict[str, Json]]) -> bool:
    """Whether a typical record shares at least half its keys with many of the others."""
    uses = Counter(chain.from_iterable(records))
    shared = sum(used for used in uses.values() if used > 1 and used >= _SHARED_BY * len(records))
    return shared * 2 >= uses.total() > 0 or (bool(uses) and all(map(str.isdecimal, uses)))


def why_keys_are_numbers(objects: Objects) -> str | None:
    return "its keys are numbers" if all(key.removeprefix("-").isdecimal() for key in objects.uses) else None


def why_is_record(objects: Objects) -> str | None:
    total = len(objects.values)
    if len(objects.kinds) > 1 and any(
        id_rank(key) is IdRank.PLAIN and n * 2 > total for key, n in objects.uses.items()
    ):
        return "it has an id"
    has_fixed_keys = total > 2 and objects.constant_keys * 2 >= len(objects.uses) and len(objects.uses) < _MOST_SETTINGS
    if has_fixed_keys and not (objects.stands_alone and objects.are_ids(list(objects.uses))):
        return "most keys are in every object"
    return None


def why_keys_are_ids(objects: Objects) -> str | None:
    has_one_sort_of_value = len(objects.kinds) == 1 or objects.are_mentioned
    if has_one_sort_of_value and objects.are_ids(list(objects.uses)):
        return "its keys are ids"
    return None


def why_keys_are_mentioned(objects: Objects) -> str | None:
    """Such as the nodes of a dialogue, or a file of texts."""
    holds_entries = objects.hold_like_records or (objects.stands_alone and len(objects.kinds) == 1)
    return "other values name its keys" if holds_entries and objects.are_mentioned else None


def why_holds_entries(objects: Objects) -> str | None:
    fewest = 2 if objects.stands_alone else _FEWEST_NESTED_ENTRIES
    are_made_up = objects.reuse < _MOST_REUSE and len(objects.uses) >= fewest
    if (are_made_up or len(objects.uses) >= _MOST_FIELDS_OF_ONE_TYPE) and objects.hold_like_records:
        return "it holds like records under many names"
    return None


def why_keys_are_symbols(objects: Objects) -> str | None:
    """As in the legend of a grid. Single letters that hold numbers are coordinates or colours."""
    are_symbols = all(len(key) == 1 for key in objects.uses) and len(objects.uses) >= _FEWEST_MENTIONED
    return "its keys are single characters" if are_symbols and float not in objects.kinds else None


def why_has_too_many_keys(objects: Objects) -> str | None:
    if len(objects.kinds) != 1:
        most = _MOST_FIELDS if objects.reuse < _MOST_REUSE or objects.constant_keys == 0 else len(objects.uses) + 1
    elif not look_like_ids(objects.uses):
        most = _MOST_FIELDS_WITH_SPACES
    elif len(objects.values) > 1 and objects.reuse < _MOST_REUSE:
        most = _MOST_FIELDS_OF_ONE_TYPE
    else:
        most = _MOST_SETTINGS
    return "it has more keys than a record would" if len(objects.uses) >= most else None


def why_is_map(objects: Objects) -> str | None:
    if not objects.uses:
        return None
    if reason := why_keys_are_numbers(objects):
        return reason
    if why_is_record(objects):
        return None
    guesses = why_keys_are_ids, why_keys_are_mentioned, why_holds_entries, why_keys_are_symbols, why_has_too_many_keys
    return next(filter(None, (guess(objects) for guess in guesses)), None)
