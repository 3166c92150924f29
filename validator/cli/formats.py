from enum import StrEnum
from functools import partial
from importlib import import_module

from validator.cli.output import emit_bytes, emit_page
from validator.model.report import Report


class Format(StrEnum):
    TEXT = "text"
    CONCISE = "concise"
    JSON = "json"


def emit_report(report: Report, format: Format, output: str | None) -> None:
    renderer = import_module(f"validator.render.{'json_report' if format is Format.JSON else format}")
    if format is Format.TEXT:
        emit_page(partial(renderer.render, report), output)
    else:
        emit_bytes(renderer.render(report), output)
