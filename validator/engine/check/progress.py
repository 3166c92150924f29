"""A validation under way: what it looks at, and what it has found so far. Every check is given it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from validator.engine.check.stage import ShapeChecker
from validator.engine.contract.contract import CONTRACT_FILE, Contract
from validator.engine.data.problem import PlacedFinding
from validator.engine.files.disk import path_in
from validator.engine.loading.dataset import Dataset
from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.layers import Layer
from validator.engine.model.report import Coverage, GateResult, NotChecked, StageResult
from validator.engine.model.stages import Stage
from validator.engine.model.values import Json
from validator.engine.model.wording import code

if TYPE_CHECKING:
    from validator.engine.check.flaws import Flaws

# For each finding of a batch: the reason that it is known, which may be empty, or None. A known one blocks nothing.
Excuses = Callable[[Sequence[Finding]], Sequence[str | None]]
RuleResult = tuple[list[PlacedFinding], list[GateResult]]


def no_excuses(findings: Sequence[Finding]) -> list[None]:
    """For a run that reads no snapshot."""
    return [None] * len(findings)


class Progress:
    def __init__(self, contract: Contract, dataset: Dataset, facts: Mapping[str, Json], excuses: Excuses) -> None:
        self.contract = contract
        self.at_contract = Location(file=CONTRACT_FILE, path=path_in(contract.folder, CONTRACT_FILE))
        self.dataset = dataset
        self.facts = facts
        self.excuses = excuses
        self.shapes = ShapeChecker(contract, dataset)
        self.index = self.shapes.index
        self.unread_code = _unread_code(contract, dataset)
        self.lacking_mods: set[Layer] = set()  # those that need one which is absent
        self.flaws: Flaws | None = None  # until an error is excused
        self.findings: list[list[Finding]] = [[] for _ in contract.stages]
        self.upcoming: list[Finding] = []
        self.results: list[StageResult] = []
        self.gates: list[GateResult] = []
        self.coverage: tuple[Coverage, ...] = ()
        self.not_checked: list[NotChecked] = []

    def add(self, findings: Iterable[Finding]) -> None:
        """For those that put no value of the data in doubt."""
        self.add_placed([PlacedFinding(finding, []) for finding in findings])

    def add_placed(self, batch: list[PlacedFinding]) -> None:
        for (finding, places), reason in zip(batch, self.excuses([found.finding for found in batch]), strict=True):
            if reason is not None:
                finding = finding._replace(acceptance=reason)
                if finding.severity is Severity.ERROR:
                    self._flaws().note(finding, places)
            self.findings[finding.stage or 0].append(finding)

    def _flaws(self) -> "Flaws":
        if self.flaws is None:
            from validator.engine.check.flaws import Flaws  # noqa: PLC0415  boot excuses nothing

            self.flaws = Flaws(self.dataset, self.index)
        return self.flaws

    def skip(
        self, rule: str, reason: str, stage: Stage | None, is_partial: bool = False, is_for_an_error: bool = False
    ) -> None:
        self.not_checked.append(NotChecked(rule, reason, stage.number if stage else None, is_partial, is_for_an_error))

    def has(self, severity: Severity, stage: Stage) -> bool:
        return any(found.severity is severity and found.acceptance is None for found in self.findings[stage.number])

    def may_be_hidden(self, id: object) -> bool:
        """Whether something that a known error hides may define this id, or refer to it."""
        return self.flaws is not None and self.flaws.may_name(id)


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
