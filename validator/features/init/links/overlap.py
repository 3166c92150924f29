"""A field beside the tables that have some of its values: what the guesses about references look at."""

from functools import cached_property
from typing import NamedTuple

from validator.engine.model.values import Id
from validator.features.init.links.fields import NameField
from validator.features.init.links.tables import LearntTable, namespace_of

_SHORTEST_DISTINCTIVE = 6
_MOST_LOOKED_UP = 50  # a search for a near miss is slow, and a field with more missing values has no mere slips


class Overlap:
    def __init__(self, field: NameField, tables: list[LearntTable]) -> None:
        """The likeliest table is the first."""
        self.field = field
        self.tables = tables
        self.table = tables[0]
        self.found: set[Id] = set().union(*(table.among(field) for table in tables))
        self.missing = [value for value in field.values if value not in self.found]
        self.is_named = is_named_after(field, self.table)

    @cached_property
    def outside(self) -> list[Id]:
        """The missing values that speak against it: not a slip of an id, nor an id in another game's namespace."""
        namespaces = {""}.union(*(table.namespaces for table in self.tables))
        own = [value for value in self.missing if namespace_of(value) in namespaces]
        if len(own) > min(len(self.found), _MOST_LOOKED_UP):
            return own
        return [value for value in own if not self.table.names.misspelt_as(str(value))]

    @property
    def share(self) -> float:
        return len(self.found) / (len(self.found) + len(self.outside)) if self.found else 0

    @cached_property
    def distinctive(self) -> int:
        return sum(map(is_distinctive, self.found))


class LearntReference(NamedTuple):
    overlap: Overlap
    reason: str
    condition: str = ""  # what a sibling must be
    open_reason: str | None = None  # why it may name ids that its tables lack


def is_named_after(field: NameField, table: LearntTable) -> bool:
    return not table.nouns.isdisjoint(field.nouns)


def is_distinctive(id: Id) -> bool:
    """Too particular to be in a table by chance, unlike `food` or `north`."""
    text = str(id)
    is_one_word = text.isalpha() and text[1:] in (text[1:].lower(), text[1:].upper())
    return len(text) >= _SHORTEST_DISTINCTIVE and not is_one_word and not text.isdigit()
