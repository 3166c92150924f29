"""What a contract's Python declares: rules, which yield problems, gates, which yield measurements, and combiners."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeVar

from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.model.findings import Severity

Number = int | float | Fraction
Function = TypeVar("Function", bound=Callable[[Value, Value], object])


class Measurement(NamedTuple):
    at: Value
    value: Number
    limit: Number | Value
    message: str | None = None  # shown only for a breach
    help: str | None = None
    related: Sequence[Value] = ()


class Rule(NamedTuple):
    name: str
    stage: str
    severity: Severity
    check: Callable[[Any], Iterable[Problem] | Iterable[Measurement]]
    facts: tuple[str, ...]
    bound: Literal["min", "max"] | None = None  # only a gate has one
    unit: str | None = None
    optional_keys: frozenset[str] = frozenset()  # those that it asks for with `get` or `in`


class Combiner(NamedTuple):
    table: str
    function: Callable[[Value, Value], object] | None  # none while the contract's Python is not trusted


# Every rule, as it is declared. A module's own names would not show one that a later function of its name replaced.
declarations: list[Rule | Combiner] = []


def rule(
    *, stage: str, severity: Severity = Severity.ERROR, facts: Sequence[str] = ()
) -> Callable[[Callable[[Any], Iterable[Problem]]], Rule]:
    """Declares a rule. It is named after its function, and is not checked unless all its `facts` are given."""
    return lambda check: _declare(check, stage, Severity(severity), facts)


def gate(
    *, stage: str, bound: Literal["min", "max"] = "max", unit: str | None = None, facts: Sequence[str] = ()
) -> Callable[[Callable[[Any], Iterable[Measurement]]], Rule]:
    """Declares a gate: a measurement above a `max` limit, or below a `min` one, is a breach."""
    if bound not in ("min", "max"):
        raise ValueError('bound must be "min" or "max"')
    return lambda check: _declare(check, stage, Severity.BREACH, facts, bound=bound, unit=unit)


def combine(*, table: str) -> Callable[[Function], Function]:
    """Declares how an entry of a table is made from its parent, or from an earlier layer's, and its own record.

    The function takes the earlier and the later `Value`, and returns a dict. A `Value` in that keeps its origin.
    """

    def declare(function: Function) -> Function:
        declarations.append(Combiner(table, function))
        return function

    return declare


def _declare(check: Callable[[Any], Any], stage: str, severity: Severity, facts: Sequence[str], **of_gate: Any) -> Rule:
    name = check.__name__.replace("_", "-")
    declared = Rule(name, stage=stage, severity=severity, check=check, facts=tuple(facts), **of_gate)
    declarations.append(declared)
    return declared
