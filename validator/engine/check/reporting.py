"""Makes the report of a validation."""

from collections.abc import Iterator

from validator.engine.check.hashes import hashes_of
from validator.engine.check.progress import Progress
from validator.engine.contract.contract import Contract
from validator.engine.data.index import Index
from validator.engine.loading.dataset import Dataset
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import BlindSpot, FileRecord, Report, TableSummary


def report_of(progress: Progress, version: int | None, with_hashes: bool) -> Report:
    contract, dataset, index = progress.contract, progress.dataset, progress.index
    findings = _in_order(progress.findings, progress.shapes.advice_rules)
    hashes = None
    texts_stage = contract.texts_stage.number if contract.texts_stage else None
    has_errors = any(found.severity is Severity.ERROR and found.stage != texts_stage for found in findings)
    if with_hashes and not contract.is_plain and not has_errors:
        hashes = hashes_of({name: index.ids(name) for name in contract.wire_tables}, dataset, version)
    return Report(
        contract=contract.name,
        contract_path=None if contract.is_bundled else contract.folder,
        config_version=version,
        stamp=hashes.stamp if hashes else None,
        content_hash=hashes.content if hashes else None,
        stages=tuple(progress.results),
        files=_file_records(contract, dataset),
        mods=tuple(layer.name for layer, _ in dataset.sources.mods),
        findings=findings,
        upcoming=_in_order([progress.upcoming], advice_rules=set()),
        gates=tuple(progress.gates),
        not_checked=tuple(progress.not_checked),
        tables=_table_summaries(contract, dataset, index),
        blind_spots=tuple(_blind_spots(progress)),
        entries_left_out=len(progress.flaws.left_out) if progress.flaws else 0,
        halts_boot=contract.halts_boot,
        is_plain=contract.is_plain,
        texts_stage=texts_stage,
        coverage=progress.coverage,
    )


def _blind_spots(progress: Progress) -> Iterator[BlindSpot]:
    flaws, at = progress.flaws, progress.at_contract
    if flaws:
        yield from flaws.blind_spots()
    for rule, reason in {gap.rule: gap.reason for gap in progress.not_checked if gap.is_for_an_error}.items():
        yield flaws.everywhere(rule, at, reason) if flaws else BlindSpot(rule, at, None, reason)


def _in_order(by_stage: list[list[Finding]], advice_rules: set[str]) -> tuple[Finding, ...]:
    """That a value is unusual goes without saying where a rule says what is wrong with it."""
    findings = [finding for some in by_stage for finding in sorted(some, key=_reading_order)]
    if advice := advice_rules.intersection(finding.rule for finding in findings):
        blamed = {(finding.at.path, finding.at.steps) for finding in findings if finding.rule not in advice}
        findings = [one for one in findings if one.rule not in advice or (one.at.path, one.at.steps) not in blamed]
    return tuple(findings)


def _file_records(contract: Contract, dataset: Dataset) -> tuple[FileRecord, ...]:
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


def _table_summaries(contract: Contract, dataset: Dataset, index: Index) -> tuple[TableSummary, ...]:
    summaries = []
    for name in contract.tables:
        if texts := dataset.sources.texts.get(name):
            entries, files = len(texts.definers), [texts.settings.files]
        else:
            entries, files = index.count(name), [kind.pattern for kind in contract.files.defining(name)]
        references = tuple(index.count_uses(name).items())
        summaries.append(TableSummary(name=name, entries=entries, files=tuple(files), references=references))
    return tuple(summaries)


def _reading_order(finding: Finding) -> tuple[int, int, str, int, int, str, str]:
    at = finding.at
    position = at.layer.position if at.layer.is_mod else -1
    return finding.stage or 0, position, at.file, at.line, at.column, finding.rule, finding.message
