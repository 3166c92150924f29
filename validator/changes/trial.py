"""Validates the data as it would be after some changes, before any of them is written."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from validator.changes.comparison import Missed, missed_entries
from validator.engine.check.run import Excuses, Validation
from validator.engine.formats.source import SourceFile
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import Report
from validator.engine.model.values import identity
from validator.project.project import Project
from validator.project.snapshot import ERRORS, Accepted, excuse_every_error
from validator.project.snapshot_comparison import SnapshotComparison
from validator.project.writing import FileChange


class Rewrite(NamedTuple):
    path: str
    before: SourceFile | None  # none for a new file
    after: SourceFile | None  # none removes it

    @property
    def change(self) -> FileChange:
        before, after = (source.raw if source else None for source in (self.before, self.after))
        return FileChange(self.path, before=before, after=after)


def with_rewrites(project: Project, rewrites: Sequence[Rewrite] = (), excuses: Excuses | None = None) -> Project:
    return project.with_files({rewrite.path: rewrite.after for rewrite in rewrites}, excuses)


class Trial(NamedTuple):
    project: Project
    validation: Validation
    new_errors: list[Finding]


def try_out(project: Project, before: Validation, rewrites: list[Rewrite]) -> Trial:
    supposed = with_rewrites(project, rewrites)
    after = supposed.validate(with_hashes=False)
    errors = _errors_in(after)
    if errors and _errors_in(before):
        # An error that was there already may hide others, so both sides are looked at with none in the way.
        old = project.with_files({}, excuse_every_error).validate(with_hashes=False)
        new = supposed.with_files({}, excuse_every_error).validate(with_hashes=False)
        renamed = set(supposed.snapshot.lists[ERRORS]).difference(project.snapshot.lists[ERRORS])
        errors = [error._replace(acceptance=None) for error in _only_in(_errors_in(new), _errors_in(old), renamed)]
    if not errors:  # one could hide an entry that is still there
        errors = list(map(_as_error, missed_entries(before.index, after.index)))
    return Trial(supposed, validation=after, new_errors=errors)


def errors_gained(before: Project, after: Project, old_key: str, new_key: str) -> list[Finding]:
    """By a key's rename. Without the rules, and with no error in the way of another."""

    def mark(error: Finding) -> Hashable:
        return error.rule, error.at.path, tuple(new_key if step == old_key else step for step in error.at.steps or ())

    old, new = (one.with_files({}, excuse_every_error).validate_without_rules() for one in (before, after))
    known = Counter(map(mark, _errors_in(old)))
    gained = []
    for error in _errors_in(new):
        known[mark(error)] -= 1
        if known[mark(error)] < 0:
            gained.append(error._replace(acceptance=None))
    return gained


def as_check_reports(validation: Validation, project: Project) -> Report:
    """The report, held against the snapshot, so that it tells if `ci` would fail."""
    return SnapshotComparison(validation.report, project.snapshot).previewed(project.setup.choices)


def _as_error(missed: Missed) -> Finding:
    at, help = missed.references[0].locate(), "keep it, or change what refers to it first"
    return Finding("removed-in-use", Severity.ERROR, stage=None, at=at, message=missed.message, help=help)


def _errors_in(validation: Validation) -> list[Finding]:
    findings = (*validation.report.findings, *validation.report.upcoming)
    return [finding for finding in findings if finding.severity is Severity.ERROR]


def _only_in(errors: list[Finding], earlier: list[Finding], renamed: set[Accepted]) -> Iterator[Finding]:
    """An earlier one is the same if its subject is, as after a removal; or if its pointer is, as after a rename.

    `renamed` are the known errors that the snapshot now has under a new id, which may be a part of their pointers too.
    """

    def marks(error: Finding) -> tuple[Hashable, Hashable]:
        return Accepted.of(error).identity, (error.rule, error.at.file, error.at.steps, identity(error.value))

    known = Counter(mark for error in earlier for mark in marks(error))
    known.update(one.identity for one in renamed)
    for error in errors:
        if not any(known[mark] > 0 for mark in marks(error)):
            yield error
        known.subtract(marks(error))
