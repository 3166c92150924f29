"""What is new and what is fixed, from one check to the next."""

from validator.engine.model.findings import Finding
from validator.engine.model.report import Report, Status
from validator.report import summary
from validator.report.page import Page, Styled

_MOST = 8


class FindingTracker:
    def __init__(self) -> None:
        self._known: dict[str, Finding] | None = None

    def add_news(self, page: Page, report: Report) -> None:
        findings = [*report.findings, *report.upcoming]
        now = dict(zip(summary.fingerprints(findings), findings, strict=True))
        known = now if self._known is None else self._known
        gone = {mark: finding for mark, finding in known.items() if mark not in now}
        hidden = {mark: finding for mark, finding in gone.items() if not _was_looked_for(finding, report)}
        new = [finding for mark, finding in now.items() if mark not in known]
        fixed = [finding for mark, finding in gone.items() if mark not in hidden]
        self._known = now | hidden
        for lead, some in ((Styled("Fixed: ", "passed"), fixed), (Styled("New: ", "error"), new)):
            for finding in some[:_MOST]:
                page.paragraph(lead, f"{finding.rule} in {finding.at.file}: {finding.message}", hang=2)
            if len(some) > _MOST:
                page.paragraph(lead, f"{len(some) - _MOST:,} more")


def _was_looked_for(finding: Finding, report: Report) -> bool:
    """A finding that a skipped stage or an unread file only hides is not fixed."""
    if finding.rule in ("invalid-json", "bad-encoding", "unreadable-file", "missing-file"):
        return report.stages[0].status is not Status.FAILED or finding.stage == 0
    gaps = {gap.rule for gap in report.not_checked if gap.stage == finding.stage}
    return not gaps & {finding.rule, "schema"}
