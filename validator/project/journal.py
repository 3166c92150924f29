"""A write's journal: what each file held and is to hold. It is there from before the first change to after the last.

Each folder that a write concerns has its own, which can name only files in that folder. So one that came with a
stranger's mod or repository can change nothing that they could not have put there themselves.
"""

import json
import os
import re
from base64 import b64decode, b64encode
from pathlib import Path
from typing import NamedTuple

from validator.engine.files.disk import path_in
from validator.engine.files.folder import name_within
from validator.engine.model.errors import ToolError
from validator.project.commands import suggested
from validator.project.locking import is_locked_by_another, wait_until
from validator.project.replacing import FileChange, sync_folder, write_atomically
from validator.project.setup import JOURNAL_FOLDER, Choices, journal_path, relative

_FORMAT = 1


class Journal(NamedTuple):
    folder: str
    write_id: str
    all_folders: list[str]  # each that gets a journal of this write
    changes: list[FileChange]

    def save(self) -> None:
        real = os.path.realpath(self.folder)
        content = {
            "format": _FORMAT,
            "id": self.write_id,
            "folders": [relative(os.path.realpath(folder), real) for folder in self.all_folders],
            "files": [
                {"name": name_in(real, change), "before": _encoded(change.before), "after": _encoded(change.after)}
                for change in self.changes
            ],
        }
        write_atomically(journal_path(self.folder), json.dumps(content).encode())
        sync_folder(os.path.join(self.folder, JOURNAL_FOLDER))
        sync_folder(self.folder)

    def remove(self) -> None:
        Path(journal_path(self.folder)).unlink(missing_ok=True)
        sync_folder(os.path.join(self.folder, JOURNAL_FOLDER))


def real_target(change: FileChange) -> str:
    """Writing goes through a link, while removing takes the link itself."""
    if change.after is not None:
        return os.path.realpath(change.path)
    folder, name = os.path.split(change.path)
    return os.path.join(os.path.realpath(folder), name)


def name_in(real_folder: str, change: FileChange) -> str | None:
    """None if a journal in that folder may not make this change. What is hidden, such as .git, is not the game's."""
    name = name_within(real_folder, real_target(change))
    if not name:
        return None
    *folders, last = name.split("/")
    is_hidden = any(part.startswith(".") for part in folders) or last.lower() in (".git", "..")
    return None if is_hidden else name


def load_journal(folder: str) -> Journal | None:
    path = journal_path(folder)
    if not os.path.lexists(path):
        return None
    try:
        return _read(folder)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        cause = error if isinstance(error, _Unusable) else "it is damaged"
        raise ToolError(
            f"{path} cannot be used: {cause}; compare the files with version control, "
            f"and then delete the folder {os.path.dirname(path)}"
        ) from None


class _Unusable(ValueError):
    """Why, in words for the user."""


def _read(folder: str) -> Journal:
    real = os.path.realpath(folder)
    path = journal_path(real)
    if not os.path.isfile(path) or Path(path).resolve() != Path(path):
        raise _Unusable("it is a link, or no file")
    content = json.loads(Path(path).read_bytes())
    if content["format"] != _FORMAT:
        raise _Unusable("another release of gamedata wrote it")
    if not re.fullmatch("[0-9a-f]+", content["id"]):  # it becomes part of a file's name
        raise ValueError
    changes = []
    for file in content["files"]:
        change = FileChange(path_in(folder, file["name"]), _decoded(file["before"]), _decoded(file["after"]))
        if name_in(real, change) != file["name"]:
            raise _Unusable(f"it names {file['name']}, which is not a file of that folder")
        changes.append(change)
    all_folders = [relative(os.path.realpath(os.path.join(real, other))) for other in content["folders"]]
    return Journal(folder, content["id"], all_folders, changes)


def _encoded(content: bytes | None) -> str | None:
    return None if content is None else b64encode(content).decode()


def _decoded(text: str | None) -> bytes | None:
    return None if text is None else b64decode(text, validate=True)


def wait_for_writer(folder: str) -> None:
    """Returns when the folder has no journal. Raises if it has one whose writer is gone."""

    def has_ended() -> bool:
        journal = _journal_identity(folder)
        if journal is None:
            return True
        # A writer has the lock for as long as it has its journal, so the same one must be there before and after.
        if not is_locked_by_another(folder) and _journal_identity(folder) == journal:
            raise ToolError(f"a gamedata command was stopped while it wrote, {how_to_recover(folder)}")
        return False

    wait_until(has_ended, folder)


def how_to_recover(folder: str) -> str:
    finish, undo = (suggested("recover", flag, like=Choices(data=folder)) for flag in ("--finish", "--undo"))
    return f"so only some of its files may have changed; run `{finish}` to change the rest, or `{undo}` to put all back"


def _journal_identity(folder: str) -> object:
    try:
        status = os.lstat(journal_path(folder))
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns
