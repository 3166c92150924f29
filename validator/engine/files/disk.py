"""The one place that opens a file to parse it."""

import os
import stat
import sys
from collections.abc import Iterator
from typing import Protocol

from validator.engine.formats.format import MAX_BYTES, Fault, FileFormat
from validator.engine.formats.source import SourceFile

TOO_LARGE = Fault(
    "unreadable-file", message=f"the file is larger than {MAX_BYTES // 2**20} MiB", help="split it into several"
)


class FileReader(Protocol):
    def read(self, path: str) -> bytes | Fault: ...


class FileTree(FileReader, Protocol):
    """Files by their path: those on disk, or those of a git revision."""

    def is_file(self, path: str) -> bool: ...

    def files_under(self, folder: str) -> Iterator[str]:
        """At any depth and in a fixed order, leaving out dot-folders."""


class _Disk:
    def read(self, path: str) -> bytes | Fault:
        try:
            # Checked before opening, because opening a pipe or a device can block for ever.
            status = os.stat(path)
            if not stat.S_ISREG(status.st_mode):
                kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
                message = f"this is {kind}, not a regular file"
                return Fault("unreadable-file", message=message, help="put the file in its place")
            if status.st_size > MAX_BYTES:
                return TOO_LARGE
            with open(path, "rb", buffering=0) as file:
                return file.readall()
        except OSError as error:
            cause = "it is a link to nothing" if is_dangling(path) else error.strerror
            return Fault("unreadable-file", message=f"the file cannot be read: {cause}")

    def is_file(self, path: str) -> bool:
        return os.path.isfile(path)

    def files_under(self, folder: str) -> Iterator[str]:
        for inner, subfolders, names in os.walk(folder):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            yield from (os.path.join(inner, name) for name in sorted(names))


DISK: FileTree = _Disk()


def with_slashes(path: str) -> str:
    """Windows takes either slash. With this one, a report is the same everywhere, and no shell or Markdown eats it."""
    return path.replace(os.sep, "/")


def path_in(folder: str, *names: str) -> str:
    """A path that may be shown."""
    return with_slashes(os.path.join(folder, *names))


def is_link(entry: os.DirEntry[str]) -> bool:
    """A junction counts: it is the link to a folder that Windows lets anyone make."""
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return True
    return entry.is_symlink()


def is_dangling(path: str) -> bool:
    return os.path.lexists(path) and not os.path.exists(path)


def read_own_file(path: str, format: FileFormat, tree: FileReader = DISK) -> SourceFile:
    """A file that the tool itself needs, such as a schema. Any fault in it raises ValueError, with the line."""
    source = SourceFile(os.path.basename(path), path, format, tree.read(path))
    if source.faults:
        fault = source.faults[0]
        line = f"line {source.locate_span(fault.span).line}: " if fault.span else ""
        raise ValueError(line + fault.message + (f"; {fault.help}" if fault.help else ""))
    return source
