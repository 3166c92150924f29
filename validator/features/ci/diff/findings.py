"""How the gates and warnings of two reports differ. Only a rename that is known, and no guess, joins two places."""

from collections.abc import Hashable

from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import GateResult
from validator.features.ci.diff.renames import Renames
from validator.features.ci.diff.sides import Side
from validator.report.diff.model import GateMove


def gate_moves(old: Side, new: Side, renames: Renames) -> list[GateMove]:
    """Nearest the limit first."""
    before = _by_place(old.report.gates, renames)
    moves = []
    for place, gate in _by_place(new.report.gates, renames).items():
        earlier = before.get(place)
        if (earlier.value, earlier.limit) != (gate.value, gate.limit) if earlier else gate.is_breach:
            moves.append(GateMove(old=earlier, new=gate))
    return sorted(moves, key=lambda move: -move.new.closeness)


def warnings_only_in(side: Side, other: Side, renames: Renames) -> tuple[Finding, ...]:
    known = {_place_of(found, renames) for found in other.report.having(Severity.WARNING)}
    unchecked = set() if other.is_empty else {gap.rule for gap in other.report.not_checked if not gap.is_partial}
    warnings = side.report.having(Severity.WARNING)
    if other.report.base_findings is not None:  # that report leaves out the shipped data's
        warnings = [found for found in warnings if found.at.layer.is_mod]
    return tuple(found for found in warnings if found.rule not in unchecked and _place_of(found, renames) not in known)


def new_breaches(old: Side, new: Side, renames: Renames) -> tuple[Finding, ...]:
    """One that could not be measured before counts as new."""
    known = {_place_of(found, renames) for found in old.report.having(Severity.BREACH)}
    breaches = new.report.having(Severity.BREACH)
    return tuple(found for found in breaches if found.stage is not None and _place_of(found, renames) not in known)


def _place_of(finding: Finding, renames: Renames) -> Hashable:
    return finding.rule, finding.at.subject.identity(finding.at.file, renames)


def _by_place(gates: tuple[GateResult, ...], renames: Renames) -> dict[Hashable, GateResult]:
    """A gate that measures one place several times is matched in turn."""
    times: dict[Hashable, int] = {}
    placed: dict[Hashable, GateResult] = {}
    for gate in gates:
        place = gate.rule, gate.subject.identity(gate.file, renames)
        times[place] = times.get(place, 0) + 1
        placed[place, times[place]] = gate
    return placed
