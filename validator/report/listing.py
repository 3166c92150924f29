"""A listing, which is rows under headings; and its forms as a table for a terminal, as CSV and as JSON."""

import csv
import io
import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.table import Table
from rich.text import Text
from rich.theme import Theme

from validator.engine.model.values import Json, is_number, is_scalar
from validator.engine.model.wording import as_json, count, listed, printable, shorten
from validator.report.encode import to_json
from validator.report.number_range import NumberRange, as_members, bar, sentences
from validator.report.page import Page, Styled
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
    title: str
    cells: list[Text]
    width: int


def as_text(listing: Listing, width: int | None = None) -> Page:
    """The columns that do not fit are left out, and named."""
    columns = _fitting([_column(listing, heading, is_cut=width is not None) for heading in listing.headings], width)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, title, _, _ in columns:
        is_numeric = all(is_number(row[heading.name]) for row in listing.rows if heading.name in row)
        table.add_column(Text(title, "strong"), justify="right" if is_numeric else "left", no_wrap=True)
    for row in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*row)
    page = _drawn(table, width or _UNLIMITED)
    page.gap()
    shown = {column.heading for column in columns}
    if left_out := [heading.name for heading in listing.headings if heading not in shown]:
        page.paragraph("", f"No room for {listed(left_out)}; choose with --columns.", "dim")
    if listing.number_range:
        _add_range(page, listing.number_range)
    for note in listing.notes:
        page.paragraph("", note, hang=2)
    if listing.used_by is not None:
        _add_users(page, listing.used_by)
    if page.lines and not page.lines[-1]:
        page.lines.pop()
    return page


def _add_range(page: Page, found: NumberRange) -> None:
    if drawing := bar(found):
        page.line(Styled(drawing, "strong"))
        page.gap()
    for sentence in sentences(found):
        page.paragraph("", sentence, hang=2)
    page.gap()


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
    cells = [_cell(listing, number, heading, is_cut) for number in range(len(listing.rows))]
    widest = max((cell.cell_len for cell in cells), default=0)
    title = _title(heading, max(widest, _WIDEST_HEADING) if is_cut else _UNLIMITED)
    return _DrawnColumn(heading, title, cells, width=max(widest, *map(cell_len, title.split("\n"))))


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


def _drawn(table: Table, width: int) -> Page:
    """Rich lays the table out, and our page keeps it as text whatever it is printed to."""
    theme = Theme({name: Style(meta={"ours": name}) for name in ("strong", "breach", "dim")})
    console = Console(width=width, theme=theme, legacy_windows=False, file=io.StringIO())
    page = Page(width if width < _UNLIMITED else None)
    for line in console.render_lines(table, pad=False):
        page.line(*(Styled(part.text, part.style.meta.get("ours", "") if part.style else "") for part in line))
    return page


def _title(heading: Heading, widest: int) -> str:
    lines = [""]
    for word in re.split(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[-_.])", printable(heading.name)):
        if lines[-1] and cell_len(lines[-1] + word) > widest:
            lines.append("")
        lines[-1] += word
    return "\n".join([*lines, f"({printable(heading.unit)})"] if heading.unit else lines)


def _cell(listing: Listing, number: int, heading: Heading, is_cut: bool) -> Text:
    row = listing.rows[number]
    if heading.name not in row:
        return Text()
    words = figure(row[heading.name]) if heading.is_gate else printable(_words(row[heading.name]))
    if heading.is_yes_or_no:
        words = "breached" if row[heading.name] else "passed"
    if (number, heading.name) in listing.breaches:
        return Text(f"! {words}", "breach")
    return Text(shorten(words, _WIDEST_CELL) if is_cut and heading.name != "at" else words)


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
