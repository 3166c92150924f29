"""The diff: how two versions of the data differ, as plain values that any format can show."""

from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Literal, NamedTuple

from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import GateResult, Stamp
from validator.engine.model.subjects import EntryKey, Subject
from validator.engine.model.values import Id, Json, is_number
from validator.engine.texts.differences import StaleTranslation, TextChanges

Kind = Literal["added", "removed", "changed", "reordered"]
_LARGEST_PERCENT = 1e15  # beyond it, a percentage says nothing that the two numbers do not
_HALVED, _DOUBLED = -50, 100  # percent


class Impact(IntEnum):
    TUNING = 0
    WIRE = 1  # old and new builds cannot play together
    SAVE = 2

    def __str__(self) -> str:
        return self.name.lower()


class Renamed(NamedTuple):
    """What became of an entry that is gone."""

    to: EntryKey
    differing: tuple[str, ...]  # the keys whose values changed as well
    is_certain: bool  # the command did it; otherwise the two entries are only alike


class Change(NamedTuple):
    kind: Kind
    impact: Impact
    file: str
    subject: Subject
    old: Json
    new: Json
    unit: str | None
    field: str  # the same for the same field of every entry, such as `enemies.json enemies[].maxHp`
    is_quantity: bool  # and not a version or a reference, of which a percentage means nothing
    reaches: tuple[str, ...] = ()  # the other entries that have this change, because they inherit the value
    writer: str | None = None  # who wrote the new value, if that is a mod or another entry
    renamed: Renamed | None = None
    follows_a_rename: bool = False  # the change that is `renamed` stands for this one, except in JSON

    @property
    def verb(self) -> str:
        if self.renamed:
            return "renamed" if self.renamed.is_certain else "likely renamed"
        return self.kind

    @property
    def name(self) -> str:
        return self.subject.standalone(self.file)

    @property
    def stored_name(self) -> str:
        return self.subject.standalone(self.file, as_stored=True)

    @property
    def entry(self) -> EntryKey | None:
        return self.subject.nearest_entry

    @property
    def percent(self) -> float | None:
        if not (
            self.kind == "changed" and self.is_quantity and is_number(self.old) and is_number(self.new) and self.old
        ):
            return None
        share: float = (float(self.new) - float(self.old)) / abs(self.old) * 100
        return (round(share, 2) or float(f"{share:.2g}")) if abs(share) < _LARGEST_PERCENT else None

    @property
    def is_drastic(self) -> bool:
        """A quantity was at least doubled or halved."""
        if (percent := self.percent) is not None:
            return not _HALVED < percent < _DOUBLED
        return bool(self.is_quantity and is_number(self.old) and is_number(self.new) and self.old)


class Rename(NamedTuple):
    table: str
    old: Id
    new: Id


class Shift(NamedTuple):
    """A run of entries whose wire indexes all move by the same amount."""

    first: str
    last: str
    old_index: int
    new_index: int
    entries: int


class WireChange(NamedTuple):
    table: str
    added: int
    removed: int
    shifts: tuple[Shift, ...]


class GateMove(NamedTuple):
    old: GateResult | None  # none for a new subject, which is listed only if it breaches
    new: GateResult


class LogSide(NamedTuple):
    name: str
    stamp: Stamp


class Diff(NamedTuple):
    old_name: str
    new_name: str
    version_name: str | None = None  # what the game calls its version
    old_version: int | None = None
    new_version: int | None = None
    changes: tuple[Change, ...] = ()
    # Who refers to each entry that changed. Thousands of like changes are shown as one line, which never asks.
    users: Callable[[], Mapping[EntryKey, tuple[str, ...]]] = dict
    renames: tuple[Rename, ...] = ()
    wire: tuple[WireChange, ...] = ()
    wire_tables_changed: bool = False
    affects_saves: bool = False
    is_all_new: bool = False  # the old side has no data
    gates: tuple[GateMove, ...] = ()
    texts: tuple[TextChanges, ...] = ()
    stale: tuple[StaleTranslation, ...] = ()  # those of one source text are together
    warnings_added: tuple[Finding, ...] = ()
    warnings_resolved: tuple[Finding, ...] = ()
    findings: tuple[Finding, ...] = ()
    accepted: tuple[Finding, ...] = ()
    new_breaches: tuple[Finding, ...] = ()  # of gates and rules: those that the new data has, and the old had not
    not_compared: tuple[str, ...] = ()
    is_complete: bool = True  # every file was compared
    new_errors: int = 0
    known_errors: int = 0  # those that `gamedata-boot` would stop on
    fails_ci: bool = False  # the new side does, even with no base
    halts_boot: bool = False
    remarks: tuple[str, ...] = ()
    logs: tuple[LogSide, LogSide] | None = None  # if the two sides are players' logs

    @property
    def shown_changes(self) -> list[Change]:
        return [change for change in self.changes if not change.follows_a_rename]

    def users_of(self, change: Change) -> tuple[str, ...]:
        return self.users().get(change.entry, ()) if change.entry else ()

    @property
    def impact(self) -> Impact | None:
        if self.logs:
            return _impact_between(self.logs[0].stamp, self.logs[1].stamp)
        if self.affects_saves:
            return Impact.SAVE
        if self.wire_tables_changed or self.wire:
            return Impact.WIRE
        return max((change.impact for change in self.changes), default=None)

    @property
    def passes(self) -> bool:
        if self.logs:
            return self.impact is None
        is_sound = not (self.new_errors or self.new_breaches)
        return is_sound and all(finding.severity is Severity.WARNING for finding in self.findings)


def _impact_between(one: Stamp, other: Stamp) -> Impact | None:
    if (one.version, one.data_hash) != (other.version, other.data_hash):
        return Impact.WIRE
    return Impact.TUNING if one.files_unlike(other) or one.mods != other.mods else None
