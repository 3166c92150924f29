"""A Unity asset as its file gives it, and what is kept of a project's assets from one run to the next."""

from typing import NamedTuple

from validator.engine.model.errors import ToolError
from validator.engine.model.values import Json

Fields = dict[str, Json]  # every scalar is text


class Asset(NamedTuple):
    path: str
    objects: dict[str, Fields]  # by `fileID`, and never empty

    def object_with(self, key: str) -> Fields:
        for fields in self.objects.values():
            if key in fields:
                return fields
        raise ToolError(f"{self.path} has no `{key}`; restore it from version control, or save it again in Unity")

    def field(self, key: str) -> Json:
        return self.object_with(key)[key]


class ParsedAsset(NamedTuple):
    text: str
    asset: Asset


class AssetMemory:
    """The language server checks at every keystroke, so it must not search or parse again what has not changed."""

    def __init__(self) -> None:
        self.paths: dict[str, str] = {}  # where each GUID was last found
        self.parsed: dict[str, ParsedAsset] = {}  # by path
        # The files and folders that the last run depended on, apart from ProjectSettings and the usual folder.
        self.outliers: list[str] = []
