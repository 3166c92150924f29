"""A dataset: all that validation may look at."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from validator.engine.data.document import Document, Unfinished
from validator.engine.data.value import Value
from validator.engine.loading.sources import Sources
from validator.engine.model.findings import Severity
from validator.engine.model.subjects import EntryKey

if TYPE_CHECKING:
    from validator.engine.data.records import Record


class ModOverlap(NamedTuple):
    """An entry, or another value, that more than one mod writes."""

    values: list[Value]  # as each layer wrote it, in load order
    start: int  # the last of them that replaced all before it; the later ones were merged
    key: EntryKey | None = None
    ignored: frozenset[str] = frozenset()  # the keys that only say which entry it is


class Dataset(NamedTuple):
    documents: dict[str, Document]  # as the game ends up with them, in the order of their names
    written: list[Document]  # the files that those are made of, in load order
    sources: Sources
    unfinished: Mapping[EntryKey, Unfinished] = {}
    ancestry: Mapping[Document, "list[Record]"] = {}  # the records of each, so that the index need not look again
    overlaps: Sequence[ModOverlap] = ()
    repeats: Sequence[tuple[Value, Value]] = ()  # an entry that a mod may not define again, after the earlier one

    @property
    def unread(self) -> list[str]:
        """The files that are wanted, and absent or unreadable."""
        absent = [issue.name for issue in self.sources.issues if issue.severity is Severity.ERROR]
        return list(dict.fromkeys(absent + [document.name for document in self.written if document.source.faults]))

    @property
    def readable(self) -> list[Document]:
        return [document for document in self.documents.values() if not document.source.faults]
