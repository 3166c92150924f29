"""`gamedata.toml`: the defaults for a repository."""

import os
from typing import NamedTuple

from validator.model.errors import ToolError
from validator.model.toml import Table
from validator.model.values import Json

SETTINGS_FILE = "gamedata.toml"
_PATHS = ("data", "contract", "snapshot", "unity-project", "accepted")


class Settings(NamedTuple):
    file: str | None = None
    data: str | None = None
    contract: str | None = None
    snapshot: str | None = None
    unity_project: str | None = None
    accepted: str | None = None
    facts: dict[str, Json] | None = None


def find_upwards(start: str, name: str) -> str | None:
    """The nearest folder, from this one upwards, that holds the name."""
    folder = os.path.abspath(start)
    while not os.path.exists(os.path.join(folder, name)):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def relative(path: str, start: str = ".") -> str:
    try:
        return os.path.relpath(path, start)
    except ValueError:  # another drive, on Windows
        return path


def find_settings(start: str = ".") -> Settings:
    folder = find_upwards(start, SETTINGS_FILE)
    if folder is None:
        return Settings()
    file = relative(os.path.join(folder, SETTINGS_FILE))
    table = Table.read(file, lambda where, problem: ToolError(f"{where}: {problem}")).allow(*_PATHS, "facts")
    paths = [table.get(key, str) for key in _PATHS]
    data, contract, snapshot, unity, accepted = (path and relative(os.path.join(folder, path)) for path in paths)
    return Settings(file, data, contract, snapshot, unity, accepted, table.get("facts", dict))
