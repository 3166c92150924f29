"""The warning for a key, a word or an id that may be new, but looks like a slip."""

from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.ledger import KeywordRule, Precedence
from validator.engine.model.findings import Severity
from validator.engine.model.manual import EnginePage
from validator.engine.model.similar import did_you_mean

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


def likely_typo(at: Value, message: str, meant: list[str]) -> Problem:
    fixes = tuple(fix for name in meant for fix in at.fixes_to(name, is_safe=False))
    return Problem(at, message, help=did_you_mean(meant), fixes=fixes)
