"""The report: all that one validation found, as plain values that any format can show."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal, NamedTuple

from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.layers import Layer
from validator.engine.model.subjects import Subject

HASH_DIGITS = 16
FORMAT = 1
UNTRUSTED = "untrusted-contract"


class TableStamp(NamedTuple):
    entries: int
    hash: str


class FileStamp(NamedTuple):
    hash: str  # of its values, so that layout and comments do not count
    is_overridden: bool


class Stamp(NamedTuple):
    """The hashes that say which data a game booted with."""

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


class Status(StrEnum):
    PASSED = "passed"
    BREACHED = "breached"
    FAILED = "failed"
    SKIPPED = "skipped"

    @property
    def lets_others_run(self) -> bool:
        return self in (Status.PASSED, Status.BREACHED)


class StageResult(NamedTuple):
    number: int
    name: str
    status: Status
    blocked_by: tuple[str, ...]
    needs: tuple[int, ...]


class FileRecord(NamedTuple):
    name: str
    path: str
    layer: Layer
    sha256: str | None
    stage: int
    lacks: tuple[str, ...] = ()  # of an override: the entries and keys that only the shipped file has


class GateResult(NamedTuple):
    rule: str
    file: str
    subject: Subject
    value: float
    limit: float
    bound: Literal["min", "max"]
    unit: str | None
    is_breach: bool

    @property
    def is_yes_or_no(self) -> bool:
        return self.limit == 0 and self.value in (0, 1) and self.bound == "max" and self.unit is None

    @property
    def closeness(self) -> float:
        """1 at the limit, more past it."""
        used, available = (self.value, self.limit) if self.bound == "max" else (self.limit, self.value)
        if available > 0 and used >= 0:
            return used / available
        if self.is_yes_or_no and not self.is_breach:
            return 0
        return 1 + (used - available) / (abs(self.limit) or 1)


class NotChecked(NamedTuple):
    rule: str
    reason: str
    stage: int | None
    is_partial: bool = False  # the rule did run on the rest
    is_for_an_error: bool = False  # and the gate must be told, if that error is excused


class BlindSpot(NamedTuple):
    """What an excused error keeps a rule from checking."""

    rule: str
    at: Location
    seal: str | None  # a hash of what is hidden
    reason: str


class TableSummary(NamedTuple):
    name: str
    entries: int
    files: tuple[str, ...]  # the contract's names and globs
    references: tuple[tuple[str, int], ...]  # how many come from each table, or else from each name or glob


class Coverage(NamedTuple):
    """How many of a table's source texts one language has."""

    table: str
    language: str
    translated: int | None  # none if one of its files could not be read
    total: int


class SnapshotResult(NamedTuple):
    path: str
    status: str  # matches, differs, missing or not-compared
    accept_command: str


class Report(NamedTuple):
    contract: str
    contract_path: str | None  # none for the bundled contract
    config_version: int | None
    stamp: Stamp | None  # none if there are errors
    content_hash: str | None
    stages: tuple[StageResult, ...]
    files: tuple[FileRecord, ...]
    mods: tuple[str, ...]  # in load order
    findings: tuple[Finding, ...]
    upcoming: tuple[Finding, ...]  # what the skipped stages will find in shapes and links, once they run
    gates: tuple[GateResult, ...]
    not_checked: tuple[NotChecked, ...]
    tables: tuple[TableSummary, ...]
    halts_boot: bool  # the game stops on an error
    is_plain: bool  # from `--schema`, which knows of no game
    blind_spots: tuple[BlindSpot, ...] = ()
    entries_left_out: int = 0  # of at least one rule, because of a known error
    base_findings: int | None = None  # under `--mods-only`: how many the data has without its mods
    snapshot: SnapshotResult | None = None
    remarks: tuple[str, ...] = ()  # what the comparison with a base revision came to
    texts_stage: int | None = None  # the number of the stage that checks translations, if there is one
    coverage: tuple[Coverage, ...] = ()
    is_of_one_translation: bool = False  # from `gamedata texts`, which looks at no data

    def having(self, severity: Severity) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity is severity]

    def needed_by(self, numbers: Iterable[int]) -> set[int]:
        """These stages, and all that they need, directly or through others."""
        found = set(numbers)
        for stage in reversed(self.stages):
            if stage.number in found:
                found.update(stage.needs)
        return found

    @property
    def data_hash(self) -> str | None:
        return self.stamp.data_hash if self.stamp else None

    @property
    def can_boot(self) -> bool:
        """As `gamedata-boot` has it, to which no error is known."""
        return not self.data_errors

    @property
    def data_errors(self) -> list[Finding]:
        """All but those in the texts, and known ones in the code. Boot checks neither."""
        errors = [error for error in self.having(Severity.ERROR) if not (error.is_in_code and error.is_known_error)]
        return errors if self.texts_stage is None else [error for error in errors if error.stage != self.texts_stage]

    @property
    def new_data_errors(self) -> list[Finding]:
        return [error for error in self.data_errors if error.acceptance is None]

    @property
    def new_errors(self) -> list[Finding]:
        return [error for error in self.having(Severity.ERROR) if error.acceptance is None]

    @property
    def is_trusted(self) -> bool:
        return not any(finding.rule == UNTRUSTED for finding in self.findings)

    @property
    def passes(self) -> bool:
        return not self.new_errors and not self.having(Severity.BREACH)

    @property
    def overrides(self) -> list[FileRecord]:
        return [file for file in self.files if file.layer.is_override]
