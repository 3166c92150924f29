"""`--format html`: one page for a lead to open from a CI artifact."""

from collections.abc import Sequence
from itertools import groupby

from validator.engine.model.report import Coverage, Report, StageResult, TableSummary
from validator.engine.model.wording import count, listed
from validator.report import summary
from validator.report.diff import html as diff_html
from validator.report.diff.model import Diff
from validator.report.html import gates
from validator.report.html.findings import findings_list
from validator.report.html.graph import Box, svg
from validator.report.html.shell import page, prose, section, text
from validator.report.texts import figures, share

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
    findings = findings_list([*summary.each_once(report.findings), *report.upcoming])
    if report.upcoming:
        findings = f"<p>{summary.UPCOMING}</p>{findings}"
    main = section("Findings", findings) + (diff_html.change_sections(diff) if diff else "")
    main += section("Stages", f'<div class="panel">{svg("The stages, and which needs which", stages)}</div>')
    main += section("Tables", _tables(report.tables))
    side = section("Gates", gates.charts(report.gates)) + section("Texts", _coverage_charts(report.coverage))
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


def _coverage_charts(coverage: Sequence[Coverage]) -> str:
    return "".join(
        f'<div class="panel"><h3>{text(table)}</h3>{"".join(map(_coverage_bar, rows))}</div>'
        for table, rows in groupby(coverage, lambda row: row.table)
    )


def _coverage_bar(row: Coverage) -> str:
    if row.translated is None:
        kind, reading, width = "error", f'<span class="tag">{figures(row)}</span>', 0
    else:
        kind = "passed" if row.translated == row.total else "warning"
        reading, width = f"<b>{share(row)}%</b> · {figures(row)}", share(row)
    return (
        f'<div class="measure {kind}"><span class="name">{text(row.language)}</span><span>{reading}</span>'
        f'<div class="track"><div class="bar" style="width:{width}%"></div></div></div>'
    )
