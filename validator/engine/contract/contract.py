"""A loaded contract: everything that a game says about its data."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from validator.engine.contract.file_kinds import FileKinds
from validator.engine.contract.rule import Combiner, Rule
from validator.engine.data.document import Document
from validator.engine.data.table_settings import TableSettings, as_id
from validator.engine.formats.json.parser import JsonFormat
from validator.engine.formats.source import SourceFile
from validator.engine.keywords.keyword import Keyword
from validator.engine.model.errors import ToolError
from validator.engine.model.layers import SHIPPED, Layer
from validator.engine.model.stages import Stage
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Json, Steps, descend, from_pointer, steps_to
from validator.engine.schema.library import Library
from validator.engine.schema.reach import Reach
from validator.engine.schema.shape import Shapes, Slot

if TYPE_CHECKING:
    from validator.engine.contract.sections import ModSettings
    from validator.engine.texts.settings import TextSettings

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
    combiners: Mapping[str, Combiner] = {}  # by table
    mods: "ModSettings | None" = None
    texts: "Mapping[str, TextSettings]" = MappingProxyType({})
    texts_stage: Stage | None = None  # the last of `stages`, if translations are checked
    not_data: tuple[str, ...] = ()  # globs: what `ignore` names
    withheld: Mapping[str, str | None] | None = None  # if its Python was not run: its rules, each with its likely stage
    halts_boot: bool = False  # the game stops on an error, so none can be accepted
    is_bundled: bool = False
    is_plain: bool = False  # one schema from `--schema`, which knows of no game

    def stage_of(self, file: str) -> Stage:
        kinds = self.files.covering(file)
        return kinds[0].stage if kinds else self.stages[0]

    def slot_of(self, file: str) -> Slot:
        kind = self.files.of(file)
        return self.schemas.shapes.slot([kind.schema] if kind else [])

    def tables_in(self, file: str) -> frozenset[str]:
        """Those that a file or folder of this name can define entries of."""
        kinds = self.files.covering(file)
        if file.endswith("/") or not file:
            return frozenset(table for kind in kinds for table in kind.defines)
        return frozenset(
            [*(table for kind in kinds for table in kind.by_id), *(key.table for key in self.keys_of(file))]
        )

    def keys_of(self, file: str) -> tuple[EntryKey, ...]:
        """The entries that a file is, by its path."""
        kind = self.files.of(file)
        tables = [self.tables[name] for name in kind.by_path] if kind else []
        ids = ((table, table.path.id_of(file)) for table in tables if table.path)
        return tuple(table.key(as_id(id, is_key=True), file) for table, id in ids if id is not None)

    def defining_stages(self, table: TableSettings) -> list[Stage]:
        """In their order. Texts, and a table that no file defines, go with the contract's last stage."""
        stages = {kind.stage for kind in self.files.defining(table.name)}
        if table.has_texts or not stages:
            stages.add(self.stages[-1])
        return sorted(stages, key=lambda stage: stage.number)

    @property
    def outside_files(self) -> list[str]:
        """The names and globs, from the data folder, of what it reads beside the data."""
        sources = (source for table in self.tables.values() for source in (*table.known_from, *table.used_from))
        return [source.files for source in sources] + self.text_files

    @property
    def text_files(self) -> list[str]:
        return [glob for table in self.texts.values() for glob in table.globs]

    def without_translations(self) -> "Contract":
        """For boot. It reads only the source language, and only where the data refers to its keys."""
        if self.texts_stage is None:
            return self
        if len(self.stages) == 1:
            raise ToolError(f"the contract of {self.name} has only texts, and boot checks none; run `gamedata check`")
        wanted = {name for kind in self.files for name in kind.refers_to}
        texts = {name: table._replace(is_source_only=True) for name, table in self.texts.items() if name in wanted}
        rules = tuple(rule for rule in self.rules if rule.stage != self.texts_stage.name)
        return self._replace(stages=self.stages[:-1], rules=rules, texts=texts, texts_stage=None)

    def document_of(self, source: SourceFile, layer: Layer = SHIPPED) -> Document:
        """The file alone, with nothing laid over it."""
        slot, keys = self.slot_of(source.name), self.keys_of(source.name)
        return Document(source, layer, data=source.data, slot=slot, tables=self.tables, path_keys=keys)


def listed_files(manifest: Manifest, data: Json) -> dict[str, Steps] | None:
    """Each listed name with its place in the manifest, or None if there is no list of names."""
    try:
        names = descend(data, from_pointer(manifest.files))
    except LookupError:
        return None
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        return None
    steps = steps_to(data, manifest.files)
    return {name: (*steps, index) for index, name in enumerate(names)}


def version_in(manifest: Manifest, data: Json) -> int | None:
    if manifest.version is None:
        return None
    try:
        version = descend(data, from_pointer(manifest.version))
    except LookupError:
        return None
    return int(version) if type(version) is int or (type(version) is float and version.is_integer()) else None


def version_name(manifest: Manifest | None) -> str | None:
    """What the game calls its version, such as `configVersion`."""
    return from_pointer(manifest.version)[-1] if manifest and manifest.version else None
