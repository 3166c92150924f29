"""Opens the project that a command works on. A person at a terminal is asked first if it would run unknown Python."""

import os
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
    if (folder := trust.folder_in_question(setup)) is None:
        return True
    if (answer := trust.answer_for(folder)) is not None:
        return answer
    if not _is_a_person_there():
        return True
    try:
        _show(f"{printable(trust.question_about(folder))} [y/N] ")
    except OSError:  # someone else's terminal, as after `su`
        return False
    typed = sys.stdin.readline()
    is_trusted = typed.strip().lower() in ("y", "yes")
    if typed.strip():  # a bare Enter, or the end of the input, is no answer to keep
        try:
            trust.remember(folder, is_trusted)
        except ToolError as error:
            say(f"The answer could not be kept: {error}")
    return is_trusted


def _is_a_person_there() -> bool:
    if sys.stdin is None or not _is_terminal(sys.stdin):
        return False
    # Some CI runners leave a terminal as the input of a job whose output they collect.
    return _screen() is not None or not os.environ.get("CI")


def _screen() -> TextIO | None:
    return next((stream for stream in (sys.stderr, sys.stdout) if stream and _is_terminal(stream)), None)


def _show(question: str) -> None:
    """On the terminal, wherever the output goes."""
    if screen := _screen():
        print(question, end="", file=screen, flush=True)
        return
    device = "CONOUT$" if sys.platform == "win32" else os.ttyname(sys.stdin.fileno())
    with open(device, "w", encoding="utf-8", errors="replace") as terminal:
        terminal.write(question)


def _is_terminal(stream: TextIO) -> bool:
    if sys.platform == "win32" and stream.isatty():  # so is NUL there, which a hook gets as its input
        import ctypes  # noqa: PLC0415
        import msvcrt  # noqa: PLC0415

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return stream.isatty()
