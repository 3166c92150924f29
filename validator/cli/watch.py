"""`check --watch`."""

import contextlib
import os
import sys
import time
from collections.abc import Callable
from functools import partial

from validator import api
from validator.cli.formats import ReportFormat, emit_report
from validator.cli.opening import may_run_python
from validator.cli.output import emit_bytes, emit_page, progress
from validator.engine.files.folder import DiskFolder
from validator.engine.model.errors import describe_failure
from validator.project.outputs import refuse_as_output, refuse_inside
from validator.project.session import Session
from validator.project.setup import Choices
from validator.project.watching import InputWatcher
from validator.report import summary
from validator.report.page import Page, Styled
from validator.report.tracker import FindingTracker

_CLEAR_SCREEN = b"\x1b[H\x1b[2J"


def keep_checking(choices: Choices, format: ReportFormat, output: str | None, is_verbose: bool) -> None:
    """Runs until Ctrl-C."""
    session = Session(choices, may_run_python)
    setup = session.setup()
    for folder in (setup.data_folder, *setup.data_folders):  # a wrong path is wrong usage
        DiskFolder(folder)
        refuse_inside(folder, output or os.devnull)
    watcher = _Watcher(session, format, output, is_verbose)
    with contextlib.suppress(KeyboardInterrupt):
        for _ in watcher.inputs.changes():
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
    def __init__(self, session: Session, format: ReportFormat, output: str | None, is_verbose: bool) -> None:
        self._session = session
        self._format = format
        self._output = output
        self._is_verbose = is_verbose
        self._tracker = FindingTracker()
        self.inputs = InputWatcher(session, output)

    def check(self) -> Callable[[int | None], Page]:
        """Shows the report, and returns what to say after it."""
        try:
            project = self._session.project()
            refuse_as_output(project, self._output)
            with self.inputs.checking(project), progress("Checking"):
                report = api.check(project).report
            emit_report(report, project, self._format, self._output, is_verbose=self._is_verbose)
        except Exception as error:
            return partial(self._closing, failure=describe_failure(error))
        self._tracker.update(report)
        is_shown = self._format is ReportFormat.TEXT and self._output is None
        return partial(self._closing, verdict="" if is_shown else summary.verdict(report))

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
