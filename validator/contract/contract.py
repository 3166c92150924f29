"""A loaded contract: everything that a game says about its data."""

from collections.abc import Mapping
from typing import NamedTuple

from validator.contract.file_kinds import FileKinds
from validator.contract.rule import Rule
from validator.documents.document import Document
from validator.documents.tables import TableSettings
from validator.formats.json.parser import JsonFormat
from validator.formats.source import SourceFile
from validator.keywords.keyword import Keyword
from validator.model.layers import SHIPPED, Layer
from validator.model.stages import Stage
from validator.schema.library import Library
from validator.schema.reach import Reach
from validator.schema.shape import Shapes, Slot

CONTRACT_FILE = "contract.toml"


class Manifest(NamedTuple):
    file: str
    files: str  # pointers into that file
    version: str | None


class Fact(NamedTuple):
    type: str
    is_optional: bool


class Schemas(NamedTuple):
    library: Library
    shapes: Shapes
    reach: Reach
    keywords: Mapping[str, Keyword]  # those of ours that they use
    idle_constraints: tuple[str, ...] = ()  # sentences about standard ones that can never apply


class Contract(NamedTuple):
    name: str
    folder: str
    stages: tuple[Stage, ...]
    files: FileKinds
    schemas: Schemas
    format: JsonFormat
    tables: Mapping[str, TableSettings]
    facts: Mapping[str, Fact]
    wire_tables: tuple[str, ...] = ()  # in their order
    asset_roots: tuple[str, ...] = ()
    manifest: Manifest | None = None
    rules: tuple[Rule, ...] = ()
    withheld: tuple[str, ...] | None = None  # if its Python is not trusted, and was not run: the names of its rules
    is_bundled: bool = False
    is_plain: bool = False  # one schema from `--schema`, which knows of no game

    def stage_of(self, file: str) -> Stage:
        kinds = self.files.covering(file)
        return kinds[0].stage if kinds else self.stages[0]

    def slot_of(self, file: str) -> Slot:
        kind = self.files.of(file)
        return self.schemas.shapes.slot([kind.schema] if kind else [])

    def tables_in(self, file: str) -> frozenset[str]:
        """Those that a file of this name can define entries of."""
        return frozenset(table for kind in self.files.covering(file) for table in kind.defines)

    def document_of(self, source: SourceFile, layer: Layer = SHIPPED) -> Document:
        """The file alone, with nothing laid over it."""
        return Document(source, layer, data=source.data, slot=self.slot_of(source.name), tables=self.tables)
