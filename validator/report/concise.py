"""`--format concise`: one finding a line, for editors and grep."""

from validator.engine.model.findings import Finding
from validator.engine.model.report import Report
from validator.engine.model.wording import inert, printable
from validator.report.summary import place, with_help


def render(report: Report) -> bytes:
    return "".join(f"{line(finding)}\n" for finding in report.findings).encode()


def line(finding: Finding) -> str:
    return inert(printable(f"{place(finding.at)}: {finding.severity}[{finding.rule}] {with_help(finding)}"))
