"""Groups the files that share a schema, so that 20,000 small files are walked like one large one."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from validator.contract.marks import reached
from validator.contract.model import Contract, Owner
from validator.contract.value import Value
from validator.formats.document import Document
from validator.schema.node import Node
from validator.validate.columns import Column, walk
from validator.validate.tables import Index


class Batch(NamedTuple):
    owner: Owner
    documents: list[Document]

    def marks(self, contract: Contract, keywords: Container[str]) -> Iterator[tuple[str, Node, Column]]:
        """With each node and column comes its file's name if the schema has local tables, else nothing."""
        schema = self.owner.schema
        if reached([schema], "x-id").isdisjoint(contract.local_tables):
            groups = [("", self.documents)]
        else:
            groups = [(document.name, [document]) for document in self.documents]
        for scope, documents in groups:
            yield from ((scope, node, column) for node, column in walk(schema, _roots(documents, schema), keywords))


def _roots(documents: list[Document], schema: Node) -> Column:
    return Column([document.data for document in documents], lambda at: Value.root(documents[at], schema))


def batches_of(contract: Contract, documents: Iterable[Document]) -> list[Batch]:
    """One for each of the contract's names and globs, in its order."""
    batches = {owner.pattern: Batch(owner, []) for owner in contract.owners}
    for document in documents:
        if owner := contract.owner_of(document.name):
            batches[owner.pattern].documents.append(document)
    return list(batches.values())


def index_of(contract: Contract, documents: Iterable[Document]) -> Index:
    """The ids and references of whatever parses, valid or not."""
    index = Index(contract)
    for batch in batches_of(contract, (document for document in documents if document.has_data)):
        for scope, node, column in batch.marks(contract, ("x-id", "x-ref")):
            index.add(batch.owner, scope, node, column)
    return index
