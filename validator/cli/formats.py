"""Sends a report to the renderer that the user chose, and imports only that one."""

import os
from enum import StrEnum
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, Annotated

from typer import Option

from validator.cli.output import emit_bytes, emit_page, say
from validator.engine.model.findings import Finding, Location
from validator.engine.model.report import Report
from validator.project.project import Project
from validator.project.setup import find_upwards, is_outside, relative
from validator.report import summary

if TYPE_CHECKING:
    from validator.report.diff.model import Diff


class ReportFormat(StrEnum):
    TEXT = "text"
    CONCISE = "concise"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    GITLAB = "gitlab"
    JUNIT = "junit"
    MARKDOWN = "markdown"
    HTML = "html"
    SCREEN = "screen"


FormatOption = Annotated[ReportFormat, Option("--format", metavar="FORMAT", help=f"One of {', '.join(ReportFormat)}.")]
VerboseOption = Annotated[
    bool, Option("--verbose", help="Also list the stages, the accepted warnings, and why each check was not run.")
]
_MODULES = {"json": "json_report", "html": "html.report"}  # the others have their format's name
_FOR_PLATFORMS = ("sarif", "github", "gitlab", "junit", "markdown")
_WITH_THE_DIFF = ("markdown", "html")
_ONLY_FINDINGS = ("concise", "gitlab", "screen")  # these have no place for what was not checked


def emit_report(
    report: Report,
    project: Project,
    format: ReportFormat,
    output: str | None,
    diff: "Diff | None" = None,
    is_verbose: bool = False,
) -> None:
    render = import_module(f"validator.report.{_MODULES.get(format, format)}").render
    if format in _FOR_PLATFORMS:
        report = _with_repository_paths(report, project.setup.data_folder)
    if format is ReportFormat.TEXT:
        emit_page(partial(render, report, is_verbose=is_verbose), output)
    elif format is ReportFormat.SARIF:
        emit_bytes(render(report, project.contract), output)
    else:
        emit_bytes(render(report, diff) if format in _WITH_THE_DIFF else render(report), output)
    if format in _ONLY_FINDINGS:
        for sentence in summary.caveats(report):
            say(sentence)


def _with_repository_paths(report: Report, inside: str) -> Report:
    """CI platforms want paths from the repository's root, whatever folder we run in.

    `inside` is any path in the repository. Data in a submodule counts as part of the repository that we run in.
    """
    root = find_upwards(".", ".git")
    if root is None or is_outside(os.path.realpath(inside), root):
        root = find_upwards(os.path.realpath(inside), ".git") or root or os.getcwd()

    @cache
    def from_root(path: str) -> str:
        folder, name = os.path.split(path)
        return relative(os.path.join(os.path.realpath(folder), name), os.path.realpath(root))

    def moved(at: Location) -> Location:
        return at._replace(path=from_root(at.path))

    def all_moved(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
        return tuple(found._replace(at=moved(found.at), related=tuple(map(moved, found.related))) for found in findings)

    return report._replace(findings=all_moved(report.findings), upcoming=all_moved(report.upcoming))
