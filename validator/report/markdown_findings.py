"""Findings as a Markdown table that fits in a comment."""

from collections.abc import Sequence

from validator.engine.model.findings import Finding
from validator.report import markup, summary

_ROOM_FOR_FINDINGS = 30_000  # a GitHub comment holds 65,536 characters, and a diff may follow


def findings_table(findings: Sequence[Finding]) -> list[str]:
    rows = markup.fitting(map(_row, sorted(findings, key=summary.urgency)), _ROOM_FOR_FINDINGS)
    parts = [markup.table(("Severity", "Rule", "Where", "What"), rows)] if rows else []
    if left_out := len(findings) - len(rows):
        parts.append(summary.left_out(left_out, "a comment has only so much room"))
    return parts


def _row(finding: Finding) -> tuple[str, ...]:
    severity = f"**{summary.level(finding)}**" if finding.acceptance is None else "accepted"
    where = f"{markup.name(f'{finding.at.path}:{finding.at.line}')} {markup.name(str(finding.at.subject))}"
    return severity, markup.name(finding.rule), where.strip(), markup.text(summary.with_help(finding))
