"""What a rule or a keyword says about one value, and the finding that it becomes."""

import math
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from validator.engine.data.value import Value
from validator.engine.model.findings import Finding, Fix, Location, Severity
from validator.engine.model.text import Span
from validator.engine.model.values import Json, is_scalar

AnyRule = TypeVar("AnyRule")


class Problem(NamedTuple):
    at: Value
    message: str
    related: Sequence[Value] = ()
    help: str | None = None
    note: str | None = None
    fixes: tuple[Fix, ...] = ()
    value: str | float | Fraction | None = None  # how bad it is, for the snapshot; by default, the value at `at`
    part: Span | None = None  # of a text: the stretch of it that is meant


def to_finding(
    problem: Problem, rule: str, severity: Severity, stage: int | None, spans_files: bool = False
) -> Finding:
    return Finding(
        rule=rule,
        severity=severity,
        stage=stage,
        at=problem.at.locate(problem.part),
        message=str(problem.message),
        help=None if problem.help is None else str(problem.help),
        note=_note_of(problem),
        related=tuple(map(_locate_related, problem.related)),
        fixes=problem.fixes,
        value=_figure_of(problem),
        spans_files=spans_files,
    )


def _note_of(problem: Problem) -> str | None:
    note, document = None if problem.note is None else str(problem.note), problem.at.document
    if not document.is_composed or not is_scalar(problem.at.value) or document.origin_of(problem.at.steps).is_exact:
        return note
    return f"The game works {problem.at} out from what is marked here. {note or ''}".rstrip()


def _locate_related(value: Value) -> Location:
    """Thousands of findings may point to one limit."""
    known, place = value.document.related_locations, (value.steps, value.is_key)
    if place not in known:
        known[place] = value.locate()
    return known[place]


def _figure_of(problem: Problem) -> Json:
    figure = problem.value
    if figure is None and problem.part:
        return problem.at.value[problem.part.start : problem.part.end]
    if figure is None:
        return problem.at.value if is_scalar(problem.at.value) else None
    if isinstance(figure, Fraction):
        return float(figure)
    if not isinstance(figure, str | int | float) or (isinstance(figure, float) and not math.isfinite(figure)):
        raise TypeError("the `value` of a Problem must be text or a finite number")
    return figure


class PlacedFinding(NamedTuple):
    finding: Finding
    places: list[Value]  # each place in the composed data that has the mistake


def once_each(noted: Iterable[tuple[AnyRule, Problem]]) -> list[tuple[AnyRule, Problem, list[Value]]]:
    """A value that many entries inherit is one mistake. It is told for one of them: its writer, if that has it too."""
    groups: dict[Hashable, list[tuple[AnyRule, Problem]]] = {}
    for number, (rule, problem) in enumerate(noted):
        at = problem.at
        if not at.document.is_composed:
            groups[number] = [(rule, problem)]
        else:
            document, steps, _ = at.document.origin_of(at.steps)
            groups.setdefault((id(rule), document, steps, at.is_key, problem.part), []).append((rule, problem))
    kept = []
    for group in groups.values():
        places = [problem.at for _, problem in group]
        if len(group) > 1:
            written = places[0].origin.subject
            chosen = next((at for at in places if at.subject == written), places[0])
            group = [
                (rule, problem)
                for rule, problem in group
                if problem.at.file == chosen.file and problem.at.steps == chosen.steps
            ]
        kept += [(rule, problem, places) for rule, problem in group]
    return kept
