"""Translations at a terminal: a bar for each language, and many like findings as one line."""

from collections.abc import Sequence
from itertools import groupby

from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import Coverage, Report
from validator.engine.model.wording import code, shorten
from validator.report.page import Page, Styled, cells
from validator.report.summary import place

# Up to this many findings of one rule in one language, each is shown in full.
_MOST_WARNINGS, _MOST_ERRORS = 3, 10
_BAR = 20
_LONGEST_LANGUAGE = 24


def gathered(report: Report) -> tuple[Sequence[Finding], list[list[Finding]]]:
    """The findings to show one by one, and the groups that get a line each. A translator sees each error."""
    if report.texts_stage is None:
        return report.findings, []
    groups: dict[object, list[Finding]] = {}
    for finding in report.findings:
        is_spared = finding.is_known_error or (report.is_of_one_translation and finding.severity is Severity.ERROR)
        if finding.language and not is_spared:
            groups.setdefault(_likeness(finding), []).append(finding)
    large = {
        likeness: some
        for likeness, some in groups.items()
        if len(some) > (_MOST_ERRORS if some[0].severity is Severity.ERROR else _MOST_WARNINGS)
    }
    return [finding for finding in report.findings if _likeness(finding) not in large], list(large.values())


def _likeness(finding: Finding) -> object:
    return finding.rule, finding.severity, finding.language, finding.acceptance is None


def add_gathered(page: Page, groups: list[list[Finding]]) -> None:
    for group in groups:
        first = group[0]
        is_accepted = first.acceptance is not None
        style = "dim" if is_accepted else first.severity.value
        how_many = f"{len(group):,}{' accepted' if is_accepted else ''} in {code(first.language)}"
        sentence = f"{how_many}, the first at {place(first.at)}: {first.message}"
        page.paragraph(
            Styled(f"{first.severity}[{first.rule}]: ", style), sentence, "dim" if is_accepted else "", hang=2
        )


def share(row: Coverage) -> int:
    """In whole percent. It is 100 only when nothing is missing."""
    return 100 * (row.translated or 0) // row.total if row.total else 100


def figures(row: Coverage) -> str:
    return "could not be read" if row.translated is None else f"{row.translated:,} of {row.total:,}"


def add_coverage(page: Page, coverage: Sequence[Coverage]) -> None:
    for table, group in groupby(coverage, lambda row: row.table):
        rows = [(shorten(row.language, _LONGEST_LANGUAGE), row) for row in group]
        widest = max(cells(name) for name, _ in rows)
        page.heading(f"Texts: {table}")
        for name, row in rows:
            start = f"  {name}{' ' * (widest - cells(name))}  "
            if row.translated is None:
                page.line(start, Styled(figures(row), "error"))
                continue
            filled = share(row) * _BAR // 100
            bar = Styled("#" * filled, "passed" if row.translated == row.total else "skipped")
            page.line(start, "[", bar, Styled("." * (_BAR - filled), "dim"), f"] {share(row):>3}%  {figures(row)}")
