"""Everything that was read from disk for one run. Nothing after this opens a file."""

from collections.abc import Mapping
from typing import NamedTuple

from validator.formats.source import SourceFile
from validator.model.findings import Severity
from validator.model.layers import SHIPPED, Layer
from validator.model.values import Steps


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
    issues: tuple[FileIssue, ...] = ()

    @property
    def files(self) -> list[SourceFile]:
        return [source for _, files in self.layers for source in files.values()]

    def without_overrides(self) -> "Sources":
        layers = tuple(found for found in self.layers if not found.layer.is_override)
        return self._replace(layers=layers, issues=tuple(i for i in self.issues if not i.layer.is_override))
