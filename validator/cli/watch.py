"""`check --watch`."""

import os
import sys
import time
from collections.abc import Iterator
from functools import partial

import watchfiles

from validator.cli.formats import Format, emit_report
from validator.cli.output import emit_bytes, emit_page
from validator.cli.progress import progress
from validator.contract.load import bundled_folder
from validator.model.errors import ToolError, describe_failure
from validator.project.project import Project
from validator.project.session import Session
from validator.render import summary
from validator.render.news import News
from validator.render.page import Page, Span
from validator.snapshot.comparison import preview
from validator.sources.folder import is_ignored

_ALWAYS_READ = (".json", ".toml", ".py", ".asset")


def watch(session: Session, format: Format, output: str | None) -> None:
    """Runs until Ctrl-C."""
    news = News()
    session.project().folders()  # a wrong path is wrong usage, and waiting would not mend it
    try:
        for _ in _changes(session, output):
            if sys.stdout.isatty() and os.name != "nt" and not os.environ.get("NO_COLOR"):
                emit_bytes(b"\x1b[H\x1b[2J")
            emit_page(partial(_line, f"Checking at {time.strftime('%H:%M:%S')}"))
            emit_page(partial(_closing, _check(session, format, output, news)))
            session.tidy()
    except KeyboardInterrupt:
        return


def _check(session: Session, format: Format, output: str | None, news: News) -> tuple[News | None, str]:
    try:
        project = session.project()
        with progress("Checking"):
            report = preview(project)
        session.linked = [file.path for file in report.files if os.path.islink(file.path)]
        emit_report(report, project, format, output)
    except Exception as error:
        return None, describe_failure(error)
    news.update(report)
    return news, "" if format is Format.TEXT and output is None else summary.verdict(report)


def _line(text: str, width: int | None) -> Page:
    page = Page(width)
    page.line(Span(text, "dim"))
    return page


def _closing(outcome: tuple[News | None, str], width: int | None) -> Page:
    news, words = outcome
    page = Page(width)
    if words:
        page.paragraph(Span("" if news else "Nothing was checked: ", "error"), words, hang=2)
    if news:
        news.add_to(page)
    page.line(Span("Watching for changes. Ctrl-C stops.", "dim"))
    return page


def _changes(session: Session, output: str | None) -> Iterator[None]:
    """Yields once at the start, when the watcher is already running, and then after each change."""
    while True:
        places = _places(session)
        folders = [path for path, identity in places.items() if identity and os.path.isdir(path)]
        try:
            batches = watchfiles.watch(
                *folders or [bundled_folder()],
                watch_filter=partial(_matters, session, output),
                rust_timeout=200,
                yield_on_timeout=True,
            )
            for round, changes in enumerate(batches):
                if _places(session) != places:
                    break  # a folder was replaced, or the settings changed: watch afresh
                if changes or not round:
                    yield
        except FileNotFoundError:
            continue


def _matters(session: Session, output: str | None, change: watchfiles.Change, path: str) -> bool:
    """Not our own output, nor a log that grows in a watched folder: each check would set off the next."""
    if is_ignored(os.path.basename(path)) or "__pycache__" in path:
        return False
    if output and os.path.realpath(path) == os.path.realpath(output):
        return False
    is_read = path.endswith(_ALWAYS_READ) or os.path.splitext(path)[1] in {
        os.path.splitext(read)[1] for read in session.paths
    }
    return is_read or change is not watchfiles.Change.modified


def _places(session: Session) -> dict[str, object]:
    """The folders to watch and the single files to poll, each with what tells us that it was replaced."""
    try:
        paths = _inputs(session.project(), session)
    except ToolError as error:
        return {str(error): None}
    return {path: _identity(path) for path in paths}


def _inputs(project: Project, session: Session) -> list[str]:
    contract = project.contract_folder or bundled_folder()
    paths = [project.settings.file, project.snapshot_file, project.data_folder, project.choices.overrides, contract]
    if unity := project.choices.unity_project or project.settings.unity_project:
        paths += [os.path.join(unity, "ProjectSettings"), os.path.join(unity, "Assets", "AddressableAssetsData")]
    return [path for path in (*paths, *session.also_read, *session.linked) if path]


def _identity(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, os.path.isdir(path) or (status.st_mtime_ns, status.st_size)
