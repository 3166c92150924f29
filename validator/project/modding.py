"""Keeps the game's findings and its mods' apart, so that neither hides the other's."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from validator.engine.check.run import Excuses, Validation
from validator.engine.contract.contract import Contract
from validator.engine.loading.compose import compose
from validator.engine.loading.dataset import Dataset
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import BlindSpot, Report, Status
from validator.engine.model.values import identity
from validator.engine.model.wording import code
from validator.project.setup import Setup

# A mod may rightly use what the game does not, or translate what it does not.
_FOR_THE_WHOLE_GAME = ("unused-id", "unreachable-id", "missing-translation")


def validate_with_mods(
    validate: Callable[..., Validation], contract: Contract, dataset: Dataset, setup: Setup, excuses: Excuses
) -> Validation:
    """`validate` is the engine's, and still needs its dataset and its excuses."""

    def report_with(mods: int, its_excuses: Excuses) -> Report:
        fewer = compose(contract, dataset.sources.with_first_mods(mods))
        return validate(fewer, excuses=its_excuses, with_hashes=False, looks_ahead=False).report

    if setup.is_mods_only:
        # Without mods all is excused, since no error may hide a later stage's findings.
        base = _BaseFindings(report_with(0, lambda findings: [""] * len(findings)), excuses)
        validation = validate(dataset, excuses=base.excuses)
        return validation.with_report(base.left_out_of(validation.report))
    validation = validate(dataset, excuses=excuses)
    report = validation.report
    for mods in shorter_load_orders(dataset, are_the_games_own=not setup.choices.mods):
        report = _with_what_mods_hide(report, report_with(mods, excuses), absent=dataset.sources.mods[mods].layer.name)
    return validation.with_report(report)


class _BaseFindings:
    def __init__(self, without_mods: Report, known_errors: Excuses) -> None:
        self._known_errors = known_errors
        self._blind_spots = set(map(_spot_identity, without_mods.blind_spots))
        self._known = Counter(_identity(found) for found in without_mods.findings if found.acceptance is not None)

    def excuses(self, findings: Sequence[Finding]) -> list[str | None]:
        reasons = self._in_baseline(findings)
        own = [finding for finding, reason in zip(findings, reasons, strict=True) if reason is None]
        known = iter(self._known_errors(own))
        return [next(known) if reason is None else reason for reason in reasons]

    def _in_baseline(self, findings: Sequence[Finding]) -> list[str | None]:
        seen: Counter[Hashable] = Counter()
        reasons: list[str | None] = []
        for key in map(_identity, findings):
            seen[key] += 1
            reasons.append("" if seen[key] <= self._known[key] else None)
        return reasons

    def left_out_of(self, report: Report) -> Report:
        pairs = zip(report.findings, self._in_baseline(report.findings), strict=True)
        own = tuple(finding for finding, reason in pairs if reason is None)
        spots = tuple(spot for spot in report.blind_spots if _spot_identity(spot) not in self._blind_spots)
        return report._replace(findings=own, blind_spots=spots, base_findings=len(report.findings) - len(own))


def _identity(finding: Finding) -> Hashable:
    """The message is a part of it, since a figure that a mod made worse is the mod's doing."""
    return finding.rule, finding.at.path, finding.at.steps, finding.message, identity(finding.value)


def _spot_identity(spot: BlindSpot) -> Hashable:
    return spot.rule, spot.at.subject, spot.seal


def shorter_load_orders(dataset: Dataset, are_the_games_own: bool) -> list[int]:
    """The numbers of mods with which the game must also hold: none, and those before one that overwrites another."""
    numbers = {0} if dataset.sources.layers[0].files else set()
    if are_the_games_own:
        for overlap in dataset.overlaps:
            positions = [value.document.layer.position for value in overlap.values if value.document.layer.is_mod]
            numbers.update(positions[1:])
    return sorted(numbers)


def _with_what_mods_hide(report: Report, with_fewer_mods: Report, absent: str) -> Report:
    """Adds what a player without the later mods would meet. `absent` names the first of those."""
    told = Counter(map(_place, (*report.findings, *report.upcoming)))
    hidden = []
    for finding in with_fewer_mods.findings:
        told[_place(finding)] -= 1
        if told[_place(finding)] < 0 and finding.rule not in _FOR_THE_WHOLE_GAME:
            note = f"The mod {code(absent)}, or a later one, hides this; a player without it would meet it."
            hidden.append(finding._replace(note=note))
    known = set(map(_spot_identity, report.blind_spots))
    spots = [spot for spot in with_fewer_mods.blind_spots if _spot_identity(spot) not in known]
    return _with_findings(report, hidden)._replace(blind_spots=(*report.blind_spots, *spots))


def _with_findings(report: Report, more: list[Finding]) -> Report:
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


def _place(finding: Finding) -> Hashable:
    return finding.rule, finding.at.path, finding.at.steps
