"""What every format of the diff says, in the same words."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from validator.model.diff import Change, Diff, GateMove, Impact, Shift, WireChange
from validator.model.findings import Finding
from validator.model.wording import code, count, listed, show
from validator.render import summary

FEW = 30  # up to this many, each one is shown
_FEW_ALIKE = 3
_MOST_GROUPS = 40


class Crowd(NamedTuple):
    """Many like changes."""

    changes: list[Change]

    @property
    def impact(self) -> Impact:
        return self.changes[0].impact

    @property
    def title(self) -> str:
        return f"{len(self.changes):,} {self.changes[0].kind}: {self.changes[0].likeness}"

    @property
    def sample(self) -> str:
        first = self.changes[0]
        if first.kind != "changed":
            return listed([change.subject for change in self.changes], most=3)
        shares = [share for change in self.changes if (share := change.percent) is not None]
        is_quantity = shares and self.impact is Impact.TUNING
        extent = f"; from {_percent(min(shares))} to {_percent(max(shares))}" if is_quantity else ""
        return f"such as {first.subject}: {what_happened(first)}{extent}"


def headline(diff: Diff) -> str:
    rules = {finding.rule for finding in diff.findings}
    if diff.impact is Impact.SAVE:
        if rules & {"removed-id", "stored-value-changed"}:
            must = "the change must be" if diff.new_version is None else "`configVersion` must be raised or the change"
            return f"Saves are affected: {must} accepted."
        is_raised = diff.old_version is not None and (diff.new_version or 0) > diff.old_version
        return f"Saves are affected; {'`configVersion` was raised' if is_raised else 'that is accepted'}."
    if diff.impact is Impact.WIRE:
        return "Old and new builds cannot play together."
    scope = "" if diff.is_complete else " in what could be compared"
    return (
        f"No changes{scope}." if diff.impact is None else f"Tuning only{scope}: {count(len(diff.changes), 'change')}."
    )


def consequences(diff: Diff) -> Iterator[str]:
    if diff.is_all_new:
        yield f"There is no data in {diff.old_name}, so everything counts as added."
    if diff.impact is Impact.SAVE and (diff.wire or diff.wire_tables_changed):
        yield "Also, old and new builds cannot play together."
    yield from map(_wire_sentence, diff.wire)
    if diff.wire_tables_changed:
        yield "The contract's `wire-tables` changed, and `dataHash` with it."
    renames = [f"{code(rename.old)} to {code(rename.new)} in {rename.table}" for rename in diff.renames]
    if renames:
        yield f"Likely renamed: {listed(renames, most=5)}."
    if diff.new_errors:
        yield f"The game will not boot: {diff.new_name} has {count(diff.new_errors, 'error')}."
    yield from (f"Not compared: {gap}" for gap in diff.not_compared[:5])
    if len(diff.not_compared) > 5:
        yield f"Not compared: {len(diff.not_compared) - 5:,} more, which `--format json` lists."


def closing(diff: Diff) -> str:
    kinds = Counter(change.kind for change in diff.changes)
    changes = ", ".join(f"{total:,} {kind}" for kind, total in sorted(kinds.items())) or "no changes"
    accepted = f"; {len(diff.accepted):,} accepted" if diff.accepted else ""
    findings = summary.tally(diff.findings) or "no findings"
    return f"From {diff.old_name} to {diff.new_name}: {changes}; {findings}{accepted}."


def _wire_sentence(change: WireChange) -> str:
    sizes = listed(
        [f"{verb} {total:,}" for verb, total in (("gains", change.added), ("loses", change.removed)) if total]
    )
    moved = sum(shift.entries for shift in change.shifts)
    if not moved:
        return f"The wire table {code(change.table)} {sizes}; no other entry's index shifts."
    runs = listed([_shift(shift) for shift in change.shifts], most=3)
    return f"The wire table {code(change.table)} {sizes}, which shifts {count(moved, 'index', 'indexes')}: {runs}."


def _shift(shift: Shift) -> str:
    if shift.entries == 1:
        return f"{code(shift.first)} from {shift.old_index} to {shift.new_index}"
    before, after = (f"{index}-{index + shift.entries - 1}" for index in (shift.old_index, shift.new_index))
    return f"{code(shift.first)} through {code(shift.last)} from {before} to {after}"


def gathered(changes: Sequence[Change]) -> tuple[list[Change | Crowd], int]:
    """The worst impact first, with like changes as one where there are many; and how many did not fit."""
    ordered = sorted(changes, key=lambda change: -change.impact)
    if len(changes) <= FEW:
        return list(ordered), 0
    groups: dict[object, list[Change]] = {}
    for change in ordered:
        groups.setdefault((change.impact, change.kind, change.likeness), []).append(change)
    shown = list(groups.values())[:_MOST_GROUPS]
    rows = [row for group in shown for row in _rows(group)]
    return rows, len(changes) - sum(map(len, shown))


def _rows(group: list[Change]) -> Sequence[Change | Crowd]:
    return [Crowd(group)] if len(group) > _FEW_ALIKE else group


def what_happened(change: Change) -> str:
    if change.kind == "changed" and isinstance(change.old, list) and isinstance(change.new, list):
        before, after = (Counter(map(show, members)) for members in (change.old, change.new))
        moves = (("gains", after - before), ("loses", before - after))
        return "; ".join(f"{verb} {listed(list(some.elements()), most=4)}" for verb, some in moves if some) or "changed"
    if change.kind == "changed":
        share = change.percent if change.impact is Impact.TUNING or change.unit else None
        old = show(change.old, None if change.percent is not None else change.unit)
        return f"{old} -> {show(change.new, change.unit)}" + ("" if share is None else f" ({_percent(share)})")
    value = change.old if change.kind == "removed" else change.new
    is_named = change.subject.endswith("]") and "[#" not in change.subject.rpartition(".")[2]
    is_brief = change.kind == "reordered" or (is_named and isinstance(value, dict))
    return change.kind if is_brief else f"{change.kind}: {show(value, change.unit)}"


def with_arrow(sentence: str) -> str:
    """For pages. A terminal keeps the ASCII one."""
    return sentence.replace(" -> ", " → ", 1)


def users(change: Change, style: Callable[[str], str] = str) -> str:
    return listed([*map(style, change.used_by[:4]), *change.used_by[4:]], most=4)


def _percent(share: float) -> str:
    return f"{share:+,.0f}%" if abs(share) >= 10 else f"{share:+.2g}%"


def gate_move(move: GateMove) -> str:
    old, new = move
    if new.is_yes_or_no:
        return "now breached" if new.is_breach else "now holds"
    start = f"{summary.figure(old.value)} -> " if old and old.value != new.value else ""
    earlier = f", was {summary.figure(old.limit)}" if old and old.limit != new.limit else ""
    standing = f"{'BREACH, ' * new.is_breach}{summary.margin(new)}"
    return f"{start}{summary.figure(new.value, new.unit)}; {standing} ({summary.bound(new)}{earlier})"


def warnings(diff: Diff) -> list[tuple[str, Finding]]:
    return [
        *(("New", found) for found in diff.warnings_added),
        *(("Resolved", found) for found in diff.warnings_resolved),
    ]


def first_of_each(findings: Sequence[Finding]) -> list[tuple[Finding, int]]:
    """Each finding, or where a rule has many, its first with how many more there are."""
    by_rule: dict[str, list[Finding]] = {}
    for finding in findings:
        by_rule.setdefault(finding.rule, []).append(finding)
    return [
        (finding, len(some) - 1 if len(some) > 10 else 0)
        for some in by_rule.values()
        for finding in (some[:1] if len(some) > 10 else some)
    ]


def more(total: int) -> str:
    return f"... and {total:,} more; `--format json` has them all."
