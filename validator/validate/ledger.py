"""Collects a stage's shape and link problems, and lets one mistake give one finding."""

from collections.abc import Iterator

from validator.contract.rule import Problem
from validator.contract.value import Value
from validator.model.values import Steps

# Where several rules find fault with one value or key, the earliest here says most.
_PRECEDENCE = (
    *("forbidden-key", "unknown-key", "wrong-type", "not-allowed", "out-of-range", "bad-format", "bad-count"),
    *("duplicate-item", "schema-mismatch", "duplicate-id", "unknown-id", "out-of-order", "missing-asset"),
    "missing-key",
)
_FROM_SCHEMA = frozenset(_PRECEDENCE[: _PRECEDENCE.index("duplicate-id")])

_Place = tuple[str, Steps, bool, str | None]


class Ledger:
    def __init__(self) -> None:
        self._entries: dict[_Place, tuple[str, Problem]] = {}
        self._undecided: dict[tuple[str, Steps], tuple[set[str], set[str]]] = {}
        self.lost_tables: set[tuple[str, str]] = set()  # a table, and a file whose mistake may hide some of its ids

    def add(self, rule: str, problem: Problem, about_key: str | None = None) -> None:
        place = problem.at.file, problem.at.steps, problem.at.is_key, about_key
        earlier = self._entries.get(place)
        if earlier is None or _PRECEDENCE.index(rule) < _PRECEDENCE.index(earlier[0]):
            self._entries[place] = rule, problem

    def leave_undecided(self, record: Value, selector: str, keys: set[str]) -> None:
        """With the key that chooses an `if` branch at fault, what the branches say of these keys means nothing."""
        selectors, undecided = self._undecided.setdefault((record.file, record.steps), (set(), set()))
        selectors.add(selector)
        undecided |= keys

    def has_failed(self, at: Value) -> bool:
        return bool(self._entries) and self._rule_at(at.file, at.steps, at.is_key) in _FROM_SCHEMA

    def __iter__(self) -> Iterator[tuple[str, Problem]]:
        causes = [entry for place, entry in self._entries.items() if not self._follows_from_another(entry[0], place)]
        return iter(causes or self._entries.values())  # findings that blame each other must not add up to a pass

    def _rule_at(self, file: str, steps: Steps, is_key: bool) -> str | None:
        entry = self._entries.get((file, steps, is_key, None))
        return entry[0] if entry else None

    def _follows_from_another(self, rule: str, place: _Place) -> bool:
        file, steps, is_key, about_key = place
        if rule == "forbidden-key":
            return False
        for depth, key in enumerate((*steps, about_key)) if self._undecided else ():
            selectors, undecided = self._undecided.get((file, steps[:depth]), ((), ()))
            if key in undecided and key not in selectors:
                return True
        for depth in range(len(steps) + (not is_key)):
            if self._rule_at(file, steps[:depth], True) == "unknown-key":
                return True
            outer = self._rule_at(file, steps[:depth], False) if depth < len(steps) or about_key is not None else None
            if outer == "wrong-type" or (outer == "duplicate-item" and rule == "duplicate-id"):
                return True
        return False
