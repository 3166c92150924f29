"""The rules that keywords report, and the ledger, which lets one mistake give one finding."""

from collections.abc import Iterable
from enum import IntEnum, auto
from typing import NamedTuple

from validator.engine.data import naming
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.model.findings import Severity
from validator.engine.model.text import Span
from validator.engine.model.values import Steps, is_scalar
from validator.engine.schema.node import Node


class Precedence(IntEnum):
    """The earlier one says more. Checks also run in this order."""

    FORBIDDEN_KEY = auto()
    RENAMED_KEY = auto()
    UNKNOWN_KEY = auto()
    TYPE = auto()
    CHOICE = auto()
    RANGE = auto()
    FORMAT = auto()
    COUNT = auto()
    REPEAT = auto()
    OTHER_SHAPE = auto()  # up to here, the value itself is at fault, and later checks pass over it
    IDENTITY = auto()
    LINK = auto()
    RELATION = auto()
    MISSING_KEY = auto()
    ADVICE = auto()


class EnginePage(NamedTuple):
    """The page of one of the engine's rules. The tests build both examples and run them."""

    group: str
    finds: str
    why: str
    bad: str | dict[str, str]  # the text of data/a.json, or else files by their path
    good: str | dict[str, str]
    schema: str | None = None  # of data/a.json
    settings: str | None = None  # for contract.toml
    files: dict[str, str] | None = None  # shared by both examples
    run: str | None = None  # the command, if that is not `check`
    saved_as: str | None = None  # the encoding of the bad example


class KeywordRule(NamedTuple):
    name: str
    precedence: Precedence
    page: EnginePage | None = None  # none for the standard's rules, whose pages are in report/manual/engine_rules.toml
    severity: Severity = Severity.ERROR
    spans_files: bool = False  # a file other than the finding's own may be the cause


RENAMED_KEY = KeywordRule(
    "renamed-key",
    Precedence.RENAMED_KEY,
    EnginePage(
        group="Shape",
        finds="An object has a key that `x-was` names as a former one. `--fix` renames it, and converts its value.",
        why="The game reads only the new key, so this value has no effect.",
        schema='{"properties": {"health": {"x-was": "maxHp"}}}',
        bad='{"maxHp": 50}',
        good='{"health": 50}',
    ),
)
LIKELY_TYPO = KeywordRule(
    "likely-typo",
    Precedence.ADVICE,
    EnginePage(
        group="Shape",
        finds="A key, a word or an id that may be new is a near miss of a known one.",
        why="Where new names are allowed, a misspelt one passes for one of them, and the game ignores it or fails.",
        schema='{"properties": {"damage": {"examples": ["Blunt", "Pierce"], "x-open": true}}}',
        bad='{"damage": "Peirce"}',
        good='{"damage": "Lightning"}',
    ),
    severity=Severity.WARNING,
    spans_files=True,
)
UNKNOWN_KEY = KeywordRule("unknown-key", Precedence.UNKNOWN_KEY)
WRONG_TYPE = KeywordRule("wrong-type", Precedence.TYPE)
NOT_ALLOWED = KeywordRule("not-allowed", Precedence.CHOICE)
OUT_OF_RANGE = KeywordRule("out-of-range", Precedence.RANGE)
BAD_FORMAT = KeywordRule("bad-format", Precedence.FORMAT)
BAD_COUNT = KeywordRule("bad-count", Precedence.COUNT)
DUPLICATE_ITEM = KeywordRule("duplicate-item", Precedence.REPEAT)
SCHEMA_MISMATCH = KeywordRule("schema-mismatch", Precedence.OTHER_SHAPE)
MISSING_KEY = KeywordRule("missing-key", Precedence.MISSING_KEY)
# Those that find fault with a value in itself, so that nothing can be concluded from it.
SHAPE_RULES = {
    rule.name
    for rule in (
        RENAMED_KEY,
        UNKNOWN_KEY,
        WRONG_TYPE,
        NOT_ALLOWED,
        OUT_OF_RANGE,
        BAD_FORMAT,
        BAD_COUNT,
        SCHEMA_MISMATCH,
        MISSING_KEY,
    )
}


class Noted(NamedTuple):
    rule: KeywordRule
    problem: Problem


class Unwalked(NamedTuple):
    """A mistake keeps these nodes from this value, so any ids that they would define in it are unseen."""

    at: Value
    nodes: list[Node]


class _ProblemKey(NamedTuple):
    file: str
    steps: Steps
    is_key: bool
    missing_key: str | None = None  # an object may lack several, and each is a mistake of its own
    part: Span | None = None  # and so is each part of a text


class _Undecided(NamedTuple):
    selectors: set[str]
    keys: set[str]


class Ledger:
    def __init__(self) -> None:
        self._noted: dict[_ProblemKey, Noted] = {}
        self._fresh: list[_ProblemKey] = []
        self._incomplete: set[tuple[str, Steps]] = set()
        self._undecided: dict[tuple[str, Steps], _Undecided] = {}
        self._unwalked: list[Unwalked] = []
        self.tables_with_faulty_ids: set[str] = set()  # such an id may have been meant to be another

    def add(self, rule: KeywordRule, problem: Problem, missing_key: str | None = None) -> None:
        at = problem.at
        place = _ProblemKey(file=at.file, steps=at.steps, is_key=at.is_key, missing_key=missing_key, part=problem.part)
        if missing_key is not None:
            self._incomplete.add((place.file, place.steps))
        if rule.precedence <= Precedence.IDENTITY and is_scalar(at.value):
            self.tables_with_faulty_ids.update(naming.tables_defined(at.shape))
        earlier = self._noted.get(place)
        if earlier is None:
            self._fresh.append(place)
        if earlier is None or rule.precedence < earlier.rule.precedence:
            self._noted[place] = Noted(rule, problem)

    def leave_unwalked(self, at: Value, nodes: Iterable[Node]) -> None:
        self._unwalked.append(Unwalked(at, list(nodes)))

    def leave_undecided(self, record: Value, selector: str, keys: set[str]) -> None:
        """With the key that chooses an `if` branch at fault, what the branches say of these keys means nothing."""
        undecided = self._undecided.setdefault((record.file, record.steps), _Undecided(set(), set()))
        undecided.selectors.add(selector)
        undecided.keys.update(keys)

    def has_failed(self, at: Value) -> bool:
        """Whether the value is at fault in itself, so that nothing should be concluded from it."""
        rule = self._rule_at(at.file, at.steps, at.is_key) if self._noted else None
        return rule is not None and rule.precedence <= Precedence.OTHER_SHAPE

    def has_wrong_keys(self, record: Value) -> bool:
        """Whether an object lacks a key that it needs, or has one that it may not."""
        file, steps = record.file, record.steps
        is_unknown = (self._rule_at(file, (*steps, key), is_key=True) for key in record.value)
        return (file, steps) in self._incomplete or any(rule in (UNKNOWN_KEY, RENAMED_KEY) for rule in is_unknown)

    def lacks(self, record: Value, key: str) -> bool:
        return _ProblemKey(record.file, record.steps, is_key=False, missing_key=key) in self._noted

    def take_unwalked(self) -> list[Unwalked]:
        unwalked, self._unwalked = self._unwalked, []
        return unwalked

    def take_causes(self) -> list[Noted]:
        """What was added since the last time, without that which only follows from something else."""
        fresh, self._fresh = self._fresh, []
        causes = [self._noted[place] for place in fresh if not self._follows_from_another(place)]
        if any(noted.rule.severity is Severity.ERROR for noted in causes):
            return causes
        return [self._noted[place] for place in fresh]  # errors that blame each other must not add up to a pass

    def _rule_at(self, file: str, steps: Steps, is_key: bool) -> KeywordRule | None:
        noted = self._noted.get((file, steps, is_key, None, None))  # type: ignore[call-overload]  # a plain tuple is quicker
        return noted.rule if noted else None

    def _follows_from_another(self, place: _ProblemKey) -> bool:
        precedence = self._noted[place].rule.precedence
        if precedence is Precedence.FORBIDDEN_KEY:
            return False
        if self._undecided and self._is_undecided(place):
            return True
        file, steps = place.file, place.steps
        key_depths = range(len(steps) if place.is_key else len(steps) + 1)
        if any(self._rule_at(file, steps[:depth], is_key=True) in (UNKNOWN_KEY, RENAMED_KEY) for depth in key_depths):
            return True
        value_depths = range(len(steps) if place.missing_key is None else len(steps) + 1)
        for depth in value_depths:
            outer = self._rule_at(file, steps[:depth], is_key=False)
            if outer is WRONG_TYPE or (outer is DUPLICATE_ITEM and precedence is Precedence.IDENTITY):
                return True
        return False

    def _is_undecided(self, place: _ProblemKey) -> bool:
        for depth, key in enumerate((*place.steps, place.missing_key)):
            undecided = self._undecided.get((place.file, place.steps[:depth]))
            if undecided and key in undecided.keys and key not in undecided.selectors:
                return True
        return False
