"""Names the cell that holds the value which an error is about."""

from collections.abc import Hashable
from functools import cached_property

from validator.engine.check.run import Validation
from validator.engine.data.value import Value
from validator.engine.model.findings import Finding
from validator.engine.model.values import Steps
from validator.engine.model.wording import code
from validator.features.tables.sheet.cells import is_same_cell, label
from validator.features.tables.sheet.pages import EditedSheet, SheetRow, sheet_name


def with_cells(pages: list[EditedSheet], errors: list[Finding], after: Validation) -> list[Finding]:
    """An error in what the workbook does not show stays as it is."""
    finder = _Finder(pages, after)
    return [finder.reworded(error) for error in errors]


class _Finder:
    def __init__(self, pages: list[EditedSheet], after: Validation) -> None:
        self._pages = pages
        self._after = after
        self._documents = {document.source.path: document for document in after.dataset.written}
        self._equal: dict[tuple[SheetRow, int], dict[Hashable, SheetRow]] = {}

    @cached_property
    def _entries(self) -> dict[tuple[str, str], list[tuple[int, SheetRow]]]:
        rows: dict[tuple[str, str], list[tuple[int, SheetRow]]] = {}
        for number, page in enumerate(self._pages):
            table = self._after.index.settings[page.sheet.layout.table]
            for row in page.rows if page.sheet.layout.outer is None else ():
                if not row.is_gone:
                    rows.setdefault((table.name, str(table.canonical(label(row.cells[0])))), []).append((number, row))
        return rows

    def reworded(self, error: Finding) -> Finding:
        document = self._documents.get(error.at.path)
        if document is None or not document.source.has_data:
            return error
        place = Value.root(document).descend(error.at.steps)
        record: Value | None = place
        while record is not None:
            for own in record.own_ids:
                if rows := self._entries.get((own.key.table, str(own.key.id))):
                    number, row = max(rows, key=lambda found: found[1].is_touched)
                    return self._within(number, row, record, place.steps[len(record.steps) :], error)
            record = record.parent
        return error

    def _within(self, number: int, row: SheetRow, record: Value, steps: Steps, error: Finding) -> Finding:
        page = self._pages[number]
        for inner, other in enumerate(self._pages):
            keys = other.sheet.layout.keys
            if other.sheet.layout.outer != number:
                continue
            if steps[: len(keys)] == keys and len(steps) > len(keys):
                element = record.descend(steps[: len(keys) + 1])
                if found := self._row_of(inner, row, element):
                    return self._within(inner, found, element, steps[len(keys) + 1 :], error)
            elif steps == keys or (steps == keys[:-1] and code(keys[-1]) in error.message):
                help = f"this list's rows are those of {code(row.name)} in {sheet_name(other.title)}"
                error = error._replace(help=f"{error.help}; {help}" if error.help else help)
        holding = [at for at, column in page.sheet.fields if steps[: len(column.keys)] == column.keys]
        inside = [(at, column.keys) for at, column in page.sheet.fields if column.keys[: len(steps)] == steps]
        named = [at for at, keys in inside if len(keys) > len(steps) and code(keys[len(steps)]) in error.message]
        filled = [at for at, _ in inside if steps and row.cells[at] is not None]
        at = next(iter((*holding, *named, *filled)), None)
        return error._replace(message=f"{page.cell_name(row, at)}: {error.message}")

    def _row_of(self, number: int, owner: SheetRow, element: Value) -> SheetRow | None:
        """The one that is most like it, and of equals the one that was changed."""
        sheet = self._pages[number].sheet
        if (owner, number) not in self._equal:
            rows = sorted(owner.lists.get(number, ()), key=lambda row: row.is_touched)
            self._equal[owner, number] = {
                tuple(row.cells[at] for at, _ in sheet.fields): row for row in rows if not row.is_gone
            }
        equal = self._equal[owner, number]
        cells = sheet.field_cells(element.value)

        def likeness(row: SheetRow) -> int:
            return sum(is_same_cell(row.cells[at], cell) for (at, _), cell in zip(sheet.fields, cells, strict=True))

        return equal.get(tuple(cells)) or max(reversed(equal.values()), key=likeness, default=None)
