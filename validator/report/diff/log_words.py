"""What the diff of two players' logs says."""

from collections.abc import Iterator

from validator.engine.model.wording import code, count, listed
from validator.report.diff.model import Impact, LogSide

_MOST_FILES = 20
HEADLINES = {
    Impact.WIRE: "These two cannot play together.",
    Impact.TUNING: "These two have the same ids, but other values, so a game between them may drift apart.",
    None: "These two have the same data.",
}


def differences(one: LogSide, other: LogSide) -> Iterator[str]:
    first, second = one.stamp, other.stamp
    if first.version != second.version:
        yield f"The version is {first.version} in {one.name}, and {second.version} in {other.name}."
    if first.mods != second.mods:
        loaded = (f"{listed([code(mod) for mod in side.stamp.mods]) or 'none'} in {side.name}" for side in (one, other))
        yield f"The mods, in load order, are {'; and '.join(loaded)}."
    for name in first.tables_unlike(second):
        sizes = [side.stamp.tables[name].entries if name in side.stamp.tables else 0 for side in (one, other)]
        yield f"The table {code(name)} has other ids: {sizes[0]:,} in {one.name}, and {sizes[1]:,} in {other.name}."
    files = first.files_unlike(second)
    for name in files[:_MOST_FILES]:
        yield _file(name, one, other)
    if len(files) > _MOST_FILES:
        yield f"{len(files) - _MOST_FILES:,} more files differ, which `--format json` lists."
    for side, its_other in ((one, other), (other, one)):
        if idle := sorted(set(side.stamp.overrides).difference(files, its_other.stamp.overrides)):
            yield f"Only {side.name} overrides {listed([code(name) for name in idle])}, but with the same values."


def _file(name: str, *sides: LogSide) -> str:
    holders = [side for side in sides if name in side.stamp.files]
    if len(holders) == 1:
        return f"Only {holders[0].name} has {code(name)}."
    overriders = [side.name for side in holders if side.stamp.files[name].is_overridden]
    return f"{code(name)} differs{f'; it is an override in {listed(overriders)}' if overriders else ''}."


def closing(one: LogSide, other: LogSide) -> str:
    tables, files = one.stamp.tables_unlike(other.stamp), one.stamp.files_unlike(other.stamp)
    return f"From {one.name} to {other.name}, these differ: {count(len(tables), 'table')}, {count(len(files), 'file')}."
