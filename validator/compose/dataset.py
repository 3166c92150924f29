"""A dataset: all that validation may look at."""

from typing import NamedTuple

from validator.documents.document import Document
from validator.model.findings import Severity
from validator.sources.sources import Sources


class Dataset(NamedTuple):
    documents: dict[str, Document]  # by name, in the order of the names
    sources: Sources

    @property
    def unread(self) -> list[str]:
        """The files that are wanted, and absent or unreadable."""
        absent = [issue.name for issue in self.sources.issues if issue.severity is Severity.ERROR]
        return absent + [name for name, document in self.documents.items() if document.source.faults]

    @property
    def readable(self) -> list[Document]:
        return [document for document in self.documents.values() if not document.source.faults]
