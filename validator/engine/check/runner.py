"""Runs one of a contract's rules or gates."""

import math
import sys
from fractions import Fraction

from validator.engine.check.game import Game
from validator.engine.contract.plugins import describe_crash
from validator.engine.contract.rule import Measurement, Number, Rule
from validator.engine.data.problem import PlacedFinding, Problem, once_each, to_finding
from validator.engine.data.value import Value
from validator.engine.model.errors import ImpossibleKey, Interruption, RuleCrash, broken_contract
from validator.engine.model.report import GateResult
from validator.engine.model.wording import code, show

_LARGEST_INT64 = 2**63 - 1  # the readers of a report can hold no larger integer

RuleResult = tuple[list[PlacedFinding], list[GateResult]]


def run_rule(rule: Rule, stage: int, game: Game, contract_folder: str) -> RuleResult:
    problems, results = [], []
    expected = Measurement if rule.bound else Problem
    try:
        for found in rule.check(game):
            if not isinstance(found, expected) or not isinstance(found.at, Value):
                raise TypeError(f"it must yield {expected.__name__}s, each at a value from the data")
            if isinstance(found, Measurement):
                results.append(_judge(rule, found))
                if not results[-1].is_breach:
                    continue
                found = _breach(found, results[-1])
            assert isinstance(found, Problem)
            problems.append((rule, found))
        findings = [
            PlacedFinding(to_finding(problem, rule.name, rule.severity, stage, spans_files=True), places)
            for _, problem, places in once_each(problems)
        ]
    except (KeyboardInterrupt, MemoryError, Interruption):
        raise
    except ImpossibleKey as error:
        raise broken_contract(f"the rule {code(rule.name)}", str(error)) from None
    except BaseException as error:  # even `sys.exit(0)` must not look like a pass
        cause = describe_crash(error, contract_folder)
        raise RuleCrash(rule.name, f"the rule {code(rule.name)} crashed: {cause}") from None
    return findings, results


def _judge(rule: Rule, measured: Measurement) -> GateResult:
    assert rule.bound
    value, limit = _exact(measured.value), _exact(measured.limit)
    return GateResult(
        rule=rule.name,
        file=measured.at.file,
        subject=measured.at.subject,
        value=_plain(value),
        limit=_plain(limit),
        bound=rule.bound,
        unit=rule.unit,
        is_breach=value > limit if rule.bound == "max" else value < limit,
    )


def _exact(number: Number | Value) -> int | Fraction:
    if isinstance(number, Value):
        number = number.value
    if isinstance(number, int):
        return number
    if isinstance(number, float):
        if not math.isfinite(number):
            raise ValueError("a measurement and its limit must be finite")
        return Fraction(repr(number))
    if not isinstance(number, Fraction):
        raise TypeError("a measurement and its limit must be numbers")
    return number


def _plain(number: int | Fraction) -> float:
    if number.denominator == 1 and abs(number.numerator) <= _LARGEST_INT64:
        return number.numerator
    largest = Fraction(sys.float_info.max)
    return float(max(min(Fraction(number), largest), -largest))


def _breach(measured: Measurement, result: GateResult) -> Problem:
    side = "above" if result.bound == "max" else "below"
    default = f"this measures {show(result.value, result.unit)}, {side} the limit of {show(result.limit, result.unit)}"
    related = [*measured.related, measured.limit] if isinstance(measured.limit, Value) else measured.related
    return Problem(measured.at, measured.message or default, related=related, help=measured.help)
