from enum import IntEnum
from typing import Literal, NamedTuple

from validator.model.findings import Finding, Severity
from validator.model.report import GateResult
from validator.model.values import Id, Json, is_number

Kind = Literal["added", "removed", "changed", "reordered"]


class Impact(IntEnum):
    TUNING = 0
    WIRE = 1  # old and new builds cannot play together
    SAVE = 2

    def __str__(self) -> str:
        return self.name.lower()


class Change(NamedTuple):
    kind: Kind
    impact: Impact
    file: str
    subject: str
    old: Json
    new: Json
    unit: str | None
    used_by: tuple[str, ...]
    likeness: str  # the same for the same field of every entry, such as `enemies[].maxHp`
    is_quantity: bool  # and not a version or a reference, of which a percentage means nothing

    @property
    def percent(self) -> float | None:
        if (
            self.kind != "changed"
            or not self.is_quantity
            or not (is_number(self.old) and is_number(self.new) and self.old)
        ):
            return None
        share = (float(self.new) - float(self.old)) / abs(self.old) * 100
        return (round(share, 2) or float(f"{share:.2g}")) if abs(share) < 1e15 else None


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


class Diff(NamedTuple):
    old_name: str
    new_name: str
    old_version: int | None
    new_version: int | None
    changes: tuple[Change, ...]
    renames: tuple[Rename, ...]
    wire: tuple[WireChange, ...]
    wire_tables_changed: bool
    loses_saved_ids: bool
    is_all_new: bool  # the old side has no data
    gates: tuple[GateMove, ...]
    warnings_added: tuple[Finding, ...]
    warnings_resolved: tuple[Finding, ...]
    findings: tuple[Finding, ...]
    accepted: tuple[Finding, ...]
    not_compared: tuple[str, ...]
    is_complete: bool  # every file was compared
    new_errors: int

    @property
    def impact(self) -> Impact | None:
        impacts = [change.impact for change in self.changes] + [Impact.WIRE] * (
            self.wire_tables_changed or bool(self.wire)
        )
        return max(impacts + [Impact.SAVE] * self.loses_saved_ids, default=None)

    @property
    def passes(self) -> bool:
        return all(finding.severity is Severity.WARNING for finding in self.findings)
