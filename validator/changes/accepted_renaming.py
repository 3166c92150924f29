"""Gives the snapshot's entries the new name of a renamed key or id, so that `ci` stays as it was. It writes nothing."""

from collections.abc import Hashable, Iterator

from validator.changes.alignment import only_ones
from validator.changes.trial import NewNames, Rewrite
from validator.changes.upgrading import RenamedSubjects
from validator.engine.check.flaws import seal_of, seal_of_all
from validator.engine.check.run import Validation
from validator.engine.formats.source import SourceFile
from validator.engine.model.values import Json
from validator.project.project import Project
from validator.project.snapshot import NOT_CHECKED, Accepted, Snapshot, excuse_every_error


def snapshot_with_new_ids(before: Project, after: Project, names: NewNames) -> list[Rewrite]:
    stored = before.snapshot.lists
    said = "\n".join(f"{one.file} {one.subject} {one.value}" for entries in stored.values() for one in entries)
    may_be_concerned = stored[NOT_CHECKED] or any(old in said for old in names.ids)  # a quick test
    if before.setup.choices.overrides or not may_be_concerned:
        return []

    def marks_in(project: Project) -> dict[Accepted, Hashable]:
        report = project.with_files({}, excuse_every_error).validate(with_hashes=False).report
        marks = {Accepted.of(one): names.mark(one.rule, one.at, one.value) for one in report.findings}
        return marks | {Accepted.of_blind_spot(one): names.mark(one.rule, one.at, None) for one in report.blind_spots}

    todays = only_ones(marks_in(before), marks_in(after))
    lists = {
        key: [todays.get(one._replace(reason=None), one)._replace(reason=one.reason) for one in entries]
        for key, entries in stored.items()
    }
    return _rewritten(before.snapshot, lists)


def snapshot_with_new_key(project: Project, before: Validation, changed: Project) -> list[Rewrite]:
    stored = project.snapshot.lists
    if not any(stored.values()):
        return []
    after = changed.with_files({}, excuse_every_error).validate_without_rules()
    subjects = RenamedSubjects(changed.contract, after.dataset.documents.values())

    def renamed(entry: Accepted) -> Accepted:
        if entry.rule == "missing-key":  # whose value is the key
            key = f"{entry.subject}.{entry.value}" if entry.subject else entry.value
            if isinstance(key, str) and (todays := subjects.todays(entry.file, key)) != key:
                outer = subjects.todays(entry.file, entry.subject or "")
                entry = entry._replace(value=todays.removeprefix(f"{outer}." if outer else ""))
        return entry._replace(subject=entry.subject and subjects.todays(entry.file, entry.subject))

    lists = {key: list(map(renamed, entries)) for key, entries in stored.items()}
    if lists[NOT_CHECKED]:
        # Only a seal that holds today is renewed, so that a change which nobody accepted still fails.
        seals: dict[Json, Json] = {seal_of_all(before.dataset): seal_of_all(after.dataset)}
        for name, document in before.dataset.documents.items():
            seals.update(_record_seals(document.data, after.dataset.documents[name].data))
        hidden = {Accepted.of_blind_spot(spot).place: spot.seal for spot in after.report.blind_spots}
        for spot in map(Accepted.of_blind_spot, before.report.blind_spots):
            if spot.value is not None:
                seals.setdefault(spot.value, hidden.get(renamed(spot).place, spot.value))
        lists[NOT_CHECKED] = [one._replace(value=seals.get(one.value, one.value)) for one in lists[NOT_CHECKED]]
    return _rewritten(project.snapshot, lists)


def _rewritten(snapshot: Snapshot, lists: dict[str, list[Accepted]]) -> list[Rewrite]:
    source = snapshot.source
    if source is None or lists == snapshot.lists:
        return []
    [change] = snapshot.change_to(lists)
    return [Rewrite(change.path, source, SourceFile(source.name, change.path, source.format, change.after or b""))]


def _record_seals(old: Json, new: Json) -> Iterator[tuple[str, str]]:
    """Of each list and object that the rename changes. The rules' seals are these, and the rules cannot be run yet."""
    if isinstance(old, dict | list) and old != new and type(old) is type(new) and len(old) == len(new):
        yield seal_of(old), seal_of(new)
        members = (one.values() if isinstance(one, dict) else one for one in (old, new))
        for pair in zip(*members, strict=True):
            yield from _record_seals(*pair)
