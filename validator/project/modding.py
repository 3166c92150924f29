"""`--mods-only`: tells a mod's own findings from those that the data has without it."""

from collections import Counter
from collections.abc import Hashable, Sequence

from validator.engine.check.run import Excuses
from validator.engine.model.findings import Finding
from validator.engine.model.report import Report


def excuse_all(findings: Sequence[Finding]) -> list[str | None]:
    """For the run without mods, in which no error may hide a later stage's findings."""
    return [""] * len(findings)


class BaseFindings:
    def __init__(self, without_mods: Report, known_errors: Excuses | None) -> None:
        self._known_errors = known_errors
        self._known = Counter(_identity(found) for found in without_mods.findings if found.acceptance is not None)

    def excuses(self, findings: Sequence[Finding]) -> list[str | None]:
        reasons = self._in_baseline(findings)
        own = [finding for finding, reason in zip(findings, reasons, strict=True) if reason is None]
        known = iter(self._known_errors(own) if self._known_errors else ())
        return [next(known, None) if reason is None else reason for reason in reasons]

    def _in_baseline(self, findings: Sequence[Finding]) -> list[str | None]:
        seen: Counter[Hashable] = Counter()
        reasons: list[str | None] = []
        for identity in map(_identity, findings):
            seen[identity] += 1
            reasons.append("" if seen[identity] <= self._known[identity] else None)
        return reasons

    def left_out_of(self, report: Report) -> Report:
        pairs = zip(report.findings, self._in_baseline(report.findings), strict=True)
        own = tuple(finding for finding, reason in pairs if reason is None)
        return report._replace(findings=own, base_findings=len(report.findings) - len(own))


def _identity(finding: Finding) -> Hashable:
    """The message is a part of it, since a figure that a mod made worse is the mod's doing."""
    return finding.rule, finding.at.path, finding.at.steps, finding.message
