"""A rule's manual page, and what the engine's own pages are made from."""

from typing import NamedTuple

from validator.engine.model.findings import Severity


class ManualPage(NamedTuple):
    name: str
    severity: Severity
    group: str  # such as "Files", or a contract's stage
    finds: str
    why: str  # what goes wrong in the game
    setup: str = ""  # what both examples share
    bad: str = ""
    good: str = ""


class FieldPage(NamedTuple):
    file: str  # the contract's name or glob
    path: str
    description: str
    facts: dict[str, str]  # by label
    rules: list[ManualPage]


class KeywordSummary(NamedTuple):
    name: str
    example: str
    types: tuple[str, ...]
    says: str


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
