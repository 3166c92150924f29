"""A document: the values that the game ends up with under one file name."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from validator.engine.data.table_settings import TableSettings
from validator.engine.formats.source import SourceFile
from validator.engine.model.digest import digest
from validator.engine.model.findings import Location
from validator.engine.model.layers import Layer
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Json, Steps
from validator.engine.schema.shape import Slot


class Unfinished(Enum):
    """Why an entry need not have its required keys."""

    ABSTRACT = auto()
    NO_PARENT = auto()  # what it builds on is not in the data
    NOT_COMBINED = auto()  # the contract's `@combine` could not be run, so keys that are meant for it may remain


class Document:
    """This one is exactly one source file. Composing makes others, whose values come from several."""

    unfinished: Mapping[EntryKey, Unfinished] = {}  # in the whole dataset; an id counts if any of its definitions does
    unfinished_at: Mapping[Steps, Unfinished] = {}  # its own records, by place because two may have one id
    is_composed = False
    is_thinned = False  # some of its entries are in another document, because a mod defines them again

    def __init__(
        self,
        source: SourceFile,
        layer: Layer,
        data: Json,
        slot: Slot,
        tables: Mapping[str, TableSettings],
        path_keys: tuple[EntryKey, ...] = (),
    ) -> None:
        self.name = source.name  # no other document of its dataset has it
        self.source = source  # the last file that wrote to it
        self.layer = layer
        self.data = data
        self.slot = slot  # its schema, which is empty if it has none
        self.tables = tables
        self.path_keys = path_keys  # the entries that the file is, by its path
        self.related_locations: dict[tuple[Steps, bool], Location] = {}

    def origin_of(self, steps: Steps) -> "Origin":
        return Origin(self, steps)

    def digest(self, in_bulk: bool) -> bytes:
        return digest(self.data, in_bulk)


class Origin(NamedTuple):
    """Where a value was written: a document that is exactly one file, and the way to the value in that file."""

    document: Document
    steps: Steps
    is_exact: bool = True  # otherwise the value was worked out, and this is only the nearest that was written
