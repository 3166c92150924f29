"""Findings about files as a whole: those that are absent, misnamed or unread."""

from collections.abc import Iterator

from validator.engine.contract.contract import Contract
from validator.engine.data.document import Document
from validator.engine.data.value import Value
from validator.engine.formats.format import Fault
from validator.engine.loading.dataset import Dataset
from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.subjects import WHOLE_FILE
from validator.engine.model.wording import shorten


def file_findings(contract: Contract, dataset: Dataset) -> Iterator[Finding]:
    for issue in dataset.sources.issues:
        at = Location(file=issue.name, path=issue.path, layer=issue.layer)
        if issue.in_manifest is not None and contract.manifest:
            at = Value.root(dataset.documents[contract.manifest.file]).descend(issue.in_manifest).locate()
        stage = contract.stage_of(issue.name).number if issue.severity is Severity.ERROR else 0
        yield Finding(issue.rule, severity=issue.severity, stage=stage, at=at, message=issue.message, help=issue.help)
    for document in dataset.written:
        source = document.source
        for faults, severity in ((source.faults, Severity.ERROR), (source.tolerated, Severity.WARNING)):
            yield from (
                _from_fault(fault, severity, document, contract.stage_of(source.name).number) for fault in faults
            )


def _from_fault(fault: Fault, severity: Severity, document: Document, stage: int) -> Finding:
    try:
        subject = Value.root(document).descend(fault.steps).subject if fault.steps else WHOLE_FILE
    except (LookupError, TypeError, ValueError):
        subject = WHOLE_FILE  # inside a value that a duplicate key replaced
    source, layer = document.source, document.layer
    finding = fault.as_finding(severity, stage, lambda span: source.locate_span(span, fault.steps, subject, layer))
    if fault.steps or not finding.at.excerpt:
        return finding
    # What tells one syntax error of a file from another, wherever its line moves to.
    return finding._replace(value=shorten("".join(finding.at.excerpt).strip()))
