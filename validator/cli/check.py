from typing import Annotated

from typer import Argument, Exit, Option

from validator.cli import options
from validator.cli.formats import Format, FormatOption, emit_report
from validator.cli.progress import progress
from validator.model.errors import ToolError
from validator.model.wording import listed
from validator.project.plain import PlainProject
from validator.project.project import Choices, Project
from validator.project.settings import find_settings
from validator.snapshot.comparison import preview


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
    watch: Annotated[bool, Option("--watch", help="Check again at every change, until Ctrl-C.")] = False,
    fix: Annotated[bool, Option("--fix", help="First apply the fixes that have exactly one right answer.")] = False,
    diff: Annotated[bool, Option("--diff", help="Show what --fix would change, and change nothing.")] = False,
    schema: Annotated[str | None, Option(metavar="FILE", help="Check files against this plain JSON Schema.")] = None,
    draft: Annotated[str | None, Option(metavar="NAME", help="With --schema: the draft, if it names none.")] = None,
    jsonc: Annotated[bool, Option("--jsonc", help="With --schema: allow comments and trailing commas.")] = False,
) -> None:
    """Say whether the game will boot, and what to fix.

    Exits 0 if it boots and passes every gate, 1 on errors or breaches, and 2 if it could not check.
    """
    paths = paths or []
    project: Project
    if schema is not None:
        for_contracts = {"--contract": contract, "--overrides": overrides, "--fact": facts, "--snapshot": snapshot}
        _refuse(for_contracts | {"--unity-project": unity_project, "--watch": watch}, "with --schema")
        project = PlainProject(schema, paths, draft, jsonc)
    else:
        _refuse({"--draft": draft, "--jsonc": jsonc, "more than one path": paths[1:]}, "without --schema")
        choices = Choices(next(iter(paths), None), contract, overrides, tuple(facts or ()), snapshot, unity_project)
        project = Project(find_settings(), choices)
    project.refuse_as_output(output)
    if watch:
        from validator.cli.watch import watch as keep_checking
        from validator.project.session import Session

        _refuse({"--fix": fix, "--diff": diff}, "with --watch")
        return keep_checking(Session(project.choices), format, output)
    if fix or diff:
        from validator.cli.fix import show_repairs, write_repairs
        from validator.project.fixing import plan_repairs

        with progress("Looking for fixes"):
            repairs = plan_repairs(project)
        if diff:
            show_repairs(repairs, output)
            raise Exit(1 if repairs or not project.check(with_hashes=False).passes else 0)
        write_repairs(repairs)
        del project.dataset  # the report is of what is now on disk
    with progress("Checking"):
        report = preview(project)
    emit_report(report, project, format, output)
    raise Exit(0 if report.passes else 1)


def _refuse(given: dict[str, object], circumstance: str) -> None:
    if names := [name for name, value in given.items() if value]:
        raise ToolError(f"{listed(names)} cannot be used {circumstance}")
