"""The diff as a page, with each change of a number as a bar."""

from validator.report.diff import outline, words
from validator.report.diff.model import Change, Diff
from validator.report.html import gates
from validator.report.html.findings import findings_list
from validator.report.html.shell import measure, name, page, panel, prose, section, table, text, track

_MOST = 200  # rows in each panel


def render(diff: Diff) -> bytes:
    headline = words.headline(diff)
    header = f'<h1>{prose(headline)}</h1><p class="quiet">{text(words.closing(diff))}</p>'
    findings = [*diff.findings, *diff.new_breaches, *diff.warnings_added, *diff.accepted]
    left = section("Findings", findings_list(findings)) if findings else ""
    resolved = outline.warnings(diff._replace(warnings_added=()))
    right = change_sections(diff) + _gates(diff) + _table(resolved) + _table(outline.wire_shifts(diff))
    return page(headline, words.tone(diff), header, words.consequences(diff), left, right)


def change_sections(diff: Diff) -> str:
    rows, left_out = outline.gathered(sorted(diff.shown_changes, key=lambda change: -abs(change.percent or 0)))
    changes = "".join(_row(row, diff) for row in rows) + _more(left_out)
    return section("Changes", panel(changes)) + _table(outline.stale_texts(diff))


def _table(found: outline.Section) -> str:
    rows = [map(_cell, row) for row in found.rows[:_MOST]]
    return section(found.title, panel(table(found.heads, rows) + _more(len(found.rows) - len(rows)))) if rows else ""


def _cell(cell: str) -> str:
    return name(cell) if isinstance(cell, outline.Name) else prose(outline.with_arrow(cell))


def _gates(diff: Diff) -> str:
    bars = []
    for move, (rule, subject, now) in zip(diff.gates[:_MOST], outline.gates(diff).rows, strict=False):
        low, span = gates.scale([gate for gate in move if gate])
        bars.append(gates.bar(move.new, low, span, f"{rule} {subject}", _cell(now)))
    return section("Gates", panel("".join(bars) + _more(len(diff.gates) - len(bars))))


def _more(left_out: int) -> str:
    return f"<p>{prose(outline.more(left_out))}</p>" if left_out else ""


def _row(row: Change | outline.ChangeGroup, diff: Diff) -> str:
    if isinstance(row, Change):
        return _change(row, diff)
    largest = row.changes[:_MOST]
    return (
        f'<details class="{_tone(largest[0])}">'
        f'<summary><span class="tag">{row.impact!s}</span> {text(row.title)}</summary>'
        f"{''.join(_change(change, diff) for change in largest)}{_more(len(row.changes) - len(largest))}</details>"
    )


def _change(change: Change, diff: Diff) -> str:
    below = ""
    if change.percent is not None:
        # From the middle, which is the old value; either end is a change of 100% or more.
        length = min(abs(change.percent) / 100, 1) / 2
        below = track(length, limit=0.5, start=0.5 - length if change.percent < 0 else 0.5)
    users = outline.users(diff.users_of(change))
    for remark in filter(None, (outline.writer_and_reach(change), users and f"used by {users}")):
        below += f'<span class="quiet">{prose(remark)}</span>'
    label = f'<span class="tag">{change.impact!s}</span> {name(outline.where(change))}'
    reading = f"<b>{text(outline.with_arrow(outline.what_happened(change)))}</b>"
    return measure(f"change {_tone(change)}", label, reading, below)


def _tone(change: Change) -> str:
    return f"{change.impact!s} drastic" if change.is_drastic else str(change.impact)
