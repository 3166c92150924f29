"""The diff as a page, with each change of a number as a bar."""

from validator.report.diff import text_words, words
from validator.report.diff.model import Change, Diff, GateMove
from validator.report.html import gates
from validator.report.html.findings import findings_list
from validator.report.html.shell import page, prose, section, text

_MOST = 200  # rows in each panel


def render(diff: Diff) -> bytes:
    notes = "".join(f"<li>{prose(sentence)}</li>" for sentence in words.consequences(diff))
    header = (
        f'<header class="{words.tone(diff)}"><h1>{prose(words.headline(diff))}</h1>'
        f'<p class="quiet">{text(words.closing(diff))}</p>{f"<ul>{notes}</ul>" if notes else ""}</header>'
    )
    findings = [*diff.findings, *diff.new_breaches, *diff.warnings_added, *diff.accepted]
    first = section("Findings", findings_list(findings)) if findings else ""
    columns = f"<div>{first}</div><div>{change_sections(diff)}{_effect_sections(diff)}</div>"
    return page(words.headline(diff), f'{header}<div class="columns">{columns}</div>')


def change_sections(diff: Diff) -> str:
    rows, left_out = words.gathered(sorted(diff.shown_changes, key=lambda change: -abs(change.percent or 0)))
    changes = "".join(_row(row, diff) for row in rows) + _more(left_out)
    stale = [
        f'<p><span class="name">{text(row.name)}</span> <b>{text(words.with_arrow(row.change))}</b><br>'
        f'<span class="quiet">unchanged in {text(row.languages)}</span></p>'
        for row in text_words.stale_texts(diff)
    ]
    panel = f'<div class="panel">{changes}</div>' if rows else ""
    return section("Changes", panel) + section(text_words.STALE, _panel(stale[:_MOST], len(stale)))


def _effect_sections(diff: Diff) -> str:
    """What the changes did to the gates, the warnings and the wire indexes."""
    warnings = [f"<p>{text(found.rule)}: {prose(found.message)}</p>" for found in diff.warnings_resolved]
    shifts = [f"<p>{prose(line)}</p>" for line in words.wire_shifts(diff)]
    return (
        section("Gates", _panel([_gate(move) for move in diff.gates[:_MOST]], len(diff.gates)))
        + section("Resolved warnings", _panel(warnings[:_MOST], len(warnings)))
        + section("Wire indexes that shift", _panel(shifts, len(shifts)))
    )


def _more(left_out: int) -> str:
    return f"<p>{prose(words.more(left_out))}</p>" if left_out else ""


def _panel(parts: list[str], total: int) -> str:
    return f'<div class="panel">{"".join(parts)}{_more(total - len(parts))}</div>' if parts else ""


def _row(row: Change | words.ChangeGroup, diff: Diff) -> str:
    if isinstance(row, Change):
        return _change(row, diff)
    largest = row.changes[:_MOST]
    return (
        f'<details class="{_tone(largest[0])}">'
        f'<summary><span class="tag">{row.impact!s}</span> {text(row.title)}</summary>'
        f"{''.join(_change(change, diff) for change in largest)}{_more(len(row.changes) - len(largest))}</details>"
    )


def _change(change: Change, diff: Diff) -> str:
    bar = ""
    if change.percent is not None:
        # From the middle, which is the old value; either end is a change of 100% or more.
        length = min(abs(change.percent), 100) / 2
        start = 50 - length if change.percent < 0 else 50
        bar = f'<div class="track"><div class="bar" style="left:{start:g}%;width:{length:g}%"></div>'
        bar += '<div class="limit" style="left:50%"></div></div>'
    users = words.users(diff.users_of(change))
    remarks = filter(None, (words.writer_and_reach(change), users and f"used by {users}"))
    used_by = "".join(f'<span class="quiet">{prose(remark)}</span>' for remark in remarks)
    return (
        f'<div class="measure change {_tone(change)}"><span><span class="tag">{change.impact!s}</span> '
        f'<span class="name">{text(words.where(change))}</span></span>'
        f"<b>{text(words.with_arrow(words.what_happened(change)))}</b>{bar}{used_by}</div>"
    )


def _tone(change: Change) -> str:
    return f"{change.impact!s} drastic" if change.is_drastic else str(change.impact)


def _gate(move: GateMove) -> str:
    low, span = gates.scale([gate for gate in move if gate])
    return gates.bar(
        move.new,
        low,
        span,
        f"{move.new.rule} {words.gate_subject(move.new)}",
        text(words.with_arrow(words.gate_move(move))),
    )
