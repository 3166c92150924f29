"""Finds the fields that hold a few words."""

from collections import Counter
from collections.abc import Iterable

from validator.features.init.shapes.enums import why_is_enum, why_shares_enum
from validator.features.init.shapes.places import Place, Role


def mark_words(roots: Iterable[Place]) -> None:
    """Call it after the ids and references are marked, since it takes only the places that are left."""
    for root in roots:
        _mark_enums(root)


def _mark_enums(root: Place) -> None:
    free = [place for place in root.walk() if _may_be_enum(place)]
    by_key: dict[str, list[list[str]]] = {}
    for place in free:
        uses = Counter(place.column.only(str).values)
        if why_is_enum(place.key, uses):
            place.keywords = {"enum": sorted(uses)}
            by_key.setdefault(place.key, []).append(sorted(uses))
    for place in (place for place in free if not place.keywords and place.key in by_key):
        values = set(place.column.only(str).values)
        if words := next((words for words in by_key[place.key] if why_shares_enum(values, words)), None):
            place.keywords = {"enum": words}


def _may_be_enum(place: Place) -> bool:
    has_cases = place.owner is not None and any(case.field.key == place.key for case in place.owner.cases)
    return str in place.column.types and not place.keywords and not has_cases and place.role is not Role.KEY
