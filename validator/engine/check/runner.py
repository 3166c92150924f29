"""Runs a contract's rules and gates."""

import math
import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial

from validator.engine.check.game import Game
from validator.engine.check.progress import Progress, RuleResult
from validator.engine.contract.plugins import describe_crash
from validator.engine.contract.rule import Measurement, Number, Rule
from validator.engine.data.problem import PlacedFinding, Problem, once_each, to_finding
from validator.engine.data.value import Value
from validator.engine.model.errors import ImpossibleKey, Interruption, RuleCrash, broken_contract
from validator.engine.model.report import GateResult
from validator.engine.model.stages import Stage
from validator.engine.model.wording import code, count, listed, show

_LARGEST_INT64 = 2**63 - 1  # the readers of a report can hold no larger integer


def run_rule(progress: Progress, stage: Stage, rule: Rule, new_game: Callable[..., Game] = Game) -> RuleResult | None:
    """None if it cannot get past a known error, or past an entry whose parent is outside the data."""
    folder, flaws = progress.contract.folder, progress.flaws
    if not (flaws or progress.dataset.unfinished or rule.optional_keys):
        return run_once(rule, stage.number, new_game(progress, stage, rule, None), folder)

    from validator.engine.check.watching import Stopped, Watcher  # noqa: PLC0415  most boots never pay for it

    def attempt(rule: Rule, watcher: Watcher) -> RuleResult:
        return run_once(rule, stage.number, new_game(progress, stage, rule, watcher), folder)

    watcher = Watcher(progress.dataset, progress.index, flaws, rule.optional_keys)
    result = watcher.run(partial(attempt, rule, watcher))
    if isinstance(result, Stopped):
        cause = "a known error" if result.is_for_an_error else "an entry whose parent is outside the data"
        progress.skip(rule.name, f"it cannot get past {cause}", stage, is_for_an_error=True)
        return None
    if flaws:
        flaws.note_left_out(rule.name, watcher.left_out)
    if flaws and (watcher.left_out or watcher.lacks_the_unread):
        from validator.engine.check.probing import probe  # noqa: PLC0415  boot excuses nothing

        result, missed = probe(progress, rule, attempt, watcher, result)
        if missed:
            flaws.note_missed(rule.name, progress.at_contract, missed)
    causes = {"has a known error": watcher.left_out, "may come from outside the data": watcher.lacking}
    for cause, records in causes.items():
        if records:
            reason = f"in {count(len(records), 'entry', 'entries')}, something that it reads {cause}"
            progress.skip(rule.name, reason, stage, is_partial=True)
    return result


def run_rules(
    progress: Progress,
    stage: Stage,
    rules: Iterable[Rule],
    run: Callable[[Progress, Stage, Rule], RuleResult | None] = run_rule,
) -> None:
    """What they find counts only once all have run, so that each sees the same entries."""
    batches = []
    for rule in rules:
        if absent := [code(name) for name in rule.facts if name not in progress.facts]:
            facts = f"the fact {absent[0]} was" if len(absent) == 1 else f"the facts {listed(absent)} were"
            progress.skip(rule.name, f"{facts} not given", stage)
        elif result := run(progress, stage, rule):
            found, measurements = result
            batches.append(found)
            progress.gates += measurements
            if rule.bound and not measurements:
                progress.skip(rule.name, "there was nothing to measure", stage)
    for batch in batches:
        progress.add_placed(batch)


def run_once(rule: Rule, stage: int, game: Game, contract_folder: str) -> RuleResult:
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
    is_breach = value > limit if rule.bound == "max" else value < limit
    at = measured.at
    return GateResult(rule.name, at.file, at.subject, _plain(value), _plain(limit), rule.bound, rule.unit, is_breach)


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
