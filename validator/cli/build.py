"""`gamedata build`."""

import os
from typing import Annotated

from typer import Exit, Option

from validator.cli import options
from validator.cli.formats import ReportFormat, emit_report
from validator.cli.opening import open_project, require_trust
from validator.cli.output import printing, progress, say
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Severity
from validator.engine.model.wording import count
from validator.features.building.folder import BuildFolder
from validator.features.building.texts import checked_texts
from validator.project.outputs import refuse_as_output_folder
from validator.project.project import Project, no_excuses
from validator.project.setup import BUILD_LIST, Choices
from validator.project.writing import write_together


@options.choosing("DIR", "--contract", "--overrides", "--mod", "--fact", "--unity-project")
def build(
    choices: Choices,
    output: Annotated[str, Option(metavar="DIR", help="The folder for the finished data.")],
) -> None:
    """Write the finished data as plain JSON.

    Overrides, mods and parents are applied. With an error in the data it writes nothing, and exits 1. Replaces and
    removes only the files that it wrote itself.
    """
    if not output:
        raise ToolError("--output is empty; name the folder for the finished data")
    opened = open_project(choices)
    require_trust(opened)
    # The game will load all of the result, so no error is excused: not by the snapshot, and not by `mods-only`.
    project = Project(opened.setup, opened.contract, no_excuses)
    project.is_booting = True
    folder = BuildFolder(output)
    refuse_as_output_folder(project, output, folder.own_paths)
    with progress("Checking"):
        validation = project.validate()
    if any(finding.severity is Severity.ERROR for finding in validation.report.findings):
        emit_report(validation.report, project, ReportFormat.TEXT, None)
        say("Nothing was built.")
        raise Exit(1)
    texts = checked_texts(project, validation)
    changes = folder.changes_for(texts)
    write_together(changes, project.setup)
    of_data = [change for change in changes if os.path.basename(change.path) != BUILD_LIST]
    written = sum(change.after is not None for change in of_data)
    removed = f", {len(of_data) - written:,} removed" if len(of_data) > written else ""
    if breaches := sum(finding.severity is Severity.BREACH for finding in validation.report.findings):
        say(f"CI will fail: {count(breaches, 'breach', 'breaches')}; see `gamedata check`.")
    with printing() as page:
        page.paragraph(
            "", f"{output} has {count(len(texts), 'finished file')}: {written:,} written{removed}.", "passed"
        )
