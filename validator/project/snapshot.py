"""The snapshot: accepted warnings, known errors, and what those errors keep from being checked."""

import os
from collections import deque
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from validator.engine.check.run import Excuses
from validator.engine.contract.contract import CONTRACT_FILE
from validator.engine.files.disk import DISK, FileReader
from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.report import BlindSpot
from validator.engine.model.subjects import Subject
from validator.engine.model.values import Json, identity
from validator.project.stored import SCALAR, StoredForm, StoredList, load_stored, stored_text

if TYPE_CHECKING:
    from validator.project.writing import FileChange

WARNINGS, ERRORS, NOT_CHECKED = "warnings", "errors", "notChecked"
_DETAILS: dict[str, tuple[type, ...]] = {"value": SCALAR, "reason": (str,)}
FORM = StoredForm(
    what="snapshot",
    lists={
        WARNINGS: StoredList(required=("rule", "file", "subject"), optional=_DETAILS),
        ERRORS: StoredList(required=("rule", "subject"), optional={"file": (str,)} | _DETAILS, since_format=2),
        NOT_CHECKED: StoredList(
            required=("rule",),
            optional={"file": (str,), "subject": (str,)} | _DETAILS,
            since_format=2,
            later_keys={"file": 3, "subject": 3, "value": 3},
        ),
    },
    order=("rule", "file", "subject", "value", "reason"),
)
_LARGEST_EXACT_FLOAT = 2**53


class Accepted(NamedTuple):
    """No line, wording or total is part of it, so that reformatting changes nothing and branches merge."""

    rule: str
    file: str | None = None
    subject: str | None = None
    value: Json = None
    reason: str | None = None

    @classmethod
    def of(cls, finding: Finding) -> "Accepted":
        """An error is placed by its entry alone, and by no position, so that it is the same one after either moves."""
        value, subject = finding.value, finding.at.subject
        is_whole = type(value) is float and value.is_integer() and abs(value) < _LARGEST_EXACT_FLOAT
        is_error = finding.severity is Severity.ERROR
        return cls(
            rule=finding.rule,
            file=_file_of(finding.at) if is_error else _as_text(finding.at.file),
            subject=subject.without_positions() if is_error else subject.stored,
            value=int(value) if is_whole else value,
        )

    @classmethod
    def of_blind_spot(cls, spot: BlindSpot) -> "Accepted":
        subject = spot.at.subject
        if spot.at.file == CONTRACT_FILE and not subject:  # the rule cannot run anywhere
            return cls(spot.rule, value=spot.seal)
        return cls(spot.rule, _file_of(spot.at), subject.without_positions() or None, spot.seal)

    @property
    def place(self) -> Hashable:
        return self.rule, self.file, self.subject

    @property
    def identity(self) -> Hashable:
        return self.place, identity(self.value)


def _file_of(at: Location) -> str | None:
    """None for an entry that is the same one in any file."""
    entry = at.subject.nearest_entry
    return None if (entry is not None and not entry.scope) or not at.file else _as_text(at.file)


def _as_text(file: str) -> str:
    return file.encode(errors="backslashreplace").decode()


class Snapshot:
    def __init__(self, path: str, tree: FileReader = DISK) -> None:
        self.path = path
        self.source = load_stored(path, FORM, tree) if os.path.lexists(path) else None
        content = self.source.data if self.source else {}
        self.lists = {key: [Accepted(**entry) for entry in content.get(key, ())] for key in FORM.lists}

    def known_errors(self) -> Excuses | None:
        return KnownErrors(self.lists[ERRORS]).excuses if self.lists[ERRORS] else None

    def locate(self, key: str, index: int) -> Location:
        assert self.source
        entry = self.lists[key][index]
        return self.source.locate((key, index), Subject.called(entry.rule if entry.subject is None else entry.subject))

    def change_to(self, lists: dict[str, list[Accepted]]) -> "list[FileChange]":
        """Empty if the file already holds just these."""
        from validator.project.writing import FileChange  # noqa: PLC0415  a check only reads the snapshot

        content = stored_text(FORM, {key: _as_stored(entries) for key, entries in lists.items()}, like=self.source)
        before = self.source.raw if self.source else None
        return [] if content == before else [FileChange(self.path, before=before, after=content)]


def _as_stored(entries: Iterable[Accepted]) -> list[dict[str, Json]]:
    return [{name: value for name, value in entry._asdict().items() if value is not None} for entry in entries]


class KnownErrors:
    def __init__(self, entries: list[Accepted]) -> None:
        self._reasons: dict[Hashable, list[str]] = {}
        for entry in entries:
            self._reasons.setdefault(entry.identity, []).append(entry.reason or "")

    def excuses(self, findings: Sequence[Finding]) -> list[str | None]:
        """Each entry excuses one error, so a second one like it is new."""
        left: dict[Hashable, deque[str]] = {}
        excuses: list[str | None] = []
        for finding in findings:
            key = Accepted.of(finding).identity if finding.severity is Severity.ERROR else None
            if key not in left:
                left[key] = deque(self._reasons.get(key, ()))
            excuses.append(left[key].popleft() if left[key] else None)
        return excuses


def excuse_every_error(findings: Sequence[Finding]) -> list[str | None]:
    return ["" if finding.severity is Severity.ERROR else None for finding in findings]
