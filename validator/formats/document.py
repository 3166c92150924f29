import hashlib
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from validator.formats.digest import digest
from validator.model.findings import Fix, Location
from validator.model.values import Json, Steps, to_pointer

if TYPE_CHECKING:
    from validator.formats.json.source import Source

MAX_BYTES = 256 * 2**20
MAX_DEPTH = 64


class Fault(NamedTuple):
    """Why a file counts as unread."""

    rule: str
    message: str
    help: str | None = None
    span: tuple[int, int] | None = None
    steps: Steps = ()
    earlier: tuple[int, int] | None = None
    fixes: tuple[Fix, ...] = ()


class Document:
    """One file as it was read. Its content does not change once its parser has returned it."""

    data: Json = None
    has_data: bool = False  # true even beside a duplicate key or a number that is not finite
    faults: tuple[Fault, ...] = ()
    accepted_by: object = None  # the schema that last passed it, which a running server need not ask again

    def __init__(self, name: str, path: str, raw: bytes | None) -> None:
        self.name = name
        self.path = path
        self.raw = raw
        self._digest = b""

    @cached_property
    def sha256(self) -> str | None:
        return None if self.raw is None else hashlib.sha256(self.raw).hexdigest()

    def digest(self, in_bulk: bool) -> bytes:
        """A hash of the values alone. `in_bulk` changes only how quickly it is made."""
        self._digest = self._digest or digest(self.data, in_bulk)
        return self._digest

    @cached_property
    def source(self) -> "Source":
        """Plain UTF-8 JSON is decoded only on demand; for anything else the parser has set this."""
        from validator.formats.json.source import Source

        return Source((self.raw or b"").decode())

    def locate_at(self, steps: Steps, subject: str = "", is_key: bool = False) -> Location:
        return self.locate(self.source.span(steps, is_key), steps, subject)

    def locate(self, span: tuple[int, int] | None, steps: Steps = (), subject: str = "") -> Location:
        if span is None:
            return Location(self.name, self.path)
        start, end = span
        line, column = self.source.position(start)
        excerpt = self.source.excerpt(start, end, column)
        return Location(
            self.name, self.path, to_pointer(steps), subject, line, column, column + end - start, excerpt, span
        )
