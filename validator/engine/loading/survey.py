"""Walks each schema over its documents once, and fills the index from the columns that it finds."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from validator.engine.contract.contract import Contract
from validator.engine.contract.file_kinds import FileKind
from validator.engine.data import naming
from validator.engine.data.column import Column, walk
from validator.engine.data.document import Document
from validator.engine.data.entry import entries_at, parent_tables_at
from validator.engine.data.ids import FileGroup, IdColumn, Link, References, Site, ids_in, references_in
from validator.engine.data.index import Index
from validator.engine.data.table import FoundIds
from validator.engine.data.table_settings import as_id, can_be_id
from validator.engine.data.value import ImpliedId, Value

if TYPE_CHECKING:  # most games have no parents, and their boot should not pay for it
    from validator.engine.data.records import Record, RecordFinder


def by_kind(contract: Contract, documents: Iterable[Document]) -> dict[int, list[Document]]:
    """By the rank of their name or glob, so that 20,000 small files are walked like one large one."""
    groups: dict[int, list[Document]] = {}
    for document in documents:
        if kind := contract.files.of(document.source.name):
            groups.setdefault(kind.rank, []).append(document)
    return groups


def sites_of(contract: Contract, documents: Iterable[Document], keywords: Iterable[str]) -> list[Site]:
    """The columns on the way to these keywords, in the order of the contract's names and globs."""
    wanted = contract.schemas.reach.on_the_way_to(*keywords)
    return [
        Site(group, shape, column)
        for kind, group, some in _file_groups(contract, documents)
        if kind.schema in wanted
        for shape, column in walk(some[0].slot, _roots(some), wanted)
    ]


def index_of(contract: Contract, documents: Collection[Document], outside: Mapping[str, FoundIds]) -> Index:
    """For documents that are not validated, such as text that is being typed."""
    finder = finder_for(contract, tables) if (tables := tables_with_ancestry(contract)) else None
    ancestry = {document: finder.records_in(document) for document in documents} if finder else {}
    index = Index(contract.tables, outside, code={})
    fill(index, contract, documents, sites_of(contract, documents, naming.KEYWORDS), ancestry)
    return index


def tables_with_ancestry(contract: Contract) -> set[str]:
    return {name for name, table in contract.tables.items() if table.has_ancestry}


def finder_for(contract: Contract, tables: Collection[str]) -> "RecordFinder":
    from validator.engine.data.records import RecordFinder  # noqa: PLC0415  0.7 ms, which most games never pay

    return RecordFinder(contract.tables, tables, contract.schemas.reach.on_the_way_to_names(naming.ID, tables))


def fill(
    index: Index,
    contract: Contract,
    documents: Iterable[Document],
    sites: list[Site],
    ancestry: Mapping[Document, "list[Record]"],
) -> None:
    parent_keys = {table.parent_key for table in contract.tables.values() if table.parent_key}
    for site in sites:
        if not site.shape.keywords.keys().isdisjoint(naming.KEYWORDS):
            _add_names(index, site, parent_keys)
        if dict in site.column.types and site.shape.keys_with(naming.ID):
            _add_places(index, site.group, _implied_ids(index, site))
    for kind, group, some in _file_groups(contract, documents):
        if kind.by_path:
            _add_places(index, group, _path_ids(some), are_spelt_as_text=True)
        if ancestry:
            _add_ancestry(index, group, (record for document in some for record in ancestry.get(document, ())))
            for document in some:
                if document.unfinished_at:
                    _add_places(index, group, _undecided_ids(document, ancestry.get(document, ())))


def _file_groups(
    contract: Contract, documents: Iterable[Document]
) -> Iterator[tuple[FileKind, FileGroup, list[Document]]]:
    groups = by_kind(contract, documents)
    for kind in contract.files:
        group = FileGroup(rank=kind.rank, pattern=kind.pattern, stage=kind.stage, scope="")
        if any(contract.tables[table].is_local for table in kind.defines):
            yield from ((kind, group._replace(scope=one.name), [one]) for one in groups.get(kind.rank, ()))
        elif kind.rank in groups:
            yield kind, group, groups[kind.rank]


def _roots(documents: list[Document]) -> Column:
    return Column([document.data for document in documents], lambda index: Value.root(documents[index]))


def _add_names(index: Index, site: Site, parent_keys: set[str]) -> None:
    group, shape, column = site
    for name, node in {node.keywords[naming.ID]: node for node in naming.naming_nodes(shape, naming.ID)}.items():
        index.table_to_fill(name, group).add(IdColumn(group, *ids_in(node, column)))
    for node in naming.naming_nodes(shape, naming.ALIAS):
        table = index.table_to_fill(node.keywords[naming.ALIAS], group)
        table.alias_columns.append(IdColumn(group, *ids_in(node, column)))
    for node in naming.naming_nodes(shape, naming.REFERENCE):
        # `_add_ancestry` takes the parents, since one may be abstract, and may not be the child itself.
        if not (parent_keys and column.at(0).step in parent_keys and parent_tables_at(column.at(0))):
            index.add_link(Link(group, references_in(node, column)))


def _add_places(
    index: Index, group: FileGroup, definitions: Iterable[tuple[str, Value]], are_spelt_as_text: bool = False
) -> None:
    """For ids that stand in no column. Each comes with the name of its table."""
    by_table: dict[str, list[Value]] = {}
    for name, place in definitions:
        by_table.setdefault(name, []).append(place)
    for name, places in by_table.items():
        ids = [place.value for place in places]
        index.table_to_fill(name, group).add(IdColumn(group, Column(ids, places.__getitem__, are_spelt_as_text), ids))


def _path_ids(documents: list[Document]) -> Iterator[tuple[str, Value]]:
    """A file that cannot be read still has its path, and so its id."""
    for document in documents:
        for key in document.path_keys:
            template = document.tables[key.table].path
            assert template
            yield key.table, ImpliedId(as_id(template.id_of(document.source.name), is_key=True), Value.root(document))


def _implied_ids(index: Index, site: Site) -> Iterator[tuple[str, Value]]:
    """Those of records that lack their id's key: its default, or the name of an abstract entry."""
    fields = naming.id_fields(site.shape)
    for name in dict.fromkeys(field.table for field in fields):
        own = [field for field in fields if field.table == name]
        if index.settings[name].abstract_key is None and all(field.default is None for field in own):
            continue
        records = site.column.only(dict)
        for field in own:
            records = records.where([field.key not in record for record in records.values])
        for record in records.places():
            yield from ((name, entry.definition) for entry in entries_at(record) if entry.key.table == name)


def _undecided_ids(document: Document, records: Iterable["Record"]) -> Iterator[tuple[str, Value]]:
    """Those that only the branches of a union declare, in entries that are too partial to choose a branch."""
    for record in records:
        if record.steps not in document.unfinished_at or type(record.data) is not dict:
            continue
        value = Value.root(document).descend(record.steps)
        if value.shape.undecided and all(own.key.table != record.key.table for own in value.own_ids):
            keys = [field.key for field in record.form.id_fields if type(value.value.get(field.key)) in (str, int)]
            yield record.key.table, value[keys[0]] if keys else ImpliedId(record.key.id, value)


def _add_ancestry(index: Index, group: FileGroup, records: Iterable["Record"]) -> None:
    for _, alike in groupby(records, attrgetter("form")):
        children = []
        for record in alike:
            if record.is_abstract:
                index.table_to_fill(record.key.table, group).abstract.add(record.key.id)
            if can_be_id(parent := record.parent):
                children.append(record)
            elif parent is not None:
                index.odd_parents.append((group, _parent_value(record)))
        if children:
            index.add_link(Link(group, _parents_of(children)))


def _parent_value(child: "Record") -> Value:
    assert child.form.table.parent_key
    return child.value[child.form.table.parent_key]


def _parents_of(children: list["Record"]) -> References:
    form = children[0].form
    return References(
        tables=list(form.parent_tables),
        column=Column([child.parent for child in children], lambda index: _parent_value(children[index])),
        ids=[as_id(child.parent, is_key=False) for child in children],
        no_targets=set(form.no_parents),
        children=[child.key.id for child in children],
    )
