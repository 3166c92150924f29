"""The editor's files and ours: URIs, unsaved text and positions."""

import contextlib
import os
from collections.abc import Hashable, Iterable
from functools import cache
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from validator.engine.files.folder import name_within
from validator.engine.formats.names import JSON_SUFFIXES
from validator.engine.formats.source import SourceFile
from validator.engine.model.edits import Edit
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Location
from validator.engine.model.text import SourceText
from validator.engine.texts.settings import SUFFIXES
from validator.lsp.positions import Lines
from validator.project.session import Session
from validator.project.setup import SETTINGS_FILE, file_identity, find_upwards
from validator.project.watching import InputWatcher


class Workspace:
    def __init__(self, session: Session, encoding: str) -> None:
        self.session = session
        self.inputs = InputWatcher(session)
        self.encoding = encoding
        self.open: dict[str, str] = {}  # the texts by real path
        # A client may spell a URI in its own way, and take ours for the same file. So we keep to its spelling.
        self._spellings: dict[str, str] = {}

    def update(self, uri: str, text: str | None) -> None:
        """No text closes the file."""
        if (path := real_path(uri)) is None:
            return
        if text is not None:
            self._spellings[path] = uri
            self.open[path], self.session.unsaved[path] = text, text.encode(errors="replace")
        elif path in self.open and _is_respelling(uri, self._spellings[path]):
            del self.open[path], self.session.unsaved[path]

    def open_data_files(self) -> list[str]:
        paths = [path for path in self.open if self._spellings[path].endswith((*JSON_SUFFIXES, *SUFFIXES))]
        return [self._spellings[path] for path in paths if not self._is_of_another_project(path)]

    def _is_of_another_project(self, path: str) -> bool:
        """One workspace may hold several, and each has its own server."""
        theirs, ours = (find_upwards(start, SETTINGS_FILE) for start in (path, self.session.start))
        if not theirs or not ours or file_identity(theirs) == file_identity(ours):
            return False
        with contextlib.suppress(ToolError, OSError):
            setup = self.session.setup()
            folders = filter(None, (setup.data_folder, setup.choices.overrides, *setup.mod_folders))
            return all(name_within(os.path.realpath(folder), path) is None for folder in folders)
        return True

    def spelling_in_use(self, uri: str) -> str:
        path = real_path(uri)
        return self._spellings.get(path, uri) if path else uri

    def uri_of(self, path: str) -> str:
        return self._spellings.get(os.path.realpath(path)) or Path(os.path.abspath(path)).as_uri()


class Places:
    """Turns our locations into the protocol's, working out each file's lines once."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._identity = cache(file_identity)
        self._open = {self._identity(path): path for path in workspace.open}
        self._files: dict[Hashable, tuple[str, Lines]] = {}

    def of(self, at: Location) -> types.Location:
        uri, lines = self.file(at.path, at.text)
        return types.Location(uri, lines.range(*at.span))

    def text_edits(self, source: SourceFile, edits: list[Edit]) -> tuple[str, list[types.TextEdit]]:
        uri, lines = self.file(source.path, source.text)
        return uri, [types.TextEdit(lines.range(start, end), text) for start, end, text in source.layout.splices(edits)]

    def file(self, path: str, text: SourceText | None) -> tuple[str, Lines]:
        """The same for every path that leads to one file."""
        identity, workspace = self._identity(path), self.workspace
        if identity not in self._files:
            characters = text.characters if text else ""
            if opened := self._open.get(identity):
                path, characters = opened, workspace.open[opened]
            found = workspace.uri_of(path), Lines(characters, workspace.encoding)
            if not characters:  # another finding in this file may come with its text
                return found
            self._files[identity] = found
        return self._files[identity]


def uris_of(paths: Iterable[str]) -> set[str]:
    """An editor may open a file through a link, or at the place that the link leads to."""
    return {Path(resolve(path)).as_uri() for path in paths for resolve in (os.path.abspath, os.path.realpath)}


def _is_respelling(uri: str, other: str) -> bool:
    """As `c%3A` is of `C:`. A link is not: an editor opens and closes it apart from its target."""
    return os.path.normcase(to_fs_path(uri) or uri) == os.path.normcase(to_fs_path(other) or other)


def real_path(uri: str) -> str | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.realpath(path) if path else None
