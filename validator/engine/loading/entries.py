"""Finishes the entries: mods first and parents after, so that a mod's change to a parent reaches its children."""

from collections.abc import Container

from validator.engine.contract.contract import Contract
from validator.engine.data.document import Document
from validator.engine.loading.combining import Combining
from validator.engine.loading.dataset import Dataset
from validator.engine.loading.inheritance import apply_parents
from validator.engine.loading.laying import Laid, Laying
from validator.engine.loading.pieces import Composed, Replacements, Taken, changed
from validator.engine.loading.survey import finder_for, tables_with_ancestry
from validator.engine.model.subjects import EntryKey


def with_finished_entries(contract: Contract, dataset: Dataset) -> Dataset:
    combining = Combining(contract)
    readable = [document for document in dataset.written if not document.source.faults]
    laid = Laid(documents=readable, overlaps=[], repeats=[], waiting={})
    if contract.mods and dataset.sources.mods:
        hidden = {table for name in dataset.unread for table in contract.tables_in(name)}
        laying = Laying(finder_for(contract, contract.tables), combining, contract.mods.same_id)
        laid = laying.lay(readable, hidden, kept_apart=contract.mods.about and contract.mods.about.file)
    documents, ancestry = laid.documents, {}
    if tables := tables_with_ancestry(contract):
        ancestry = apply_parents(documents, finder_for(contract, tables), combining, laid.waiting)
        documents = list(ancestry)
    for document in documents:  # all of which were made just now
        document.unfinished = combining.unfinished
    unread = {document.name: document for document in dataset.written if document.source.faults}
    return dataset._replace(
        documents=dict(sorted((unread | {document.name: document for document in documents}).items())),
        unfinished=combining.unfinished,
        ancestry=ancestry,
        overlaps=laid.overlaps,
        repeats=[(first.value, again.value) for first, again in laid.repeats],
    )


def without_entries(contract: Contract, document: Document, keys: Container[EntryKey]) -> Document:
    """A file that is itself such an entry stays."""
    changes = Replacements()
    for record in finder_for(contract, contract.tables).records_in(document):
        if record.steps and record.key in keys:
            changes.put(document, record.steps, None)
    piece = changed(document, (), document.data, changes.of(document))
    return document if piece is None or isinstance(piece, Taken) else Composed(document, piece, traces={})
