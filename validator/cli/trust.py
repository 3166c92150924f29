"""`gamedata trust`."""

from typing import Annotated

from typer import Option

from validator.cli.output import say
from validator.project.setup import Choices, Setup, find_settings
from validator.project.trust import answers_file, folder_in_question, remember


def trust(revoke: Annotated[bool, Option("--revoke", help="Take that back.")] = False) -> None:
    """Let this project's contract run its Python."""
    folder = folder_in_question(Setup(Choices(), find_settings()))
    if folder is None:
        say("No gamedata.toml here names a contract with Python of its own, so there is nothing to trust.")
        return
    remember(folder, is_trusted=not revoke)
    say(f"The Python in {folder} {'will not' if revoke else 'may'} run. That is kept in {answers_file()}.")
