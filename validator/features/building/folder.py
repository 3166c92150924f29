"""Works out what must change in a folder of finished data. JSON has no header, so a list says which files are ours."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from validator.engine.files.disk import path_in
from validator.engine.files.folder import name_within
from validator.engine.model.errors import ToolError
from validator.project.setup import BUILD_LIST
from validator.project.writing import FileChange, LeftAlone


class BuildFolder:
    def __init__(self, folder: str) -> None:
        if os.path.lexists(folder) and not os.path.isdir(folder):
            raise ToolError(f"{folder} is not a folder; --output names the folder for the finished data")
        self._folder = folder
        self._list = self._content(BUILD_LIST)
        self._hashes = self._parsed_list()

    @property
    def own_paths(self) -> list[str]:
        return [path_in(self._folder, name) for name in (BUILD_LIST, *self._hashes)]

    def changes_for(self, texts: Mapping[str, str]) -> list[FileChange]:
        """The changes after which it holds these files, and none that an earlier build left."""
        wanted = {name: text.encode() for name, text in texts.items()}
        changes = []
        for name in sorted(wanted.keys() | self._hashes.keys()):
            path, before, after = path_in(self._folder, name), self._content(name), wanted.get(name)
            if before is not None and name not in self._hashes:
                raise LeftAlone(f"{path} was not built, and is in the way; move it, or choose another folder")
            if _hash(before) == _hash(after):
                continue
            if before is not None and _hash(before) != self._hashes[name]:
                raise LeftAlone(f"{path} was edited after it was built; make that change in the data, and delete it")
            changes.append(FileChange(path=path, before=before, after=after))
        hashes = {name: _hash(content) for name, content in sorted(wanted.items())}
        if hashes != self._hashes:
            listing = (json.dumps(hashes, indent=2) + "\n").encode()
            changes.append(FileChange(path=path_in(self._folder, BUILD_LIST), before=self._list, after=listing))
        return changes

    def _content(self, name: str) -> bytes | None:
        path = path_in(self._folder, name)
        if os.path.islink(path) or not name_within(os.path.realpath(self._folder), os.path.realpath(path)):
            raise LeftAlone(f"{path} is a link, or leads out of {self._folder}; choose another folder")
        if os.path.lexists(path) and not os.path.isfile(path):
            raise LeftAlone(f"{path} is not a file, and is in the way; move it, or choose another folder")
        return Path(path).read_bytes() if os.path.exists(path) else None

    def _parsed_list(self) -> dict[str, str]:
        try:
            hashes = json.loads(b"{}" if self._list is None else self._list)
        except (ValueError, RecursionError):
            hashes = None
        if not isinstance(hashes, dict):
            path = path_in(self._folder, BUILD_LIST)
            raise ToolError(f"{path}, the list of what was built, is damaged; delete it and the files that were built")
        return hashes


def _hash(content: bytes | None) -> str | None:
    """A checkout on Windows may have changed the line ends."""
    return None if content is None else hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
