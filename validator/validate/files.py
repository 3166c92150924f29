"""Findings about files as a whole: those that are absent, misnamed or unread."""

from collections.abc import Iterator

from validator.compose.dataset import Dataset
from validator.contract.contract import Contract
from validator.documents.document import Document
from validator.documents.value import Value
from validator.formats.format import Fault
from validator.model.findings import Finding, Location, Severity
from validator.model.subjects import WHOLE_FILE
from validator.model.wording import shorten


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
    spans = [fault.span, fault.earlier] if fault.earlier else [fault.span]
    at, *related = (document.source.locate_span(span, fault.steps, subject, document.layer) for span in spans)
    return Finding(
        fault.rule,
        severity=severity,
        stage=stage,
        at=at,
        message=fault.message,
        help=fault.help,
        related=tuple(related),
        fixes=fault.fixes,
        # What tells one syntax error of a file from another, wherever its line moves to.
        value=shorten("".join(at.excerpt).strip()) if at.excerpt and not fault.steps else None,
    )
