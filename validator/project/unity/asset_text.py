"""Reads a Unity project's assets. One that cannot be read stops the command."""

from validator.engine.files.disk import DISK
from validator.engine.formats.damage import conflict_in, is_lfs_pointer
from validator.engine.formats.format import Fault
from validator.engine.formats.unity_asset import FORCE_TEXT, NotAnAsset, objects_in
from validator.engine.model.errors import ToolError
from validator.project.unity.asset import Asset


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
        return Asset(path=path, objects=objects_in(text))
    except NotAnAsset as error:
        raise ToolError(f"{path} is not a Unity text asset: {error}") from None
