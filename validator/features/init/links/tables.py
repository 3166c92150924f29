"""The tables that were found, with a quick way from a field's values to those that may hold them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import chain, compress

from validator.engine.data.table_settings import PathTemplate
from validator.engine.model.similar import Names
from validator.engine.model.values import Id
from validator.features.init.files.grouping import Group
from validator.features.init.links.fields import NameField, folded
from validator.features.init.shapes.places import Record
from validator.features.init.words import last_noun

# An id that is in more tables than this, as 1 or "start" may be, points to none of them. The limit also keeps the
# time that a field takes from growing with the number of tables.
_MOST_TABLES_WITH_ID = 16
_MOST_CANDIDATES = 24
_KEYS_THAT_ARE_IDS = 0.75  # of a map's keys


def namespace_of(id: Id) -> str:
    """The "core" of "core:stone". A text such as "12:30" or "Note: none" has none."""
    namespace, _, name = str(id).partition(":")
    if not name or " " in name:
        return ""
    return namespace if namespace.replace(".", "_").replace("-", "_").isidentifier() else ""


class IdSet:
    """Ids that no longer change, with what it takes to compare another id with them."""

    def __init__(self, ids: Iterable[Id]) -> None:
        self.ids = set(ids)

    @cached_property
    def names(self) -> Names:
        return Names(id for id in self.ids if isinstance(id, str))

    @cached_property
    def namespaces(self) -> set[str]:
        return set(map(namespace_of, self.ids))

    @cached_property
    def folded_ids(self) -> set[Id]:
        return set(map(folded, self.ids))

    @property
    def needs_case(self) -> bool:
        """Whether letter case is all that tells two of them apart."""
        return len(self.folded_ids) < len(self.ids)


class LearntTable(IdSet):
    def __init__(self, name: str, ids: Iterable[Id], reason: str, about: Iterable[str] = ()) -> None:
        """`about` are further names for what it holds, such as its tags or its file."""
        super().__init__(ids)
        self.name = name
        self.reason = reason
        self.nouns = set(filter(None, map(last_noun, [name, *about])))
        self.fields: list[NameField] = []  # those that define it
        self.records: list[Record] = []
        self.group = ""
        self.folder = ""  # that has all its files
        self.is_local = False
        self.is_sure = True  # otherwise it is kept only if something refers to it
        self.is_used = False
        self.is_declared = False  # the contract has it already, or will under `[texts]`
        self.has_texts = False
        self.path: PathTemplate | None = None
        self.parent_key: str | None = None
        self.abstract_key: str | None = None

    @property
    def is_variant(self) -> bool:
        """Whether a tag chooses it."""
        return any(record.table_reason for record in self.records)

    def among(self, field: NameField) -> set[Id]:
        """The values that it has, in any letter case that it can do without."""
        if self.needs_case:
            return self.ids.intersection(field.values)
        return set(compress(field.values, map(self.folded_ids.__contains__, field.folded_values)))


class Catalog:
    def __init__(self, tables: Iterable[LearntTable] = (), groups: Collection[Group] = ()) -> None:
        self._versions = {group.name: group.version for group in groups}
        self._folders = {group.name: group.folder for group in groups}
        self.tables: list[LearntTable] = []
        self._by_id: dict[Id, list[LearntTable]] = {}
        self._by_noun: dict[str, list[LearntTable]] = {}
        self.by_group: dict[str, list[LearntTable]] = {}
        for table in tables:
            self.add(table)

    def add(self, table: LearntTable) -> None:
        self.tables.append(table)
        table.folder = self._folders.get(table.group, "")
        self.by_group.setdefault(table.group, []).append(table)
        for id in table.folded_ids:
            self._by_id.setdefault(id, []).append(table)
        for noun in table.nouns:
            self._by_noun.setdefault(noun, []).append(table)

    def having(self, id: Id) -> Sequence[LearntTable]:
        """In any letter case."""
        tables = self._by_id.get(folded(id), ())
        return tables if len(tables) <= _MOST_TABLES_WITH_ID else ()

    def sees(self, group: str, table: LearntTable) -> bool:
        if table.is_local:
            return table.group == group
        versions = {self._versions.get(name, "") for name in (group, table.group)}
        return len(versions - {""}) <= 1

    def hits(self, field: NameField) -> dict[LearntTable, set[Id]]:
        """The tables that are worth a look for its values, each with those that it has."""
        having = filter(None, map(self._by_id.get, field.folded_values))
        votes = Counter(chain.from_iterable(tables for tables in having if len(tables) <= _MOST_TABLES_WITH_ID))
        own = self.by_group.get(field.place.group, [])
        candidates = [
            *(table for table, _ in votes.most_common(_MOST_CANDIDATES)),
            *(table for noun in field.nouns for table in self._by_noun.get(noun, [])[:_MOST_CANDIDATES]),
            *(own if len(own) <= _MOST_CANDIDATES else ()),
        ]
        visible = (table for table in dict.fromkeys(candidates) if self.sees(field.place.group, table))
        return {table: found for table in visible if (found := table.among(field))}

    def are_ids(self, keys: list[str]) -> bool:
        votes = Counter(table for key in keys for table in self.having(key) if table.is_sure and key in table.ids)
        best = max(votes.values(), default=0)
        return best > 1 and best >= _KEYS_THAT_ARE_IDS * len(keys)
