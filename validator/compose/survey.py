"""Walks each schema over its documents once. The index and the keywords both work from what that finds."""

from collections.abc import Iterable, Iterator

from validator.contract.contract import Contract
from validator.contract.file_kinds import FileKind
from validator.documents import naming
from validator.documents.column import Column
from validator.documents.document import Document
from validator.documents.value import Value
from validator.documents.walk import walk
from validator.index.index import Index
from validator.index.sites import FileGroup, Site


def by_kind(contract: Contract, documents: Iterable[Document]) -> dict[int, list[Document]]:
    """By the rank of their name or glob, so that 20,000 small files are walked like one large one."""
    groups: dict[int, list[Document]] = {}
    for document in documents:
        if kind := contract.files.of(document.name):
            groups.setdefault(kind.rank, []).append(document)
    return groups


def sites_of(contract: Contract, documents: Iterable[Document], keywords: Iterable[str]) -> list[Site]:
    """The columns on the way to these keywords, in the order of the contract's names and globs."""
    wanted = contract.schemas.reach.on_the_way_to(*keywords)
    groups = by_kind(contract, documents)
    return [
        Site(group, shape, column)
        for kind in contract.files
        if kind.rank in groups and kind.schema in wanted
        for group, some in _file_groups(contract, kind, groups[kind.rank])
        for shape, column in walk(some[0].slot, _roots(some), wanted)
    ]


def index_of(contract: Contract, documents: Iterable[Document]) -> Index:
    """For documents that are not validated, such as text that is being typed."""
    return Index(contract.tables, sites_of(contract, documents, naming.KEYWORDS))


def _file_groups(
    contract: Contract, kind: FileKind, documents: list[Document]
) -> Iterator[tuple[FileGroup, list[Document]]]:
    group = FileGroup(rank=kind.rank, pattern=kind.pattern, stage=kind.stage, scope="")
    if any(contract.tables[table].is_local for table in kind.defines):
        yield from ((group._replace(scope=document.name), [document]) for document in documents)
    else:
        yield group, documents


def _roots(documents: list[Document]) -> Column:
    return Column([document.data for document in documents], lambda index: Value.root(documents[index]))
