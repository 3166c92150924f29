"""Changes a workbook as a designer would, through openpyxl."""

import os
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pytest

BOOK = "book.xlsx"
MARKS = "(row)"


class Tab:
    """One sheet, whose header is in row 1. A row goes by its number, or by its first cells."""

    def __init__(self, page):
        self.page = page

    @property
    def headers(self):
        return [cell.value for cell in self.page[1]]

    @property
    def rows(self):
        return [list(row) for row in self.page.iter_rows(min_row=2, values_only=True)]

    def number(self, name):
        if isinstance(name, int):
            return name
        start = list(name) if isinstance(name, tuple) else [name]
        return next(number for number, row in enumerate(self.rows, 2) if row[: len(start)] == start)

    def column(self, header):
        return self.headers.index(header) + 1

    def cell(self, name, header):
        return self.page.cell(self.number(name), self.column(header))

    def set(self, name, values):
        number = self.number(name)
        for header, value in values.items():
            self.cell(number, header).value = value
        return number

    def type_row(self, values, at=None):
        """Only in the visible cells."""
        if at:
            self.page.insert_rows(at)
        return self.set(at or self.page.max_row + 1, values)

    def copy(self, name, values, at=None):
        row = self.rows[self.number(name) - 2]
        return self.type_row(dict(zip(self.headers, row, strict=True)) | values, at)

    def delete(self, name):
        self.page.delete_rows(self.number(name))

    def reorder(self, order, with_marks=True):
        """`order` is given the rows, and returns them as they should be."""
        for number, row in enumerate(order(self.rows), 2):
            for column, (header, value) in enumerate(zip(self.headers, row, strict=True), 1):
                if with_marks or header != MARKS:
                    self.page.cell(number, column).value = value


@contextmanager
def opened(*names, path=BOOK):
    """Gives the workbook, or its sheets of these names, and saves it afterwards."""
    book = openpyxl.load_workbook(path)
    tabs = [Tab(book[name]) for name in names]
    yield book if not names else tabs[0] if len(tabs) == 1 else tabs
    book.save(path)


def change(name, row, values):
    with opened(name) as tab:
        tab.set(row, values)


def look(name):
    return Tab(openpyxl.load_workbook(BOOK)[name])


def files(*folders):
    paths = (path for folder in folders or ["data"] for path in Path(folder).rglob("*") if path.is_file())
    return {path.as_posix(): path.read_bytes() for path in paths}


def refused(sheet, *words, code=1, options=""):
    before = files()
    result = sheet(f"import {options}")
    said = " ".join((result.out + result.err).split())
    assert (result.code, [word for word in words if word not in said]) == (code, []), said
    assert files() == before
    return said


def imported(sheet, options=""):
    """Imports twice, of which the second time must change nothing, with or without a memory of the first."""
    result = sheet(f"import {options}")
    assert result.code == 0, result.out + result.err
    after = files(".")
    assert sheet(f"import {options}").code == 0 and files(".") == after
    with pytest.MonkeyPatch.context() as elsewhere:
        for variable in ("XDG_CONFIG_HOME", "APPDATA"):
            elsewhere.setenv(variable, os.environ[variable] + "-elsewhere")
        again = sheet(f"import {options}")
    assert again.code in (0, 1) and files(".") == after, again.out + again.err
    return result
