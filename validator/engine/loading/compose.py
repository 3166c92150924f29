"""The one step from source files to documents. It opens no file and changes none of its inputs."""

from validator.engine.contract.contract import Contract
from validator.engine.data.document import Document
from validator.engine.loading.dataset import Dataset
from validator.engine.loading.sources import Sources
from validator.engine.model.findings import Severity


def compose(contract: Contract, sources: Sources) -> Dataset:
    shipped = _with_overrides(contract, sources)
    mods = [contract.document_of(file, layer) for layer, files in sources.mods for _, file in sorted(files.items())]
    dataset = Dataset(documents=shipped, written=[*shipped.values(), *mods], sources=sources)
    if not mods and not any(table.has_ancestry for table in contract.tables.values()):
        return dataset
    from validator.engine.loading.entries import with_finished_entries  # noqa: PLC0415  3 ms, which most games never pay

    return with_finished_entries(contract, dataset)


def _with_overrides(contract: Contract, sources: Sources) -> dict[str, Document]:
    documents: dict[str, Document] = {}
    for layer, files in sources.layers:
        if layer.is_mod:
            continue
        for name, source in files.items():
            # An override replaces the whole file. The shipped one need not be valid, but it must be there.
            if name not in documents or documents[name].source.raw is not None:
                documents[name] = contract.document_of(source, layer)
    for issue in sources.issues:
        if issue.severity is Severity.ERROR and issue.layer.is_override:
            documents.pop(issue.name, None)  # a broken override never falls back to the shipped file
    return dict(sorted(documents.items()))
