"""Gives the snapshot's entries a renamed key's new name, so that `ci` stays as it was. It writes nothing."""

from collections.abc import Iterator

from validator.changes.trial import Rewrite
from validator.changes.upgrading import RenamedSubjects
from validator.engine.check.flaws import seal_of, seal_of_all
from validator.engine.check.run import Validation
from validator.engine.formats.source import SourceFile
from validator.engine.model.values import Json
from validator.project.project import Project
from validator.project.snapshot import NOT_CHECKED, Accepted, excuse_every_error


def renamed_snapshot(project: Project, before: Validation, changed: Project) -> list[Rewrite]:
    source, stored = project.snapshot.source, project.snapshot.lists
    if source is None:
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
    if lists == stored:
        return []
    [change] = project.snapshot.change_to(lists)
    return [Rewrite(change.path, source, SourceFile(source.name, change.path, source.format, change.after or b""))]


def _record_seals(old: Json, new: Json) -> Iterator[tuple[str, str]]:
    """Of each list and object that the rename changes. The rules' seals are these, and the rules cannot be run yet."""
    if isinstance(old, dict | list) and old != new and type(old) is type(new) and len(old) == len(new):
        yield seal_of(old), seal_of(new)
        members = (one.values() if isinstance(one, dict) else one for one in (old, new))
        for pair in zip(*members, strict=True):
            yield from _record_seals(*pair)
