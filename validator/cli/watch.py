"""`check --watch`."""

import contextlib
import os
import sys
import time

from validator import api
from validator.cli.formats import ReportFormat, emit_report
from validator.cli.opening import may_run_python
from validator.cli.output import emit_bytes, printing, progress
from validator.engine.files.folder import DiskFolder
from validator.engine.model.errors import describe_failure
from validator.project.outputs import refuse_as_output, refuse_inside
from validator.project.session import Session
from validator.project.setup import Choices
from validator.project.watching import InputWatcher
from validator.report import summary
from validator.report.page import Styled
from validator.report.tracker import FindingTracker

_CLEAR_SCREEN = b"\x1b[H\x1b[2J"


def keep_checking(choices: Choices, format: ReportFormat, output: str | None, is_verbose: bool) -> None:
    """Runs until Ctrl-C."""
    session = Session(choices, may_run_python)
    setup = session.setup()
    for folder in (setup.data_folder, *setup.data_folders):  # a wrong path is wrong usage
        DiskFolder(folder)
        refuse_inside(folder, output or os.devnull)
    inputs, tracker = InputWatcher(session, output), FindingTracker()
    with contextlib.suppress(KeyboardInterrupt):
        for _ in inputs.changes():
            if sys.stdout.isatty() and os.name != "nt" and not os.environ.get("NO_COLOR"):
                emit_bytes(_CLEAR_SCREEN)
            with printing() as page:
                page.line(Styled(f"Checking at {time.strftime('%H:%M:%S')}", "dim"))
            with printing() as closing:
                try:
                    project = session.project()
                    refuse_as_output(project, output)
                    with inputs.checking(project), progress("Checking"):
                        report = api.check(project).report
                    emit_report(report, project, format, output, is_verbose=is_verbose)
                except Exception as error:
                    closing.paragraph(Styled("Nothing was checked: ", "error"), describe_failure(error), hang=2)
                else:
                    if format is not ReportFormat.TEXT or output is not None:
                        closing.paragraph("", summary.verdict(report), hang=2)
                    tracker.add_news(closing, report)
                closing.line(Styled("Watching for changes. Ctrl-C stops.", "dim"))
            session.tidy()
