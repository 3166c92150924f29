"""`gamedata.toml`: the defaults for a repository."""

import os
from typing import NamedTuple

from validator.engine.files.disk import with_slashes
from validator.engine.model.errors import ToolError
from validator.engine.model.toml import Section, parse_toml
from validator.engine.model.values import Json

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
    mods: tuple[str, ...] = ()
    mods_only: bool = False


def find_upwards(start: str, name: str) -> str | None:
    """The nearest folder, from this one upwards, that holds the name."""
    folder = os.path.abspath(start)
    while not os.path.exists(os.path.join(folder, name)):
        if os.path.dirname(folder) == folder:
            return None
        folder = os.path.dirname(folder)
    return folder


def relative(path: str, start: str = ".") -> str:
    try:
        return with_slashes(os.path.relpath(path, start))
    except ValueError:  # another drive, on Windows
        return with_slashes(path)


def is_outside(path: str, folder: str) -> bool:
    way = relative(path, folder)
    return way.partition("/")[0] == ".." or os.path.isabs(way)


def find_settings(start: str = ".") -> Settings:
    folder = find_upwards(start, SETTINGS_FILE)
    if folder is None:
        return Settings()
    file = relative(os.path.join(folder, SETTINGS_FILE))
    section = Section(_read(file), file, _refuse).allow(*_PATHS, "facts", "mods", "mods-only")

    def path(key: str) -> str | None:
        written = section.get(key, str)
        return written and relative(os.path.join(folder, written))

    return Settings(
        file=file,
        data=path("data"),
        contract=path("contract"),
        snapshot=path("snapshot"),
        unity_project=path("unity-project"),
        accepted=path("accepted"),
        facts=section.get("facts", dict),
        mods=tuple(relative(os.path.join(folder, mod)) for mod in section.names("mods")),
        mods_only=section.flag("mods-only"),
    )


def _read(file: str) -> dict[str, Json]:
    try:
        with open(file, "rb") as stream:
            return parse_toml(stream.read())
    except ValueError as error:
        raise ToolError(f"{file}: {error}") from None


def _refuse(where: str, problem: str) -> None:
    raise ToolError(f"{where}: {problem}")
