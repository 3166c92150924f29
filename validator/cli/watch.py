"""`check --watch`."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import watchfiles

from validator.cli.formats import Format, emit_report
from validator.cli.opening import may_run_python
from validator.cli.output import emit_bytes, emit_page
from validator.cli.progress import progress
from validator.contract.load import bundled_folder
from validator.model.errors import ToolError, describe_failure
from validator.project.outputs import refuse_as_output, refuse_inside
from validator.project.project import Project
from validator.project.session import Session
from validator.project.settings import relative
from validator.project.setup import Choices, Setup
from validator.render import summary
from validator.render.page import Page, Styled
from validator.render.tracker import FindingTracker
from validator.snapshot.comparison import preview
from validator.sources.beside import fixed_part
from validator.sources.folder import DiskFolder, is_ignored

_ALWAYS_READ = (".json", ".toml", ".py", ".asset")
_POLL_MS = 200  # how often the files outside any watched folder are looked at
_CLEAR_SCREEN = b"\x1b[H\x1b[2J"


def keep_checking(choices: Choices, format: Format, output: str | None) -> None:
    """Runs until Ctrl-C."""
    session = Session(choices, may_run_python)
    setup = session.setup()
    for folder in filter(
        None, (setup.data_folder, choices.overrides, *setup.mod_folders)
    ):  # a wrong path is wrong usage
        DiskFolder(folder)
        refuse_inside(folder, output or os.devnull)
    watcher = _Watcher(session, format, output)
    with contextlib.suppress(KeyboardInterrupt):
        for _ in watcher.changes():
            if sys.stdout.isatty() and os.name != "nt" and not os.environ.get("NO_COLOR"):
                emit_bytes(_CLEAR_SCREEN)
            emit_page(_opening)
            emit_page(watcher.check())
            session.tidy()


def _opening(width: int | None) -> Page:
    page = Page(width)
    page.line(Styled(f"Checking at {time.strftime('%H:%M:%S')}", "dim"))
    return page


class _Watcher:
    def __init__(self, session: Session, format: Format, output: str | None) -> None:
        self._session = session
        self._format = format
        self._output = output
        self._tracker = FindingTracker()
        self._suffixes = set(_ALWAYS_READ)
        self._elsewhere: list[str] = []  # what the last run read outside the folders that the setup names

    def check(self) -> Callable[[int | None], Page]:
        """Shows the report, and returns what to say after it."""
        try:
            project = self._session.project()
            refuse_as_output(project, self._output)
            try:
                with progress("Checking"):
                    report = preview(project).report
            finally:  # a file whose absence stopped the check is the very one to watch for
                self._note_inputs(project)
            emit_report(report, project, self._format, self._output)
        except Exception as error:
            return partial(self._closing, failure=describe_failure(error))
        self._tracker.update(report)
        is_shown = self._format is Format.TEXT and self._output is None
        return partial(self._closing, verdict="" if is_shown else summary.verdict(report))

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

    def _closing(self, width: int | None, verdict: str = "", failure: str = "") -> Page:
        page = Page(width)
        if failure:
            page.paragraph(Styled("Nothing was checked: ", "error"), failure, hang=2)
        else:
            if verdict:
                page.paragraph("", verdict, hang=2)
            self._tracker.add_to(page)
        page.line(Styled("Watching for changes. Ctrl-C stops.", "dim"))
        return page

    def _note_inputs(self, project: Project) -> None:
        contract, paths = project.contract, self._session.paths
        self._suffixes |= {os.path.splitext(path)[1] for path in paths}
        self._elsewhere = [
            *(path for path in contract.schemas.library.files if relative(path, contract.folder).startswith("..")),
            *(os.path.join(project.setup.data_folder, root) for root in contract.asset_roots),
            *(os.path.join(project.setup.data_folder, fixed_part(pattern)) for pattern in contract.outside_files),
            *filter(os.path.islink, paths),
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
            paths = [*_inputs(self._session.setup()), *self._elsewhere, *self._session.unity_assets.outliers]
        except ToolError as error:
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
    if unity := setup.unity_project:
        paths += [os.path.join(unity, "ProjectSettings"), os.path.join(unity, "Assets", "AddressableAssetsData")]
    return [path for path in paths if path]


def _identity(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino if os.path.isdir(path) else (status.st_ino, status.st_mtime_ns, status.st_size)
