"""Checks the manifest on its own, because while it is wrong the other files are not known."""

from validator.engine.check.files import file_findings
from validator.engine.check.stage import ShapeChecker
from validator.engine.contract.contract import Contract, Manifest
from validator.engine.contract.manifest import listed_files
from validator.engine.data.value import Value
from validator.engine.loading.dataset import Dataset
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.layers import LayerKind
from validator.engine.model.wording import code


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
    findings = [found.finding for found in ShapeChecker(contract, alone).check(contract.stages[0]).found]
    # What it refers to is in the other files.
    if errors := [found for found in findings if found.severity is Severity.ERROR and not found.spans_files]:
        return errors
    document = alone.documents[manifest.file]
    if listed_files(manifest, document.data) is not None:
        return []
    message = f"the manifest must have a list of file names at {code(manifest.files)}"
    return [Finding("wrong-type", severity=Severity.ERROR, stage=0, at=Value.root(document).locate(), message=message)]
