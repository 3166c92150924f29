"""Reads a Unity project's assets, and keeps them from run to run. One that cannot be read stops the command."""

from typing import NamedTuple

from validator.engine.files.disk import DISK
from validator.engine.formats.decoding import conflict_in, is_lfs_pointer
from validator.engine.formats.format import Fault
from validator.engine.formats.unity_asset import FORCE_TEXT, NotAnAsset, objects_in
from validator.engine.model.errors import ToolError
from validator.engine.model.values import Json

Fields = dict[str, Json]  # every scalar is text


class Asset(NamedTuple):
    path: str
    text: str
    objects: dict[str, Fields]  # by `fileID`, and never empty

    def object_with(self, key: str) -> Fields:
        for fields in self.objects.values():
            if key in fields:
                return fields
        raise ToolError(f"{self.path} has no `{key}`; restore it from version control, or save it again in Unity")

    def field(self, key: str) -> Json:
        return self.object_with(key)[key]


class AssetMemory:
    """The language server checks at every keystroke, so it must not search or parse again what has not changed."""

    def __init__(self) -> None:
        self.paths: dict[str, str] = {}  # where each GUID was last found
        self.parsed: dict[str, Asset] = {}  # by path
        # The files and folders that the last run depended on, apart from ProjectSettings and the usual folder.
        self.outliers: list[str] = []


def read_text(path: str) -> str:
    """Of an asset or a `.meta` file. One that Unity could not read either is an error that names the cause."""
    raw = DISK.read(path)
    if isinstance(raw, Fault):
        raise ToolError(f"{path}: {raw.message}")
    text = raw.decode("utf-8-sig", errors="replace")
    if is_lfs_pointer(text):
        raise ToolError(f"{path} is a Git LFS pointer; run `git lfs pull`")
    if "\0" in text:
        raise ToolError(f"{path} is binary, not UTF-8 text; {FORCE_TEXT}")
    if conflict_in(text):
        raise ToolError(f"{path} has an unresolved merge conflict")
    return text


def parse_asset(path: str, text: str) -> Asset:
    try:
        return Asset(path, text, objects_in(text))
    except NotAnAsset as error:
        raise ToolError(f"{path} is not a Unity text asset: {error}") from None
