"""A field beside the tables that have some of its values: what the guesses about references look at."""

from functools import cached_property
from typing import NamedTuple

from validator.engine.model.values import Id
from validator.features.init.links.fields import Field
from validator.features.init.links.tables import Table
from validator.features.init.slips import near_misses

_SHORTEST_DISTINCTIVE = 6
_MOST_LOOKED_UP = 50  # a search for a near miss is slow, and a field with more missing values has no mere slips
_MOST_SLIPS_SHARE = 0.25


class Reference(NamedTuple):
    field: Field
    tables: list[Table]
    found: int
    missing: list[Id]
    reason: str
    condition: str = ""  # what a sibling must be


class Overlap:
    def __init__(self, field: Field, values: list[Id], tables: list[Table], is_base_absent: bool = False) -> None:
        """`values` are distinct, and have none that means "no target". The likeliest table is the first."""
        self.field = field
        self.values = values
        self.tables = tables
        self.table = tables[0]
        self.is_base_absent = is_base_absent
        self.found: set[Id] = set().union(*(table.among(values) for table in tables))
        self.missing = [value for value in values if value not in self.found]

    @cached_property
    def is_named(self) -> bool:
        return is_named_after(self.field, self.table)

    @cached_property
    def slips(self) -> int:
        """A value that is one letter from an id speaks for a reference, not against it."""
        if len(self.missing) > min(len(self.found), _MOST_LOOKED_UP):
            return 0
        near = sum(bool(near_misses(str(value), self.table.names)) for value in self.missing)
        return min(near, max(int(len(self.values) * _MOST_SLIPS_SHARE), 1))

    @cached_property
    def share(self) -> float:
        """Of its values that are found. Those of a namespace that the field finds nothing in are another game's."""
        namespaces = {str(value).rpartition(":")[0] for value in self.found}
        own = [value for value in self.missing if ":" not in str(value) or str(value).rpartition(":")[0] in namespaces]
        return min((len(self.found) + self.slips) / (len(self.found) + len(own)), 1)

    @cached_property
    def distinctive(self) -> int:
        return sum(map(is_distinctive, self.found))

    def as_reference(self, reason: str) -> Reference:
        return Reference(self.field, self.tables, len(self.found), self.missing, reason)


def is_named_after(field: Field, table: Table) -> bool:
    return not (table.nouns | table.kin.nouns).isdisjoint(field.nouns)


def is_distinctive(id: Id) -> bool:
    """Too particular to be in a table by chance, unlike `food` or `north`."""
    text = str(id)
    is_one_word = text.isalpha() and text[1:] in (text[1:].lower(), text[1:].upper())
    return len(text) >= _SHORTEST_DISTINCTIVE and not is_one_word and not text.isdigit()
