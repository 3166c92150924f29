from typing import NamedTuple

from validator.formats.document import Document
from validator.model.findings import Severity
from validator.model.values import Steps


class FileIssue(NamedTuple):
    """A file that is absent, misnamed or not wanted."""

    rule: str
    severity: Severity
    name: str
    path: str
    message: str
    help: str | None = None
    in_manifest: Steps | None = None  # where it points, if not at the file itself


class Dataset(NamedTuple):
    """All that validation may look at."""

    documents: dict[str, Document]  # by name, in the order of the names, overrides in place
    overridden: frozenset[str] = frozenset()
    issues: tuple[FileIssue, ...] = ()
    assets: dict[str, frozenset[str] | None] = {}  # noqa: RUF012  by `x-path` root; never changed

    @property
    def unread(self) -> list[str]:
        """The files that are wanted, and absent or unreadable."""
        absent = [issue.name for issue in self.issues if issue.severity is Severity.ERROR]
        return absent + [name for name, document in self.documents.items() if document.faults]
