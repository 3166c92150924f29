"""A project that is checked again and again. It keeps what has not changed, and gives what a fresh run would."""

import gc
import os
import time
from collections.abc import Hashable, Iterator
from functools import cached_property

from validator.contract.model import Contract
from validator.formats.document import Document
from validator.formats.files import parse_file
from validator.formats.json.dialect import Dialect
from validator.formats.json.parser import parse
from validator.project.project import Choices, Project
from validator.project.settings import find_settings, relative
from validator.sources.folder import DiskFolder, Folder
from validator.sources.memory import MemoryFolder

_CLOCK_TICK_NS = 2 * 10**9  # the coarsest that a file system has


def stamp(path: str) -> Hashable:
    """Equal only if the file is unchanged. One that changed just now could do so again unseen, so it equals nothing."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    if abs(time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)) < _CLOCK_TICK_NS:
        return object()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class Session:
    def __init__(self, choices: Choices, start: str = ".") -> None:
        self.choices = choices
        self.start = start
        self.unsaved: dict[str, bytes] = {}  # by real path
        self.contract: tuple[Hashable, Contract] | None = None
        self.documents: dict[Hashable, tuple[Hashable, Document]] = {}
        self.used: set[Hashable] = set()
        self.also_read: list[str] = []  # asset folders, and schemas outside the contract's folder
        self.linked: list[str] = []  # data files that are links, whose targets no watched folder holds
        self._runs = 0

    @property
    def paths(self) -> list[str]:
        return [document.path for _, document in self.documents.values()]

    def project(self) -> Project:
        """The project as it is now."""
        return _WarmProject(self)

    def tidy(self) -> None:
        """Call between runs, when nobody is waiting. The collector is otherwise off."""
        self.documents = {key: kept for key, kept in self.documents.items() if key in self.used}
        self.used = set()
        self._runs += 1
        gc.collect(0 if self._runs % 20 else 2)


class _WarmProject(Project):
    def __init__(self, session: Session) -> None:
        super().__init__(find_settings(session.start), session.choices)
        self._session = session

    @cached_property
    def contract(self) -> Contract:
        kept = self._session.contract
        if kept and kept[0] == self._contract_stamp(kept[1]):
            return kept[1]
        self._session.contract = None
        contract = super().contract
        self._session.contract = self._contract_stamp(contract), contract
        outside = [path for path in contract.library.paths.values() if relative(path, contract.folder).startswith("..")]
        self._session.also_read = outside + [os.path.join(self.data_folder, root) for root in contract.tables("x-path")]
        return contract

    def _contract_stamp(self, contract: Contract) -> Hashable:
        return self.contract_folder, tuple((path, stamp(path)) for path in contract_files(contract))

    def folder(self, path: str, role: str) -> Folder:
        return _WarmFolder(DiskFolder(path, role), self._session)


def contract_files(contract: Contract) -> Iterator[str]:
    yield from contract.library.paths.values()
    for folder, subfolders, names in os.walk(contract.folder):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__"))]
        yield from (os.path.join(folder, name) for name in names if name.endswith((".py", ".toml")))


class _WarmFolder(MemoryFolder):
    def __init__(self, disk: DiskFolder, session: Session) -> None:
        names = {disk.name_of(path): text for path, text in session.unsaved.items()}
        super().__init__({name: text for name, text in names.items() if name is not None}, disk)
        self._session = session

    def document(self, name: str, dialect: Dialect) -> Document:
        path, unsaved = self.path(name), self.files.get(name)
        key, now = (name, path, dialect), stamp(path) if unsaved is None else unsaved
        self._session.used.add(key)
        then, document = self._session.documents.get(key, (None, None))
        if document is None or now is None or now != then:
            document = (
                parse_file(name, path, dialect, document) if unsaved is None else parse(name, path, unsaved, dialect)
            )
            self._session.documents[key] = now, document
        return document
