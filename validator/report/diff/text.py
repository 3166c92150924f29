"""The diff for a person at a terminal."""

from validator.report.diff import text_words, words
from validator.report.diff.model import Change, Diff, Impact
from validator.report.page import Page, Styled
from validator.report.snippet import add_finding

_STYLES = {Impact.SAVE: "error", Impact.WIRE: "breach", Impact.TUNING: ""}
_MOST_LINES = 10  # of each list after the changes
_INDENT = 11  # past the impact


def render(diff: Diff, width: int | None = None) -> Page:
    page = Page(width)
    page.paragraph("", words.headline(diff), words.tone(diff))
    for sentence in words.consequences(diff):
        page.paragraph("", sentence, hang=2)
    _changes(page, diff)
    _list(page, "Gates", gate_lines(diff))
    stale = [f"{row.name}: {row.change}; unchanged in {row.languages}" for row in text_words.stale_texts(diff)]
    _list(page, text_words.STALE, stale)
    _list(page, "Warnings", warning_lines(diff))
    _list(page, "Accepted", [f"{found.rule} {found.at.subject}: {found.acceptance}" for found in diff.accepted])
    _list(page, "Wire indexes that shift", words.wire_shifts(diff))
    for finding, others in words.first_of_each([*diff.findings, *diff.new_breaches]):
        add_finding(page, finding)
        if others:
            page.paragraph("", words.more(others), "strong")
    page.gap()
    page.paragraph("", words.closing(diff), "passed" if diff.passes and not diff.fails_ci else "breach")
    return page


def gate_lines(diff: Diff) -> list[str]:
    return [f"{move.new.rule} {words.gate_subject(move.new)}: {words.gate_move(move)}" for move in diff.gates]


def warning_lines(diff: Diff) -> list[str]:
    return [f"{label}: {found.rule} {found.at.subject}: {found.message}" for label, found in words.warnings(diff)]


def _changes(page: Page, diff: Diff) -> None:
    rows, left_out = words.gathered(diff.shown_changes)
    if rows:
        page.heading("Changes")
    last_entry = None
    for row in rows:
        lead = Styled(f"  {row.impact!s:<7}", _STYLES[row.impact])
        if not isinstance(row, Change):
            page.paragraph(lead, row.title)
            page.paragraph(" " * _INDENT, row.sample, "dim")
            continue
        page.paragraph(lead, f"{words.where(row)}: {words.what_happened(row)}", hang=_INDENT)
        if origin := words.writer_and_reach(row):
            page.paragraph(" " * _INDENT, origin, "dim")
        if row.entry != last_entry and (users := diff.users_of(row)):
            page.paragraph(" " * _INDENT, f"used by {words.users(users)}", "dim")
        last_entry = row.entry
    if left_out:
        page.paragraph("  ", words.more(left_out))


def _list(page: Page, title: str, lines: list[str]) -> None:
    if lines:
        page.heading(title)
    for line in lines[:_MOST_LINES]:
        page.paragraph("  ", line, hang=4)
    if len(lines) > _MOST_LINES:
        page.paragraph("  ", words.more(len(lines) - _MOST_LINES))
