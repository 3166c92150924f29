"""The body of the diff, as rows that every format shows in the same words."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from validator.engine.model.values import Json, identity
from validator.engine.model.wording import code, contrast, listed, show
from validator.report import summary
from validator.report.diff.model import Change, Diff, GateMove, Impact, Shift

# These keep a diff of any size to about one screen.
FEW = 30  # up to this many changes, each one is shown
_FEW_ALIKE = 3
_MOST_GROUPS = 40
_MOST_NAMES = 4
_WHOLE_PERCENT_FROM = 10


class Name(str):
    """A cell that holds a rule or a subject, which a page sets as code. Any other cell is prose."""


class Section(NamedTuple):
    """A list after the changes. A page shows it as a table, and a terminal as lines."""

    title: str
    heads: tuple[str, ...]
    template: str  # makes a line of a row's cells
    rows: Sequence[tuple[str, ...]]

    def lines(self) -> list[str]:
        return [self.template.format(*row) for row in self.rows]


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


def sections(diff: Diff) -> list[Section]:
    every = gates(diff), stale_texts(diff), warnings(diff), accepted(diff), wire_shifts(diff)
    return [section for section in every if section.rows]


def gates(diff: Diff) -> Section:
    rows = [(Name(move.new.rule), Name(move.new.subject.standalone(move.new.file)), _move(move)) for move in diff.gates]
    return Section("Gates", ("Gate", "Of", "Now"), "{} {}: {}", rows)


def stale_texts(diff: Diff) -> Section:
    """A row for each source text, with all the languages that it left behind."""
    rows = []
    for (table, key), group in groupby(diff.stale, lambda stale: (stale.table, stale.key)):
        some = list(group)
        old, new = contrast(some[0].old_source, some[0].new_source)
        rows.append((Name(f"{table}[{key}]"), f"{old} -> {new}", listed([stale.language for stale in some])))
    return Section("Stale translations", ("Text", "Source", "Unchanged in"), "{}: {}; unchanged in {}", rows)


def warnings(diff: Diff) -> Section:
    rows = [
        (label, Name(found.rule), Name(found.at.subject), found.message)
        for label, findings in (("New", diff.warnings_added), ("Resolved", diff.warnings_resolved))
        for found in findings
    ]
    return Section("Warnings", ("", "Rule", "On", "What"), "{}: {} {}: {}", rows)


def accepted(diff: Diff) -> Section:
    rows = [(Name(found.rule), Name(found.at.subject), found.acceptance or "") for found in diff.accepted]
    return Section("Accepted", ("Rule", "On", "Reason"), "{} {}: {}", rows)


def wire_shifts(diff: Diff) -> Section:
    """For a programmer: the numbers by which entries travel."""
    rows = [(code(one.table), listed([*map(_shift, one.shifts)], most=_FEW_ALIKE)) for one in diff.wire if one.shifts]
    return Section("Wire indexes that shift", ("Table", "Ids"), "{}: {}", rows)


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


def _move(move: GateMove) -> str:
    old, new = move.old, move.new
    if new.is_yes_or_no:
        return "now breached" if new.is_breach else "now passes"
    start = f"{summary.figure(old.value)} -> " if old and old.value != new.value else ""
    earlier = f", was {summary.figure(old.limit)}" if old and old.limit != new.limit else ""
    standing = f"BREACH, {summary.margin(new)}" if new.is_breach else summary.margin(new)
    return f"{start}{summary.figure(new.value, new.unit)}; {standing} ({summary.bound(new)}{earlier})"


def more(total: int) -> str:
    return f"... and {total:,} more; `--format json` has them all."
