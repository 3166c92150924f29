"""Everything that would make `ci` fail on one version of the data."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from validator.engine.model.errors import RuleCrash
from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.report import Report
from validator.engine.model.wording import code
from validator.project.project import Project
from validator.project.snapshot_comparison import SnapshotComparison
from validator.report.number_range import Effect, Obstacle


class Failure(NamedTuple):
    obstacle: Obstacle
    places: tuple[Location, ...] = ()

    @property
    def mark(self) -> Hashable:
        """The same for the same finding at another value."""
        return self.obstacle.effect, self.obstacle.rule, self.obstacle.subject

    @property
    def hides_others(self) -> bool:
        return self.obstacle.effect in (Effect.CRASH, Effect.STOPS_BOOT, Effect.ERROR)


def failures_of(project: Project, report: Report | None = None) -> list[Failure]:
    """The worst first. `report` is the project's own, if it has been validated already."""
    try:
        report = report or project.validate(with_hashes=False, looks_ahead=False).report
    except RuleCrash as error:  # as when a rule divides by the zero that is being tried
        return [Failure(Obstacle(Effect.CRASH, error.rule, subject="", entry=None, message=str(error)))]
    return sorted(_failures_in(report, project), key=lambda failure: list(Effect).index(failure.obstacle.effect))


def _failures_in(report: Report, project: Project) -> Iterator[Failure]:
    comparison = SnapshotComparison(report, project.snapshot)
    for finding in (*report.having(Severity.BREACH), *comparison.new_findings):
        subject = finding.at.subject.standalone(finding.at.file)
        key = finding.at.subject.nearest_entry
        entry = str(key.id) if key else None
        obstacle = Obstacle(_effect_of(finding, report), finding.rule, subject, entry, finding.message)
        yield Failure(obstacle, places=(finding.at, *finding.related))
    if report.new_errors:  # what they hide has not been resolved
        return
    for pairing, gone in (
        (comparison.errors, "the known error on {} is fixed"),
        (comparison.warnings, "the accepted warning on {} goes away"),
        (comparison.blind_spots, "{} can be checked again"),
    ):
        for accepted in pairing.resolved.values():
            subject = accepted.subject or accepted.file or ""
            message = gone.format(code(subject))
            yield Failure(Obstacle(Effect.RESOLVES, accepted.rule, subject, entry=None, message=message))


def _effect_of(finding: Finding, report: Report) -> Effect:
    if finding.severity is Severity.ERROR:
        return Effect.STOPS_BOOT if report.halts_boot and finding.stage != report.texts_stage else Effect.ERROR
    if finding.rule == "check-lost":
        return Effect.UNCHECKED
    return Effect.BREACH if finding.severity is Severity.BREACH else Effect.WARNING
