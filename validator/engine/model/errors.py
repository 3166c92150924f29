"""Failures of the tool itself, as opposed to findings about the data. They are exit 2."""

from collections.abc import Iterable
from typing import NamedTuple


class ToolError(Exception):
    """The tool cannot do its job: exit 2, with this message and no traceback."""

    @property
    def lines(self) -> list[str]:
        """The message as it is printed. A line break inside a line came from a user's file, and is escaped."""
        return [str(self)]


class ContractFault(NamedTuple):
    where: str  # a file, perhaps with a pointer or a section
    problem: str

    def __str__(self) -> str:
        return f"{self.where}: {self.problem}"


class ContractError(ToolError):
    """The contract is broken, so no verdict on the data could be trusted."""

    def __init__(self, faults: Iterable[ContractFault]) -> None:
        self.faults = list(dict.fromkeys(faults))
        super().__init__("broken contract: " + "; ".join(map(str, self.faults)))

    @property
    def lines(self) -> list[str]:
        if len(self.faults) == 1:
            return [str(self)]
        return [f"broken contract, with {len(self.faults):,} faults:", *(f"  {fault}" for fault in self.faults)]


def broken_contract(where: str, problem: str) -> ContractError:
    return ContractError([ContractFault(where, problem)])


def describe_failure(error: BaseException) -> str:
    """The message for exit 2."""
    if isinstance(error, ToolError):
        return str(error)
    is_failed_allocation = type(error).__name__ == "PanicException" and "null" in str(error)  # in a native library
    if isinstance(error, MemoryError) or is_failed_allocation:
        return "there is not enough memory to check this data; close other programs, or split the largest files"
    if isinstance(error, RecursionError):
        return "the contract's schemas refer to each other in too long a chain"
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = f" in {trace.tb_frame.f_globals.get('__name__')}, line {trace.tb_lineno}" if trace else ""
    return f"a fault in gamedata itself stopped the check ({type(error).__name__}: {error}{place}); please report it"


class Refusal(Exception):
    """Why a change is not made, in words for the user."""


class RuleCrash(ToolError):
    """A rule raised an exception, or gave something that is no finding."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(message)
        self.rule = rule


class Interruption(BaseException):
    """We stopped the rule. No `except Exception` in it may swallow this."""


class ImpossibleKey(BaseException):
    """A rule asked for a key that the schema cannot have, and so would pass anything."""
