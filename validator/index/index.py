"""The index: every question about entries and the references between them is answered here."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from validator.documents import naming
from validator.documents.column import Column
from validator.documents.tables import TableSettings, as_id, can_be_id
from validator.documents.value import Value
from validator.index.entry import Entry, entry_around
from validator.index.ids import IdColumn, References, ids_in, references_in
from validator.index.sites import FileGroup, Site
from validator.index.table import Table
from validator.model.stages import Stage
from validator.model.subjects import EntryKey
from validator.model.values import Id


class Link(NamedTuple):
    """A column of references, with the files that it is in."""

    group: FileGroup
    references: References


class Use(NamedTuple):
    """One reference."""

    id: Id  # as it is written
    at: Value


class Index:
    """It covers every file that could be read, whether or not its stage ran."""

    def __init__(self, settings: Mapping[str, TableSettings], sites: Iterable[Site]) -> None:
        self.settings = settings
        columns: dict[str, dict[str, list[IdColumn]]] = {name: {} for name in settings}
        self._links: list[Link] = []
        for group, shape, column in sites:
            defining = {node.keywords[naming.ID]: node for node in naming.naming_nodes(shape, naming.ID)}
            for name, node in defining.items():
                scope = settings[name].scope_of(group.scope)
                columns[name].setdefault(scope, []).append(IdColumn(group, *ids_in(node, column)))
            for node in naming.naming_nodes(shape, naming.REFERENCE):
                self._links.append(Link(group, references_in(node, column)))
        self._tables = {
            name: {scope: Table(settings[name], scope, some) for scope, some in by_scope.items()}
            for name, by_scope in columns.items()
        }
        self._links_by_stage: dict[int, list[Link]] = {}
        self._links_by_table: dict[str, list[Link]] = {}
        for link in self._links:
            self._links_by_stage.setdefault(link.group.stage.number, []).append(link)
            for name in link.references.tables:
                self._links_by_table.setdefault(name, []).append(link)

    # Entries

    def entries(self, table: str, seen_from: Stage | None = None) -> list[Entry]:
        """Each entry once, in reading order."""
        return [entry for scoped in self._tables.get(table, {}).values() for entry in scoped.entries(seen_from)]

    def keys(self, table: str) -> list[EntryKey]:
        return [scoped.key(id) for scoped in self._tables.get(table, {}).values() for id in scoped.numbers]

    def ids(self, table: str, file: str = "") -> Collection[Id]:
        """`file` matters only for a local table."""
        return self._table(table, file).numbers.keys()

    def get(self, key: EntryKey) -> Entry | None:
        """The entry with this key, which may come from another version of the data."""
        if key.table not in self.settings:
            return None
        table = self._table(key.table, key.scope)
        id = table.find(key.id, is_key=False)
        return None if id is None else table.entry(id)

    def __contains__(self, key: EntryKey) -> bool:
        return key.table in self.settings and self._table(key.table, key.scope).find(key.id, is_key=False) is not None

    def find(self, table: str, id: Id, seen_from: Stage | None = None) -> Entry | None:
        """In a local table, the first file's that has it."""
        for scoped in self._tables.get(table, {}).values():
            found = scoped.find(id, is_key=False)
            if found is not None and (seen_from is None or seen_from.sees(scoped.stage_of(found))):
                return scoped.entry(found)
        return None

    def stage_of(self, entry: Entry) -> Stage:
        return self._table(entry.key.table, entry.key.scope).stage_of(entry.key.id)

    def is_repeated(self, key: EntryKey) -> bool:
        return self._table(key.table, key.scope).is_repeated(key.id)

    def repeats(self, stage: Stage) -> list[tuple[Entry, Entry]]:
        """Each entry of this stage whose id an earlier one has, after that earlier one."""
        return self._repeats_by_stage.get(stage.number, [])

    @cached_property
    def _repeats_by_stage(self) -> dict[int, list[tuple[Entry, Entry]]]:
        by_stage: dict[int, list[tuple[Entry, Entry]]] = {}
        for table in (table for scopes in self._tables.values() for table in scopes.values()):
            for (first, _), *later in table.repeated():
                for entry, stage in later:
                    by_stage.setdefault(stage.number, []).append((first, entry))
        return by_stage

    # References

    def resolve(self, reference: Value) -> Entry | None:
        """The entry that a reference names, in the first of its tables that has it."""
        for node in naming.naming_nodes(reference.shape, naming.REFERENCE):
            references = references_in(node, Column.of_one(reference))
            for id in references.ids:
                if key := self._target(references, reference.file, id):
                    return self.get(key)
        return None

    def defined_at(self, place: Value) -> Entry | None:
        """The entry whose id stands here. If that is defined twice, the first."""
        for table in naming.tables_defined(place.shape) if can_be_id(place.value) else ():
            return self.get(self.settings[table].key(as_id(place.value, place.is_key), place.file))
        return None

    def uses(self, key: EntryKey) -> list[Use]:
        return self.uses_of({key}).get(key, [])

    def uses_of(self, wanted: Collection[EntryKey]) -> dict[EntryKey, list[Use]]:
        """One pass over the references, however many entries are wanted."""
        uses: dict[EntryKey, list[Use]] = {}
        tables = {key.table for key in wanted}
        for group, references in self._links:
            if tables.isdisjoint(references.tables):
                continue
            targets = {id: self._target(references, group.scope, id) for id in set(references.ids)}
            for index, id in enumerate(references.ids):
                if (key := targets[id]) is not None and key in wanted:
                    uses.setdefault(key, []).append(Use(id, references.column.at(index)))
        return uses

    def links_in(self, stage: Stage) -> list[Link]:
        return self._links_by_stage.get(stage.number, [])

    def links_to(self, table: str, file: str) -> list[Link]:
        """The columns of references that could name an entry of this table, from where a file sees it."""
        scope_of = self.settings[table].scope_of
        return [link for link in self._links_by_table.get(table, []) if scope_of(link.group.scope) == scope_of(file)]

    def unresolved(self, link: Link) -> Iterator[Use]:
        """The references that name nothing which their stage can see."""
        group, references = link
        missing = set(references.ids)
        for table in (self._table(name, group.scope) for name in references.tables):
            if all(map(group.stage.sees, table.stages)):
                missing = missing.difference(table.numbers)
            found = {id: table.find(id, references.column.holds_keys) for id in missing}
            missing = {id for id, held in found.items() if held is None or not group.stage.sees(table.stage_of(held))}
        for index, id in enumerate(references.ids) if missing else ():
            if id in missing:
                yield Use(id, references.column.at(index))

    def unused(self, table: str) -> Iterator[Entry]:
        used: dict[str, set[Id | None]] = {}
        for group, references in self._links_by_table.get(table, ()):
            scoped = self._table(table, group.scope)
            found = (scoped.find(id, references.column.holds_keys) for id in set(references.ids))
            used.setdefault(scoped.scope, set()).update(found)
        for scope, scoped in self._tables[table].items():
            yield from (scoped.entry(id) for id in scoped.numbers if id not in used.get(scope, ()))

    def count(self, table: str) -> int:
        return sum(len(scoped.numbers) for scoped in self._tables[table].values())

    def count_uses(self, table: str) -> Counter[str]:
        """How many references come from each table, or else from each name or glob."""
        counts: Counter[str] = Counter()
        for group, references in self._links_by_table.get(table, ()):
            user = entry_around(references.column.at(0)) if references.ids else None
            counts[user.key.table if user else group.pattern] += len(references.ids)
        return counts

    def _table(self, name: str, file: str) -> Table:
        settings = self.settings[name]
        scope = settings.scope_of(file)
        return self._tables[name].get(scope) or Table(settings, scope, [])

    def _target(self, references: References, file: str, id: Id) -> EntryKey | None:
        for name in references.tables:
            table = self._table(name, file)
            if (found := table.find(id, references.column.holds_keys)) is not None:
                return table.key(found)
        return None
