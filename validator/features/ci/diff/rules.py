"""The diff's own rules: what a change may not do without someone saying so."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from validator.changes.comparison import Difference, Missed, by_written_change
from validator.changes.equality import is_reordering
from validator.engine.contract.contract import CONTRACT_FILE, version_name
from validator.engine.data.entry import Entry
from validator.engine.data.value import Value
from validator.engine.files.disk import DISK, path_in
from validator.engine.keywords.stored import GROWS, SHRINKS, directions_of
from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.subjects import EntryKey, Subject
from validator.engine.model.values import Json, Steps, is_scalar, steps_to
from validator.engine.model.wording import code, contrast, listed, show
from validator.engine.texts.versions import digest_of_file
from validator.features.ci.diff.acceptances import Acceptable
from validator.features.ci.diff.gaps import Gap, uncombined_gaps
from validator.features.ci.diff.saves import SaveBreaks
from validator.features.ci.diff.sides import Side

WAIVED_BY_A_NEW_VERSION = ("removed-id", "stored-value-changed")
_MOST_RELATED = 3


class Judge(NamedTuple):
    """The help of its findings gives only the remedy, and not yet how to accept them."""

    old: Side
    new: Side

    @property
    def version_step(self) -> int:
        old, new = self.old.config_version, self.new.config_version
        return 0 if old is None or new is None else new - old

    def save_findings(self, breaks: SaveBreaks, renames: dict[EntryKey, EntryKey]) -> Iterator[Acceptable]:
        for entry in breaks.lost_entries:
            yield self._removed_id(entry, self.new.index.get(renames[entry.key]) if entry.key in renames else None)
        for old, new in breaks.changed_values:
            yield self._stored_value(old, new)
        yield from map(self._not_compared, breaks.gaps)
        yield from map(self._removed_in_use, breaks.missed)
        for side in (self.old, self.new):
            if side.version.contract_problem:
                cause = f"it cannot be loaded there ({side.version.contract_problem})"
                yield self._not_compared(Gap(CONTRACT_FILE, f"what the contract of {side.name} saves", cause))

    def version_findings(self, affects_saves: bool) -> Iterator[Acceptable]:
        manifest = self.new.contract.manifest
        if not (self.version_step and manifest and manifest.version):
            return
        document = self.new.documents[manifest.file]
        version = Value.root(document).descend(steps_to(document.data, manifest.version))
        at = version.locate()
        values = {"old": self.old.config_version, "new": self.new.config_version}
        step = f"{code(version_name(manifest))} went from {values['old']} to {values['new']}"
        if self.version_step < 0:
            help = f"use {values['old']} or more"
            yield Acceptable(_breach("version-lowered", at, f"{step}, but may only rise", help), values)
        elif not affects_saves:
            help = "put it back, unless the game's code changed what a save means"
            finding = _breach("needless-bump", at, f"{step}, but no change affects saves", help)
            yield Acceptable(finding._replace(note=version.keyword("description")), values)

    def wire_order_findings(self) -> Iterator[Acceptable]:
        old, new = wire_tables_of(self.old), wire_tables_of(self.new)
        if old is None or new is None or new[: len(old)] == old:
            return
        path = path_in(self.new.contract.folder, CONTRACT_FILE)
        raw = DISK.read(path)
        above, *below = re.split(rb"(?m)^[ \t]*wire-tables", raw if isinstance(raw, bytes) else b"")
        line = above.count(b"\n") + 1 if below else 1
        at = Location(file=CONTRACT_FILE, path=path, subject=Subject.called("wire-tables"), line=line)
        message = f"`wire-tables` was {show(list(old))} and is now {show(list(new))}, but may only be appended to"
        finding = _breach("wire-order-changed", at, message, f"begin it with {listed(old)} again")
        yield Acceptable(finding, {"old": list(old), "new": list(new)})

    def parity_findings(self, differences: list[Difference], opaque: list[str]) -> Iterator[Acceptable]:
        help = "make the two equal"
        for (kind, old, new, _), *_ in by_written_change(differences, lambda found: (found.old, found.new)):
            at, how = self._where(old, new), f"was {kind}"
            if kind == "changed" and old is not None and new is not None:
                before, after = contrast(old.value, new.value, new.unit)
                how = f"is {after}, not {before}"
            finding = _breach("unaccepted-difference", at, f"{code(at.subject)} {how}", help)
            yield Acceptable(finding, _values(old, new))
        unread = dict.fromkeys(sorted({*self.old.unread, *self.new.unread}), "could not be compared")
        for name, how in (dict.fromkeys(opaque, "differs") | unread).items():
            finding = _breach("unaccepted-difference", self._at_file(name), f"{code(name)} {how}", help)
            yield Acceptable(finding, self._versions_of(name))
        for gap in uncombined_gaps(self.old, self.new):
            finding = _breach("unaccepted-difference", self._at_gap(gap), f"{gap.what} could not be compared", help)
            yield Acceptable(finding, gap.values or {})

    def _removed_id(self, entry: Entry, successor: Entry | None) -> Acceptable:
        message = f"{entry.definition} is gone from {code(entry.key.table)}, and saves may hold it"
        at = self._where(entry.definition, None)
        if successor:
            message += f"; it seems to be renamed to {successor.definition}"
            at = successor.definition.locate()._replace(subject=at.subject)
        return Acceptable(
            self._save_breach("removed-id", at, message, "bring it back", entry.definition), {"old": entry.key.id}
        )

    def _removed_in_use(self, missed: Missed) -> Acceptable:
        at, help = self._where(missed.entry.definition, None), "bring it back, or change what refers to it"
        finding = _breach("removed-in-use", at, missed.message, help)._replace(
            related=tuple(reference.locate() for reference in missed.references[:_MOST_RELATED]),
            note="The contract lets that id pass for one of the game's own, so no other check would miss it.",
        )
        return Acceptable(finding, {"old": missed.entry.key.id})

    def _stored_value(self, old: Value, new: Value | None) -> Acceptable:
        at, how = self._where(old, new), "changed"
        if new is None:
            how = "is gone"
        elif is_reordering(old.value, new.value):
            how = "was reordered"
        elif is_scalar(new.value):
            how = "changed from {} to {}".format(*contrast(old.value, new.value, new.unit))
        directions = directions_of(old)
        reason = "saves depend on it as it was"
        if directions in ({GROWS}, {SHRINKS}):
            reason = (
                f"saves survive only if it {directions.pop()}{' at its end' if isinstance(old.value, list) else ''}"
            )
        message = f"{code(at.subject)} {how}, and {reason}"
        finding = self._save_breach("stored-value-changed", at, message, "put it back", old if new is None else new)
        return Acceptable(finding, _values(old, new))

    def _not_compared(self, gap: Gap) -> Acceptable:
        message = f"{gap.what} could not be compared, so a change that breaks saves may be in it: {gap.cause}"
        help = "compare it yourself" if gap.subject else "make it readable; or compare it yourself"
        finding = _breach("not-compared", self._at_gap(gap), message, help)
        return Acceptable(finding, gap.values or self._versions_of(gap.file))

    def _save_breach(self, rule: str, at: Location, message: str, undo: str, field: Value) -> Finding:
        """The field's description is the note: only the contract knows what the game does with such a save."""
        version = version_name(self.new.contract.manifest)
        remedy = f"{undo}; or raise {code(version)}, which can cost every player their save" if version else undo
        return _breach(rule, at, message, remedy)._replace(note=field.keyword("description"))

    def _versions_of(self, name: str) -> dict[str, Json]:
        """For a whole file, a hash stands for each value."""
        values: dict[str, Json] = {}
        for label, side in (("old", self.old), ("new", self.new)):
            if name in side.documents:
                values[label] = side.documents[name].digest(in_bulk=True).hex()
            elif name in side.all_documents:
                values[label] = side.all_documents[name].source.sha256
            else:
                values[label] = digest_of_file(side.sources.texts.values(), name)
        return values

    def _at_gap(self, gap: Gap) -> Location:
        return self._at_file(gap.file)._replace(subject=Subject.called(gap.subject or gap.file))

    def _at_file(self, name: str) -> Location:
        path = path_in(self.new.contract.folder, name) if name == CONTRACT_FILE else self.new.path_of(name)
        return Location(file=name, path=path, subject=Subject.called(name))

    def _where(self, old: Value | None, new: Value | None) -> Location:
        """A reviewer sees the new files, so what is gone is shown at the list or object there that used to hold it."""
        place = old if new is None else new
        assert place is not None
        name = place.subject.standalone(place.file)
        subject = place.subject if name == str(place.subject) else Subject.called(name)
        if new is not None:
            return new.locate()._replace(subject=subject)
        if place.file not in self.new.documents:
            return Location(file=place.file, path=self.new.path_of(place.file), subject=subject)
        return _follow_keys(Value.root(self.new.documents[place.file]), place.steps).locate()._replace(subject=subject)


def wire_tables_of(side: Side) -> tuple[str, ...] | None:
    """None for an old folder, whose contract is not known."""
    if side.version.own_contract:
        return side.version.own_contract.wire_tables
    return None if side.is_old else side.contract.wire_tables


def _breach(rule: str, at: Location, message: str, help: str) -> Finding:
    return Finding(rule, Severity.BREACH, stage=None, at=at, message=message, help=help)


def _values(old: Value | None, new: Value | None) -> dict[str, Json]:
    return {label: value.value for label, value in (("old", old), ("new", new)) if value is not None}


def _follow_keys(value: Value, steps: Steps) -> Value:
    """As far as they exist. An index may name another entry by now."""
    for step in steps:
        if not isinstance(value.value, dict) or step not in value.value:
            break
        value = value[step]
    return value
