from typing import Annotated

from typer import Exit, Option

from validator.cli import options
from validator.cli.formats import Format, emit_report
from validator.project.project import Choices, Project
from validator.project.settings import find_settings


def check(
    data: options.Data = None,
    contract: options.ContractFolder = None,
    overrides: options.Overrides = None,
    facts: options.Facts = None,
    format: Annotated[Format, Option(help="How to show the result.")] = Format.TEXT,
    output: options.Output = None,
) -> None:
    """Validate the data, and say whether the game will boot and what to fix.

    Exits 0 if it boots and passes every gate, 1 on errors or breaches, and 2 if it could not check.
    """
    project = Project(find_settings(), Choices(data, contract, overrides, tuple(facts or ())))
    if output is not None:
        project.refuse_to_write_into_data(output)
    report = project.check()
    emit_report(report, format, output)
    raise Exit(0 if report.passes else 1)
