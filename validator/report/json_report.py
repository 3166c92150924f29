"""`--format json`; docs/report.schema.json describes it."""

from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.layers import Layer
from validator.engine.model.report import FORMAT, Report
from validator.engine.model.values import Json
from validator.report.encode import to_json


def render(report: Report) -> bytes:
    return to_json(report_document(report))


def report_document(report: Report) -> dict[str, Json]:
    document: dict[str, Json] = {
        "format": FORMAT,
        "contract": report.contract,
        "contractPath": report.contract_path,
        "canBoot": report.can_boot,
        "configVersion": report.config_version,
        "dataHash": report.data_hash,
        "contentHash": report.content_hash,
        "counts": {
            "errors": len(report.having(Severity.ERROR)),
            "breaches": len(report.having(Severity.BREACH)),
            "warnings": len(report.having(Severity.WARNING)),
        },
        "stages": [
            {"number": stage.number, "name": stage.name, "status": stage.status.value, "blockedBy": stage.blocked_by}
            for stage in report.stages
        ],
        "files": [
            {"name": file.name, "path": file.path, "override": file.layer.is_override, "sha256": file.sha256}
            | _mod(file.layer)
            | ({"lacks": file.lacks} if file.lacks else {})
            for file in report.files
        ],
        "findings": [finding_document(finding) for finding in report.findings],
        "upcoming": [finding_document(finding) for finding in report.upcoming],
        "gates": [
            {
                "rule": gate.rule,
                "subject": gate.subject.stored,
                "value": gate.value,
                "limit": gate.limit,
                "bound": gate.bound,
            }
            for gate in report.gates
        ],
        "notChecked": [{"rule": gap.rule, "stage": gap.stage, "reason": gap.reason} for gap in report.not_checked],
    }
    if report.texts_stage is not None:
        document["texts"] = [row._asdict() for row in report.coverage]
    if report.mods:
        document["mods"] = report.mods
    if report.base_findings is not None:
        document["baseFindings"] = report.base_findings
    if any(finding.is_known_error for finding in report.findings) or report.entries_left_out:
        document["entriesLeftOut"] = report.entries_left_out
    if report.snapshot:
        document["snapshot"] = {"path": report.snapshot.path, "status": report.snapshot.status}
    return document


def finding_document(finding: Finding) -> dict[str, Json]:
    document = {
        "rule": finding.rule,
        "severity": finding.severity.value,
        "stage": finding.stage,
        **_location(finding.at),
        "message": finding.message,
        "help": finding.help,
        "note": finding.note,
        "accepted": finding.acceptance is not None,
        "reason": finding.acceptance or None,
        "related": [_location(location) for location in finding.related],
    }
    if finding.language:
        document["language"] = finding.language
    return document


def _location(at: Location) -> dict[str, Json]:
    return {
        "file": at.file,
        "path": at.path,
        "pointer": at.pointer,
        "subject": at.subject.stored,
        "line": at.line,
        "column": at.column,
        "endColumn": at.end_column,
    } | _mod(at.layer)


def _mod(layer: Layer) -> dict[str, Json]:
    return {"mod": layer.name} if layer.is_mod else {}
