"""Finishes the entries: mods first and parents after, so that a mod's change to a parent reaches its children."""

from validator.engine.contract.contract import Contract
from validator.engine.loading.combining import Combining
from validator.engine.loading.dataset import Dataset
from validator.engine.loading.inheritance import apply_parents
from validator.engine.loading.laying import Laid, Laying
from validator.engine.loading.survey import finder_for, tables_with_ancestry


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
