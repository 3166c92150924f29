"""The text or whole numbers at a place, as something that could be ids or references."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from validator.engine.data.column import Column
from validator.engine.data.document import Document
from validator.engine.data.table_settings import as_id
from validator.engine.model.values import Id, Json
from validator.features.init.shapes.places import Place, Role
from validator.features.init.words import IdRank, id_rank, nouns

_NO_TARGET = re.compile(r"|none|null|nil|nothing|n/a|[-*?]|[-0{}]+|-1|(\w{1,4}[_:])(none|null)", re.I)
_NO_TARGET_NUMBERS = (0, -1, 255, 65535, 2**31 - 1, 2**32 - 1)
_SAMPLE = 200


@cache
def names_nothing(value: Id) -> bool:
    """Such as "", "none", -1 and a GUID of zeros."""
    return bool(_NO_TARGET.fullmatch(value)) if isinstance(value, str) else value in _NO_TARGET_NUMBERS


def folded(id: Id) -> Id:
    return id.casefold() if isinstance(id, str) else id


def sample_of(values: Sequence[Json]) -> list[Json]:
    """Evenly spread, and enough to show what a tenth of them have in common."""
    return list(values[:: len(values) // _SAMPLE + 1])


def is_inside_text(pattern: str | None) -> bool:
    """Whether an `x-ref-pattern` picks ids out of a longer text, and does not only trim a value."""
    return pattern is not None and not pattern.startswith("^")


class NameField:
    """It has several places where one name may stand in place of a list of them, or in several branches of a union."""

    def __init__(self, places: Sequence[Place], pattern: str | None = None, named_by: str = "") -> None:
        """With a `pattern`, its values are what that finds in each text. `named_by` is a sibling's value."""
        self.places = places
        self.place = places[0]
        self.pattern = pattern
        self._find_ids = re.compile(pattern).findall if pattern else None
        self.named_by = named_by
        self.key = self.place.key
        has_text = any(str in place.column.types for place in places)
        types = [str] if has_text else [int, float]
        self.columns = [place.column.only(*types) for place in places]
        self.uses: Counter[Id] = Counter()
        for column in self.columns:
            self.uses.update(column.values)
        if pattern or self.place.role is Role.KEY or any(float in column.types for column in self.columns):
            written, self.uses = self.uses, Counter()
            for value, uses in written.items():
                for id in self.ids_in(value):
                    self.uses[id] += uses
        self.is_text = str in map(type, self.uses)

    def ids_in(self, value: Json) -> list[Id]:
        if self._find_ids:
            return self._find_ids(value)
        return [as_id(value, is_key=self.place.role is Role.KEY)]

    def __str__(self) -> str:
        return str(self.place)

    @cached_property
    def values(self) -> list[Id]:
        """Each once, without those that name nothing."""
        return [id for id in self.uses if not names_nothing(id)]

    @cached_property
    def folded_values(self) -> list[Id]:
        """In the order of `values`."""
        return [id.casefold() if isinstance(id, str) else id for id in self.values]

    @cached_property
    def nouns(self) -> tuple[str, ...]:
        """What its name says that it holds. For a bare `id`, that is the name of what it is in."""
        owner = self.place.owner
        is_bare = id_rank(self.key) in (IdRank.PLAIN, IdRank.NAME)
        own = nouns(owner.place.key) if is_bare and owner else nouns(self.key)
        return (*own, *nouns(self.named_by))

    @cached_property
    def by_file(self) -> dict[Document, list[Id]]:
        return self._by_file(self.columns)

    @cached_property
    def sample_by_file(self) -> dict[Document, list[Id]]:
        """It is slow to find a value's file, and a map's tiles are many."""
        return self._by_file([column.pick(sample_of(range(len(column.values)))) for column in self.columns])

    def _by_file(self, columns: list[Column]) -> dict[Document, list[Id]]:
        files: dict[Document, list[Id]] = {}
        for column in columns:
            for value in column.places():
                files.setdefault(value.document, []).extend(self.ids_in(value.value))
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


def fields_in(root: Place) -> Iterator[NameField]:
    """Those that nothing has claimed."""
    pooled: set[Place] = set()
    for place in root.walk():
        if place not in pooled and can_hold_ids(place):
            places = with_elements(place)
            pooled.update(places)
            yield NameField(places)
