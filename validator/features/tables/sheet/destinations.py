"""Where the entries of a table stand in the data, and so where a new one can go."""

from collections.abc import Iterator
from typing import NamedTuple

from validator.engine.check.run import Validation
from validator.engine.contract.contract import Contract
from validator.engine.data import naming
from validator.engine.data.entry import Entry
from validator.engine.data.value import Value
from validator.engine.model.values import Steps
from validator.engine.model.wording import printable
from validator.engine.schema.shape import Slot
from validator.features.tables.columns import id_key_of, nodes_of


class Destination(NamedTuple):
    """A list or an object of entries, or a folder in which each is a file."""

    name: str
    container: Value | None  # none for a folder
    slot: Slot  # of its records
    like: Entry | None  # one of its entries, if it has any
    id_key: str | None  # the key in which a record has its id, if it does

    @property
    def has_bare_ids(self) -> bool:
        """Its entries are nothing but their ids."""
        is_list = self.container is not None and isinstance(self.container.value, list)
        return is_list and self.id_key is None


class Destinations:
    def __init__(self, table: str, entries: list[Entry], contract: Contract, validation: Validation) -> None:
        self._names: dict[tuple[str, Steps], str] = {}
        last = {self.name_of(entry): entry for entry in entries}
        found = [destination_like(entry, name) for name, entry in last.items()]
        self.by_name = {
            destination.name: destination for destination in found or _empty_destinations(table, contract, validation)
        }

    def name_of(self, entry: Entry) -> str:
        record = entry.record
        if record.parent is None:
            is_placed_by_its_id = record.document.tables[entry.key.table].path is not None
            return "" if is_placed_by_its_id else printable(f"{record.file.rpartition('/')[0] or '.'}/")
        place = record.file, record.parent.steps
        if place not in self._names:
            self._names[place] = _name_of(record.parent)
        return self._names[place]


def destination_like(entry: Entry, name: str = "") -> Destination:
    record = entry.record
    return Destination(name=name, container=record.parent, slot=record.slot, like=entry, id_key=id_key_of(entry))


def _name_of(container: Value) -> str:
    return printable(f"{container.file}:{container.subject}" if container.subject else container.file)


def _empty_destinations(table: str, contract: Contract, validation: Validation) -> Iterator[Destination]:
    def defines(slot: Slot) -> bool:
        return any(node.keywords.get(naming.ID) == table for node in nodes_of([slot]))

    documents = validation.dataset.readable
    pending = [Value.root(document) for document in documents if table in contract.tables_in(document.name)]
    for value in pending:
        if isinstance(value.value, dict) and defines(value.shape.key_slot):
            yield Destination(_name_of(value), value, slot=value.shape.member(""), like=None, id_key=None)
        elif isinstance(value.value, dict):
            pending += value.members()
        elif isinstance(value.value, list):
            slot = value.shape.member(len(value))
            fields = [field.key for field in naming.id_fields(slot.base) if field.table == table]
            if fields or defines(slot):
                yield Destination(_name_of(value), value, slot=slot, like=None, id_key=next(iter(fields), None))
