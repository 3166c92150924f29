"""Where a run's inputs are: what the user named, and otherwise what `gamedata.toml` says."""

import os
from collections.abc import Hashable
from typing import NamedTuple

from validator.engine.files.disk import path_in, with_slashes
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


def file_identity(path: str) -> Hashable:
    """Equal for two paths to one file, whether by a link of either kind or by letter case."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return os.path.normcase(os.path.realpath(path))
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(os.path.realpath(path))


def find_settings(start: str = ".", has_full_paths: bool = False) -> Settings:
    """Otherwise its paths are from the current folder, as a person there would want to read them."""
    folder = find_upwards(start, SETTINGS_FILE)
    if folder is None:
        return Settings()

    def located(written: str) -> str:
        full = os.path.join(folder, written)
        return with_slashes(os.path.normpath(full)) if has_full_paths else relative(full)

    file = located(SETTINGS_FILE)
    section = Section(_read(file), file, _refuse).allow(*_PATHS, "facts", "mods", "mods-only")

    def path(key: str) -> str | None:
        written = section.get(key, str)
        return written and located(written)

    return Settings(
        file=file,
        data=path("data"),
        contract=path("contract"),
        snapshot=path("snapshot"),
        unity_project=path("unity-project"),
        accepted=path("accepted"),
        facts=section.get("facts", dict),
        mods=tuple(located(mod) for mod in section.names("mods")),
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


HIDDEN_FOLDER = ".gamedata"  # no file in a folder whose name begins with a dot is data
BUILD_LIST = ".gamedata-build"  # the files that `build` wrote; with its dot, not even Unity takes it for data
JOURNAL_FOLDER = ".gamedata-journal"  # it is there only while a command writes, or after one was killed


def journal_path(folder: str) -> str:
    return path_in(folder, JOURNAL_FOLDER, "journal")


class Choices(NamedTuple):
    """What the user named."""

    data: str | None = None
    contract: str | None = None
    overrides: str | None = None
    facts: tuple[str, ...] = ()  # each NAME=VALUE
    snapshot: str | None = None
    accepted: str | None = None
    unity_project: str | None = None
    mods: tuple[str, ...] = ()
    mods_only: bool = False
    files: tuple[str, ...] = ()  # with `--schema`, these take the place of the data folder's


class Setup(NamedTuple):
    choices: Choices
    settings: Settings = Settings()

    @property
    def named_data_folder(self) -> str | None:
        return self.settings.data if self.choices.data is None else self.choices.data

    @property
    def data_folder(self) -> str:
        if self.named_data_folder is None:
            raise ToolError(f'name the data folder, or set `data = "..."` in a {SETTINGS_FILE}')
        return self.named_data_folder

    @property
    def contract_folder(self) -> str | None:
        """None for the bundled contract."""
        return self.settings.contract if self.choices.contract is None else self.choices.contract

    @property
    def unity_project(self) -> str | None:
        return self.choices.unity_project or self.settings.unity_project

    @property
    def mod_folders(self) -> tuple[str, ...]:
        """In load order. Those that the user names take the place of the settings' list, which a build has in it."""
        is_built = self.choices.data is not None and os.path.isfile(path_in(self.choices.data, BUILD_LIST))
        return self.choices.mods or (() if is_built else self.settings.mods)

    @property
    def data_folders(self) -> list[str]:
        """Of every layer: the data, the overrides and the mods."""
        return [folder for folder in (self.named_data_folder, self.choices.overrides, *self.mod_folders) if folder]

    @property
    def all_folders(self) -> list[str]:
        """Those in which a write may have its journal."""
        root = self.settings.file and (os.path.dirname(self.settings.file) or os.curdir)
        of_files = dict.fromkeys(os.path.dirname(file) or os.curdir for file in self.choices.files)
        return [folder for folder in (*self.data_folders, *of_files, self.contract_folder, root) if folder]

    @property
    def is_mods_only(self) -> bool:
        return self.choices.mods_only or self.settings.mods_only

    @property
    def snapshot_file(self) -> str:
        return self.choices.snapshot or self.settings.snapshot or self._beside_settings("warnings.json")

    @property
    def named_accepted_file(self) -> str | None:
        return self.choices.accepted or self.settings.accepted

    @property
    def accepted_file(self) -> str:
        return self.named_accepted_file or self._beside_settings("accepted.json")

    def _beside_settings(self, name: str) -> str:
        """A repository may be just the data, or just a mod. Then a hidden folder keeps our files out of the game."""
        root = os.path.dirname(self.settings.file or "")
        usual = path_in(root, "snapshots", name)
        is_among_data = (root or os.curdir) in (self.settings.data, *self.settings.mods)
        return path_in(root, HIDDEN_FOLDER, name) if is_among_data and not os.path.lexists(usual) else usual
