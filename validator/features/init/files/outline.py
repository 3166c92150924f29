"""A rough description of the top of a file, by which files are compared."""

from collections import Counter
from collections.abc import Iterable

from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import Id, Json
from validator.features.init.shapes.maps import are_alike
from validator.features.init.words import IdRank, id_rank

_MOST_WRAPPER_SETTINGS = 4  # a version, a title and the like, beside the lists that a file is there for
_USUAL_SHARE = 0.5  # of records that have a key, for it to be typical of them

Rows = dict[str, list[dict[str, Json]]]  # by where they are: "[]" or "{}", after the wrapper's key if there is one


class Outline:
    """Of one file, or of several that were put together."""

    def __init__(self, data: Json, is_keyed: bool = False) -> None:
        """`is_keyed` says that the file's keys are ids, which a file with one entry cannot show by itself."""
        rows = rows_of(data, is_keyed)
        self.is_record = isinstance(data, dict) and not rows
        self.is_keyed = "{}" in rows
        self.ids = _ids_in(data, rows)
        self._records: Counter[str] = Counter()
        self._keys: Counter[tuple[str, str]] = Counter()
        if isinstance(data, dict) and "{}" not in rows:
            rows = {"": [data]} | rows
        for where, records in rows.items():
            self._records[where] = len(records)
            self._keys.update((where, key) for record in records for key in record if not is_comment_key(key))
        self.usual = self._still_usual(self._keys)

    def add(self, other: "Outline") -> None:
        self.ids |= other.ids
        self._records.update(other._records)
        self._keys.update(other._keys)
        self.usual = self._still_usual({*self.usual, *other.usual})

    def has_keys_of(self, other: "Outline") -> bool:
        return all(key in self._keys for key in other.usual)

    def likeness(self, other: "Outline") -> float:
        """From 0 to 1: how many of each one's usual keys the other has at all."""
        if not self.usual or not other.usual:
            return 0
        shares = (sum(key in b._keys for key in a.usual) / len(a.usual) for a, b in ((self, other), (other, self)))
        return sum(shares) / 2

    def _still_usual(self, keys: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        return sorted(key for key in keys if self._keys[key] >= _USUAL_SHARE * self._records[key[0]])


def rows_of(data: Json, is_keyed: bool = False) -> Rows:
    """The lists and maps of records that a file is there to hold. A file that is itself one record has none."""
    if isinstance(data, list):
        return {"[]": _records_among(data)}
    if not isinstance(data, dict) or own_id(data) is not None:
        return {}
    if is_keyed or _is_map_of_records(data):
        return {"{}": _records_among(data.values())}
    rows = {f"{key}[]": _records_among(member) for key, member in data.items() if isinstance(member, list)}
    rows |= {
        f"{key}{{}}": _records_among(member.values()) for key, member in data.items() if _is_map_of_records(member)
    }
    rows = {where: records for where, records in rows.items() if records}
    return rows if len(data) - len(rows) <= _MOST_WRAPPER_SETTINGS else {}


def own_id(record: dict[str, Json]) -> Id | None:
    ranks = {key: rank for key in record if (rank := id_rank(key)) in (IdRank.PLAIN, IdRank.NAME)}
    keys = [key for key in ranks if type(record[key]) in (str, int)]
    id: Id | None = record[min(keys, key=ranks.__getitem__)] if keys else None
    return id


def _records_among(values: Iterable[Json]) -> list[dict[str, Json]]:
    return [value for value in values if type(value) is dict]


def _is_map_of_records(value: Json) -> bool:
    if not isinstance(value, dict):
        return False
    members = [member for key, member in value.items() if not is_comment_key(key)]
    return len(members) > 1 and all(type(member) is dict for member in members) and are_alike(members)


def _ids_in(data: Json, rows: Rows) -> set[Id]:
    if "{}" in rows:
        return {key for key in data if not is_comment_key(key)}
    records = [record for some in rows.values() for record in some] if rows else _records_among([data])
    return {id for id in map(own_id, records) if id is not None}
