"""Opens the project that a command works on. A person at a terminal is asked first if it would run unknown Python."""

import sys
from typing import TextIO

from validator.cli.output import say
from validator.engine.model.errors import ToolError
from validator.engine.model.wording import printable
from validator.project import trust
from validator.project.project import Project, contract_of
from validator.project.setup import Choices, Setup, find_settings


def open_project(choices: Choices) -> Project:
    setup = Setup(choices, find_settings())
    return Project(setup, contract_of(setup, with_python=may_run_python(setup)))


def require_trust(project: Project) -> None:
    """For a command that means nothing without the rules."""
    if project.contract.withheld is not None:
        raise ToolError(
            f"this needs the Python in {project.contract.folder}, which is not trusted; run `gamedata trust`"
        )


def may_run_python(setup: Setup) -> bool:
    screen = _screen()
    if screen is None or (folder := trust.folder_in_question(setup)) is None:
        return True
    if (answer := trust.answer_for(folder)) is not None:
        return answer
    print(f"{printable(trust.question_about(folder))} [y/N] ", end="", file=screen, flush=True)
    typed = sys.stdin.readline()
    is_trusted = typed.strip().lower() in ("y", "yes")
    if typed.strip():  # a bare Enter, or the end of the input, is no answer to keep
        try:
            trust.remember(folder, is_trusted)
        except ToolError as error:
            say(f"The answer could not be kept: {error}")
    return is_trusted


def _screen() -> TextIO | None:
    """Where a person would see a question, if there is one who can answer it."""
    if sys.stdin is None or not _is_keyboard(sys.stdin):
        return None
    return next((stream for stream in (sys.stderr, sys.stdout) if stream.isatty()), None)


def _is_keyboard(stream: TextIO) -> bool:
    if sys.platform == "win32" and stream.isatty():  # so is NUL there, which a hook gets as its input
        import ctypes  # noqa: PLC0415
        import msvcrt  # noqa: PLC0415

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return stream.isatty()
