from typing import Annotated

from typer import Exit, Option

from validator.cli import options
from validator.cli.formats import Format, FormatOption, emit_report
from validator.cli.output import say
from validator.cli.progress import progress
from validator.cli.second_opinion import check_schemas
from validator.gate.snapshot import Snapshot
from validator.gate.warnings import Comparison
from validator.model.errors import ToolError
from validator.model.wording import code, count
from validator.project.project import Choices, Project
from validator.project.settings import SETTINGS_FILE, find_settings


def ci(
    data: options.Data = None,
    contract: options.ContractFolder = None,
    facts: options.Facts = None,
    unity_project: options.UnityProject = None,
    snapshot: options.SnapshotFile = None,
    update_snapshot: Annotated[
        bool, Option("--update-snapshot", help="Accept the current warnings. Never clears an error or a breach.")
    ] = False,
    format: FormatOption = Format.TEXT,
    output: options.Output = None,
) -> None:
    """The merge gate: check the shipped data, and compare its warnings with the snapshot.

    Exits 1 on errors, on breaches, and when a warning was added, changed or resolved without updating the snapshot.
    """
    project = Project(find_settings(), Choices(data, contract, None, tuple(facts or ()), snapshot, unity_project))
    project.refuse_to_write_into_data(output)
    accepted = Snapshot(project.snapshot_file)
    _require_facts(project)
    check_schemas(project.contract.library)
    with progress("Checking"):
        report = project.check()
    if update_snapshot and report.can_boot:
        project.refuse_to_write_into_data(accepted.path)
        comparison = Comparison(report, accepted)
        accepted.write(comparison.updated_entries())
        accepted = Snapshot(accepted.path)
        say(_what_was_updated(comparison, accepted))
    elif update_snapshot:
        say(f"{accepted.path} was not updated: with errors, the warnings of skipped stages are unknown.")
    report = Comparison(report, accepted).judged(project.choices.accept_command)
    emit_report(report, project, format, output)
    raise Exit(0 if report.passes else 1)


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
