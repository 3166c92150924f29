"""The lines of a player's log that say which data the game booted with: how they are written, and read back."""

import re
from collections.abc import Iterator

from validator.engine.model.report import FileStamp, Stamp, TableStamp

FAILED_BOOT = "gamedata boot: failed"
# A game may put a time or a tag in front of each line.
_LINE = (
    r"(?m)gamedata (?:boot: (?P<failed>failed)"
    r"|boot: config (?:none|v(?P<version>-?\d{1,30})), data (?P<data>[0-9a-f]{16}), (?P<length>\d{1,9}) hashes follow"
    r"|table: hash (?P<table_hash>[0-9a-f]{16}), count (?P<entries>\d{1,9}), (?P<table>[^\r\n]+)"
    r"|file: hash (?P<file_hash>[0-9a-f]{16}), (?P<layer>shipped|override), (?P<file>[^\r\n]+)"
    r"|mod: (?P<mod>[^\r\n]+)"
    r")\r*$"
)


def stamp_lines(stamp: Stamp | None) -> Iterator[str]:
    if stamp is None:
        yield FAILED_BOOT
        return
    version = "none" if stamp.version is None else f"v{stamp.version}"
    length = len(stamp.tables) + len(stamp.files)
    yield f"gamedata boot: config {version}, data {stamp.data_hash}, {length} hashes follow"
    yield from (f"gamedata mod: {name}" for name in stamp.mods)
    for name, table in stamp.tables.items():
        yield f"gamedata table: hash {table.hash}, count {table.entries}, {name}"
    for name, file in stamp.files.items():
        yield f"gamedata file: hash {file.hash}, {'override' if file.is_overridden else 'shipped'}, {name}"


def stamps_in(log: str) -> list[Stamp | None]:
    """One for each boot, in order: none for a boot that failed, or whose lines are not all there."""
    stamps: list[Stamp | None] = []
    announced: list[int] = []  # for each boot, how many hashes it said would follow
    for line in re.finditer(_LINE, log):
        stamp = stamps[-1] if stamps else None
        if line["failed"]:
            stamps.append(None)
            announced.append(0)
        elif line["data"]:
            version = int(line["version"]) if line["version"] else None
            stamps.append(Stamp(version=version, data_hash=line["data"], tables={}, files={}, mods=[]))
            announced.append(int(line["length"]))
        elif stamp and line["mod"]:
            stamp.mods.append(line["mod"].rstrip())
        elif stamp and line["table"]:
            stamp.tables[line["table"].rstrip()] = TableStamp(entries=int(line["entries"]), hash=line["table_hash"])
        elif stamp:
            stamp.files[line["file"].rstrip()] = FileStamp(line["file_hash"], is_overridden=line["layer"] == "override")
    return [
        stamp if stamp and len(stamp.tables) + len(stamp.files) == length else None
        for stamp, length in zip(stamps, announced, strict=True)
    ]
