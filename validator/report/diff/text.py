"""The diff for a person at a terminal."""

from validator.report.diff import outline, words
from validator.report.diff.model import Change, Diff, Impact
from validator.report.page import Page, Styled
from validator.report.snippet import add_findings

_STYLES = {Impact.SAVE: "error", Impact.WIRE: "breach", Impact.TUNING: ""}
_MOST_LINES = 10  # of each list after the changes
_INDENT = 11  # past the impact


def render(diff: Diff, width: int | None = None) -> Page:
    page = Page(width)
    page.paragraph("", words.headline(diff), words.tone(diff))
    for sentence in words.consequences(diff):
        page.paragraph("", sentence, hang=2)
    _changes(page, diff)
    for section in outline.sections(diff):
        page.heading(section.title)
        for line in section.lines()[:_MOST_LINES]:
            page.paragraph("  ", line, hang=4)
        if len(section.rows) > _MOST_LINES:
            page.paragraph("  ", outline.more(len(section.rows) - _MOST_LINES))
    if add_findings(page, [*diff.findings, *diff.new_breaches], is_brief=True):
        page.paragraph("", "--format json lists them all.")
    page.gap()
    page.paragraph("", words.closing(diff), "passed" if diff.passes and not diff.fails_ci else "breach")
    return page


def _changes(page: Page, diff: Diff) -> None:
    rows, left_out = outline.gathered(diff.shown_changes)
    if rows:
        page.heading("Changes")
    last_entry = None
    for row in rows:
        lead = Styled(f"  {row.impact!s:<7}", _STYLES[row.impact])
        if not isinstance(row, Change):
            page.paragraph(lead, row.title)
            page.paragraph(" " * _INDENT, row.sample, "dim")
            continue
        page.paragraph(lead, f"{outline.where(row)}: {outline.what_happened(row)}", hang=_INDENT)
        if origin := outline.writer_and_reach(row):
            page.paragraph(" " * _INDENT, origin, "dim")
        if row.entry != last_entry and (users := diff.users_of(row)):
            page.paragraph(" " * _INDENT, f"used by {outline.users(users)}", "dim")
        last_entry = row.entry
    if left_out:
        page.paragraph("  ", outline.more(left_out))
