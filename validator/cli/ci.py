"""`gamedata ci`."""

from typing import Annotated

from typer import Exit, Option

from validator.cli import options
from validator.cli.formats import FormatOption, ReportFormat, VerboseOption, emit_report
from validator.cli.opening import open_project
from validator.cli.output import progress, say
from validator.engine.model.report import Report
from validator.engine.model.wording import code, count, listed
from validator.features.ci.gate import MergeCheck, require_sound_setup
from validator.project.outputs import refuse_as_output
from validator.project.project import Project
from validator.project.setup import Choices
from validator.project.snapshot import WARNINGS, Snapshot
from validator.project.snapshot_comparison import SnapshotComparison
from validator.project.writing import write_together


@options.choosing("DIR", "--contract", "--mod", "--mods-only", "--fact", "--unity-project", "--snapshot", "--accepted")
def ci(
    choices: Choices,
    update_snapshot: Annotated[
        bool, Option("--update-snapshot", help="Accept the current warnings, and drop the errors that are fixed.")
    ] = False,
    base: options.Base = None,
    format: FormatOption = ReportFormat.TEXT,
    output: options.Output = None,
    verbose: VerboseOption = False,
) -> None:
    """Say whether the shipped data may be merged.

    Exits 1 on errors, on breaches, and when a warning was added, changed or resolved without updating the snapshot.
    """
    if base is None:
        options.refuse({"--accepted": choices.accepted}, "without --base")
    project = open_project(choices)
    refuse_as_output(project, output)
    with progress("Checking"):
        require_sound_setup(project)
        check = MergeCheck(project, base)
    known = _updated(check.snapshot, check.validation.report, project) if update_snapshot else check.snapshot
    report, diff = check.verdict(known)
    emit_report(report, project, format, output, diff, verbose)
    raise Exit(0 if report.passes else 1)


def _updated(snapshot: Snapshot, report: Report, project: Project) -> Snapshot:
    if report.new_errors:
        say(f"{snapshot.path} was not updated: with errors, the warnings of skipped stages are unknown.")
        return snapshot
    refuse_as_output(project, snapshot.path, own=snapshot.path)
    comparison = SnapshotComparison(report, snapshot)
    write_together(snapshot.change_to(comparison.updated()), project.setup)
    written = Snapshot(snapshot.path)
    warnings, resolved = comparison.warnings, len(comparison.warnings.resolved) + len(comparison.errors.resolved)
    changes = f"{len(warnings.added)} added, {len(warnings.changed)} changed, {resolved} resolved"
    unexplained = sum(not entry.reason for entry in written.lists[WARNINGS])
    reminder = f' Add a "reason" to {count(unexplained, "warning")} there.' if unexplained else ""
    if outdated := [code(old.subject or old.rule) for old in warnings.changed.values() if old.reason]:
        reminder += f" The reason for {listed(outdated, most=5)} was given for another value; see that it still holds."
    say(f"Updated {snapshot.path}: {changes}.{reminder}")
    return written
