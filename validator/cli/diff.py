from enum import StrEnum
from functools import partial
from importlib import import_module
from typing import Annotated

from typer import Argument, Exit, Option

from validator.cli import options
from validator.cli.output import emit_bytes, emit_page
from validator.cli.progress import progress
from validator.model.errors import ToolError
from validator.project.project import Choices, Project
from validator.project.settings import find_settings


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


def diff(
    old: Annotated[str | None, Argument(metavar="[OLD]", help="A folder or a git revision.")] = None,
    new: Annotated[str | None, Argument(metavar="[NEW]", help="The same. Default: the working data.")] = None,
    data: Annotated[str | None, Option(metavar="DIR", help="The data folder. Default: gamedata.toml's.")] = None,
    contract: options.ContractFolder = None,
    overrides: options.Overrides = None,
    facts: options.Facts = None,
    unity_project: options.UnityProject = None,
    accepted: options.AcceptedFile = None,
    parity: Annotated[bool, Option("--parity", help="Fail on any difference that is not accepted.")] = False,
    format: Annotated[Format, Option(help="How to show the result.")] = Format.TEXT,
    output: options.Output = None,
) -> None:
    """Show what a change does to balance, multiplayer and saves.

    With --overrides and no OLD, show what the overrides change. Exits 1 on breaches.
    """
    from validator.diff import run, sides

    project = Project(find_settings(), Choices(data, contract, overrides, tuple(facts or ()), None, unity_project))
    if old is None and overrides is None:
        raise ToolError("name the folder or git revision to compare with, as in `gamedata diff main`")
    for folder in filter(None, (old, new, data or project.settings.data)):
        Project(project.settings, Choices(folder, overrides=overrides)).refuse_as_output(output)
    with progress("Comparing"):
        after = sides.working_side(project) if new is None else sides.named_side(new, project, is_old=False)
        before = sides.shipped_side(project) if old is None else sides.named_side(old, project, is_old=True)
        result = run.diff(before, after, accepted or (project.settings.accepted if old else None), parity)
    render = import_module(f"validator.render.diff.{'json_diff' if format is Format.JSON else format}").render
    if format is Format.TEXT:
        emit_page(partial(render, result), output)
    else:
        emit_bytes(render(result), output)
    raise Exit(0 if result.passes else 1)
