"""Compares a report's warnings with the snapshot."""

import os
from collections import deque
from collections.abc import Callable, Hashable

from validator.model.findings import Finding, Location, Severity
from validator.model.report import Report, SnapshotResult
from validator.model.wording import code, show
from validator.project.commands import suggested
from validator.project.project import Project
from validator.snapshot.file import Accepted, Snapshot
from validator.validate.run import Validation


class Comparison:
    def __init__(self, report: Report, snapshot: Snapshot) -> None:
        self.report = report
        self.snapshot = snapshot
        findings = enumerate(report.findings)
        self.added = {at: Accepted.of(found) for at, found in findings if found.severity is Severity.WARNING}
        self.resolved = dict(enumerate(snapshot.entries))
        self.accepted = self._pair(lambda entry: entry.identity)
        self.changed = self._pair(lambda entry: entry.place)
        for at in [at for at, entry in self.changed.items() if entry.value is None]:  # it matches any, until updated
            self.accepted[at] = self.changed.pop(at)._replace(value=Accepted.of(report.findings[at]).value)
        # A rule that did not run, for want of an optional fact, has not resolved anything.
        unchecked = {gap.rule for gap in report.not_checked if not gap.is_by_design}
        self.unknown = [self.resolved.pop(at) for at, entry in list(self.resolved.items()) if entry.rule in unchecked]

    def _pair(self, key: Callable[[Accepted], Hashable]) -> dict[int, Accepted]:
        """Takes out the warnings that match an entry, and returns that entry for each."""
        waiting: dict[Hashable, deque[int]] = {}
        for index, entry in self.resolved.items():
            waiting.setdefault(key(entry), deque()).append(index)
        pairs = {}
        for at, entry in list(self.added.items()):
            if candidates := waiting.get(key(entry)):
                pairs[at] = self.resolved.pop(candidates.popleft())
                del self.added[at]
        return pairs

    def _marked(self) -> Report:
        """The report, with its accepted warnings marked as such."""
        findings = list(self.report.findings)
        for at, entry in self.accepted.items():
            findings[at] = findings[at]._replace(acceptance=entry.reason or "")
        known = {entry.place for entry in self.snapshot.entries} if self.report.upcoming else set()
        upcoming = [found for found in self.report.upcoming if Accepted.of(found).place not in known]
        return self.report._replace(findings=tuple(findings), upcoming=tuple(upcoming))

    def previewed(self, accept_command: str, has_other_mods: bool) -> Report:
        """The marked report, which also says if `ci` would fail on the snapshot. It gets no breach for that."""
        report = self._marked()
        differs = self.snapshot.source and (self.added or self.changed or self.resolved)
        if differs and report.can_boot and not report.overrides and not has_other_mods:
            return report._replace(snapshot=SnapshotResult(self.snapshot.path, "differs", accept_command))
        return report

    def judged(self, update: str, accept: str) -> Report:
        """The marked report, with a breach for each difference."""
        report = self._marked()
        if not report.can_boot:
            return report._replace(snapshot=SnapshotResult(self.snapshot.path, "not-compared", update))
        differences = self._differences(update, accept)
        status = "differs" if differences else "matches"
        if not self.snapshot.source:
            status = "missing"
        result = SnapshotResult(self.snapshot.path, status, update)
        return report._replace(findings=(*report.findings, *differences), snapshot=result)

    def updated_entries(self, reason: str | None = None) -> list[Accepted]:
        """With no new reason, a warning whose value changed keeps its old one: the reviewer sees the two together."""
        changed = [
            Accepted.of(self.report.findings[index])._replace(reason=reason or old.reason)
            for index, old in self.changed.items()
        ]
        added = [entry._replace(reason=reason) for entry in self.added.values()]
        return [*self.accepted.values(), *changed, *added, *self.unknown]

    def _differences(self, update: str, accept: str) -> list[Finding]:
        def breach(rule: str, at: Location, message: str, help: str) -> Finding:
            return Finding(rule, Severity.BREACH, stage=None, at=at, message=message, help=help)

        path, findings = self.snapshot.path, self.report.findings
        if not self.snapshot.source:
            at = Location(file=os.path.basename(path), path=path)
            return [
                breach(
                    "missing-snapshot",
                    at,
                    "there is no snapshot of the accepted warnings",
                    f"create it with `{update}`",
                )
            ]
        differences = []
        for index, entry in self.added.items():
            message = f"the warning {_name(entry)} is new, and not in the snapshot"
            differences.append(
                breach("warning-added", findings[index].at, message, f"fix it, or accept it with `{accept}`")
            )
        for index, old in self.changed.items():
            message = (
                f"the warning {_name(old)} was accepted at {show(old.value)}, but is now {show(findings[index].value)}"
            )
            differences.append(
                breach("warning-changed", findings[index].at, message, f"fix it, or accept it with `{accept}`")
            )
        for index, entry in self.resolved.items():
            message = f"the warning {_name(entry)} is resolved, but still in the snapshot"
            differences.append(
                breach("warning-resolved", self.snapshot.locate(index), message, f"remove it with `{update}`")
            )
        return differences


def _name(entry: Accepted) -> str:
    return f"{code(entry.rule)} on {code(entry.subject or entry.file)}"


def update_command(project: Project) -> str:
    return suggested("ci", "--update-snapshot", like=project.setup.choices._replace(accepted=None))


def preview(project: Project, with_hashes: bool = True) -> Validation:
    """What `check` reports."""
    validation = project.validate(with_hashes=with_hashes)
    if project.contract.is_plain:
        return validation
    comparison = Comparison(validation.report, Snapshot(project.setup.snapshot_file))
    return validation.with_report(comparison.previewed(update_command(project), bool(project.setup.choices.mods)))
