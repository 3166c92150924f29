"""Findings about files as a whole: those that are absent, misnamed or unread, and the manifest."""

from collections.abc import Iterator

from validator.engine.check.stage import ShapeChecker
from validator.engine.contract.contract import Contract, Manifest, listed_files
from validator.engine.data.document import Document
from validator.engine.data.value import Value
from validator.engine.formats.format import Fault
from validator.engine.loading.dataset import Dataset
from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.layers import LayerKind
from validator.engine.model.subjects import WHOLE_FILE
from validator.engine.model.wording import code, shorten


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
            for fault in faults:
                yield _from_fault(fault, severity, document, contract.stage_of(source.name).number)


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


def manifest_alone(dataset: Dataset, manifest: Manifest) -> Dataset:
    if manifest.file not in dataset.documents:
        return dataset
    document = next(one for one in dataset.written if one.name == manifest.file)
    sources = dataset.sources.without(LayerKind.MOD)._replace(issues=())
    return Dataset(documents={manifest.file: document}, written=[document], sources=sources)


def manifest_errors(contract: Contract, dataset: Dataset, manifest: Manifest) -> list[Finding]:
    alone = manifest_alone(dataset, manifest)
    if unread := [found for found in file_findings(contract, alone) if found.severity is Severity.ERROR]:
        return unread
    findings, _ = ShapeChecker(contract, alone).check(contract.stages[0])
    # What it refers to is in the other files.
    if errors := [found for found, _ in findings if found.severity is Severity.ERROR and not found.spans_files]:
        return errors
    document = alone.documents[manifest.file]
    if listed_files(manifest, document.data) is not None:
        return []
    message = f"the manifest must have a list of file names at {code(manifest.files)}"
    return [Finding("wrong-type", severity=Severity.ERROR, stage=0, at=Value.root(document).locate(), message=message)]
