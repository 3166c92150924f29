"""Replaces one file, so that a reader never sees a part of it, and so that a failure loses nothing."""

import contextlib
import os
import shutil
import stat
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from validator.engine.model.errors import ToolError

# On Windows a virus scanner or an indexer holds a new file open for a moment, and nothing can replace it meanwhile.
_RETRY_SECONDS = (0.05, 0.2, 0.75) if os.name == "nt" else ()


class LeftAlone(ToolError):
    """A file was not written, because writing it could lose someone's work."""


class ChangedMeanwhile(LeftAlone):
    """Someone else wrote the file after we had read it."""


class FileChange(NamedTuple):
    path: str
    before: bytes | None  # what it must still hold; none for a file that must not exist yet
    after: bytes | None  # none removes it

    def reversed(self) -> "FileChange":
        return FileChange(self.path, before=self.after, after=self.before)


def write_atomically(path: str, content: bytes) -> None:
    """Whatever the file holds now. A link stays a link, and the file keeps its mode and its owner."""
    require_writable(path)
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device, such as /dev/stdout
            with open(path, "wb") as stream:
                stream.write(content)
        else:
            _replace(path, content, new_write_id(), confirm=lambda: None)
    except OSError as error:
        raise cannot_write(path, error) from None


def make_change(change: FileChange, write_id: str) -> None:
    """The file is compared at the last moment, when all the slow work is done."""
    require_writable(change.path)
    try:
        if change.after is None:
            _with_retries(lambda: require_unchanged(change), lambda: os.unlink(change.path))
        else:
            _replace(change.path, change.after, write_id, confirm=lambda: require_unchanged(change))
    except OSError as error:
        raise cannot_write(change.path, error) from None


def new_write_id() -> str:
    return os.urandom(8).hex()


def temporary_beside(path: str, write_id: str) -> str:
    return os.path.join(os.path.dirname(path), f".gamedata-{write_id}.tmp")


def holds(path: str, content: bytes | None) -> bool:
    if content is None:
        return not os.path.lexists(path)
    return os.path.isfile(path) and Path(path).read_bytes() == content


def require_unchanged(change: FileChange) -> None:
    if not holds(change.path, change.before):
        what = "exists already" if change.before is None else "changed while this command ran"
        raise ChangedMeanwhile(f"{change.path} {what}, and was left alone")


def require_writable(path: str) -> None:
    # The mode counts even for root, who could write anyway: under Perforce it means "not checked out".
    if os.path.isfile(path) and not (os.stat(path).st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise LeftAlone(f"{path} is read-only, and was left alone; check it out, or make it writable")


def may_be_written_in_place(path: str) -> bool:
    """No new file can take over another's hard links, and only root can give it another's owner."""
    if not os.path.isfile(path):
        return False
    status = os.stat(path)
    if status.st_nlink > 1:
        return True
    if not hasattr(os, "geteuid") or os.geteuid() == 0:
        return False
    return status.st_uid != os.geteuid() or status.st_gid not in (os.getegid(), *os.getgroups())


def cannot_write(path: str, error: OSError) -> ToolError:
    may_be_open = os.name == "nt" and isinstance(error, PermissionError) and os.path.exists(path)
    remedy = "; another program, such as Excel or Unity, may have it open: close it there, and try again"
    return ToolError(f"{path} cannot be written: {error.strerror}{remedy if may_be_open else ''}")


def make_folder(folder: str) -> None:
    """With those above it, each so that it survives a power cut."""
    outer = os.path.dirname(folder)
    if outer != folder and not os.path.isdir(folder):
        make_folder(outer)
        os.makedirs(folder, exist_ok=True)
        sync_folder(outer)


def sync_folder(folder: str) -> None:
    """Until then, a power cut may take back a file's creation, renaming or removal."""
    with contextlib.suppress(OSError):  # Windows and some file systems have no way to do it
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _replace(path: str, content: bytes, write_id: str, confirm: Callable[[], None]) -> None:
    target = os.path.realpath(path)
    make_folder(os.path.dirname(target))
    temporary = temporary_beside(target, write_id)
    try:
        _write_to_disk(temporary, "xb", content)
        if not os.path.exists(target) or _can_stand_in(temporary, target):
            _with_retries(confirm, lambda: os.replace(temporary, target))
        else:  # with the whole new content safe in the temporary file meanwhile
            _with_retries(confirm, lambda: _overwrite(target, content))
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)


def _can_stand_in(temporary: str, target: str) -> bool:
    """Gives the new file the old one's owner and mode. It cannot have the old one's other hard links."""
    old, new = os.stat(target), os.stat(temporary)
    if old.st_nlink > 1:
        return False
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid) and hasattr(os, "chown"):
        try:
            os.chown(temporary, old.st_uid, old.st_gid)
        except OSError:
            return False
    shutil.copystat(target, temporary)
    os.utime(temporary)
    return True


def _overwrite(path: str, content: bytes) -> None:
    before = Path(path).read_bytes()
    try:
        _write_to_disk(path, "r+b", content)
    except BaseException:
        _write_to_disk(path, "r+b", before)
        raise


def _write_to_disk(path: str, mode: str, content: bytes) -> None:
    with open(path, mode) as file:
        file.write(content)
        file.flush()
        os.ftruncate(file.fileno(), len(content))
        os.fsync(file.fileno())


def _with_retries(confirm: Callable[[], None], action: Callable[[], None]) -> None:
    for seconds in _RETRY_SECONDS:
        try:
            confirm()
            return action()
        except PermissionError:
            time.sleep(seconds)
    confirm()
    return action()
