"""The manual's pages for a rule and for a field."""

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
