"""Entries that nothing uses. That can be said only once every stage that might use them has passed."""

from collections.abc import Iterator
from typing import NamedTuple

from validator.contract.contract import Contract
from validator.documents.problem import Problem
from validator.index.index import Index
from validator.model.stages import Stage
from validator.model.wording import code, show


class UsageCheck(NamedTuple):
    rule: str
    table: str
    earlier_stages: list[Stage]  # the others that define the table or refer to it

    def problems(self, index: Index) -> Iterator[Problem]:
        for entry in index.unused(self.table):
            message = f"nothing refers to {show(entry.key.id)} in {code(self.table)}"
            yield Problem(entry.definition, message, help="use it somewhere, or remove it")


def usage_checks(contract: Contract) -> dict[int, list[UsageCheck]]:
    """By the number of the last stage that concerns each table."""
    stages: dict[str, dict[Stage, None]] = {name: {} for name, table in contract.tables.items() if table.must_be_used}
    for kind in contract.files:
        for name in (kind.defines | kind.refers_to) & stages.keys():
            stages[name][kind.stage] = None
    checks: dict[int, list[UsageCheck]] = {}
    for name, (*earlier, last) in stages.items():
        checks.setdefault(last.number, []).append(UsageCheck("unused-id", table=name, earlier_stages=earlier))
    return checks
