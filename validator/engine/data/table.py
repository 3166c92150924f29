"""The ids of one table, in the data and outside it, and where each is defined. Only the index reads this."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from validator.engine.data.entry import Entry, entry_around, record_of
from validator.engine.data.ids import IdColumn
from validator.engine.data.table_settings import TableSettings, as_id
from validator.engine.data.value import Value
from validator.engine.formats.source import SourceFile
from validator.engine.model.findings import Location
from validator.engine.model.stages import Stage
from validator.engine.model.subjects import EntryKey, Subject
from validator.engine.model.text import Span
from validator.engine.model.values import Id


class FoundIds(NamedTuple):
    """Those that were read from files."""

    ids: Collection[str] = ()
    locate: Callable[[str], Location | None] = lambda _: None
    lack: str | None = None  # why there may be more
    file_for_new_ids: str | None = None  # the file that a new one would go into


class CodeUse(NamedTuple):
    """An id in a file outside the data, as `used-from` found it."""

    source: SourceFile
    span: Span
    pattern: str | None  # the one that found it

    @property
    def written(self) -> str:
        return self.source.text.characters[self.span.start : self.span.end]

    @property
    def id(self) -> Id:
        """In code, as in a key, "7" names the id 7."""
        return as_id(self.written, is_key=True)

    def locate(self) -> Location:
        return self.source.locate_span(self.span, subject=Subject.called(self.written))


class FoundUses(NamedTuple):
    uses: Sequence[CodeUse]
    files: Sequence[SourceFile]
    lack: str | None  # why there may be more
    idle: Sequence[str]  # a sentence for each pattern that found nothing


class OutsideIds:
    def __init__(self, settings: TableSettings, found: FoundIds) -> None:
        self._settings = settings
        self._found = found
        self.lack = found.lack
        self.file_for_new_ids = found.file_for_new_ids

    @cached_property
    def as_written(self) -> dict[Id, Id]:
        """By their canonical spelling. In a file, a number is text, so that counts both ways."""
        numbers = [as_id(id, is_key=True) for id in self._found.ids if id[-1:].isdigit()]
        return {self._settings.canonical(id): id for id in (*numbers, *self._found.ids, *self._settings.known)}

    def __contains__(self, id: Id) -> bool:
        return self._settings.canonical(id) in self.as_written

    def spelling_of(self, id: Id) -> Id | None:
        return self.as_written.get(self._settings.canonical(id))

    def has_found(self, written: Id | None) -> bool:
        """In a file, and not only in the contract."""
        return written is not None and str(written) in self._found.ids

    def locate(self, id: Id) -> Location | None:
        written = self.spelling_of(id)
        return self._found.locate(str(written)) if self.has_found(written) else None


class Alias(NamedTuple):
    name: Id  # in its canonical spelling
    of: Id
    at: Value
    stage: Stage


class TableIds:
    """Each definition has a number, counted through all the columns. A place is worked out only when asked for.

    Ids are held in their canonical spelling. All columns must be added before the first question.
    """

    def __init__(self, settings: TableSettings, scope: str) -> None:
        self.settings = settings
        self.scope = scope  # the file, if this is one file's copy of a local table
        self.abstract: set[Id] = set()
        self.alias_columns: list[IdColumn] = []
        self._columns: list[IdColumn] = []
        self._starts = [0]
        self._numbers: dict[Id, int] = {}  # of each id's first definition
        self._repeats: dict[Id, list[int]] = {}
        self._key_positions: dict[int, dict[str, int]] = {}

    def add(self, column: IdColumn) -> None:
        ids = list(map(self.settings.canonical, column.ids)) if self.settings.has_spellings else column.ids
        start = self._starts[-1]
        self._columns.append(column)
        self._starts.append(start + len(ids))
        fresh = dict(zip(ids, count(start)))
        if len(fresh) == len(ids) and self._numbers.keys().isdisjoint(fresh.keys()):
            self._numbers |= fresh
            return
        for number, id in enumerate(ids, start):
            if (first := self._numbers.setdefault(id, number)) != number:
                self._repeats.setdefault(id, [first]).append(number)

    @cached_property
    def concrete(self) -> Collection[Id]:
        if not self.abstract:
            return self._numbers.keys()
        return {id: None for id in self._numbers if id not in self.abstract}.keys()

    @cached_property
    def stages(self) -> set[Stage]:
        return {column.group.stage for column in self._columns}

    @cached_property
    def as_written(self) -> Collection[Id]:
        """The concrete ids, as their definitions spell them."""
        if not self.settings.has_spellings:
            return self.concrete
        return {self.written(id): None for id in self.concrete}.keys()

    def written(self, id: Id) -> Id:
        column, offset = self._place_of(self._numbers[id])
        return column.ids[offset]

    @cached_property
    def aliases(self) -> list[Alias]:
        return [
            Alias(name=self.settings.canonical(id), of=entry.key.id, at=place, stage=column.group.stage)
            for column in self.alias_columns
            for id, place in zip(column.ids, column.column.places(), strict=True)
            if (entry := entry_around(place, [self.settings.name])) and entry.key.id in self._numbers
        ]

    @cached_property
    def by_alias(self) -> dict[Id, Alias]:
        """The first of each name."""
        return {alias.name: alias for alias in reversed(self.aliases)}

    def find(self, id: Id, is_text: bool, may_be_abstract: bool = False) -> Id | None:
        """The id of the entry that this names. `is_text` says that a number could only be written as "7" there."""
        id = self.settings.canonical(id)
        found = id if id in self._numbers else self._as_other_type(id, is_text)
        if found is None and self.alias_columns and id in self.by_alias:
            found = self.by_alias[id].of
        return None if found in self.abstract and not may_be_abstract else found

    def _as_other_type(self, id: Id, is_text: bool) -> Id | None:
        """A key is always text, so "7" and 7 match where either is a key."""
        if is_text:
            return str(id) if str(id) in self._numbers else None
        number = as_id(id, is_key=True) if isinstance(id, str) else id
        is_spelt_as_key = number in self._numbers and self._column_of(number).column.holds_keys
        return number if is_spelt_as_key else None

    def key(self, id: Id) -> EntryKey:
        return EntryKey(self.settings.name, self.scope, id)

    def entry(self, id: Id) -> Entry:
        return self._entry_at(self._numbers[id])

    def definition(self, id: Id) -> Value:
        column, offset = self._place_of(self._numbers[id])
        return column.column.at(offset)

    def among(self, ids: set[Id]) -> set[Id]:
        """Those that are concrete ids just as they are spelt."""
        return (self._numbers.keys() & ids) - self.abstract

    def definitions(self, id: Id) -> list[Entry]:
        return [self._entry_at(number) for number in self._repeats.get(id, [self._numbers[id]])]

    def stage_of(self, id: Id) -> Stage:
        return self._column_of(id).group.stage

    def entries(self, seen_from: Stage | None) -> list[Entry]:
        """One for each concrete definition, in reading order."""
        numbers = [
            number
            for column, start in zip(self._columns, self._starts, strict=False)
            if seen_from is None or seen_from.sees(column.group.stage)
            for number in range(start, start + len(column.ids))
        ]
        ranks = [column.group.rank for column in self._columns]
        is_in_order = len(set(ranks)) == len(ranks)  # as each column is, and the files' globs are
        entries = list(map(self._entry_at, numbers)) if is_in_order else [e for e, _ in self._in_order(numbers)]
        return [entry for entry in entries if entry.key.id not in self.abstract] if self.abstract else entries

    def repeated(self) -> list[list[tuple[Entry, Stage]]]:
        """For each id that is defined more than once, its definitions in reading order."""
        return [self._in_order(numbers) for numbers in self._repeats.values()]

    def _place_of(self, number: int) -> tuple[IdColumn, int]:
        index = bisect_right(self._starts, number) - 1
        return self._columns[index], number - self._starts[index]

    def _column_of(self, id: Id) -> IdColumn:
        column, _ = self._place_of(self._numbers[id])
        return column

    def _entry_at(self, number: int) -> Entry:
        column, offset = self._place_of(number)
        definition = column.column.at(offset)
        return Entry(self.settings.key(column.ids[offset], self.scope), record_of(definition), definition)

    def _in_order(self, numbers: Iterable[int]) -> list[tuple[Entry, Stage]]:
        by_order = {}
        for number in numbers:
            entry, (column, _) = self._entry_at(number), self._place_of(number)
            order = column.group.rank, entry.record.file, self._positions(entry.record), number
            by_order[order] = entry, column.group.stage
        return [by_order[order] for order in sorted(by_order)]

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
