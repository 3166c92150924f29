"""Validates the data as it would be after some changes, before any of them is written."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from validator.engine.check.run import Excuses, Validation
from validator.engine.files.disk import path_in
from validator.engine.files.folder import DiskFolder, Folder, MemoryFolder, name_within
from validator.engine.formats.format import FileFormat
from validator.engine.formats.source import SourceFile
from validator.engine.loading.reader import Parser, parse_afresh
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.values import identity
from validator.project.outputs import file_identity
from validator.project.project import Project
from validator.project.snapshot import Accepted, excuse_every_error
from validator.project.writing import FileChange


class Rewrite(NamedTuple):
    path: str
    before: SourceFile | None  # none for a new file
    after: SourceFile | None  # none removes it

    @property
    def change(self) -> FileChange:
        before, after = (source.raw if source else None for source in (self.before, self.after))
        return FileChange(self.path, before=before, after=after)


class _NewFolder(MemoryFolder):
    """An overrides folder that the first change will make."""

    def __init__(self, files: dict[str, bytes | None], root: str) -> None:
        super().__init__(files)
        self._root = root

    def path(self, name: str) -> str:
        return path_in(self._root, name)


class Supposed(Project):
    """The project as it would be after some rewrites. It parses no file twice."""

    def __init__(self, like: Project, rewrites: Sequence[Rewrite] = (), excuses: Excuses | None = None) -> None:
        super().__init__(like.setup, like.contract, excuses)
        self._rewrites = rewrites
        self._rewritten = {file_identity(rewrite.path): rewrite.after for rewrite in rewrites}
        self._parsed: dict[Hashable, SourceFile] = like._parsed if isinstance(like, Supposed) else {}

    def _folder(self, path: str, role: str, is_confined: bool = False, apart: Iterable[str] = ()) -> Folder:
        root, apart = os.path.realpath(path), [os.path.realpath(other) for other in apart]
        files: dict[str, bytes | None] = {}
        for rewrite in (rewrite for rewrite in self._rewrites if not (rewrite.before and rewrite.after)):
            real = os.path.join(os.path.realpath(os.path.dirname(rewrite.path)), os.path.basename(rewrite.path))
            if (name := name_within(root, real)) and not any(name_within(other, real) for other in apart):
                files[name] = rewrite.change.after
        if role == "overrides" and not os.path.lexists(path):
            return _NewFolder(files, path)
        return MemoryFolder(files, DiskFolder(path, role, is_confined, apart))

    @property
    def _parser(self) -> Parser:
        def parse(folder: Folder, name: str, format: FileFormat) -> SourceFile:
            path = folder.path(name)
            if new := self._rewritten and self._rewritten.get(file_identity(path)):
                is_as_parsed = (new.name, new.path, new.format) == (name, path, format)
                return new if is_as_parsed else SourceFile(name, path, format, new.raw or b"")
            if (name, path, format) not in self._parsed:
                self._parsed[name, path, format] = parse_afresh(folder, name, format)
            return self._parsed[name, path, format]

        return parse


class Trial(NamedTuple):
    project: Project
    validation: Validation
    new_errors: list[Finding]


def try_out(project: Supposed, before: Validation, rewrites: list[Rewrite]) -> Trial:
    supposed = Supposed(project, rewrites)
    after = supposed.validate(with_hashes=False)
    errors = _errors_in(after)
    if errors and _errors_in(before):
        # An error that was there already may hide others, so both sides are looked at with none in the way.
        old, new = (Supposed(project, some, excuse_every_error).validate(with_hashes=False) for some in ((), rewrites))
        errors = [error._replace(acceptance=None) for error in _only_in(_errors_in(new), _errors_in(old))]
    return Trial(supposed, validation=after, new_errors=errors)


def _errors_in(validation: Validation) -> list[Finding]:
    findings = (*validation.report.findings, *validation.report.upcoming)
    return [finding for finding in findings if finding.severity is Severity.ERROR]


def _only_in(errors: list[Finding], earlier: list[Finding]) -> Iterator[Finding]:
    """An earlier one is the same if its subject is, as after a removal; or if its pointer is, as after a rename."""

    def marks(error: Finding) -> tuple[Hashable, Hashable]:
        return Accepted.of(error).identity, (error.rule, error.at.file, error.at.steps, identity(error.value))

    known = Counter(mark for error in earlier for mark in marks(error))
    for error in errors:
        if not any(known[mark] > 0 for mark in marks(error)):
            yield error
        known.subtract(marks(error))
