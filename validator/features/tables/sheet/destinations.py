"""Where the entries of a table stand in the data, and so where a new one can go."""

from collections.abc import Iterator
from typing import NamedTuple

from validator.changes.drafts.draft import Draft
from validator.changes.places import Place
from validator.engine.check.run import Validation
from validator.engine.contract.contract import Contract
from validator.engine.data import naming
from validator.engine.data.entry import Entry
from validator.engine.data.table_settings import as_id
from validator.engine.data.value import Value
from validator.engine.formats.json.copying import text_of
from validator.engine.model.edits import SetValue
from validator.engine.model.errors import Refusal
from validator.engine.model.values import ABSENT, Id, Json, Steps
from validator.engine.model.wording import code, printable
from validator.engine.schema.shape import Slot
from validator.features.tables.columns import id_key_of, nodes_of
from validator.features.tables.operations import file_for
from validator.features.tables.sheet.records import in_key_order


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
        self._table = table
        self._names: dict[tuple[str, Steps], str] = {}
        last = {self.name_of(entry): entry for entry in entries}
        found = [_destination_like(entry, name) for name, entry in last.items()]
        self.by_name = {
            destination.name: destination for destination in found or _empty_destinations(table, contract, validation)
        }

    def choose(self, name: str, model: Entry | None) -> Destination:
        """The one of this name; or with no name, that of the entry which was copied."""
        if not self.by_name:
            raise Refusal(f"{code(self._table)} has no entry to put this one beside; add the first one by hand")
        if model and name in ("", self.name_of(model)):
            return _destination_like(model)
        if name and name not in self.by_name:
            raise Refusal(f"{code(self._table)} has no entries in {code(name)}; choose another under `(file)`")
        return self.by_name[name] if name else next(iter(self.by_name.values()))

    def name_of(self, entry: Entry) -> str:
        record = entry.record
        if record.parent is None:
            is_placed_by_its_id = record.document.tables[entry.key.table].path is not None
            return "" if is_placed_by_its_id else printable(f"{record.file.rpartition('/')[0] or '.'}/")
        place = record.file, record.parent.steps
        if place not in self._names:
            self._names[place] = _name_of(record.parent)
        return self._names[place]


def _destination_like(entry: Entry, name: str = "") -> Destination:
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


def add_entry(draft: Draft, destination: Destination, id: Id, record: Json, key_order: list[str]) -> str:
    """It goes last, so that no stored order is disturbed. Returns the name of its file."""
    container, key = destination.container, destination.id_key
    if destination.has_bare_ids:
        record = id
    elif key is not None and isinstance(record, dict):
        is_a_copy = key in record
        record = record | {key: id} if is_a_copy else in_key_order({key: id} | record, key_order)
    if record is ABSENT:
        raise Refusal("this row has no value")
    if container is None:
        assert destination.like
        original = destination.like.record.origin.document
        name = file_for(destination.like, as_id(id, is_key=False))
        text = text_of(original.source.edited([SetValue((), record)]), ())
        ending = original.source.text.characters[len(original.source.text.characters.rstrip()) :]
        draft.add_file(name, original, (text + ending).encode())
        return name
    if isinstance(container.value, list):
        draft.append(container, record)
    else:
        draft.set(Place(container, missing=(str(id),)), record)
    return container.file
