"""The one way to see a project's files as they would be: with other content for some, and none parsed twice."""

import os
import time
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from validator.engine.files.disk import DISK, path_in
from validator.engine.files.folder import DiskFolder, Folder, MemoryFolder, name_within
from validator.engine.formats.format import Fault, FileFormat
from validator.engine.formats.source import SourceFile
from validator.engine.loading.reader import Parser
from validator.project.setup import file_identity

if TYPE_CHECKING:
    from validator.project.unity.asset import AssetMemory

_CLOCK_TICK_NS = 2 * 10**9  # the coarsest that a file system has
Content = SourceFile | bytes | None  # none for a file that is removed


class DiskStamp(NamedTuple):
    file: Hashable | None  # as `file_identity` gives it, if the file system has such numbers
    state: Hashable


def stamp_of(path: str) -> DiskStamp | None:
    """Equal only if the file is unchanged. One that changed just now could do so again unseen, so it equals nothing."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    is_recent = abs(time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)) < _CLOCK_TICK_NS
    state = object() if is_recent else (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    return DiskStamp(file=(status.st_dev, status.st_ino) if status.st_ino else None, state=state)


class _Versions:
    """Of one file. Trying one value after another must not push out the one that is on the disk."""

    def __init__(self) -> None:
        self.on_disk: SourceFile | None = None
        self.stamp: DiskStamp | None = None  # of that one
        self.in_memory: SourceFile | None = None

    def parsed(self, name: str, path: str, format: FileFormat, content: bytes | Fault) -> SourceFile:
        for source in (self.on_disk, self.in_memory):
            if source and source.raw == content:
                return source
        return SourceFile(name, path, format, content)


class ParseCache:
    """It gives what parsing afresh would."""

    def __init__(self) -> None:
        self._in_use: dict[tuple[str, str, FileFormat], _Versions] = {}  # by name, path and format
        self._earlier: dict[tuple[str, str, FileFormat], _Versions] = {}

    @cached_property
    def unity_assets(self) -> "AssetMemory":
        from validator.project.unity.asset import AssetMemory  # noqa: PLC0415  PyYAML takes 15 ms

        return AssetMemory()

    @property
    def paths(self) -> list[str]:
        return [path for _, path, _ in self._earlier | self._in_use]

    def from_disk(self, folder: Folder, name: str, format: FileFormat, stamp: DiskStamp | None) -> SourceFile:
        path = folder.path(name)
        versions = self._versions(name, path, format)
        if versions.on_disk is None or stamp is None or stamp != versions.stamp:
            versions.on_disk, versions.stamp = versions.parsed(name, path, format, folder.read(name)), stamp
        return versions.on_disk

    def from_memory(self, name: str, path: str, format: FileFormat, content: bytes | Fault) -> SourceFile:
        versions = self._versions(name, path, format)
        versions.in_memory = versions.parsed(name, path, format, content)
        return versions.in_memory

    def forget_unused(self) -> None:
        """Those that nobody asked for since the last call."""
        self._earlier, self._in_use = self._in_use, {}

    def _versions(self, name: str, path: str, format: FileFormat) -> _Versions:
        key = (name, path, format)
        if key not in self._in_use:
            self._in_use[key] = self._earlier.pop(key, _Versions())
        return self._in_use[key]


class Overlay(NamedTuple):
    """The disk, with some files added, replaced or removed."""

    cache: ParseCache
    files: Mapping[str, Content] = {}  # by path
    may_add_overrides: bool = False  # a change makes the overrides folder, so it need not be there yet

    def read(self, path: str) -> bytes | Fault:
        """For a file that is not data, such as the snapshot."""
        content = {file_identity(other): one for other, one in self.files.items()}.get(file_identity(path))
        raw = content.raw if isinstance(content, SourceFile) else content
        return DISK.read(path) if raw is None else raw

    def folder(self, path: str, role: str, is_confined: bool, apart: Iterable[str]) -> Folder:
        """It lists the right names. The parser replaces content, because it also sees a file that a link leads to."""
        root, apart = os.path.realpath(path), [os.path.realpath(other) for other in apart]
        added_or_removed = {}
        for file, content in self.files.items():
            if content is None or not os.path.exists(file):
                real = os.path.join(os.path.realpath(os.path.dirname(file)), os.path.basename(file))
                if (name := name_within(root, real)) and not any(name_within(other, real) for other in apart):
                    added_or_removed[name] = content.raw if isinstance(content, SourceFile) else content
        if role == "overrides" and self.may_add_overrides and not os.path.lexists(path):
            return _NewFolder(added_or_removed, path)
        disk = DiskFolder(path, role, is_confined, apart)
        return MemoryFolder(added_or_removed, disk) if added_or_removed else disk

    def parser(self) -> Parser:
        """For one reading: an editor's save gives a file another identity."""
        replaced = {file_identity(path): content for path, content in self.files.items()}

        def parse(folder: Folder, name: str, format: FileFormat) -> SourceFile:
            path = folder.path(name)
            stamp = stamp_of(path)
            content = replaced.get(stamp.file if stamp and stamp.file else file_identity(path))
            if isinstance(content, SourceFile):
                if (content.name, content.path, content.format) == (name, path, format):
                    return content
                content = content.raw
            if content is None:
                return self.cache.from_disk(folder, name, format, stamp)
            return self.cache.from_memory(name, path, format, content)

        return parse


class _NewFolder(MemoryFolder):
    def __init__(self, files: dict[str, bytes | None], root: str) -> None:
        super().__init__(files)
        self._root = root

    def path(self, name: str) -> str:
        return path_in(self._root, name)
