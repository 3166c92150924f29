"""Says what each difference means: its name, its impact, and who uses the entry."""

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby

from validator.contract.marks import reached
from validator.contract.value import Value
from validator.diff.compare import Comparer, Difference, EntryKey, hidden_tables
from validator.diff.sides import Side
from validator.model.diff import Change, Impact, Shift, WireChange
from validator.model.values import Id, Steps, to_pointer
from validator.validate.hashes import wire_order
from validator.validate.tables import Table, entry_of, own_id, owning_id


def subject_of(value: Value) -> str:
    """As in a finding, except that a file that is one entity is named after it, so that no two subjects are alike."""
    root = value
    while root.parent is not None:
        root = root.parent
    if (id := own_id(root)) is None:
        return value.subject or value.file
    return f"{id.keyword('x-id')}[{id.value}]" + (f".{value.subject}" if value.subject else "")


def _likeness(value: Value) -> str:
    if value.parent is None:
        return ""
    nodes = value.parent.nodes
    is_map = any(node.additional or node.pattern_properties or node.property_names for node in nodes)
    is_named = not is_map or any(value.step in node.properties for node in nodes)
    outer = _likeness(value.parent)
    return (
        f"{outer}[]" if isinstance(value.step, int) else f"{outer}.{value.step if is_named else '*'}".removeprefix(".")
    )


class Changes:
    def __init__(self, old: Side, new: Side) -> None:
        self.old = old
        self.new = new
        self.contract = new.contract
        self.comparer = Comparer(old, new)
        self.differences = sorted(self.comparer.differences, key=lambda difference: difference.place.file)

    @cached_property
    def lost_ids(self) -> list[Value]:
        """Of the saved tables."""
        return self._ids_only_in(self.old, self.new, self.contract.saved_tables)

    @cached_property
    def described(self) -> list[Change]:
        owners = [owning_id(difference.place) for difference in self.differences]
        keys = [None if id is None else self.comparer.key_of(id) for id in owners]
        wanted = list(zip(self.differences, keys, strict=True))
        users = {
            side.is_old: _users(side, {key for found, key in wanted if key and (found.new is None) == side.is_old})
            for side in (self.old, self.new)
        }
        return [self._describe(found, users[found.new is None].get(key, ())) for found, key in wanted]

    def _describe(self, difference: Difference, used_by: tuple[str, ...]) -> Change:
        kind, old, new, stored, is_move = difference
        place = difference.place
        impacts = [
            self._impacts.get((is_old, at.file, at.steps))
            for is_old, at in ((True, old), (False, new))
            if at is not None
        ]
        impact = (
            Impact.SAVE if stored else Impact.TUNING if is_move else max(filter(None, impacts), default=Impact.TUNING)
        )
        before, after = (None if at is None else at.subject if is_move else at.value for at in (old, new))
        owner = self.contract.owner_of(place.file)
        likeness = f"{owner.pattern if owner else place.file} {_likeness(place)}".strip()
        manifest = self.contract.manifest
        is_version = manifest and place.file == manifest.file and to_pointer(place.steps) == manifest.version
        is_quantity = not is_version and not place.keyword("x-ref")
        unit = place.unit if is_quantity else None
        return Change(kind, impact, place.file, subject_of(place), before, after, unit, used_by, likeness, is_quantity)

    @cached_property
    def unknown_to_contract(self) -> list[Value]:
        """Old lists and objects that no schema describes now, as after a key's renaming. Their ids are unseen."""
        matters = self.contract.saved_tables or self.contract.wire_tables or self.contract.tables("x-stored")
        gone = [found.old for found in self.differences if found.new is None and found.old is not None and matters]
        return [old for old in gone if isinstance(old.value, dict | list) and old and self._may_hide_marks(old)]

    def _may_hide_marks(self, old: Value) -> bool:
        if any(node.keywords for node in old.nodes):
            return False
        if old.parent is None:
            return bool(self.new.documents.keys() - self.old.documents.keys())
        return bool(reached(old.parent.nodes, "x-id") or reached(old.parent.nodes, "x-stored"))

    @cached_property
    def _impacts(self) -> dict[tuple[bool, str, Steps], Impact]:
        """For each place that holds an id which only one side has."""
        wire = self.contract.wire_tables
        impacts: dict[tuple[bool, str, Steps], Impact] = {}
        for is_old, ids, impact in (
            (False, self._ids_only_in(self.new, self.old, wire), Impact.WIRE),
            (True, self._ids_only_in(self.old, self.new, wire), Impact.WIRE),
            (True, self.lost_ids, Impact.SAVE),
        ):
            for file, steps in ((id.file, id.steps) for id in ids):
                impacts |= {(is_old, file, steps[:depth]): impact for depth in range(len(steps) + 1)}
        return impacts

    def _ids_only_in(self, side: Side, other: Side, names: Iterable[str]) -> list[Value]:
        comparable = set(names) - hidden_tables(other)
        ids = []
        for (name, file), table in side.index.tables.items() if comparable else ():
            if name in comparable:
                others = other.index.table(name, file).positions
                ids += [table.id_value(id) for id in table.positions if id not in others]
        return ids

    @cached_property
    def wire(self) -> list[WireChange]:
        hidden = hidden_tables(self.old) | hidden_tables(self.new)
        tables = [(self.old.index.table(name), self.new.index.table(name)) for name in self.contract.wire_tables]
        changed = [pair for pair in tables if pair[0].positions.keys() != pair[1].positions.keys()]
        return [_wire_change(old, new) for old, new in changed if old.name not in hidden]


def _wire_change(old: Table, new: Table) -> WireChange:
    before, after = ({id: at for at, id in enumerate(wire_order(table.positions))} for table in (old, new))
    kept = [id for id in before if id in after]
    runs = [list(run) for moved, run in groupby(kept, lambda id: after[id] - before[id]) if moved]
    shifts = tuple(Shift(run[0], run[-1], before[run[0]], after[run[0]], len(run)) for run in runs)
    return WireChange(old.name, len(after) - len(kept), len(before) - len(kept), shifts)


def _users(side: Side, wanted: set[EntryKey]) -> dict[EntryKey | None, tuple[str, ...]]:
    """One pass over the references, however many entries changed."""
    by_table: dict[tuple[str, str], set[Id]] = {}
    for name, file, id in wanted:
        by_table.setdefault((name, file), set()).add(id)
    users: dict[EntryKey, dict[str, None]] = {}
    for references in side.index.references if wanted else ():
        for name in references.tables:
            file = side.contract.scope_of(name, references.scope)
            for id, place in references.to(by_table[name, file]) if (name, file) in by_table else ():
                owner = owning_id(place)
                users.setdefault((name, file, id), {})[place.file if owner is None else subject_of(entry_of(owner))] = (
                    None
                )
    return {key: tuple(sorted(names)) for key, names in users.items()}
