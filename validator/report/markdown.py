"""`--format markdown`: for a job summary or a review comment."""

from validator.engine.model.report import Report
from validator.report import markup, summary
from validator.report.diff import markdown as diff_markdown
from validator.report.diff.model import Diff


def render(report: Report, diff: Diff | None = None) -> bytes:
    stages = [
        (f"{stage.number} {markup.text(stage.name)}", stage.status.value, markup.text(details))
        for stage, details in summary.stage_details(report)
    ]
    changes = _changes(diff, report) if diff else []
    findings = summary.each_once(report.findings)
    return markup.document(
        f"## {markup.text(summary.verdict(report))}",
        *markup.findings_table([*findings, *report.upcoming]),
        summary.UPCOMING if report.upcoming else "",
        markup.bullets(summary.caveats(report)),
        *changes,
        f"### Stages of {markup.text(report.contract)}",
        markup.table(("Stage", "Status", "Details"), stages),
    )


def _changes(diff: Diff, report: Report) -> list[str]:
    listed = {(found.rule, found.at.file, found.at.subject) for found in report.findings if found.acceptance is None}
    unlisted = [found for found in diff.warnings_added if (found.rule, found.at.file, found.at.subject) not in listed]
    return diff_markdown.parts(diff, body=diff_markdown.tables(diff._replace(warnings_added=tuple(unlisted))))
