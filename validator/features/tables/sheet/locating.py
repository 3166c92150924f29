"""Finds each exported row in the data as it is now, which a colleague or an earlier import may have changed."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

from validator.engine.data.entry import Entry
from validator.engine.data.index import Index
from validator.engine.data.table_settings import as_id
from validator.engine.data.value import Value
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Json, value_at
from validator.engine.model.wording import printable
from validator.features.tables.sheet.baseline import IdChange
from validator.features.tables.sheet.cells import BadCell, Cell, is_same_cell, label, rounded, to_cell, to_value
from validator.features.tables.sheet.layout import BaseSheet, SheetColumn
from validator.features.tables.sheet.pages import EditedSheet, SheetRow


class Alignment(NamedTuple):
    """One owner's list as it is now, beside its exported rows."""

    array: Value | None
    found: dict[int, Value]  # by the exported row
    spare: list[Value]  # the elements that are none of those


class Locator:
    def __init__(self, pages: list[EditedSheet], index: Index, renames: list[IdChange]) -> None:
        self._pages = pages
        self.index = index
        self._alignments: dict[tuple[int, SheetRow], Alignment] = {}
        self._twins: dict[int, dict[Cell, list[int]]] = {}
        self._renames = renames
        self.inner: dict[int, list[int]] = {number: [] for number in range(len(pages))}
        for number, page in enumerate(pages):
            if page.sheet.layout.outer is not None:
                self.inner[page.sheet.layout.outer].append(number)

    def record(self, number: int, base: int) -> Value | None:
        """What an exported row is now."""
        sheet = self._pages[number].sheet
        if sheet.layout.outer is None:
            entry = self.entry(number, base)
            return entry.record if entry else None
        owner = self._pages[sheet.layout.outer].by_base[sheet.owners[base]]
        return self.alignment(number, owner).found.get(base)

    def entry(self, number: int, base: int) -> Entry | None:
        """By its exported id, or by its new one if it is renamed already."""
        page = self._pages[number]
        sheet, file = page.sheet, page.sheet.files[base]
        exported, row = sheet.rows[base][0], page.by_base[base]
        entries = self.entries_called(sheet, exported, file)
        twins = self._twins_of(number).get(exported, [])
        if len(twins) > 1 and not sheet.layout.is_local:
            twins = [twin for twin in twins if sheet.files[twin] == file]
            entries = self._twin(number, base, twins, [one for one in entries if printable(one.record.file) == file])
        if not entries and row.cells[0] != exported:
            entries = self.entries_called(sheet, row.cells[0], file)
        if len(entries) > 1:
            entries = [entry for entry in entries if printable(entry.record.file) == file]
        return entries[0] if len(entries) == 1 else None

    def _twin(self, number: int, base: int, twins: list[int], entries: list[Entry]) -> list[Entry]:
        """Of entries with one id in one file: by its values if they tell, and else by its place among them."""
        signature = self._exported_signature(number, base)
        same = [entry for entry in entries if self._signature(number, entry.record.value) == signature]
        if len(same) == 1 and sum(self._exported_signature(number, twin) == signature for twin in twins) == 1:
            return same
        return [entries[twins.index(base)]] if len(entries) == len(twins) else []

    def entries_called(self, sheet: BaseSheet, cell: Cell, file: str) -> list[Entry]:
        """By their id, and not by an alias."""
        key = self._key(sheet.layout.table, to_value(cell, sheet.layout.columns[0].form), file)
        return [entry for entry in self.index.definitions(key) if str(entry.key.id) == str(key.id)]

    def _key(self, table: str, id: Json, file: str) -> EntryKey:
        return self.index.settings[table].key(as_id(id, is_key=False), file)

    def _twins_of(self, number: int) -> dict[Cell, list[int]]:
        """The exported rows by their ids, which the data may have had twice."""
        if number not in self._twins:
            twins = self._twins[number] = {}
            for base, cells in enumerate(self._pages[number].sheet.rows):
                twins.setdefault(cells[0], []).append(base)
        return self._twins[number]

    def alignment(self, number: int, owner: SheetRow) -> Alignment:
        if (number, owner) not in self._alignments:
            self._alignments[number, owner] = self._align(number, owner)
        return self._alignments[number, owner]

    def _align(self, number: int, owner: SheetRow) -> Alignment:
        page = self._pages[number]
        sheet, layout = page.sheet, page.sheet.layout
        assert layout.outer is not None and owner.base is not None
        holder = self.record(layout.outer, owner.base)
        if holder is None or not isinstance(value_at(holder.value, layout.keys), list):
            return Alignment(None, found={}, spare=[])
        array, bases = holder.descend(layout.keys), sheet.by_owner.get(owner.base, [])
        pairs = _Pairs(page, bases, len(array))
        exported = [self._exported_signature(number, base) for base in bases]
        pairs.join(zip(bases, exported, strict=True), [self._signature(number, element) for element in array.value])
        if not pairs.is_whole:
            is_in_step = len(bases) == len(array) and all(bases[index] == base for base, index in pairs.found.items())
            self._join_changed(page, pairs, [sheet.field_cells(element) for element in array.value], is_in_step)
        taken = set(pairs.found.values())
        return Alignment(
            array,
            found={base: array[index] for base, index in pairs.found.items()},
            spare=[element for index, element in enumerate(array) if index not in taken],
        )

    def _join_changed(self, page: EditedSheet, pairs: "_Pairs", elements: list[list[Cell]], is_in_step: bool) -> None:
        """By their names; by their own cells, as they were or as the workbook has them; and last by their places."""
        sheet = page.sheet
        sides = ({base: sheet.rows[base] for base in pairs.bases}, {b: page.by_base[b].cells for b in pairs.bases})
        for length in (1, None) if sheet.has_names else (None,):  # a name is the first field
            for side in sides:
                keys = ((base, _hashable(self.field_cells(sheet, cells)[:length])) for base, cells in side.items())
                pairs.join(keys, [_hashable(cells[:length]) for cells in elements], must_be_alone=True)
        taken = set(pairs.found.values())
        for index, base in enumerate(pairs.bases) if is_in_step and not sheet.has_names else ():
            if base not in pairs.found and index not in taken:
                pairs.found[base] = index

    def is_as_exported(self, number: int, base: int, record: Json) -> bool:
        """In all that it holds, also under keys that have no column."""
        return self._exported_signature(number, base) == self._signature(number, record)

    def _exported_signature(self, number: int, base: int) -> Hashable:
        sheet = self._pages[number].sheet
        lists = [
            tuple(self._exported_signature(inner, row) for row in self._pages[inner].sheet.by_owner.get(base, ()))
            for inner in self.inner[number]
        ]
        return _hashable(self.field_cells(sheet, sheet.rows[base])), *lists, False

    def _signature(self, number: int, record: Json) -> Hashable:
        lists = []
        for inner in self.inner[number]:
            array = value_at(record, self._pages[inner].sheet.layout.keys)
            lists.append(tuple(self._signature(inner, one) for one in array) if isinstance(array, list) else ())
        has_more = _has_other_keys(record, (), *self._ways[number])
        return _hashable(self._pages[number].sheet.field_cells(record)), *lists, has_more

    @cached_property
    def _ways(self) -> list[tuple[set[tuple[str, ...]], set[tuple[str, ...]]]]:
        """For each sheet: the keys that lead to a column or a list, and those that are on the way to one."""
        ways = []
        for number, page in enumerate(self._pages):
            ends = {column.keys for _, column in page.sheet.fields}
            ends |= {self._pages[inner].sheet.layout.keys for inner in self.inner[number]}
            ends |= {(key,) for key in page.sheet.layout.key_order if all(keys[:1] != (key,) for keys in ends)}
            ways.append((ends, {keys[:length] for keys in ends for length in range(len(keys))}))
        return ways

    def field_cells(self, sheet: BaseSheet, cells: list[Cell]) -> list[Cell]:
        return [self.updated(column, cells[at]) for at, column in sheet.fields]

    def updated(self, column: SheetColumn, cell: Cell) -> Cell:
        """With the new id for one that an earlier import renamed, which it did in the data and not in the workbook."""
        if not column.refers_to or cell is None or not self._done:
            return cell

        def new(id: Json) -> Json:
            name = next(
                (self._done[table, str(id)] for table in column.refers_to if (table, str(id)) in self._done), None
            )
            return id if name is None else name if isinstance(id, str) else as_id(name, is_key=True)

        try:
            value = to_value(cell, column.form)
        except BadCell:
            return cell
        return to_cell(list(map(new, value)) if isinstance(value, list) else new(value), column.form)

    @cached_property
    def renames(self) -> list[IdChange]:
        """Those of earlier imports, and those that the workbook asks for."""
        return self._renames + [
            IdChange(page.sheet.layout.table, label(page.sheet.rows[row.base][0]), label(row.cells[0]))
            for page in self._pages
            for row in (page.rows if page.sheet.layout.outer is None else ())
            if row.is_touched and row.base is not None and row.cells[0] != page.sheet.rows[row.base][0]
        ]

    @cached_property
    def _done(self) -> dict[tuple[str, str], str]:
        def exists(table: str, name: str) -> bool:
            return any(self.index.find(table, id) for id in (name, as_id(name, is_key=True)))

        done: dict[tuple[str, str], str] = {}
        for table, old, new in reversed(self.renames):
            last = new if exists(table, new) else done.get((table, new))
            if last is not None and not exists(table, old):
                done[table, old] = last
        return done

    def shows(self, number: int, row: SheetRow, record: Json) -> bool:
        """Whether a record has all that a new row gives it."""
        sheet = self._pages[number].sheet
        cells = zip(self.field_cells(sheet, row.cells), sheet.field_cells(record), strict=True)
        if not all(wanted is None or is_same_cell(wanted, now) for wanted, now in cells):
            return False
        for inner, rows in row.lists.items():
            array = value_at(record, self._pages[inner].sheet.layout.keys)
            if not isinstance(array, list) or len(array) != len(rows):
                return False
            if not all(self.shows(inner, one, element) for one, element in zip(rows, array, strict=True)):
                return False
        return True


class _Pairs:
    """Pairs the exported rows of one list with the indexes of its elements."""

    def __init__(self, page: EditedSheet, bases: list[int], length: int) -> None:
        self._page = page
        self._length = length
        self.bases = bases
        self.found: dict[int, int] = {}

    @property
    def is_whole(self) -> bool:
        return len(self.found) in (len(self.bases), self._length)

    def join(self, rows: Iterable[tuple[int, Hashable]], keys: list[Hashable], must_be_alone: bool = False) -> None:
        """Of several that are alike, each goes with the one in its own place. If fewer are left in the data, those
        go with the rows that the workbook has not touched, since an earlier import may have changed the others.
        """
        taken = set(self.found.values())
        indexes: dict[Hashable, list[int]] = {}
        for index, key in enumerate(keys):
            if index not in taken:
                indexes.setdefault(key, []).append(index)
        groups: dict[Hashable, list[int]] = {}
        for base, key in rows:
            if base not in self.found:
                groups.setdefault(key, []).append(base)
        for key, bases in groups.items():
            some = indexes.get(key, [])
            if must_be_alone and (len(bases) > 1 or len(some) > 1):
                continue
            if len(some) < len(bases):
                bases = sorted(sorted(bases, key=lambda base: self._page.by_base[base].is_touched)[: len(some)])
            self.found.update(zip(bases, some, strict=False))


def _hashable(cells: list[Cell]) -> Hashable:
    return tuple(map(rounded, cells))


def _has_other_keys(value: Json, way: tuple[str, ...], ends: set[tuple[str, ...]], ways: set[tuple[str, ...]]) -> bool:
    if way in ends or value is None or not ends:
        return False
    if way not in ways or not isinstance(value, dict):
        return True
    return any(_has_other_keys(member, (*way, key), ends, ways) for key, member in value.items())
