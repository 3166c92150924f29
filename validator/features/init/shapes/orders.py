"""Learns how numbers are ordered: a minimum and its maximum, a rising pair, and a number that is a position."""

from collections.abc import Iterator

from validator.engine.model.values import Json, is_number
from validator.engine.model.wording import code
from validator.features.init.shapes.places import Record, Role
from validator.features.init.shapes.presence import FEWEST_SIBLINGS
from validator.features.init.words import IdRank, id_rank, words

_UPPER_ENDS = {"min": "max", "minimum": "maximum"}
_FEWEST_DIFFERENT_PAIRS = 6  # each may rise by chance, as often as not


def ordered_keys(record: Record) -> Iterator[list[str]]:
    """The pairs such as `minLevel` and `maxLevel`."""
    by_words = {_words_and_digits(key): key for key in record.fields}
    for name, low in by_words.items():
        high = by_words.get(tuple(_UPPER_ENDS.get(word, word) for word in name), low)
        if high != low and (reason := why_is_range(low, high, record.column.values)):
            record.fields[low].reasons.append(reason)
            yield [low, high]


def why_is_range(low: str, high: str, records: list[dict[str, Json]]) -> str | None:
    """`{"min": 1, "max": 3}` is one, unless some record has `"max": 0` to say that there is no limit."""
    pairs = [(record[low], record[high]) for record in records if low in record and high in record]
    if pairs and all(is_number(one) and is_number(other) and one <= other for one, other in pairs):
        return f"is never above {code(high)}, as their names suggest"
    return None


def why_are_rising_pairs(arrays: list[list[Json]]) -> str | None:
    """Such as `"damage": [2, 5]` in every weapon. Coordinates are pairs too, but some of them fall."""
    if len(arrays) < FEWEST_SIBLINGS or not all(len(array) == 2 and all(map(is_number, array)) for array in arrays):
        return None
    rising = {(low, high) for low, high in arrays if low < high}
    if len(rising) >= _FEWEST_DIFFERENT_PAIRS and all(low <= high for low, high in arrays):
        return f"must rise, as all {len(arrays):,} pairs do"
    return None


def why_is_position(key: str, record: Record) -> str | None:
    """As in RPG Maker's `[null, {"id": 1}, {"id": 2}]`. Without that null, a few ids may be in order by chance."""
    holder = record.place.holder
    if record.place.role is not Role.ELEMENT or holder is None or record.is_recursive:
        return None
    if id_rank(key) is not IdRank.PLAIN and words(key) != ("index",):
        return None
    arrays = [array for array in holder.column.only(list).values if array]
    if max(map(len, arrays)) < FEWEST_SIBLINGS and any(array[0] is not None for array in arrays):
        return None
    for array in arrays:
        for position, element in enumerate(array):
            number = element.get(key) if isinstance(element, dict) else position
            if type(number) is not int or number != position:
                return None
    return "always equals its record's position in the list"


def _words_and_digits(key: str) -> tuple[str, ...]:
    return (*words(key), "".join(filter(str.isdigit, key)))
