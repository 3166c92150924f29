"""What every format of the diff says, in the same words."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from validator.engine.model.findings import Finding
from validator.engine.model.report import GateResult
from validator.engine.model.values import Json, identity
from validator.engine.model.wording import code, contrast, count, listed, show
from validator.report import summary
from validator.report.diff import log_words, text_words
from validator.report.diff.model import Change, Diff, GateMove, Impact, Shift, WireChange

# These keep a diff of any size to about one screen.
FEW = 30  # up to this many changes, each one is shown
_FEW_ALIKE = 3
_MOST_GROUPS = 40
_MOST_NAMES = 4
_MOST_SENTENCES = 5
_MOST_OF_A_RULE = 10
_WHOLE_PERCENT_FROM = 10
_UNSAFE_FOR_SAVES = frozenset(["removed-id", "stored-value-changed", "not-compared"])


class ChangeGroup(NamedTuple):
    """Many changes to the same field of different entries."""

    changes: list[Change]

    @property
    def impact(self) -> Impact:
        return self.changes[0].impact

    @property
    def title(self) -> str:
        return f"{len(self.changes):,} {self.changes[0].verb}: {self.changes[0].field}"

    @property
    def sample(self) -> str:
        first = self.changes[0]
        if first.kind != "changed":
            return listed([change.name for change in self.changes], most=_FEW_ALIKE)
        shares = [share for change in self.changes if (share := change.percent) is not None]
        is_quantity = shares and self.impact is Impact.TUNING
        extent = f"; from {_percent(min(shares))} to {_percent(max(shares))}" if is_quantity else ""
        return f"such as {first.name}: {what_happened(first)}{extent}"


def headline(diff: Diff) -> str:
    if diff.logs:
        return log_words.headline(*diff.logs)
    if diff.new_errors:
        return f"{summary.on_errors(diff.halts_boot)}: {diff.new_name} has {count(diff.new_errors, 'error')}."
    impact = impact_in_words(diff)
    is_said = not _UNSAFE_FOR_SAVES.isdisjoint(finding.rule for finding in diff.findings)
    if (diff.fails_ci or not diff.passes) and not is_said:
        link = "and" if diff.impact in (Impact.WIRE, Impact.SAVE) else "but"
        return f"{impact.removesuffix('.')}, {link} CI will fail."
    return impact


def tone(diff: Diff) -> str:
    """The style of the headline."""
    if diff.new_errors or diff.impact is Impact.SAVE:
        return "error"
    if diff.impact is Impact.WIRE or diff.fails_ci or not diff.passes:
        return "breach"
    return "warning" if any(change.is_drastic for change in diff.changes) else "passed"


def impact_in_words(diff: Diff) -> str:
    rules = {finding.rule for finding in diff.findings}
    if diff.impact is Impact.SAVE:
        version = code(diff.version_name)
        if rules & {"removed-id", "stored-value-changed"}:
            must = "the change must be" if diff.new_version is None else f"{version} must be raised or the change"
            return f"Saves are affected: {must} accepted."
        is_raised = diff.old_version is not None and (diff.new_version or 0) > diff.old_version
        return f"Saves are affected; {f'{version} was raised' if is_raised else 'that is accepted'}."
    if "not-compared" in rules:
        return "Saves may be affected: some of what they depend on could not be compared."
    if diff.impact is Impact.WIRE:
        return "Old and new builds cannot play together."
    scope = "" if diff.is_complete else " in what could be compared"
    if diff.impact is None and diff.texts:
        return text_words.headline(diff, scope)
    if diff.impact is None:
        return f"No changes{scope}." if diff.passes else f"No value changed{scope}."
    return f"Tuning only{scope}: {count(len(diff.shown_changes), 'change')}."


def consequences(diff: Diff) -> Iterator[str]:
    if diff.logs:
        yield from log_words.differences(*diff.logs)
    if diff.new_errors and (diff.impact is not None or diff.texts or not diff.is_complete):
        yield impact_in_words(diff)
    yield from diff.remarks
    if diff.is_all_new:
        yield f"There is no data in {diff.old_name}, so everything counts as added."
    if diff.impact is Impact.SAVE and (diff.wire or diff.wire_tables_changed):
        yield "Also, old and new builds cannot play together."
    if diff.wire:
        sizes = listed([f"{code(change.table)} {_sizes(change)}" for change in diff.wire])
        yield f"Players in one game must have the same ids, and {sizes}."
    if diff.wire_tables_changed:
        yield "The contract's `wire-tables` changed, and `dataHash` with it."
    if renames := [f"{code(rename.old)} to {code(rename.new)} in {rename.table}" for rename in diff.renames]:
        yield f"Likely renamed: {listed(renames, most=_MOST_SENTENCES)}."
    yield from text_words.consequences(diff)
    if diff.known_errors:
        yield summary.boot_would_stop(diff.known_errors)
    yield from (f"Not compared: {gap}" for gap in diff.not_compared[:_MOST_SENTENCES])
    if left_out := len(diff.not_compared[_MOST_SENTENCES:]):
        yield f"Not compared: {left_out:,} more, which `--format json` lists."


def closing(diff: Diff) -> str:
    if diff.logs:
        return log_words.closing(*diff.logs)
    kinds = Counter(change.verb for change in diff.shown_changes)
    sizes = [f"{total:,} {kind}" for kind, total in sorted(kinds.items())]
    changes = ", ".join([*sizes, *text_words.totals(diff)]) or "no changes"
    accepted = f"; {len(diff.accepted):,} accepted" if diff.accepted else ""
    new_warnings = [found for found in diff.warnings_added if found.acceptance is None]
    errors = count(diff.new_errors, "error") if diff.new_errors else ""
    findings = ", ".join(filter(None, (errors, summary.tally([*diff.findings, *diff.new_breaches, *new_warnings]))))
    findings = findings or ("no new findings" if diff.fails_ci else "no findings")
    return f"From {diff.old_name} to {diff.new_name}: {changes}; {findings}{accepted}."


def _sizes(change: WireChange) -> str:
    moves = (("gains", change.added), ("loses", change.removed))
    return listed([f"{verb} {count(total, 'id')}" for verb, total in moves if total])


def wire_shifts(diff: Diff) -> list[str]:
    """For a programmer: the numbers by which entries travel."""
    return [
        f"{code(change.table)}: {listed([_shift(shift) for shift in change.shifts], most=_FEW_ALIKE)}"
        for change in diff.wire
        if change.shifts
    ]


def _shift(shift: Shift) -> str:
    if shift.entries == 1:
        return f"{code(shift.first)} from {shift.old_index} to {shift.new_index}"
    before, after = (f"{index}-{index + shift.entries - 1}" for index in (shift.old_index, shift.new_index))
    return f"{code(shift.first)} through {code(shift.last)} from {before} to {after}"


def gathered(changes: Sequence[Change]) -> tuple[list[Change | ChangeGroup], int]:
    """The worst impact first, with like changes as one where there are many; and how many did not fit."""
    ordered = sorted(changes, key=lambda change: (-change.impact, not change.is_drastic))
    if len(changes) <= FEW:
        return list(ordered), 0
    groups: dict[object, list[Change]] = {}
    for change in ordered:
        groups.setdefault((change.impact, change.verb, change.field), []).append(change)
    shown = list(groups.values())[:_MOST_GROUPS]
    rows: list[Change | ChangeGroup] = []
    for group in shown:
        rows += [ChangeGroup(group)] if len(group) > _FEW_ALIKE else group
    return rows, len(changes) - sum(map(len, shown))


def where(change: Change) -> str:
    return change.file if change.name == change.file else f"{change.file} {change.name}"


def what_happened(change: Change) -> str:
    if renamed := change.renamed:
        also = f"; it also differs in {listed(renamed.differing, most=_MOST_NAMES)}" if renamed.differing else ""
        return f"{change.verb} to {show(renamed.to.id)}{also}"
    if change.kind == "changed" and isinstance(change.old, list) and isinstance(change.new, list):
        moves = (("gains", _only_in(change.new, change.old)), ("loses", _only_in(change.old, change.new)))
        return "; ".join(f"{verb} {listed(some, most=_MOST_NAMES)}" for verb, some in moves if some) or "changed"
    if change.kind == "changed":
        old, new = contrast(change.old, change.new, change.unit)
        if change.percent is None:
            return f"{old} -> {new}"
        share = f" ({_percent(change.percent)})" if change.impact is Impact.TUNING or change.unit else ""
        return f"{show(change.old)} -> {new}{share}"
    value = change.old if change.kind == "removed" else change.new
    is_named = change.subject.kind == "name" or (change.subject.entry is not None and not change.subject)
    is_brief = change.kind == "reordered" or (is_named and isinstance(value, dict))
    return change.kind if is_brief else f"{change.kind}: {show(value, change.unit)}"


def writer_and_reach(change: Change) -> str:
    """Who wrote the new value, and which other entries have it too."""
    reach = f"also reaches {users(change.reaches)}" if change.reaches else None
    return "; ".join(filter(None, (change.writer, reach)))


def _only_in(elements: list[Json], others: list[Json]) -> list[str]:
    by_identity = {identity(element): element for element in elements}
    spare = Counter(map(identity, elements)) - Counter(map(identity, others))
    return [show(by_identity[key]) for key in spare.elements()]


def with_arrow(sentence: str) -> str:
    """For pages. A terminal keeps the ASCII one."""
    return sentence.replace(" -> ", " → ", 1)


def users(names: Sequence[str], style: Callable[[str], str] = str) -> str:
    return listed([*map(style, names[:_MOST_NAMES]), *names[_MOST_NAMES:]], most=_MOST_NAMES)


def _percent(share: float) -> str:
    return f"{share:+,.0f}%" if abs(share) >= _WHOLE_PERCENT_FROM else f"{share:+.2g}%"


def gate_subject(gate: GateResult) -> str:
    return gate.subject.standalone(gate.file)


def gate_move(move: GateMove) -> str:
    old, new = move.old, move.new
    if new.is_yes_or_no:
        return "now breached" if new.is_breach else "now passes"
    start = f"{summary.figure(old.value)} -> " if old and old.value != new.value else ""
    earlier = f", was {summary.figure(old.limit)}" if old and old.limit != new.limit else ""
    standing = f"BREACH, {summary.margin(new)}" if new.is_breach else summary.margin(new)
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
    shown = []
    for some in by_rule.values():
        shown += [(some[0], len(some) - 1)] if len(some) > _MOST_OF_A_RULE else [(finding, 0) for finding in some]
    return shown


def more(total: int) -> str:
    return f"... and {total:,} more; `--format json` has them all."
