"""The ids of one table, and where each is defined. Only the index reads this."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, count

from validator.documents.tables import TableSettings, as_id
from validator.documents.value import Value
from validator.index.entry import Entry, record_of
from validator.index.ids import IdColumn
from validator.model.stages import Stage
from validator.model.subjects import EntryKey
from validator.model.values import Id


class Table:
    """Each definition has a number, counted through all the columns. A place is worked out only when asked for."""

    def __init__(self, settings: TableSettings, scope: str, columns: list[IdColumn]) -> None:
        self.settings = settings
        self.scope = scope
        self._columns = columns
        self._starts = list(accumulate((len(column.ids) for column in columns), initial=0))
        self.numbers: dict[Id, int] = {}  # of each id's first definition
        self._repeats: dict[Id, list[int]] = {}
        self._key_positions: dict[int, dict[str, int]] = {}
        for column, start in zip(columns, self._starts, strict=False):
            self._enter(column.ids, start)

    def _enter(self, ids: list[Id], start: int) -> None:
        fresh = dict(zip(ids, count(start)))
        if len(fresh) == len(ids) and self.numbers.keys().isdisjoint(fresh.keys()):
            self.numbers |= fresh
            return
        for number, id in enumerate(ids, start):
            if (first := self.numbers.setdefault(id, number)) != number:
                self._repeats.setdefault(id, [first]).append(number)

    @cached_property
    def stages(self) -> set[Stage]:
        return {column.group.stage for column in self._columns}

    def find(self, id: Id, is_key: bool) -> Id | None:
        """The id as this table holds it. A key is always text, so "7" and 7 match where either is a key."""
        if id in self.numbers:
            return id
        if is_key:
            return str(id) if str(id) in self.numbers else None
        number = as_id(id, is_key=True) if isinstance(id, str) else id
        is_spelt_as_key = number in self.numbers and self._column_of(self.numbers[number]).column.holds_keys
        return number if is_spelt_as_key else None

    def key(self, id: Id) -> EntryKey:
        return EntryKey(self.settings.name, self.scope, id)

    def entry(self, id: Id) -> Entry:
        return self._entry_at(self.numbers[id])

    def stage_of(self, id: Id) -> Stage:
        return self._column_of(self.numbers[id]).group.stage

    def entries(self, seen_from: Stage | None) -> list[Entry]:
        """One for each definition, in reading order."""
        numbers = [
            number
            for column, start in zip(self._columns, self._starts, strict=False)
            if seen_from is None or seen_from.sees(column.group.stage)
            for number in range(start, start + len(column.ids))
        ]
        ranks = [column.group.rank for column in self._columns]
        is_in_order = len(set(ranks)) == len(ranks)  # as each column is, and the files' globs are
        return list(map(self._entry_at, numbers)) if is_in_order else [e for e, _ in self._in_order(numbers)]

    def repeated(self) -> list[list[tuple[Entry, Stage]]]:
        """For each id that is defined more than once, its definitions in reading order."""
        return [self._in_order(numbers) for numbers in self._repeats.values()]

    def is_repeated(self, id: Id) -> bool:
        return id in self._repeats

    def _column_of(self, number: int) -> IdColumn:
        return self._columns[bisect_right(self._starts, number) - 1]

    def _entry_at(self, number: int) -> Entry:
        index = bisect_right(self._starts, number) - 1
        column, offset = self._columns[index], number - self._starts[index]
        definition = column.column.at(offset)
        return Entry(self.key(column.ids[offset]), record_of(definition), definition)

    def _in_order(self, numbers: Iterable[int]) -> list[tuple[Entry, Stage]]:
        placed = []
        for number in numbers:
            entry, group = self._entry_at(number), self._column_of(number).group
            order = group.rank, entry.record.file, self._positions(entry.record), number
            placed.append((order, entry, group.stage))
        return [(entry, stage) for _, entry, stage in sorted(placed, key=lambda row: row[0])]

    def _positions(self, value: Value) -> tuple[int, ...]:
        """Sorts as the values stand in their file."""
        if value.parent is None:
            return ()
        if isinstance(value.step, int):
            return (*self._positions(value.parent), value.step)
        record = value.parent.value
        if id(record) not in self._key_positions:
            self._key_positions[id(record)] = dict(zip(record, count()))
        return (*self._positions(value.parent), self._key_positions[id(record)][value.step])
