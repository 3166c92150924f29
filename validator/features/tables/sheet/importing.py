"""An import: compares the export, the workbook now and the data now, and fills a draft with what is to change."""

from collections.abc import Callable
from functools import cached_property

from validator.changes.drafts.draft import Draft
from validator.changes.drafts.files import Refusals
from validator.changes.merging import holding
from validator.changes.places import require_read
from validator.changes.renaming import RefusedRename
from validator.engine.check.run import Validation
from validator.engine.data.value import Value
from validator.engine.model.errors import Refusal, ToolError
from validator.engine.model.findings import Finding
from validator.engine.model.values import Steps
from validator.engine.model.wording import code, count, listed
from validator.features.tables.sheet.baseline import IdChange, WorkbookBase, fingerprint, note_checksum
from validator.features.tables.sheet.cells import label
from validator.features.tables.sheet.changes import Preference, WorkbookMerge
from validator.features.tables.sheet.edited import EditedSheet, SheetCell, SheetRow, cell_name, sheet_name
from validator.features.tables.sheet.last_import import (
    LastImport,
    as_imported,
    data_digest,
    find_last_import,
    keep_last_import,
)
from validator.features.tables.sheet.matching import match
from validator.features.tables.sheet.reading import EditedBook, read_sheets
from validator.features.tables.sheet.records import Records
from validator.features.tables.sheet.xlsx import Book, Position


def import_into(
    draft: Draft, book: Book, preferred: Preference | None, is_any_contract: bool
) -> Callable[[list[Finding], Validation], list[Finding]]:
    """Returns what names the cells that the result's errors are in."""
    _require_same_setting(draft, book, is_any_contract)
    base, reading = _compare(draft, book)
    if reading.problems:
        raise Refusals(reading.problems, f"the workbook has {count(len(reading.problems), 'problem')}")
    draft.remarks |= dict.fromkeys(reading.remarks)
    imported = as_imported(reading.sheets)  # before the merge gives them today's keys
    changes = WorkbookMerge(draft, reading.sheets, base.renames, book.baseline, preferred).make()
    if changes.problems or changes.conflicts:
        raise Refusals([*changes.problems, *changes.conflicts], _summary(changes, preferred))
    try:
        draft.rewrites()
    except RefusedRename as refusal:
        raise Refusal(f"{changes.renamed_in[refusal.key]}: {refusal}") from None

    def remember(after: Validation) -> None:
        for sheet, kept in zip(reading.sheets, imported, strict=True):
            kept.files = [] if sheet.outer else [row.file for row in sheet.in_order_of_data(sheet.rows)]
        last = LastImport(data_digest(after), base._replace(sheets=imported, renames=changes.todays.id_changes))
        try:
            keep_last_import(book.path, draft.project, last)
        except ToolError as error:
            draft.remarks[f"Export again before you change the same cells again, because {error}."] = None

    draft.afterwards.append(remember)
    draft.name_of = changes.name_of
    return lambda errors, after: list(map(_CellFinder(reading.sheets, changes.records, after).reworded, errors))


def what_would_be_lost(draft: Draft, book: Book) -> tuple[bool, list[str]]:
    """If the workbook were replaced: whether it has changes that are not in the data, and the designer's own things."""
    base, reading = _compare(draft, book)
    has_changes = bool(reading.problems)
    if not has_changes and any(row.is_touched for sheet in reading.sheets for row in sheet.rows):
        has_changes = not _is_in_the_data(draft, reading.sheets, base.renames, book.baseline)
    own = [f"the sheet {sheet_name(title)}" for title in reading.own_sheets]
    for sheet in (sheet for sheet in reading.sheets if sheet.title in book.titles):
        own += sheet.extras + [f"the note on {cell_name(sheet.title, *at)}" for at in _own_notes(book, sheet)[:1]]
        if book.has_drawings(sheet.title):
            own.append(f"the chart, picture or text box on {sheet_name(sheet.title)}")
    return has_changes, own


def _own_notes(book: Book, sheet: EditedSheet) -> list[Position]:
    """Those that the designer wrote or changed. Of a workbook in format 1, only the place tells."""
    if exported := set(book.baseline.notes):
        return [at for at, text in book.comments(sheet.title) if note_checksum(text) not in exported]
    headers = {sheet.layout.on_page(sheet.header_row, at) for at in sheet.positions if at is not None}
    return [at for at, _ in book.comments(sheet.title) if at not in headers]


def _require_same_setting(draft: Draft, book: Book, is_any_contract: bool) -> None:
    export, contract = book.baseline, draft.project.contract
    if gone := [table for table in export.tables if table not in contract.tables]:
        raise ToolError(f"{book.path} was exported with another contract: {contract.name} has no {listed(gone, 'or')}")
    if not is_any_contract and fingerprint(contract, export) != export.contract:
        raise ToolError(
            f"the contract has changed since {book.path} was exported; export another workbook, "
            "or add --changed-contract if its columns still mean the same, or `x-was` gives their new units"
        )
    if export.mods != list(draft.validation.report.mods):
        mods = f"the mods {listed(export.mods)}, in that order" if export.mods else "no mods"
        raise ToolError(f"{book.path} was exported with {mods}; import it with the same")
    require_read(contract, draft.validation, export.tables)


def _compare(draft: Draft, book: Book) -> tuple[WorkbookBase, EditedBook]:
    """Reads the workbook, and matches its rows with the export or the last import, which it also returns."""
    base = book.baseline
    last = find_last_import(book.path, draft.project, base)
    if last and _still_holds(last, draft, base):
        base = last.base
    reading = read_sheets(book, base)
    return base, reading._replace(problems=reading.problems or match(reading.sheets))


def _still_holds(last: LastImport, draft: Draft, export: WorkbookBase) -> bool:
    """Whether the data has all that was imported. It does not after an undo, or on another branch."""
    if last.data == data_digest(draft.validation):
        return True
    sheets = [EditedSheet.untouched(*pair) for pair in zip(export.sheets, last.base.sheets, strict=True)]
    return not match(sheets) and _is_in_the_data(draft, sheets, last.base.renames, export)


def _is_in_the_data(draft: Draft, sheets: list[EditedSheet], renames: list[IdChange], export: WorkbookBase) -> bool:
    if not set(export.tables) <= draft.project.contract.tables.keys():
        return False
    return WorkbookMerge(Draft(draft.project, draft.validation), sheets, renames, export).make().is_empty


def _summary(changes: WorkbookMerge, preferred: Preference | None) -> str:
    if changes.problems:
        return f"the workbook has {count(len(changes.problems) + len(changes.conflicts), 'problem')}"
    total = f"the workbook has {count(len(changes.conflicts), 'conflict')} with the data"
    if preferred:
        return f"{total} that it cannot win; undo those changes, and make them in the data"
    return f"{total}; `--prefer workbook` or `--prefer data` settles all of them one way"


class _CellFinder:
    """Names the cell that an error is about. One in what the workbook does not show stays as it is."""

    def __init__(self, sheets: list[EditedSheet], records: Records, after: Validation) -> None:
        self._tables = [sheet for sheet in sheets if sheet.outer is None and not sheet.layout.is_of_settings]
        self._settings = {sheet.layout.table: sheet.rows[0] for sheet in sheets if sheet.layout.is_turned}
        self._records = records
        self._after = after
        self._documents = {document.source.path: document for document in after.dataset.written}
        self._shown: dict[SheetRow, Value] = {}

    @cached_property
    def _rows_by_id(self) -> dict[tuple[str, str], list[SheetRow]]:
        rows: dict[tuple[str, str], list[SheetRow]] = {}
        for sheet in self._tables:
            table = self._after.index.settings[sheet.layout.table]
            for row in sheet.in_order_of_data(sheet.rows):
                rows.setdefault((table.name, str(table.canonical(label(row.cells[0])))), []).append(row)
        return rows

    def reworded(self, error: Finding) -> Finding:
        document = self._documents.get(error.at.path)
        if document is None or not document.source.has_data:
            return error
        place = Value.root(document).descend(error.at.steps)
        # An error that points at a record, and has a key as its value, is that the record lacks the key.
        lacking = (error.value,) if isinstance(place.value, dict) and isinstance(error.value, str) else ()
        record: Value | None = place
        while record is not None:
            for own in record.own_ids:
                if rows := self._rows_by_id.get((own.key.table, str(own.key.id))):
                    row = max(rows, key=lambda row: row.is_touched)
                    return self._in_row(error, row, record, (*place.steps[len(record.steps) :], *lacking))
            record = record.parent
        if document.name in self._settings and place.subject.nearest_entry is None:
            return self._in_row(error, self._settings[document.name], Value.root(document), (*place.steps, *lacking))
        return error

    def _in_row(self, error: Finding, row: SheetRow, record: Value, steps: Steps) -> Finding:
        if row not in self._shown:
            self._shown[row] = holding(record, self._records.shown(row, like=record.value))
        return _with_cell(error, *self._records.find(row, self._shown[row], record, steps))


def _with_cell(error: Finding, row: SheetRow, steps: Steps) -> Finding:
    for inner in row.sheet.inner:
        if steps == inner.layout.keys:
            help = f"this list's rows are those of {code(row.name)} in {sheet_name(inner.title)}"
            error = error._replace(help=f"{error.help}; {help}" if error.help else help)
    fields = row.sheet.exported.fields
    around = [at for at, column in fields if steps[: len(column.keys)] == column.keys]
    inside = [at for at, column in fields if steps and column.keys[: len(steps)] == steps]
    filled = [at for at in inside if row.cells[at] is not None]
    cell = SheetCell(row, next(iter(around or filled or inside), None))
    return error._replace(message=f"{cell}: {error.message}")
