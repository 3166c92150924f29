"""Finds what may be a mistake that is already in the data, and so became part of its schema."""

import re
from collections import Counter
from collections.abc import Iterator

from validator.engine.data.column import Column
from validator.engine.formats.names import is_comment_key
from validator.engine.model.similar import Names
from validator.engine.model.wording import code, listed, show
from validator.features.init.shapes.places import Place, Record, WordList
from validator.features.init.shapes.presence import FEWEST_SIBLINGS
from validator.features.init.words import names_a_parent

_RARER = 4  # the right thing is at least this many times as common as a mistake
_MOST_LONE_VALUES = 3
_VERY_MANY = 50
_SCALAR_TYPES = ((str,), (int, float), (bool,))
QUOTED = "^(-?[0-9.]+|[Tt]rue|[Ff]alse)$"  # a number or a boolean, written as a text


def slips_in_shapes(root: Place) -> Iterator[str]:
    for place in root.walk():
        lone = lone_values(place)
        for index, value in enumerate(lone.values):
            yield f"{show(value)} ({_where(lone, index)}) is not of the same type as the other values there"
        if place.words and place is place.words.places[0]:
            yield from _misspelt_words(place.words)
        for record in place.records:
            yield from _odd_keys(record)


def lone_values(place: Place) -> Column:
    """The few texts among many numbers or booleans, and the like."""
    if sum(not place.column.types.isdisjoint(kinds) for kinds in _SCALAR_TYPES) < 2:
        return place.column.pick([])
    counts = {kinds: len(place.column.only(*kinds).values) for kinds in _SCALAR_TYPES}
    lone: list[type] = []
    for kinds, total in counts.items():
        if 0 < total <= _MOST_LONE_VALUES:
            are_quoted = all(re.match(QUOTED, str(value)) for value in place.column.only(*kinds).values)
            is_rare = total * (_RARER if are_quoted and str in kinds else FEWEST_SIBLINGS) <= max(counts.values())
            lone += kinds if is_rare else ()
    return place.column.only(*lone)


def _odd_keys(record: Record) -> Iterator[str]:
    uses = Counter({key: len(field.column.values) for key, field in record.fields.items() if not is_comment_key(key)})
    explained = set()
    for key, meant in _rare_near_misses(uses):
        if not any(key in value and meant in value for value in record.column.values):
            explained.add(meant)
            yield f"{code(key)} ({_where(record.fields[key].column, 0)}) may be a misspelt {code(meant)}"
    lacking: dict[int, list[str]] = {}
    for key, used in uses.items():
        if used == record.total - 1 >= _VERY_MANY and key not in explained:
            index = next(index for index, value in enumerate(record.column.values) if key not in value)
            lacking.setdefault(index, []).append(code(key))
    for index, keys in lacking.items():
        if not any(map(names_a_parent, record.column.values[index])):
            others = f"the other {record.total - 1:,} all have"
            yield f"the record at {_where(record.column, index)} lacks {listed(keys, most=3)}, which {others}"


def _misspelt_words(words: WordList) -> Iterator[str]:
    for word, meant in _rare_near_misses(words.uses):
        column = next(place.column for place in words.places if word in place.column.values)
        yield f"{show(word)} ({_where(column, column.values.index(word))}) may be a misspelt {show(meant)}"


def _rare_near_misses(uses: Counter[str]) -> Iterator[tuple[str, str]]:
    """Each rare name, with the usual one that it may have meant."""
    usual = Names(name for name, used in uses.items() if used >= _RARER)
    for name, used in uses.items():
        if used < _RARER:
            meant = [other for other in usual.misspelt_as(name) if uses[other] >= _RARER * used]
            if meant:
                yield name, meant[0]


def _where(column: Column, index: int) -> str:
    at = column.at(index).locate()
    return f"{at.path}:{at.line}"
