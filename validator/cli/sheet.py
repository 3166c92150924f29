"""`gamedata sheet`."""

import os
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from validator.changes.drafts.draft import Draft
from validator.cli import options
from validator.cli.applying import Reword, changing_data
from validator.cli.opening import open_project, require_trust
from validator.cli.output import progress, say
from validator.engine.model.errors import ToolError
from validator.engine.model.wording import code, count, listed
from validator.features.tables.sheet.changes import Preference
from validator.features.tables.sheet.importing import import_into, what_would_be_lost
from validator.features.tables.sheet.xlsx import Book
from validator.project.outputs import refuse_as_output
from validator.project.setup import Choices
from validator.project.writing import FileChange, write_atomically, write_together

sheet = Typer(help="Edit tables in a spreadsheet, and bring the changes back.", no_args_is_help=True)

Workbook = Annotated[str, Argument(metavar="FILE.xlsx", help="The workbook.")]


@sheet.command("export")
@options.choosing("--data", "--contract", "--overrides", "--mod", "--fact")
def export(
    choices: Choices,
    file: Workbook,
    tables: Annotated[
        list[str] | None, Argument(metavar="[TABLE]...", help="Tables, or files of settings. Default: all.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace the file even if work in it would be lost.")] = False,
) -> None:
    """Write a workbook with a sheet for each table or file of settings, and one for each list of records in it."""
    # xlsxwriter and these take 70 ms, which an import should not pay.
    from validator.features.tables.sheet.exporting import export_of  # noqa: PLC0415
    from validator.features.tables.sheet.writing import workbook_bytes  # noqa: PLC0415

    if not file.lower().endswith(".xlsx"):
        raise ToolError(f"{code(file)} does not end in .xlsx; name the workbook first, and then any tables")
    project = open_project(choices)
    require_trust(project)
    refuse_as_output(project, file)
    with progress("Exporting"):
        validation = project.validate(with_hashes=False, looks_ahead=False)
        laid_out = export_of(project.contract, validation, tables or ())
        has_content = os.path.isfile(file) and os.path.getsize(file) > 0
        old = _replaceable(file, Draft(project, validation)) if has_content and not force else None
        content = workbook_bytes(laid_out, validation.index)
    if old is None:
        write_atomically(file, content)
    else:
        write_together([FileChange(file, before=old, after=content)], project.setup)
    if errors := validation.report.new_errors:
        say(f"The data has {count(len(errors), 'error')}, so something may be missing here; run `gamedata check`.")
    for table, holder in laid_out.left_out.items():
        say(f"The entries of {code(table)} are the rows of {holder}, so it has no sheet of its own.")
    sheets = laid_out.baseline.sheets
    size = f"{count(sum(len(one.rows) for one in sheets), 'row')} on {count(len(sheets), 'sheet')}"
    say(f"{file}, with {size}. `gamedata sheet import` brings back what you change there.", "Wrote ", "passed")


def _replaceable(file: str, draft: Draft) -> bytes:
    """Returns what the file holds, if nothing in it is anyone's work."""
    try:
        book = Book(file)
        has_changes, own = what_would_be_lost(draft, book)
    except ToolError as error:
        cause = str(error).partition("; ")[0]
        raise ToolError(f"{cause}, so it was left alone; choose another name, or replace it with --force") from None
    if has_changes:
        loss = f"{file} has changes that are not in the data. Import it first, or choose another name"
    elif own:
        loss = f"{file} would lose {listed(own, most=4)}. Choose another name"
    else:
        return book.raw
    say(f"{loss}; --force replaces it anyway.", "Nothing was written: ", "error")
    raise Exit(1)


@sheet.command("import")
@changing_data
def import_(
    draft: Draft,
    file: Workbook,
    prefer: Annotated[
        Preference | None, Option(help="Who wins where the workbook and the data have both changed.")
    ] = None,
    changed_contract: Annotated[
        bool, Option("--changed-contract", help="Import although the contract has changed since the export.")
    ] = False,
) -> Reword:
    """Apply what changed in a workbook since its export, if the result has no new error."""
    return import_into(draft, Book(file), prefer, is_any_contract=changed_contract)
