"""Changes several files as one: all or none, even if the command is killed. docs/tools/writing.md has the promises.

The order is what makes it safe: the locks, then every journal, then the files, and the journals go only when the
files are on the disk. So while a write lacks one of its journals, it has either not begun or is over.
"""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from validator.engine.model.errors import ToolError, describe_failure
from validator.engine.model.wording import listed
from validator.project.interruptions import INTERRUPTIONS
from validator.project.journal import Journal, how_to_recover, load_journal, name_in, real_target, wait_for_writer
from validator.project.locking import locked
from validator.project.replacing import (
    ChangedMeanwhile,
    FileChange,
    LeftAlone,
    holds,
    make_change,
    may_be_written_in_place,
    new_write_id,
    require_unchanged,
    require_writable,
    sync_folder,
    temporary_beside,
    write_atomically,
)
from validator.project.setup import Setup, relative

__all__ = ["FileChange", "LeftAlone", "Recovery", "as_only_writer", "recover", "write_atomically", "write_together"]

_SECTOR_BYTES = 512  # the least that a disk writes whole
_MOST_NAMED = 10


@contextlib.contextmanager
def as_only_writer(setup: Setup) -> Iterator[None]:
    """Goes around reading, validating and writing, since two changes that are each right can be wrong together."""
    folder = _folder_to_mark(setup)
    with locked(folder) if folder else contextlib.nullcontext():
        yield


def write_together(changes: Sequence[FileChange], setup: Setup) -> None:
    """Makes all the changes, or leaves every file as it was."""
    if not changes:
        return
    for change in changes:
        require_writable(change.path)
    write_id = new_write_id()
    is_one_step = len(changes) == 1 and not may_be_written_in_place(changes[0].path)
    by_folder = _by_folder(changes, setup, is_one_step)
    journals = [Journal(folder, write_id, list(by_folder), its_changes) for folder, its_changes in by_folder.items()]
    with _all_locked(by_folder):
        for folder in by_folder:
            wait_for_writer(folder)  # we have the lock, so this only refuses to go over a stopped write
        for change in changes:
            require_unchanged(change)
        with INTERRUPTIONS.deferred():
            _write(changes, [] if is_one_step else journals, write_id)


def _write(changes: Sequence[FileChange], journals: list[Journal], write_id: str) -> None:
    begun: list[FileChange] = []
    try:
        for journal in journals:
            journal.save()
        for change in sorted(changes, key=lambda change: change.after is None):  # a removal is the hardest to undo
            INTERRUPTIONS.stop_if_asked()
            begun.append(change)
            make_change(change, write_id)
    except BaseException as error:
        if isinstance(error, LeftAlone):
            begun = begun[:-1]
        _roll_back(begun, journals, write_id, cause=error)
        raise
    INTERRUPTIONS.has_written = True
    _close(changes, journals)


def _roll_back(begun: list[FileChange], journals: list[Journal], write_id: str, cause: BaseException) -> None:
    """Raises if it could not put everything back."""
    why = "the command was stopped" if isinstance(cause, KeyboardInterrupt) else describe_failure(cause)
    try:
        saved_since = _make_those_left([change.reversed() for change in reversed(begun)], write_id)
    except (ToolError, OSError) as error:
        INTERRUPTIONS.has_written = True
        remedy = f", {how_to_recover(journals[0].folder)}" if journals else ""
        raise ToolError(f"{why}; undoing the write failed too ({describe_failure(error)}){remedy}") from None
    _close(begun, journals)
    if saved_since:
        INTERRUPTIONS.has_written = True
        names = listed(saved_since, most=_MOST_NAMED)
        raise ToolError(f"{why}; all was put back but {names}, which someone saved after it had been changed")


def _make_those_left(changes: Iterable[FileChange], write_id: str) -> list[str]:
    """Returns the files that someone else has written since, which stay as they are."""
    saved_since = []
    for change in changes:
        if holds(change.path, change.after):
            continue
        try:
            make_change(change._replace(before=_half_written(change) or change.before), write_id)
        except ChangedMeanwhile:
            saved_since.append(change.path)
    return saved_since


def _half_written(change: FileChange) -> bytes | None:
    """What a file holds, if it was being written in place and each of its sectors is the old or the new one."""
    old, new = change.before, change.after
    if old is None or new is None or not may_be_written_in_place(change.path):
        return None
    content = Path(change.path).read_bytes()
    new_over_old, old_over_new = new + old[len(new) :], old + new[len(old) :]
    for start in range(0, len(content), _SECTOR_BYTES):
        sector = content[start : start + _SECTOR_BYTES]
        if not (new_over_old.startswith(sector, start) or old_over_new.startswith(sector, start)):
            return None
    return content if len(content) >= min(len(old), len(new)) else None


def _close(changes: Iterable[FileChange], journals: list[Journal]) -> None:
    for folder in {os.path.dirname(real_target(change)) for change in changes}:
        sync_folder(folder)
    for journal in reversed(journals):
        journal.remove()


def _by_folder(changes: Sequence[FileChange], setup: Setup, is_one_step: bool) -> dict[str, list[FileChange]]:
    """A change goes into the journal of the innermost of the project's folders, or else into one beside its file."""
    writable = [os.path.realpath(folder) for folder in setup.all_folders if not _is_read_only(folder)]
    known = sorted(writable, key=len, reverse=True)
    by_folder: dict[str, list[FileChange]] = {}
    for change in changes:
        beside = os.path.dirname(real_target(change))
        folder = next((folder for folder in known if name_in(folder, change)), beside)
        by_folder.setdefault(folder, []).append(change)
    # Boot looks only in the folders of data, so one of those must tell of a write that is partly elsewhere.
    of_data = set(map(os.path.realpath, setup.data_folders))
    if by_folder.keys() - of_data and not is_one_step and (marked := _folder_to_mark(setup)):
        by_folder.setdefault(os.path.realpath(marked), [])
    # Where commands look for one, a journal comes first and goes last, so that none is ever left where they do not.
    in_order = sorted(by_folder, key=lambda folder: (folder not in of_data, folder not in known))
    return {relative(folder): by_folder[folder] for folder in in_order}


def _folder_to_mark(setup: Setup) -> str | None:
    """The folder of data that is most surely the user's own, and not that of a game that they only build on."""
    if setup.is_mods_only:
        candidates = setup.mod_folders[-1:]
    else:
        candidates = tuple(filter(None, (setup.choices.overrides, setup.named_data_folder)))
    return next((folder for folder in candidates if os.path.isdir(folder) and not _is_read_only(folder)), None)


def _is_read_only(folder: str) -> bool:
    return os.path.exists(folder) and not os.access(folder, os.W_OK)


@contextlib.contextmanager
def _all_locked(folders: Iterable[str]) -> Iterator[None]:
    with contextlib.ExitStack() as locks:
        for folder in sorted(folders, key=os.path.realpath):  # in one order, or two commands could wait for each other
            locks.enter_context(locked(folder))
        yield


class Recovery(NamedTuple):
    changed: list[str]
    saved_since: list[str]  # these were left as they are
    was_under_way: bool  # if not, the write had not begun or was over, and only its journal was removed


def recover(folder: str, is_undoing: bool) -> Recovery | None:
    """Finishes or undoes the write that has a journal in this folder, if any. It can be stopped and run again."""
    first = load_journal(folder)
    if first is None:
        return None
    folders = {os.path.realpath(other): other for other in (*first.all_folders, folder)}.values()
    with _all_locked(journal.folder for journal in _journals_of(first.write_id, folders)), INTERRUPTIONS.deferred():
        journals = _journals_of(first.write_id, folders)  # again, since its writer may have been alive and ended
        return _recover(journals, first.write_id, len(journals) == len(folders), is_undoing) if journals else None


def _journals_of(write_id: str, folders: Iterable[str]) -> list[Journal]:
    return [journal for journal in map(load_journal, folders) if journal and journal.write_id == write_id]


def _recover(journals: list[Journal], write_id: str, has_all_journals: bool, is_undoing: bool) -> Recovery:
    changes = [change for journal in journals for change in journal.changes]
    for change in changes:
        Path(temporary_beside(real_target(change), write_id)).unlink(missing_ok=True)
    # A folder that was copied in the middle of a write also lacks the other journals, but has files of both kinds.
    has_old = any(holds(change.path, change.before) for change in changes)
    has_new = any(holds(change.path, change.after) for change in changes)
    if not has_all_journals and not (has_old and has_new):
        _close(changes, journals)
        return Recovery(changed=[], saved_since=[], was_under_way=False)
    wanted = [change.reversed() for change in changes] if is_undoing else changes
    left = [change for change in wanted if not holds(change.path, change.after)]
    for change in left:
        require_writable(change.path)
    INTERRUPTIONS.has_written = bool(left)
    saved_since = _make_those_left(left, write_id)
    _close(changes, journals)
    changed = [change.path for change in left if change.path not in saved_since]
    return Recovery(changed, saved_since, was_under_way=True)
