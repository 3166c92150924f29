"""The diff as a review comment."""

from collections.abc import Sequence

from validator.engine.model.wording import code
from validator.report import markup
from validator.report.diff import text_words, words
from validator.report.diff.model import Change, Diff
from validator.report.markup import findings_table

_ROOM = 6000  # for each table, so that with `ci`'s own report it all fits one comment

Row = Sequence[str]


def render(diff: Diff) -> bytes:
    shown = words.first_of_each([*diff.findings, *diff.new_breaches])
    return markup.document(
        f"## {markup.text(words.headline(diff))}",
        markup.bullets(words.consequences(diff)),
        *findings_table([finding for finding, _ in shown]),
        *(f"{markup.name(finding.rule)}: {markup.text(words.more(others))}" for finding, others in shown if others),
        *tables(diff),
        markup.text(words.closing(diff)),
    )


def tables(diff: Diff) -> list[str]:
    rows, left_out = words.gathered(diff.shown_changes)
    name = markup.name
    gates = [
        (name(move.new.rule), name(words.gate_subject(move.new)), _prose(words.gate_move(move)))
        for move in diff.gates[: words.FEW]
    ]
    all_warnings = words.warnings(diff)
    warnings = [
        (label, name(found.rule), name(str(found.at.subject)), _prose(found.message))
        for label, found in all_warnings[: words.FEW]
    ]
    accepted = [
        (name(found.rule), name(str(found.at.subject)), _prose(found.acceptance or ""))
        for found in diff.accepted[: words.FEW]
    ]
    shifts = [(markup.text(line),) for line in words.wire_shifts(diff)]
    changes = [_change(row, diff) for row in rows]
    all_stale = text_words.stale_texts(diff)
    stale = [(name(row.name), _prose(row.change), markup.text(row.languages)) for row in all_stale[: words.FEW]]
    return [
        *_table("Changes", ("Impact", "Where", "Change", "Used by"), changes, total=len(rows) + left_out),
        *_table("Gates", ("Gate", "Of", "Now"), gates, total=len(diff.gates)),
        *_table(text_words.STALE, ("Text", "Source", "Unchanged in"), stale, total=len(all_stale)),
        *_table("Warnings", ("", "Rule", "On", "What"), warnings, total=len(all_warnings)),
        *_table("Wire indexes that shift", ("Table",), shifts, total=len(shifts)),
        *_table("Accepted", ("Rule", "On", "Reason"), accepted, total=len(diff.accepted)),
    ]


def _change(row: Change | words.ChangeGroup, diff: Diff) -> Row:
    if isinstance(row, Change):
        users = words.users(diff.users_of(row), code)
        what = "; ".join(filter(None, (words.what_happened(row), words.writer_and_reach(row))))
        return str(row.impact), markup.name(words.where(row)), _prose(what), _prose(users)
    first = row.changes[0]
    return str(row.impact), markup.name(first.field), _prose(f"{len(row.changes):,} {first.verb}: {row.sample}"), ""


def _table(title: str, heads: Row, rows: Sequence[Row], total: int) -> list[str]:
    if not rows:
        return []
    kept = markup.fitting(rows, _ROOM)
    parts = [f"### {title}", markup.table(heads, kept)]
    if total > len(kept):
        parts.append(markup.text(words.more(total - len(kept))))
    return parts


def _prose(cell: str) -> str:
    return markup.text(words.with_arrow(cell))
