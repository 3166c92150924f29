from validator.model.diff import Change, Diff, Impact
from validator.render.diff import words
from validator.render.page import Page, Span
from validator.render.snippet import add_finding

_STYLES = {Impact.SAVE: "error", Impact.WIRE: "breach", Impact.TUNING: "passed", None: "passed"}


def render(diff: Diff, width: int | None = None) -> Page:
    page = Page(width)
    page.paragraph("", words.headline(diff), _STYLES[diff.impact])
    for sentence in words.consequences(diff):
        page.paragraph("", sentence, hang=2)
    _changes(page, diff)
    gates = [f"{move.new.rule} {move.new.subject}: {words.gate_move(move)}" for move in diff.gates]
    _list(page, "Gates", gates)
    warnings = words.warnings(diff)
    _list(page, "Warnings", [f"{label}: {found.rule} {found.at.subject}: {found.message}" for label, found in warnings])
    _list(page, "Accepted", [f"{found.rule} {found.at.subject}: {found.acceptance}" for found in diff.accepted])
    for finding, others in words.first_of_each(diff.findings):
        add_finding(page, finding)
        if others:
            page.paragraph("", words.more(others), "strong")
    page.gap()
    page.paragraph("", words.closing(diff), "passed" if diff.passes else "breach")
    return page


def _changes(page: Page, diff: Diff) -> None:
    rows, left_out = words.gathered(diff.changes)
    _heading(page, "Changes" * bool(rows))
    last_users: tuple[str, ...] = ()
    for row in rows:
        lead = Span(f"  {row.impact!s:<7}", _STYLES[row.impact])
        if not isinstance(row, Change):
            page.paragraph(lead, row.title)
            page.paragraph(" " * 11, row.sample, "dim")
            continue
        page.paragraph(lead, f"{row.file} {row.subject.removeprefix(row.file)}: {words.what_happened(row)}", hang=11)
        if row.used_by and row.used_by is not last_users:
            page.paragraph(" " * 11, f"used by {words.users(row)}", "dim")
        last_users = row.used_by
    if left_out:
        page.paragraph("  ", words.more(left_out))


def _heading(page: Page, title: str) -> None:
    if title:
        page.gap()
        page.line(Span(title, "strong"))


def _list(page: Page, title: str, lines: list[str]) -> None:
    _heading(page, title * bool(lines))
    for line in lines[:10]:
        page.paragraph("  ", line, hang=4)
    if len(lines) > 10:
        page.paragraph("  ", words.more(len(lines) - 10))
