"""The file of accepted warnings."""

import json
import os
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from validator.formats.document import Document
from validator.model.findings import Finding, Location
from validator.model.values import Json, identity
from validator.model.wording import as_json, printable
from validator.project.stored import FORMAT, SCALAR, load_entries
from validator.project.writing import write_atomically


class Entry(NamedTuple):
    """No line, wording or total is part of it, so that reformatting changes nothing and branches merge."""

    rule: str
    file: str
    subject: str
    value: Json = None
    reason: str | None = None

    @classmethod
    def of(cls, warning: Finding) -> "Entry":
        value = warning.value
        is_whole = type(value) is float and value.is_integer() and abs(value) < 2**53
        return cls(
            warning.rule,
            warning.at.file.encode(errors="backslashreplace").decode(),
            warning.at.subject,
            int(value) if is_whole else value,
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
        self.document: Document | None = None
        self.entries: list[Entry] = []
        if os.path.lexists(path):
            optional: dict[str, tuple[type, ...]] = {"value": SCALAR, "reason": (str,)}
            self.document = load_entries(path, "snapshot", "warnings", ("rule", "file", "subject"), optional)
            self.entries = [Entry(**entry) for entry in self.document.data["warnings"]]

    def locate(self, index: int) -> Location:
        assert self.document
        return self.document.locate_at(("warnings", index), self.entries[index].subject)

    def write(self, entries: Iterable[Entry]) -> None:
        ordered = sorted(entries, key=lambda entry: (*entry[:3], json.dumps(entry.value), entry.reason or ""))
        lines = ",\n".join(f"    {_line(entry)}" for entry in ordered)
        warnings = f"[\n{lines}\n  ]" if lines else "[]"
        content = f'{{\n  "format": {FORMAT},\n  "warnings": {warnings}\n}}\n'.encode()
        old = self.document.raw if self.document else None
        if old and b"\r\n" in old:
            content = content.replace(b"\n", b"\r\n")
        if content != old:
            write_atomically(self.path, content)


def _line(entry: Entry) -> str:
    fields = {name: value for name, value in entry._asdict().items() if value is not None}
    return printable(as_json(fields))
