"""A stamp: the hashes that say which data a game booted with, as its log has them."""

from typing import NamedTuple

HASH_DIGITS = 16


class TableStamp(NamedTuple):
    entries: int
    hash: str


class FileStamp(NamedTuple):
    hash: str  # of its values, so that layout and comments do not count
    is_overridden: bool


class Stamp(NamedTuple):
    version: int | None
    data_hash: str
    tables: dict[str, TableStamp]  # the wire tables
    files: dict[str, FileStamp]  # a mod's is named after the mod: `name:file`
    mods: list[str]  # in load order

    def tables_unlike(self, other: "Stamp") -> list[str]:
        return [name for name in self.tables | other.tables if self.tables.get(name) != other.tables.get(name)]

    def files_unlike(self, other: "Stamp") -> list[str]:
        own, others = ({name: file.hash for name, file in stamp.files.items()} for stamp in (self, other))
        return sorted(name for name in own | others if own.get(name) != others.get(name))

    @property
    def overrides(self) -> list[str]:
        return [name for name, file in self.files.items() if file.is_overridden]

    @property
    def files_of_mods(self) -> list[str]:
        return [name for name in self.files if name.startswith(tuple(f"{mod}:" for mod in self.mods))]
