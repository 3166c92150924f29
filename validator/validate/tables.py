"""The ids that the data defines, and the references to them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from validator.contract.marks import as_list
from validator.contract.model import Contract, Owner
from validator.contract.value import Value
from validator.model.values import Id, Json
from validator.schema.node import Node
from validator.validate.columns import Column

_is_integer_key = re.compile(r"0|-?[1-9][0-9]{0,18}").fullmatch


def id_of(value: Json, is_key: bool) -> Id:
    """The key "7" and the number 7.0 both name the id 7."""
    result: Id = int(value) if type(value) is float or (is_key and _is_integer_key(value)) else value
    return result


def entry_of(id: Value) -> Value:
    """What an id stands for: the value under it if it is a key, the record that it is a field of, or itself."""
    if id.parent is None:
        return id
    return id.parent[id.step] if id.is_key else id.parent if isinstance(id.step, str) else id


def own_id(entry: Value) -> Value | None:
    """The reverse of `entry_of`."""
    if isinstance(entry.value, dict):
        fields = (entry[key] for node in entry.nodes for key in node.id_keys if key in entry.value)
        if ids := [field for field in fields if type(field.value) in (str, int) and field.keyword("x-id")]:
            return ids[0]
    if entry.parent is None or isinstance(entry.step, int):
        return entry if type(entry.value) in (str, int) and entry.keyword("x-id") else None
    key = entry.parent.key(entry.step)
    return key if key.keyword("x-id") else None


def owning_id(place: Value) -> Value | None:
    """The id of the nearest entry that a place is in."""
    outer: Value | None = place
    while outer is not None:
        if (id := own_id(outer)) is not None:
            return id
        outer = outer.parent
    return None


def ids_in(node: Node, column: Column) -> tuple[Column, list[Id]]:
    """Leaves out what cannot be an id: `null`, and values of the wrong type."""
    column = column.only(*(type(sample) for sample in ("", 0, 0.0) if node.fits_type(sample) or column.holds_keys))
    if float in column.types:
        column = column.where([type(value) is not float or value.is_integer() for value in column.values])
    if column.holds_keys or float in column.types:
        return column, [id_of(value, column.holds_keys) for value in column.values]
    return column, column.values


class Definitions(NamedTuple):
    owner: Owner
    column: Column
    ids: list[Id]


class Table:
    def __init__(self, name: str) -> None:
        self.name = name
        self.definitions: list[Definitions] = []
        self.positions: dict[Id, int] = {}  # counted through all the definitions
        self.repeats: dict[Id, list[int]] = {}
        self._starts = [0]

    def define(self, definitions: Definitions) -> None:
        ids, start = definitions.ids, self._starts[-1]
        self.definitions.append(definitions)
        self._starts.append(start + len(ids))
        fresh = dict(zip(ids, count(start)))
        if len(fresh) == len(ids) and self.positions.keys().isdisjoint(fresh.keys()):
            self.positions |= fresh
            return
        for position, id in enumerate(ids, start):
            if (first := self.positions.setdefault(id, position)) != position:
                self.repeats.setdefault(id, [first]).append(position)

    def source_of(self, position: int) -> Definitions:
        return self.definitions[bisect_right(self._starts, position) - 1]

    def at(self, position: int) -> Value:
        index = bisect_right(self._starts, position) - 1
        return self.definitions[index].column.at(position - self._starts[index])

    def id_value(self, id: Id) -> Value:
        return self.at(self.positions[id])

    def find(self, id: Id, is_key: bool) -> Id | None:
        """The id as this table holds it. A key is always text, so "7" and 7 match where either is a key."""
        if id in self.positions:
            return id
        if is_key:
            return str(id) if str(id) in self.positions else None
        number = id_of(id, is_key=True) if isinstance(id, str) else id
        is_spelt_as_key = number in self.positions and self.source_of(self.positions[number]).column.holds_keys
        return number if is_spelt_as_key else None


class References(NamedTuple):
    owner: Owner
    tables: list[str]
    scope: str  # the file, if it is walked alone because it has a local table
    column: Column
    ids: list[Id]
    nones: set[Json]

    def to(self, wanted: set[Id]) -> Iterator[tuple[Id, Value]]:
        return ((id, self.column.at(at)) for at, id in enumerate(self.ids) if id in wanted)


class Index:
    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self.tables: dict[tuple[str, str], Table] = {}
        self.references: list[References] = []

    def table(self, name: str, file: str = "") -> Table:
        key = name, self.contract.scope_of(name, file)
        if key not in self.tables:
            self.tables[key] = Table(name)
        return self.tables[key]

    def add(self, owner: Owner, scope: str, node: Node, column: Column) -> None:
        if "x-id" in node.keywords:
            self.table(node.keywords["x-id"], scope).define(Definitions(owner, *ids_in(node, column)))
        if "x-ref" in node.keywords:
            column, ids = ids_in(node, column)
            if nones := no_target_values(node, column.holds_keys):
                column, ids = column.where([id not in nones for id in ids]), [id for id in ids if id not in nones]
            self.references.append(References(owner, as_list(node.keywords["x-ref"]), scope, column, ids, nones))

    def target_of(self, reference: Value) -> Value | None:
        """The id that a reference names, or None."""
        for node in reference.nodes:
            if "x-ref" not in node.keywords:
                continue
            for id in set(ids_in(node, _alone(reference))[1]) - no_target_values(node, reference.is_key):
                for name in as_list(node.keywords["x-ref"]):
                    table = self.table(name, reference.file)
                    if (found := table.find(id, reference.is_key)) is not None:
                        return table.id_value(found)
        return None

    def references_to(self, table: Table) -> Iterator[References]:
        for references in self.references:
            if table.name in references.tables and self.table(table.name, references.scope) is table:
                yield references


def _alone(value: Value) -> Column:
    return Column([value.value], lambda _: value, value.is_key)


def no_target_values(node: Node, for_keys: bool) -> set[Json]:
    nones = [none for none in node.keywords.get("x-ref-none", ()) if not isinstance(none, bool)]
    return {*nones, *(id_of(none, is_key=True) for none in nones if for_keys and isinstance(none, str))}
