from typing import NamedTuple

from validator.model.findings import Severity


class ManualPage(NamedTuple):
    name: str
    severity: Severity
    group: str  # such as "Files", or a contract's stage
    finds: str
    why: str  # what goes wrong in the game
    setup: str = ""  # what both examples share
    bad: str = ""
    good: str = ""
