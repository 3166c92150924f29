"""Checks the shapes and links of one stage's files."""

from collections.abc import Mapping

from validator.contract.marks import CHECKED, INTEGER
from validator.contract.model import Stage
from validator.contract.value import Value
from validator.schema.node import Node
from validator.validate import constraints, links
from validator.validate.batches import Batch
from validator.validate.columns import Column
from validator.validate.ledger import Ledger
from validator.validate.tables import Index

_KEYWORDS = frozenset((*CHECKED, INTEGER))


def check_shapes(index: Index, batch: Batch, assets: Mapping[str, frozenset[str] | None], ledger: Ledger) -> None:
    """Also enters the batch's ids and references in the index."""
    contract, schema = index.contract, batch.owner.schema
    for document in batch.documents:
        if document.accepted_by is schema or schema.accepts(document.data):
            document.accepted_by = schema
        else:
            from validator.validate.shape import explain

            explain(contract.library, schema, Value.root(document, schema), ledger)
    later: list[tuple[Node, Column]] = []
    for scope, node, column in batch.marks(contract, _KEYWORDS):
        if contract.dialect.strict_integers:
            constraints.check_strict_integers(node, column, ledger)
        if "x-id" in node.keywords or "x-ref" in node.keywords:
            constraints.check_id_types(node, column, ledger)
        if not node.keywords.keys().isdisjoint(CHECKED):
            index.add(batch.owner, scope, node, column)
            later.append((node, column))
    # These pass over values that failed their schema, so they wait until all of those are known.
    for node, column in later:
        if key := node.keywords.get("x-unique"):
            constraints.check_unique(key, column, ledger)
        if orders := node.keywords.get("x-order"):
            constraints.check_order(orders, column, ledger)
        if words := node.keywords.get("x-forbid-keys"):
            constraints.check_forbidden_keys(words, column, ledger)
        if setting := node.keywords.get("x-path"):
            constraints.check_paths(setting, assets.get(setting["root"]), column, ledger)


def check_links(index: Index, stage: Stage, ledger: Ledger) -> dict[str, set[str]]:
    """Returns the tables into which references could not be checked, each with the files that are to blame."""
    links.check_duplicates(index, stage, ledger)
    return links.ReferenceCheck(index, stage, ledger).run()
