"""The editor's files and ours: URIs, unsaved text and positions."""

import os
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from validator.editor.spot import Spot
from validator.formats.document import Document
from validator.lsp.positions import Lines
from validator.model.findings import Location
from validator.project.project import Project
from validator.project.session import Session
from validator.sources.folder import DiskFolder


class Workspace:
    def __init__(self, session: Session, encoding: str) -> None:
        self.session = session
        self.encoding = encoding
        self.open: dict[str, tuple[str, str]] = {}  # by real path: the URI as the client spells it, and the text

    def update(self, uri: str, text: str | None) -> None:
        """No text closes the file."""
        if (path := _real_path(uri)) is None:
            return
        if text is None:
            self.open.pop(path, None)
            self.session.unsaved.pop(path, None)
        else:
            self.open[path], self.session.unsaved[path] = (uri, text), text.encode(errors="replace")

    def spot(self, uri: str, position: types.Position) -> tuple[Spot, Lines] | None:
        path, project = _real_path(uri), self.session.project()
        folders = filter(None, (project.choices.overrides, project.data_folder))
        name = next(filter(None, (DiskFolder(folder).name_of(path or "") for folder in folders)), None)
        if path is None or name is None:
            return None
        document = project.dataset.documents.get(name)
        text = self.open[path][1] if path in self.open else _text_of(document)
        lines = Lines(text, self.encoding)
        spot = Spot.at(project, name, text.removeprefix("\ufeff"), lines.offset(position))
        return (spot, lines) if spot else None


class Places:
    """Turns our locations into the protocol's, working out each file's lines once."""

    def __init__(self, workspace: Workspace, project: Project) -> None:
        self._workspace = workspace
        self._documents = {document.path: document for document in project.dataset.documents.values()}
        self._files: dict[str, tuple[str, Lines]] = {}

    def of(self, at: Location, document: Document | None = None) -> types.Location:
        if at.path not in self._files:
            closed = Path(os.path.abspath(at.path)).as_uri(), None
            uri, text = self._workspace.open.get(os.path.realpath(at.path), closed)
            if text is None:
                text = _text_of(document or self._documents.get(at.path)) if at.span != (0, 0) else None
            if text is None:
                return types.Location(uri, Lines("", self._workspace.encoding).range(0, 0))
            self._files[at.path] = uri, Lines(text, self._workspace.encoding)
        uri, lines = self._files[at.path]
        return types.Location(uri, lines.range(*at.span))


def _real_path(uri: str) -> str | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.realpath(path) if path else None


def _text_of(document: Document | None) -> str:
    is_text = document and document.raw and not any(fault.span is None for fault in document.faults)
    return document.source.text if document and is_text else ""
