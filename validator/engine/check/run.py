"""The one validation that every command calls."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from validator.engine.check import reporting
from validator.engine.check.files import file_findings, manifest_alone, manifest_errors
from validator.engine.check.game import Game
from validator.engine.check.hashes import hashes_of
from validator.engine.check.runner import RuleResult, run_rule
from validator.engine.check.stage import ShapeChecker
from validator.engine.check.usage import UsageCheck, missing_starts, usage_checks
from validator.engine.contract.contract import CONTRACT_FILE, Contract, version_in
from validator.engine.contract.rule import Rule
from validator.engine.data.index import Index
from validator.engine.data.problem import PlacedFinding, to_finding
from validator.engine.data.table_settings import TableSettings
from validator.engine.files.disk import path_in
from validator.engine.keywords.ledger import Unwalked
from validator.engine.loading.dataset import Dataset
from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.layers import Layer
from validator.engine.model.report import BlindSpot, Coverage, GateResult, NotChecked, Report, StageResult, Status
from validator.engine.model.stages import Stage
from validator.engine.model.values import Json
from validator.engine.model.wording import code, count, listed

if TYPE_CHECKING:
    from validator.engine.check.flaws import Flaws

# For each finding of a batch: the reason that it is known, which may be empty, or None. A known one blocks nothing.
Excuses = Callable[[Sequence[Finding]], Sequence[str | None]]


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
    contract: Contract,
    dataset: Dataset,
    facts: Mapping[str, Json],
    with_hashes: bool = True,
    looks_ahead: bool = True,
    excuses: Excuses | None = None,
) -> Validation:
    """Opens no file, prints nothing and changes none of its inputs."""
    run = _Run(contract, dataset, facts, excuses)
    for stage in contract.stages:
        run.check(stage, looks_ahead)
    return Validation(
        report=run.report(with_hashes), index=run.shapes.index, dataset=run.dataset, unwalked=run.shapes.unwalked
    )


class _Run:
    def __init__(
        self, contract: Contract, dataset: Dataset, facts: Mapping[str, Json], excuses: Excuses | None
    ) -> None:
        manifest = contract.manifest
        fatal = manifest_errors(contract, dataset, manifest) if manifest else []
        self.contract = contract
        self.dataset = manifest_alone(dataset, manifest) if manifest and fatal else dataset
        self.facts = facts
        self.excuses = None if fatal else excuses
        self.is_manifest_broken = bool(fatal)
        self.shapes = ShapeChecker(contract, self.dataset)
        self.flaws: Flaws | None = None  # until an error is excused
        self.usage_checks = usage_checks(contract)
        self.stage_numbers = {stage.name: stage.number for stage in contract.stages}
        self.rules: dict[str, list[Rule]] = {}
        for rule in contract.rules:
            self.rules.setdefault(rule.stage, []).append(rule)
        self.findings: list[list[Finding]] = [[] for _ in contract.stages]
        self.upcoming: list[Finding] = []
        self.results: list[StageResult] = []
        self.gates: list[GateResult] = []
        self.coverage: tuple[Coverage, ...] = ()
        self.not_checked = [NotChecked("schema", reason, stage=None) for reason in contract.schemas.idle_constraints]
        if contract.texts_stage is None and any(table.has_texts for table in contract.tables.values()):
            self.not_checked.append(NotChecked("texts", "boot checks no translations; CI does", stage=None))
        self.unread_code = _unread_code(contract, self.dataset)
        self.not_checked += [NotChecked("unknown-id", reason, stage=None) for reason in self.unread_code.values()]
        self.lacking_mods: set[Layer] = set()  # those that need one which is absent
        self._add([PlacedFinding(finding, []) for finding in fatal or file_findings(contract, dataset)])
        if self.dataset.sources.mods:
            self._check_mods()
        self.version = self._read_version()
        if contract.withheld is not None:
            self.findings[-1].append(_untrusted(contract))
            reason = "the contract's Python is not trusted, and was not run"
            self.not_checked += [NotChecked(rule, reason, stage=None) for rule in contract.withheld or ["rules"]]

    def _add(self, batch: list[PlacedFinding]) -> None:
        reasons = self.excuses([found.finding for found in batch]) if self.excuses and batch else [None] * len(batch)
        for (finding, places), reason in zip(batch, reasons, strict=True):
            if reason is not None:
                finding = finding._replace(acceptance=reason)
                if finding.severity is Severity.ERROR:
                    self._flaws().note(finding, places)
            self.findings[finding.stage or 0].append(finding)

    def _flaws(self) -> "Flaws":
        from validator.engine.check.flaws import Flaws  # noqa: PLC0415  boot excuses nothing

        self.flaws = self.flaws or Flaws(self.dataset, self.shapes.index)
        return self.flaws

    def _check_mods(self) -> None:
        from validator.engine.check.mods import ModOrder, mod_findings  # noqa: PLC0415  1 ms, which most games never pay

        order = ModOrder(self.contract, self.dataset)
        self._add(
            [PlacedFinding(found, []) for found in mod_findings(self.contract, self.dataset, self.shapes.index, order)]
        )
        self.lacking_mods = order.lacking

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
                self._look_ahead(stage)
        elif stage is self.contract.texts_stage:
            self._check_texts(stage)
        else:
            self._check_shapes(stage)
            self._check_code(stage)
            if self._has(Severity.ERROR, stage):
                self._skip(self._rule_names(stage), f"stage {stage.name} has errors", stage)
            else:
                self.not_checked += reporting.unfinished_gaps(self.contract, self.dataset, stage)
                self._run_rules(stage, partial(self._run_rule, Game))
                for check in self.usage_checks.get(stage.number, ()):
                    self._check_usage(check, stage)
        status = self._status(stage, blockers)
        blocked_by = tuple(blockers) if status is Status.SKIPPED else ()
        self.results.append(
            StageResult(number=stage.number, name=stage.name, status=status, blocked_by=blocked_by, needs=stage.needs)
        )

    def _look_ahead(self, stage: Stage) -> None:
        findings = [found.finding for found in self._unexplained(self.shapes.check(stage, is_skipped=True).found)]
        reasons = self.excuses(findings) if self.excuses else [None] * len(findings)
        pairs = zip(findings, reasons, strict=True)
        self.upcoming += [finding._replace(is_upcoming=True) for finding, reason in pairs if reason is None]

    def _unexplained(self, batch: list[PlacedFinding]) -> list[PlacedFinding]:
        """What a mod refers to, or only patches, may well be in the absent one that it needs."""
        if not self.lacking_mods:
            return batch
        doubtful = {(rule, layer) for rule in ("unknown-id", "missing-key") for layer in self.lacking_mods}
        return [found for found in batch if (found.finding.rule, found.finding.at.layer) not in doubtful]

    def _status(self, stage: Stage, blockers: list[str]) -> Status:
        if self._has(Severity.ERROR, stage):
            return Status.FAILED
        if blockers:
            return Status.SKIPPED
        return Status.BREACHED if self._has(Severity.BREACH, stage) else Status.PASSED

    def _has(self, severity: Severity, stage: Stage) -> bool:
        return any(found.severity is severity and found.acceptance is None for found in self.findings[stage.number])

    def _skip(self, rules: Iterable[str], reason: str, stage: Stage) -> None:
        self.not_checked += [NotChecked(rule, reason, stage=stage.number) for rule in rules]

    def _blockers(self, stage: Stage) -> list[str]:
        """The failed stages at the root of it, in their order."""
        stops_all = self.is_manifest_broken or self.lacking_mods
        needs = (0, *stage.needs) if stops_all and stage.number > 0 else stage.needs
        roots = set()
        for result in (self.results[number] for number in needs):
            roots |= {result.name} if result.status is Status.FAILED else set(result.blocked_by)
        return sorted(roots, key=self.stage_numbers.__getitem__)

    def _engine_checks(self, stage: Stage) -> list[str]:
        kinds = self.contract.files.in_stage(stage)
        names = ["schema"] if kinds else []
        if any(kind.refers_to for kind in kinds) or self._tables_used_in_code(stage):
            names.append("unknown-id")
        if stage is self.contract.texts_stage:
            names += dict.fromkeys(rule for table in self.contract.texts.values() for rule in table.rules)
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
        self._add(unexplained := self._unexplained(outcome.found))
        gaps = outcome.gaps
        if self.flaws and not self._has(Severity.ERROR, stage):
            self.flaws.note_unwalked(self.shapes.last_unwalked)
            if further := self.shapes.check_past_errors(stage):
                self._add(self.flaws.without_doubtful(self._unexplained(further.found)))
                gaps = [*(gap for gap in gaps if not gap.is_partial), *further.gaps]
        self.not_checked += gaps
        if len(unexplained) < len(outcome.found):
            for rule in ("unknown-id", "missing-key"):
                reason = "a mod needs one that is not loaded"
                self.not_checked.append(NotChecked(rule, reason, stage.number, is_for_an_error=True))

    def _tables_used_in_code(self, stage: Stage) -> list[TableSettings]:
        """Those whose uses are checked with this stage."""
        tables = (self.contract.tables[name] for name in self.dataset.sources.code if name not in self.unread_code)
        return [table for table in tables if self.contract.defining_stages(table)[-1] == stage]

    def _check_code(self, stage: Stage) -> None:
        has_errors = self._has(Severity.ERROR, stage)
        for table in self._tables_used_in_code(stage):
            from validator.engine.check.code import check_code  # noqa: PLC0415  boot reads no code

            earlier = [self.results[other.number].status for other in self.contract.defining_stages(table)[:-1]]
            has_failed = has_errors or Status.FAILED in earlier
            is_hidden = Status.SKIPPED in earlier or (has_failed and self.shapes.may_hide_ids(table.name))
            if lack := self.shapes.index.outside[table.name].lack:
                self._skip(["unknown-id"], lack, stage)
            elif is_hidden or self.is_manifest_broken or self.lacking_mods:
                self._skip(["unknown-id"], f"a mistake may hide ids of {code(table.name)} that the code uses", stage)
            else:
                findings, gaps = check_code(table, self.shapes.index, stage, self._may_be_used)
                self._add([PlacedFinding(finding, []) for finding in findings])
                self.not_checked += gaps

    def _run_rules(self, stage: Stage, run: Callable[[Rule, Stage], RuleResult | None]) -> None:
        """What they find counts only once all have run, so that each sees the same entries."""
        batches = []
        for rule in self.rules.get(stage.name, ()):
            if absent := [code(name) for name in rule.facts if name not in self.facts]:
                facts = f"the fact {absent[0]} was" if len(absent) == 1 else f"the facts {listed(absent)} were"
                self._skip([rule.name], f"{facts} not given", stage)
                continue
            if (result := run(rule, stage)) is None:
                continue
            found, measurements = result
            batches.append(found)
            self.gates += measurements
            if rule.bound and not measurements:
                self._skip([rule.name], "there was nothing to measure", stage)
        for batch in batches:
            self._add(batch)

    def _run_rule(self, new_game: Callable[..., Game], rule: Rule, stage: Stage) -> RuleResult | None:
        """None if it cannot get past a known error, or past an entry whose parent is outside the data."""
        contract, index = self.contract, self.shapes.index
        game = partial(
            new_game, contract, stage, self.dataset.documents, index, {one: self.facts[one] for one in rule.facts}
        )
        if not (self.flaws or self.dataset.unfinished or rule.optional_keys):
            return run_rule(rule, stage.number, game(watcher=None), contract.folder)

        from validator.engine.check.watching import Stopped, Watcher  # noqa: PLC0415  most boots never pay for it

        watcher = Watcher(self.dataset, index, self.flaws, rule.optional_keys)
        result = watcher.run(partial(run_rule, rule, stage.number, game(watcher=watcher), contract.folder))
        if isinstance(result, Stopped):
            cause = "a known error" if result.is_for_an_error else "an entry whose parent is outside the data"
            self.not_checked.append(
                NotChecked(rule.name, f"it cannot get past {cause}", stage.number, is_for_an_error=True)
            )
            return None
        if self.flaws:
            self.flaws.note_left_out(rule.name, watcher.left_out)
        for records, cause in (
            (watcher.left_out, "has a known error"),
            (watcher.lacking, "may come from outside the data"),
        ):
            if records:
                reason = f"in {count(len(records), 'entry', 'entries')}, something that it reads {cause}"
                self.not_checked.append(NotChecked(rule.name, reason, stage.number, is_partial=True))
        return result

    def _check_texts(self, stage: Stage) -> None:
        """An error in one file stops nothing else, in this stage either."""
        from validator.engine.texts.stage import TextsStage  # noqa: PLC0415  5 ms, which boot never pays

        texts = TextsStage(self.dataset.sources.texts, stage)
        data_paths = [document.source.path for document in self.dataset.written]
        self._add([PlacedFinding(finding, []) for finding in texts.findings(data_paths)])
        self.not_checked += texts.gaps(self.shapes.index)
        self.coverage = texts.coverage()
        self._check_code(stage)
        self._run_rules(stage, self._run_rule_on_texts)
        for check in self.usage_checks.get(stage.number, ()):
            if self._are_all_uses_known(check, stage):
                unused = texts.unused(check.table.name, self.shapes.index)
                self._add([PlacedFinding(one, []) for one in unused if not self._may_be_used(one.at.subject.step)])

    def _run_rule_on_texts(self, rule: Rule, stage: Stage) -> RuleResult | None:
        from validator.engine.check.texts_game import TextsGame, with_language  # noqa: PLC0415  boot checks no texts
        from validator.engine.texts.entries import CannotCheck  # noqa: PLC0415

        unread: set[str] = set()
        tables = self.dataset.sources.texts
        game = partial(TextsGame, tables=tables, results=self.results, unread=unread)
        try:
            result = self._run_rule(game, rule, stage)
        except CannotCheck as reason:
            self.not_checked.append(NotChecked(rule.name, str(reason), stage.number, is_for_an_error=True))
            return None
        if unread:
            cause = f"{listed(sorted(unread), most=5)} could not be read"
            self.not_checked.append(NotChecked(rule.name, cause, stage.number, is_partial=True))
        if result is None:
            return None
        found, measurements = result
        return list(map(with_language, found)), measurements

    def _may_be_used(self, id: object) -> bool:
        return self.flaws is not None and self.flaws.may_name(id)

    def _are_all_uses_known(self, check: UsageCheck, stage: Stage) -> bool:
        """If they are not, it notes why the check was not run."""
        table = code(check.table.name)
        if reason := self.unread_code.get(check.table.name):
            self._skip([check.rule], reason, stage)
            return False
        earlier = [self.results[other.number] for other in check.earlier_stages]
        stopped = [result.name for result in earlier if not result.status.lets_others_run]
        if stopped:
            self._skip([check.rule], f"{listed(stopped)} did not pass, and may use {table}", stage)
        return not stopped

    def _check_usage(self, check: UsageCheck, stage: Stage) -> None:
        index, table = self.shapes.index, code(check.table.name)
        if not self._are_all_uses_known(check, stage):
            return
        if missing := missing_starts(check.table, index):
            self._add([PlacedFinding(_missing_start(self.contract, table, missing, stage), [])])
        else:
            problems = check.find(check.table, index, self._may_be_used)
            self._add(
                [PlacedFinding(to_finding(one, check.rule, Severity.WARNING, stage.number), []) for one in problems]
            )

    def _blind_spots(self) -> Iterator[BlindSpot]:
        at = _at_contract(self.contract)
        lost = {gap.rule: gap.reason for gap in self.not_checked if gap.is_for_an_error}
        if self.flaws:
            yield from self.flaws.blind_spots()
        for rule, reason in lost.items():
            yield self.flaws.everywhere(rule, at, reason) if self.flaws else BlindSpot(rule, at, None, reason)

    def report(self, with_hashes: bool) -> Report:
        contract, index = self.contract, self.shapes.index
        findings = reporting.in_order(self.findings, self.shapes.advice_rules)
        hashes = None
        texts_stage = contract.texts_stage.number if contract.texts_stage else None
        has_errors = any(found.severity is Severity.ERROR and found.stage != texts_stage for found in findings)
        if with_hashes and not contract.is_plain and not has_errors:
            hashes = hashes_of({name: index.ids(name) for name in contract.wire_tables}, self.dataset, self.version)
        return Report(
            contract=contract.name,
            contract_path=None if contract.is_bundled else contract.folder,
            config_version=self.version,
            stamp=hashes.stamp if hashes else None,
            content_hash=hashes.content if hashes else None,
            stages=tuple(self.results),
            files=reporting.file_records(contract, self.dataset),
            mods=tuple(layer.name for layer, _ in self.dataset.sources.mods),
            findings=findings,
            upcoming=reporting.in_order([self.upcoming], advice_rules=set()),
            gates=tuple(self.gates),
            not_checked=tuple(self.not_checked),
            tables=reporting.table_summaries(contract, self.dataset, index),
            blind_spots=tuple(self._blind_spots()),
            entries_left_out=len(self.flaws.left_out) if self.flaws else 0,
            halts_boot=contract.halts_boot,
            is_plain=contract.is_plain,
            texts_stage=texts_stage,
            coverage=self.coverage,
        )


def _unread_code(contract: Contract, dataset: Dataset) -> dict[str, str]:
    """For each table whose uses in code are not all known, the reason."""
    reasons = {}
    for name, table in contract.tables.items():
        found = dataset.sources.code.get(name)
        if table.used_from and found is None:
            reasons[name] = f"the `used-from` files of {code(name)} are not read here; `gamedata check` reads them"
        elif found and found.lack:
            reasons[name] = found.lack
    return reasons


def _at_contract(contract: Contract) -> Location:
    return Location(file=CONTRACT_FILE, path=path_in(contract.folder, CONTRACT_FILE))


def _untrusted(contract: Contract) -> Finding:
    return Finding(
        "untrusted-contract",
        severity=Severity.BREACH,
        stage=None,
        at=_at_contract(contract),
        message="the contract's rules were not checked, because its Python is not trusted",
        help="read its Python, and if you trust it, run `gamedata trust`",
    )


def _missing_start(contract: Contract, table: str, ids: list[str], stage: Stage) -> Finding:
    return Finding(
        "unknown-id",
        severity=Severity.ERROR,
        stage=stage.number,
        at=_at_contract(contract),
        message=f"the game starts from {listed(ids)} in {table}, but there is no such entry",
        help="bring it back, or change `starts`",
    )
