"""Writes an export as an .xlsx file. Text is only ever written as text."""

import io
from collections.abc import Iterable
from typing import Any

from xlsxwriter import Workbook

from validator.engine.data.index import Index
from validator.engine.model.values import Json
from validator.engine.model.wording import printable, shorten
from validator.features.tables.sheet import baseline
from validator.features.tables.sheet.baseline import CHOICES_SHEET
from validator.features.tables.sheet.cells import Cell, to_cell
from validator.features.tables.sheet.exporting import Export
from validator.features.tables.sheet.filling import FilledColumn
from validator.features.tables.sheet.layout import MARK_HEADER, BaseSheet, ColumnRole, SheetLayout, full_name, letters
from validator.features.tables.sheet.settings import formula_names
from validator.report.page import cells as width_of

_SPARE_ROWS = 1000  # below the last row, in which what is typed is checked too
_SPARE_IDS = 20  # rows below a table's last that a drop-down of its ids shows too
_ROWS_MEASURED = 500  # for a column's width
_NARROWEST, _WIDEST = 8, 50
_BOLD = 1.1  # times as wide as the digit that a column's width is counted in
_MARGIN = 3  # characters
_HEADER_HEIGHT = 33  # points: two lines, so that the filter's button does not cover the key
_LONGEST_NOTE, _NOTE_LINE, _NOTE_WIDTH, _NOTE_LINE_HEIGHT = 2000, 48, 320, 17  # characters twice, and then pixels
_LONGEST_UNIT = 24

_DARK, _LIGHT, _SETTINGS = "#24435F", "#A9C0D6", "#C98A2B"
_STYLES: dict[str, dict[str, Json]] = {
    "cell": {"valign": "top", "align": "left", "indent": 1},
    "right": {"align": "right"},
    "text": {"num_format": "@"},  # so that 007 and 1-2 stay as they are typed
    "truth": {"num_format": '"TRUE";"TRUE";"FALSE"'},  # or LibreOffice shows 1 and 0
    "lines": {"text_wrap": True},
    "name": {"bold": True},
    "aside": {"font_color": "#555C66", "bg_color": "#EEF0F3", "italic": True},
    "breach": {"font_color": "#B00020", "bg_color": "#FDE3E6", "bold": True},
    "inherited": {"font_color": "#7A8594", "italic": True},
    "header": {"bold": True, "font_color": "#FFFFFF", "bg_color": _DARK, "text_wrap": True, "num_format": "@"},
    "aside header": {"bg_color": "#6B7480", "italic": True},
}


def workbook_bytes(export: Export, index: Index) -> bytes:
    stream = io.BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        _WorkbookWriter(book, export, index).write()
    return stream.getvalue()


class _WorkbookWriter:
    def __init__(self, book: Any, export: Export, index: Index) -> None:
        self._book = book
        self._export = export
        self._index = index
        self._formats: dict[tuple[str, ...], Any] = {}
        self._pages = [book.add_worksheet(sheet.layout.name) for sheet in export.baseline.sheets]
        self._choices = book.add_worksheet(CHOICES_SHEET)
        self._ranges: dict[tuple[Cell, ...], str] = {}
        self._notes: list[int] = []
        self._names = formula_names(export.baseline.sheets)

    def write(self) -> None:
        for page, sheet, filled in zip(self._pages, self._export.baseline.sheets, self._export.filled, strict=True):
            (self._write_settings if sheet.layout.is_turned else self._write_sheet)(page, sheet, filled)
            page.fit_to_pages(1, 0)
            page.repeat_rows(0)
            page.set_header("&L&A&R&P")
        memory = self._book.add_worksheet(baseline.SHEET_NAME)
        for row, text in enumerate(baseline.as_cells(self._export.baseline._replace(notes=self._notes))):
            memory.write_string(row, 0, text)
        for page in (self._choices, memory):
            page.hide()
            page.protect()  # from a Replace All

    def _write_settings(self, page: Any, sheet: BaseSheet, filled: list[FilledColumn]) -> None:
        for at, one in enumerate(filled):
            styles = _styles_of(one, is_name=False)
            key_styles = ["cell", "aside" if "aside" in styles else "name"]
            if at == 0:
                styles, key_styles = ("cell", "right", "header"), ["cell", "header"]
            key = one.column.header.replace("\n", " ")
            page.write_string(at, 0, key, self._format(*key_styles, after=_unit_of(one)))
            page.write_blank(at, 1, None, self._format(*styles))
            self._write_cells(page, sheet.layout, at, one, styles)
            self._write_note(page, sheet.layout, at, one)
            if rule := self._validation(sheet, one):
                page.data_validation(at, 1, at, 1, rule)
            if name := self._names.get((sheet.layout.name, at)):
                self._book.define_name(name, f"='{sheet.layout.name}'!$B${at + 1}")
        page.set_column(0, 0, _width(one.column.header.replace("\n", " ") + _unit_of(one) for one in filled))
        page.set_column(1, 1, _width(one.cells[0] for one in filled))
        page.freeze_panes(1, 0)
        page.set_tab_color(_SETTINGS)

    def _write_sheet(self, page: Any, sheet: BaseSheet, filled: list[FilledColumn]) -> None:
        for at, one in enumerate(filled):
            styles = _styles_of(one, is_name=at == sheet.layout.name_at)
            sample = one.cells[:: len(one.cells) // _ROWS_MEASURED + 1]
            page.set_column(at, at, _width([one.column.header + _unit_of(one), *sample]), self._format(*styles))
            header = ["header", "aside header"] if "aside" in styles else ["header"]
            page.write_string(0, at, one.column.header, self._format(*styles, *header, after=_unit_of(one)))
            self._write_note(page, sheet.layout, at, one)
            self._write_cells(page, sheet.layout, at, one, styles)
            if rule := self._validation(sheet, one):
                page.data_validation(1, at, min(len(sheet.rows) + _SPARE_ROWS, page.xls_rowmax - 1), at, rule)
        last = len(filled)
        page.set_column(last, last, None, self._format("text"), {"hidden": True})
        for row, mark in enumerate([MARK_HEADER, *sheet.marks]):
            page.write_string(row, last, mark)
        page.set_row(0, _HEADER_HEIGHT)
        page.autofilter(0, 0, len(sheet.rows), last)  # with the marks, so that sorting moves them too
        page.freeze_panes(1, (sheet.layout.name_at or 0) + 1)
        page.ignore_errors({"number_stored_as_text": f"A1:{letters(last)}{page.xls_rowmax}"})
        page.set_tab_color(_DARK if sheet.layout.outer is None else _LIGHT)
        page.set_landscape()
        if sheet.rows:  # a line between entries, which stays right however the rows are sorted
            line = self._book.add_format({"bottom": 1, "bottom_color": _LIGHT})
            rule = {"type": "formula", "criteria": "=$A2<>$A3", "format": line}
            page.conditional_format(1, 0, len(sheet.rows), last - 1, rule)

    def _write_cells(
        self, page: Any, layout: SheetLayout, at: int, filled: FilledColumn, styles: tuple[str, ...]
    ) -> None:
        usual, marked = self._format(*styles), filled.inherited | filled.breaches
        for row, cell in enumerate(filled.cells):
            if cell is None:
                continue
            place, format = layout.on_page(row + 1, at), usual
            if row in marked:
                format = self._format(*styles, "breach" if row in filled.breaches else "inherited")
            if isinstance(cell, str):
                if "text" not in styles or "\n" in cell:
                    extra = ["breach"] if row in filled.breaches else ["lines"] if "\n" in cell else []
                    format = self._format(*styles, "text", *extra)
                page.write_string(*place, cell, format)
            elif isinstance(cell, bool):
                page.write_boolean(*place, cell, format)
            else:
                page.write_number(*place, cell, format)

    def _write_note(self, page: Any, layout: SheetLayout, at: int, filled: FilledColumn) -> None:
        note = filled.guide.note + ("\nA grey value is inherited." if filled.inherited else "")
        if name := self._names.get((layout.name, at)):
            note += f"\nIn a formula: {name}"
        lines = [printable(line) for line in shorten(note.strip(), _LONGEST_NOTE).splitlines()]
        if lines:
            height = _NOTE_LINE_HEIGHT * sum(1 + len(line) // _NOTE_LINE for line in lines) + _NOTE_LINE_HEIGHT
            text = "\n".join(lines).replace("<r>", "<r >")  # which xlsxwriter would take for its own markup
            self._notes.append(baseline.note_checksum(text))
            page.write_comment(*layout.on_page(0, at), text, {"width": _NOTE_WIDTH, "height": height, "font_size": 9})

    def _format(self, *styles: str, after: str = "") -> Any:
        """`after` is shown behind a cell's text without being a part of it, so a header stays a plain key."""
        if (*styles, after) not in self._formats:
            properties = {name: value for style in styles for name, value in _STYLES[style].items()}
            if after:
                properties["num_format"] = f'@"{after}"'
            self._formats[*styles, after] = self._book.add_format(properties)
        return self._formats[*styles, after]

    def _validation(self, sheet: BaseSheet, filled: FilledColumn) -> dict[str, Json] | None:
        column, guide = filled.column, filled.guide
        if column.role is ColumnRole.GATE:
            return {"validate": "custom", "value": "=FALSE", "error_message": "This is measured, and is read-only."}
        if column.role is ColumnRole.OWNER and sheet.layout.outer is not None:
            outer = self._export.baseline.sheets[sheet.layout.outer]
            if outer.layout.outer is None and not outer.layout.is_turned:
                return _drop_down(_ids_on(outer), is_strict=False)
            names = [full_name(outer.layout, row) for row in outer.rows]
            return _drop_down(self._range_of(list(names)), is_strict=False) if names else None
        if guide.options:
            return _drop_down(self._range_of([to_cell(one, column.form) for one in guide.options]), is_strict=True)
        if guide.words:
            return _drop_down(self._range_of([to_cell(word, column.form) for word in guide.words]), is_strict=False)
        if column.refers_to and not column.form.elements:
            source = self._ids_for(filled)
            return _drop_down(source, is_strict=False) if source else None
        return None if _has_long_numbers(filled) else guide.limits

    def _ids_for(self, filled: FilledColumn) -> str | None:
        """The table's own column if that is all of them, since it then shows new and renamed entries too."""
        index, tables = self._index, filled.column.refers_to
        others = [*filled.guide.no_targets, *(id for name in tables for id in index.outside[name].as_written.values())]
        for sheet in self._export.baseline.sheets:
            is_its_sheet = sheet.layout.outer is None and tables == (sheet.layout.table,) and not others
            if is_its_sheet and len(sheet.rows) == index.count(tables[0]):
                return _ids_on(sheet)
        ids = [entry.definition.value for name in tables for entry in index.entries(name)]
        ids.sort(key=lambda id: (isinstance(id, str), id))
        cells = [to_cell(id, filled.column.form) for id in (*ids, *others)]
        return self._range_of(cells) if cells else None

    def _range_of(self, cells: list[Cell]) -> str:
        """In cells of their own, where no text can be read as a formula, and no comma splits one."""
        choices = tuple(dict.fromkeys(cell for cell in cells if cell is not None))[: self._choices.xls_rowmax]
        if choices not in self._ranges:
            at = len(self._ranges)
            for row, cell in enumerate(choices):
                (self._choices.write_string if isinstance(cell, str) else self._choices.write)(row, at, cell)
            self._ranges[choices] = f"='{CHOICES_SHEET}'!${letters(at)}$1:${letters(at)}${max(len(choices), 1)}"
        return self._ranges[choices]


def _has_long_numbers(filled: FilledColumn) -> bool:
    """Then all of a column of numbers is text, or one that is typed in would lose its last digits."""
    return str in map(type, filled.cells)


def _ids_on(sheet: BaseSheet) -> str:
    return f"='{sheet.layout.name}'!$A$2:$A${len(sheet.rows) + 1 + _SPARE_IDS}"


def _drop_down(source: str, is_strict: bool) -> dict[str, Json]:
    """A reference may be right without being listed: to an alias, or to an entry that is not typed in yet."""
    message = "Choose one from the list." if is_strict else "This is not in the list."
    kind = "stop" if is_strict else "warning"
    return {"validate": "list", "source": source, "error_type": kind, "error_message": message}


def _styles_of(filled: FilledColumn, is_name: bool) -> tuple[str, ...]:
    role, types = filled.column.role, filled.column.form.types - {"null"}
    styles = ["cell"]
    if types == {"boolean"}:
        styles.append("truth")
    elif types == {"number"}:
        styles += ["right", "text"] if role is not ColumnRole.GATE and _has_long_numbers(filled) else ["right"]
    elif not types & {"number", "boolean"}:
        styles.append("text")
    if role in (ColumnRole.GATE, ColumnRole.FILE, ColumnRole.NUMBER):
        styles.append("aside")
    elif is_name:
        styles.append("name")
    return tuple(styles)


def _unit_of(filled: FilledColumn) -> str:
    """A double quote would end the text of a number format."""
    unit = shorten(printable(filled.guide.unit or ""), _LONGEST_UNIT).replace('"', "''")
    return f" ({unit})" if unit else ""


def _width(cells: Iterable[Cell]) -> float:
    widest = max(width_of(line) for cell in cells if cell is not None for line in str(cell).split("\n"))
    return min(max(_NARROWEST, widest * _BOLD + _MARGIN), _WIDEST)
