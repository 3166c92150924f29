"""Finishes the entries: mods first and parents after, so that a mod's change to a parent reaches its children."""

from validator.engine.contract.contract import Contract
from validator.engine.data.document import Document, Unfinished
from validator.engine.data.records import Record
from validator.engine.loading.combining import Combining
from validator.engine.loading.dataset import Dataset
from validator.engine.loading.inheritance import apply_parents
from validator.engine.loading.laying import Laying
from validator.engine.loading.survey import finder_for, tables_with_ancestry
from validator.engine.model.subjects import EntryKey


def with_finished_entries(contract: Contract, dataset: Dataset) -> Dataset:
    combining = Combining(contract)
    documents = [document for document in dataset.written if not document.source.faults]
    ancestry, waiting = {}, {}
    if contract.mods and dataset.sources.mods:
        hidden = {table for name in dataset.unread for table in contract.tables_in(name)}
        laying = Laying(finder_for(contract, contract.tables), combining, contract.mods.same_id)
        documents = laying.lay(documents, hidden, kept_apart=contract.mods.about and contract.mods.about.file)
        dataset, waiting = dataset._replace(overlaps=laying.overlaps, repeats=laying.repeats), laying.waiting
    if tables := tables_with_ancestry(contract):
        ancestry = apply_parents(documents, finder_for(contract, tables), combining, waiting)
        documents = list(ancestry)
    unfinished = _unfinished_ids(ancestry) | combining.unfinished
    for document in documents:  # all of which were made just now
        document.unfinished = unfinished
    if by_id := combining.unfinished:
        finder = finder_for(contract, {key.table for key in by_id})
        for document in documents:
            places = {one.steps: by_id[one.key] for one in finder.records_in(document) if one.key in by_id}
            document.unfinished_at = {**document.unfinished_at, **places}
    unread = {document.name: document for document in dataset.written if document.source.faults}
    return dataset._replace(
        documents=dict(sorted((unread | {document.name: document for document in documents}).items())),
        unfinished=unfinished,
        ancestry=ancestry,
    )


def _unfinished_ids(ancestry: dict[Document, list[Record]]) -> dict[EntryKey, Unfinished]:
    """Where the definitions of an id differ, a lacking parent counts for more than being abstract."""
    ids: dict[EntryKey, Unfinished] = {}
    for document, records in ancestry.items():
        for record in records:
            if (why := document.unfinished_at.get(record.steps)) and ids.get(record.key) in (None, Unfinished.ABSTRACT):
                ids[record.key] = why
    return ids
