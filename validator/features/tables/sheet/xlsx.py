"""Opens an .xlsx file. python-calamine reads the values, and the XML gives the little that it leaves out."""

import io
import os
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook

from validator.engine.model.errors import ToolError
from validator.engine.model.wording import code
from validator.features.tables.sheet import baseline
from validator.features.tables.sheet.baseline import MOST_BYTES, WorkbookBase

Position = tuple[int, int]  # a row and a column, from 0

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # of an .xls file, and of any workbook with a password
_MOST_SPANNED = 26 * 2**20  # all of columns A to Z; calamine takes memory for every cell up to the last filled one
# Parsing a sheet's XML would take three times as long as calamine takes for its values, so these only search it.
# A search is several times as quick if it begins with a rare letter, and looks behind that.
_FILLED_ROW = re.compile(rb'w(?<=row) [^>]*?\br="(\d+)"[^>]*+(?<!/)>')
_FAR_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^>]*+(?<!/)>')
_has_formulas = re.compile(rb"f(?<=[<:]f)[ >/]").search
_FORMULA = re.compile(
    rb"<(?:\w+:)?c (?P<attributes>[^>]*+)>\s*<(?:\w+:)?f\b[^>]*?(?:/>|>(?P<text>[^<]*+)<[^>]*+>)"
    rb"\s*(?:<(?:\w+:)?(?:v|is)\b[^>]*+(?<!/)>(?P<stored>[^<]*+))?"
)
_CONSTANTS = {b"TRUE()": True, b"FALSE()": False}  # which is how LibreOffice saves a plain TRUE or FALSE
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ElementTree.ParseError, CalamineError, LookupError, ValueError)


class Uncomputed(NamedTuple):
    """A formula whose value was not saved with it, or may be out of date."""

    problem: str


_UNSAVED = Uncomputed("this formula has no stored value; open the workbook in a spreadsheet program, and save it")
_STALE = Uncomputed(
    "calculation is set to manual, so this formula's value may be out of date; set it to automatic, and save again"
)


class RawSheet(NamedTuple):
    rows: list[list[Any]]
    merged: list[tuple[Position, Position]]
    formulas: dict[Position, str]

    def turned(self) -> "RawSheet":
        """With its columns as rows."""
        return RawSheet(
            rows=[list(column) for column in zip(*self.rows, strict=True)],
            merged=[(start[::-1], end[::-1]) for start, end in self.merged],
            formulas={position[::-1]: text for position, text in self.formulas.items()},
        )


class Book:
    def __init__(self, path: str) -> None:
        self.path = path
        if not os.path.isfile(path):
            raise ToolError(f"{path} {'is no file' if os.path.exists(path) else 'does not exist'}")
        self._require_small(os.path.getsize(path))
        self.raw = Path(path).read_bytes()
        if self.raw.startswith(_OLE_SIGNATURE):
            raise ToolError(f"{path} has a password, or is an old .xls file; save it as a plain .xlsx workbook")
        if not self.raw.startswith(b"PK"):
            raise ToolError(f"{path} is not an .xlsx workbook")
        with self._reading():
            self._archive = zipfile.ZipFile(io.BytesIO(self.raw))
            self._require_small(sum(part.file_size for part in self._archive.infolist()))
            if "xl/workbook.xml" not in self._archive.namelist():
                raise ToolError(f"{path} is not an .xlsx workbook; save it as one")
            for part in self._archive.namelist():
                if not part.startswith("xl/worksheets/"):  # `cells` unpacks those, also before calamine does
                    self._unpacked(part)
            self._values = CalamineWorkbook.from_filelike(io.BytesIO(self.raw))
            targets = self._targets_of("xl/workbook.xml")
            workbook = self._xml("xl/workbook.xml")
            self._is_manual = workbook.find("{*}calcPr[@calcMode='manual']") is not None
            self._parts = {
                sheet.attrib["name"]: targets[next(id for key, id in sheet.items() if key.endswith("}id"))]
                for sheet in workbook.iterfind("{*}sheets/{*}sheet")
            }
        self.titles = list(self._parts)

    @cached_property
    def baseline(self) -> WorkbookBase:
        rows = self.cells(baseline.SHEET_NAME).rows if baseline.SHEET_NAME in self._parts else []
        texts = [cell for row in rows for cell in row if isinstance(cell, str)]
        if not rows:
            raise ToolError(
                f"{self.path} was not made by `gamedata sheet export`, or has lost its hidden sheet "
                f"{code(baseline.SHEET_NAME)}; export a workbook, and make the changes there"
            )
        is_unknown = bool(texts) and texts[0] not in baseline.READABLE_SIGNATURES
        if is_unknown and texts[0].startswith(baseline.SIGNATURE.rstrip("0123456789")):
            raise ToolError(f"{self.path} was exported by a later gamedata; upgrade to import it")
        try:
            return baseline.from_cells(texts)
        except ValueError:
            raise ToolError(
                f"{self.path} is damaged: its hidden sheet {code(baseline.SHEET_NAME)} was changed; "
                "export another workbook, and copy your changes to that"
            ) from None

    def cells(self, title: str) -> RawSheet:
        with self._reading():
            xml = self._unpacked(self._parts[title])
            self._require_compact(title, xml)
            has_merged_cells = b"mergeCell" in xml
            sheet = self._values.get_sheet_by_name(title, load_merged_cells=has_merged_cells)
            rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
            merged = sheet.merged_cell_ranges if has_merged_cells else []
            formulas = _note_formulas(xml, rows, self._is_manual) if _has_formulas(xml) else {}
            return RawSheet(rows, merged, formulas)

    def comments(self, title: str) -> list[tuple[Position, str]]:
        with self._reading():
            parts = [part for part in self._targets_of(self._parts[title]).values() if "comment" in part.lower()]
            found = (note for part in parts if part.endswith(".xml") for note in self._xml(part).iter())
            return [(_position(note.attrib["ref"]), "".join(note.itertext())) for note in found if "ref" in note.attrib]

    def has_drawings(self, title: str) -> bool:
        """Charts, pictures, text boxes or shapes."""
        with self._reading():
            parts = self._targets_of(self._parts[title]).values()
            return any(len(self._xml(part)) for part in parts if re.fullmatch(r"xl/drawings/.+\.xml", part))

    def _unpacked(self, part: str) -> bytes:
        """Raises if the part is larger than it states, without unpacking the rest. calamine would not stop."""
        return self._archive.open(part).read(self._archive.getinfo(part).file_size + 1)

    def _xml(self, part: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._unpacked(part))

    def _targets_of(self, part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        if (links := f"{folder}/_rels/{name}.rels") not in self._archive.namelist():
            return {}
        return {
            link.attrib["Id"]: posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            for link in self._xml(links)
            if link.get("TargetMode") != "External"
        }

    def _require_small(self, size: int) -> None:
        if size > MOST_BYTES:
            raise ToolError(f"{self.path} unpacks to more than {MOST_BYTES // 2**20} MiB, which is the limit")

    def _require_compact(self, title: str, xml: bytes) -> None:
        height = max(map(int, _FILLED_ROW.findall(xml)), default=0)
        far = (_position(f"{column.decode()}1")[1] + 1 for column in set(_FAR_CELL.findall(xml)))
        width = max(far, default=1)
        if height * width > _MOST_SPANNED:
            raise ToolError(
                f"the sheet {code(title)} of {self.path} spans {height:,} rows and {width:,} columns, which is too "
                "many cells; delete what is far below or to the right of the table"
            )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (*_DAMAGE, NotImplementedError, RuntimeError, StopIteration, OverflowError) as error:
            raise ToolError(f"{self.path} is damaged, and cannot be read: {error}") from None


def _position(reference: str) -> Position:
    found = re.match(r"([A-Z]{1,3})(\d+)", reference)
    if found is None:
        raise ValueError(f"{code(reference)} is no cell")
    column = 0
    for letter in found[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(found[2]) - 1, column - 1


def _note_formulas(xml: bytes, rows: list[list[Any]], is_manual: bool) -> dict[Position, str]:
    """Marks those whose value is missing or cannot be trusted. Returns all of them."""
    formulas = {}
    for found in _FORMULA.finditer(xml):
        attributes = dict(re.findall(rb'(\w+)="([^"]*)"', found["attributes"]))
        row, column = _position(attributes.get(b"r", b"").decode())
        constant = _CONSTANTS.get(found["text"])
        if constant is None:
            formulas[row, column] = (found["text"] or b"").decode()
        is_stored = found["stored"] or attributes.get(b"t") in (b"str", b"inlineStr")  # a text may be empty
        if constant is not None or is_manual or not is_stored:
            width = max(column + 1, len(rows[0]) if rows else 0)
            if rows and len(rows[0]) < width:
                for cells in rows:
                    cells += [None] * (width - len(cells))
            rows += [[None] * width for _ in range(row + 1 - len(rows))]
            uncomputed = _STALE if is_manual else _UNSAVED
            rows[row][column] = uncomputed if constant is None else constant
    return formulas
