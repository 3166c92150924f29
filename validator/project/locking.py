"""Lets one command at a time write in a folder. The system holds the lock, so it ends when its process does."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from validator.engine.model.errors import ToolError
from validator.project.interruptions import INTERRUPTIONS
from validator.project.replacing import cannot_write, make_folder
from validator.project.setup import JOURNAL_FOLDER, relative

_LOCK = ".lock"
_GIT_IGNORE = ".gitignore"
_PATIENCE_SECONDS = 60
_POLL_SECONDS = 0.05
_held: dict[str, int] = {}  # this process's locks: the descriptor, by the lock file's real path


@contextlib.contextmanager
def locked(folder: str) -> Iterator[None]:
    """It makes the journal's folder, and removes it again if no journal is left in it. It may be nested."""
    path = _lock_path(folder)
    if path in _held:
        yield
        return
    try:
        wait_until(lambda: _take(path), folder)
        yield
    finally:
        with INTERRUPTIONS.deferred():
            if path in _held:
                _release(path)


def is_locked_by_another(folder: str) -> bool:
    """It writes nothing."""
    path = _lock_path(folder)
    if path in _held or not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            return not _try_lock(file.fileno(), is_shared=True)
    except FileNotFoundError:
        return False


def wait_until(is_free: Callable[[], bool], folder: str) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not is_free():
        if time.monotonic() > deadline:
            raise ToolError(f"another gamedata command is still writing in {folder}; try again when it has ended")
        time.sleep(_POLL_SECONDS)


def _lock_path(folder: str) -> str:
    return os.path.join(os.path.realpath(folder), JOURNAL_FOLDER, _LOCK)


def _take(path: str) -> bool:
    journal_folder = os.path.dirname(path)
    for own in (journal_folder, path):
        if os.path.realpath(own) != own:
            raise ToolError(f"{relative(own)} is a link, which gamedata did not make; delete it")
    with INTERRUPTIONS.deferred():
        try:
            make_folder(os.path.dirname(journal_folder))
            with contextlib.suppress(FileExistsError):
                os.mkdir(journal_folder)
            with contextlib.suppress(FileNotFoundError):  # the last holder removed the folder just now
                _lock_and_hide(path)
        except OSError as error:
            raise cannot_write(relative(journal_folder), error) from None
    INTERRUPTIONS.stop_if_asked()
    return path in _held


def _lock_and_hide(path: str) -> None:
    with contextlib.ExitStack() as unless_taken:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        unless_taken.callback(os.close, descriptor)
        # The last holder may have removed the file since we opened it, and a lock on that one keeps nobody out.
        if not _try_lock(descriptor, is_shared=False) or not os.path.samestat(os.fstat(descriptor), os.stat(path)):
            return
        unless_taken.pop_all()
    _held[path] = descriptor
    git_ignore = Path(path).with_name(_GIT_IGNORE)
    git_ignore.unlink(missing_ok=True)  # it could be a link
    git_ignore.write_bytes(b"*\n")


def _release(path: str) -> None:
    descriptor, journal_folder = _held.pop(path), Path(path).parent
    with contextlib.suppress(OSError):
        for unfinished in journal_folder.glob("*.tmp"):
            unfinished.unlink()
        if set(os.listdir(journal_folder)) <= {_LOCK, _GIT_IGNORE}:
            (journal_folder / _GIT_IGNORE).unlink()
    # Windows removes no file that anyone has open. Elsewhere it must go while it is still ours.
    if sys.platform == "win32":
        os.close(descriptor)
    with contextlib.suppress(OSError):
        os.unlink(path)
        os.rmdir(journal_folder)
    if sys.platform != "win32":
        os.close(descriptor)


if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int, is_shared: bool) -> bool:
        """Windows has no shared lock here, so two readers take turns. Closing the file unlocks it."""
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError:  # Windows says that access is denied, and Wine gives no cause
            return False
        return True

else:
    import fcntl

    def _try_lock(descriptor: int, is_shared: bool) -> bool:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True
