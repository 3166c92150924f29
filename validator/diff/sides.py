"""One version of the data, read with the current contract."""

import os
import tomllib
from functools import cached_property
from pathlib import Path

from validator.contract.load import CONTRACT_FILE
from validator.contract.model import Contract
from validator.formats.document import Document
from validator.formats.json.parser import parse
from validator.model.errors import ToolError
from validator.model.findings import Severity
from validator.model.report import Report
from validator.model.values import Json
from validator.model.wording import code
from validator.project.project import Project
from validator.project.settings import SETTINGS_FILE, find_upwards
from validator.sources.dataset import Dataset
from validator.sources.folder import DiskFolder, Folder
from validator.sources.git import GitFolder, Repository, Revision
from validator.sources.reader import read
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

    def follow_renamed_files(self, new: "Side") -> None:
        """A file that no schema claims now, with the same keys as a new one, is that file under its old name."""
        came = {
            name: new.documents[name].data
            for name in self.contract.required
            if name in new.documents and name not in self.documents
        }
        for name in [name for name in self.documents if not self.contract.owner_of(name) and name not in new.documents]:
            old = self.documents[name]
            alike = [other for other, data in came.items() if _outline(data) == _outline(old.data)]
            if len(alike) == 1 and old.raw is not None:
                del self.documents[name], came[alike[0]]
                self.documents[alike[0]] = parse(alike[0], old.path, old.raw, self.contract.dialect)

    def path_of(self, name: str) -> str:
        return self._folder.path(name)

    @property
    def version(self) -> int | None:
        return config_version(self.contract, Dataset(self.documents))


def _outline(data: Json) -> object:
    return _outline(data[0]) if isinstance(data, list) and data else set(data) if isinstance(data, dict) else None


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
    home = _home_of(project, data).revision(name)
    then = _settings_at(home, project)
    folder = GitFolder(home.inside_submodule(data), data)
    if folder.is_empty and "data" in then:
        folder = GitFolder(home.inside_submodule(then["data"]), then["data"])
    side = Side(name, project, folder, is_old, _overrides(project, is_old))
    # Only this one setting is read from that revision's contract, and none of its Python.
    for contract in filter(None, (project.contract.folder, then.get("contract"))):
        if settings := _toml_at(home, os.path.join(contract, CONTRACT_FILE)):
            tables = settings.get("wire-tables", [])
            side.wire_tables = tuple(map(str, tables)) if isinstance(tables, list) else None
            break
    return side


def _home_of(project: Project, data: str) -> Repository:
    """The data's repository; or, if that is a submodule of the one that we run in, that one."""
    own = Repository(data)
    outer = own.superproject
    return Repository(outer) if outer and find_upwards(".", ".git") == outer else own


def _settings_at(revision: Revision, project: Project) -> dict[str, str]:
    """Where the data and the contract were then. The settings file itself may have moved since."""
    file = project.settings.file
    if file and revision.file(file) is None:
        gone = [path for path in revision.paths_named(SETTINGS_FILE) if not os.path.exists(path)]
        file = gone[0] if len(gone) == 1 else None
    settings = _toml_at(revision, file) if file else {}
    return {
        key: os.path.join(os.path.dirname(file or ""), path) for key, path in settings.items() if isinstance(path, str)
    }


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
