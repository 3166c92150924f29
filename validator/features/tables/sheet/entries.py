"""The rows of a table's sheet in the data as it is now: which entry each one is, and where a new one goes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from validator.changes.alignment import align_plain
from validator.changes.drafts.draft import Draft
from validator.changes.likeness import likely_renames
from validator.changes.merging import holding
from validator.engine.check.run import Validation
from validator.engine.contract.contract import Contract
from validator.engine.data import naming
from validator.engine.data.entry import Entry
from validator.engine.data.index import Index
from validator.engine.data.table_settings import as_id
from validator.engine.data.value import Value
from validator.engine.formats.json.copying import text_of
from validator.engine.model.edits import SetValue
from validator.engine.model.errors import Refusal
from validator.engine.model.values import ABSENT, Id, Json
from validator.engine.model.wording import code, printable
from validator.engine.schema.shape import Slot
from validator.features.tables.columns import id_key_of, nodes_of
from validator.features.tables.operations import file_for
from validator.features.tables.sheet.cells import Cell, label, to_value
from validator.features.tables.sheet.edited import EditedSheet, SheetRow
from validator.features.tables.sheet.records import Records, in_key_order


class Destination(NamedTuple):
    """A list or an object of entries, or a folder in which each is a file."""

    name: str
    container: Value | None  # none for a folder
    slot: Slot  # of its records
    like: Entry | None  # one of its entries, if it has any
    id_key: str | None  # the key in which a record has its id, if it does
    original: Value | None = None  # the record that a new one is a copy of, if it goes beside that

    @property
    def has_bare_ids(self) -> bool:
        """Its entries are nothing but their ids."""
        is_list = self.container is not None and isinstance(self.container.value, list)
        return is_list and self.id_key is None


class Destinations:
    def __init__(self, table: str, entries: list[Entry], contract: Contract, validation: Validation) -> None:
        self._table = table
        last = {destination_name(entry): entry for entry in entries}
        found = [_destination_like(entry, name) for name, entry in last.items()]
        self.by_name = {
            destination.name: destination for destination in found or _empty_destinations(table, contract, validation)
        }

    def choose(self, name: str, model: Entry | None) -> Destination:
        """The one of this name; or with no name, that of the entry which was copied."""
        if not self.by_name:
            raise Refusal(f"{code(self._table)} has no entry to put this one beside; add the first one by hand")
        if model and name in ("", destination_name(model)):
            return _destination_like(model)._replace(original=model.record)
        if name and name not in self.by_name:
            raise Refusal(f"{code(self._table)} has no entries in {code(name)}; choose another under `(file)`")
        return self.by_name[name] if name else next(iter(self.by_name.values()))


def destination_name(entry: Entry) -> str:
    record = entry.record
    if record.parent is not None:
        return _name_of(record.parent)
    is_placed_by_its_id = record.document.tables[entry.key.table].path is not None
    return "" if is_placed_by_its_id else printable(f"{record.file.rpartition('/')[0] or '.'}/")


def _destination_like(entry: Entry, name: str = "") -> Destination:
    record = entry.record
    return Destination(name=name, container=record.parent, slot=record.slot, like=entry, id_key=id_key_of(entry))


def _name_of(container: Value) -> str:
    return printable(f"{container.file}:{container.subject.stored}" if container.subject else container.file)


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
    """Returns the name of its file."""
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
    draft.add_entry(container, str(id), record, original=destination.original)
    return container.file


class LostRecord(Exception):
    """A row's record cannot be found in the data. That is a conflict which the workbook cannot win."""


class EntryFinder:
    def __init__(self, index: Index, records: Records) -> None:
        self._index = index
        self._records = records
        self._aligned: dict[SheetRow, Entry | None] = {}  # for rows whose id does not tell
        self._unsure: set[SheetRow] = set()
        self._renames: dict[EditedSheet, dict[str, str]] = {}

    def called(self, sheet: EditedSheet, cell: Cell, file: str) -> list[Entry]:
        """By their id, and not by an alias."""
        id = as_id(to_value(cell, sheet.layout.columns[0].form), is_key=False)
        key = self._index.settings[sheet.layout.table].key(id, file)
        return [entry for entry in self._index.definitions(key) if str(entry.key.id) == str(key.id)]

    def entry_of(self, row: SheetRow) -> Entry | None:
        """None if the row is deleted, and the entry too. Raises LostRecord if the row would change one that is gone."""
        entry = self._find(row)
        if entry is None and ((renamed := self._likely_renamed(row)) or not row.is_gone):
            where = f", where it seems to be renamed to {code(renamed)}" if renamed else ""
            raise LostRecord(f"{code(label(row.exported[0]))} is no longer in the data{where}")
        return entry

    def _find(self, row: SheetRow) -> Entry | None:
        """By its exported id, or by its new one if it is renamed already."""
        file = row.file
        entries, rows = self.called(row.sheet, row.exported[0], file), row.sheet.by_exported_id[row.exported[0]]
        if len(entries) > 1 or len(rows) > 1:
            in_its_file = [entry for entry in entries if printable(entry.record.file) == file]
            if in_its_file or row.sheet.layout.is_local:
                entries, rows = in_its_file, [other for other in rows if other.file == file]
        if len(entries) == len(rows) == 1:
            return entries[0]
        if entries and (entry := self._among(row, rows, entries)):
            return entry
        renamed = self.called(row.sheet, row.cells[0], file) if row.cells[0] != row.exported[0] else []
        return renamed[0] if len(renamed) == 1 else None

    def _likely_renamed(self, row: SheetRow) -> str | None:
        """For a row whose entry is gone: the id of a like one that the workbook does not know."""
        sheet = row.sheet
        if sheet not in self._renames:
            known = {label(one.cells[0]) for one in sheet.rows} | {label(one.exported[0]) for one in sheet.by_base}
            entries = {str(entry.definition.value): entry.record for entry in self._index.entries(sheet.layout.table)}
            came = {id: record for id, record in entries.items() if id not in known}
            lost = (one for one in sheet.by_base if one.is_touched and label(one.exported[0]) not in entries)
            like = next(iter(came.values()), None)
            self._renames[sheet] = {}
            if like is not None:
                gone = {label(one.exported[0]): holding(like, self._records.exported(one, ABSENT)) for one in lost}
                self._renames[sheet] = likely_renames(gone, came)
        return self._renames[sheet].get(label(row.exported[0]))

    def model_of(self, row: SheetRow) -> Entry | None:
        """What a new row was copied from, if that is known."""
        with suppress(LostRecord):
            return None if row.model is None else self._find(row.sheet.by_base[row.model])
        return None

    def _among(self, row: SheetRow, rows: list[SheetRow], entries: list[Entry]) -> Entry | None:
        """They all have one id, and so are aligned as the elements of a list are."""
        if row not in self._aligned:
            records = [entry.record.value for entry in entries]
            alignment = align_plain(self._records.exported_together(rows, records), records)
            self._aligned |= dict.fromkeys(rows) | {rows[old]: entries[new] for old, new in alignment.pairs.items()}
            self._unsure |= {rows[old] for doubt in alignment.doubts for old in doubt.old}
        if row in self._unsure:
            raise LostRecord(
                f"the id {code(label(row.exported[0]))} is in the data more than once, or was, and those entries have "
                "changed since the export; it is not clear which of them this row is"
            )
        return self._aligned[row]
