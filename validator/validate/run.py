"""The one validation that every command calls."""

from collections.abc import Iterator, Mapping

from validator.contract.model import Contract, Stage
from validator.model.findings import Finding, Severity
from validator.model.report import FileRecord, GateResult, NotChecked, Report, StageResult, Status
from validator.model.values import Json
from validator.model.wording import code, listed
from validator.sources.dataset import Dataset
from validator.validate import files, hashes
from validator.validate.batches import batches_of
from validator.validate.game import Game
from validator.validate.ledger import Ledger
from validator.validate.links import unused_ids
from validator.validate.runner import run_rule, to_finding
from validator.validate.stage import check_links, check_shapes
from validator.validate.summaries import summaries
from validator.validate.tables import Index


def validate(contract: Contract, dataset: Dataset, facts: Mapping[str, Json], with_hashes: bool = True) -> Report:
    run = _Run(contract, dataset, facts)
    for stage in contract.stages:
        run.check(stage)
    return run.report(with_hashes)


def _is_manifest_sound(contract: Contract, dataset: Dataset) -> bool:
    if contract.manifest is None:
        return True
    document = dataset.documents.get(contract.manifest.file)
    if document is None or document.faults or files.missing_list(contract.manifest, document):
        return False
    ledger = Ledger()
    for batch in batches_of(contract, [document]):
        if batch.documents:
            check_shapes(Index(contract), batch, {}, ledger)
    return not any(ledger)


class _Run:
    def __init__(self, contract: Contract, dataset: Dataset, facts: Mapping[str, Json]) -> None:
        self.has_manifest = _is_manifest_sound(contract, dataset)
        if contract.manifest and not self.has_manifest and contract.manifest.file in dataset.documents:
            dataset = Dataset({contract.manifest.file: dataset.documents[contract.manifest.file]})
        self.contract = contract
        self.dataset = dataset
        self.facts = facts
        self.index = Index(contract)
        self.batches = batches_of(contract, (doc for doc in dataset.documents.values() if not doc.faults))
        self.findings = list(files.file_findings(contract, dataset))
        self.results: list[StageResult] = []
        self.gates: list[GateResult] = []
        self.not_checked = [NotChecked("schema", reason, None) for reason in contract.idle_constraints]
        self.version = files.config_version(contract, dataset)
        if self.has_manifest and contract.manifest and contract.manifest.version and self.version is None:
            reason = f"the manifest has no integer at {contract.manifest.version}"
            self.not_checked.append(NotChecked("version", reason, 0))
        self.unread = dataset.unread

    def check(self, stage: Stage) -> None:
        blockers = self._blockers(stage)
        if blockers:
            reason = f"stage {stage.name} was skipped because {listed(blockers)} failed"
            engine = ["schema"] * bool(stage.files) + ["unknown-id"] * bool(stage.tables("x-ref"))
            self._skip([*engine, *self._rule_names(stage)], reason, stage)
        else:
            self._shapes_and_links(stage)
            if self._has(Severity.ERROR, stage):
                self._skip(self._rule_names(stage), f"stage {stage.name} has errors", stage)
            else:
                self._rules(stage)
        if self._has(Severity.ERROR, stage):
            status, blockers = Status.FAILED, []
        else:
            status = (
                Status.SKIPPED if blockers else Status.BREACHED if self._has(Severity.BREACH, stage) else Status.PASSED
            )
        self.results.append(StageResult(stage.number, stage.name, status, tuple(blockers), stage.needs))

    def _has(self, severity: Severity, stage: Stage) -> bool:
        return any(finding.stage == stage.number and finding.severity is severity for finding in self.findings)

    def _skip(self, rules: list[str], reason: str, stage: Stage) -> None:
        self.not_checked += [NotChecked(rule, reason, stage.number) for rule in rules]

    def _blockers(self, stage: Stage) -> list[str]:
        needs = stage.needs if self.has_manifest or stage.number == 0 else (0,)
        roots = set()
        for result in (self.results[number] for number in needs):
            roots |= {result.name} if result.status is Status.FAILED else set(result.blocked_by)
        return [result.name for result in self.results if result.name in roots]

    def _shapes_and_links(self, stage: Stage) -> None:
        ledger = Ledger()
        unread = [name for name in self.unread if self.contract.stage_of(name) == stage.number]
        for name in unread:
            ledger.lost_tables |= {(table, name) for table in self.contract.tables_in(name, "x-id")}
        if unread:
            self._skip(["schema"], f"{listed(unread, most=5)} could not be read", stage)
        for batch in self.batches:
            if batch.owner.stage is not stage:
                continue
            if batch.documents:
                check_shapes(self.index, batch, self.dataset.assets, ledger)
            elif not unread and self.has_manifest:
                self._skip(["schema"], f"no file is left for {batch.owner.pattern} to match", stage)
        if self.has_manifest:
            for table, culprits in sorted(check_links(self.index, stage, ledger).items()):
                reason = f"a mistake in {listed(sorted(culprits), most=5)} may hide ids of the table {code(table)}"
                self._skip(["unknown-id"], reason, stage)
        for root in sorted(stage.tables("x-path")):
            if self.dataset.assets.get(root) is None:
                self._skip(["missing-asset"], f"the folder {root} is not there", stage)
        self.findings += [to_finding(rule, Severity.ERROR, stage.number, problem) for rule, problem in ledger]
        if self.contract.manifest and not self.has_manifest and not self._has(Severity.ERROR, stage):
            manifest = self.contract.manifest
            self.findings += filter(None, [files.missing_list(manifest, self.dataset.documents[manifest.file])])

    def _rule_names(self, stage: Stage) -> list[str]:
        names = [rule.name for rule in self.contract.rules if rule.stage == stage.name]
        return names + ["unused-id"] * any(self._must_use_due(stage))

    def _must_use_due(self, stage: Stage) -> Iterator[tuple[str, list[Stage]]]:
        """The must-use tables whose last stage this is, each with the other stages that concern it."""
        for table in self.contract.must_use:
            *others, last = (s for s in self.contract.stages if table in s.tables("x-ref") | s.tables("x-id"))
            if last is stage:
                yield table, others

    def _rules(self, stage: Stage) -> None:
        for rule in self.contract.rules:
            if rule.stage != stage.name:
                continue
            if absent := [name for name in rule.facts if name not in self.facts]:
                self._skip([rule.name], f"the fact {listed([code(name) for name in absent])} was not given", stage)
                continue
            game = Game(self.index, stage, self.dataset.documents, {name: self.facts[name] for name in rule.facts})
            findings, measurements = run_rule(rule, stage.number, game, self.contract.folder)
            self.findings += findings
            self.gates += measurements
            if rule.bound and not measurements:
                self._skip([rule.name], "there was nothing to measure", stage)
        for table, others in self._must_use_due(stage):
            if stopped := [other.name for other in others if not self.results[other.number].status.lets_others_run]:
                self._skip(["unused-id"], f"{listed(stopped)} did not pass, and may use {code(table)}", stage)
            else:
                problems = unused_ids(self.index, table)
                self.findings += [to_finding("unused-id", Severity.WARNING, stage.number, found) for found in problems]

    def report(self, with_hashes: bool) -> Report:
        contract, documents = self.contract, self.dataset.documents
        is_sound = not any(finding.severity is Severity.ERROR for finding in self.findings)
        has_hashes = with_hashes and is_sound and not contract.library.is_plain
        wire_tables = (self.index.table(name).positions for name in contract.wire_tables)
        return Report(
            contract=contract.name,
            contract_path=None if contract.is_bundled else contract.folder,
            config_version=self.version,
            data_hash=hashes.data_hash(wire_tables) if has_hashes else None,
            content_hash=hashes.content_hash(documents) if has_hashes else None,
            stages=tuple(self.results),
            files=tuple(
                FileRecord(
                    name, document.path, name in self.dataset.overridden, document.sha256, contract.stage_of(name)
                )
                for name, document in documents.items()
            ),
            findings=tuple(sorted(self.findings, key=_reading_order)),
            gates=tuple(self.gates),
            not_checked=tuple(self.not_checked),
            tables=tuple(summaries(self.index)),
            is_plain=contract.library.is_plain,
        )


def _reading_order(finding: Finding) -> tuple[int, str, int, int, str, str]:
    return finding.stage or 0, finding.at.file, finding.at.line, finding.at.column, finding.rule, finding.message
