"""`--format html`: one page for a lead to open from a CI artifact."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from validator.engine.model.report import Coverage, Report, StageResult, TableSummary
from validator.engine.model.wording import count, listed, shorten
from validator.report import summary
from validator.report.diff import html as diff_html
from validator.report.diff.model import Diff
from validator.report.html import gates
from validator.report.html.findings import findings_list
from validator.report.html.shell import page, prose, section, text
from validator.report.texts import figures, share


def charts(coverage: Sequence[Coverage]) -> str:
    return "".join(
        f'<div class="panel"><h3>{text(table)}</h3>{"".join(map(_bar, rows))}</div>'
        for table, rows in groupby(coverage, lambda row: row.table)
    )


def _bar(row: Coverage) -> str:
    if row.translated is None:
        kind, reading, width = "error", f'<span class="tag">{figures(row)}</span>', 0
    else:
        kind = "passed" if row.translated == row.total else "warning"
        reading, width = f"<b>{share(row)}%</b> · {figures(row)}", share(row)
    return (
        f'<div class="measure {kind}"><span class="name">{text(row.language)}</span><span>{reading}</span>'
        f'<div class="track"><div class="bar" style="width:{width}%"></div></div></div>'
    )


_WIDTH, _HEIGHT, _GAP_X, _GAP_Y, _PER_ROW = 104, 42, 12, 30, 4


class Box(NamedTuple):
    title: str
    detail: str
    kind: str
    after: tuple[int, ...]  # the boxes that have an arrow to this one


def svg(label: str, boxes: list[Box]) -> str:
    rows = _rows(boxes)
    width = max(map(len, rows)) * (_WIDTH + _GAP_X) + 4
    centres: dict[int, tuple[float, float]] = {}
    for number, row in enumerate(rows):
        # Each box goes near those that lead to it, so that few arrows cross.
        row.sort(key=lambda at: _mean([centres[other][0] for other in boxes[at].after if other in centres]))
        for column, at in enumerate(row):
            x = width / 2 + (column - (len(row) - 1) / 2) * (_WIDTH + _GAP_X)
            centres[at] = x, number * (_HEIGHT + _GAP_Y) + _HEIGHT / 2 + 2
    arrows = [
        _arrow(centres[other], centres[at], list(centres.values()))
        for at, box in enumerate(boxes)
        for other in box.after
        if other != at
    ]
    height = len(rows) * (_HEIGHT + _GAP_Y) - _GAP_Y + 4
    summary = "; ".join(f"{box.title}: {box.detail}" for box in boxes)
    return (
        f'<svg role="img" aria-label="{label}. {text(summary)}" viewBox="0 0 {width} {height}" width="{width}">'
        f"{''.join(arrows)}{''.join(_box(box, *centres[at]) for at, box in enumerate(boxes))}</svg>"
    )


def _mean(numbers: list[float]) -> float:
    return sum(numbers) / max(len(numbers), 1)


def _rows(boxes: list[Box]) -> list[list[int]]:
    waiting, rows = list(range(len(boxes))), []
    while waiting:
        ready = [at for at in waiting if not any(other in waiting and other != at for other in boxes[at].after)]
        rows.append((ready or waiting[:1])[:_PER_ROW])  # in a cycle, any box may go first
        waiting = [at for at in waiting if at not in rows[-1]]
    return rows


def _arrow(start: tuple[float, float], end: tuple[float, float], centres: list[tuple[float, float]]) -> str:
    """On its way it goes between the boxes of other rows, so that it never seems to end at one of them."""
    way = 1 if end[1] > start[1] else -1
    reach, bend = way * _HEIGHT / 2, way * _GAP_Y * 0.7
    x, y = start[0], start[1] + reach
    path = f"M{x:g} {y:g}"
    for row in sorted({row for _, row in centres if min(start[1], end[1]) < row < max(start[1], end[1])})[::way]:
        gaps = [column + side * (_WIDTH + _GAP_X) / 2 for column, at in centres if at == row for side in (-1, 1)]
        gap = min(gaps, key=lambda gap: abs(gap - (start[0] + end[0]) / 2))
        path += f"C{x:g} {y + bend:g} {gap:g} {row - reach - bend:g} {gap:g} {row - reach:g}V{row + reach:g}"
        x, y = gap, row + reach
    tip = end[1] - reach - way
    path += f"C{x:g} {y + bend:g} {end[0]:g} {tip - bend:g} {end[0]:g} {tip:g}"
    return f'<path class="edge" d="{path}m-3 {-5 * way}l3 {5 * way} 3 {-5 * way}"/>'


def _box(box: Box, x: float, y: float) -> str:
    return (
        f'<g class="box {box.kind}" transform="translate({x:g} {y:g})">'
        f"<title>{text(box.title)}: {text(box.detail)}</title>"
        f'<rect x="{-_WIDTH / 2:g}" y="{-_HEIGHT / 2:g}" width="{_WIDTH}" height="{_HEIGHT}" rx="7"/>'
        f'<text y="-3">{text(shorten(box.title, 13))}</text><text class="detail" y="13">{text(box.detail)}</text></g>'
    )


_MOST_TABLES_DRAWN = 40  # a graph of more cannot be read


def render(report: Report, diff: Diff | None = None) -> bytes:
    kind = summary.verdict_style(report)
    facts = {
        "Contract": summary.contract_name(report),
        "Config version": report.config_version,
        "Data hash": report.data_hash,
    }
    about = " · ".join(f"{label}: {text(value)}" for label, value in facts.items() if value is not None)
    caveats = "".join(f"<li>{prose(sentence)}</li>" for sentence in summary.caveats(report))
    outcome, _, tally = summary.verdict(report).partition(": ")
    header = (
        f'<header class="{kind}"><h1>{text(outcome)}</h1><p>{text(tally)}</p><p class="quiet">{about}</p>'
        f"{gates.breach_cards(report.gates)}{f'<ul>{caveats}</ul>' if caveats else ''}</header>"
    )
    stages = [
        Box(
            title=f"{stage.number} {stage.name}",
            detail=stage.status.value,
            kind=stage.status.value,
            after=_direct_needs(stage, report),
        )
        for stage in report.stages
    ]
    findings = findings_list([*report.findings, *report.upcoming])
    if report.upcoming:
        findings = f"<p>{summary.UPCOMING}</p>{findings}"
    main = section("Findings", findings) + section("Tables", _tables(report.tables))
    side = section("Gates", gates.charts(report.gates)) + section("Texts", charts(report.coverage))
    main = section("Stages", f'<div class="panel">{svg("The stages, and which needs which", stages)}</div>') + main
    if diff:
        changes, _ = diff_html.sections(diff)
        main = changes + main
    return page(
        f"{report.contract}: {summary.verdict(report)}",
        f'{header}<div class="columns"><div>{main}</div><div>{side}</div></div>',
    )


def _direct_needs(stage: StageResult, report: Report) -> tuple[int, ...]:
    """Leaves out an arrow that a longer path already implies."""
    implied = report.needed_by(further for need in stage.needs for further in report.stages[need].needs)
    return tuple(need for need in stage.needs if need not in implied)


def _tables(tables: tuple[TableSummary, ...]) -> str:
    if not tables:
        return ""
    rows = "".join(
        f"<tr><th scope=row>{text(table.name)}</th><td>{table.entries:,}</td>"
        f"<td>{text(listed(table.files, most=3))}</td>"
        f"<td>{text(listed([f'{source} ({uses:,})' for source, uses in table.references if uses]))}</td></tr>"
        for table in tables
    )
    heads = "".join(f"<th scope=col>{head}</th>" for head in ("Table", "Entries", "Defined in", "Referred to by"))
    return f'<div class="panel">{_table_graph(tables)}<table><tr>{heads}</tr>{rows}</table></div>'


def _table_graph(tables: tuple[TableSummary, ...]) -> str:
    sizes = {table.name: count(table.entries, "entry", "entries") for table in tables}
    sources = {table.name: [source for source, uses in table.references if uses] for table in tables}
    names = list(dict.fromkeys(name for table, some in sources.items() if some for name in (*some, table)))
    if not 0 < len(names) <= _MOST_TABLES_DRAWN:
        return ""
    boxes = [
        Box(title=name, detail=sizes.get(name, "file"), kind="", after=tuple(map(names.index, sources.get(name, ()))))
        for name in names
    ]
    return svg("The tables, with an arrow for each reference", boxes)
