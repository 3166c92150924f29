"""Tells a slip of the keyboard from a name that is only similar to another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from validator.engine.formats.names import is_comment_key
from validator.engine.model.similar import Names, distance
from validator.engine.model.wording import code, show
from validator.features.init.shapes.places import Place
from validator.features.init.words import words

_SHORTEST_NAME = 4  # any shorter name is one letter from many others
_RARE_SHARE = 0.25  # a mistake is rarer than the right thing by at least this
_USUAL_SHARE = 0.75
_NUMBERING = re.compile(r"\d+|(?<![A-Za-z])(?:[IVX]+|[ivx]+|[A-Za-z])(?![A-Za-z])")


def differ_in_numbering(one: str, other: str) -> bool:
    """As `tier2` and `tier3`, `Drill II` and `Drill III`, or `wall_n` and `wall_s` do."""
    return one.lower() != other.lower() and _unnumbered(one) == _unnumbered(other)


def near_misses(name: str, names: Names) -> list[str]:
    """The names that this is one slip from: a letter that is wrong, missing, added or swapped, or a separator."""
    if len(name) < _SHORTEST_NAME:
        return []
    near = [other for other in names.closest(name) if other != name and not differ_in_numbering(name, other)]
    return [other for other in near if distance(_letters(name), _letters(other), most=1) <= 1]


class Vocabulary:
    """The words that a game's ids are made of."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._uses = Counter(word for id in set(ids) for word in set(words(id)))

    def has_all_words_of(self, name: str) -> bool:
        """Whether some other id has each of its words, so that none of them is likely to be misspelt."""
        return all(self._uses[word] > 1 for word in words(name))


def slips_in_shapes(root: Place) -> Iterator[str]:
    """A mistake that is already in the data becomes part of its schema, so it must be pointed out."""
    for place in root.walk():
        yield from _quoted_numbers(place)
        yield from _misspelt_words(place)
        for record in place.records:
            uses = {key: len(field.column.values) for key, field in record.fields.items() if not is_comment_key(key)}
            usual = Names(key for key, used in uses.items() if used >= _USUAL_SHARE * record.total)
            for key in (key for key, used in uses.items() if used <= _RARE_SHARE * record.total):
                for meant in near_misses(key, usual)[:1]:
                    are_both_meant = any(key in value and meant in value for value in record.column.values)
                    if not are_both_meant and f"{key}s" != meant and f"{meant}s" != key:
                        yield f"{code(key)} ({_where(record.fields[key], 0)}) may be a misspelt {code(meant)}"


def _quoted_numbers(place: Place) -> Iterator[str]:
    values = place.column.values
    if str in place.column.types and not place.column.types.isdisjoint((int, float)):
        texts = [index for index, value in enumerate(values) if type(value) is str]
        if len(texts) <= _RARE_SHARE * len(values) and re.fullmatch(r"-?[\d.]+", values[texts[0]]):
            yield f"{show(values[texts[0]])} ({_where(place, texts[0])}) is text, where most values are numbers"


def _misspelt_words(place: Place) -> Iterator[str]:
    if "enum" in place.keywords and place.column.types == {str}:
        uses = Counter(place.column.values)
        usual = Names(word for word, used in uses.items() if used * _RARE_SHARE >= 1)
        for word in (word for word, used in uses.items() if used == 1):
            for meant in near_misses(word, usual)[:1]:
                yield f"{show(word)} ({_where(place, place.column.values.index(word))}) may be a misspelt {show(meant)}"


def _where(place: Place, index: int) -> str:
    at = place.column.at(index).locate()
    return f"{at.path}:{at.line}"


def _letters(name: str) -> str:
    return re.sub(r"[_ -]", "", name.casefold())


def _unnumbered(name: str) -> str:
    return _letters(_NUMBERING.sub("", name))
