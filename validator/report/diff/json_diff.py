"""`diff --format json`; docs/tools/diff.md describes it."""

from validator.engine.model.report import FORMAT
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Json
from validator.engine.texts.differences import StaleTranslation
from validator.report.diff import words
from validator.report.diff.model import Change, Diff, GateMove, LogSide, WireChange
from validator.report.encode import to_json
from validator.report.json_report import finding_document

# On each change. With them all, a much-used entry with many changes would make the output grow as their product.
_MOST_USERS = 10


def render(diff: Diff) -> bytes:
    document: dict[str, Json] = {
        "format": FORMAT,
        "impact": None if diff.impact is None else str(diff.impact),
        "verdict": words.headline(diff),
        "old": {"name": diff.old_name, "configVersion": diff.old_version},
        "new": {"name": diff.new_name, "configVersion": diff.new_version, "errors": diff.new_errors},
        "changes": [_change(change, diff) for change in diff.changes],
        "users": {_entry_name(key): diff.users()[key] for key in sorted(diff.users(), key=_entry_name)},
        "renames": [rename._asdict() for rename in diff.renames],
        "wire": list(map(_wire, diff.wire)),
        "gates": list(map(_gate, diff.gates)),
        "texts": [changes._asdict() for changes in diff.texts],
        "staleTranslations": list(map(_stale, diff.stale)),
        "warnings": {
            "added": list(map(finding_document, diff.warnings_added)),
            "resolved": list(map(finding_document, diff.warnings_resolved)),
        },
        "findings": list(map(finding_document, diff.findings)),
        "accepted": list(map(finding_document, diff.accepted)),
        "newBreaches": list(map(finding_document, diff.new_breaches)),
        "notCompared": diff.not_compared,
        "remarks": diff.remarks,
    }
    if diff.logs:
        document["logs"] = _logs(*diff.logs)
    return to_json(document)


def _logs(old: LogSide, new: LogSide) -> Json:
    return {
        "tables": old.stamp.tables_unlike(new.stamp),
        "files": old.stamp.files_unlike(new.stamp),
        "overrides": {"old": old.stamp.overrides, "new": new.stamp.overrides},
    }


def _entry_name(key: EntryKey) -> str:
    return f"{key.scope}:{key.table}[{key.id}]" if key.scope else f"{key.table}[{key.id}]"


def _change(change: Change, diff: Diff) -> Json:
    document: dict[str, Json] = {
        "kind": change.kind,
        "impact": str(change.impact),
        "file": change.file,
        "subject": change.stored_name,
        "entry": _entry_name(change.entry) if change.entry else None,
        "old": change.old,
        "new": change.new,
        "percent": change.percent,
        "usedBy": diff.users_of(change)[:_MOST_USERS],
    }
    if change.reaches:
        document["reaches"] = change.reaches
    return document


def _wire(change: WireChange) -> Json:
    shifts = [
        {"first": run.first, "last": run.last, "old": run.old_index, "new": run.new_index, "entries": run.entries}
        for run in change.shifts
    ]
    return {"table": change.table, "added": change.added, "removed": change.removed, "shifts": shifts}


def _stale(stale: StaleTranslation) -> Json:
    return {
        "table": stale.table,
        "key": stale.key,
        "language": stale.language,
        "oldSource": stale.old_source,
        "newSource": stale.new_source,
        "translation": stale.translation,
        "file": stale.at.file,
        "path": stale.at.path,
        "line": stale.at.line,
    }


def _gate(move: GateMove) -> Json:
    old, new = move.old.value if move.old else None, move.new
    return {"rule": new.rule, "subject": new.subject.stored, "old": old, "new": new.value, "limit": new.limit}
