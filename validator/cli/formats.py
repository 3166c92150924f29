"""Sends a report to the renderer that the user chose, and imports only that one."""

from enum import StrEnum
from functools import partial
from importlib import import_module
from typing import Annotated

from typer import Option

from validator.cli.output import emit_bytes, emit_page
from validator.model.report import Report
from validator.project.project import Project


class Format(StrEnum):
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


FormatOption = Annotated[Format, Option("--format", metavar="FORMAT", help=f"One of {', '.join(Format)}.")]
_MODULES = {Format.JSON: "json_report", Format.HTML: "html.report"}
_FOR_PLATFORMS = (Format.SARIF, Format.GITHUB, Format.GITLAB, Format.JUNIT, Format.MARKDOWN)


def emit_report(report: Report, project: Project, format: Format, output: str | None, appendix: bytes = b"") -> None:
    render = import_module(f"validator.render.{_MODULES.get(format, format)}").render
    if format in _FOR_PLATFORMS:
        from validator.project.repository import with_repository_paths

        report = with_repository_paths(report, project.data_folder)
    if format is Format.TEXT:
        emit_page(partial(render, report), output)
    elif format is Format.SARIF:
        from validator.explain.manual import manual

        emit_bytes(render(report, manual(project.contract)), output)
    else:
        emit_bytes(render(report) + appendix, output)
