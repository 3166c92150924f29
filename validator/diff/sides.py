"""One version of the data, read with the current contract."""

import os
import tomllib
from functools import cached_property
from pathlib import Path

from validator.contract.load import CONTRACT_FILE
from validator.contract.model import Contract
from validator.model.errors import ToolError
from validator.model.findings import Severity
from validator.model.report import Report
from validator.model.values import Json
from validator.model.wording import code
from validator.parse.document import Document
from validator.project.project import Project
from validator.project.settings import find_upwards
from validator.read.dataset import Dataset
from validator.read.folder import DiskFolder, Folder
from validator.read.git import GitFolder, Repository, Revision
from validator.read.reader import read
from validator.validate.batches import index_of
from validator.validate.files import config_version
from validator.validate.tables import Index


class Side:
    def __init__(
        self, name: str, project: Project, folder: Folder, is_old: bool, overrides: Folder | None = None
    ) -> None:
        self.name = name
        self.project = project
        self.contract: Contract = project.contract
        self.is_old = is_old
        self.wire_tables: tuple[str, ...] | None = None if is_old else self.contract.wire_tables
        self._folder = folder
        self._overrides = overrides

    @cached_property
    def is_empty(self) -> bool:
        """From before the data existed."""
        return self.is_old and not self._known_files

    @cached_property
    def _known_files(self) -> list[str]:
        return [
            name
            for name in self._folder.names(lambda name: bool(self.contract.owner_of(name)))
            if self.contract.owner_of(name)
        ]

    @cached_property
    def dataset(self) -> Dataset:
        return Dataset({}) if self.is_empty else read(self.contract, self._folder, self._overrides, needs_assets=False)

    @cached_property
    def report(self) -> Report:
        # Today's facts say nothing about an old version: its timestep may have changed along with its tick rate.
        return self.project.check(self.dataset, with_hashes=False, with_facts=not self.is_old)

    @cached_property
    def _all_documents(self) -> dict[str, Document]:
        """A manifest that today's schema rejects stops the reader, but the other files can still be compared."""
        documents, manifest = self.dataset.documents, self.contract.manifest
        if manifest is None or len(documents) > 1:
            return documents
        return {name: self._folder.document(name, self.contract.dialect) for name in self._known_files} | documents

    @cached_property
    def unread(self) -> dict[str, str]:
        """Each file whose values are unknown, with the cause. A file that an old version did not have yet is known."""
        faults = {name: document.faults for name, document in self._all_documents.items()}
        unread = {name: fault.message for name in faults for fault in faults[name] if fault.rule != "duplicate-key"}
        for issue in self.dataset.issues:
            came_later = self.is_old and (
                issue.rule == "required-file" or (issue.rule == "missing-file" and not issue.in_manifest)
            )
            if issue.severity is Severity.ERROR and not came_later:
                unread[issue.name] = issue.message
        return unread

    @cached_property
    def documents(self) -> dict[str, Document]:
        return {name: document for name, document in self._all_documents.items() if name not in self.unread}

    @cached_property
    def index(self) -> Index:
        return index_of(self.contract, self.documents.values())

    def path_of(self, name: str) -> str:
        return self._folder.path(name)

    @property
    def version(self) -> int | None:
        return config_version(self.contract, Dataset(self.documents))


def working_side(project: Project) -> Side:
    data, overrides = project.folders()
    return Side("the overridden data" if overrides else "the working data", project, data, False, overrides)


def shipped_side(project: Project) -> Side:
    return Side("the shipped data", project, project.folders()[0], is_old=True)


def named_side(name: str, project: Project, is_old: bool) -> Side:
    """A folder or a git revision."""
    if not os.path.isdir(name):
        return revision_side(name, project, is_old)
    start = project.choices.data or project.settings.data or "."
    if find_upwards(start, ".git") and _is_revision(Repository(start), name):
        remedy = f"write ./{name} for the folder, or {name}^0 for the revision"
        raise ToolError(f"{code(name)} is both a folder and a git revision; {remedy}")
    side = Side(name, project, DiskFolder(name), is_old, _overrides(project, is_old))
    if side.is_empty and any(Path(name).rglob("*.json")):  # likely the folder above the data, or another game's
        raise ToolError(f"{name} holds none of the contract's files; name the data folder itself")
    return side


def revision_side(name: str, project: Project, is_old: bool) -> Side:
    data = project.choices.data or project.settings.data
    if data is None:
        raise ToolError(f"{code(name)} is not a folder; to read it as a git revision, name the data folder with --data")
    revision = Repository(data).revision(name)
    folder = GitFolder(revision, data)
    if folder.is_empty and project.settings.file:  # the data may have lived elsewhere then
        then = _toml_at(revision, project.settings.file).get("data")
        if isinstance(then, str):
            folder = GitFolder(revision, os.path.join(os.path.dirname(project.settings.file), then))
    side = Side(name, project, folder, is_old, _overrides(project, is_old))
    # Only this one setting is read from that revision's contract, and none of its Python.
    if settings := _toml_at(revision, os.path.join(project.contract.folder, CONTRACT_FILE)):
        tables = settings.get("wire-tables", [])
        side.wire_tables = tuple(map(str, tables)) if isinstance(tables, list) else None
    return side


def _overrides(project: Project, is_old: bool) -> Folder | None:
    return None if is_old or project.choices.overrides is None else DiskFolder(project.choices.overrides, "overrides")


def _is_revision(repository: Repository, name: str) -> bool:
    try:
        return repository.commit_of(name) is not None
    except ToolError:  # two folders can be compared with no git at all
        return False


def _toml_at(revision: Revision, path: str) -> dict[str, Json]:
    try:
        return tomllib.loads((revision.file(path) or b"").decode("utf-8-sig"))
    except ValueError:
        return {}
