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
from validator.report.html.shell import measure, name, page, panel, section, table, text, track
from validator.report.texts import figures, share

_MOST_TABLES_DRAWN = 40  # a graph of more cannot be read


def render(report: Report, diff: Diff | None = None) -> bytes:
    facts = {
        "Contract": summary.contract_name(report),
        "Config version": report.config_version,
        "Data hash": report.data_hash,
    }
    about = " · ".join(f"{label}: {text(value)}" for label, value in facts.items() if value is not None)
    findings = summary.each_once(report.findings)
    verdict = summary.verdict(report)
    outcome, _, tally = map(text, verdict.partition(": "))
    header = f'<h1>{outcome}</h1><p>{tally}</p><p class="quiet">{about}</p>{gates.breach_cards(report.gates)}'
    stages = [
        Box(f"{stage.number} {stage.name}", stage.status.value, stage.status.value, after=_direct_needs(stage, report))
        for stage in report.stages
    ]
    upcoming = f"<p>{summary.UPCOMING}</p>" if report.upcoming else ""
    main = section("Findings", upcoming + findings_list([*findings, *report.upcoming]))
    main += diff_html.change_sections(diff) if diff else ""
    main += section("Stages", panel(svg("The stages, and which needs which", stages)))
    main += section("Tables", _tables(report.tables) if report.tables else "")
    side = section("Gates", gates.charts(report.gates)) + section("Texts", _coverage_charts(report.coverage))
    title = f"{report.contract}: {verdict}"
    return page(title, summary.verdict_style(report), header, summary.caveats(report), left=main, right=side)


def _direct_needs(stage: StageResult, report: Report) -> tuple[int, ...]:
    """Leaves out an arrow that a longer path already implies."""
    implied = report.needed_by(further for need in stage.needs for further in report.stages[need].needs)
    return tuple(need for need in stage.needs if need not in implied)


def _tables(tables: tuple[TableSummary, ...]) -> str:
    rows = []
    for one in tables:
        sources = [f"{source} ({uses:,})" for source, uses in one.references if uses]
        rows.append(map(text, (one.name, f"{one.entries:,}", listed(one.files, most=3), listed(sources))))
    return panel(_table_graph(tables) + table(("Table", "Entries", "Defined in", "Referred to by"), rows))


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
    tables = groupby(coverage, lambda row: row.table)
    return "".join(panel(f"<h3>{text(title)}</h3>{''.join(map(_coverage_bar, rows))}") for title, rows in tables)


def _coverage_bar(row: Coverage) -> str:
    if row.translated is None:
        return measure("error", name(row.language), f'<span class="tag">{figures(row)}</span>', track(0))
    tone = "passed" if row.translated == row.total else "warning"
    return measure(tone, name(row.language), f"<b>{share(row)}%</b> · {figures(row)}", track(share(row) / 100))
