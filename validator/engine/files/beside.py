"""Finds files by a name or glob that is relative to the data folder, and may lead out of it."""

from typing import NamedTuple

from validator.engine.files import globs
from validator.engine.files.folder import Folder


class Found(NamedTuple):
    folder: Folder
    name: str  # within that folder
    from_data: str  # its path from the data folder


def fixed_part(pattern: str) -> str:
    """The folders before its first wildcard, with their last `/`; or, if it has none, the file itself."""
    text, *wildcards = globs.split(pattern)
    return text[: text.rfind("/") + 1] if wildcards else pattern


def files_matching(data: Folder, pattern: str) -> list[Found]:
    """It lists no more than it must: `../*.csv` does not walk a whole repository."""
    fixed = fixed_part(pattern)
    prefix = fixed if fixed != pattern else pattern[: pattern.rfind("/") + 1]
    rest = pattern.removeprefix(prefix)
    folder = data.beside(prefix or ".")
    if folder is None:
        return []
    depth = None if "**" in rest else rest.count("/")
    names = folder.names(is_data=lambda name: name.count("/") == depth)
    return [Found(folder, name, prefix + name) for name in names if globs.matches(rest, name)]
