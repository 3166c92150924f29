"""`gamedata check`."""

import glob
import os
from typing import Annotated, NoReturn

from typer import Argument, Exit, Option

from validator import api
from validator.cli import options
from validator.cli.formats import FormatOption, ReportFormat, VerboseOption, emit_report
from validator.cli.opening import open_project
from validator.cli.output import progress
from validator.engine.contract.plain import plain_contract
from validator.engine.model.errors import ToolError
from validator.project.foreign import refuse_foreign_data
from validator.project.outputs import refuse_as_output
from validator.project.project import Project
from validator.project.setup import Choices, Setup


@options.choosing("--contract", "--overrides", "--mod", "--mods-only", "--fact", "--unity-project", "--snapshot")
def check(
    choices: Choices,
    paths: Annotated[
        list[str] | None,
        Argument(metavar="[DIR | FILE...]", help="The data folder (default: gamedata.toml's); with --schema, files."),
    ] = None,
    format: FormatOption = ReportFormat.TEXT,
    output: options.Output = None,
    verbose: VerboseOption = False,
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
    if schema is not None:
        options.refuse(options.by_flag(choices) | {"--watch": watch}, "with --schema")
        _check_once(_plain_project(schema, paths, draft, jsonc), format, output, fix, diff, verbose)
    options.refuse({"--draft": draft, "--jsonc": jsonc, "more than one path": paths[1:]}, "without --schema")
    if paths and os.path.isfile(paths[0]):
        raise ToolError(
            f"{paths[0]} is not a folder; name the data folder, check a translation with `gamedata texts FILE`, "
            "or give the file a --schema"
        )
    choices = choices._replace(data=paths[0] if paths else None)
    if watch:
        from validator.cli.watch import keep_checking  # noqa: PLC0415  watchfiles takes 30 ms

        options.refuse({"--fix": fix, "--diff": diff}, "with --watch")
        keep_checking(choices, format, output, verbose)
    else:
        _check_once(open_project(choices), format, output, fix, diff, verbose)


def _plain_project(schema: str, words: list[str], draft: str | None, is_jsonc: bool) -> Project:
    """Some files and one schema, with no settings."""
    if not words:
        raise ToolError("name the files to check: gamedata check --schema SCHEMA FILE...")
    files = tuple(file for word in words for file in _expanded(word))
    choices = Choices(data=os.path.dirname(files[0]) or ".", files=files)
    return Project(Setup(choices), plain_contract(schema, draft, is_jsonc))


def _expanded(word: str) -> list[str]:
    """No shell on Windows expands `*.json` for us. A pattern that matches nothing stays, to be reported as missing."""
    return [word] if os.path.lexists(word) else sorted(glob.glob(word)) or [word]


def _check_once(
    project: Project, format: ReportFormat, output: str | None, fixes: bool, shows_fixes: bool, is_verbose: bool
) -> NoReturn:
    refuse_as_output(project, output)
    if fixes or shows_fixes:
        refuse_foreign_data(project)
        from validator.cli.fix import fix_or_show  # noqa: PLC0415  4 ms, which a plain check should not pay

        fix_or_show(project, shows_fixes, output)
    with progress("Checking"):
        validation = api.check(project)
    emit_report(validation.report, project, format, output, is_verbose=is_verbose)
    raise Exit(0 if validation.report.passes else 1)
