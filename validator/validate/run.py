"""The one validation that every command calls."""

import os
from collections.abc import Iterable, Mapping

from validator.compose.dataset import Dataset
from validator.contract.contract import CONTRACT_FILE, Contract
from validator.contract.manifest import version_in
from validator.contract.rule import Rule
from validator.documents.problem import to_finding
from validator.index.index import Index
from validator.keywords.ledger import Unwalked
from validator.model.findings import Finding, Location, Severity
from validator.model.report import FileRecord, GateResult, NotChecked, Report, StageResult, Status, TableSummary
from validator.model.stages import Stage
from validator.model.values import Json
from validator.model.wording import code, listed
from validator.validate.files import file_findings
from validator.validate.game import Game
from validator.validate.hashes import hashes_of
from validator.validate.manifest import manifest_alone, manifest_errors
from validator.validate.runner import run_rule
from validator.validate.stage import ShapeChecker
from validator.validate.usage import usage_checks


class Validation:
    """The report, and what the diff and the editor need to go on from it."""

    def __init__(self, report: Report, index: Index, dataset: Dataset, unwalked: list[Unwalked]) -> None:
        self.report = report
        self.index = index
        self.dataset = dataset  # as it was given, unless a broken manifest hid the other files
        self.unwalked = unwalked  # the values that the index may lack something of

    def with_report(self, report: Report) -> "Validation":
        return Validation(report, index=self.index, dataset=self.dataset, unwalked=self.unwalked)


def validate(
    contract: Contract, dataset: Dataset, facts: Mapping[str, Json], with_hashes: bool = True, looks_ahead: bool = True
) -> Validation:
    """Opens no file, prints nothing and changes none of its inputs."""
    run = _Run(contract, dataset, facts)
    for stage in contract.stages:
        run.check(stage, looks_ahead)
    return Validation(
        report=run.report(with_hashes), index=run.shapes.index, dataset=run.dataset, unwalked=run.shapes.unwalked
    )


class _Run:
    def __init__(self, contract: Contract, dataset: Dataset, facts: Mapping[str, Json]) -> None:
        manifest = contract.manifest
        stoppers = manifest_errors(contract, dataset, manifest) if manifest else []
        self.contract = contract
        self.dataset = manifest_alone(dataset, manifest) if manifest and stoppers else dataset
        self.facts = facts
        self.is_manifest_broken = bool(stoppers)
        self.shapes = ShapeChecker(contract, self.dataset)
        self.usage_checks = usage_checks(contract)
        self.stage_numbers = {stage.name: stage.number for stage in contract.stages}
        self.rules: dict[str, list[Rule]] = {}
        for rule in contract.rules:
            self.rules.setdefault(rule.stage, []).append(rule)
        self.findings: list[list[Finding]] = [[] for _ in contract.stages]
        for finding in stoppers or file_findings(contract, dataset):
            self.findings[finding.stage or 0].append(finding)
        self.upcoming: list[Finding] = []
        self.results: list[StageResult] = []
        self.gates: list[GateResult] = []
        self.not_checked = [NotChecked("schema", reason, stage=None) for reason in contract.schemas.idle_constraints]
        self.version = self._read_version()
        if contract.withheld is not None:
            self.findings[-1].append(_untrusted(contract))
            reason = "the contract's Python is not trusted, and was not run"
            self.not_checked += [NotChecked(rule, reason, stage=None) for rule in contract.withheld or ["rules"]]

    def _read_version(self) -> int | None:
        manifest = self.contract.manifest
        if manifest is None or manifest.file not in self.dataset.documents:
            return None
        version = version_in(manifest, self.dataset.documents[manifest.file].data)
        if manifest.version and version is None and not self.is_manifest_broken:
            self._skip(["version"], f"the manifest has no integer at {manifest.version}", self.contract.stages[0])
        return version

    def check(self, stage: Stage, looks_ahead: bool) -> None:
        blockers = self._blockers(stage)
        if blockers:
            reason = f"stage {stage.name} was skipped because {listed(blockers)} failed"
            self._skip([*self._engine_checks(stage), *self._rule_names(stage)], reason, stage)
            if looks_ahead and not self.is_manifest_broken:
                findings = self.shapes.check(stage, is_skipped=True).findings
                self.upcoming += [finding._replace(is_upcoming=True) for finding in findings]
        else:
            self._check_shapes(stage)
            if self._has(Severity.ERROR, stage):
                self._skip(self._rule_names(stage), f"stage {stage.name} has errors", stage)
            else:
                self._run_rules(stage)
                self._check_usage(stage)
        status = self._status(stage, blockers)
        blocked_by = tuple(blockers) if status is Status.SKIPPED else ()
        self.results.append(
            StageResult(number=stage.number, name=stage.name, status=status, blocked_by=blocked_by, needs=stage.needs)
        )

    def _status(self, stage: Stage, blockers: list[str]) -> Status:
        if self._has(Severity.ERROR, stage):
            return Status.FAILED
        if blockers:
            return Status.SKIPPED
        return Status.BREACHED if self._has(Severity.BREACH, stage) else Status.PASSED

    def _has(self, severity: Severity, stage: Stage) -> bool:
        return any(finding.severity is severity for finding in self.findings[stage.number])

    def _skip(self, rules: Iterable[str], reason: str, stage: Stage) -> None:
        self.not_checked += [NotChecked(rule, reason, stage=stage.number) for rule in rules]

    def _blockers(self, stage: Stage) -> list[str]:
        """The failed stages at the root of it, in their order."""
        needs = (0,) if self.is_manifest_broken and stage.number > 0 else stage.needs
        roots = set()
        for result in (self.results[number] for number in needs):
            roots |= {result.name} if result.status is Status.FAILED else set(result.blocked_by)
        return sorted(roots, key=self.stage_numbers.__getitem__)

    def _engine_checks(self, stage: Stage) -> list[str]:
        kinds = self.contract.files.in_stage(stage)
        names = ["schema"] if kinds else []
        if any(kind.refers_to for kind in kinds):
            names.append("unknown-id")
        return names

    def _rule_names(self, stage: Stage) -> list[str]:
        usage = dict.fromkeys(check.rule for check in self.usage_checks.get(stage.number, ()))
        return [*(rule.name for rule in self.rules.get(stage.name, ())), *usage]

    def _check_shapes(self, stage: Stage) -> None:
        if self.is_manifest_broken:
            if unread := self.dataset.unread:
                self._skip(["schema"], f"{listed(unread)} could not be read", stage)
            return
        outcome = self.shapes.check(stage)
        self.findings[stage.number] += outcome.findings
        self.not_checked += outcome.gaps

    def _run_rules(self, stage: Stage) -> None:
        for rule in self.rules.get(stage.name, ()):
            if absent := [name for name in rule.facts if name not in self.facts]:
                self._skip([rule.name], f"the fact {listed([code(name) for name in absent])} was not given", stage)
                continue
            facts = {name: self.facts[name] for name in rule.facts}
            game = Game(self.contract, stage, self.dataset.documents, self.shapes.index, facts)
            findings, measurements = run_rule(rule, stage.number, game, self.contract.folder)
            self.findings[stage.number] += findings
            self.gates += measurements
            if rule.bound and not measurements:
                self._skip([rule.name], "there was nothing to measure", stage)

    def _check_usage(self, stage: Stage) -> None:
        for check in self.usage_checks.get(stage.number, ()):
            earlier = [self.results[other.number] for other in check.earlier_stages]
            if stopped := [result.name for result in earlier if not result.status.lets_others_run]:
                self._skip([check.rule], f"{listed(stopped)} did not pass, and may use {code(check.table)}", stage)
                continue
            for problem in check.problems(self.shapes.index):
                self.findings[stage.number].append(to_finding(problem, check.rule, Severity.WARNING, stage.number))

    def _findings_in_order(self) -> tuple[Finding, ...]:
        """That a value is unusual goes without saying where a rule says what is wrong with it."""
        findings = [finding for some in self.findings for finding in sorted(some, key=_reading_order)]
        if advice := self.shapes.advice_rules.intersection(finding.rule for finding in findings):
            blamed = {(finding.at.path, finding.at.steps) for finding in findings if finding.rule not in advice}
            findings = [one for one in findings if one.rule not in advice or (one.at.path, one.at.steps) not in blamed]
        return tuple(findings)

    def report(self, with_hashes: bool) -> Report:
        contract, documents, index = self.contract, self.dataset.documents, self.shapes.index
        is_sound = all(result.status is not Status.FAILED for result in self.results)
        hashes = None
        if with_hashes and is_sound and not contract.is_plain:
            hashes = hashes_of({name: index.ids(name) for name in contract.wire_tables}, documents, self.version)
        return Report(
            contract=contract.name,
            contract_path=None if contract.is_bundled else contract.folder,
            config_version=self.version,
            stamp=hashes.stamp if hashes else None,
            content_hash=hashes.content if hashes else None,
            stages=tuple(self.results),
            files=tuple(
                FileRecord(
                    name=name,
                    path=document.source.path,
                    layer=document.layer,
                    sha256=document.source.sha256,
                    stage=contract.stage_of(name).number,
                )
                for name, document in documents.items()
            ),
            findings=self._findings_in_order(),
            upcoming=tuple(sorted(self.upcoming, key=_reading_order)),
            gates=tuple(self.gates),
            not_checked=tuple(self.not_checked),
            tables=tuple(_summary(name, contract, index) for name in contract.tables),
            is_plain=contract.is_plain,
        )


def _untrusted(contract: Contract) -> Finding:
    return Finding(
        "untrusted-contract",
        severity=Severity.BREACH,
        stage=None,
        at=Location(file=CONTRACT_FILE, path=os.path.join(contract.folder, CONTRACT_FILE)),
        message="the contract's rules were not checked, because its Python is not trusted",
        help="read its Python, and if you trust it, run `gamedata trust`",
    )


def _summary(table: str, contract: Contract, index: Index) -> TableSummary:
    return TableSummary(
        name=table,
        entries=index.count(table),
        files=tuple(kind.pattern for kind in contract.files.defining(table)),
        references=tuple(index.count_uses(table).items()),
    )


def _reading_order(finding: Finding) -> tuple[int, str, int, int, str, str]:
    return finding.stage or 0, finding.at.file, finding.at.line, finding.at.column, finding.rule, finding.message
