"""A finding: one mistake, at one place in one file."""

from enum import StrEnum
from typing import NamedTuple

from validator.engine.model.edits import Edit
from validator.engine.model.layers import SHIPPED, Layer
from validator.engine.model.subjects import WHOLE_FILE, Subject
from validator.engine.model.text import Excerpt, SourceText, Span
from validator.engine.model.values import Json, Steps, to_pointer

_NOWHERE = Span(0, 0)


class Severity(StrEnum):
    ERROR = "error"  # the game must not boot
    BREACH = "breach"  # the change must not merge
    WARNING = "warning"


class Location(NamedTuple):
    file: str  # the name within its layer's folder
    path: str
    layer: Layer = SHIPPED
    steps: Steps = ()
    subject: Subject = WHOLE_FILE
    line: int = 1
    column: int = 1
    span: Span = _NOWHERE
    text: SourceText | None = None  # none if this is the file as a whole

    @property
    def pointer(self) -> str:
        return to_pointer(self.steps)

    @property
    def end_column(self) -> int:
        """Exclusive, and on the same line."""
        return self.column + self.span.end - self.span.start

    @property
    def excerpt(self) -> Excerpt | None:
        return self.text.excerpt(self.span) if self.text else None


class Fix(NamedTuple):
    """An edit to the file that a finding points at."""

    edit: Edit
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
    caused_by: tuple[str, ...] = ()  # the paths of the overrides without which the data is known not to have it
    is_in_code: bool = False  # found by `used-from`
    is_upcoming: bool = False  # its stage was skipped, so it does not count yet
    acceptance: str | None = None  # for one that was accepted: the reason, which may be empty
    language: str | None = None  # of the text that it is about

    @property
    def is_known_error(self) -> bool:
        return self.severity is Severity.ERROR and self.acceptance is not None
