"""Gathers all that an index is made from: the columns of ids, of aliases and of references."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from validator.engine.data import naming
from validator.engine.data.column import Column
from validator.engine.data.document import Document
from validator.engine.data.entry import entries_at, parent_tables_at
from validator.engine.data.ids import FileGroup, IdColumn, Link, References, Site, ids_in, references_in
from validator.engine.data.table_settings import TableSettings, as_id, can_be_id
from validator.engine.data.value import ImpliedId, Value
from validator.engine.model.values import Id

if TYPE_CHECKING:  # most games have no parents, and their boot should not pay for it
    from validator.engine.data.records import Record


class Definitions(NamedTuple):
    """Of one table; or, if that is local, of one file's copy of it."""

    ids: list[IdColumn]
    aliases: list[IdColumn]
    abstract: set[Id]


class Gathering:
    def __init__(self, settings: Mapping[str, TableSettings]) -> None:
        self.settings = settings
        self.definitions: dict[str, dict[str, Definitions]] = {name: {} for name in settings}
        self.links: list[Link] = []
        self.odd_parents: list[tuple[FileGroup, Value]] = []  # values of a parent key that can be no id
        self._parent_keys = {table.parent_key for table in settings.values() if table.parent_key}

    def add_site(self, site: Site) -> None:
        group, shape, column = site
        for name, node in {node.keywords[naming.ID]: node for node in naming.naming_nodes(shape, naming.ID)}.items():
            self._of(name, group).ids.append(IdColumn(group, *ids_in(node, column)))
        for node in naming.naming_nodes(shape, naming.ALIAS):
            self._of(node.keywords[naming.ALIAS], group).aliases.append(IdColumn(group, *ids_in(node, column)))
        for node in naming.naming_nodes(shape, naming.REFERENCE):
            if not self._names_parents(column):
                self.links.append(Link(group, references_in(node, column)))
        if dict in column.types and shape.keys_with(naming.ID):
            self._add_implied_ids(site)

    def add_paths(self, group: FileGroup, documents: list[Document]) -> None:
        """A file that cannot be read still has its path, and so its id."""
        by_table: dict[str, list[Value]] = {}
        for document in documents:
            for key in document.path_keys:
                template = self.settings[key.table].path
                assert template
                id = as_id(template.id_of(document.source.name), is_key=True)
                by_table.setdefault(key.table, []).append(ImpliedId(id, Value.root(document)))
        for name, places in by_table.items():
            self._add_places(name, group, places, are_spelt_as_text=True)

    def add_ancestry(self, group: FileGroup, records: Iterable["Record"]) -> None:
        for _, alike in groupby(records, attrgetter("form")):
            children = []
            for record in alike:
                if record.is_abstract:
                    self._of(record.key.table, group).abstract.add(record.key.id)
                if can_be_id(parent := record.parent):
                    children.append(record)
                elif parent is not None:
                    self.odd_parents.append((group, _parent_value(record)))
            if children:
                self.links.append(Link(group, _parents_of(children)))

    def add_undecided(self, group: FileGroup, document: Document, records: Iterable["Record"]) -> None:
        """The ids that only the branches of a union declare, in entries that are too partial to choose a branch."""
        by_table: dict[str, list[Value]] = {}
        for record in records:
            if record.steps not in document.unfinished_at or type(record.data) is not dict:
                continue
            value = Value.root(document).descend(record.steps)
            if value.shape.undecided and all(own.key.table != record.key.table for own in value.own_ids):
                keys = [field.key for field in record.form.id_fields if type(value.value.get(field.key)) in (str, int)]
                definition = value[keys[0]] if keys else ImpliedId(record.key.id, value)
                by_table.setdefault(record.key.table, []).append(definition)
        for name, places in by_table.items():
            self._add_places(name, group, places, are_spelt_as_text=False)

    def _of(self, table: str, group: FileGroup) -> Definitions:
        scope = self.settings[table].scope_of(group.scope)
        if scope not in self.definitions[table]:
            self.definitions[table][scope] = Definitions(ids=[], aliases=[], abstract=set())
        return self.definitions[table][scope]

    def _add_places(self, table: str, group: FileGroup, places: list[Value], are_spelt_as_text: bool) -> None:
        ids = [place.value for place in places]
        self._of(table, group).ids.append(IdColumn(group, Column(ids, places.__getitem__, are_spelt_as_text), ids))

    def _add_implied_ids(self, site: Site) -> None:
        """Those of records that lack their id's key: its default, or the name of an abstract entry."""
        fields = naming.id_fields(site.shape)
        for name in dict.fromkeys(field.table for field in fields):
            own = [field for field in fields if field.table == name]
            if self.settings[name].abstract_key is None and all(field.default is None for field in own):
                continue
            records = site.column.only(dict)
            for field in own:
                records = records.where([field.key not in record for record in records.values])
            entries = (entry for record in records.places() for entry in entries_at(record))
            if places := [entry.definition for entry in entries if entry.key.table == name]:
                self._add_places(name, site.group, places, are_spelt_as_text=False)

    def _names_parents(self, column: Column) -> bool:
        """Then `add_ancestry` takes it, since a parent may be abstract, and may not be the child itself."""
        first = column.at(0) if self._parent_keys else None
        return first is not None and first.step in self._parent_keys and bool(parent_tables_at(first))


def _parent_value(child: "Record") -> Value:
    assert child.form.table.parent_key
    return child.value[child.form.table.parent_key]


def _parents_of(children: list["Record"]) -> References:
    form = children[0].form
    written = [child.data[form.table.parent_key] for child in children]
    return References(
        tables=list(form.parent_tables),
        column=Column(written, lambda index: _parent_value(children[index])),
        ids=[parent if type(parent) is str else int(parent) for parent in written],
        no_targets=set(form.no_parents),
        children=[child.key.id for child in children],
    )
