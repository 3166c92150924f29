"""The text or whole numbers at a place, as something that could be ids or references."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from validator.engine.data.column import Column
from validator.engine.data.document import Document
from validator.engine.data.table_settings import as_id
from validator.engine.model.values import Id, Json
from validator.features.init.shapes.places import Place, Role
from validator.features.init.words import IdRank, id_rank, nouns

_NO_TARGET = re.compile(r"|none|null|nil|nothing|n/a|[-*?]|[-0{}]+|-1|(\w{1,4}[_:])(none|null)", re.I)
_NO_TARGET_NUMBERS = (0, -1, 255, 65535, 2**31 - 1, 2**32 - 1)


def why_means_no_target(value: Id) -> str | None:
    """Such as "", "none", -1 and a GUID of zeros."""
    is_sentinel = _NO_TARGET.fullmatch(value) if isinstance(value, str) else value in _NO_TARGET_NUMBERS
    return "it is a usual way to name nothing" if is_sentinel else None


class Field:
    """It has several places where one name may stand in place of a list of them, or in several branches of a union."""

    def __init__(self, places: Sequence[Place], pattern: str | None = None, named_by: str = "") -> None:
        """With a `pattern`, its values are what that finds in each text. `named_by` is a sibling's value."""
        self.places = places
        self.place = places[0]
        self.pattern = pattern
        self.named_by = named_by
        self.key = self.place.key
        self._are_keys = self.place.role is Role.KEY
        has_text = any(str in place.column.types for place in places)
        self.columns: list[Column] = [place.column.only(*([str] if has_text else [int, float])) for place in places]
        written: Counter[Json] = Counter()
        for column in self.columns:
            written.update(column.values)
        self.uses: Counter[Id] = Counter()
        for value, uses in written.items():
            if (id := self._id_in(value)) is not None:
                self.uses[id] += uses
        self.is_text = any(type(id) is str for id in self.uses)

    def _id_in(self, value: Json) -> Id | None:
        if self.pattern:
            found = re.search(self.pattern, value)
            return found[1] if found else None
        return as_id(value, self._are_keys)

    def __str__(self) -> str:
        return str(self.place)

    @cached_property
    def nouns(self) -> tuple[str, ...]:
        """What its name says that it holds. For a bare `id`, that is the name of what it is in."""
        owner = self.place.owner
        is_bare = id_rank(self.key) in (IdRank.PLAIN, IdRank.NAME)
        own = nouns(owner.place.key) if is_bare and owner else nouns(self.key)
        return (*own, *nouns(self.named_by))

    @cached_property
    def by_file(self) -> dict[Document, list[Id]]:
        files: dict[Document, list[Id]] = {}
        for value in (value for column in self.columns for value in column.places()):
            if (id := self._id_in(value.value)) is not None:
                files.setdefault(value.document, []).append(id)
        return files

    def mark(self, keywords: dict[str, Json]) -> None:
        for place, column in zip(self.places, self.columns, strict=True):
            if column.values:
                place.keywords = dict(keywords)
                place.is_text = str in column.types


def can_hold_ids(place: Place) -> bool:
    if place.keywords or place.role is Role.FILE:
        return False
    types = place.column.types
    if str in types:
        return True
    are_whole = float not in types or all(number.is_integer() for number in place.column.only(float).values)
    return not types.isdisjoint((int, float)) and are_whole and bool not in types


def with_elements(place: Place) -> list[Place]:
    """A place that holds one name or a list of them counts as one with its elements."""
    elements = place.elements
    has_both = elements is not None and str in place.column.types and str in elements.column.types
    return [place, elements] if elements and has_both and can_hold_ids(elements) else [place]


def fields_in(root: Place) -> Iterator[Field]:
    """Those that nothing has claimed."""
    pooled: set[Place] = set()
    for place in root.walk():
        if place not in pooled and can_hold_ids(place):
            places = with_elements(place)
            pooled.update(places)
            yield Field(places)
