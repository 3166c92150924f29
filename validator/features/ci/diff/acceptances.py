"""The file of accepted changes. An entry clears one finding of the diff, and only for the values that it holds.

Entries stay for good. One that is in the base clears nothing, but a comparison with an older base still needs it.
"""

import os
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from validator.changes.upgrading import RenamedSubjects
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.subjects import Subject
from validator.engine.model.values import Json, identity
from validator.engine.model.wording import code
from validator.features.ci.diff.versions import Version
from validator.project.setup import Setup
from validator.project.stored import ACCEPTED, CHANGES_FORM, load_stored, stored_text
from validator.project.writing import FileChange

_GONE = object()


class Acceptable(NamedTuple):
    """A finding that people may accept."""

    finding: Finding
    values: dict[str, Json]  # `old` and `new`, of which one is absent if there was or is no such value

    def entry(self, reason: str, base: str | None) -> dict[str, Json]:
        at = self.finding.at
        file = at.file.encode(errors="backslashreplace").decode()
        entry = {"rule": self.finding.rule, "file": file, "subject": at.subject.stored, **self.values, "reason": reason}
        # With the base in it, accepting the same change again one day gives an entry that that day's base lacks.
        return entry | {"base": base} if base else entry


class Acceptances:
    def __init__(self, setup: Setup, old: Version, renamed: RenamedSubjects, may_be_absent: bool = False) -> None:
        self.path = setup.accepted_file
        self.source = None
        if (setup.named_accepted_file and not may_be_absent) or os.path.lexists(self.path):
            self.source = load_stored(self.path, CHANGES_FORM)
        self.entries: list[dict[str, Json]] = self.source.data[ACCEPTED] if self.source else []
        self._used: set[int] = set()
        self._own: set[int] = set()  # those that were written for this comparison, and are not merged yet
        self._by_place: dict[tuple[str, str], list[int]] = {}
        already = Counter(map(_identity, _entries_at(old, self.path)))
        for index, entry in enumerate(self.entries):
            if not entry["reason"].strip():
                line = self._locate(index).line
                raise ToolError(f"{self.path}, line {line}: add a `reason` that says why this is safe")
            if already[_identity(entry)]:
                already[_identity(entry)] -= 1
                continue
            subject = renamed.todays(entry.get("file"), entry["subject"])  # rewritten, it would count as a new entry
            self._by_place.setdefault((entry["rule"], subject), []).append(index)
            if "base" not in entry or (old.revision and old.revision.commit.startswith(entry["base"])):
                self._own.add(index)

    def reason_for(self, found: Acceptable) -> str | None:
        wanted = found.entry(reason="", base=None)
        names = dict.fromkeys((wanted["subject"], str(found.finding.at.subject)))  # one written by hand may have either
        at_its_place = [index for name in names for index in self._by_place.get((wanted["rule"], name), ())]
        candidates = [index for index in at_its_place if self.entries[index].get("file") in (None, wanted["file"])]
        matches = [index for index in candidates if _clears(self.entries[index], wanted)]
        steps = matches[:1] or self._steps_that_make(wanted, candidates)
        self._used.update(matches, steps)
        return "; ".join(dict.fromkeys(self.entries[index]["reason"] for index in steps)) or None

    def _steps_that_make(self, wanted: dict[str, Json], candidates: list[int]) -> list[int]:
        """Since an older base, a value may have changed several times, and been accepted each time."""
        if "old" not in wanted:
            return []
        ways: dict[Hashable, list[int]] = {identity(wanted["old"]): []}  # the entries that lead to each value
        values = list(ways)
        for value in values:  # which grows meanwhile
            for index in candidates:
                entry = self.entries[index]
                if "old" in entry and identity(entry["old"]) == value and _outcome(entry) not in ways:
                    ways[_outcome(entry)] = [*ways[value], index]
                    values.append(_outcome(entry))
        return ways.get(_outcome(wanted), [])

    def stale(self, is_parity: bool) -> Iterator[Finding]:
        """Call it after `reason_for` has seen every finding."""
        for index in sorted(self._own - self._used):
            entry = self.entries[index]
            if entry["rule"] == "unaccepted-difference" and not is_parity:
                continue
            message = f"{code(entry['rule'])} on {code(entry['subject'])} is accepted, but did not occur"
            help = "remove this entry" + ("" if "base" in entry else ", unless it is meant for another base")
            yield Finding("stale-acceptance", Severity.WARNING, None, self._locate(index), message=message, help=help)

    def with_entries(self, entries: list[dict[str, Json]]) -> FileChange:
        """Each takes the place of this comparison's own for the same place, whose values no longer hold."""
        places = {(entry["rule"], entry["file"], entry["subject"]) for entry in entries}
        kept = [
            entry
            for index, entry in enumerate(self.entries)
            if index not in self._own
            or index in self._used
            or (entry["rule"], entry.get("file"), entry["subject"]) not in places
        ]
        before = self.source.raw if self.source else None
        return FileChange(
            self.path, before=before, after=stored_text(CHANGES_FORM, {ACCEPTED: [*kept, *entries]}, like=self.source)
        )

    def _locate(self, index: int) -> Location:
        assert self.source
        return self.source.locate((ACCEPTED, index), Subject.called(self.entries[index]["subject"]))


def _values(entry: dict[str, Json]) -> dict[str, Json]:
    return {key: entry[key] for key in ("old", "new") if key in entry}


def _clears(entry: dict[str, Json], wanted: dict[str, Json]) -> bool:
    """An entry that was written without values clears whatever they are."""
    return not _values(entry) or identity(_values(entry)) == identity(_values(wanted))


def _outcome(entry: dict[str, Json]) -> Hashable:
    return identity(entry["new"]) if "new" in entry else _GONE


def _identity(entry: dict[str, Json]) -> Hashable:
    """Rewording a reason does not bring an entry back to life."""
    return identity({key: value for key, value in entry.items() if key != "reason"})


def _entries_at(old: Version, path: str) -> list[dict[str, Json]]:
    if old.revision is None:
        return []
    for candidate in filter(None, (path, old.accepted_file)):
        if old.revision.is_file(candidate):
            try:
                entries: list[dict[str, Json]] = load_stored(candidate, CHANGES_FORM, old.revision).data[ACCEPTED]
            except ToolError:
                continue  # it cleared nothing then
            return entries
    return []
