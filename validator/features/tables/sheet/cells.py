"""How a JSON value stands in a cell, so that it comes back the same from any spreadsheet program."""

import json
import math
import re
import zlib
from typing import NamedTuple, TypeAlias

from validator.changes.equality import is_same
from validator.engine.formats.json.parser import STRICT_JSON
from validator.engine.model.values import ABSENT, Json, is_number, is_scalar
from validator.engine.model.wording import TRUTH_WORDS, as_json, listed, show

Cell: TypeAlias = str | int | float | bool | None

LONGEST_TEXT = 32_767  # Excel's limit, in UTF-16 units
LONG_INTEGER = 10**11  # from here on a spreadsheet shows 1.23E+11, so it is written as text
_INEXACT_INTEGER = 10**15  # a spreadsheet keeps 15 digits, and makes the others zeros
_LAST_DIGIT = 1e-14  # what saving with 15 digits can do to a number, relatively
_NOISE = 1e-15  # what a few steps of a formula can do
_NOISE_OF_A_DIFFERENCE = 1e-9  # it keeps the error of its operands, which may be a million times as large
_NOISE_AROUND_ZERO = 1e-13
_TOO_LONG = "(too long for a cell"
# Programs change or reject these: control characters, the file format's own escapes, and xlsxwriter's rich text.
_ESCAPES = r"[\ufffe\uffff]|_(?=x[0-9A-Fa-f]{1,4}_)"
_is_fragile = re.compile(rf"[\x00-\x08\x0b-\x1f]|{_ESCAPES}|\A<r>|\A{re.escape(_TOO_LONG)}").search
_is_json_number = re.compile(r"-?(?:0|[1-9][0-9]{0,400})(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?").fullmatch
_WORDS = {
    "number": "a number",
    "string": "text",
    "boolean": "TRUE or FALSE",
    "array": "a list such as [1, 2]",
    "object": 'an object such as {"a": 1}',
    "null": "null",
}


class BadCell(Exception):
    """What is wrong with a cell, in words that follow its name."""


class CellForm(NamedTuple):
    """What the cells of one column hold."""

    types: frozenset[str]  # of JSON, with an integer as a number
    elements: frozenset[str] = frozenset()  # if a list is written as `a, b`: the types of its elements
    blank: str | None = None  # the JSON that an empty cell stands for, if it does not mean that there is no such key
    is_name: bool = False  # an id, a reference or a choice, so that spaces around it are a slip
    is_float: bool = False  # the data writes 2.0 here, and not 2


def to_cell(value: Json, form: CellForm) -> Cell:
    if value is ABSENT or (form.blank and not value and as_json(value) == form.blank):
        return None
    if type(value) is str:
        return _fitted(_escaped(value) if _needs_quotes(value, form) else value)
    if type(value) is bool:
        return as_json(value) if "number" in form.types else value  # or 1 could not be told from it
    if type(value) is int:
        return value if abs(value) < LONG_INTEGER else str(value)
    if type(value) is float:
        return value if not value or 1e-300 < abs(value) < LONG_INTEGER else repr(value)
    return _fitted(_with_commas(value, form) or _escaped(value))


def to_value(cell: Cell, form: CellForm, like: Json = ABSENT) -> Json:
    """`ABSENT` for no value. A whole number is a float if the value that it replaces, `like`, was one."""
    value = _from_cell(cell, form)
    if not is_number(value) or abs(value) >= _INEXACT_INTEGER or value != int(value):
        return value
    is_float = type(like) is float if is_number(like) else form.is_float
    return float(value) if is_float else int(value)


def is_same_cell(one: Cell, other: Cell) -> bool:
    if one == other:
        return True
    if type(one) is not float or type(other) is not float:
        return False
    was_cut = any(float(f"{number:.15g}") != number for number in (one, other))
    return was_cut and math.isclose(one, other, rel_tol=_LAST_DIGIT)


def rounded(cell: Cell) -> Cell:
    """For a key that is equal for what `is_same_cell` takes as the same."""
    return float(f"{cell:.12g}") if type(cell) is float else cell


def without_noise(result: float, formula: str) -> float:
    """A formula's result as decimal arithmetic would give it: `4.35-4.25` is 0.1, and not 0.0999999999999996."""
    if abs(result) < _NOISE_AROUND_ZERO and re.search(r"(?<![eE^])-", formula):
        return 0.0
    for digits in range(1, 13):
        short = float(f"{result:.{digits}g}")
        # Noise shows as a run of 0s or 9s. Without three of those, the digits are the result's own.
        if abs(short - result) <= min(_NOISE_OF_A_DIFFERENCE, abs(result) * 10 ** -max(digits + 3, 9)):
            return short
    return result


def is_placeholder(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.startswith(_TOO_LONG)


def label(cell: Cell) -> str:
    """As a name, in which 7 and "7" are one."""
    if cell is None:
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _from_cell(cell: Cell, form: CellForm) -> Json:
    if cell is None or (isinstance(cell, str) and not cell.strip()):
        return json.loads(form.blank) if form.blank else ABSENT
    if is_placeholder(cell):
        raise BadCell("this value is too long for a cell, so it can be changed only in its file")
    if isinstance(cell, str):
        return _from_text(cell, form)
    if isinstance(cell, bool):
        if "boolean" in form.types:
            return cell
        if "boolean" in form.elements:
            return [cell]
        raise BadCell(f"this is {str(cell).upper()}, but must be {_expected(form)}")
    return _from_number(cell, form)


def _from_number(number: float, form: CellForm) -> Json:
    if abs(number) >= _INEXACT_INTEGER and not form.is_float:
        raise BadCell("a spreadsheet keeps only 15 digits of a number; type this one again, after an apostrophe")
    short = float(f"{number:.12g}")
    if math.isclose(short, number, rel_tol=_NOISE):
        number = short  # 100 * 1.1 is 110.00000000000001
    if "number" in form.types:
        return number
    if "boolean" in form.types and number in (0, 1):
        return bool(number)
    return _from_text(label(number), form)


def _from_text(text: str, form: CellForm) -> Json:
    types, bare = form.types, text.strip()
    takes_text = "string" in types
    if takes_text and bare.startswith('"') and isinstance(inner := _parsed(bare), str):
        # In a column of plain text, quotes are a part of it, unless it could not be written without them.
        return inner if types - {"string", "null"} or _needs_quotes(inner, form) else text
    if "null" in types and bare == "null":
        return None
    if "boolean" in types and bare.lower() in (("true", "false") if takes_text else TRUTH_WORDS):
        return TRUTH_WORDS[bare.lower()]
    if "number" in types and _is_json_number(bare) and is_number(number := _parsed(bare)):
        return number
    if {"[": "array", "{": "object"}.get(bare[0]) in types:
        parsed = STRICT_JSON.parse(bare.encode())
        if parsed.faults:
            raise BadCell(f"this is not valid JSON: {parsed.faults[0].message}")
        return parsed.data
    if takes_text:
        return bare if form.is_name else text.replace("\r\n", "\n")
    if form.elements:
        element = CellForm(form.elements, is_name=True, is_float=form.is_float)
        return [_from_text(part, element) for part in re.split(r"[,\n]", bare) if part.strip()]
    raise BadCell(f"this is {'text, ' if 'number' in types else ''}{show(bare)}, but must be {_expected(form)}")


def _parsed(text: str) -> Json:
    parsed = STRICT_JSON.parse(text.encode())
    return ABSENT if parsed.faults else parsed.data


def _expected(form: CellForm) -> str:
    return listed([words for name, words in _WORDS.items() if name in form.types], "or")


def _needs_quotes(text: str, form: CellForm) -> bool:
    return bool(_is_fragile(text)) or not text.strip() or not _comes_back(text, text, form)


def _comes_back(text: str, value: Json, form: CellForm) -> bool:
    try:
        return is_same(_from_text(text, form), value)
    except BadCell:
        return False


def _with_commas(value: Json, form: CellForm) -> str | None:
    if not form.elements or not isinstance(value, list) or not all(map(is_scalar, value)):
        return None
    text = ", ".join([element if isinstance(element, str) else as_json(element) for element in value])
    return text if text.strip() and not _is_fragile(text) and _comes_back(text, value, form) else None


def _escaped(value: Json) -> str:
    return re.sub(_ESCAPES, lambda found: f"\\u{ord(found[0]):04x}", as_json(value))


def _fitted(text: str) -> str:
    """In place of a text that is too long, one that still changes when it does."""
    if 2 * len(text) <= LONGEST_TEXT or len(text.encode("utf-16-le")) <= 2 * LONGEST_TEXT:
        return text
    return f"{_TOO_LONG}: {len(text):,} characters, {zlib.crc32(text.encode()):08x})"
