"""Files that are not on disk, in front of a folder that may be."""

import posixpath
from collections.abc import Callable

from validator.engine.files.folder import Folder, NeedsAlias, is_ignored, never
from validator.engine.formats.format import Fault


class MemoryFolder:
    def __init__(self, files: dict[str, bytes | None], behind: Folder | None = None) -> None:
        """A file that is None has been deleted."""
        self.files = files
        self.behind = behind

    def names(self, is_data: Callable[[str], bool], needs_alias: NeedsAlias = never) -> list[str]:
        behind = self.behind.names(is_data, needs_alias) if self.behind else []
        if not self.files:
            return behind
        names = {*behind, *(name for name in self.files if not is_ignored(name))}
        return sorted(name for name in names if self.files.get(name, b"") is not None)

    def path(self, name: str) -> str:
        return self.behind.path(name) if self.behind else name

    def read(self, name: str) -> bytes | Fault:
        if name not in self.files and self.behind:
            return self.behind.read(name)
        raw = self.files.get(name)
        return Fault("unreadable-file", message="there is no such file") if raw is None else raw

    def dead_end(self, name: str) -> str | None:
        return self.behind.dead_end(name) if self.behind and name not in self.files else None

    def assets(self, root: str) -> frozenset[str] | None:
        return self.behind.assets(root) if self.behind else None

    def beside(self, path: str, is_confined: bool = False) -> Folder | None:
        if posixpath.normpath(path) == ".":
            return self
        prefix = f"{posixpath.normpath(path)}/"
        inside = {name.removeprefix(prefix): raw for name, raw in self.files.items() if name.startswith(prefix)}
        behind = self.behind.beside(path, is_confined) if self.behind else None
        return MemoryFolder(inside, behind) if inside else behind
