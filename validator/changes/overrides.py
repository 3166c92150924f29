"""What a tester's overrides do to the shipped data: what each one lacks, and which findings it causes elsewhere."""

from collections.abc import Hashable, Iterator
from typing import Any

from validator.changes.alignment import align
from validator.changes.upgrading import upgraded
from validator.engine.check.run import Validation
from validator.engine.data.value import Value
from validator.engine.loading.sources import LayerFiles, Sources
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Finding
from validator.engine.model.layers import OVERRIDES, SHIPPED
from validator.engine.model.report import FileRecord, Report, Status
from validator.engine.model.values import Step, is_scalar
from validator.engine.model.wording import count, listed
from validator.project.project import Project

_MOST_TRIED_ALONE = 10  # each try is a whole validation


def with_overrides_explained(project: Project, validation: Validation) -> Validation:
    report, sources = validation.report, validation.dataset.sources
    causes = _causes(project, sources, report)

    def explained(finding: Finding) -> Finding:
        if not (paths := causes.get(_identity(finding))):
            return finding
        overrides = "this override" if len(paths) == 1 else "these overrides"
        help = (
            f"update or remove {listed(paths, most=3)}; without {overrides} there is no such {finding.severity.value}"
        )
        return finding._replace(caused_by=paths, help=help, fixes=())

    files = (file._replace(lacks=_lacks(project, sources, file)) for file in report.files)
    findings, upcoming = tuple(map(explained, report.findings)), tuple(map(explained, report.upcoming))
    return validation.with_report(report._replace(files=tuple(files), findings=findings, upcoming=upcoming))


def _lacks(project: Project, sources: Sources, file: FileRecord) -> tuple[str, ...]:
    if not file.layer.is_override:
        return ()
    versions = [dict(sources.layers)[layer][file.name] for layer in (SHIPPED, OVERRIDES)]
    if any(source.faults for source in versions):
        return ()
    contract = project.contract
    shipped, override = (Value.root(contract.document_of(upgraded(contract, source))) for source in versions)
    return tuple(_left_out(shipped, override))


def _left_out(shipped: Value, override: Value) -> Iterator[str]:
    """Elements with no name are only counted."""
    if type(shipped.value) is not type(override.value) or is_scalar(shipped.value) or shipped.value == override.value:
        return
    is_list = isinstance(shipped.value, list)
    pairs: dict[Any, Step] = {**align(shipped, override).pairs} if is_list else {key: key for key in override.value}
    unnamed = [sum(member.subject.kind == "position" for member in one.members()) for one in (shipped, override)]
    if (fewer := unnamed[0] - unnamed[1]) > 0:
        yield f"{count(fewer, 'element')} of {shipped.subject.standalone(shipped.file)}"
    for member in shipped.members():
        if member.step in pairs:
            yield from _left_out(member, override[pairs[member.step]])
        elif member.subject.kind != "position":
            yield member.subject.standalone(member.file)


def _causes(project: Project, sources: Sources, report: Report) -> dict[Hashable, tuple[str, ...]]:
    """For each finding in another file: the overrides without which the data is known not to have it."""
    found = (*report.findings, *report.upcoming)
    elsewhere = [one for one in found if not one.at.layer.is_override and one.acceptance is None]
    caused = _gone(project, _without(sources, report.overrides), elsewhere)
    causes = {_identity(one): tuple(file.path for file in report.overrides) for one in caused}
    stages = report.needed_by(one.stage or 0 for one in caused)
    suspects = [file for file in report.overrides if file.stage in stages]
    if len(report.overrides) > 1:
        for suspect in suspects[:_MOST_TRIED_ALONE]:
            gone = _gone(project, _without(sources, [suspect]), caused)
            causes |= dict.fromkeys(map(_identity, gone), (suspect.path,))
            caused = [one for one in caused if len(causes[_identity(one)]) > 1]
    return causes


def _without(sources: Sources, overrides: list[FileRecord]) -> Sources:
    layers, names = dict(sources.layers), {file.name for file in overrides}
    layers[OVERRIDES] = {name: source for name, source in layers[OVERRIDES].items() if name not in names}
    return sources._replace(layers=tuple(LayerFiles(layer, files) for layer, files in layers.items()))


def _gone(project: Project, sources: Sources, findings: list[Finding]) -> list[Finding]:
    """Those that these sources were checked for, and do not have."""
    if not findings:
        return []
    try:
        report = project.validate(sources, with_hashes=False, looks_ahead=False).report
    except ToolError:  # a rule crashed on data that the game is not loading, which must not change the verdict
        return []
    remaining = set(map(_identity, report.findings))
    gaps = {(gap.stage, gap.rule) for gap in report.not_checked}

    def was_checked(finding: Finding) -> bool:
        status = report.stages[finding.stage or 0].status
        return (status.lets_others_run or status is Status.FAILED) and (finding.stage, finding.rule) not in gaps

    return [one for one in findings if was_checked(one) and _identity(one) not in remaining]


def _identity(finding: Finding) -> Hashable:
    return finding.rule, finding.at.path, finding.at.steps
