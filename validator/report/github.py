"""`--format github`: workflow commands, which GitHub Actions shows on the lines of a pull request."""

from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import Report
from validator.engine.model.wording import inert, printable
from validator.report import summary

MOST_PER_LEVEL = 10


def render(report: Report) -> bytes:
    by_level: dict[str, list[Finding]] = {"error": [], "warning": []}
    findings = [finding for finding in report.findings if not finding.is_known_error]  # the verdict counts those
    for finding in sorted(findings, key=summary.urgency):
        by_level["warning" if finding.severity is Severity.WARNING else "error"].append(finding)
    lines = [_annotation(level, found) for level, some in by_level.items() for found in some[:MOST_PER_LEVEL]]
    if left_out := len(findings) - len(lines):
        reason = f"GitHub shows {MOST_PER_LEVEL} annotations of a level"
        lines.append(f"::notice title=gamedata::{summary.left_out(left_out, reason)}")
    lines += [inert(printable(sentence)) for sentence in (*summary.caveats(report), summary.verdict(report))]
    return "".join(f"{line}\n" for line in lines).encode()


def _annotation(level: str, finding: Finding) -> str:
    at = finding.at
    title = f"{finding.rule} {at.subject}".strip()
    properties = {"file": at.path, "line": at.line, "col": at.column, "endColumn": at.end_column, "title": title}
    settings = (
        f"{key}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items()
    )
    return f"::{level} {','.join(settings)}::{_escape(summary.with_help(finding))}"


def _escape(text: str) -> str:
    return inert(printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")))
