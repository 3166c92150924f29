"""What helps a designer to fill in a column: its note, its choices and its limits."""

from collections.abc import Iterable
from typing import NamedTuple

from validator.engine.model.report import GateResult
from validator.engine.model.values import Json, identity, is_number
from validator.engine.model.wording import code, listed
from validator.engine.schema.shape import Slot
from validator.features.tables.columns import KeyColumn, elements_of, nodes_of, tables_named
from validator.features.tables.sheet.cells import CellForm
from validator.features.tables.sheet.layout import SheetColumn
from validator.report import summary
from validator.report.manual.fields import facts_about

FIRST_NOTE = (
    "Add, copy or delete a row to add or remove an entry. Change an id to rename it everywhere. "
    "Sort, filter, and add columns and sheets as you like. Then save, and run `gamedata sheet import`."
)


class Bound(NamedTuple):
    number: float
    is_exclusive: bool


class Limits(NamedTuple):
    is_whole: bool
    least: Bound | None
    most: Bound | None
    words: str


class Guide(NamedTuple):
    note: str
    options: list[Json] | None = None  # all the values that it may have
    no_targets: tuple[Json, ...] = ()  # what a reference may be besides an id
    limits: Limits | None = None


def guide_for(field: KeyColumn, column: SheetColumn) -> Guide:
    slots, nodes = list(field.samples), nodes_of(field.samples)
    facts = facts_about(slots[0].base)
    lines = [next((node.keywords["description"] for node in nodes if "description" in node.keywords), "")]
    lines += [f"{label}: {text}" for label, text in facts.items() if label != "Defines an entry of"]
    if tables := tables_named([*slots, *(elements_of(field) if "array" in column.form.types else ())]):
        lines.append(f"Names an entry of: {listed(tables, 'or')}")
    if column.form.elements:
        lines.append("A list, with commas between its values.")
    elif column.form.types & {"array", "object"}:
        lines.append("Written as JSON.")
    if not field.is_required and not field.is_everywhere:
        lines.append("May be empty.")
    return Guide(
        note="\n".join(filter(None, map(str, lines))),
        options=_options(slots, column.form),
        no_targets=tuple(value for node in nodes for value in node.keywords.get("x-ref-none", ())),
        limits=_limits(slots, facts.get("Range", "")) if column.form.types == {"number"} else None,
    )


def gate_guide(rule: str, gates: list[GateResult]) -> Guide:
    lines = [f"Read-only: what the gate {code(rule)} measured at the export. Red is a breach."]
    if units := {gate.unit for gate in gates if gate.unit}:
        lines.append(f"Unit: {listed(sorted(units), 'or')}")
    if bounds := dict.fromkeys(summary.bound(gate) for gate in gates if not gate.is_yes_or_no):
        lines.append(f"Limit: {listed(list(bounds), 'or', most=3)}")
    return Guide("\n".join(lines))


def _options(slots: list[Slot], form: CellForm) -> list[Json] | None:
    if form.types == {"boolean"}:
        return [True, False]
    allowed = [_allowed(slot) for slot in slots]
    if None in allowed:
        return None
    return list({identity(option): option for some in allowed for option in some or ()}.values())


def _allowed(slot: Slot) -> list[Json] | None:
    for node in slot.base.nodes:
        if node.allowed is not None or node.types == ("null",):
            return node.allowed or [None]
        for union in node.alternatives:
            branches = [_allowed(slot.base.shapes.slot([branch])) for branch in union.branches]
            if None not in branches:
                return [option for some in branches for option in some or ()]
    return None


def _limits(slots: list[Slot], words: str) -> Limits:
    """Where records differ in their schemas, the widest."""
    is_whole = all(any(node.types == ("integer",) for node in slot.base.nodes) for slot in slots)
    lows, highs = ([_bound(slot, keyword) for slot in slots] for keyword in ("minimum", "maximum"))
    return Limits(
        is_whole=is_whole,
        least=min(_all_or_none(lows), default=None),
        most=max(_all_or_none(highs), key=lambda bound: (bound.number, not bound.is_exclusive), default=None),
        words=f"This must be {'a whole' if is_whole else 'a'} number{f', {words}' if words else ''}.",
    )


def _all_or_none(bounds: list[Bound | None]) -> Iterable[Bound]:
    return () if None in bounds else filter(None, bounds)


def _bound(slot: Slot, keyword: str) -> Bound | None:
    inclusive, exclusive = (slot.base.keywords.get(name) for name in (keyword, f"exclusive{keyword.title()}"))
    if is_number(exclusive):
        return Bound(exclusive, is_exclusive=True)  # type: ignore[arg-type]
    return Bound(inclusive, is_exclusive=exclusive is True) if is_number(inclusive) else None  # type: ignore[arg-type]
