"""`--format text`: for a person at a terminal."""

from validator.engine.model.findings import Finding
from validator.engine.model.report import Report
from validator.report import summary, texts
from validator.report.concise import line
from validator.report.page import Page, Styled
from validator.report.snippet import add_finding, add_findings

_SNAPSHOT_DIFFERENCES = ("warning-added", "warning-changed", "warning-resolved", "error-resolved")


def render(report: Report, width: int | None = None, is_verbose: bool = False) -> Page:
    page = Page(width)
    single, gathered = texts.gathered(report)
    wanted = [found for found in single if found.acceptance is None or (is_verbose and not found.is_known_error)]
    shown, left_out = summary.thin_out(wanted)
    for finding in shown:
        if finding.acceptance is None and finding.rule not in _SNAPSHOT_DIFFERENCES:
            add_finding(page, finding)
    page.gap()
    texts.add_gathered(page, gathered)
    # These are either old news or restate a warning that is shown above, so one line each is enough.
    by_remedy: dict[str | None, list[Finding]] = {}
    for finding in shown:
        if finding.acceptance is not None:
            page.paragraph("", line(finding), "dim", hang=2)
        elif finding.rule in _SNAPSHOT_DIFFERENCES:
            by_remedy.setdefault(finding.help, []).append(finding)
    if known := summary.known_errors(report):
        page.paragraph("", known, "dim", hang=2)
    for remedy, differences in by_remedy.items():
        for finding in differences:
            lead = Styled(f"{finding.severity}[{finding.rule}]: ", finding.severity.value)
            page.paragraph(lead, f"{finding.message} ({summary.place(finding.at)})", hang=2)
        page.line(Styled("help: ", "gutter"), remedy or "")  # never wrapped, so that the command can be copied
    page.gap()
    for sentence in left_out:
        page.paragraph("... and ", sentence, "strong", hang=2)
    if left_out or gathered:
        page.paragraph("", "--format concise lists them all.")
    if report.upcoming:
        page.gap()
        page.paragraph("", summary.UPCOMING, "strong")
        add_findings(page, report.upcoming)
    texts.add_coverage(page, report.coverage)
    if is_verbose and not report.is_plain:
        _stages(page, report)
    page.gap()
    for sentence in summary.gaps(report, is_brief=not is_verbose):
        page.paragraph(Styled("Not checked: ", "skipped"), sentence, hang=2)
    for file in report.overrides:
        page.paragraph(Styled("OVERRIDE ACTIVE: ", "loud"), summary.override(file), "strong", hang=2)
    for remark in (*summary.layers(report), *report.remarks):
        page.paragraph("", remark, hang=2)
    if report.snapshot:
        page.line(summary.snapshot_status(report.snapshot))  # never wrapped, so that the command can be copied
    page.gap()
    page.paragraph("", summary.verdict(report), summary.verdict_style(report))
    return page


def _stages(page: Page, report: Report) -> None:
    page.gap()
    page.paragraph(Styled("Contract: ", "strong"), summary.contract_name(report), hang=2)
    widest = max(len(stage.name) for stage in report.stages)
    for stage, details in summary.stage_details(report):
        start, status = f"{stage.number:>4} {stage.name:<{widest}}  ", f"{stage.status.value:<10}"
        fits = not page.wraps or len(start + status + details) <= page.width
        page.line(start, Styled(status if fits else status.rstrip(), stage.status.value), details if fits else "")
        if not fits and details:
            page.paragraph("       ", details)
