"""Notices when anything that a session's checks read changes on disk."""

import contextlib
import os
from collections.abc import Iterator

import watchfiles

from validator.engine.contract.load import bundled_folder
from validator.engine.files.folder import fixed_part, is_ignored
from validator.engine.formats.names import JSON_SUFFIXES
from validator.engine.model.errors import ToolError
from validator.project import trust
from validator.project.project import Project
from validator.project.session import Session
from validator.project.setup import Setup, is_outside

_ALWAYS_READ = (*JSON_SUFFIXES, ".toml", ".py", ".asset")
_POLL_MS = 200  # how often the files outside any watched folder are looked at


class InputWatcher:
    """`changes` may run in a thread of its own: of a check it sees only what `checking` noted at the end."""

    def __init__(self, session: Session, output: str | None = None) -> None:
        self._session = session
        self._output = output
        self._suffixes = set(_ALWAYS_READ)
        self._elsewhere: list[str] = []  # what the last run read outside the folders that the setup names

    @contextlib.contextmanager
    def checking(self, project: Project) -> Iterator[None]:
        """Goes around a check, to learn what it read."""
        try:
            yield
        finally:  # a file whose absence stopped the check is the very one to watch for
            self._note_inputs(project)

    def changes(self) -> Iterator[None]:
        """Yields once at the start, when the watcher is already running, and then after each change."""
        while True:
            places = self._places()
            folders = [path for path, identity in places.items() if identity and os.path.isdir(path)]
            with contextlib.suppress(FileNotFoundError):
                batches = watchfiles.watch(
                    *folders or [bundled_folder()],
                    watch_filter=self._matters,
                    rust_timeout=_POLL_MS,
                    yield_on_timeout=True,
                )
                for round, changes in enumerate(batches):
                    if self._places() != places:
                        break  # a folder was replaced, or the settings changed: watch afresh
                    if changes or not round:
                        yield

    def _note_inputs(self, project: Project) -> None:
        contract, paths = project.contract, self._session.cache.paths
        self._suffixes |= {os.path.splitext(path)[1] for path in paths}
        self._elsewhere = [
            *(path for path in contract.schemas.library.files if is_outside(path, contract.folder)),
            *(os.path.join(project.setup.data_folder, root) for root in contract.asset_roots),
            *(os.path.join(project.setup.data_folder, fixed_part(pattern)) for pattern in contract.outside_files),
            *filter(os.path.islink, paths),
            *self._session.cache.unity_assets.outliers,
        ]

    def _matters(self, change: watchfiles.Change, path: str) -> bool:
        """Not our own output, nor a log that grows in a watched folder: each check would set off the next."""
        if path.endswith(".asset.meta"):  # it holds the GUID by which Unity's assets find each other
            path = path.removesuffix(".meta")
        if is_ignored(os.path.basename(path)) or "__pycache__" in path:
            return False
        if self._output and os.path.realpath(path) == os.path.realpath(self._output):
            return False
        return os.path.splitext(path)[1] in self._suffixes or change is not watchfiles.Change.modified

    def _places(self) -> dict[str, object]:
        """The folders to watch and the single files to poll, each with what tells us that it was replaced."""
        try:
            paths = [*_inputs(self._session.setup()), *self._elsewhere]
        except (ToolError, OSError) as error:
            return {str(error): None}
        return {path: _identity(path) for path in paths}


def _inputs(setup: Setup) -> list[str]:
    contract = setup.contract_folder or bundled_folder()
    paths = [
        setup.settings.file,
        setup.snapshot_file,
        setup.data_folder,
        setup.choices.overrides,
        contract,
        *setup.mod_folders,
    ]
    with contextlib.suppress(ToolError):
        paths.append(str(trust.answers_file()))
    if unity := setup.unity_project:
        paths += [os.path.join(unity, "ProjectSettings"), os.path.join(unity, "Assets", "AddressableAssetsData")]
    return [path for path in paths if path]


def _identity(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino if os.path.isdir(path) else (status.st_ino, status.st_mtime_ns, status.st_size)
