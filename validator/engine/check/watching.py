"""Watches what a rule reads, so that it never gives a verdict on what is not there.

A rule is stopped when it reads a value with a known error, or a key that an entry may inherit from outside the data.
It is then run again without the entries concerned. One that asks for a key which the schema cannot have is broken.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from validator.engine.check.flaws import Flaws, unfinished_entries
from validator.engine.data.document import Unfinished
from validator.engine.data.entry import entries_at, is_provided_for
from validator.engine.data.index import Index
from validator.engine.data.naming import OwnId
from validator.engine.data.value import Value
from validator.engine.keywords.was import former_keys
from validator.engine.loading.dataset import Dataset
from validator.engine.model.errors import ImpossibleKey, Interruption, RuleCrash
from validator.engine.model.similar import hint
from validator.engine.model.stages import Stage
from validator.engine.model.subjects import EntryKey, Subject
from validator.engine.model.values import Id, Json, Step, is_scalar
from validator.engine.model.wording import code
from validator.engine.schema.shape import Shape, Slot

_MOST_ATTEMPTS = 50  # each leaves out all the entries with one kind of flaw
_MOST_SAMPLES = 500  # of the values at one place in the schema

Result = TypeVar("Result")
Member = TypeVar("Member")


class Stopped(Interruption):
    def __init__(self, records: Iterable[Value | None], is_for_an_error: bool, is_for_format: bool = False) -> None:
        self.is_for_format = is_for_format  # for texts with a `bad-format`, and nothing else
        self.records = [record for record in records if record is not None]  # those that would stop it in this way
        self.is_for_an_error = is_for_an_error  # and not for a parent outside the data, which the user asked for


class Watcher:
    """Of one rule."""

    def __init__(self, dataset: Dataset, index: Index, flaws: Flaws | None, optional_keys: frozenset[str]) -> None:
        self._index = index
        self._flaws = flaws
        self._optional_keys = optional_keys
        self._unfinished = unfinished_entries(dataset, index)
        self._samples: Counter[Slot] = Counter()
        self._hidden: set[int] = set()  # each the `id` of a record's data, as in the next
        self._around: set[int] = set()
        self._files: dict[str, Value] = {}
        self._has_met_flaws = False  # then a crash may not be the fault of the rule
        self._has_missed_some = False  # it was given a file with entries left out, or a table with none left
        self.lacks_the_unread = False  # a known error may hide some of the entries or files that it asked for
        self.lacks_only_bad_formats = True
        self.left_out: list[Value] = []  # because of a known error
        self.lacking: list[Value] = []  # left out because they lack what their parent outside the data may give
        for entry in self._unfinished:
            self._note(entry.record, is_hidden=entry.key not in index)

    def run(self, attempt: Callable[[], Result]) -> Result | Stopped:
        """Tries until the rule gets through; or gives what stopped it, if leaving entries out does not help."""
        stop = None
        for _ in range(_MOST_ATTEMPTS):
            try:
                return attempt()
            except Stopped as stopped:
                stop = stopped
            except RuleCrash:
                if stop and self._has_missed_some:  # as when it takes the first of a list that is now empty
                    break
                if not (self._flaws and self._has_met_flaws):
                    raise
                # A known error may be the cause, as when the rule takes a list to have its least length.
                stop = Stopped(map(record_around, self._flaws.places), is_for_an_error=True)
            if not self._leave_out(stop):
                break
        assert stop
        return stop

    def open(self, file: str) -> None:
        if self._flaws and file in self._flaws.unusable_files:
            raise Stopped([], is_for_an_error=True)

    def watch_entry(self, record: Value) -> Value:
        """For what the rule gets from the game, and not from another value."""
        if record.parent is not None:
            self.read(record.parent, record.step)
        if self._flaws and id(record.value) in self._flaws.around:
            self._has_met_flaws = True
        if record.parent is None and id(record.value) in self._around:
            self._has_missed_some = True
        return self.watch(record)

    def watch_target(self, record: Value) -> Value:
        """For an entry that the rule asks for by its id."""
        return self.watch_entry(record)

    def records_of(self, table: str, stage: Stage) -> list[Value]:
        return [entry.record for entry in self._index.entries(table, seen_from=stage)]

    def watch_entries(self, table: str, stage: Stage, is_whole: bool) -> Iterator[Value]:
        records = self.records_of(table, stage)
        without_id = self._flaws.without_id.get(table, []) if self._flaws else []
        if not all(map(self.hides, without_id)):  # the rule would judge them too, if they had an id
            raise Stopped(without_id, is_for_an_error=True)
        shown = [record for record in records if not self._hides_around(record)]
        self._has_missed_some |= not shown
        self.lacks_the_unread |= not is_whole
        is_whole = is_whole and len(shown) == len(records) and not without_id
        return map(self.watch_entry, shown if is_whole else self.with_gaps(shown))

    def with_gaps(self, rest: list[Member]) -> list[Member]:
        """What the rule gets of a list from which something is left out."""
        return rest

    def watch(self, value: Value) -> Value:
        """The value itself, if there is nothing in it to watch for."""
        data = value.value
        if is_scalar(data):
            return value
        has_flaws = id(data) in self._around or (self._flaws is not None and id(data) in self._flaws.around)
        is_unfinished = self._unfinished and type(data) is dict and value.unfinished
        if not (has_flaws or is_unfinished or self.is_a_sample(value)):
            return value
        if value.parent is not None:
            return WatchedValue(value, self)
        if value.file not in self._files:  # a rule may ask for a file again for each entry
            self._files[value.file] = WatchedValue(value, self)
        return self._files[value.file]

    def is_a_sample(self, value: Value) -> bool:
        """A rule that asks for an impossible key soon shows it. Watching all of a long list would double its time."""
        if not self._optional_keys:
            return False
        self._samples[slot := value.slot] += 1
        return self._samples[slot] <= _MOST_SAMPLES

    def elements_to_watch(self, array: Value) -> int:
        """How many at its start. The rest are past the last sample, and no error or absent parent concerns them."""
        return len(array) if self._flaws or self._unfinished else min(len(array), _MOST_SAMPLES)

    def hides(self, value: Value) -> bool:
        return id(value.value) in self._hidden

    def _hides_around(self, value: Value) -> bool:
        outer: Value | None = value if self._hidden else None
        while outer is not None and not self.hides(outer):
            outer = outer.parent
        return outer is not None

    def read(self, holder: Value, step: Step) -> None:
        if self._flaws and (flaw := self._flaws.at(holder, step)):
            alike = self._flaws.by_kind[flaw.kind]
            records = (record_around(one.holder, one.step) for one in alike)
            raise Stopped(records, is_for_an_error=True, is_for_format=all(one.is_bad_format for one in alike))

    def miss(self, record: Value, key: str) -> None:
        self.read(record, key)
        if key in self._optional_keys and not _may_have(record, key):
            name, keys = code(record.subject.standalone(record.file)), record.shape.declared_keys
            raise ImpossibleKey(f"it asks {name} for {code(key)}, which its schema cannot have{hint(key, keys)}")
        if record.unfinished not in (None, Unfinished.ABSTRACT):
            top = record_around(record)
            assert top is not None
            steps = (*record.steps[len(top.steps) :], key)
            is_orphan = self._is_orphan(top)
            alike = (entry.record for entry in self._unfinished if entry.record.slot is top.slot)
            lacking = (one for one in alike if not _has(one.value, steps) and self._is_orphan(one) == is_orphan)
            raise Stopped([top, *lacking], is_for_an_error=is_orphan)

    def _is_orphan(self, record: Value) -> bool:
        return self._flaws is not None and self._flaws.is_orphan(record)

    def follow(self, reference: Value) -> None:
        """For a reference that names no entry."""
        alike = self._flaws.dangling.get(reference.slot, []) if self._flaws else []
        if any(one.value == reference.value for one in alike):
            raise Stopped(map(record_around, alike), is_for_an_error=True)

    def miss_entry(self, id: Id) -> None:
        """For an id that a rule looks up in vain, though it may be in what a known error hides."""
        if self._flaws and self._flaws.may_name(id):
            references = (one for alike in self._flaws.dangling.values() for one in alike)
            users = [record_around(one) for one in references if self._flaws.may_name(one.value)]
            raise Stopped(users, is_for_an_error=True)

    def _leave_out(self, stop: Stopped) -> bool:
        """False if that would not help. If those are left out already, it reached them through those that use them."""
        records = [record for record in stop.records if not self.hides(record)]
        if not records:
            keys = {entry.key for record in (*self.left_out, *self.lacking) for entry in entries_at(record)}
            users = (record_around(use.at) for uses in self._index.uses_of(keys).values() for use in uses)
            records = [record for record in users if record is not None]
        before = len(self._hidden)
        self.lacks_only_bad_formats &= stop.is_for_format
        for record in records:
            if not self.hides(record):
                (self.left_out if stop.is_for_an_error else self.lacking).append(record)
                self._note(record, is_hidden=True)
        self._files = {}
        self._has_met_flaws = self._has_missed_some = False
        return len(self._hidden) > before

    def _note(self, record: Value, is_hidden: bool) -> None:
        if is_hidden and not is_scalar(record.value):
            self._hidden.add(id(record.value))
        outer: Value | None = record
        while outer is not None:
            self._around.add(id(outer.value))
            outer = outer.parent


def record_around(value: Value, step: Step | None = None) -> Value | None:
    """What can be left out of a loop: the outermost entry around a value, or else the outermost element of a list."""
    outer: Value | None = value[step] if step is not None and _has(value.value, (step,)) else value
    entry = element = None
    while outer is not None:
        if not is_scalar(outer.value):
            entry = outer if outer.subject.entry else entry
            element = outer if isinstance(outer.step, int) else element
        outer = outer.parent
    return element if entry is None else entry


def _has(data: Json, steps: Iterable[Step]) -> bool:
    try:
        for step in steps:
            data = data[step]
    except (LookupError, TypeError):
        return False
    return True


def _may_have(record: Value, key: str) -> bool:
    rests = (rest for node in record.shape.nodes for rest in (node.additional, node.unevaluated_properties))
    is_refused = key in former_keys(record.shape) or any(rest and rest.written is False for rest in rests)
    return not is_refused or is_provided_for(record, key)


class WatchedValue(Value):
    """Its `value` is watched too, since rules read plain values as often as `Value`s."""

    __slots__ = ("_members", "_watched", "_watcher", "plain")

    def __init__(self, plain: Value, watcher: Watcher) -> None:
        self.plain = plain
        self._watcher = watcher
        self._members: dict[Step, Value] = {}
        if isinstance(plain.value, dict):
            data: Json = _WatchedObject((key, one.value) for key, one in plain.items() if not watcher.hides(one))
            data.owner, data.read = self, {}
            data.shown = list(data.keys()) if len(data) == len(plain) else watcher.with_gaps(list(data.keys()))
        else:
            self._watched = watched = watcher.elements_to_watch(plain)
            elements = [self._watch(element) for element in islice(plain, watched) if not watcher.hides(element)]
            self._members = dict(enumerate(elements if len(elements) == watched else watcher.with_gaps(elements)))
            data = [element.value for element in self._members.values()] + plain.value[watched:]
        super().__init__(data, plain.document, plain.parent, plain.step)

    def __getitem__(self, step: Step) -> Value:
        if isinstance(self.value, list):
            index = range(len(self.value))[step]  # type: ignore[index]  # a key is a TypeError
            return self._members[index] if index in self._members else self.plain[index]
        if step not in self.value:
            raise KeyError(step)
        if step not in self._members:
            self._members[step] = self._watch(self.plain[step])
        return self._members[step]

    def __iter__(self) -> Iterator[Value]:
        if isinstance(self.value, dict):
            return map(self.plain.key, self.value)
        rest = islice(self.plain, self._watched, None) if self._watched < len(self.plain) else ()
        return chain(self._members.values(), rest)

    def key(self, key: str) -> Value:
        return self.plain.key(key)

    @property
    def shape(self) -> Shape:
        return self.plain.shape

    @property
    def subject(self) -> Subject:
        return self.plain.subject

    @property
    def own_ids(self) -> list[OwnId]:
        return self.plain.own_ids

    @property
    def entry_key(self) -> EntryKey | None:
        return self.plain.entry_key

    @property
    def origin(self) -> Value:
        return self.plain.origin

    def note_miss(self, key: str) -> None:
        if key not in self.plain.value:
            self._watcher.miss(self.plain, key)

    def _watch(self, member: Value) -> Value:
        self._watcher.read(self.plain, member.step)
        return self._watcher.watch(member)


class _WatchedObject(dict[str, Json]):
    owner: WatchedValue
    shown: list[str]  # the keys that a loop gets
    read: dict[str, Json]

    def __iter__(self) -> Iterator[str]:
        return iter(self.shown)

    def __getitem__(self, key: str) -> Json:
        if key not in self.read:  # a rule may read one limit again for each of thousands of entries
            self.read[key] = self.owner[key].value
        return self.read[key]

    def __contains__(self, key: object) -> bool:
        is_there = super().__contains__(key)
        if not is_there and isinstance(key, str):
            self.owner.note_miss(key)
        return is_there

    def get(self, key: str, default: Json = None) -> Json:
        return self[key] if key in self else default  # noqa: SIM401  this is `get`

    def values(self) -> Any:
        return [self[key] for key in self]

    def items(self) -> Any:
        pairs = [(key, self[key]) for key in self]
        return dict(pairs).items() if len(pairs) == len(self) else pairs
