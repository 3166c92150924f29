"""A CSV with a row for each key and a column for each language, as Godot and Unity write it.

Its data has the texts of each language by key. A text with plural forms is a list.
"""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from validator.engine.formats.flat import FlatFormat, FlatLayout, invalid_text, repeated_key
from validator.engine.formats.format import MAX_BYTES, Fault, Parsed, unparsed
from validator.engine.model.text import Span, rest_of_line
from validator.engine.model.values import Json, Steps
from validator.engine.model.wording import code, count
from validator.engine.texts.languages import has_form_of_code, spelling

CONTEXT_MARK = " ?context="  # in a file's data, it joins a key to its context: together they name one text
DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab"}  # in the order of Godot's numbers for them
_BEFORE_THE_HEADER = re.compile(r'(?:(?:"?sep=.|)[ ,;\t"]*+(?:\r\n?|\n))*+')  # Excel's hint, and empty rows
_LONGEST_HEADER = 100_000
_UNITY_HEADING = re.compile(r".*\(([^()]+)\)")
_NO_LANGUAGE = re.compile(r"|[_?#].*|Id|ID|(?i:(?:.*[ _])?(?:comments?|notes?|context|description|desc|type))")
_KEY_HEADINGS = ("key", "keys")
QUOTED = r' *+"(?:[^"]++|"")*+"'


class _CsvRow(NamedTuple):
    cells: list[str]
    start: int
    end: int


class CsvFormat(NamedTuple):
    source: str = "en"  # if the first column is headed by this language, the keys are its texts
    encoding: str | None = None

    def parse(self, raw: bytes) -> Parsed:
        return FlatFormat(self._parse_text, self.encoding).parse(raw)

    def _parse_text(self, text: str) -> Parsed:
        try:
            return _CsvParser(text, self.source).parsed()
        except _Unreadable as stop:
            return unparsed(stop.fault, text)


CSV_FORMAT = CsvFormat()


def header_start(text: str) -> int:
    before = _BEFORE_THE_HEADER.match(text)
    return before.end() if before else 0


def delimiter_in(text: str) -> str:
    header = re.sub(QUOTED, "", rest_of_line(text, header_start(text), _LONGEST_HEADER))
    return max(DELIMITERS, key=header.count)


def languages_in(text: str, source: str = CSV_FORMAT.source) -> list[str]:
    """As far as the first row tells, for a file that could not be read."""
    try:
        return _CsvParser(text, source).languages()
    except _Unreadable:
        return []


def _code_in_brackets(heading: str) -> str | None:
    """Unity heads a column `German(de)`."""
    found = _UNITY_HEADING.fullmatch(heading)
    return found[1] if found and has_form_of_code(found[1]) else None


class _Unreadable(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class _CsvLayout(FlatLayout):
    def __init__(self, characters: str, delimiter: str) -> None:
        super().__init__(characters)
        self.delimiter = delimiter
        self.columns: dict[str, int] = {}  # by language
        self.plural_column: int | None = None
        self.rows: dict[str, list[int]] = {}  # by key: where its row begins, and those of its further plural forms
        self._cell = re.compile(rf"(?:{QUOTED})?[^{delimiter}\r\n]*+")

    def cells(self, start: int) -> Iterator[Span]:
        """Of the row that begins here, with their quotes."""
        characters = self.text.characters
        while cell := self._cell.match(characters, start):
            yield Span(*cell.span())
            if not characters.startswith(self.delimiter, cell.end()):
                return
            start = cell.end() + 1

    def span(self, steps: Steps, is_key: bool = False) -> Span:
        if len(steps) < 2:
            return Span(0, 0)
        language, key, *form = steps
        wanted = 0 if is_key else self.columns[str(language)]
        row = int(form[0]) if form and not is_key else 0
        if wanted == 0 and row and self.plural_column:  # the plural of a key stands beside it
            wanted, row = self.plural_column, 0
        cells = self.cells(self.rows[str(key)][row])
        for column, cell in enumerate(cells):
            if column == wanted:
                return cell
        return self.span(steps, is_key=True)  # the row is too short

    def written(self, text: str, old: Span, is_key: bool) -> str:
        was_quoted = self.text.characters.startswith('"', old.start, old.end)
        needs_quotes = text.startswith(" ") or any(mark in text for mark in (self.delimiter, '"', "\r", "\n"))
        return '"' + text.replace('"', '""') + '"' if was_quoted or needs_quotes else text


class _CsvParser:
    """A mistake in one row costs only that row, unless it leaves unknown where the next one begins."""

    def __init__(self, text: str, source: str) -> None:
        self._text = text
        self._source = source
        self._layout = _CsvLayout(text, delimiter_in(text))
        self._faults: list[Fault] = []
        self._tolerated: list[Fault] = []
        self._cells: dict[str, list[list[str]]] = {}  # by key: its row, and those of its further plural forms

    def languages(self) -> list[str]:
        self._read_header(self._rows())
        return list(self._layout.columns)

    def parsed(self) -> Parsed:
        rows = self._rows()
        names = [name.lower() for name in self._read_header(rows)]
        context_column = names.index("?context") if "?context" in names else None
        plural_column = self._layout.plural_column = names.index("?plural") if "?plural" in names else None
        plural_key = None  # of the row that the next ones may give further forms of
        for row in rows:
            if self._is_remark(row):
                continue
            key = row.cells[0]
            if key and context_column and (context := "".join(row.cells[context_column : context_column + 1])):
                key += CONTEXT_MARK + context
            cells = row.cells if self._is_sound(row, key, len(names)) else [""] * len(names)
            if key:
                self._add(key, cells, row)
                plural_key = key if plural_column and cells[plural_column] else None
            elif plural_key:
                self._cells[plural_key].append(cells)
                self._layout.rows[plural_key].append(row.start)
        data = {language: self._column(column) for language, column in self._layout.columns.items()}
        return Parsed(
            layout=self._layout, data=data, has_data=True, faults=tuple(self._faults), tolerated=tuple(self._tolerated)
        )

    def _rows(self) -> Iterator[_CsvRow]:
        """But for those that are empty."""
        csv.field_size_limit(MAX_BYTES)
        stream = io.StringIO(self._text, newline="")
        start = stream.seek(header_start(self._text))
        for cells in csv.reader(stream, delimiter=self._layout.delimiter, skipinitialspace=True):
            if any(cells):
                if (
                    cells[0]
                    and self._text[start] == " "
                    and not self._text[start : stream.tell()].lstrip().startswith('"')
                ):
                    cells[0] = self._text[slice(*next(self._layout.cells(start)))]  # to the game, it is part of the key
                yield _CsvRow(cells=cells, start=start, end=stream.tell())
            start = stream.tell()

    @staticmethod
    def _is_remark(row: _CsvRow) -> bool:
        first = row.cells[0]
        return first.lower() == "?pluralrule" or (first.startswith(("#", "//")) and not any(row.cells[1:]))

    def _read_header(self, rows: Iterator[_CsvRow]) -> list[str]:
        """Returns the name of each column."""
        header = next(rows, None)
        if header is None:
            raise _Unreadable(invalid_text("the file is empty", "begin it with a row such as `keys,en,de`", Span(0, 0)))
        self._has_sound_quotes(header)
        names = [name.strip() for name in header.cells]
        spans, columns = list(self._layout.cells(header.start)), self._layout.columns
        if names[0].lower() not in _KEY_HEADINGS:
            for name, span in zip(names, spans, strict=False):
                if name.lower() in _KEY_HEADINGS:
                    message = "the keys are not in the first column"
                    raise _Unreadable(invalid_text(message, "move this column there", span))
        codes = [_code_in_brackets(name) for name in names]
        is_from_unity = names[0] == "Key" and any(codes)
        for column, (name, found) in enumerate(zip(names, codes, strict=True)):
            if column == 0 or _NO_LANGUAGE.fullmatch(name) or (is_from_unity and not found):
                continue
            language = found or name
            if language in columns:
                message = f"two columns are for {code(language)}"
                fault = invalid_text(message, "remove one of them, or begin its name with `_`", spans[column])
                self._faults.append(fault._replace(earlier=spans[columns[language]]))
            columns[language] = column
        if not columns:
            help = "make the first row one such as `keys,en,de`, split by commas, semicolons or tabs"
            raise _Unreadable(invalid_text("the first row names no language", help, spans[0]))
        if spelling(names[0]) == spelling(self._source) and spelling(names[0]) not in map(spelling, columns):
            self._layout.columns = {names[0]: 0, **columns}
        return names

    def _is_sound(self, row: _CsvRow, key: str, width: int) -> bool:
        steps = (next(iter(self._layout.columns)), key)
        if not self._has_sound_quotes(row, steps):
            return False
        if len(row.cells) == width:
            return True
        spans, mark = list(self._layout.cells(row.start)), DELIMITERS[self._layout.delimiter]
        message = f"this row has {count(len(row.cells), 'cell')}, but the first row has {width:,}"
        if len(row.cells) > width:
            help, span = f"put quotes around a text that has a {mark} in it, or remove the extra cell", spans[width]
        else:
            help = f"keep the {mark} before an empty cell, and put quotes around a text of several lines"
            span = spans[-1]
        self._faults.append(invalid_text(message, help, span, steps))
        return False

    def _has_sound_quotes(self, row: _CsvRow, steps: Steps = ()) -> bool:
        """The `csv` module reads on past a wrong quote, and so would give texts that nobody wrote."""
        text, delimiter = self._text, self._layout.delimiter
        if text.find('"', row.start, row.end) < 0:
            return True
        sound_cells = re.compile(rf'(?:(?:{QUOTED} *+|[^"{delimiter}\r\n]*+)(?:[{delimiter}\r\n]|\Z))*+')
        if sound_cells.fullmatch(text, row.start, row.end):
            return True
        for start, end in self._layout.cells(row.start):
            cell = text[start:end]
            quoted, first = re.match(QUOTED, cell), start + cell.find('"')
            at, has_lines = Span(first, first + 1), "\n" in cell or "\r" in cell
            rest = cell[quoted.end() :].strip(" ") if quoted else ""
            if (not quoted and cell.lstrip(" ").startswith('"')) or (rest and has_lines):
                help = 'end the cell with `"`, and write each quote inside it twice'
                raise _Unreadable(invalid_text("this quote is never closed", help, at, steps))
            help = "put quotes around the whole cell, and write each quote inside it twice"
            if rest:
                self._faults.append(invalid_text("this cell goes on after its closing quote", help, at, steps))
                return False
            if not quoted and cell.count('"') % 2:
                message = "this quote is never closed, so some games would take the next rows for a part of this cell"
                self._tolerated.append(invalid_text(message, help, at, steps))
        return True

    def _add(self, key: str, cells: list[str], row: _CsvRow) -> None:
        layout = self._layout
        if key in self._cells and (any(cells[1:]) or any(self._cells[key][0][1:])):  # a heading may come twice
            steps = (next(iter(layout.columns)), key)
            earlier = layout.span(steps, is_key=True)
            is_same = all(cells[column] == self._cells[key][0][column] for column in layout.columns.values())
            self._tolerated.append(repeated_key(key, steps, next(layout.cells(row.start)), earlier, is_same))
        self._cells[key], layout.rows[key] = [cells], [row.start]

    def _column(self, column: int) -> dict[str, Json]:
        if column == 0 and (plural := self._layout.plural_column):
            return {key: [row[0], row[plural]] if row[plural] else row[0] for key, [row, *_] in self._cells.items()}
        return {
            key: rows[0][column] if len(rows) == 1 else [cells[column] for cells in rows]
            for key, rows in self._cells.items()
        }
