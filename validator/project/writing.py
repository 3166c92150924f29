"""Writes files so that a reader never sees a part of one, and so that a failure loses nothing."""

import contextlib
import os
import shutil
import stat
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from validator.engine.model.errors import ToolError

# On Windows a virus scanner or an indexer holds a new file open for a moment, and nothing can replace it meanwhile.
_RETRY_SECONDS = (0.05, 0.2, 0.75) if os.name == "nt" else ()


class LeftAlone(ToolError):
    """A file was not written, because writing it could lose someone's work."""


class FileChange(NamedTuple):
    path: str
    before: bytes | None  # what it must still hold; none for a file that must not exist yet
    after: bytes | None  # none removes it


def write_atomically(path: str, content: bytes) -> None:
    """A link stays a link, and the file keeps its mode and its owner."""
    _require_writable(path)
    try:
        _write(path, content)
    except OSError as error:
        raise _cannot_write(path, error) from None


def write_together(changes: Sequence[FileChange]) -> None:
    """Makes all the changes, or leaves every file as it was."""
    for change in changes:
        _require_writable(change.path)
        _require_unchanged(change)
    done: list[FileChange] = []
    try:
        for change in changes:
            _put(change.path, change.after)
            done.append(change)
    except BaseException as error:
        lost = [change.path for change in reversed(done) if not _restore(change)]
        if lost:
            raise ToolError(f"writing failed midway, and these could not be put back: {', '.join(lost)}") from None
        if isinstance(error, OSError):
            raise _cannot_write(changes[len(done)].path, error) from None
        raise


def _require_writable(path: str) -> None:
    # The mode counts even for root, who could write anyway: under Perforce it means "not checked out".
    if os.path.isfile(path) and not (os.stat(path).st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise LeftAlone(f"{path} is read-only, and was left alone; check it out, or make it writable")


def _require_unchanged(change: FileChange) -> None:
    if change.before is None and os.path.lexists(change.path):
        raise LeftAlone(f"{change.path} exists already, and was left alone")
    if change.before is not None and not (
        os.path.isfile(change.path) and Path(change.path).read_bytes() == change.before
    ):
        raise LeftAlone(f"{change.path} changed while it was being checked, and was left alone")


def _cannot_write(path: str, error: OSError) -> ToolError:
    may_be_open = os.name == "nt" and isinstance(error, PermissionError) and os.path.exists(path)
    remedy = "; another program, such as Excel or Unity, may have it open: close it there, and try again"
    return ToolError(f"{path} cannot be written: {error.strerror}{remedy if may_be_open else ''}")


def _restore(change: FileChange) -> bool:
    try:
        _put(change.path, change.before)
    except OSError:
        return False
    return True


def _put(path: str, content: bytes | None) -> None:
    if content is None:
        _with_retries(lambda: os.unlink(path))
    else:
        _write(path, content)


def _write(path: str, content: bytes) -> None:
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device, such as /dev/stdout
        with open(path, "wb") as stream:
            stream.write(content)
        return
    target = os.path.realpath(path)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    temporary = os.path.join(os.path.dirname(target), f".gamedata-{os.urandom(6).hex()}.tmp")
    try:
        _write_to_disk(temporary, "xb", content)
        if not os.path.exists(target) or _can_stand_in(temporary, target):
            _with_retries(lambda: os.replace(temporary, target))
        else:
            _overwrite(target, content)  # with the whole new content safe in the temporary file meanwhile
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
        file.truncate()
        file.flush()
        os.fsync(file.fileno())


def _with_retries(action: Callable[[], None]) -> None:
    for seconds in _RETRY_SECONDS:
        try:
            return action()
        except PermissionError:
            time.sleep(seconds)
    return action()
