"""The parts of a report that describe the data, and the order of its findings."""

from collections import Counter

from validator.engine.contract.contract import Contract
from validator.engine.data.document import Unfinished
from validator.engine.data.index import Index
from validator.engine.loading.dataset import Dataset
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import FileRecord, NotChecked, Report, Status, TableSummary
from validator.engine.model.stages import Stage
from validator.engine.model.wording import code, count


def in_order(by_stage: list[list[Finding]], advice_rules: set[str]) -> tuple[Finding, ...]:
    """That a value is unusual goes without saying where a rule says what is wrong with it."""
    findings = [finding for some in by_stage for finding in sorted(some, key=_reading_order)]
    if advice := advice_rules.intersection(finding.rule for finding in findings):
        blamed = {(finding.at.path, finding.at.steps) for finding in findings if finding.rule not in advice}
        findings = [one for one in findings if one.rule not in advice or (one.at.path, one.at.steps) not in blamed]
    return tuple(findings)


def with_findings(report: Report, more: list[Finding]) -> Report:
    """For those of another run over the same stages."""
    new = [finding for finding in more if finding.acceptance is None]
    failed = {finding.stage for finding in new if finding.severity is Severity.ERROR}
    breached = {finding.stage for finding in new if finding.severity is Severity.BREACH}
    stages = []
    for stage in report.stages:
        if stage.number in failed:
            stage = stage._replace(status=Status.FAILED, blocked_by=())
        elif stage.number in breached and stage.status is Status.PASSED:
            stage = stage._replace(status=Status.BREACHED)
        stages.append(stage)
    findings = sorted([*report.findings, *more], key=lambda finding: finding.stage or 0)
    return report._replace(findings=tuple(findings), stages=tuple(stages))


def file_records(contract: Contract, dataset: Dataset) -> tuple[FileRecord, ...]:
    data = (
        FileRecord(
            name=document.name,
            path=document.source.path,
            layer=document.layer,
            sha256=document.source.sha256,
            stage=contract.stage_of(document.name).number,
        )
        for document in dataset.written
    )
    last = contract.stages[-1].number
    texts = (
        FileRecord(name=file.name, path=file.source.path, layer=file.layer, sha256=file.source.sha256, stage=last)
        for table in dataset.sources.texts.values()
        for file in table.files
    )
    return tuple(dict.fromkeys([*data, *texts]))


def table_summaries(contract: Contract, dataset: Dataset, index: Index) -> tuple[TableSummary, ...]:
    summaries = []
    for name in contract.tables:
        if texts := dataset.sources.texts.get(name):
            entries, files = len(texts.definers), [texts.settings.files]
        else:
            entries, files = index.count(name), [kind.pattern for kind in contract.files.defining(name)]
        references = tuple(index.count_uses(name).items())
        summaries.append(TableSummary(name=name, entries=entries, files=tuple(files), references=references))
    return tuple(summaries)


def unfinished_gaps(contract: Contract, dataset: Dataset, stage: Stage) -> list[NotChecked]:
    """Each table's is told with the last stage that defines it."""
    totals = Counter(key.table for key, why in dataset.unfinished.items() if why is not Unfinished.ABSTRACT)
    whence = "outside the data or from a file that cannot be read" if dataset.unread else "outside the data"
    return [
        NotChecked(
            rule="missing-key",
            reason=f"{count(total, 'entry', 'entries')} of {code(table)} could not be finished without a parent from "
            + whence,
            stage=stage.number,
            is_partial=True,
        )
        for table, total in totals.items()
        if contract.files.defining(table)[-1].stage == stage and contract.withheld is None
    ]


def _reading_order(finding: Finding) -> tuple[int, int, str, int, int, str, str]:
    at = finding.at
    position = at.layer.position if at.layer.is_mod else -1
    return finding.stage or 0, position, at.file, at.line, at.column, finding.rule, finding.message
