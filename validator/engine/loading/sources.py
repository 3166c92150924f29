"""Everything that was read from disk for one run. Nothing after this opens a file."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from validator.engine.data.table import FoundIds, FoundUses
from validator.engine.formats.source import SourceFile
from validator.engine.model.findings import Severity
from validator.engine.model.layers import SHIPPED, Layer, LayerKind
from validator.engine.model.values import Steps

if TYPE_CHECKING:
    from validator.engine.texts.table import TextTable


class FileIssue(NamedTuple):
    """A file that is absent, misnamed or not wanted."""

    rule: str
    severity: Severity
    name: str
    path: str
    message: str
    help: str | None = None
    layer: Layer = SHIPPED
    in_manifest: Steps | None = None  # where it points, if not at the file itself


class LayerFiles(NamedTuple):
    layer: Layer
    files: dict[str, SourceFile]  # by name


class Sources(NamedTuple):
    layers: tuple[LayerFiles, ...]  # the shipped data first
    assets: Mapping[str, frozenset[str] | None]  # the files under each `x-path` root; none if it is not there
    outside: Mapping[str, FoundIds] = {}  # for each table that has a `known-from`, or texts
    texts: "Mapping[str, TextTable]" = MappingProxyType({})
    issues: tuple[FileIssue, ...] = ()
    base_name: str = ""  # of the data folder
    earlier_assets: Sequence[Mapping[str, frozenset[str]]] = ()  # for each mod, those that are there before it
    code: Mapping[str, FoundUses] = {}  # for each table that has a `used-from`, unless the code was not read

    @property
    def mods(self) -> list[LayerFiles]:
        return [found for found in self.layers if found.layer.is_mod]

    @property
    def files(self) -> list[SourceFile]:
        return [source for _, files in self.layers for source in files.values()]

    @property
    def text_files(self) -> list[SourceFile]:
        return [file.source for table in self.texts.values() for file in table.files]

    @property
    def code_files(self) -> list[SourceFile]:
        return [source for found in self.code.values() for source in found.files]

    def with_texts(self, texts: "Mapping[str, TextTable]") -> "Sources":
        keys = {name: table.found_ids for name, table in texts.items()}
        return self._replace(texts=texts, outside={**self.outside, **keys})

    def without(self, kind: LayerKind) -> "Sources":
        return self._only(lambda layer: layer.kind is not kind)

    def with_first_mods(self, number: int) -> "Sources":
        return self._only(lambda layer: not layer.is_mod or layer.position < number)

    def _only(self, is_kept: Callable[[Layer], bool]) -> "Sources":
        layers = tuple(found for found in self.layers if is_kept(found.layer))
        rest = self._replace(layers=layers, issues=tuple(issue for issue in self.issues if is_kept(issue.layer)))
        if len(rest.mods) < len(self.earlier_assets):
            rest = rest._replace(assets={**self.assets, **self.earlier_assets[len(rest.mods)]})
        return rest.with_texts({name: table.only(is_kept) for name, table in self.texts.items()})
