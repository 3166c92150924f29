"""Finds the entry that a row of a table stands for, in the data as it is now."""

from contextlib import suppress

from validator.engine.data.entry import Entry
from validator.engine.data.index import Index
from validator.engine.data.table_settings import as_id
from validator.engine.model.wording import code, printable
from validator.features.tables.sheet.cells import Cell, label, to_value
from validator.features.tables.sheet.edited import EditedSheet, SheetRow
from validator.features.tables.sheet.list_matching import align_plain
from validator.features.tables.sheet.records import Records


class UnsureEntry(Exception):
    def __init__(self, row: SheetRow) -> None:
        super().__init__(
            f"the id {code(label(row.exported[0]))} is in the data more than once, or was, and those entries have "
            "changed since the export; it is not clear which of them this row is"
        )


class EntryFinder:
    def __init__(self, index: Index, records: Records) -> None:
        self._index = index
        self._records = records
        self._rows_by_id: dict[EditedSheet, dict[Cell, list[SheetRow]]] = {}
        self._aligned: dict[SheetRow, Entry | None] = {}  # for rows whose id does not tell
        self._unsure: set[SheetRow] = set()

    def called(self, sheet: EditedSheet, cell: Cell, file: str) -> list[Entry]:
        """By their id, and not by an alias."""
        id = as_id(to_value(cell, sheet.layout.columns[0].form), is_key=False)
        key = self._index.settings[sheet.layout.table].key(id, file)
        return [entry for entry in self._index.definitions(key) if str(entry.key.id) == str(key.id)]

    def entry_of(self, row: SheetRow) -> Entry | None:
        """By its exported id, or by its new one if it is renamed already. None if the data no longer has it."""
        file = _file_of(row)
        entries, rows = self.called(row.sheet, row.exported[0], file), self._rows_like(row)
        if len(entries) > 1 or len(rows) > 1:
            in_its_file = [entry for entry in entries if printable(entry.record.file) == file]
            if in_its_file or row.sheet.layout.is_local:
                entries, rows = in_its_file, [other for other in rows if _file_of(other) == file]
        if len(entries) == len(rows) == 1:
            return entries[0]
        if entries and (entry := self._among(row, rows, entries)):
            return entry
        renamed = self.called(row.sheet, row.cells[0], file) if row.cells[0] != row.exported[0] else []
        return renamed[0] if len(renamed) == 1 else None

    def model_of(self, row: SheetRow) -> Entry | None:
        """What a new row was copied from, if that is known."""
        with suppress(UnsureEntry):
            return None if row.model is None else self.entry_of(row.sheet.by_base[row.model])
        return None

    def _rows_like(self, row: SheetRow) -> list[SheetRow]:
        """Those that were exported with its id, which the data may have had twice."""
        if row.sheet not in self._rows_by_id:
            by_id = self._rows_by_id[row.sheet] = {}
            for other in row.sheet.by_base:
                by_id.setdefault(other.exported[0], []).append(other)
        return self._rows_by_id[row.sheet][row.exported[0]]

    def _among(self, row: SheetRow, rows: list[SheetRow], entries: list[Entry]) -> Entry | None:
        """They all have one id, and so are aligned as the elements of a list are."""
        if row not in self._aligned:
            records = [entry.record.value for entry in entries]
            alignment = align_plain(self._records.exported_together(rows, records), records)
            self._aligned |= dict.fromkeys(rows) | {rows[old]: entries[new] for old, new in alignment.pairs.items()}
            self._unsure |= {rows[old] for doubt in alignment.doubts for old in doubt.old}
        if row in self._unsure:
            raise UnsureEntry(row)
        return self._aligned[row]


def _file_of(row: SheetRow) -> str:
    assert row.base is not None
    return row.sheet.exported.files[row.base]
