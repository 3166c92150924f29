"""`gamedata generate`."""

import os
from enum import StrEnum
from typing import Annotated

from typer import Argument, Exit, Option

from validator.cli import options
from validator.cli.output import printing
from validator.engine.files.disk import with_slashes
from validator.engine.model.errors import ToolError
from validator.engine.model.wording import count
from validator.features.csharp.code.files import HEADER, SUFFIX, generate_csharp
from validator.features.csharp.folder import changes_in
from validator.features.csharp.game import game_of
from validator.features.csharp.model import Remarks
from validator.project.commands import suggested
from validator.project.outputs import refuse_as_output
from validator.project.project import Project, contract_of
from validator.project.setup import Choices, Setup, find_settings
from validator.project.writing import FileChange, write_together
from validator.report.page import Page


class Language(StrEnum):
    CSHARP = "csharp"


@options.choosing("--contract")
def generate(
    choices: Choices,
    language: Annotated[Language, Argument(metavar="LANGUAGE", help="So far only `csharp`.")],
    output: Annotated[str, Option(metavar="DIR", help="The folder for the generated files.")],
    namespace: Annotated[
        str | None, Option(metavar="NAME", help="Default: the contract's name and `Data`, as in MyGameData.")
    ] = None,
    check: Annotated[bool, Option("--check", help="Write nothing, and exit 1 if the files are out of date.")] = False,
) -> None:
    """Write the classes and a loader for the game's code.

    Replaces and removes only the files that it wrote itself.
    """
    if not output:
        raise ToolError("--output is empty; name the folder for the generated files")
    setup = Setup(choices, find_settings())
    project = Project(setup, contract_of(setup, with_python=False))
    game = game_of(project.contract)
    generated = generate_csharp(game, namespace)
    refuse_as_output(project, os.path.join(output, next(iter(generated.files))))
    changes = changes_in(output, generated.files, HEADER, SUFFIX)
    if check:
        named = [] if namespace is None else ["--namespace", namespace]
        command = suggested("generate", language, "--output", with_slashes(output), *named, like=choices)
        _show_verdict(changes, output, command)
        raise Exit(1 if changes else 0)
    write_together(changes, project.setup)
    written = sum(change.after is not None for change in changes)
    removed = f", {len(changes) - written:,} removed" if len(changes) > written else ""
    files = count(len(generated.files), "generated file")
    with printing() as page:
        _add_remarks(page, "Left as JToken", generated.untyped)
        _add_remarks(page, "Assumed or left out", game.remarks)
        page.gap()
        page.paragraph("", f"{output} has {files}: {written:,} written{removed}.", "passed")


def _show_verdict(changes: list[FileChange], folder: str, command: str) -> None:
    with printing() as page:
        for change in changes:
            state = "missing" if change.before is None else "left over" if change.after is None else "stale"
            page.line(f"{change.path} is {state}")
        page.gap()
        if changes:
            page.paragraph("", f"The code in {folder} is out of date. Run: {command}", "failed")
        else:
            page.paragraph("", f"The code in {folder} is up to date.", "passed")


def _add_remarks(page: Page, heading: str, remarks: Remarks) -> None:
    if remarks:
        page.heading(heading)
    for text, places in remarks.items():
        page.paragraph("  - ", text)
        for place in dict.fromkeys(places):
            page.line(f"      {place}")
