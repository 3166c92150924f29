"""Findings about files as a whole: those that are absent, misnamed or unread, and a manifest that lists none."""

from collections.abc import Iterator

from validator.contract.model import Contract, Manifest
from validator.contract.value import Value
from validator.formats.document import Document, Fault
from validator.model.findings import Finding, Location, Severity
from validator.model.values import Steps, descend, from_pointer
from validator.model.wording import code
from validator.sources.dataset import Dataset
from validator.sources.reader import listed_files


def file_findings(contract: Contract, dataset: Dataset) -> Iterator[Finding]:
    for issue in dataset.issues:
        at = Location(issue.name, issue.path)
        if issue.in_manifest is not None and contract.manifest:
            at = _value_at(contract, dataset.documents[contract.manifest.file], issue.in_manifest).locate()
        stage = contract.stage_of(issue.name) if issue.severity is Severity.ERROR else 0
        yield Finding(issue.rule, issue.severity, stage, at, issue.message, issue.help)
    for document in dataset.documents.values():
        for fault in document.faults:
            yield _from_fault(contract, document, fault)


def _from_fault(contract: Contract, document: Document, fault: Fault) -> Finding:
    try:
        subject = _value_at(contract, document, fault.steps).subject if fault.steps else ""
    except (LookupError, TypeError, ValueError):
        subject = ""  # inside a value that a duplicate key replaced
    at = document.locate(fault.span, fault.steps, subject)
    related = (document.locate(fault.earlier, fault.steps, subject),) if fault.earlier else ()
    stage = contract.stage_of(document.name)
    return Finding(fault.rule, Severity.ERROR, stage, at, fault.message, fault.help, None, related, fault.fixes)


def _value_at(contract: Contract, document: Document, steps: Steps) -> Value:
    return Value.root(document, contract.schema_of(document.name)).descend(steps)


def missing_list(manifest: Manifest, document: Document) -> Finding | None:
    """For a manifest whose schema, if it has one, lets through something other than a list of names."""
    if listed_files(manifest, document) is not None:
        return None
    message = f"the manifest must have a list of file names at {code(manifest.files)}"
    return Finding("wrong-type", Severity.ERROR, 0, Value.root(document, None).locate(), message)


def config_version(contract: Contract, dataset: Dataset) -> int | None:
    manifest = contract.manifest
    if manifest is None or manifest.version is None:
        return None
    try:
        version = descend(dataset.documents[manifest.file].data, from_pointer(manifest.version))
    except LookupError:
        return None
    return int(version) if type(version) is int or (type(version) is float and version.is_integer()) else None
