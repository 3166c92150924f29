"""The one step from source files to documents. It opens no file and changes none of its inputs."""

from validator.compose.dataset import Dataset
from validator.contract.contract import Contract
from validator.documents.document import Document
from validator.model.findings import Severity
from validator.sources.sources import Sources


def compose(contract: Contract, sources: Sources) -> Dataset:
    documents: dict[str, Document] = {}
    for layer, files in sources.layers:
        for name, source in files.items():
            # An override replaces the whole file. The shipped one need not be valid, but it must be there.
            if name not in documents or documents[name].source.raw is not None:
                documents[name] = contract.document_of(source, layer)
    for issue in sources.issues:
        if issue.severity is Severity.ERROR and issue.layer.is_override:
            documents.pop(issue.name, None)  # a broken override never falls back to the shipped file
    return Dataset(documents=dict(sorted(documents.items())), sources=sources)
