from validator.model.diff import Diff
from validator.model.encode import to_json
from validator.model.report import FORMAT
from validator.render.diff import words
from validator.render.json_report import finding_document


def render(diff: Diff) -> bytes:
    return to_json(
        {
            "format": FORMAT,
            "impact": None if diff.impact is None else str(diff.impact),
            "verdict": words.headline(diff),
            "old": {"name": diff.old_name, "configVersion": diff.old_version},
            "new": {"name": diff.new_name, "configVersion": diff.new_version, "errors": diff.new_errors},
            "changes": [
                {
                    "kind": change.kind,
                    "impact": str(change.impact),
                    "file": change.file,
                    "subject": change.subject,
                    "old": change.old,
                    "new": change.new,
                    "percent": change.percent,
                    "usedBy": change.used_by,
                }
                for change in diff.changes
            ],
            "renames": [rename._asdict() for rename in diff.renames],
            "wire": [
                {
                    "table": table,
                    "added": added,
                    "removed": removed,
                    "shifts": [
                        {"first": first, "last": last, "old": old, "new": new, "entries": entries}
                        for first, last, old, new, entries in shifts
                    ],
                }
                for table, added, removed, shifts in diff.wire
            ],
            "gates": [
                {
                    "rule": new.rule,
                    "subject": new.subject,
                    "old": old and old.value,
                    "new": new.value,
                    "limit": new.limit,
                }
                for old, new in diff.gates
            ],
            "warnings": {
                "added": list(map(finding_document, diff.warnings_added)),
                "resolved": list(map(finding_document, diff.warnings_resolved)),
            },
            "findings": list(map(finding_document, diff.findings)),
            "accepted": list(map(finding_document, diff.accepted)),
            "notCompared": diff.not_compared,
        }
    )
