"""Says what a person has accepted, and takes out of the snapshot what an update has made needless."""

from collections import Counter
from collections.abc import Hashable, Iterable
from enum import Enum, auto

from validator.engine.data.value import Value
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import Report
from validator.engine.model.values import Json, identity
from validator.features.init.updating.learnt import LearntRecord
from validator.project.snapshot import ERRORS, NOT_CHECKED, WARNINGS, Accepted, Snapshot
from validator.project.snapshot_comparison import SnapshotComparison
from validator.project.writing import FileChange

# A key or a value that is not expected gets one of these, and may get another of them once the contract has changed.
UNKNOWN_NAME = "likely-typo"
_SAME_RULE = dict.fromkeys(("unknown-key", "unknown-id", "not-allowed", "wrong-type"), UNKNOWN_NAME)


class Standing(Enum):
    PASSES = auto()
    UNACCEPTED = auto()
    OLD_MISTAKE = auto()  # an error from before the gate, which was accepted only because nobody could fix it then
    MEANT = auto()


def are_meant(standings: Iterable[Standing]) -> bool:
    """Whether a check may give way to these: a person meant one of them, and no other finding would go unseen."""
    found = set(standings)
    return Standing.MEANT in found and Standing.UNACCEPTED not in found


class Acceptance:
    """A finding is known here by its position in the data, which stays the same while the contract changes."""

    def __init__(self, report: Report, snapshot: Snapshot, record: LearntRecord) -> None:
        """`report` is from the contract as it was."""
        self._snapshot = snapshot
        comparison = SnapshotComparison(report, snapshot)
        matched = comparison.warnings.matched | comparison.errors.matched
        positions = list(map(_position, report.findings))
        unaccepted = {position for at, position in enumerate(positions) if at not in matched}
        self._entries = [(positions[at], entry) for at, entry in matched.items() if positions[at] not in unaccepted]
        self._reasons = {position: entry.reason for position, entry in self._entries}
        self._record = record
        self._old = {_position(finding) for finding in report.findings if record.is_first_error(finding)}
        self.passed_before = snapshot.source is not None and not unaccepted
        self._spots = list(comparison.blind_spots.matched.values())
        self._unaccepted_spots = {
            Accepted.of_blind_spot(spot).place
            for at, spot in enumerate(report.blind_spots)
            if at not in comparison.blind_spots.matched
        }
        self.take(report)
        self.had_new_errors = self._has_new_errors()

    def take(self, report: Report) -> None:
        """The latest, which all questions are then about."""
        self._report = report
        self._findings = {_position(finding): finding for finding in report.findings}

    @property
    def unaccepted(self) -> list[Finding]:
        return [finding for finding in self._report.findings if _position(finding) not in self._reasons]

    def accept_near_misses(self, findings: Iterable[Finding]) -> list[Finding]:
        """Returns them. They count as old mistakes, so no later update takes them for meant."""
        near_misses = [finding for finding in findings if _SAME_RULE.get(finding.rule, finding.rule) == UNKNOWN_NAME]
        self._reasons |= dict.fromkeys(map(_position, near_misses), "found by a check that was learnt later")
        self._record.add_first_errors(near_misses)
        return near_misses

    def _has_new_errors(self) -> bool:
        return any(finding.severity is Severity.ERROR for finding in self.unaccepted)

    def finding(self, rule: str, at: Value, value: Json) -> Finding | None:
        """`value` is what the finding would have as its own: a scalar there, or the key that is missing."""
        origin = at.origin
        return self._findings.get(
            (_SAME_RULE.get(rule, rule), origin.document.source.path, origin.steps, identity(value))
        )

    def standing(self, finding: Finding | None) -> Standing:
        if finding is None:
            return Standing.PASSES
        if _position(finding) not in self._reasons:
            return Standing.UNACCEPTED
        return Standing.OLD_MISTAKE if _position(finding) in self._old else Standing.MEANT

    def snapshot_changes(self) -> list[FileChange]:
        """What was accepted stays so, under the name that it has now, unless it no longer occurs."""
        if self._snapshot.source is None:
            return []
        lists = {
            WARNINGS: self._list(WARNINGS, Severity.WARNING),
            ERRORS: self._list(ERRORS, Severity.ERROR),
            NOT_CHECKED: self._blind_spots(),
        }
        is_same = all(Counter(lists[key]) == Counter(self._snapshot.lists[key]) for key in lists)
        return [] if is_same else self._snapshot.change_to(lists)

    def _list(self, key: str, severity: Severity) -> list[Accepted]:
        entries = _without(self._snapshot.lists[key], [entry for _, entry in self._entries])
        for finding in self._report.findings:
            if finding.severity is severity and _position(finding) in self._reasons:
                entries.append(Accepted.of(finding)._replace(reason=self._reasons[_position(finding)]))
        return entries

    def _blind_spots(self) -> list[Accepted]:
        """A known error may hide something from a check that is new, which is no loss."""
        reasons = {spot.place: spot.reason for spot in self._spots}
        may_add = not self._has_new_errors()
        entries = _without(self._snapshot.lists[NOT_CHECKED], self._spots)
        for spot in map(Accepted.of_blind_spot, self._report.blind_spots):
            if spot.place in reasons:
                entries.append(spot._replace(reason=reasons[spot.place]))
            elif may_add and spot.place not in self._unaccepted_spots:
                entries.append(spot._replace(reason="a known error hides this from a check that was learnt later"))
        return entries


def _position(finding: Finding) -> Hashable:
    return _SAME_RULE.get(finding.rule, finding.rule), finding.at.path, finding.at.steps, identity(finding.value)


def _without(entries: list[Accepted], gone: list[Accepted]) -> list[Accepted]:
    """A warning that is stored with no value matches any."""
    left = Counter(entries) - Counter(gone)
    return list((left - Counter(entry._replace(value=None) for entry in Counter(gone) - Counter(entries))).elements())
