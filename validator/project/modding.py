"""Keeps the game's findings and its mods' apart, so that neither hides the other's."""

from collections import Counter
from collections.abc import Hashable, Sequence

from validator.engine.check.reporting import with_findings
from validator.engine.check.run import Excuses
from validator.engine.loading.dataset import Dataset
from validator.engine.model.findings import Finding
from validator.engine.model.report import BlindSpot, Report
from validator.engine.model.values import identity
from validator.engine.model.wording import code

# A mod may rightly use what the game does not, or translate what it does not.
_FOR_THE_WHOLE_GAME = ("unused-id", "unreachable-id", "missing-translation")


def excuse_all(findings: Sequence[Finding]) -> list[str | None]:
    """For the run without mods, in which no error may hide a later stage's findings."""
    return [""] * len(findings)


class BaseFindings:
    def __init__(self, without_mods: Report, known_errors: Excuses | None) -> None:
        self._known_errors = known_errors
        self._blind_spots = set(map(_spot_identity, without_mods.blind_spots))
        self._known = Counter(_identity(found) for found in without_mods.findings if found.acceptance is not None)

    def excuses(self, findings: Sequence[Finding]) -> list[str | None]:
        reasons = self._in_baseline(findings)
        own = [finding for finding, reason in zip(findings, reasons, strict=True) if reason is None]
        known = iter(self._known_errors(own) if self._known_errors else ())
        return [next(known, None) if reason is None else reason for reason in reasons]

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


def with_what_mods_hide(report: Report, with_fewer_mods: Report, absent: str) -> Report:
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
    return with_findings(report, hidden)._replace(blind_spots=(*report.blind_spots, *spots))


def _place(finding: Finding) -> Hashable:
    return finding.rule, finding.at.path, finding.at.steps
