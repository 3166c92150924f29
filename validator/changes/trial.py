"""Validates the data as it would be after some changes, before any of them is written."""

from collections import Counter
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from validator.changes.comparison import Missed, missed_entries
from validator.engine.check.run import Excuses, Validation
from validator.engine.formats.source import SourceFile
from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.report import Report
from validator.engine.model.subjects import Subject
from validator.engine.model.values import Json, Steps, identity
from validator.project.project import Project
from validator.project.snapshot import Accepted, excuse_every_error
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


class NewNames:
    """What some renames changed. They leave each finding where it was, so it can be known again afterwards."""

    def __init__(self, ids: Mapping[str, str], paths: Mapping[str, str], text_tables: Container[str] = ()) -> None:
        # A new name stands for itself, so that the findings from before and from after get the same marks.
        self.ids = {**{new: new for new in ids.values()}, **ids}
        self._paths = {**{new: new for new in paths.values()}, **paths}
        self._text_tables = text_tables

    def mark(self, rule: str, at: Location, value: Json) -> Hashable:
        """A text goes by its key and its language, since its new key may move it within its file."""
        file = self._paths.get(at.path) or (at.file, at.layer.is_mod and at.layer)
        steps = _steps_of(at.subject)
        if not steps or steps[0] not in self._text_tables:
            steps = at.steps or ()
        steps = tuple(self.ids.get(step, step) if isinstance(step, str) else step for step in steps)
        return rule, file, steps, self.ids.get(str(value)) or identity(value)


def _steps_of(subject: Subject) -> Steps:
    return () if subject.outer is None else (*_steps_of(subject.outer), subject.step)


class Trial(NamedTuple):
    project: Project
    validation: Validation
    new_errors: list[Finding]


def try_out(project: Project, before: Validation, rewrites: list[Rewrite], names: NewNames) -> Trial:
    supposed = with_rewrites(project, rewrites)
    after = supposed.validate(with_hashes=False)
    errors = _errors_in(after)
    if errors and _errors_in(before):
        # An error that was there already may hide others, so both sides are looked at with none in the way.
        old = project.with_files({}, excuse_every_error).validate(with_hashes=False)
        new = supposed.with_files({}, excuse_every_error).validate(with_hashes=False)
        errors = list(_errors_only_in(new, old, names))
    if not errors:  # one could hide an entry that is still there
        errors = list(map(_as_error, missed_entries(before.index, after.index)))
    return Trial(supposed, validation=after, new_errors=errors)


def errors_gained(before: Project, after: Project, old_key: str, new_key: str) -> list[Finding]:
    """By a key's rename. Without the rules, and with no error in the way of another."""
    old, new = (one.with_files({}, excuse_every_error).validate_without_rules() for one in (before, after))
    return list(_errors_only_in(new, old, NewNames(ids={old_key: new_key}, paths={})))


def as_check_reports(validation: Validation, project: Project) -> Report:
    """The report, held against the snapshot, so that it tells if `ci` would fail."""
    return SnapshotComparison(validation.report, project.snapshot).previewed(project.setup.choices)


def _as_error(missed: Missed) -> Finding:
    at, help = missed.references[0].locate(), "keep it, or change what refers to it first"
    return Finding("removed-in-use", Severity.ERROR, stage=None, at=at, message=missed.message, help=help)


def _errors_in(validation: Validation) -> list[Finding]:
    findings = (*validation.report.findings, *validation.report.upcoming)
    return [finding for finding in findings if finding.severity is Severity.ERROR]


def _errors_only_in(later: Validation, earlier: Validation, names: NewNames) -> Iterator[Finding]:
    """An earlier one is the same if its subject is, as after a removal; or if its place is, as after a rename."""

    def marks(error: Finding) -> tuple[Hashable, Hashable]:
        return Accepted.of(error).identity, names.mark(error.rule, error.at, error.value)

    known = Counter(mark for error in _errors_in(earlier) for mark in marks(error))
    for error in _errors_in(later):
        if not any(known[mark] > 0 for mark in marks(error)):
            yield error._replace(acceptance=None)
        known.subtract(marks(error))
