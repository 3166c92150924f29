from enum import StrEnum
from typing import NamedTuple

from validator.model.values import Json


class Severity(StrEnum):
    ERROR = "error"  # the game must not boot
    BREACH = "breach"  # the change must not merge
    WARNING = "warning"


class Excerpt(NamedTuple):
    """The part of a source line that a finding shows."""

    before: str
    marked: str
    after: str


class Location(NamedTuple):
    file: str
    path: str
    pointer: str = ""
    subject: str = ""
    line: int = 1
    column: int = 1
    end_column: int = 1  # exclusive, on the same line
    excerpt: Excerpt | None = None
    span: tuple[int, int] = (0, 0)  # offsets into the text


class Fix(NamedTuple):
    """New text for the key or value that a finding points at."""

    text: str
    is_safe: bool  # the only right answer, and not just a likely one


class Finding(NamedTuple):
    rule: str
    severity: Severity
    stage: int | None  # none if it comes from a comparison, not from the data alone
    at: Location
    message: str
    help: str | None = None
    note: str | None = None
    related: tuple[Location, ...] = ()
    fixes: tuple[Fix, ...] = ()
    value: Json = None  # what it points at, if that is a scalar
    spans_files: bool = False  # a file other than its own may be the cause
    acceptance: str | None = None  # for a warning that is in the snapshot: the reason, which may be empty
