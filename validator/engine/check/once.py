"""A value that many entries inherit is one mistake, at the one place where it is written."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeVar

from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.model.findings import Finding

AnyRule = TypeVar("AnyRule")


class PlacedFinding(NamedTuple):
    finding: Finding
    places: list[Value]  # each place in the composed data that has the mistake


def once_each(noted: Iterable[tuple[AnyRule, Problem]]) -> list[tuple[AnyRule, Problem, list[Value]]]:
    """Of the problems that one rule has with one written value, only those of one entry: its writer, if it has any."""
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
