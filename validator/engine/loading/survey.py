"""Walks each schema over its documents once. The index and the keywords both work from what that finds."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from validator.engine.contract.contract import Contract
from validator.engine.contract.file_kinds import FileKind
from validator.engine.data import naming
from validator.engine.data.column import Column, walk
from validator.engine.data.document import Document
from validator.engine.data.gathering import Gathering
from validator.engine.data.ids import FileGroup, Site
from validator.engine.data.index import Index
from validator.engine.data.table import FoundIds
from validator.engine.data.value import Value

if TYPE_CHECKING:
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
    sites = sites_of(contract, documents, naming.KEYWORDS)
    return Index(gather(contract, documents, sites, ancestry), outside, code={})


def gather(
    contract: Contract, documents: Iterable[Document], sites: list[Site], ancestry: Mapping[Document, "list[Record]"]
) -> Gathering:
    """A document that could not be read has only its path."""
    gathering = Gathering(contract.tables)
    for site in sites:
        gathering.add_site(site)
    for kind, group, some in _file_groups(contract, documents):
        if kind.by_path:
            gathering.add_paths(group, some)
        if ancestry:
            gathering.add_ancestry(group, (record for document in some for record in ancestry.get(document, ())))
            for document in some:
                if document.unfinished_at:
                    gathering.add_undecided(group, document, ancestry.get(document, ()))
    return gathering


def tables_with_ancestry(contract: Contract) -> set[str]:
    return {name for name, table in contract.tables.items() if table.has_ancestry}


def finder_for(contract: Contract, tables: Collection[str]) -> "RecordFinder":
    from validator.engine.data.records import RecordFinder  # noqa: PLC0415  0.7 ms, which most games never pay

    return RecordFinder(contract.tables, tables, contract.schemas.reach.on_the_way_to(naming.ID))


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
