"""Whether a person has said that a contract's Python may run. The answers are kept in their own settings folder."""

import json
import os
import sys
from pathlib import Path

from validator.engine.contract.load import bundled_folder, has_python
from validator.engine.model.errors import ToolError
from validator.project.setup import Setup


def folder_in_question(setup: Setup) -> str | None:
    """The contract's folder, if it has Python that is not ours. To name it is a yes, unless a no is kept for it."""
    folder = setup.contract_folder
    if folder is None or not has_python(folder) or _key(folder) == _key(bundled_folder()):
        return None
    if setup.choices.contract is not None and answer_for(folder) is not False:
        return None
    return os.path.realpath(folder)


def question_about(folder: str) -> str:
    return f"The contract in {folder} has Python rules, which can do whatever you can. Do you trust it to run them?"


def answer_for(folder: str) -> bool | None:
    return _answers().get(_key(folder))


def remember(folder: str, is_trusted: bool) -> None:
    from validator.project.writing import write_atomically  # noqa: PLC0415  a check only reads the answers

    answers = _answers() | {_key(folder): is_trusted}
    write_atomically(str(answers_file()), json.dumps(answers, indent=2).encode() + b"\n")


def answers_file() -> Path:
    """Never inside a project, which could then answer for itself."""
    if os.path.isabs(chosen := os.environ.get("APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME", "")):
        settings = Path(chosen)
    elif not os.path.isabs(home := os.path.expanduser("~")):  # as in some containers
        raise ToolError("you have no home folder in which to keep settings; set HOME")
    else:
        settings = Path(home) / ("Library/Application Support" if sys.platform == "darwin" else ".config")
    return settings / "gamedata" / "trust.json"


def _key(folder: str) -> str:
    return os.path.normcase(os.path.realpath(folder))


def _answers() -> dict[str, bool]:
    """A damaged file stops the command: it may have held a no, and with no answer a script runs the rules."""
    try:
        file = answers_file()
    except ToolError:
        return {}
    if not os.path.lexists(file):
        return {}
    try:
        answers = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError):
        answers = None
    if not isinstance(answers, dict) or not all(isinstance(answer, bool) for answer in answers.values()):
        raise ToolError(f"{file}, which says whose Python you trust, cannot be read; repair it, or delete it")
    return answers
