"""`gamedata recover`."""

import os
from typing import Annotated

from typer import Argument, Exit, Option

from validator.cli.output import say
from validator.engine.model.errors import ToolError
from validator.engine.model.wording import count, listed
from validator.project import writing
from validator.project.journal import wait_for_writer
from validator.project.setup import Choices, Setup, find_settings

_MOST_LISTED = 10


def recover(
    folder: Annotated[
        str | None, Argument(metavar="[DIR]", help="A folder that it wrote in. Default: those of gamedata.toml.")
    ] = None,
    finish: Annotated[bool, Option("--finish", help="Change the files that it had not reached.")] = False,
    undo: Annotated[bool, Option("--undo", help="Put back the files that it had changed.")] = False,
) -> None:
    """Finish or undo a write that was killed.

    A file that was saved since is left as it is, and the exit code is then 1.
    """
    if finish and undo:
        raise ToolError("choose one of --finish and --undo")
    if folder is not None and not os.path.isdir(folder):
        raise ToolError(f"{folder} is not a folder")
    folders = [folder] if folder else Setup(Choices(), find_settings()).all_folders or [os.curdir]
    recoveries = []
    for one in folders:
        if not (finish or undo):
            wait_for_writer(one)  # which says what the choices are
        elif recovery := writing.recover(one, is_undoing=undo):
            _tell(recovery, "Undid" if undo else "Finished")
            recoveries.append(recovery)
    if not recoveries:
        say(f"There is no stopped write in {listed(folders, 'or')}.")
    raise Exit(1 if any(recovery.saved_since for recovery in recoveries) else 0)


def _tell(recovery: writing.Recovery, verb: str) -> None:
    if not recovery.was_under_way:
        say("The write had not begun, or was over already, so every file stays as it is.")
        return
    names = f": {listed(recovery.changed, most=_MOST_LISTED)}" if recovery.changed else ""
    say(f"the write, which changed {count(len(recovery.changed), 'file')}{names}.", f"{verb} ", "passed")
    for path in recovery.saved_since:
        say(f"{path} was saved since, so see for yourself whether it has the change.", "Left alone: ", "error")
