"""`gamedata show`."""

from enum import StrEnum
from functools import partial
from typing import Annotated

from typer import Argument, Option

from validator.cli import options
from validator.cli.opening import open_project
from validator.cli.output import emit_bytes, emit_page, progress, say
from validator.engine.model.wording import count
from validator.features.tables import viewing
from validator.features.tables.grid import parse_conditions
from validator.project.outputs import refuse_as_output
from validator.project.setup import Choices
from validator.report import listing as render


class ListingFormat(StrEnum):
    TEXT = "text"
    CSV = "csv"
    JSON = "json"


@options.choosing("--data", "--contract", "--overrides", "--mod", "--mods-only", "--fact")
def show(
    choices: Choices,
    place: Annotated[
        str | None,
        Argument(metavar="[PLACE]", help="Such as enemies, enemies[rusher] or enemies[rusher].maxHp."),
    ] = None,
    where: options.Where = None,
    columns: Annotated[list[str] | None, Option(metavar="KEY,KEY", help="Show only these, in this order.")] = None,
    sort: Annotated[
        list[str] | None, Option(metavar="KEY", help="Sort by this column; -KEY puts the largest first.")
    ] = None,
    format: Annotated[ListingFormat, Option(help="How to show it.")] = ListingFormat.TEXT,
    output: options.Output = None,
) -> None:
    """Show a table's entries side by side, one entry, or what a number can be. With no place, the tables."""
    if place is None:
        options.refuse({"--where": where, "--columns": columns, "--sort": sort}, "without a table")
    conditions = parse_conditions(where or ())
    project = open_project(choices).with_files({})  # so that a range parses no file twice
    refuse_as_output(project, output)
    with progress("Reading"):
        validation = project.validate(with_hashes=False, looks_ahead=False)
    if errors := validation.report.new_errors:
        say(f"The data has {count(len(errors), 'error')}, so something may be missing here; run `gamedata check`.")
    if place is None:
        listing = viewing.tables(validation)
    else:
        with progress("Looking"):
            listing = viewing.view(
                place,
                project,
                validation,
                conditions,
                _names(columns),
                _names(sort),
                with_empty_columns=format is not ListingFormat.TEXT,
                with_range=format is not ListingFormat.CSV,
            )
    if format is ListingFormat.TEXT:
        emit_page(partial(render.as_text, listing), output)
    else:
        emit_bytes(render.as_csv(listing) if format is ListingFormat.CSV else render.as_objects(listing), output)


def _names(arguments: list[str] | None) -> list[str]:
    return [name.strip() for argument in arguments or () for name in argument.split(",") if name.strip()]
