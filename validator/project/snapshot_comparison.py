"""Compares a report with the snapshot."""

import os
from collections import deque
from collections.abc import Callable, Container, Hashable, Iterator, Sequence

from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.report import Report, SnapshotResult
from validator.engine.model.wording import code, listed, show
from validator.project.commands import accept_command, is_among, place_names, suggested
from validator.project.setup import Choices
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
        pairs: dict[int, Accepted] = {}
        if not waiting:
            return pairs
        for at, entry in list(self.added.items()):
            if candidates := waiting.get(key(entry)):
                pairs[at] = self.resolved.pop(candidates.popleft())
                del self.added[at]
        return pairs

    @property
    def differs(self) -> bool:
        return bool(self.added or self.changed or self.resolved)

    def updated(
        self, reason: str | None, takes: Callable[[int], bool], drops: Callable[[Accepted], bool]
    ) -> list[Accepted]:
        """`takes` chooses among what is new or changed, and `drops` among what is resolved.

        With no new reason, one whose value changed keeps its old one: the reviewer sees the two together.
        """
        changed = [
            self._now[at]._replace(reason=reason or old.reason) if takes(at) else old
            for at, old in self.changed.items()
        ]
        added = [entry._replace(reason=reason) for at, entry in self.added.items() if takes(at)]
        kept = [entry for entry in self.resolved.values() if not drops(entry)]
        return [*self.matched.values(), *changed, *added, *kept, *self._unknown]


class SnapshotComparison:
    def __init__(self, report: Report, snapshot: Snapshot) -> None:
        self.report = report
        self.snapshot = snapshot
        not_run = {gap.rule for gap in report.not_checked if not gap.is_partial}
        self.warnings = Pairing(self._entries(Severity.WARNING), snapshot.lists[WARNINGS], not_run, may_change=True)
        self.errors = Pairing(self._entries(Severity.ERROR), snapshot.lists[ERRORS], not_run, may_change=False)
        spots = dict(enumerate(map(Accepted.of_blind_spot, report.blind_spots)))
        still_unknown = not_run - {spot.rule for spot in report.blind_spots}
        self.blind_spots = Pairing(spots, snapshot.lists[NOT_CHECKED], still_unknown, may_change=True)

    @property
    def needs_a_reason(self) -> bool:
        """Whether something is new or worse, and not only gone."""
        return any(one.added or one.changed for one in (self.warnings, self.blind_spots))

    @property
    def new_findings(self) -> list[Finding]:
        """All that `accept` would add to the snapshot."""
        findings = self.report.findings
        new = (*self.errors.added, *self.warnings.added, *self.warnings.changed)
        return [*(findings[at] for at in new), *self._lost_checks()]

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

    def previewed(self, choices: Choices, expects_one: bool = False) -> Report:
        """The marked report, which also says if `ci` would fail on the snapshot. It gets no breach for that.

        Under `--mods-only` a lost check is a breach even here, since that excuses errors which nobody has accepted.
        `expects_one` says that the user has a project, and is not only trying a folder, so an absent one is news.
        """
        report = self._marked()
        if report.base_findings is not None and not report.new_errors:
            lost = self._lost_checks_with_help(self._how_to_accept(choices))
            report = report._replace(findings=(*report.findings, *lost))
        if report.new_errors or report.overrides or choices.mods:
            return report
        if not self.snapshot.source and expects_one:
            remark = f"`gamedata ci` fails until there is a snapshot; `{self._command(choices)}` makes it."
            return report._replace(remarks=(*report.remarks, remark))
        if self.snapshot.source and (self.warnings.differs or self.errors.differs or self.blind_spots.differs):
            return report._replace(snapshot=SnapshotResult(self.snapshot.path, "differs", self._command(choices)))
        return report

    def judged(self, choices: Choices, base: str | None = None) -> Report:
        """The marked report, with a breach for each difference. `base` is given if there are changes to accept too."""
        report, command = self._marked(), self._command(choices, base)
        if report.new_errors:
            return report._replace(snapshot=SnapshotResult(self.snapshot.path, "not-compared", command))
        differences = list(self._differences(choices, command))
        status = "differs" if differences else "matches"
        if not self.snapshot.source:
            status = "missing"
        result = SnapshotResult(self.snapshot.path, status, command)
        return report._replace(findings=(*report.findings, *differences), snapshot=result)

    def updated(self, reason: str | None = None, only: Sequence[str] = ()) -> dict[str, list[Accepted]]:
        """Only someone who gives a reason can accept an error or a blind spot. `only` names the places to update."""
        findings, spots = self.report.findings, self.report.blind_spots
        as_stored = {found.at.subject.stored for found in findings if str(found.at.subject) in only}

        def takes_finding(at: int) -> bool:
            return is_among(findings[at].at, only) and (reason is not None or findings[at].severity is Severity.WARNING)

        def takes_spot(at: int) -> bool:
            return is_among(spots[at].at, only) and reason is not None

        def drops(entry: Accepted) -> bool:
            return not only or entry.subject in only or entry.subject in as_stored

        return {
            WARNINGS: self.warnings.updated(reason, takes_finding, drops),
            ERRORS: self.errors.updated(reason, takes_finding, drops),
            NOT_CHECKED: self.blind_spots.updated(reason, takes_spot, drops),
        }

    def _command(self, choices: Choices, base: str | None = None) -> str:
        """The one that brings everything up to date."""
        if self.needs_a_reason or base:
            return accept_command(choices, base)
        return suggested("ci", "--update-snapshot", like=choices._replace(accepted=None))

    def _differences(self, choices: Choices, command: str) -> Iterator[Finding]:
        path, findings = self.snapshot.path, self.report.findings
        if not self.snapshot.source:
            at = Location(file=os.path.basename(path), path=path)
            message = "there is no snapshot of the accepted warnings"
            yield _breach("missing-snapshot", at, message, f"create it with `{command}`")
            return
        accept_it = self._how_to_accept(choices)

        def as_typed(index: int) -> str:
            return _name(Accepted.of(findings[index])._replace(subject=str(findings[index].at.subject)))

        for index in self.warnings.added:
            message = f"the warning {as_typed(index)} is new, and not in the snapshot"
            yield _breach("warning-added", findings[index].at, message, f"fix it, or {accept_it(findings[index].at)}")
        for index, old in self.warnings.changed.items():
            now = findings[index]
            message = f"the warning {as_typed(index)} was accepted at {show(old.value)}, but is now {show(now.value)}"
            yield _breach("warning-changed", now.at, message, f"fix it, or {accept_it(now.at)}")
        yield from self._lost_checks_with_help(accept_it)
        remove_it, locate = f"remove it with `{command}`", self.snapshot.locate
        for index, entry in self.warnings.resolved.items():
            message = f"the warning {_name(entry)} is resolved, but still in the snapshot"
            yield _breach("warning-resolved", locate(WARNINGS, index), message, remove_it)
        for index, entry in self.errors.resolved.items():
            message = f"the error {_name(entry)} is fixed, but still in the snapshot"
            yield _breach("error-resolved", locate(ERRORS, index), message, remove_it)
        if not self.errors.resolved:  # otherwise they went with the error, and the same command removes them
            for entries in _by_place(self.blind_spots.resolved):
                message = f"{_name(*entries.values())} can be checked again, but the snapshot says otherwise"
                yield _breach("error-resolved", locate(NOT_CHECKED, min(entries)), message, remove_it)

    def _how_to_accept(self, choices: Choices) -> Callable[[Location], str]:
        name_of = place_names(finding.at for finding in self.new_findings)
        return lambda at: f"accept it with `{accept_command(choices, only=name_of(at))}`"

    def _lost_checks_with_help(self, accept_it: Callable[[Location], str]) -> Iterator[Finding]:
        for lost in self._lost_checks():
            yield lost._replace(help=f"fix the known error; or check this yourself, and {accept_it(lost.at)}")

    def _lost_checks(self) -> Iterator[Finding]:
        """One for each place, however many rules cannot see it."""
        spots, changed = self.report.blind_spots, self.blind_spots.changed
        for entries in _by_place(changed | self.blind_spots.added):
            spot = spots[min(entries)]
            change = "" if changed.keys().isdisjoint(entries) else "the data has changed, and "
            message = f"{change}{_name(*entries.values())} cannot be checked: {spot.reason}"
            yield _breach("check-lost", spot.at, message, help=None)


def _by_place(entries: dict[int, Accepted]) -> list[dict[int, Accepted]]:
    groups: dict[Hashable, dict[int, Accepted]] = {}
    for index, entry in sorted(entries.items()):
        groups.setdefault((entry.file, entry.subject), {})[index] = entry
    return list(groups.values())


def _breach(rule: str, at: Location, message: str, help: str | None) -> Finding:
    return Finding(rule, Severity.BREACH, stage=None, at=at, message=message, help=help)


def _name(*entries: Accepted) -> str:
    """Of one or more at the same place."""
    rules = listed(list(dict.fromkeys(code(entry.rule) for entry in entries)))
    place = entries[0].subject or entries[0].file
    return f"{rules} on {code(place)}" if place else rules
