"""A project that is checked again and again. It keeps what has not changed, and gives what a fresh run would."""

import gc
import os
import time
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.files.folder import DiskFolder, Folder, MemoryFolder
from validator.engine.formats.format import FileFormat
from validator.engine.formats.source import SourceFile
from validator.engine.loading.reader import Parser
from validator.project.outputs import contract_files, file_identity
from validator.project.project import Project, contract_of
from validator.project.setup import Choices, Setup, find_settings
from validator.project.unity.asset import AssetMemory

_CLOCK_TICK_NS = 2 * 10**9  # the coarsest that a file system has
_RUNS_PER_FULL_COLLECTION = 20  # a full one visits all the data, which a designer would feel at every keystroke


class _Stamp(NamedTuple):
    file: tuple[int, int]  # as `file_identity` gives it
    state: Hashable


def _stamp(path: str) -> _Stamp | None:
    """Equal only if the file is unchanged. One that changed just now could do so again unseen, so it equals nothing."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    is_recent = abs(time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)) < _CLOCK_TICK_NS
    state = object() if is_recent else (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    return _Stamp(file=(status.st_dev, status.st_ino), state=state)


class _KeptContract(NamedTuple):
    stamps: Hashable
    with_python: bool
    contract: Contract


class _KeptFile(NamedTuple):
    stamp: _Stamp | None
    source: SourceFile


class Session:
    def __init__(self, choices: Choices, may_run_python: Callable[[Setup], bool]) -> None:
        self.choices = choices
        self._may_run_python = may_run_python
        self.start = "."  # where the search for gamedata.toml begins
        self.unsaved: dict[str, bytes] = {}  # an editor's text, by real path
        self.unity_assets = AssetMemory()
        self._contract: _KeptContract | None = None
        self._files: dict[Hashable, _KeptFile] = {}
        self._used: set[Hashable] = set()
        self._runs = 0

    @property
    def paths(self) -> list[str]:
        """Of the files that the last run read."""
        return [kept.source.path for kept in self._files.values()]

    def setup(self) -> Setup:
        return Setup(self.choices, find_settings(self.start))

    def project(self) -> Project:
        """The project as it is now."""
        setup = self.setup()
        with_python, kept = self._may_run_python(setup), self._contract
        if kept is None or kept.with_python != with_python or kept.stamps != _contract_stamps(setup, kept.contract):
            contract = contract_of(setup, with_python)
            kept = self._contract = _KeptContract(_contract_stamps(setup, contract), with_python, contract)
        return _WarmProject(setup, kept.contract, self)

    def parser(self) -> Parser:
        unsaved = {file_identity(path): text for path, text in self.unsaved.items()}

        def parse(folder: Folder, name: str, format: FileFormat) -> SourceFile:
            path = folder.path(name)
            key, stamp = (name, path, format), _stamp(path)
            text = unsaved.get(stamp.file if stamp and stamp.file[1] else file_identity(path))
            kept = self._files.get(key)
            self._used.add(key)
            if kept and stamp and text is None and kept.stamp == stamp:
                return kept.source
            content = folder.read(name) if text is None else text
            source = kept.source if kept and kept.source.raw == content else SourceFile(name, path, format, content)
            self._files[key] = _KeptFile(stamp if text is None else None, source)
            return source

        return parse

    def tidy(self) -> None:
        """Call between runs, when nobody is waiting. The collector is otherwise off."""
        self._files = {key: kept for key, kept in self._files.items() if key in self._used}
        self._used = set()
        self._runs += 1
        gc.collect(0 if self._runs % _RUNS_PER_FULL_COLLECTION else 2)


def _contract_stamps(setup: Setup, contract: Contract) -> Hashable:
    paths = [*contract.schemas.library.files, *(p for p in contract_files(contract) if p.endswith((".py", ".toml")))]
    return setup.contract_folder, tuple((path, _stamp(path)) for path in paths)


class _WarmProject(Project):
    def __init__(self, setup: Setup, contract: Contract, session: Session) -> None:
        super().__init__(setup, contract)
        self._session = session

    def _folder(self, path: str, role: str, is_confined: bool = False, apart: Iterable[str] = ()) -> Folder:
        """With the files that so far exist only in the editor."""
        disk = DiskFolder(path, role, is_confined, apart)
        new = {disk.name_of(real): text for real, text in self._session.unsaved.items() if not os.path.exists(real)}
        return MemoryFolder({name: text for name, text in new.items() if name}, disk)

    @property
    def _parser(self) -> Parser:
        return self._session.parser()

    @property
    def _unity_assets(self) -> AssetMemory:
        return self._session.unity_assets
