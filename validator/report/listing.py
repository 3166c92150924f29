"""A listing, which is rows under headings; and its forms as a table for a terminal, as CSV and as JSON."""

import csv
import io
import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from validator.engine.model.values import Json, is_number, is_scalar
from validator.engine.model.wording import as_json, count, listed, printable, shorten
from validator.report.encode import to_json
from validator.report.number_range import NumberRange, as_members, bar, sentences
from validator.report.page import Page, Styled, cells
from validator.report.summary import figure

_WIDEST_CELL = 48  # in a terminal; a longer text would push all the other columns out
_WIDEST_HEADING = 12  # a longer one is broken between its words, if its cells are narrow
_GAP = 2
_MOST_USERS = 30
_GATES_FIRST = 2
_UNLIMITED = 1_000_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


class Heading(NamedTuple):
    name: str
    unit: str | None = None
    is_gate: bool = False
    is_yes_or_no: bool = False  # a gate that measures only 0 and 1


class Listing(NamedTuple):
    headings: list[Heading]
    rows: list[dict[str, Json]]  # by the heading's name; a row has no key where it has no value
    breaches: Set[tuple[int, str]] = frozenset()  # each a row's position with a gate's name
    notes: Sequence[str] = ()
    used_by: dict[str, list[str]] | None = None  # if this is one entry: its users, by the field that names it
    number_range: NumberRange | None = None  # if this is one number


class _DrawnColumn(NamedTuple):
    heading: Heading
    title: list[str]  # its lines
    cells: list[Styled]
    width: int
    is_numeric: bool

    def padded(self, cell: Styled) -> Styled:
        room = " " * (self.width - cells(cell.text))
        return Styled((room + cell.text if self.is_numeric else cell.text + room) + " " * _GAP, cell.style)


def as_text(listing: Listing, width: int | None = None) -> Page:
    """The columns that do not fit are left out, and named."""
    columns = _fitting([_column(listing, heading, is_cut=width is not None) for heading in listing.headings], width)
    page = Page(width)
    height = max(len(column.title) for column in columns)
    titles = [[Styled(line, "strong") for line in [""] * (height - len(one.title)) + one.title] for one in columns]
    for row in zip(*titles, strict=True):
        _add_row(page, columns, row)
    page.line("─" * min(sum(column.width + _GAP for column in columns) - _GAP, width or _UNLIMITED))
    for row in zip(*(column.cells for column in columns), strict=True):
        _add_row(page, columns, row)
    page.gap()
    shown = {column.heading for column in columns}
    if left_out := [heading.name for heading in listing.headings if heading not in shown]:
        page.paragraph("", f"No room for {listed(left_out)}; choose with --columns.", "dim")
    if listing.number_range:
        if drawing := bar(listing.number_range):
            page.line(Styled(drawing, "strong"))
            page.gap()
        for sentence in sentences(listing.number_range):
            page.paragraph("", sentence, hang=2)
        page.gap()
    for note in listing.notes:
        page.paragraph("", note, hang=2)
    if listing.used_by is not None:
        _add_users(page, listing.used_by)
    if page.lines and not page.lines[-1]:
        page.lines.pop()
    return page


def _add_row(page: Page, columns: list[_DrawnColumn], row: Sequence[Styled]) -> None:
    *parts, last = (column.padded(cell) for column, cell in zip(columns, row, strict=True))
    page.line(*parts, Styled(last.text.rstrip(), last.style))


def _add_users(page: Page, used_by: dict[str, list[str]]) -> None:
    page.line("Used by:" if used_by else "Nothing refers to it.")
    width = max(map(len, used_by), default=0)
    for field, users in used_by.items():
        page.paragraph(f"  {field:{width}}  ", listed(users, most=_MOST_USERS))


def as_csv(listing: Listing) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_inert(heading.name) for heading in listing.headings)
    for row in listing.rows:
        writer.writerow(_csv_cell(row[heading.name]) if heading.name in row else "" for heading in listing.headings)
    return text.getvalue().encode(errors="backslashreplace")


def as_objects(listing: Listing) -> bytes:
    rows = list(listing.rows)
    if listing.number_range:
        rows[0] = rows[0] | as_members(listing.number_range)
    if listing.used_by is not None:
        users = sorted({user for some in listing.used_by.values() for user in some})
        rows.append({"key": "usedBy", "value": users, "byField": listing.used_by})
    return to_json(rows)


def _column(listing: Listing, heading: Heading, is_cut: bool) -> _DrawnColumn:
    drawn = [_cell(listing, number, heading, is_cut) for number in range(len(listing.rows))]
    widest = max((cells(cell.text) for cell in drawn), default=0)
    title = _title(heading, max(widest, _WIDEST_HEADING) if is_cut else _UNLIMITED)
    is_numeric = all(is_number(row[heading.name]) for row in listing.rows if heading.name in row)
    return _DrawnColumn(heading, title, drawn, width=max(widest, *map(cells, title)), is_numeric=is_numeric)


def _fitting(columns: list[_DrawnColumn], width: int | None) -> list[_DrawnColumn]:
    """The first always stays. A few gates go before the other keys, since no file shows them."""
    gates = [column for column in columns if column.heading.is_gate and not column.heading.is_yes_or_no]
    room = (width or _UNLIMITED) + _GAP
    kept: set[Heading] = set()
    for column in (columns[0], *gates[:_GATES_FIRST], *columns):
        if column.heading not in kept:
            room -= column.width + _GAP
            if room < 0 and kept:
                break
            kept.add(column.heading)
    return [column for column in columns if column.heading in kept]


def _title(heading: Heading, widest: int) -> list[str]:
    lines = [""]
    for word in re.split(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[-_.])", printable(heading.name)):
        if lines[-1] and cells(lines[-1] + word) > widest:
            lines.append("")
        lines[-1] += word
    return [*lines, f"({printable(heading.unit)})"] if heading.unit else lines


def _cell(listing: Listing, number: int, heading: Heading, is_cut: bool) -> Styled:
    row = listing.rows[number]
    if heading.name not in row:
        return Styled("")
    words = figure(row[heading.name]) if heading.is_gate else printable(_words(row[heading.name]))
    if heading.is_yes_or_no:
        words = "breached" if row[heading.name] else "passed"
    if (number, heading.name) in listing.breaches:
        return Styled(f"! {words}", "breach")
    return Styled(shorten(words, _WIDEST_CELL) if is_cut and heading.name != "at" else words)


def _words(value: Json) -> str:
    if isinstance(value, list) and all(map(is_scalar, value)):
        return ", ".join(map(_words, value))
    if isinstance(value, list):
        return count(len(value), "entry", "entries")
    return value if isinstance(value, str) else as_json(value)


def _csv_cell(value: Json) -> str:
    return _inert(value) if isinstance(value, str) else as_json(value)


def _inert(text: str) -> str:
    """A spreadsheet would run such a text as a formula. An apostrophe in front tells it not to."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text
