"""Recognises the new keys and values that are more likely slips than additions."""

from collections.abc import Iterable, Mapping

from validator.engine.model.similar import Names, distance
from validator.engine.model.values import Json
from validator.engine.model.wording import code, show
from validator.features.init.slips import differ_in_numbering

_LONGEST_ABBREVIATION = 2  # `hp` and `mp`, or `x` and `z`, are one letter apart by nature


def why_key_is_near_miss(key: str, known: Iterable[str], records: list[Mapping[str, Json]]) -> str | None:
    """`records` are those that have it. A key that stands in place of a like one is always taken for a slip."""
    for meant in Names(known).closest(key):
        is_beside_it = all(meant in record for record in records)
        is_short = len(key) <= _LONGEST_ABBREVIATION and sorted(key.lower()) != sorted(meant.lower())
        is_another = differ_in_numbering(key, meant) or is_short or distance(key.lower(), meant.lower(), most=1) > 1
        if not (is_beside_it and is_another and _letters(key) != _letters(meant)):
            return f"it may be a misspelt {code(meant)}"
    return None


def why_value_is_near_miss(value: Json, known: Iterable[Json]) -> str | None:
    if not isinstance(value, str):
        return next((f"it may be meant as {show(word)}" for word in known if str(word) == str(value)), None)
    for meant in Names(map(str, known)).closest(value):
        if not differ_in_numbering(value, meant) or value == meant:
            return f"it may be a misspelt {show(meant)}"
    return None


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
