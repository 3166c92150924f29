"""How much of each table of texts each language has, as bars."""

from collections.abc import Sequence
from itertools import groupby

from validator.engine.model.report import Coverage
from validator.report.html.shell import text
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
