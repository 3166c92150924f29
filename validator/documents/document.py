"""A document: the values that the game ends up with under one file name."""

from collections.abc import Mapping
from typing import NamedTuple

from validator.documents.tables import TableSettings
from validator.formats.source import SourceFile
from validator.model.digest import digest
from validator.model.layers import Layer
from validator.model.values import Json, Steps
from validator.schema.shape import Slot


class Document:
    """This one is exactly one source file. Composing makes others, whose values come from several."""

    def __init__(
        self, source: SourceFile, layer: Layer, data: Json, slot: Slot, tables: Mapping[str, TableSettings]
    ) -> None:
        self.name = source.name
        self.source = source  # the last file that wrote to it
        self.layer = layer
        self.data = data
        self.slot = slot  # its schema, which is empty if it has none
        self.tables = tables

    def origin_of(self, steps: Steps) -> "Origin":
        return Origin(self, steps)

    def digest(self, in_bulk: bool) -> bytes:
        return digest(self.data, in_bulk)


class Origin(NamedTuple):
    """Where a value was written: a document that is exactly one file, and the way to the value in that file."""

    document: Document
    steps: Steps
