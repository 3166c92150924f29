"""What a rule or a keyword says about one value."""

from collections.abc import Sequence
from typing import NamedTuple

from validator.documents.value import Value
from validator.model.findings import Finding, Fix, Severity
from validator.model.values import is_scalar


class Problem(NamedTuple):
    at: Value
    message: str
    related: Sequence[Value] = ()
    help: str | None = None
    note: str | None = None
    fixes: tuple[Fix, ...] = ()


def to_finding(
    problem: Problem, rule: str, severity: Severity, stage: int | None, spans_files: bool = False
) -> Finding:
    return Finding(
        rule=rule,
        severity=severity,
        stage=stage,
        at=problem.at.locate(),
        message=str(problem.message),
        help=None if problem.help is None else str(problem.help),
        note=None if problem.note is None else str(problem.note),
        related=tuple([other.locate() for other in problem.related]),
        fixes=problem.fixes,
        value=problem.at.value if is_scalar(problem.at.value) else None,
        spans_files=spans_files,
    )
