from typer import Exit

from validator.cli import options
from validator.cli.formats import Format, FormatOption, emit_report
from validator.gate.snapshot import Snapshot
from validator.gate.warnings import Comparison
from validator.project.project import Choices, Project
from validator.project.settings import find_settings


def check(
    data: options.Data = None,
    contract: options.ContractFolder = None,
    overrides: options.Overrides = None,
    facts: options.Facts = None,
    unity_project: options.UnityProject = None,
    snapshot: options.SnapshotFile = None,
    format: FormatOption = Format.TEXT,
    output: options.Output = None,
) -> None:
    """Validate the data, and say whether the game will boot and what to fix.

    Exits 0 if it boots and passes every gate, 1 on errors or breaches, and 2 if it could not check.
    """
    project = Project(find_settings(), Choices(data, contract, overrides, tuple(facts or ()), snapshot, unity_project))
    project.refuse_to_write_into_data(output)
    report = Comparison(project.check(), Snapshot(project.snapshot_file)).previewed(project.choices.accept_command)
    emit_report(report, project, format, output)
    raise Exit(0 if report.passes else 1)
