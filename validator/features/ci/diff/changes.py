"""Says what each difference means: its name, its impact, and who uses its entry."""

from collections.abc import Iterable
from itertools import groupby

from validator.changes.comparison import Difference, by_written_change
from validator.engine.check.hashes import wire_order
from validator.engine.data import naming
from validator.engine.data.entry import user_of, writer_of
from validator.engine.data.value import Value
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Id, Steps, to_pointer
from validator.features.ci.diff.renames import RenamedData
from validator.features.ci.diff.saves import SaveBreaks
from validator.features.ci.diff.sides import Side
from validator.report.diff.model import Change, Impact, Shift, WireChange


class _Places:
    """Some places in one version of the data."""

    def __init__(self, values: Iterable[Value | None]) -> None:
        self._exact = {(value.file, value.steps) for value in values if value is not None}
        self._around = {(file, steps[:depth]) for file, steps in self._exact for depth in range(len(steps))}

    def touch(self, value: Value | None) -> bool:
        """Whether that value is one of them, holds one, or is inside one."""
        if value is None or not self._exact:
            return False
        file, steps = value.file, value.steps
        outer: Iterable[Steps] = (steps[:depth] for depth in range(len(steps) + 1))
        return (file, steps) in self._around or any((file, some) in self._exact for some in outer)


def describe(
    differences: list[Difference], renamed: RenamedData, breaks: SaveBreaks, old: Side, new: Side
) -> list[Change]:
    saved_before = _Places(
        [*(entry.definition for entry in breaks.lost_entries), *(old for old, _ in breaks.changed_values)]
    )
    saved_after = _Places(new for _, new in breaks.changed_values)
    tables = _comparable_wire_tables(old, new)
    wire_before, wire_after = _Places(_ids_only_in(old, new, tables)), _Places(_ids_only_in(new, old, tables))

    def impact_of(difference: Difference) -> Impact:
        if difference.is_move:
            return Impact.TUNING
        if saved_before.touch(difference.old) or saved_after.touch(difference.new):
            return Impact.SAVE
        return Impact.WIRE if wire_before.touch(difference.old) or wire_after.touch(difference.new) else Impact.TUNING

    groups = by_written_change(differences, lambda difference: (difference.old, difference.new))
    followers = renamed.followers([group[0] for group in groups])
    outcomes = [renamed.outcome(group[0]) for group in groups]
    successors = {outcome.to for outcome in outcomes if outcome}
    changes = []
    for position, (first, *others) in enumerate(groups):
        impact = max(map(impact_of, (first, *others)))
        is_successor = first.kind == "added" and first.place.subject.entry in successors
        is_reference = position in followers and outcomes[position] is None
        changes.append(
            _change(first, impact, new)._replace(
                reaches=tuple(user_of(other.place) for other in others),
                renamed=outcomes[position],
                follows_a_rename=is_successor or (is_reference and impact is Impact.TUNING),
            )
        )
    return changes


def users_of(changes: list[Change], old: Side, new: Side) -> dict[EntryKey, tuple[str, ...]]:
    """For each entry that changed, the entries that refer to it: today's, or if it is gone, those that did."""
    entries = {change.entry for change in changes if change.entry}
    kept = {key for key in entries if key in new.index}
    uses = old.index.uses_of(entries - kept) | new.index.uses_of(kept)
    return {key: tuple(sorted({user_of(use.at) for use in some})) for key, some in uses.items()}


def wire_changes(old: Side, new: Side) -> list[WireChange]:
    changes = []
    for table in _comparable_wire_tables(old, new):
        if (before := old.index.ids(table)) != (after := new.index.ids(table)):
            changes.append(_wire_change(table, before, after))
    return changes


def _change(difference: Difference, impact: Impact, new: Side) -> Change:
    place, manifest = difference.place, new.contract.manifest
    kind = new.contract.files.of(place.document.source.name)
    is_version = manifest and place.file == manifest.file and to_pointer(place.steps) == manifest.version
    is_quantity = not is_version and not naming.tables_named(place.shape)
    before, after = (_shown(value, difference.is_move) for value in (difference.old, difference.new))
    return Change(
        kind=difference.kind,
        impact=impact,
        file=place.file,
        subject=place.subject,
        old=before,
        new=after,
        unit=place.unit if is_quantity else None,
        field=f"{kind.pattern if kind else place.file} {_field_of(place)}".strip(),
        is_quantity=is_quantity,
        writer=writer_of(place) if place is difference.new and place.document.is_composed else None,
    )


def _shown(value: Value | None, is_move: bool) -> object:
    if value is None:
        return None
    return value.subject.stored if is_move else value.value


def _field_of(value: Value) -> str:
    """The same for the same field of every entry, such as `enemies[].maxHp`."""
    if value.parent is None:
        return ""
    outer, shape = _field_of(value.parent), value.parent.shape
    if isinstance(value.step, int):
        return f"{outer}[]"
    is_map = any(node.additional or node.pattern_properties or node.property_names for node in shape.nodes)
    return f"{outer}.{'*' if is_map and value.step not in shape.declared_keys else value.step}".removeprefix(".")


def _comparable_wire_tables(old: Side, new: Side) -> list[str]:
    hidden = old.tables_hidden_from(new) | new.tables_hidden_from(old)
    return [table for table in new.contract.wire_tables if table in old.contract.tables and table not in hidden]


def _ids_only_in(side: Side, other: Side, tables: list[str]) -> list[Value]:
    only = [(table, id) for table in tables for id in set(side.index.ids(table)).difference(other.index.ids(table))]
    return [entry.definition for table, id in only if (entry := side.index.find(table, id))]


def _wire_change(table: str, old: Iterable[Id], new: Iterable[Id]) -> WireChange:
    before, after = ({id: index for index, id in enumerate(wire_order(ids))} for ids in (old, new))
    kept = [id for id in before if id in after]
    runs = [list(run) for moved, run in groupby(kept, lambda id: after[id] - before[id]) if moved]
    shifts = tuple(
        Shift(first=run[0], last=run[-1], old_index=before[run[0]], new_index=after[run[0]], entries=len(run))
        for run in runs
    )
    return WireChange(table=table, added=len(after) - len(kept), removed=len(before) - len(kept), shifts=shifts)
