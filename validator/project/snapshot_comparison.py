"""Compares a report with the snapshot."""

import os
from collections import deque
from collections.abc import Callable, Container, Hashable, Iterator

from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.report import Report, SnapshotResult
from validator.engine.model.subjects import Subject
from validator.engine.model.wording import code, show
from validator.project.commands import suggested
from validator.project.project import Project
from validator.project.snapshot import ERRORS, NOT_CHECKED, WARNINGS, Accepted, Snapshot


class Pairing:
    """What the report has is known by its position there, and an entry of the snapshot by its own."""

    def __init__(
        self, now: dict[int, Accepted], stored: list[Accepted], not_run: Container[str], may_change: bool
    ) -> None:
        """With `may_change`, another value at the same place is a change. Otherwise it is one gone and one new."""
        self._now = now
        self.added = dict(now)
        self.resolved = dict(enumerate(stored))
        self.matched = self._pair(lambda entry: entry.identity)
        self.changed = self._pair(lambda entry: entry.place) if may_change else {}
        for at in [at for at, entry in self.changed.items() if entry.value is None]:  # it matches any, until updated
            self.matched[at] = self.changed.pop(at)._replace(value=now[at].value)
        # A rule that did not run, as for want of an optional fact, has not resolved anything.
        self._unknown = [self.resolved.pop(at) for at, entry in list(self.resolved.items()) if entry.rule in not_run]

    def _pair(self, key: Callable[[Accepted], Hashable]) -> dict[int, Accepted]:
        """Takes out those that match an entry, and returns that entry for each."""
        waiting: dict[Hashable, deque[int]] = {}
        for index, entry in self.resolved.items():
            waiting.setdefault(key(entry), deque()).append(index)
        pairs = {}
        for at, entry in list(self.added.items()):
            if candidates := waiting.get(key(entry)):
                pairs[at] = self.resolved.pop(candidates.popleft())
                del self.added[at]
        return pairs

    @property
    def differs(self) -> bool:
        return bool(self.added or self.changed or self.resolved)

    def updated(self, reason: str | None, adds: bool) -> list[Accepted]:
        """With no new reason, one whose value changed keeps its old one: the reviewer sees the two together."""
        changed = [self._now[at]._replace(reason=reason or old.reason) for at, old in self.changed.items()]
        added = [entry._replace(reason=reason) for entry in self.added.values()] if adds else []
        return [*self.matched.values(), *changed, *added, *self._unknown]


class SnapshotComparison:
    def __init__(self, report: Report, snapshot: Snapshot) -> None:
        self.report = report
        self.snapshot = snapshot
        not_run = {gap.rule for gap in report.not_checked if not gap.is_partial}
        self.warnings = Pairing(self._entries(Severity.WARNING), snapshot.lists[WARNINGS], not_run, may_change=True)
        self.errors = Pairing(self._entries(Severity.ERROR), snapshot.lists[ERRORS], not_run, may_change=False)
        stopped = {gap.rule: at for at, gap in enumerate(report.not_checked) if gap.is_for_a_flaw}
        now = {at: Accepted(rule) for rule, at in stopped.items()}
        self.gaps = Pairing(now, snapshot.lists[NOT_CHECKED], not_run - stopped.keys(), may_change=False)

    def _entries(self, severity: Severity) -> dict[int, Accepted]:
        return {at: Accepted.of(found) for at, found in enumerate(self.report.findings) if found.severity is severity}

    def _marked(self) -> Report:
        """The report, with its accepted warnings marked as such. Its known errors were marked as they were found."""
        findings = list(self.report.findings)
        for at, entry in self.warnings.matched.items():
            findings[at] = findings[at]._replace(acceptance=entry.reason or "")
        known = {entry.place for entry in self.snapshot.lists[WARNINGS]} if self.report.upcoming else set()
        upcoming = [found for found in self.report.upcoming if Accepted.of(found).place not in known]
        return self.report._replace(findings=tuple(findings), upcoming=tuple(upcoming))

    def previewed(self, accept_command: str, has_other_mods: bool) -> Report:
        """The marked report, which also says if `ci` would fail on the snapshot. It gets no breach for that."""
        report = self._marked()
        differs = self.snapshot.source and (self.warnings.differs or self.errors.differs or self.gaps.differs)
        if differs and not report.new_errors and not report.overrides and not has_other_mods:
            return report._replace(snapshot=SnapshotResult(self.snapshot.path, "differs", accept_command))
        return report

    def judged(self, update: str, accept: str) -> Report:
        """The marked report, with a breach for each difference."""
        report = self._marked()
        if report.new_errors:
            return report._replace(snapshot=SnapshotResult(self.snapshot.path, "not-compared", update))
        differences = list(self._differences(update, accept))
        status = "differs" if differences else "matches"
        if not self.snapshot.source:
            status = "missing"
        result = SnapshotResult(self.snapshot.path, status, accept if self.gaps.added else update)
        return report._replace(findings=(*report.findings, *differences), snapshot=result)

    def updated(self, reason: str | None = None) -> dict[str, list[Accepted]]:
        """Only someone who gives a reason can add an error, or a rule that is not checked."""
        return {
            WARNINGS: self.warnings.updated(reason, adds=True),
            ERRORS: self.errors.updated(reason, adds=reason is not None),
            NOT_CHECKED: self.gaps.updated(reason, adds=reason is not None),
        }

    def _differences(self, update: str, accept: str) -> Iterator[Finding]:
        path, findings = self.snapshot.path, self.report.findings
        in_snapshot = Location(file=os.path.basename(path), path=path)
        accept_it, remove_it = f"fix it, or accept it with `{accept}`", f"remove it with `{update}`"
        if not self.snapshot.source:
            message = "there is no snapshot of the accepted warnings"
            yield _breach("missing-snapshot", in_snapshot, message, f"create it with `{update}`")
            return
        for at, entry in self.warnings.added.items():
            message = f"the warning {_name(entry)} is new, and not in the snapshot"
            yield _breach("warning-added", findings[at].at, message, accept_it)
        for at, old in self.warnings.changed.items():
            message = (
                f"the warning {_name(old)} was accepted at {show(old.value)}, but is now {show(findings[at].value)}"
            )
            yield _breach("warning-changed", findings[at].at, message, accept_it)
        for index, entry in self.warnings.resolved.items():
            message = f"the warning {_name(entry)} is resolved, but still in the snapshot"
            yield _breach("warning-resolved", self.snapshot.locate(WARNINGS, index), message, remove_it)
        for index, entry in self.errors.resolved.items():
            message = f"the error {_name(entry)} is fixed, but still in the snapshot"
            yield _breach("error-resolved", self.snapshot.locate(ERRORS, index), message, remove_it)
        for index, entry in self.gaps.resolved.items():
            message = f"{code(entry.rule)} is checked again, but is still in the snapshot as not checked"
            yield _breach("error-resolved", self.snapshot.locate(NOT_CHECKED, index), message, remove_it)
        for at, entry in self.gaps.added.items():
            message = f"{code(entry.rule)} is no longer checked: {self.report.not_checked[at].reason}"
            yield _breach("check-lost", in_snapshot._replace(subject=Subject.called(entry.rule)), message, accept_it)


def _breach(rule: str, at: Location, message: str, help: str) -> Finding:
    return Finding(rule, Severity.BREACH, stage=None, at=at, message=message, help=help)


def _name(entry: Accepted) -> str:
    return f"{code(entry.rule)} on {code(entry.subject or entry.file)}"


def update_command(project: Project) -> str:
    return suggested("ci", "--update-snapshot", like=project.setup.choices._replace(accepted=None))
