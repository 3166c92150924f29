"""Finds the places at which the types that were seen are not all that the game takes.

No guess here lets a text stand for a number or a boolean, or the other way round, under a key that never had both.
"""

from collections import Counter
from itertools import permutations
from types import NoneType

from validator.features.init.shapes.places import Place
from validator.features.init.shapes.presence import FEWEST_SIBLINGS
from validator.features.init.shapes.structure import json_type
from validator.features.init.words import is_tag_key

_SCALARS = frozenset((str, float, bool))
_FEWEST_PLACES_FOR_A_HABIT = 3
_FEWEST_PLACES_FOR_A_RULE = 10  # then it holds even where one form was seen often


def loosen_types(root: Place) -> None:
    places = [place for place in root.walk() if place is not root and place.column.values]
    places = [place for place in places if not place.column.holds_keys and not is_tag_key(place.key)]
    types = {place: set(map(json_type, place.column.types)) for place in places}
    mixed = Counter(pair for seen in types.values() for pair in permutations(seen, 2))
    habits = {pair for pair, count in mixed.items() if count >= _FEWEST_PLACES_FOR_A_HABIT and set(pair) - _SCALARS}
    mixes_by_key: dict[str, list[set[type]]] = {}
    for place, seen in types.items():
        if len(seen) > 1:
            mixes_by_key.setdefault(place.key, []).append(seen)
    usual_by_key = {
        key: set[type]().union(*mixes)
        for key, mixes in mixes_by_key.items()
        if len(mixes) >= _FEWEST_PLACES_FOR_A_HABIT
    }
    for place, seen in types.items():
        further = {other for kind, other in habits if kind in seen and kind is not NoneType} - seen
        usual = {other: max(mixed[kind, other] for kind in seen) for other in further}
        if reason := why_holds_anything(usual_by_key.get(place.key, seen)):
            place.further_types = {*_SCALARS, list, dict, NoneType} - seen
        elif reason := why_may_have_other_forms(len(place.column.values), usual):
            place.further_types = set(usual)
        else:
            continue
        place.reasons.append(reason)


def why_holds_anything(types: set[type]) -> str | None:
    """Such as a command's `parameters`, which are texts, numbers and lists. A key that mixes types in several
    places goes by all of those."""
    if {str, float} < types - {NoneType}:
        return "may hold any type, since it has texts, numbers and more"
    return None


def why_may_have_other_forms(total: int, usual: dict[type, int]) -> str | None:
    """Where files often write a list in place of one text, a `sound` that was seen five times may be a list next.
    `usual` has each further type, with the number of places that mix it in."""
    if usual and (total < FEWEST_SIBLINGS or max(usual.values()) >= _FEWEST_PLACES_FOR_A_RULE):
        return "may take the other forms that are usual in these files"
    return None
