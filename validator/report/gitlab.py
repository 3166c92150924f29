"""`--format gitlab`: a Code Quality report."""

from validator.engine.model.findings import Severity
from validator.engine.model.report import Report
from validator.engine.model.wording import printable
from validator.report import summary
from validator.report.encode import to_json

_SEVERITIES = {Severity.ERROR: "blocker", Severity.BREACH: "major", Severity.WARNING: "minor"}


def render(report: Report) -> bytes:
    return to_json(
        [
            {
                "description": printable(summary.with_help(finding)),
                "check_name": finding.rule,
                "fingerprint": fingerprint,
                "severity": _SEVERITIES[finding.severity] if finding.acceptance is None else "info",
                "location": {"path": finding.at.path, "lines": {"begin": finding.at.line}},
            }
            for finding, fingerprint in zip(report.findings, summary.fingerprints(report.findings), strict=True)
        ]
    )
