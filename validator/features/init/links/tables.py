"""The tables that were found, with a quick way from a field's values to those that may hold them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from validator.engine.data.table_settings import PathTemplate
from validator.engine.model.sequences import common_head
from validator.engine.model.similar import Names
from validator.engine.model.values import Id
from validator.features.init.files.grouping import Group
from validator.features.init.links.fields import Field
from validator.features.init.shapes.places import Record
from validator.features.init.words import last_noun

# An id that is in more tables than this, as 1 or "start" may be, points to none of them. The limit also keeps the
# time that a field takes from growing with the number of tables.
_MOST_HOMES = 16
_MOST_CANDIDATES = 24
_KEYS_THAT_ARE_IDS = 0.75  # of a map's keys


class Table:
    def __init__(self, name: str, ids: Iterable[Id], reason: str, about: Iterable[str] = ()) -> None:
        """`about` are further names for what it holds, such as its tags or its file."""
        self.name = name
        self.ids = set(ids)
        self.reason = reason
        self.about = [name, *about]
        self.fields: list[Field] = []  # those that define it
        self.records: list[Record] = []
        self.group = ""
        self.folder = ""  # that has all its files
        self.kin = self  # the table that this would be a part of, if they shared no id
        self.is_local = False
        self.is_sure = True  # otherwise it is kept only if something refers to it
        self.is_used = False
        self.is_declared = False  # the contract has it already, or will under `[texts]`
        self.has_texts = False
        self.path: PathTemplate | None = None
        self.namespace: str | None = None
        self.other_spellings: set[Id] = set()  # of its ids, with or without that namespace
        self.parent_key: str | None = None
        self.abstract_key: str | None = None
        self.ancestry_reason = ""

    @cached_property
    def nouns(self) -> set[str]:
        return set(filter(None, map(last_noun, self.about)))

    @cached_property
    def names(self) -> Names:
        return Names(id for id in self.ids if isinstance(id, str))

    @property
    def is_variant(self) -> bool:
        """Whether a tag chooses it."""
        return any(record.table_reason for record in self.records)

    @property
    def source(self) -> list[str]:
        return [self.path.path] if self.path else list(map(str, self.fields))

    def nearness(self, folder: str) -> int:
        """How many folders its path has in common with this one."""
        return common_head(self.folder.split("/"), folder.split("/"))

    def among(self, values: Iterable[Id]) -> set[Id]:
        return {value for value in values if value in self.ids or value in self.other_spellings}


class Catalog:
    def __init__(self, tables: Iterable[Table] = (), groups: Collection[Group] = ()) -> None:
        self._versions = {group.name: group.version for group in groups}
        self._folders = {group.name: group.folder for group in groups}
        self.tables: list[Table] = []
        self._homes: dict[Id, list[Table]] = {}
        self._by_noun: dict[str, list[Table]] = {}
        self._by_group: dict[str, list[Table]] = {}
        for table in tables:
            self.add(table)

    def add(self, table: Table) -> None:
        self.tables.append(table)
        self.note(table, table.ids)
        self._by_group.setdefault(table.group, []).append(table)
        for noun in table.nouns:
            self._by_noun.setdefault(noun, []).append(table)

    def note(self, table: Table, ids: Iterable[Id]) -> None:
        for id in ids:
            self._homes.setdefault(id, []).append(table)

    def homes_of(self, id: Id) -> Sequence[Table]:
        homes = self._homes.get(id, ())
        return homes if len(homes) <= _MOST_HOMES else ()

    def called(self, noun: str) -> list[Table]:
        return self._by_noun.get(noun, [])[:_MOST_CANDIDATES]

    def in_group(self, group: str) -> list[Table]:
        return self._by_group.get(group, [])

    def folder_of(self, group: str) -> str:
        return self._folders.get(group, "")

    def sees(self, group: str, table: Table) -> bool:
        if table.is_local:
            return table.group == group
        versions = {self._versions.get(name, "") for name in (group, table.group)}
        return len(versions - {""}) <= 1

    def hits(self, field: Field, values: Sequence[Id]) -> dict[Table, set[Id]]:
        """The tables that are worth a look for these values, each with those that it has."""
        votes = Counter(table for value in values for table in self.homes_of(value))
        own = self.in_group(field.place.group)
        candidates = [
            *(table for table, _ in votes.most_common(_MOST_CANDIDATES)),
            *(table for noun in field.nouns for table in self.called(noun)),
            *(own if len(own) <= _MOST_CANDIDATES else ()),
        ]
        visible = (table for table in dict.fromkeys(candidates) if self.sees(field.place.group, table))
        return {table: found for table in visible if (found := table.among(values))}

    def are_ids(self, keys: list[str]) -> bool:
        votes = Counter(kin for key in keys for kin in dict.fromkeys(t.kin for t in self.homes_of(key) if t.is_sure))
        best = max(votes.values(), default=0)
        return best > 1 and best >= _KEYS_THAT_ARE_IDS * len(keys)
