"""Ids that are defined twice, references with no target, and ids that nothing uses."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from validator.contract.model import Stage
from validator.contract.rule import Problem
from validator.contract.value import Value
from validator.model.values import Id
from validator.model.wording import code, listed, show
from validator.validate.ledger import Ledger
from validator.validate.tables import Index, References, Table

if TYPE_CHECKING:
    from validator.model.similar import Names


def check_duplicates(index: Index, stage: Stage, ledger: Ledger) -> None:
    order = {owner.pattern: rank for rank, owner in enumerate(index.contract.owners)}
    for table in index.tables.values():
        for id, positions in table.repeats.items():
            places = {}
            for position in positions:
                place, owner = table.at(position), table.source_of(position).owner
                offset = place.document.source.span(place.steps, place.is_key)[0]
                places[order[owner.pattern], place.file, offset] = place, owner
            (first, _), *later = (places[key] for key in sorted(places))
            for place, owner in later:
                if owner.stage.number == stage.number:
                    message = f"{code(id)} is already an id in {code(table.name)}"
                    ledger.add("duplicate-id", Problem(place, message, [first], "give one of them another id"))


class ReferenceCheck:
    def __init__(self, index: Index, stage: Stage, ledger: Ledger) -> None:
        self.index = index
        self.stage = stage
        self.ledger = ledger
        self._names: dict[tuple[Table, ...], Names] = {}

    def run(self) -> dict[str, set[str]]:
        """Returns the tables that could not be relied on, each with the files that are to blame."""
        contract = self.index.contract
        lost: dict[str, set[str]] = {}
        for table, file in self.ledger.lost_tables:
            lost.setdefault(table, set()).add(file)
        unchecked: dict[str, set[str]] = {}
        for references in self.index.references:
            if references.owner.stage.number != self.stage.number or not references.ids:
                continue
            blocked = [
                name
                for name in references.tables
                if name in lost and (name not in contract.local_tables or references.scope in lost[name])
            ]
            unchecked |= {name: lost[name] for name in blocked}
            if not blocked:
                self._check(references)
        return unchecked

    def _check(self, references: References) -> None:
        tables = tuple(self.index.table(name, references.scope) for name in references.tables)
        missing = set(references.ids)
        for table in tables:
            if self._sees_all_of(table):
                missing = missing.difference(table.positions)
            missing = {
                id for id in missing if not self._is_visible(table, table.find(id, references.column.holds_keys))
            }
        for id, place in references.to(missing) if missing else ():
            self.ledger.add("unknown-id", self._unknown(id, place, tables))

    def _sees_all_of(self, table: Table) -> bool:
        earlier = self.index.contract.stages[: self.stage.number]
        return all(stage.number in self.stage.sees for stage in earlier if table.name in stage.tables("x-id"))

    def _is_visible(self, table: Table, id: Id | None) -> bool:
        return id is not None and table.source_of(table.positions[id]).owner.stage.number in self.stage.sees

    def _unknown(self, id: Id, place: Value, tables: tuple[Table, ...]) -> Problem:
        from validator.model.similar import Names, did_you_mean
        from validator.validate.scalars import suggest

        message = f"there is no {show(place.value)} in {listed([code(table.name) for table in tables], 'or')}"
        for table in tables:
            if id in table.positions:
                definer = table.source_of(table.positions[id]).owner.stage.name
                help = f"it is defined in stage {code(definer)}, which stage {code(self.stage.name)} does not need"
                return Problem(place, message, [table.id_value(id)], help)
        if not isinstance(id, str):
            return Problem(place, message, help=_some_ids(tables))
        if tables not in self._names:
            self._names[tables] = Names({known for table in tables for known in table.positions if type(known) is str})
        closest, fixes = suggest(id, self._names[tables])
        targets = [table.id_value(name) for name in closest for table in tables if name in table.positions]
        if failed := [target for target in targets if self.ledger.has_failed(target)]:
            return Problem(place, message, failed, f"fix the id {failed[0]} first, which this probably means")
        related = targets if fixes and fixes[0].is_safe else []
        return Problem(place, message, related, help=did_you_mean(closest) or _some_ids(tables), fixes=fixes)


def _some_ids(tables: tuple[Table, ...]) -> str:
    if not 0 < sum(len(table.positions) for table in tables) <= 12:
        return "add that entry, or name one that exists"
    ids = sorted(show(id) for table in tables for id in table.positions if id != "")
    return f"use {listed(ids, 'or')}, or add that entry"


def unused_ids(index: Index, name: str) -> Iterator[Problem]:
    groups: dict[Table, list[References]] = {table: [] for table in index.tables.values() if table.name == name}
    for references in index.references:
        if name in references.tables:
            groups.setdefault(index.table(name, references.scope), []).append(references)
    for table, group in groups.items():
        used = {table.find(id, references.column.holds_keys) for references in group for id in set(references.ids)}
        for id in table.positions:
            if id not in used:
                message = f"nothing refers to {show(id)} in {code(name)}"
                yield Problem(table.id_value(id), message, help="use it somewhere, or remove it")
