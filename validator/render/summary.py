"""The sentences that several formats share."""

from collections import Counter
from collections.abc import Sequence

from validator.model.findings import Finding, Location, Severity
from validator.model.report import Report, StageResult, Status
from validator.model.wording import count, listed

FLOOD = 50
_FIRST_OF_EACH = 5


def place(at: Location) -> str:
    return f"{at.path}:{at.line}:{at.column}"


def with_help(finding: Finding) -> str:
    return f"{finding.message}; {finding.help}" if finding.help else finding.message


def tally(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    plurals = {Severity.BREACH: "breaches"}
    return ", ".join(count(counts[kind], kind.value, plurals.get(kind)) for kind in Severity if counts[kind])


def verdict(report: Report) -> str:
    if not report.can_boot:
        outcome = "The game will not boot"
    else:
        outcome = "The game boots" if report.passes else "The game boots, but CI will fail"
    gaps = f"; {count(len(report.not_checked), 'check')} not run" if report.not_checked else ""
    return f"{outcome}: {tally(report.findings) or 'no findings'}{gaps}."


def contract_name(report: Report) -> str:
    return f"{report.contract} ({report.contract_path or 'bundled'})"


def stage_details(report: Report) -> list[tuple[StageResult, str]]:
    by_stage: dict[int | None, list[Finding]] = {}
    for finding in report.findings:
        by_stage.setdefault(finding.stage, []).append(finding)
    return [
        (stage, f"blocked by {listed(stage.blocked_by)}")
        if stage.status is Status.SKIPPED
        else (stage, tally(by_stage.get(stage.number, [])))
        for stage in report.stages
    ]


def gaps(report: Report) -> list[str]:
    """What was not checked, with the skipped stages in one sentence."""
    skipped = {stage.number: stage.name for stage in report.stages if stage.status is Status.SKIPPED}
    by_reason: dict[str, list[str]] = {}
    for gap in report.not_checked:
        if gap.stage not in skipped:
            by_reason.setdefault(gap.reason, []).append(gap.rule)
    sentences = [f"{listed(rules)}: {reason}" for reason, rules in by_reason.items()]
    if skipped:
        sentences.append(
            f"all of the skipped {'stage' if len(skipped) == 1 else 'stages'}: {listed([*skipped.values()])}"
        )
    return sentences


def thin_out(findings: Sequence[Finding]) -> tuple[list[Finding], list[str]]:
    """In a flood, the first few findings of each rule, and a sentence with the exact count of the rest."""
    if len(findings) <= FLOOD:
        return list(findings), []
    seen: Counter[str] = Counter()
    shown = []
    for finding in findings:
        seen[finding.rule] += 1
        if seen[finding.rule] <= _FIRST_OF_EACH:
            shown.append(finding)
    floods = {rule: total for rule, total in seen.items() if total > _FIRST_OF_EACH}
    return shown, [f"{total - _FIRST_OF_EACH:,} more of {rule}, {total:,} in all" for rule, total in floods.items()]
