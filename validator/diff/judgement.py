"""The diff's rules, and the file of accepted changes that clears them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from validator.contract.load import CONTRACT_FILE
from validator.contract.value import Value
from validator.diff.changes import Changes, subject_of
from validator.diff.compare import EntryKey
from validator.model.diff import Impact
from validator.model.errors import ToolError
from validator.model.findings import Finding, Location, Severity
from validator.model.values import Json, Steps
from validator.model.wording import code, listed, show
from validator.project.stored import load_entries
from validator.sources.reader import steps_to
from validator.validate.tables import own_id

_WAIVED_BY_A_NEW_VERSION = ("removed-id", "stored-value-changed")


def _finding(rule: str, at: Location, message: str, help: str, severity: Severity = Severity.BREACH) -> Finding:
    return Finding(rule, severity, None, at, message, help)


class Judgement:
    def __init__(self, changes: Changes, renames: dict[EntryKey, EntryKey], is_parity: bool) -> None:
        self.changes = changes
        self.old, self.new = changes.old, changes.new
        self.renames = renames
        self.is_parity = is_parity
        self.is_complete = not (self.old.unread or self.new.unread or changes.unknown_to_contract)
        old, new = self.old.version, self.new.version
        self.version_step = 0 if old is None or new is None else new - old
        has_version = self.new.contract.manifest and self.new.contract.manifest.version
        self.remedy = (
            f"{'raise `configVersion`, or ' if has_version else ''}accept it, with a reason, in the `accepted` file"
        )

    def findings(self, accepted_file: str | None) -> tuple[list[Finding], list[Finding]]:
        """Those that stand, and those that were accepted."""
        found = [*self._removed_ids(), *self._stored_values(), *self._version(), *self._wire_order(), *self._parity()]
        acceptances = _Acceptances(accepted_file)
        found = [finding._replace(acceptance=acceptances.reason_for(finding)) for finding in found]
        if self.version_step > 0:
            found = [finding for finding in found if finding.rule not in _WAIVED_BY_A_NEW_VERSION]
        stale = acceptances.stale(self.is_parity) if self.is_complete else ()
        standing = [finding for finding in found if finding.acceptance is None]
        return [*standing, *stale], [finding for finding in found if finding.acceptance is not None]

    def _removed_ids(self) -> Iterator[Finding]:
        comparer = self.changes.comparer
        for id in self.changes.lost_ids:
            key = comparer.key_of(id)
            message = f"{id} is gone from {code(key[0])}, and saves may hold it"
            at = self._where_it_was(id)
            if key in self.renames and (successor := own_id(comparer.came[self.renames[key]][0])) is not None:
                message += f"; it seems to be renamed to {successor}"
                at = successor.locate()._replace(subject=at.subject)
            yield _finding("removed-id", at, message, f"bring it back, or {self.remedy}")

    def _stored_values(self) -> Iterator[Finding]:
        seen = set()
        for difference in self.changes.differences:
            if difference.stored is None or id(difference.stored) in seen:
                continue
            seen.add(id(difference.stored))
            old, new = difference.stored
            at = self._where(old, new)
            how = "was reordered" if difference.kind == "reordered" else "changed"
            if old is not None and new is not None and not isinstance(new.value, dict | list):
                how = f"changed from {old} to {new}"
            message = f"{code(at.subject)} {how}, and saves depend on it as it was"
            yield _finding("stored-value-changed", at, message, f"put it back, or {self.remedy}")

    def _version(self) -> Iterator[Finding]:
        manifest = self.new.contract.manifest
        if not (self.version_step and manifest and manifest.version):
            return
        document = self.new.documents[manifest.file]
        at = Value.root(document, None).descend(steps_to(document, manifest.version)).locate()
        step = f"`configVersion` went from {self.old.version} to {self.new.version}"
        if self.version_step < 0:
            yield _finding("version-lowered", at, f"{step}, but may only rise", f"use {self.old.version} or more")
        elif self.is_complete and all(change.impact is not Impact.SAVE for change in self.changes.described):
            help = "put it back, unless the game's code changed what a save means"
            yield _finding("needless-bump", at, f"{step}, but no change affects saves", help, Severity.WARNING)

    def _wire_order(self) -> Iterator[Finding]:
        old, new = self.old.wire_tables, self.new.wire_tables
        if old is None or new is None or new[: len(old)] == old:
            return
        path = os.path.join(self.new.contract.folder, CONTRACT_FILE)
        before = re.split(r"(?m)^\s*wire-tables", Path(path).read_text(encoding="utf-8"))
        at = Location(CONTRACT_FILE, path, "", "wire-tables", before[0].count("\n") + 1 if len(before) > 1 else 1)
        message = f"`wire-tables` was {show(list(old))} and is now {show(list(new))}, but may only be appended to"
        yield _finding("wire-order-changed", at, message, f"begin it with {listed(old)} again")

    def _parity(self) -> Iterator[Finding]:
        if not self.is_parity:
            return
        help = "make the two equal, or accept it, with a reason, in the `accepted` file"
        for difference, change in zip(self.changes.differences, self.changes.described, strict=True):
            how = f"is {show(change.new, change.unit)}, not {show(change.old, change.unit)}"
            message = f"{code(change.subject)} {how if change.kind == 'changed' else 'was ' + change.kind}"
            yield _finding("unaccepted-difference", self._where(difference.old, difference.new), message, help)
        for name in sorted(self.old.unread | self.new.unread):
            at = Location(name, self.new.path_of(name), subject=name)
            yield _finding("unaccepted-difference", at, f"{code(name)} could not be compared", "make it readable")

    def _where(self, old: Value | None, new: Value | None) -> Location:
        if new is not None:
            return new.locate()._replace(subject=subject_of(new))
        assert old is not None
        return self._where_it_was(old)

    def _where_it_was(self, old: Value) -> Location:
        """A reviewer sees the new files, so this points at the list or object there that used to hold it."""
        at = Location(old.file, self.new.path_of(old.file))
        if document := self.new.documents.get(old.file):
            at = _follow_keys(Value.root(document, None), old.steps).locate()
        return at._replace(subject=subject_of(old))


def _follow_keys(value: Value, steps: Steps) -> Value:
    """As far as they exist. An index may name another entry by now."""
    for step in steps:
        if not isinstance(value.value, dict) or step not in value.value:
            break
        value = value[step]
    return value


class _Acceptances:
    def __init__(self, path: str | None) -> None:
        self._entries: list[Json] = []
        self._by_name: dict[tuple[str, str], list[int]] = {}
        self._used: set[int] = set()
        if path is None:
            return
        self._document = load_entries(
            path, "accepted-changes file", "accepted", ("rule", "subject", "reason"), {"file": (str,)}
        )
        self._entries = self._document.data["accepted"]
        for index, entry in enumerate(self._entries):
            if not entry["reason"].strip():
                raise ToolError(f"{path}, line {self._locate(index).line}: add a `reason` that says why this is safe")
            self._by_name.setdefault((entry["rule"], entry["subject"]), []).append(index)

    def reason_for(self, finding: Finding) -> str | None:
        named = self._by_name.get((finding.rule, finding.at.subject), ())
        matches = [at for at in named if self._entries[at].get("file", finding.at.file) == finding.at.file]
        self._used.update(matches)
        return self._entries[matches[0]]["reason"] if matches else None

    def stale(self, is_parity: bool) -> Iterator[Finding]:
        for index, entry in enumerate(self._entries):
            if index not in self._used and (is_parity or entry["rule"] != "unaccepted-difference"):
                message = f"{code(entry['rule'])} on {code(entry['subject'])} is accepted, but did not occur"
                yield _finding("stale-acceptance", self._locate(index), message, "remove this entry", Severity.WARNING)

    def _locate(self, index: int) -> Location:
        return self._document.locate_at(("accepted", index), self._entries[index]["subject"])
