"""`gamedata diff`."""

import os
from enum import StrEnum
from functools import partial
from importlib import import_module
from typing import Annotated

from typer import Argument, Exit, Option

from validator import api
from validator.cli import options
from validator.cli.opening import open_project
from validator.cli.output import emit_bytes, emit_page, progress
from validator.engine.model.errors import ToolError
from validator.features.ci.diff.logs import diff_logs
from validator.features.ci.diff.versions import is_revision, named_versions, shipped_version
from validator.project.outputs import refuse_as_output
from validator.project.project import Project, wait_for_writes
from validator.project.setup import Choices, file_identity
from validator.report.diff.model import Diff


class DiffFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


@options.choosing(
    "--data", "--contract", "--overrides", "--mod", "--mods-only", "--fact", "--unity-project", "--accepted"
)
def diff(
    choices: Choices,
    old: Annotated[
        str | None, Argument(metavar="[OLD]", help="A folder, a git revision, A...B as in git, or a log.")
    ] = None,
    new: Annotated[str | None, Argument(metavar="[NEW]", help="The same. Default: the working data.")] = None,
    parity: Annotated[bool, Option("--parity", help="Fail on any difference that is not accepted.")] = False,
    format: Annotated[DiffFormat, Option(help="How to show the result.")] = DiffFormat.TEXT,
    output: options.Output = None,
) -> None:
    """Show what a change does to balance, multiplayer and saves.

    With --overrides or --mod and no OLD, show what those change. Given two players' logs, show how their data differs.
    Exits 1 on errors and new breaches, and when logs differ.
    """
    if old is None and choices.overrides is None and not choices.mods:
        raise ToolError("name the folder or git revision to compare with, as in `gamedata diff main`")
    project = open_project(choices)
    folders = [name for name in (old, new) if name and os.path.isdir(name)]
    wait_for_writes(folders)
    refuse_as_output(project, output, other_folders=folders)
    logs = [name for name in (old, new) if name and os.path.isfile(name) and not is_revision(name, project)]
    if output and file_identity(output) in map(file_identity, logs):
        raise ToolError(f"{output} is one of the logs, and would be overwritten; choose another place")
    with progress("Comparing"):
        outcome = diff_logs(project, old, new) if old and logs else _compare(project, old, new, parity)
    render = import_module(f"validator.report.diff.{'json_diff' if format is DiffFormat.JSON else format}").render
    if format is DiffFormat.TEXT:
        emit_page(partial(render, outcome), output)
    else:
        emit_bytes(render(outcome), output)
    raise Exit(0 if outcome.passes else 1)


def _compare(project: Project, old: str | None, new: str | None, is_parity: bool) -> Diff:
    if old is None:
        shipped = shipped_version(project, with_mods=not project.setup.choices.mods)
        return api.compare(project, shipped, is_parity=is_parity)
    before, after = named_versions(old, new, project)
    is_the_working_data = new is None and after.revision is None
    return api.compare(project, before, None if is_the_working_data else after, base=old, is_parity=is_parity)
