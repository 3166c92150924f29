"""Makes a `pattern` mean in jsonschema-rs what it does in JavaScript, and stops one that backtracks without end."""

import re
from collections.abc import Callable, Iterable

import jsonschema_rs

from validator.engine.model.errors import ContractError, broken_contract
from validator.engine.model.values import Json
from validator.engine.model.wording import code, show

BACKTRACK_LIMIT = 100_000  # steps for one value: about a millisecond, and far more than a sound pattern takes
_TOKEN = re.compile(r"\\.|.", re.S)
_KNOWN_LETTERS = "bBcdDfknpPrsStuvwWx"
_WORD = "[0-9A-Za-z_]"  # Rust's word boundaries also count letters such as é
_BOUNDARIES = {
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\B": f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))",
}
_ANCHORS = {r"\A": "^", r"\z": "$", r"\Z": "$"}

Test = Callable[[Json], bool]


def for_rust(pattern: str) -> str:
    """From JavaScript's dialect, which JSON Schema prescribes.

    Raises ValueError for an escape that is only a letter in JavaScript, and something else in other dialects.
    """
    if "\\" not in pattern:
        return pattern
    tokens, is_in_class = [], False
    for token in _TOKEN.findall(pattern):
        letter = token[1:]
        if letter.isalpha() and letter not in _KNOWN_LETTERS:
            remedy = f"write {code(_ANCHORS[token])}" if token in _ANCHORS else "spell out what it should match"
            raise ValueError(
                f"the pattern {code(pattern)} has {code(token)}, which JSON Schema does not know; {remedy}"
            )
        if token in ("[", "]"):
            is_in_class = token == "["
        if letter in ("<", ">"):  # word boundaries in Rust
            token = letter
        elif not is_in_class:
            token = _BOUNDARIES.get(token, token)
        tokens.append(token)
    return "".join(tokens)


class Watchdog:
    """Stops at the first pattern that backtracks without end.

    jsonschema-rs gives up on such a match, but then takes it for "no match" and tries the next value: slow, and under
    `not` or `patternProperties` a silent pass. Patterns with no look-around or back-reference take linear time, and
    need none of this.
    """

    def __init__(self, where: str, key_patterns: Iterable[str]) -> None:
        self.where = where
        self.key_patterns = list(key_patterns)
        self.runaway: ContractError | None = None
        self._matchers: dict[str, jsonschema_rs.Validator] = {}

    def keyword(self) -> type:
        """Takes the place of `pattern`."""
        watchdog = self

        class Pattern:
            def __init__(self, _parent: Json, pattern: str, _path: Json) -> None:
                self.pattern = pattern

            def validate(self, instance: Json) -> None:
                if isinstance(instance, str) and not watchdog.matches(self.pattern, instance):
                    raise ValueError("no match")

        return Pattern

    def matches(self, pattern: str, text: str) -> bool:
        if self.runaway:
            return False
        if pattern not in self._matchers:
            options = jsonschema_rs.FancyRegexOptions(BACKTRACK_LIMIT)
            self._matchers[pattern] = jsonschema_rs.validator_for({"pattern": pattern}, pattern_options=options)
        error = next(self._matchers[pattern].iter_errors(text), None)
        if error and isinstance(error.kind, jsonschema_rs.ValidationErrorKind.BacktrackLimitExceeded):
            remedy = "rewrite it without nested repeats, or without look-around and back-references"
            problem = f"the pattern {code(pattern)} backtracks without end on {show(text)}; {remedy}"
            self.runaway = broken_contract(self.where, problem)
        return error is None

    def guard(self, test: Test) -> Test:
        def guarded(value: Json) -> bool:
            self.runaway = None
            if self.key_patterns:
                for key in _keys_in(value):
                    for pattern in self.key_patterns:
                        self.matches(pattern, key)
            is_valid = not self.runaway and test(value)
            if self.runaway:
                raise self.runaway
            return is_valid

        return guarded


def _keys_in(value: Json) -> set[str]:
    keys: set[str] = set()
    pending = [value]
    while pending:
        if isinstance(value := pending.pop(), dict):
            keys.update(value)
            pending += value.values()
        elif isinstance(value, list):
            pending += value
    return keys
