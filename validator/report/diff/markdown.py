"""The diff as a review comment."""

from collections.abc import Iterable, Iterator

from validator.engine.model.wording import code
from validator.report import markup, summary
from validator.report.diff import outline, words
from validator.report.diff.model import Change, Diff
from validator.report.diff.outline import Name, Section

_ROOM = 5000  # for each table, so that with `ci`'s own report it all fits one comment


def render(diff: Diff) -> bytes:
    shown, left_out = summary.thin_out([*diff.findings, *diff.new_breaches], is_brief=True)
    floods = [markup.text(f"... and {sentence}; `--format json` has them all.") for sentence in left_out]
    return markup.document(*parts(diff, body=[*markup.findings_table(shown), *floods, *tables(diff)]))


def parts(diff: Diff, body: Iterable[str]) -> list[str]:
    opening = f"## {markup.text(words.headline(diff))}", markup.bullets(words.consequences(diff))
    return [*opening, *body, markup.text(words.closing(diff))]


def tables(diff: Diff) -> Iterator[str]:
    rows, left_out = outline.gathered(diff.shown_changes)
    if rows:
        changes = Section("Changes", ("Impact", "Where", "Change", "Used by"), "", [_change(row, diff) for row in rows])
        yield from _table(changes, total=len(rows) + left_out)
    for section in outline.sections(diff):
        yield from _table(section._replace(rows=section.rows[: outline.FEW]), total=len(section.rows))


def _change(row: Change | outline.ChangeGroup, diff: Diff) -> tuple[str, ...]:
    if isinstance(row, Change):
        what = "; ".join(filter(None, (outline.what_happened(row), outline.writer_and_reach(row))))
        return str(row.impact), Name(outline.where(row)), what, outline.users(diff.users_of(row), code)
    first = row.changes[0]
    return str(row.impact), Name(first.field), f"{len(row.changes):,} {first.verb}: {row.sample}", ""


def _table(section: Section, total: int) -> Iterator[str]:
    kept = markup.fitting(([*map(_cell, row)] for row in section.rows), _ROOM)
    yield f"### {section.title}"
    yield markup.table(section.heads, kept)
    if total > len(kept):
        yield markup.text(outline.more(total - len(kept)))


def _cell(cell: str) -> str:
    return markup.name(cell) if isinstance(cell, Name) else markup.text(outline.with_arrow(cell))
