"""A review comment."""

from collections.abc import Sequence

from validator.model.diff import Change, Diff
from validator.model.wording import code
from validator.render import markup
from validator.render.diff import words
from validator.render.markdown import findings_table

_ROOM = 6000  # for each table, so that with `ci`'s own report it all fits one comment


def render(diff: Diff, with_findings: bool = True) -> bytes:
    shown = words.first_of_each(diff.findings) if with_findings else []
    rows, left_out = words.gathered(diff.changes)
    gates = [(move.new.rule, move.new.subject, words.gate_move(move)) for move in diff.gates]
    warnings = [(label, found.rule, found.at.subject, found.message) for label, found in words.warnings(diff)]
    accepted = [(found.rule, found.at.subject, found.acceptance or "") for found in diff.accepted]
    parts = [
        f"## {markup.text(words.headline(diff))}",
        "\n".join(f"- {markup.text(sentence)}" for sentence in words.consequences(diff)),
        *findings_table([finding for finding, _ in shown]),
        *(f"{markup.name(finding.rule)}: {markup.text(words.more(others))}" for finding, others in shown if others),
        *_table("Changes", ("Impact", "Where", "Change", "Used by"), list(map(_change, rows)), left_out, names=(1,)),
        *_table("Gates", ("Gate", "Of", "Now"), gates[: words.FEW], len(gates[words.FEW :]), names=(0, 1)),
        *_table(
            "Warnings", ("", "Rule", "On", "What"), warnings[: words.FEW], len(warnings[words.FEW :]), names=(1, 2)
        ),
        *_table("Accepted", ("Rule", "On", "Reason"), accepted[: words.FEW], len(accepted[words.FEW :]), names=(0, 1)),
        markup.text(words.closing(diff)),
    ]
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _change(row: Change | words.Crowd) -> tuple[str, ...]:
    if isinstance(row, Change):
        where = f"{row.file} {row.subject.removeprefix(row.file)}".strip()
        return str(row.impact), where, words.what_happened(row), words.users(row, code)
    first = row.changes[0]
    return (
        str(row.impact),
        first.likeness,
        f"{len(row.changes):,} {first.kind}: {row.sample}",
        "",
    )


def _table(
    title: str, heads: Sequence[str], rows: Sequence[Sequence[str]], left_out: int, names: Sequence[int]
) -> list[str]:
    cells = ([(markup.name if at in names else _prose)(cell) for at, cell in enumerate(row)] for row in rows)
    kept = markup.fitting(cells, _ROOM)
    left_out += len(rows) - len(kept)
    return (
        [f"### {title}", markup.table(heads, kept), markup.text(words.more(left_out)) * bool(left_out)] if rows else []
    )


def _prose(cell: str) -> str:
    return markup.text(words.with_arrow(cell))
