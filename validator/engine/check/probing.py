"""Finds out what a rule that got through may have missed in the other entries, for want of those with known errors.

More runs show it. None adds a finding: what they show goes into the hash of a blind spot. One is on the data as it is.
In the next, each list that lacks an entry has the rest several times over, which changes nothing for a rule that
judges one entry at a time, but does for one that compares them or adds them up. An average is unmoved by that, so the
last runs give the entries other values, to see if what the rule says of one place depends on another entry.
"""

import math
import sys
from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from functools import partial
from itertools import islice
from types import FrameType
from typing import Any

from validator.engine.check.game import Game
from validator.engine.check.progress import Progress, RuleResult
from validator.engine.check.watching import Member, Stopped, Watcher, record_around
from validator.engine.contract.mentions import words_of
from validator.engine.contract.rule import Measurement, Rule
from validator.engine.data.index import Index
from validator.engine.data.problem import PlacedFinding, Problem
from validator.engine.data.value import Value
from validator.engine.model.errors import Interruption, RuleCrash
from validator.engine.model.stages import Stage
from validator.engine.model.values import Json, is_number, is_scalar
from validator.engine.model.wording import as_json
from validator.engine.schema.shape import Slot
from validator.engine.texts.entries import entries_of

_ENOUGH_MEMBERS, _MOST_TIMES = 200, 20  # a rule may compare every pair
_FACTOR = 100  # no more, since a rule may count up to a number
_MOST_WORDS = 8  # a field with more has names, and not kinds whose share a rule may limit
_MOST_SLOWDOWN, _SPARE_STEPS = 20, 10_000  # of a trial, in lines of the rule's own code

Attempt = Callable[[Rule, Watcher], RuleResult]
Change = Callable[[Json], Json]
Said = set[tuple[Hashable, str]]  # each with the entry that it is about, or None for a place outside them


class Reader(Watcher):
    """Notes all that a rule reads."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(progress.dataset, progress.index, progress.flaws, optional_keys=frozenset())
        self._records: list[Value] = []
        self._settings: list[Value] = []
        self.fields: dict[Slot, list[Value]] = {}  # the scalars in entries

    @property
    def readings(self) -> set[str]:
        scalars = {_reading(value, value.value) for values in self.fields.values() for value in values}
        return scalars | {_reading(record, None) for record in self._records}

    @property
    def settings(self) -> set[str]:
        """The readings outside any entry, such as a limit for all of them."""
        return {_reading(value, value.value) for value in self._settings}

    def enough_fields(self) -> tuple[dict[Slot, list[Value]], list[Value]]:
        """`fields` of as many sound entries as a trial needs, and the other entries, which would only slow it."""
        records: dict[Hashable, Value] = {}
        by_entry: dict[Slot, dict[Hashable, list[Value]]] = {}
        for field, values in self.fields.items():
            for value in values:
                if (record := record_around(value)) is not None and not self.hides(record):
                    records[entry := (record.file, record.steps)] = record
                    by_entry.setdefault(field, {}).setdefault(entry, []).append(value)
        needed = {entry for owners in by_entry.values() for entry in islice(owners, _ENOUGH_MEMBERS)}
        fields = {
            field: [value for entry, values in owners.items() if entry in needed for value in values]
            for field, owners in by_entry.items()
        }
        return fields, [record for entry, record in records.items() if entry not in needed]

    def is_a_sample(self, value: Value) -> bool:
        self._records.append(value)
        return True

    def watch(self, value: Value) -> Value:
        if is_scalar(value.value):
            (self._settings if record_around(value) is None else self.fields.setdefault(value.slot, [])).append(value)
        return super().watch(value)


class _Repeater(Reader):
    def with_gaps(self, rest: list[Member]) -> list[Member]:
        return rest * min(max(_ENOUGH_MEMBERS // (len(rest) + 1), 2), _MOST_TIMES)


class _Changer(Watcher):
    """Gives one field of some entries another value."""

    def __init__(self, trials: "_Trials", field: Slot | None, change: Change, entries: Set[Hashable]) -> None:
        progress = trials.progress
        super().__init__(progress.dataset, progress.index, progress.flaws, optional_keys=frozenset())
        self._trials = trials
        self._field = field
        self._change = change
        self._entries = entries
        self._hidden |= trials.surplus

    def records_of(self, table: str, stage: Stage) -> list[Value]:
        tables, surplus = self._trials.tables, self._trials.surplus
        if table not in tables:
            tables[table] = [one for one in super().records_of(table, stage) if id(one.value) not in surplus]
        return tables[table]

    def watch_target(self, record: Value) -> Value:
        self._trials.targets.add(_entry_of(record))
        return super().watch_target(record)

    def is_a_sample(self, value: Value) -> bool:
        return True

    def watch(self, value: Value) -> Value:
        if is_scalar(value.value) and value.slot is self._field and _entry_of(value) in self._entries:
            return Value(self._change(value.value), value.document, value.parent, value.step)
        return super().watch(value)


def probe(
    progress: Progress, rule: Rule, attempt: Attempt, watcher: Watcher, result: RuleResult
) -> tuple[RuleResult, list[str]]:
    """What stands of the result, and texts that change when the rule's verdict on the whole data may."""
    run = partial(attempt, rule)
    as_it_is = try_rule(run, Watcher(progress.dataset, progress.index, None, optional_keys=frozenset()))
    missed = _findings(as_it_is[0]) - _findings(result[0]) if as_it_is else set()
    if as_it_is is None or watcher.lacks_the_unread or not watcher.lacks_only_bad_formats:
        repeater = _Repeater(progress)
        repeated = try_rule(run, repeater)
        missed |= repeater.settings
        if repeated is None or _outcome(repeated) != _outcome(result):
            missed |= repeater.readings
            result = _confirmed(result, repeated or result)
        elif _relates_entries(progress, rule, attempt, repeater):
            missed |= repeater.readings
    if as_it_is is None and _looks_entries_up(rule):
        tables = progress.dataset.sources.texts.items()
        texts = {name: entries_of(table) for name, table in tables if rule.stage == "texts" and not table.lack}
        missed |= {
            _reading(used, used.value)
            for record in watcher.left_out
            for used in _used_by(record, progress.index, texts)
        }
    return result, sorted(missed)


def _relates_entries(progress: Progress, rule: Rule, attempt: Attempt, reader: Reader) -> bool:
    """Whether a change to some entries alters what the rule says of a place outside them, or of one another."""
    fields, surplus = reader.enough_fields()
    trials = _Trials(progress, rule, attempt, surplus)
    follows_references = _looks_entries_up(rule)
    for field, values in fields.items():
        entries = set(map(_entry_of, values))
        all_but_one = entries - {_entry_of(values[0])}
        for change in _changes_for(values):
            if (of_all := trials.said_with(field, change, entries)) is None:
                continue
            for changed, said in ((entries, of_all), (all_but_one, trials.said_with(field, change, all_but_one))):
                if said is None:
                    continue
                if_unrelated = {(entry, text) for entry, text in of_all if entry in changed}
                if_unrelated |= {(entry, text) for entry, text in trials.today if entry not in changed}
                affected = {entry for entry, _ in said ^ if_unrelated}
                if follows_references:  # an entry may be judged against one that it names, and is left out with it
                    affected &= {None, *entries} if trials.targets.isdisjoint(entries) else {None}
                if affected:
                    return True
    return False


class _Trials:
    """Runs one rule with changed values. Those may make it loop for ever, so it gets only so many steps."""

    def __init__(self, progress: Progress, rule: Rule, attempt: Attempt, surplus: list[Value]) -> None:
        self.progress = progress
        self._rule = rule
        self._package = rule.check.__module__.partition(".")[0]
        self._attempt = attempt
        self.surplus = {id(record.value) for record in surplus}
        self.tables: dict[str, list[Value]] = {}  # without the surplus. Listing a long one takes longer than a trial
        self.targets: set[Hashable] = set()  # the entries that it has asked for by id
        self._steps, self._most_steps = 0, math.inf
        self.today = self.said_with(None, lambda value: value, frozenset()) or set()
        self._most_steps = _MOST_SLOWDOWN * self._steps + _SPARE_STEPS

    def said_with(self, field: Slot | None, change: Change, entries: Set[Hashable]) -> Said | None:
        """None if the rule does not get through."""
        said: Said = set()

        def listen(game: Game) -> list[Problem]:
            said.clear()
            for found in self._rule.check(game):
                text = f"{found.value} {found.limit}" if isinstance(found, Measurement) else found.message
                said.add((_entry_of(found.at), text))
            return []

        changer = _Changer(self, field, change, entries)
        self._steps, debugger = 0, sys.gettrace()
        sys.settrace(self._count_step)
        try:
            result = try_rule(partial(self._attempt, self._rule._replace(check=listen)), changer)
        finally:
            sys.settrace(debugger)
        return None if result is None else said

    def _count_step(self, frame: FrameType, event: str, _: object) -> Any:
        if frame.f_globals.get("__name__", "").partition(".")[0] != self._package:
            return None
        self._steps += 1
        if self._steps > self._most_steps:
            raise Interruption
        return self._count_step


def _changes_for(values: list[Value]) -> list[Change]:
    if any(is_number(value.value) for value in values):
        return [_far_more, _far_less]
    words = {value.value for value in values} | ({True, False} if type(values[0].value) is bool else set())
    return [partial(lambda word, _: word, word) for word in words] if len(words) <= _MOST_WORDS else []


def _far_more(number: Json) -> Json:
    return (number or 1) * _FACTOR if is_number(number) else number


def _far_less(number: Json) -> Json:
    """Never zero, unless it was: a rule may step by it."""
    if type(number) is int and number:
        return number // _FACTOR or 1
    return number / _FACTOR if type(number) is float else number


def _entry_of(value: Value) -> Hashable:
    record = record_around(value)
    return None if record is None else (record.file, record.steps)


def _confirmed(result: RuleResult, with_more: RuleResult) -> RuleResult:
    """Without what more entries would put right, such as a total that is too low."""
    found, measurements = result
    blamed = {finding.at.subject.stored for finding, _ in with_more[0]}
    return (
        [one for one in found if one.finding.at.subject.stored in blamed],
        [one for one in measurements if not one.is_breach or one.subject.stored in blamed],
    )


def _looks_entries_up(rule: Rule) -> bool:
    return not {"target", "entry"}.isdisjoint(words_of(rule.check, with_names=True))


def _used_by(value: Value, index: Index, texts: Mapping[str, Mapping[str, Value]]) -> Iterator[Value]:
    if is_scalar(value.value) and (entry := index.resolve(value)):
        yield entry.record
    elif is_scalar(value.value) and (text := index.text_named(value)) and text.table in texts:
        yield from filter(None, [texts[text.table].get(str(text.id))])
    for member in value.members():
        yield from _used_by(member, index, texts)


def try_rule(attempt: Callable[[Watcher], RuleResult], watcher: Watcher) -> RuleResult | None:
    """None if it does not get through."""
    try:
        result = watcher.run(lambda: attempt(watcher))
    except (RuleCrash, Interruption):
        return None
    return None if isinstance(result, Stopped) else result


def _outcome(result: RuleResult) -> set[str]:
    found, measurements = result
    return _findings(found) | {f"{one.subject} {one.value} {one.limit}" for one in measurements}


def _findings(found: list[PlacedFinding]) -> set[str]:
    return {_reading(places[0], finding.message) for finding, places in found}


def _reading(at: Value, value: Json) -> str:
    return f"{at.subject.without_positions()} {as_json(value)}"
