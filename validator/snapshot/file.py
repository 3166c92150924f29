"""The file of accepted warnings."""

import json
import os
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from validator.model.findings import Finding, Location
from validator.model.subjects import Subject
from validator.model.values import Json, identity
from validator.project.stored import SCALAR, StoredForm, load_stored, stored_text
from validator.project.writing import FileChange

FORM = StoredForm(
    what="snapshot", key="warnings", required=("rule", "file", "subject"), optional={"value": SCALAR, "reason": (str,)}
)
_LARGEST_EXACT_FLOAT = 2**53


class Accepted(NamedTuple):
    """No line, wording or total is part of it, so that reformatting changes nothing and branches merge."""

    rule: str
    file: str
    subject: str
    value: Json = None
    reason: str | None = None

    @classmethod
    def of(cls, warning: Finding) -> "Accepted":
        value = warning.value
        is_whole = type(value) is float and value.is_integer() and abs(value) < _LARGEST_EXACT_FLOAT
        return cls(
            rule=warning.rule,
            file=warning.at.file.encode(errors="backslashreplace").decode(),
            subject=str(warning.at.subject),
            value=int(value) if is_whole else value,
        )

    @property
    def place(self) -> Hashable:
        return self.rule, self.file, self.subject

    @property
    def identity(self) -> Hashable:
        return self.place, identity(self.value)


class Snapshot:
    def __init__(self, path: str) -> None:
        self.path = path
        self.source = load_stored(path, FORM) if os.path.lexists(path) else None
        self.entries = [Accepted(**entry) for entry in self.source.data[FORM.key]] if self.source else []

    def locate(self, index: int) -> Location:
        assert self.source
        return self.source.locate((FORM.key, index), Subject.called(self.entries[index].subject))

    def change_to(self, entries: Iterable[Accepted]) -> list[FileChange]:
        """None if the file already holds just these."""
        ordered = sorted(entries, key=lambda e: (e.rule, e.file, e.subject, json.dumps(e.value), e.reason or ""))
        fields = [{name: value for name, value in entry._asdict().items() if value is not None} for entry in ordered]
        content = stored_text(FORM, fields, like=self.source)
        before = self.source.raw if self.source else None
        return [] if content == before else [FileChange(self.path, before=before, after=content)]
