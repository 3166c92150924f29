"""Finds the exported sheets, columns and rows in a workbook, wherever they were moved to, and reads their cells."""

import datetime
import re
from collections import Counter
from contextlib import suppress
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from python_calamine import CellError

from validator.engine.model.wording import code, listed, show
from validator.features.tables.sheet import baseline
from validator.features.tables.sheet.baseline import CHOICES_SHEET, WorkbookBase
from validator.features.tables.sheet.cells import (
    BadCell,
    Cell,
    is_placeholder,
    is_same_cell,
    label,
    to_cell,
    to_value,
    without_noise,
)
from validator.features.tables.sheet.edited import EditedSheet, SheetCell, SheetRow, cell_name, sheet_name
from validator.features.tables.sheet.layout import MARK_HEADER, BaseSheet, ColumnRole, letters, plain_header
from validator.features.tables.sheet.xlsx import Book, RawSheet, Uncomputed

_NOTE_SIGN = "//"  # a new row that begins with it is the designer's own
_TOTALS = ("total", "totals", "grand total", "sum", "average")
_OVER_ITS_COLUMN = r"^(?:SUM|AVERAGE|SUBTOTAL|COUNTA?)\((?:\d+,)?\$?{0}\$?\d+:\$?{0}\$?\d+\)$"
_DATES = (datetime.date, datetime.time, datetime.timedelta)


class EditedBook(NamedTuple):
    sheets: list[EditedSheet]
    problems: list[str]
    remarks: list[str]
    own_sheets: list[str]


def read_sheets(book: Book, base: WorkbookBase) -> EditedBook:
    """A sheet or a column that is gone is taken to be unchanged."""
    titles = {title.casefold(): title for title in book.titles}
    found = [titles.get(base_sheet.layout.name.casefold()) for base_sheet in base.sheets]
    others = [title for title in book.titles if title not in (*found, baseline.SHEET_NAME, CHOICES_SHEET)]
    reading = EditedBook(sheets=[], problems=[], remarks=[], own_sheets=others)
    unknown = {title: book.cells(title) for title in others} if None in found else {}
    for base_sheet, title in zip(base.sheets, found, strict=True):
        name = sheet_name(base_sheet.layout.name)
        renamed = [title] if title else [other for other, cells in unknown.items() if _looks_like(base_sheet, cells)]
        if len(renamed) > 1:
            reading.problems.append(f"{name}: this sheet is gone, and {listed(renamed)} could each be it; rename one")
        if len(renamed) != 1:
            reading.remarks.append(f"The sheet {name} is gone, and its data stays as it is.")
            reading.sheets.append(EditedSheet.untouched(base_sheet))
            continue
        if title is None:
            others.remove(renamed[0])
        cells = unknown.pop(renamed[0], None) or book.cells(renamed[0])
        reading.sheets.append(_SheetReader(base_sheet, renamed[0], cells, reading).read())
    return reading


def _looks_like(base_sheet: BaseSheet, cells: RawSheet) -> bool:
    """By its marks; or, if it has none of any sheet, by its header."""
    texts = {cell for row in cells.rows for cell in row if type(cell) is str}
    if base_sheet.marks and MARK_HEADER in texts:
        return not texts.isdisjoint(base_sheet.by_mark)
    return all(column.header in texts for column in base_sheet.layout.columns)


def _is_blank(cell: Any) -> bool:
    return cell is None or (type(cell) is str and not cell.strip())


def _is_note(cell: Any) -> bool:
    return type(cell) is str and cell.lstrip().startswith(_NOTE_SIGN)


class _SheetReader:
    def __init__(self, base_sheet: BaseSheet, title: str, cells: RawSheet, reading: EditedBook) -> None:
        self._base = base_sheet
        self._columns = base_sheet.layout.columns
        self._title = title
        self._is_turned = base_sheet.layout.is_turned
        self._cells = cells.turned() if self._is_turned else cells
        self._row_word, self._column_word = ("column", "row") if self._is_turned else ("row", "column")
        self._problems = reading.problems
        self._remarks = reading.remarks
        self._known = {plain_header(column.header): at for at, column in enumerate(self._columns)}
        self._known[plain_header(MARK_HEADER)] = len(self._columns)
        self._notes: list[SheetRow] = []
        self._spoilable: dict[int, dict[float, str]] = {}

    def read(self) -> EditedSheet:
        if self._is_turned and not self._mark_the_settings():
            return EditedSheet.untouched(self._base)
        top = self._header_row()
        if top is None:
            headers = listed([code(column.header) for column in self._columns], most=3)
            self._problems.append(f"{sheet_name(self._title)}: no row has the headers {headers}; put that row back")
            return EditedSheet.untouched(self._base)
        *positions, mark_at = self._positions(top)
        if positions[0] is None and mark_at is None:
            header = code(self._columns[0].header)
            self._problems.append(f"{sheet_name(self._title)}: the column {header} is gone; put it back")
            return EditedSheet.untouched(self._base)
        sheet = EditedSheet(self._base, self._title, positions)
        sheet.header_row, sheet.has_marks = top, mark_at is not None
        if not self._is_turned:
            self._require_none_above(top, sheet, mark_at)
        self._read_rows(top, sheet, mark_at)
        self._require_no_row_commented_out(sheet)
        self._account_for_columns(top, sheet, mark_at)
        sheet.extras += [f"the formula in {self._cell_name(*at)}" for at in list(self._cells.formulas)[:1]]
        return sheet

    def _cell_name(self, row: int, column: int) -> str:
        return cell_name(self._title, *self._base.layout.on_page(row, column))

    def _mark_the_settings(self) -> bool:
        """Their sheet has no hidden marks, as the values are those under the file's name. False if it is unclear."""
        rows, header, file = self._cells.rows, self._columns[0].header, self._base.rows[0][0]
        tops = (at for row in rows for at, cell in enumerate(row) if plain_header(cell) == plain_header(header))
        top = next(tops, None)
        keys, values = (
            [row for row in rows if top is not None and plain_header(row[top]) == plain_header(wanted)]
            for wanted in (header, file)
        )
        if len(rows) == len(keys) == 1:
            self._remarks.append(f"{sheet_name(self._title)} no longer has its values, so they stay as they are.")
            return False
        if top is None or len(values) != 1:
            self._problems.append(
                f"{sheet_name(self._title)}: the keys must be under {code(header)}, and just one column, "
                f"that of the values, under {code(label(file))}; put those headers back"
            )
            return False
        values[0][top] = file
        for row in rows:
            row.append(MARK_HEADER if row is keys[0] else self._base.marks[0] if row is values[0] else None)
        return True

    def _header_row(self) -> int | None:
        """The first that has most of the headers; or else the one that has the most, if that is the first one too."""
        best, most = None, 0
        for number, row in enumerate(self._cells.rows):
            found = {self._known.get(plain_header(cell)) for cell in row if type(cell) is str} - {None}
            if 2 * len(found) > len(self._known) and len(found) > 1:
                return number
            if len(found) > most and not found.isdisjoint((0, len(self._columns))):
                best, most = number, len(found)
        return best

    def _positions(self, top: int) -> list[int | None]:
        """Of each column, and then of the marks."""
        positions: list[int | None] = [None] * len(self._known)
        for position, cell in enumerate(self._cells.rows[top]):
            at = self._known.get(plain_header(cell)) if cell is not None else None
            if at is None:
                continue
            first = positions[at]
            if first is None:
                positions[at] = position
            elif any(row[first] != row[position] for row in self._cells.rows[top + 1 :]):
                here, there = (self._cell_name(top, one) for one in (position, first))
                self._problems.append(f"{here}: {there} has the header {code(cell)} too; give your own another name")
        return positions

    def _require_none_above(self, top: int, sheet: EditedSheet, mark_at: int | None) -> None:
        """Sorting can move the header down, and the rows above it would then seem to be deleted."""
        for number, row in enumerate(self._cells.rows[:top]):
            filled = [row[at] for at in sheet.positions if at is not None and not _is_blank(row[at])]
            is_marked = mark_at is not None and type(row[mark_at]) is str and row[mark_at] in self._base.by_mark
            if is_marked or (len(filled) > 1 and label(filled[0]) in self._exported_names):
                here = self._cell_name(number, sheet.positions[0] or 0)
                self._problems.append(f"{here}: this row is above the header; move row {top + 1} back to the top")
                return
        if not all(_is_blank(cell) for row in self._cells.rows[:top] for cell in row):
            sheet.extras.append(f"what is above the header of {sheet_name(self._title)}")

    def _read_rows(self, top: int, sheet: EditedSheet, mark_at: int | None) -> None:
        base_sheet, rows = self._base, self._cells.rows
        missing = [at for at, position in enumerate(sheet.positions) if position is None]
        mixed = [at for at, column in base_sheet.fields if {"number", "boolean"} <= column.form.types]
        pick = itemgetter(*(position or 0 for position in (*sheet.positions, mark_at)))
        for number in range(0 if self._is_turned else top + 1, len(rows)):
            *cells, mark = pick(rows[number])
            bases = base_sheet.by_mark.get(mark) if mark_at is not None and type(mark) is str else None
            exported = base_sheet.rows[bases[0]] if bases else None
            for at in mixed:
                if type(cells[at]) is bool:  # which would pass for an unchanged 0 or 1
                    cells[at] = to_cell(cells[at], self._columns[at].form)
            for at in missing:
                cells[at] = exported[at] if exported else None
            if exported is not None and cells == exported:  # as most are
                sheet.rows.append(SheetRow(sheet, number, exported, mark))
            elif self._is_data(number, cells, sheet, mark if bases else None):
                row = SheetRow(sheet, number, cells, mark if bases else None)
                if exported is None and (doubt := self._doubt_about(sheet, row)):
                    self._problems.append(f"{SheetCell(row, 0)}: {doubt}; if it is your own, begin it with //")
                    continue
                for at in range(len(cells)):
                    if exported is None or cells[at] != exported[at]:
                        cells[at] = self._canonical(sheet, row, at, exported[at] if exported else None)
                sheet.rows.append(row)

    def _is_data(self, number: int, cells: list[Any], sheet: EditedSheet, mark: Cell) -> bool:
        """A row that was cleared keeps its hidden mark, and may keep its measurements."""
        header = self._cells.rows[sheet.header_row]
        shown = [at for at, position in enumerate(sheet.positions) if position is not None]
        first = next((cell for cell in self._cells.rows[number] if not _is_blank(cell)), None)
        if number == sheet.header_row:
            return False
        if mark is None:
            is_note = _is_note(first) and label(cells[0]) not in self._exported_names
            is_note |= self._is_turned and first is not None
        else:
            exported = [self._base.rows[base] for base in self._base.by_mark[mark]]
            names = {0, sheet.layout.name_at or 0}
            is_note = any(_is_note(cells[at]) and not any(_is_note(old[at]) for old in exported) for at in names)
        is_empty = all(
            _is_blank(cells[at]) or self._columns[at].role in (ColumnRole.GATE, ColumnRole.FILE) for at in shown
        )
        if is_note:
            self._notes.append(SheetRow(sheet, number, cells, mark))
        if is_empty and mark is not None:
            sheet.has_cleared_rows = True
        elif is_note or (is_empty and first is not None):
            place = letters(number) if self._is_turned else number + 1
            sheet.extras.append(f"{self._row_word} {place} of {sheet_name(self._title)}")
        is_header = len(shown) > 1 and all(cells[at] == header[sheet.positions[at] or 0] for at in shown)
        return not (is_note or is_empty or is_header)

    def _require_no_row_commented_out(self, sheet: EditedSheet) -> None:
        """Typing `//` in front of an exported row could mean to remove it, or only to leave it as it is."""
        if not self._notes:
            return
        marks, names = {row.mark for row in sheet.rows}, {label(row.cells[0]) for row in sheet.rows}
        for note in self._notes:
            name = label(note.cells[0]).removeprefix(_NOTE_SIGN).strip()
            is_only_one_by_name = name in self._exported_names and name not in names
            if (note.mark is not None and note.mark not in marks) or (not sheet.has_marks and is_only_one_by_name):
                self._problems.append(
                    f"{SheetCell(note, 0)}: this row was exported, so {_NOTE_SIGN} cannot make it a note; "
                    f"take the {_NOTE_SIGN} away to keep it, or delete the row to remove it"
                )

    def _doubt_about(self, sheet: EditedSheet, row: SheetRow) -> str | None:
        """Why a row that was typed in may not be meant as data."""
        if _is_blank(row.cells[0]):
            return f"this row has no {code(self._columns[0].header)}"
        is_total = label(row.cells[0]).casefold().rstrip(":") in _TOTALS
        for position in sheet.positions:
            if position is not None and (formula := self._cells.formulas.get((row.number or 0, position))):
                is_total |= bool(re.search(_OVER_ITS_COLUMN.format(letters(position)), formula))
        is_exported = is_total and label(row.cells[0]) in self._exported_names
        return "this row looks like a total, and not like data" if is_total and not is_exported else None

    def _canonical(self, sheet: EditedSheet, row: SheetRow, at: int, exported: Cell) -> Cell:
        """The cell as an export would write what it means."""
        cell: Any = row.cells[at]
        column = self._columns[at]
        if column.role is ColumnRole.GATE:
            return cell if type(cell) in (str, int, float) else None
        try:
            self._require_plain(sheet, row, at)
            if is_same_cell(cell, exported):
                return exported
            if is_placeholder(cell) and any(cells[at] == cell for cells in self._base.rows):
                return str(cell)
            formula = self._cells.formulas.get((row.number or 0, sheet.positions[at] or 0))
            if formula is not None and type(cell) is float:
                cell = without_noise(cell, formula)
            return to_cell(to_value(cell, column.form), column.form)
        except BadCell as error:
            self._problems.append(f"{SheetCell(row, at)}: {error}")
            return exported

    def _require_plain(self, sheet: EditedSheet, row: SheetRow, at: int) -> None:
        cell: Any = row.cells[at]
        types = self._columns[at].form.types
        if isinstance(cell, CellError):
            raise BadCell(f"this is the error {cell.value}; correct the formula, or type the value")
        if isinstance(cell, Uncomputed):
            raise BadCell(cell.problem)
        if isinstance(cell, _DATES):
            kind = "Number" if "number" in types else "Text"
            raise BadCell(f"the spreadsheet made this a date or time, {cell}; format it as {kind}, and type it again")
        if cell is None and (row.number, sheet.positions[at]) in self._covered:
            raise BadCell("this cell is merged with another, so its own value is lost; unmerge them, and fill it in")
        if type(cell) in (int, float) and "number" not in types and (text := self._texts_by_number(at).get(cell)):
            raise BadCell(f"the spreadsheet made the number {label(cell)} of {show(text)}; type it after an apostrophe")

    def _texts_by_number(self, at: int) -> dict[float, str]:
        """The column's texts that a spreadsheet could spoil, such as `007`, under the number that each would be."""
        if at not in self._spoilable:
            self._spoilable[at] = {}
            for text in {cell for cells in self._base.rows if isinstance(cell := cells[at], str)}:
                with suppress(ValueError):
                    if label(float(text)) != text:
                        self._spoilable[at][float(text)] = text
        return self._spoilable[at]

    @cached_property
    def _exported_names(self) -> set[str]:
        """Those in the first column."""
        return {label(cells[0]) for cells in self._base.rows}

    @cached_property
    def _covered(self) -> set[tuple[int | None, int | None]]:
        """The cells that a merge hides."""
        height, width = len(self._cells.rows), len(self._cells.rows[0])
        return {
            (row, column)
            for start, end in self._cells.merged
            for row in range(start[0], min(end[0] + 1, height))
            for column in range(start[1], min(end[1] + 1, width))
            if (row, column) != start
        }

    def _account_for_columns(self, top: int, sheet: EditedSheet, mark_at: int | None) -> None:
        rows, name = self._cells.rows, sheet_name(self._title)
        others = (at for at in range(len(rows[top])) if at != mark_at and at not in sheet.positions)
        own = [at for at in others if not all(_is_blank(row[at]) for row in rows[top:])]
        gone = [at for at, _ in self._base.fields if sheet.positions[at] is None]
        for at in gone:
            self._require_not_renamed(top, sheet, at, own)
        if gone:
            headers = listed([code(self._columns[at].header) for at in gone], most=5)
            self._remarks.append(f"{name} no longer has {headers}, and those values stay as they are.")
        if own:
            places = {at: str(at + 1) if self._is_turned else letters(at) for at in own}
            words = [places[at] if _is_blank(rows[top][at]) else code(label(rows[top][at])) for at in own]
            columns = f"{self._column_word}{'s' if len(own) > 1 else ''} {listed(words, most=5)} of {name}"
            sheet.extras.append(f"the {columns}")
            self._remarks.append(f"Not imported: your own {columns}.")

    def _require_not_renamed(self, top: int, sheet: EditedSheet, at: int, own: list[int]) -> None:
        """A column under another header would be taken for the designer's own, and its changes would be lost."""
        base_sheet, rows = self._base, self._cells.rows
        exported = Counter(cells[at] for cells in base_sheet.rows)
        for position in own:
            cells = (rows[row.number][position] for row in sheet.rows if row.number is not None)
            found = Counter(cell for cell in cells if cell is None or type(cell) in (str, int, float, bool))
            shared = (found & exported).total() - min(found[None], exported[None])
            was_in_its_place = position == at and len(own) == sheet.positions.count(None)
            is_alike = shared and 2 * shared >= exported.total() - exported[None]
            is_changed = any(
                row.number is not None and not is_same_cell(rows[row.number][position], row.cells[at])
                for row in sheet.rows
            )
            if (is_alike or was_in_its_place) and is_changed:
                header, here = code(self._columns[at].header), self._cell_name(top, position)
                self._problems.append(
                    f"{here}: this looks like the {self._column_word} {header} under another header; "
                    f"call it {header} to import it, or else move it to a sheet of your own"
                )
                return
