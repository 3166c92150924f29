"""Finds the places at which the types that were seen are not all that the game takes.

No guess here lets a text stand for a number or a boolean, or the other way round, at a place that never had both.
"""

from collections import Counter
from itertools import permutations
from types import NoneType

from validator.features.init.shapes.places import Place
from validator.features.init.shapes.presence import FEWEST_SIBLINGS

_SCALARS = frozenset((str, float, bool))
_FEWEST_PLACES_FOR_A_HABIT = 3


def loosen_types(root: Place) -> None:
    places = [
        place for place in root.walk() if place is not root and place.column.values and not place.column.holds_keys
    ]
    mixed = Counter(pair for place in places for pair in permutations(_types_at(place), 2))
    habits = {pair for pair, count in mixed.items() if count >= _FEWEST_PLACES_FOR_A_HABIT and set(pair) - _SCALARS}
    for place in places:
        seen = _types_at(place)
        usual_here = {other for kind, other in habits if kind in seen and kind is not NoneType} - seen
        if reason := why_holds_anything(seen):
            place.further_types = {*_SCALARS, list, dict, NoneType} - seen
        elif reason := why_may_have_other_forms(len(place.column.values), usual_here):
            place.further_types = usual_here
        else:
            continue
        place.reasons.append(reason)


def why_holds_anything(types: set[type]) -> str | None:
    """Such as a command's `parameters`, which are texts, numbers and lists."""
    if {str, float} < types - {NoneType}:
        return "may hold any type, since it has texts, numbers and more"
    return None


def why_may_have_other_forms(total: int, usual_here: set[type]) -> str | None:
    """Where files often write a list in place of one text, a `sound` that was seen five times may be a list next."""
    if usual_here and total < FEWEST_SIBLINGS:
        return "was seen only a few times, so it may take the other forms that are usual in these files"
    return None


def _types_at(place: Place) -> set[type]:
    return {float if kind is int else kind for kind in place.column.types}
