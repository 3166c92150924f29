"""A rough description of the records in a file, by which files are compared."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import NamedTuple

from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import Id, Json
from validator.features.init.shapes.structure import are_alike
from validator.features.init.words import IdRank, id_rank

_MOST_WRAPPER_SETTINGS = 4  # a version, a title and the like, beside the lists that a file is there for
_FEWEST_IN_MAP_OF_TEXTS = 8
_WEIGHT_OF_ID_KEY = 0.1  # records of any two kinds have an `id` and a `name`
_CLASHING_SHARE = 1 / 3  # of the smaller one's ids; fewer are slips or overrides within one table
_TOP, _IN_LIST, _IN_MAP = "", "[]", "{}"


class Trait(NamedTuple):
    """A key that a file's records have."""

    where: str  # `[]` or `{}` for records in a list or a map, after the key that holds it if there is one
    key: str


class Outline:
    """Of one file, or of several that were put together."""

    def __init__(self, data: Json, is_keyed: bool = False) -> None:
        """`is_keyed` says that the file's keys are ids, which a file with one entry cannot show by itself."""
        rows = _rows_of(data, is_keyed)
        self.is_record = isinstance(data, dict) and not rows
        self.is_keyed = any(type(row) is dict for row in rows.get(_IN_MAP, ()))
        if self.is_keyed:
            self.ids: set[Id] = {key for key in data if not is_comment_key(key)}
        else:
            records = [row for some in rows.values() for row in some] if rows else [data]
            self.ids = {id for record in records if type(record) is dict and (id := own_id(record)) is not None}
        if isinstance(data, dict) and _IN_MAP not in rows:
            rows[_TOP] = [data]
        self.weights: dict[Trait, float] = {}  # each file adds the share of its records that have the trait
        for where, some in rows.items():
            for key, uses in Counter(chain.from_iterable(map(_keys_of, some))).items():
                if not is_comment_key(key):
                    weight = _WEIGHT_OF_ID_KEY if _is_own_id_key(key) else 1
                    self.weights[Trait(where, key)] = uses / len(some) * weight
        self._total = sum(self.weights.values())

    def add(self, other: "Outline") -> None:
        self.ids |= other.ids
        self._total += other._total
        for trait, weight in other.weights.items():
            self.weights[trait] = self.weights.get(trait, 0) + weight

    def has_same_ids(self, other: "Outline") -> bool:
        return len(self.ids & other.ids) > _CLASHING_SHARE * min(len(self.ids), len(other.ids))

    def shared_with(self, other: "Outline") -> list[Trait]:
        fewer, more = sorted((self.weights, other.weights), key=len)
        return [trait for trait in fewer if trait in more]

    def likeness(self, other: "Outline") -> float:
        """From 0 to 1: how much of what each one's records have, the other's have too. An empty file is like any."""
        if not self.weights or not other.weights:
            return 1
        shared = self.shared_with(other)
        return sum(sum(one.weights[trait] for trait in shared) / one._total for one in (self, other)) / 2


def own_id(record: dict[str, Json]) -> Id | None:
    keys = [key for key in filter(_is_own_id_key, record) if type(record[key]) in (str, int)]
    id: Id | None = record[min(keys, key=lambda key: id_rank(key) is IdRank.NAME)] if keys else None
    return id


def members_of(data: dict[str, Json]) -> list[Json]:
    return [member for key, member in data.items() if not is_comment_key(key)]


@cache
def _is_own_id_key(key: str) -> bool:
    return id_rank(key) in (IdRank.PLAIN, IdRank.NAME)


def _keys_of(row: Json) -> Iterable[str]:
    """What is no record has its type in place of keys, so that two lists of names are alike."""
    if type(row) is dict:
        return row
    return () if row is None else (f"<{type(row).__name__}>",)


def _rows_of(data: Json, is_keyed: bool) -> dict[str, list[Json]]:
    """The lists and maps that a file is there to hold, by where they are. A file that is one record has none."""
    if not isinstance(data, dict):
        return {_IN_LIST: data} if isinstance(data, list) else {_TOP: [data]}
    if own_id(data) is not None:
        return {}
    members = members_of(data)
    is_map_of_texts = len(members) >= _FEWEST_IN_MAP_OF_TEXTS and all(type(member) is str for member in members)
    if is_keyed or is_map_of_texts or _is_map_of_records(data):
        return {_IN_MAP: members}
    rows = {}
    for key, member in data.items():
        if isinstance(member, list) and any(type(element) is dict for element in member):
            rows[key + _IN_LIST] = member
        elif _is_map_of_records(member):
            rows[key + _IN_MAP] = members_of(member)
    return rows if len(data) - len(rows) <= _MOST_WRAPPER_SETTINGS else {}


def _is_map_of_records(value: Json) -> bool:
    members = members_of(value) if isinstance(value, dict) else []
    return len(members) > 1 and all(type(member) is dict for member in members) and are_alike(members)
