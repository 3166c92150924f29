"""Names the cell that holds the value which an error is about."""

from functools import cached_property

from validator.changes.merging import holding
from validator.engine.check.run import Validation
from validator.engine.data.value import Value
from validator.engine.model.findings import Finding
from validator.engine.model.values import Steps
from validator.engine.model.wording import code
from validator.features.tables.sheet.cells import label
from validator.features.tables.sheet.edited import EditedSheet, SheetCell, SheetRow, sheet_name
from validator.features.tables.sheet.records import Records


def with_cells(sheets: list[EditedSheet], records: Records, errors: list[Finding], after: Validation) -> list[Finding]:
    """An error in what the workbook does not show stays as it is."""
    return list(map(_CellFinder(sheets, records, after).reworded, errors))


class _CellFinder:
    def __init__(self, sheets: list[EditedSheet], records: Records, after: Validation) -> None:
        self._tables = [sheet for sheet in sheets if sheet.outer is None]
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
                    if row not in self._shown:
                        self._shown[row] = holding(record, self._records.shown(row, like=record.value))
                    steps = (*place.steps[len(record.steps) :], *lacking)
                    return _with_cell(error, *self._records.find(row, self._shown[row], record, steps))
            record = record.parent
        return error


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
