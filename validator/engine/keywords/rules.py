"""The rules that keywords report, and which one speaks when several find fault with the same value."""

from enum import IntEnum, auto
from typing import NamedTuple

from validator.engine.model.findings import Severity
from validator.engine.model.manual import EnginePage


class Precedence(IntEnum):
    """The earlier one says more. Checks also run in this order."""

    FORBIDDEN_KEY = auto()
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


class KeywordRule(NamedTuple):
    name: str
    precedence: Precedence
    page: EnginePage | None = None  # none for the standard's rules, whose pages are in explain/engine_rules.toml
    severity: Severity = Severity.ERROR
    spans_files: bool = False  # a file other than the finding's own may be the cause


UNKNOWN_KEY = KeywordRule("unknown-key", Precedence.UNKNOWN_KEY)
WRONG_TYPE = KeywordRule("wrong-type", Precedence.TYPE)
NOT_ALLOWED = KeywordRule("not-allowed", Precedence.CHOICE)
OUT_OF_RANGE = KeywordRule("out-of-range", Precedence.RANGE)
BAD_FORMAT = KeywordRule("bad-format", Precedence.FORMAT)
BAD_COUNT = KeywordRule("bad-count", Precedence.COUNT)
DUPLICATE_ITEM = KeywordRule("duplicate-item", Precedence.REPEAT)
SCHEMA_MISMATCH = KeywordRule("schema-mismatch", Precedence.OTHER_SHAPE)
MISSING_KEY = KeywordRule("missing-key", Precedence.MISSING_KEY)
