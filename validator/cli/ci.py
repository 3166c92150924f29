from typing import Annotated

from typer import Exit, Option

from validator.cli import options
from validator.cli.formats import Format, FormatOption, emit_report
from validator.cli.output import say
from validator.cli.progress import progress
from validator.cli.second_opinion import check_schemas
from validator.model.errors import ToolError
from validator.model.report import Report
from validator.model.wording import code, count
from validator.project.project import Choices, Project
from validator.project.settings import SETTINGS_FILE, find_settings
from validator.snapshot.comparison import Comparison
from validator.snapshot.file import Snapshot


def ci(
    data: options.Data = None,
    contract: options.ContractFolder = None,
    facts: options.Facts = None,
    unity_project: options.UnityProject = None,
    snapshot: options.SnapshotFile = None,
    update_snapshot: Annotated[
        bool, Option("--update-snapshot", help="Accept the current warnings. Never clears an error or a breach.")
    ] = False,
    base: Annotated[
        str | None, Option(metavar="REV", help="Also fail on what breaks saves since this revision.")
    ] = None,
    accepted: options.AcceptedFile = None,
    format: FormatOption = Format.TEXT,
    output: options.Output = None,
) -> None:
    """Run the merge gate on the shipped data.

    Exits 1 on errors, on breaches, and when a warning was added, changed or resolved without updating the snapshot.
    """
    from validator.diff.run import against_base
    from validator.diff.sides import revision_side
    from validator.render.diff import markdown

    if accepted and base is None:
        raise ToolError("--accepted cannot be used without --base")
    project = Project(find_settings(), Choices(data, contract, None, tuple(facts or ()), snapshot, unity_project))
    project.refuse_as_output(output)
    known = Snapshot(project.snapshot_file)
    _require_facts(project)
    check_schemas(project.contract.library)
    base_side = None if base is None else revision_side(base, project, is_old=True)
    with progress("Checking"):
        report = project.check()
    if update_snapshot:
        known = _updated(known, report, project)
    report, diff = Comparison(report, known).judged(project.choices.accept_command), None
    if base_side:
        with progress("Comparing"):
            report, diff = against_base(report, base_side, accepted or project.settings.accepted)
    appendix = b"\n" + markdown.render(diff, with_findings=False) if diff and format is Format.MARKDOWN else b""
    emit_report(report, project, format, output, appendix)
    raise Exit(0 if report.passes else 1)


def _updated(snapshot: Snapshot, report: Report, project: Project) -> Snapshot:
    if not report.can_boot:
        say(f"{snapshot.path} was not updated: with errors, the warnings of skipped stages are unknown.")
        return snapshot
    project.refuse_to_write_into_data(snapshot.path)
    comparison = Comparison(report, snapshot)
    snapshot.write(comparison.updated_entries())
    written = Snapshot(snapshot.path)
    say(_what_was_updated(comparison, written))
    return written


def _require_facts(project: Project) -> None:
    for name, fact in project.contract.facts.items():
        if not fact.is_optional and name not in project.facts:
            raise ToolError(
                f"the fact {code(name)} is not given, so CI could pass what boot would reject; "
                f"pass --fact {name}=VALUE or --unity-project DIR, or set it under [facts] in {SETTINGS_FILE}"
            )


def _what_was_updated(comparison: Comparison, snapshot: Snapshot) -> str:
    changes = f"{len(comparison.added)} added, {len(comparison.changed)} changed, {len(comparison.resolved)} resolved"
    unexplained = sum(not entry.reason for entry in snapshot.entries)
    reminder = f' Add a "reason" to {count(unexplained, "warning")} there.' if unexplained else ""
    return f"Updated {snapshot.path}: {changes}.{reminder}"
