from typing import Annotated

from typer import Argument, Exit, Option

from validator.cli import options
from validator.cli.formats import Format, FormatOption, emit_report
from validator.cli.progress import progress
from validator.gate.warnings import preview
from validator.model.errors import ToolError
from validator.model.wording import listed
from validator.project.plain import PlainProject
from validator.project.project import Choices, Project
from validator.project.settings import find_settings


def check(
    paths: Annotated[
        list[str] | None,
        Argument(metavar="[DIR | FILE...]", help="The data folder (default: gamedata.toml's); with --schema, files."),
    ] = None,
    contract: options.ContractFolder = None,
    overrides: options.Overrides = None,
    facts: options.Facts = None,
    unity_project: options.UnityProject = None,
    snapshot: options.SnapshotFile = None,
    format: FormatOption = Format.TEXT,
    output: options.Output = None,
    schema: Annotated[str | None, Option(metavar="FILE", help="Check files against this plain JSON Schema.")] = None,
    draft: Annotated[str | None, Option(metavar="NAME", help="With --schema: the draft, if it names none.")] = None,
    jsonc: Annotated[bool, Option("--jsonc", help="With --schema: allow comments and trailing commas.")] = False,
) -> None:
    """Validate the data, and say whether the game will boot and what to fix.

    Exits 0 if it boots and passes every gate, 1 on errors or breaches, and 2 if it could not check.
    """
    paths = paths or []
    project: Project
    if schema is not None:
        for_contracts = {"--contract": contract, "--overrides": overrides, "--fact": facts, "--snapshot": snapshot}
        _refuse(for_contracts | {"--unity-project": unity_project}, "with --schema")
        project = PlainProject(schema, paths, draft, jsonc)
    else:
        _refuse({"--draft": draft, "--jsonc": jsonc, "more than one path": paths[1:]}, "without --schema")
        choices = Choices(next(iter(paths), None), contract, overrides, tuple(facts or ()), snapshot, unity_project)
        project = Project(find_settings(), choices)
    project.refuse_to_write_into_data(output)
    with progress("Checking"):
        report = preview(project)
    emit_report(report, project, format, output)
    raise Exit(0 if report.passes else 1)


def _refuse(given: dict[str, object], circumstance: str) -> None:
    if names := [name for name, value in given.items() if value]:
        raise ToolError(f"{listed(names)} cannot be used {circumstance}")
