"""A listing: rows and columns of plain values, which any format can show."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from validator.engine.model.values import Json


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
    used_by: list[str] | None = None  # if this is one entry
