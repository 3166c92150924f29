"""The index: every question about entries and the references between them is answered here."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import filterfalse

from validator.engine.data import naming
from validator.engine.data.column import Column
from validator.engine.data.entry import Entry, entry_around, parent_tables_at
from validator.engine.data.ids import FileGroup, Link, References, Use, references_in
from validator.engine.data.table import Alias, CodeUse, FoundIds, FoundUses, OutsideIds, TableIds
from validator.engine.data.table_settings import TableSettings, as_id, can_be_id
from validator.engine.data.value import Value
from validator.engine.model.findings import Location
from validator.engine.model.stages import Stage
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Id


class Index:
    """It covers every file that could be read, whether or not its stage ran."""

    def __init__(
        self, settings: Mapping[str, TableSettings], found: Mapping[str, FoundIds], code: Mapping[str, FoundUses]
    ) -> None:
        """It is empty until `loading/survey.py` fills it."""
        self.settings = settings
        self.code = code
        self.outside = {name: OutsideIds(table, found.get(name, FoundIds())) for name, table in settings.items()}
        self.odd_parents: list[tuple[FileGroup, Value]] = []  # values of a parent key that can be no id
        self._tables: dict[str, dict[str, TableIds]] = {name: {} for name in settings}  # by name and scope
        self._empty_tables: dict[tuple[str, str], TableIds] = {}
        self._links: list[Link] = []
        self._links_by_stage: dict[int, list[Link]] = {}
        self._links_by_table: dict[str, list[Link]] = {}

    def table_to_fill(self, name: str, group: FileGroup) -> TableIds:
        scope = self.settings[name].scope_of(group.scope)
        if scope not in self._tables[name]:
            self._tables[name][scope] = TableIds(self.settings[name], scope)
        return self._tables[name][scope]

    def add_link(self, link: Link) -> None:
        self._links.append(link)
        self._links_by_stage.setdefault(link.group.stage.number, []).append(link)
        for name in link.references.tables:
            self._links_by_table.setdefault(name, []).append(link)

    # Entries. An abstract one is left out wherever nothing says otherwise.

    def entries(self, table: str, seen_from: Stage | None = None) -> list[Entry]:
        """Each entry once, in reading order."""
        return [entry for scoped in self._tables.get(table, {}).values() for entry in scoped.entries(seen_from)]

    def keys(self, table: str) -> list[EntryKey]:
        return [scoped.key(id) for scoped in self._tables.get(table, {}).values() for id in scoped.concrete]

    def ids(self, table: str, file: str = "") -> Collection[Id]:
        """As they are written. `file` matters only for a local table."""
        return self._table(table, file).as_written

    def nameable(self, table: str, file: str, as_parent: bool = False) -> list[Id]:
        """All that a reference may be: also the ids from outside the data, and for a parent the abstract ones."""
        scoped = self._table(table, file)
        abstract = []
        if as_parent:
            defined = (id for id in scoped.abstract if scoped.find(id, is_text=False, may_be_abstract=True))
            abstract = list(map(scoped.written, defined))
        return [*scoped.as_written, *sorted(abstract, key=str), *self.outside[table].as_written.values()]

    def get(self, key: EntryKey, may_be_abstract: bool = False) -> Entry | None:
        """The entry with this id or alias. The key may come from another version of the data."""
        if key.table not in self.settings:
            return None
        table = self._table(key.table, key.scope)
        id = table.find(key.id, is_text=False, may_be_abstract=may_be_abstract)
        return None if id is None else table.entry(id)

    def __contains__(self, key: EntryKey) -> bool:
        return key.table in self.settings and self._table(key.table, key.scope).find(key.id, is_text=False) is not None

    def find(self, table: str, id: Id, seen_from: Stage | None = None) -> Entry | None:
        """In a local table, the first file's that has it."""
        for scoped in self._tables.get(table, {}).values():
            found = scoped.find(id, is_text=False)
            if found is not None and (seen_from is None or seen_from.sees(scoped.stage_of(found))):
                return scoped.entry(found)
        return None

    def stage_of(self, entry: Entry) -> Stage:
        return self._table(entry.key.table, entry.key.scope).stage_of(entry.key.id)

    def definitions(self, key: EntryKey) -> list[Entry]:
        """Each place that defines this id, abstract or not."""
        if key.table not in self.settings:
            return []
        table = self._table(key.table, key.scope)
        id = table.find(key.id, is_text=False, may_be_abstract=True)
        return [] if id is None else table.definitions(id)

    def repeats(self, stage: Stage) -> list[tuple[Entry, Entry]]:
        """Each entry of this stage whose id an earlier one has, after that earlier one."""
        return self._repeats_by_stage.get(stage.number, [])

    @cached_property
    def _repeats_by_stage(self) -> dict[int, list[tuple[Entry, Entry]]]:
        by_stage: dict[int, list[tuple[Entry, Entry]]] = {}
        for table in self._all_tables():
            for (first, _), *later in table.repeated():
                for entry, stage in later:
                    by_stage.setdefault(stage.number, []).append((first, entry))
        return by_stage

    def aliases(self, table: str) -> list[tuple[EntryKey, Value]]:
        return [
            (scoped.key(alias.name), alias.at) for scoped in self._tables[table].values() for alias in scoped.aliases
        ]

    def alias_clashes(self, stage: Stage) -> Iterator[tuple[str, Value, Value]]:
        """Each alias of this stage that another entry has as a name: its table, that name, and the alias."""
        for table, alias in self._aliases_by_stage.get(stage.number, ()):
            holder = table.find(alias.name, is_text=False, may_be_abstract=True)
            if holder is not None and holder != alias.of:
                first = table.entry(holder).definition if holder == alias.name else table.by_alias[alias.name].at
                yield table.settings.name, first, alias.at

    @cached_property
    def _aliases_by_stage(self) -> dict[int, list[tuple[TableIds, Alias]]]:
        by_stage: dict[int, list[tuple[TableIds, Alias]]] = {}
        for table in self._all_tables():
            for alias in table.aliases:
                by_stage.setdefault(alias.stage.number, []).append((table, alias))
        return by_stage

    def count(self, table: str) -> int:
        return sum(len(scoped.concrete) for scoped in self._tables[table].values())

    def defined_at(self, place: Value) -> Entry | None:
        """The entry, abstract or not, whose id stands here. If that is defined twice, the first."""
        keys = []
        if can_be_id(place.value):
            id = as_id(place.value, place.is_key)
            keys = [self.settings[table].key(id, place.file) for table in naming.tables_defined(place.shape)]
        if place.parent is not None and not place.is_key:
            keys += [own.key for own in place.parent.own_ids if own.field == place.step]
        return self.get(keys[0], may_be_abstract=True) if keys else None

    # References

    def references_at(self, place: Value) -> list[References]:
        """Each has one value, or one for each id inside a text."""
        tables = parent_tables_at(place)
        if tables and can_be_id(place.value):
            column, id = Column.of_one(place), as_id(place.value, is_key=False)
            return [References(tables=tables, column=column, ids=[id], no_targets=set(), children=[""])]
        nodes = naming.naming_nodes(place.shape, naming.REFERENCE)
        return [references_in(node, Column.of_one(place)) for node in nodes]

    def resolve(self, reference: Value, offset: int | None = None) -> Entry | None:
        """The entry that a reference names, in the first of its tables that has it.

        Of several inside a text: the one at this offset, or with none the first.
        """
        for references, id in self._named_at(reference, offset):
            if key := self._target(references, reference.file, id):
                return self.get(key, may_be_abstract=True)
        return None

    def locate_outside(self, reference: Value, offset: int | None = None) -> Location | None:
        """The line outside the data that defines what a reference names."""
        named = self._named_at(reference, offset)
        places = (self.outside[table].locate(id) for references, id in named for table in references.tables)
        return next(filter(None, places), None)

    def text_named(self, reference: Value, offset: int | None = None) -> EntryKey | None:
        """The text that a reference names, with its key as the source language spells it."""
        named = self._named_at(reference, offset)
        return next(filter(None, (self._text(references, reference.file, id) for references, id in named)), None)

    def uses_of_text(self, key: EntryKey) -> list[Use]:
        uses = []
        for link in self.links_to(key.table):
            ids = link.references.ids
            spellings = {id for id in set(ids) if self._text(link.references, link.group.scope, id) == key}
            uses += [link.use(position) for position, id in enumerate(ids) if id in spellings]
        return uses

    def _text(self, references: References, file: str, id: Id) -> EntryKey | None:
        for name in references.tables:
            if self._table(name, file).find(id, references.are_spelt_as_text) is not None:
                return None
            if (written := self.outside[name].spelling_of(id)) is not None:
                is_a_text = self.settings[name].has_texts and self.outside[name].has_found(written)
                return EntryKey(name, "", str(written)) if is_a_text else None
        return None

    def _named_at(self, reference: Value, offset: int | None) -> Iterator[tuple[References, Id]]:
        for references in self.references_at(reference):
            for position, id in enumerate(references.ids):
                part = references.parts[position] if references.parts else None
                if offset is None or part is None or part.start <= offset <= part.end:
                    yield references, id

    def uses(self, key: EntryKey) -> list[Use]:
        return self.uses_of({key}).get(key, [])

    def uses_of(self, wanted: Collection[EntryKey]) -> dict[EntryKey, list[Use]]:
        """One pass over the references, however many entries are wanted."""
        uses: dict[EntryKey, list[Use]] = {}
        tables = {key.table for key in wanted}
        for link in self._links:
            if tables.isdisjoint(link.references.tables):
                continue
            for position, key in self.targets(link):
                if key in wanted:
                    uses.setdefault(key, []).append(link.use(position))
        return uses

    def named_in_code(self, table: str, use: CodeUse) -> EntryKey | None:
        """The entry, or else the text, that the game's code names there."""
        scoped, outside = self._table(table, ""), self.outside[table]
        if (found := scoped.find(use.id, is_text=True)) is not None:
            return scoped.key(found)
        written = outside.spelling_of(use.written)
        is_a_text = self.settings[table].has_texts and outside.has_found(written)
        return EntryKey(table, "", str(written)) if is_a_text else None

    def is_known_to_code(self, table: str, use: CodeUse) -> bool:
        outside = self.outside[table]
        return self.named_in_code(table, use) is not None or use.id in outside or use.written in outside

    @cached_property
    def uses_in_code(self) -> dict[EntryKey, list[CodeUse]]:
        uses: dict[EntryKey, list[CodeUse]] = {}
        for table, found in self.code.items():
            for use in found.uses:
                if key := self.named_in_code(table, use):
                    uses.setdefault(key, []).append(use)
        return uses

    def targets(self, link: Link) -> Iterator[tuple[int, EntryKey]]:
        """The position of each reference that names an entry, with that entry."""
        group, references = link
        keys = {id: self._target(references, group.scope, id) for id in set(references.ids)}
        return ((position, key) for position, id in enumerate(references.ids) if (key := keys[id]))

    def unused(self, table: str) -> Iterator[Value]:
        """The id of each entry that no reference names, where it is defined."""
        used: dict[str, set[Id]] = {scope: set() for scope in self._tables[table]}
        for group, references in self.links_to(table):
            scoped, ids = self._table(table, group.scope), set(references.ids)
            exact = scoped.among(ids) if references.tables[0] == table else set()
            others = (self._target(references, group.scope, id) for id in ids - exact)
            used.setdefault(scoped.scope, set()).update(exact, (key.id for key in others if key and key.table == table))
        used.setdefault("", set()).update(key.id for key in self.uses_in_code if key.table == table)
        for scope, scoped in self._tables[table].items():
            yield from (scoped.definition(id) for id in scoped.concrete if id not in used[scope])

    def links_in(self, stage: Stage) -> list[Link]:
        return self._links_by_stage.get(stage.number, [])

    def links_to(self, table: str, file: str | None = None) -> list[Link]:
        """The columns of references that could name an entry of this table; from where a file sees it, if given."""
        scope_of, links = self.settings[table].scope_of, self._links_by_table.get(table, [])
        return [link for link in links if file is None or scope_of(link.group.scope) == scope_of(file)]

    def unresolved(self, link: Link) -> Iterator[Use]:
        """The references that name nothing which their stage can see, in the data or outside it."""
        group, references = link
        missing = set(references.ids)
        for table in (self._table(name, group.scope) for name in references.tables):
            if all(map(group.stage.sees, table.stages)):
                missing = set(filterfalse(table.concrete.__contains__, missing))
            if missing and (outside := self.outside[table.settings.name]).as_written:
                missing = set(filterfalse(outside.__contains__, missing))
            found = {id: table.find(id, references.are_spelt_as_text, references.are_parents) for id in missing}
            missing = {id for id, held in found.items() if held is None or not group.stage.sees(table.stage_of(held))}
        canonical, children = self.settings[references.tables[0]].canonical, references.children
        if not missing and not children:
            return
        for position, id in enumerate(references.ids):
            # An entry that still names itself had no earlier layer's entry to build on.
            names_itself = children is not None and children[position] == canonical(id)
            if id in missing or (names_itself and not any(id in self.outside[name] for name in references.tables)):
                yield link.use(position)

    def is_outside(self, table: str, id: Id) -> bool:
        """Whether the contract lets an id that the data does not define be one of the game's own."""
        if id in self.outside[table] or self.settings[table].is_external(id):
            return True
        return id in self._named_by_open_fields.get(table, ())

    @cached_property
    def _named_by_open_fields(self) -> dict[str, set[Id]]:
        named: dict[str, set[Id]] = {}
        for link in filter(self.is_open, self._links):
            for table in link.references.tables:
                named.setdefault(table, set()).update(link.references.ids)
        return named

    def is_open(self, link: Link) -> bool:
        """Whether this field has `x-open`, and so may name ids that its tables lack."""
        node, column = link.references.node, link.references.column
        nodes = [node] if node else naming.naming_nodes(column.at(0).shape, naming.REFERENCE)
        return any(naming.OPEN in node.keywords for node in nodes)

    def may_lead_outside(self, link: Link) -> bool:
        """Whether a reference that names nothing may be right all the same."""
        return self.is_open(link) or any(self.settings[name].has_external_ids for name in link.references.tables)

    def count_uses(self, table: str) -> Counter[str]:
        """How many references come from each table, or else from each name or glob."""
        counts: Counter[str] = Counter()
        for group, references in self._links_by_table.get(table, ()):
            user = entry_around(references.column.at(0)) if references.ids else None
            counts[user.key.table if user else group.pattern] += len(references.ids)
        return counts

    def _all_tables(self) -> Iterator[TableIds]:
        return (table for scopes in self._tables.values() for table in scopes.values())

    def _table(self, name: str, file: str) -> TableIds:
        settings = self.settings[name]
        scope = settings.scope_of(file)
        if table := self._tables[name].get(scope) or self._empty_tables.get((name, scope)):
            return table
        empty = self._empty_tables[name, scope] = TableIds(settings, scope)
        return empty

    def _target(self, references: References, file: str, id: Id) -> EntryKey | None:
        for name in references.tables:
            table = self._table(name, file)
            if (found := table.find(id, references.are_spelt_as_text, references.are_parents)) is not None:
                return table.key(found)
        return None
