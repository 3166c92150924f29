"""The one validation that every command calls: the stages in their order, and what each of them runs."""

from collections import Counter
from collections.abc import Mapping

from validator.engine.check.files import file_findings, manifest_alone, manifest_errors
from validator.engine.check.progress import Excuses, Progress, no_excuses
from validator.engine.check.reporting import report_of
from validator.engine.check.runner import run_rules
from validator.engine.check.usage import check_usage, usage_checks
from validator.engine.contract.contract import Contract, version_in
from validator.engine.contract.rule import Rule
from validator.engine.data.document import Unfinished
from validator.engine.data.index import Index
from validator.engine.data.problem import PlacedFinding
from validator.engine.data.table_settings import TableSettings
from validator.engine.keywords.ledger import Unwalked
from validator.engine.loading.dataset import Dataset
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import UNTRUSTED, Report, StageResult, Status
from validator.engine.model.stages import Stage
from validator.engine.model.values import Json
from validator.engine.model.wording import code, count, listed

__all__ = ["Excuses", "Validation", "validate"]

# What a mod refers to, or only patches, may well be in the absent one that it needs.
_MAY_BE_IN_AN_ABSENT_MOD = ("unknown-id", "missing-key")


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
    fatal = manifest_errors(contract, dataset, contract.manifest) if contract.manifest else []
    if contract.manifest and fatal:
        dataset, excuses, looks_ahead = manifest_alone(dataset, contract.manifest), None, False
    progress = Progress(contract, dataset, facts, excuses or no_excuses)
    _note_what_no_stage_checks(progress)
    progress.add(fatal or file_findings(contract, dataset))
    if dataset.sources.mods:
        from validator.engine.check.mods import check_mods  # noqa: PLC0415  1 ms, which most games never pay

        check_mods(progress)
    version = _read_version(progress, is_manifest_broken=bool(fatal))
    if contract.withheld is not None:
        _note_untrusted(progress)
    stages = _Stages(progress, is_manifest_broken=bool(fatal))
    for stage in contract.stages:
        stages.check(stage, looks_ahead)
    return Validation(report_of(progress, version, with_hashes), progress.index, dataset, progress.shapes.unwalked)


def _note_what_no_stage_checks(progress: Progress) -> None:
    contract = progress.contract
    for reason in contract.schemas.idle_constraints:
        progress.skip("schema", reason, stage=None)
    if contract.texts_stage is None and any(table.has_texts for table in contract.tables.values()):
        progress.skip("texts", "boot checks no translations; CI does", stage=None)
    for reason in progress.unread_code.values():
        progress.skip("unknown-id", reason, stage=None)


def _note_untrusted(progress: Progress) -> None:
    """Nothing can excuse this breach."""
    message = "the contract's rules were not checked, because its Python is not trusted"
    help = "read its Python, and if you trust it, run `gamedata trust`"
    progress.findings[-1].append(
        Finding(UNTRUSTED, Severity.BREACH, stage=None, at=progress.at_contract, message=message, help=help)
    )
    for rule in progress.contract.withheld or ["rules"]:
        progress.skip(rule, "the contract's Python is not trusted, and was not run", stage=None)


def _read_version(progress: Progress, is_manifest_broken: bool) -> int | None:
    manifest, documents = progress.contract.manifest, progress.dataset.documents
    if manifest is None or manifest.file not in documents:
        return None
    version = version_in(manifest, documents[manifest.file].data)
    if manifest.version and version is None and not is_manifest_broken:
        progress.skip("version", f"the manifest has no integer at {manifest.version}", progress.contract.stages[0])
    return version


class _Stages:
    def __init__(self, progress: Progress, is_manifest_broken: bool) -> None:
        self._progress = progress
        self._contract = contract = progress.contract
        self._is_manifest_broken = is_manifest_broken
        self._needs_the_first = is_manifest_broken or bool(progress.lacking_mods)  # every stage does, then
        self._numbers = {stage.name: stage.number for stage in contract.stages}
        self._usage_checks = usage_checks(contract)
        self._rules: dict[str, list[Rule]] = {}
        for rule in contract.rules:
            self._rules.setdefault(rule.stage, []).append(rule)

    def check(self, stage: Stage, looks_ahead: bool) -> None:
        progress, blockers = self._progress, self._blockers(stage)
        if blockers:
            for name in (*self._engine_checks(stage), *self._rule_names(stage)):
                progress.skip(name, f"stage {stage.name} was skipped because {listed(blockers)} failed", stage)
            if looks_ahead:
                self._look_ahead(stage)
        elif stage is self._contract.texts_stage:
            self._check_texts(stage)
        else:
            self._check_data(stage)
        status = self._status(stage, blockers)
        blocked_by = tuple(blockers) if status is Status.SKIPPED else ()
        progress.results.append(StageResult(stage.number, stage.name, status, blocked_by, stage.needs))

    def _blockers(self, stage: Stage) -> list[str]:
        """The failed stages at the root of it, in their order."""
        needs = (0, *stage.needs) if self._needs_the_first and stage.number > 0 else stage.needs
        roots = set()
        for result in (self._progress.results[number] for number in needs):
            roots |= {result.name} if result.status is Status.FAILED else set(result.blocked_by)
        return sorted(roots, key=self._numbers.__getitem__)

    def _status(self, stage: Stage, blockers: list[str]) -> Status:
        if self._progress.has(Severity.ERROR, stage):
            return Status.FAILED
        if blockers:
            return Status.SKIPPED
        return Status.BREACHED if self._progress.has(Severity.BREACH, stage) else Status.PASSED

    def _engine_checks(self, stage: Stage) -> list[str]:
        kinds = self._contract.files.in_stage(stage)
        names = ["schema"] if kinds else []
        if any(kind.refers_to for kind in kinds) or self._tables_used_in_code(stage):
            names.append("unknown-id")
        if stage is self._contract.texts_stage:
            names += dict.fromkeys(rule for table in self._contract.texts.values() for rule in table.rules)
        return names

    def _rule_names(self, stage: Stage) -> list[str]:
        usage = dict.fromkeys(check.rule for check in self._usage_checks.get(stage.number, ()))
        return [*(rule.name for rule in self._rules.get(stage.name, ())), *usage]

    def _look_ahead(self, stage: Stage) -> None:
        found, _ = self._progress.shapes.check(stage, is_skipped=True)
        findings = [finding for finding, _ in self._unexplained(found)]
        pairs = zip(findings, self._progress.excuses(findings), strict=True)
        self._progress.upcoming += [finding._replace(is_upcoming=True) for finding, reason in pairs if reason is None]

    def _check_data(self, stage: Stage) -> None:
        progress = self._progress
        if not self._is_manifest_broken:
            self._check_shapes(stage)
        elif unread := progress.dataset.unread:
            progress.skip("schema", f"{listed(unread)} could not be read", stage)
        self._check_code(stage)
        if progress.has(Severity.ERROR, stage):
            for name in self._rule_names(stage):
                progress.skip(name, f"stage {stage.name} has errors", stage)
            return
        self._note_unfinished(stage)
        run_rules(progress, stage, self._rules.get(stage.name, ()))
        for check in self._usage_checks.get(stage.number, ()):
            check_usage(progress, stage, check)

    def _note_unfinished(self, stage: Stage) -> None:
        """Each table's entries are told with the last stage that defines it."""
        contract, dataset = self._contract, self._progress.dataset
        totals = Counter(key.table for key, why in dataset.unfinished.items() if why is not Unfinished.ABSTRACT)
        for table, total in totals.items():
            if contract.files.defining(table)[-1].stage == stage and contract.withheld is None:
                entries = f"{count(total, 'entry', 'entries')} of {code(table)}"
                whence = "outside the data or from a file that cannot be read" if dataset.unread else "outside the data"
                reason = f"{entries} could not be finished without a parent from {whence}"
                self._progress.skip("missing-key", reason, stage, is_partial=True)

    def _check_texts(self, stage: Stage) -> None:
        """An error in one file stops nothing else, in this stage either."""
        from validator.engine.texts.stage import TextsStage  # noqa: PLC0415  5 ms, which boot never pays

        progress = self._progress
        texts = TextsStage(progress.dataset.sources.texts, stage)
        progress.add(texts.findings(document.source.path for document in progress.dataset.written))
        progress.not_checked += texts.gaps(progress.index)
        progress.coverage = texts.coverage()
        self._check_code(stage)
        if rules := self._rules.get(stage.name):
            from validator.engine.check.texts_game import run_rule_on_texts  # noqa: PLC0415  few contracts have one

            run_rules(progress, stage, rules, run_rule_on_texts)
        for check in self._usage_checks.get(stage.number, ()):
            check_usage(progress, stage, check, texts.unused)

    def _check_shapes(self, stage: Stage) -> None:
        progress = self._progress
        found, gaps = progress.shapes.check(stage)
        progress.add_placed(unexplained := self._unexplained(found))
        if progress.flaws and not progress.has(Severity.ERROR, stage):
            progress.flaws.note_unwalked(progress.shapes.last_unwalked)
            if further := progress.shapes.check_past_errors(stage):
                dangling, further_gaps = further
                progress.add_placed(progress.flaws.without_doubtful(self._unexplained(dangling)))
                gaps = [*(gap for gap in gaps if not gap.is_partial), *further_gaps]
        progress.not_checked += gaps
        if len(unexplained) < len(found):
            for rule in _MAY_BE_IN_AN_ABSENT_MOD:
                progress.skip(rule, "a mod needs one that is not loaded", stage, is_for_an_error=True)

    def _unexplained(self, batch: list[PlacedFinding]) -> list[PlacedFinding]:
        doubtful = {(rule, layer) for rule in _MAY_BE_IN_AN_ABSENT_MOD for layer in self._progress.lacking_mods}
        return [found for found in batch if (found.finding.rule, found.finding.at.layer) not in doubtful]

    def _tables_used_in_code(self, stage: Stage) -> list[TableSettings]:
        """Those whose uses are checked with this stage."""
        names = (name for name in self._progress.dataset.sources.code if name not in self._progress.unread_code)
        tables = (self._contract.tables[name] for name in names)
        return [table for table in tables if self._contract.defining_stages(table)[-1] == stage]

    def _check_code(self, stage: Stage) -> None:
        if tables := self._tables_used_in_code(stage):
            from validator.engine.check.code import check_code  # noqa: PLC0415  boot reads no code

            check_code(self._progress, stage, tables, may_lack_any_id=self._needs_the_first)
