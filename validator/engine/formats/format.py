"""What every file format provides. The rest of the program knows a file's syntax only through this."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from validator.engine.model.edits import Edit, Splice
from validator.engine.model.findings import Finding, Fix, Location, Severity
from validator.engine.model.text import SourceText, Span
from validator.engine.model.values import Json, Steps

MAX_BYTES = 256 * 2**20
MAX_DEPTH = 64


class Fault(NamedTuple):
    """Something wrong with a file as text, which makes it count as unread."""

    rule: str
    message: str
    help: str | None = None
    span: Span | None = None
    steps: Steps = ()
    earlier: Span | None = None  # of a duplicate key: where it first stands
    has_same_value: bool = False  # of a duplicate key: both have the same text, so nothing is lost
    fixes: tuple[Fix, ...] = ()

    def as_finding(self, severity: Severity, stage: int, locate: Callable[[Span | None], Location]) -> Finding:
        return Finding(
            self.rule,
            severity=severity,
            stage=stage,
            at=locate(self.span),
            message=self.message,
            help=self.help,
            related=(locate(self.earlier),) if self.earlier else (),
            fixes=self.fixes,
        )


class TextLayout(Protocol):
    """Where a file's values stand in its text."""

    @property
    def text(self) -> SourceText: ...

    def span(self, steps: Steps, is_key: bool = False) -> Span:
        """What a finding about this value, or about its key, marks."""

    def splices(self, edits: Sequence[Edit]) -> list[Splice]:
        """The fewest characters that make these edits. Raises ValueError for one that the format cannot hold."""


class Parsed(NamedTuple):
    layout: TextLayout
    data: Json = None
    has_data: bool = False  # true even beside a duplicate key or a number that is not finite
    faults: tuple[Fault, ...] = ()
    tolerated: tuple[Fault, ...] = ()  # what the game reads anyway, and is only a warning
    encoding: str | None = None  # if it is not one of Unicode's


class FileFormat(Protocol):
    """Two formats that are equal parse the same bytes alike, so a result may be kept."""

    def __hash__(self) -> int: ...

    def parse(self, raw: bytes) -> Parsed:
        """Never raises for bad input: it gives faults."""


class PlainText:
    """The layout of a file whose values are unknown."""

    def __init__(self, characters: str = "") -> None:
        self.text = SourceText(characters)

    def span(self, steps: Steps, is_key: bool = False) -> Span:
        return Span(0, 0)

    def splices(self, edits: Sequence[Edit]) -> list[Splice]:
        splices = [edit for edit in edits if isinstance(edit, Splice)]
        if len(splices) < len(edits):
            raise ValueError("the file does not parse")
        return splices


def unparsed(fault: Fault, characters: str = "") -> Parsed:
    return Parsed(layout=PlainText(characters), faults=(fault,))


class TextFormat(NamedTuple):
    def parse(self, raw: bytes) -> Parsed:
        """An invalid byte, as in an old comment, does not matter here."""
        return Parsed(layout=PlainText(raw.decode(json.detect_encoding(raw), errors="replace")))


PLAIN_TEXT = TextFormat()
