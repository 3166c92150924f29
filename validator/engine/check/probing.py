"""Finds out what a rule that got through may have missed in the other entries, for want of those with known errors.

Two more runs show it. Neither adds a finding: what they show goes into the hash of a blind spot. One is on the data
as it is. In the other, each list that lacks an entry has the rest several times over, which changes nothing for a
rule that judges one entry at a time, but does for one that compares them or adds them up.
"""

from collections.abc import Callable, Iterator, Mapping

from validator.engine.check.progress import Progress, RuleResult
from validator.engine.check.watching import Member, Stopped, Watcher, record_around
from validator.engine.contract.mentions import words_of
from validator.engine.contract.rule import Rule
from validator.engine.data.index import Index
from validator.engine.data.problem import PlacedFinding
from validator.engine.data.value import Value
from validator.engine.model.errors import Interruption, RuleCrash
from validator.engine.model.values import Json, is_scalar
from validator.engine.model.wording import as_json
from validator.engine.texts.entries import entries_of

_ENOUGH_MEMBERS, _MOST_TIMES = 200, 20  # a rule may compare every pair

Attempt = Callable[[Watcher], RuleResult]


class _Repeater(Watcher):
    def __init__(self, progress: Progress) -> None:
        super().__init__(progress.dataset, progress.index, progress.flaws, optional_keys=frozenset())
        self.readings: set[str] = set()
        self.settings: set[str] = set()  # the readings outside any entry, such as a limit for all of them

    def with_gaps(self, rest: list[Member]) -> list[Member]:
        return rest * min(max(_ENOUGH_MEMBERS // (len(rest) + 1), 2), _MOST_TIMES)

    def is_a_sample(self, value: Value) -> bool:
        self.readings.add(_reading(value, None))
        return True

    def watch(self, value: Value) -> Value:
        if is_scalar(value.value):
            (self.readings if record_around(value) is not None else self.settings).add(_reading(value, value.value))
        return super().watch(value)


def probe(
    progress: Progress, rule: Rule, attempt: Attempt, watcher: Watcher, result: RuleResult
) -> tuple[RuleResult, list[str]]:
    """What stands of the result, and texts that change when the rule's verdict on the whole data may."""
    as_it_is = _try(attempt, Watcher(progress.dataset, progress.index, None, optional_keys=frozenset()))
    missed = _findings(as_it_is[0]) - _findings(result[0]) if as_it_is else set()
    if as_it_is is None or watcher.lacks_the_unread or not watcher.lacks_only_bad_formats:
        repeater = _Repeater(progress)
        repeated = _try(attempt, repeater)
        missed |= repeater.settings
        if repeated is None or _outcome(repeated) != _outcome(result):
            missed |= repeater.readings
            result = _confirmed(result, repeated or result)
    if as_it_is is None and _looks_entries_up(rule):
        tables = progress.dataset.sources.texts.items()
        texts = {name: entries_of(table) for name, table in tables if rule.stage == "texts" and not table.lack}
        missed |= {
            _reading(used, used.value)
            for record in watcher.left_out
            for used in _used_by(record, progress.index, texts)
        }
    return result, sorted(missed)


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


def _try(attempt: Attempt, watcher: Watcher) -> RuleResult | None:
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
