"""The sentences that several formats share."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.report import FileRecord, GateResult, Report, SnapshotResult, StageResult, Status
from validator.engine.model.wording import code, count, listed, show

FLOOD = 50  # with more findings than this, text shows only the first few of each rule
_FIRST_OF_EACH = 5
_BRIEF_FLOOD = 10  # for a diff, whose changes already list what the findings are about
_MOST_LACKS = 30
_FINGERPRINT_DIGITS = 32
_WHOLE_FROM = 1000  # below it, a measurement has four significant digits
_ABOUT_A_WARNING = ("warning-added", "warning-changed")
UPCOMING = "Upcoming findings are in stages that were skipped. They count once those stages run, so fix them now too."


def place(at: Location) -> str:
    return f"{at.path}:{at.line}:{at.column}"


def with_help(finding: Finding) -> str:
    if finding.acceptance is not None:
        return f"{finding.message} (accepted{': ' if finding.acceptance else ''}{finding.acceptance})"
    return f"{finding.message}; {finding.help}" if finding.help else finding.message


def tally(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    plurals = {Severity.BREACH: "breaches"}
    words = ", ".join(count(counts[kind], kind.value, plurals.get(kind)) for kind in Severity if counts[kind])
    accepted = sum(finding.acceptance is not None for finding in findings)
    return f"{words} ({accepted:,} accepted)" if accepted else words


def level(finding: Finding) -> str:
    return f"upcoming {finding.severity}" if finding.is_upcoming else finding.severity.value


def urgency(finding: Finding) -> tuple[bool, int, bool]:
    """Sorts what matters most to the front, where a platform's limit spares it."""
    return finding.acceptance is not None, list(Severity).index(finding.severity), finding.is_upcoming


def each_once(findings: Sequence[Finding]) -> list[Finding]:
    """A new or changed warning, and the breach that says so, become one finding: the warning, as a last breach."""
    breaches: dict[Location, list[Finding]] = {}
    for finding in findings:
        if finding.rule in _ABOUT_A_WARNING:
            breaches.setdefault(finding.at, []).append(finding)
    if not breaches:
        return list(findings)
    others, merged = [], []
    for finding in findings:
        if finding.severity is Severity.WARNING and finding.acceptance is None and breaches.get(finding.at):
            breach = breaches[finding.at].pop(0)
            why = "it is new, and not in the snapshot" if breach.rule == "warning-added" else breach.message
            help = "; ".join(filter(None, (finding.help, f"{why} ({code(breach.rule)})", breach.help)))
            merged.append(finding._replace(severity=breach.severity, help=help))
        elif finding.rule not in _ABOUT_A_WARNING:
            others.append(finding)
    return others + merged + [breach for unpaired in breaches.values() for breach in unpaired]


def left_out(number: int, reason: str) -> str:
    return f"{count(number, 'more finding')} left out, because {reason}; `--format concise` lists them all."


def fingerprints(findings: Sequence[Finding]) -> list[str]:
    """They hold no line and no wording, and differ even for two findings of one rule on one subject."""
    seen: Counter[tuple[str, ...]] = Counter()
    marks = []
    for finding in findings:
        key = finding.rule, finding.at.file, finding.at.subject.stored
        seen[key] += 1
        marks.append(hashlib.sha256(ascii((*key, seen[key])).encode()).hexdigest()[:_FINGERPRINT_DIGITS])
    return marks


def caveats(report: Report) -> list[str]:
    """All that a reader must know beside the findings."""
    sentences = [f"Not checked: {gap}" for gap in gaps(report)]
    sentences += [f"OVERRIDE ACTIVE: {override(file)}" for file in report.overrides]
    sentences += [*layers(report), *report.remarks]
    if report.snapshot:
        sentences.append(snapshot_status(report.snapshot))
    return sentences


def override(file: FileRecord) -> str:
    lacks = f", and lacks {listed(file.lacks, most=_MOST_LACKS)}" if file.lacks else ""
    return f"{file.path} replaces {file.name}{lacks}"


def layers(report: Report) -> list[str]:
    """On the mods, and on what was set aside."""
    sentences = [f"Mods, in load order: {', '.join(report.mods)}"] if report.mods else []
    if report.base_findings:
        sentences.append(f"Not shown: {count(report.base_findings, 'finding')} that the data has without any mod.")
    if report.entries_left_out:
        sentences.append(f"Known errors keep {count(report.entries_left_out, 'entry', 'entries')} from some rules.")
    if known := len(report.data_errors) - len(report.new_data_errors):
        sentences.append(boot_would_stop(known))
    return sentences


def boot_would_stop(known_errors: int) -> str:
    return f"`gamedata-boot` reads no snapshot, and would stop on {count(known_errors, 'known error')}."


def fails_ci(report: Report) -> bool:
    return not report.passes or (report.snapshot is not None and report.snapshot.status != "matches")


def snapshot_status(snapshot: SnapshotResult) -> str:
    return {
        "matches": f"The warnings match {snapshot.path}.",
        "differs": f"The warnings differ from {snapshot.path}. To accept that, run `{snapshot.accept_command}`.",
        "missing": f"There is no {snapshot.path}. To create it, run `{snapshot.accept_command}`.",
        "not-compared": f"The warnings were not compared with {snapshot.path}, because there are errors.",
    }[snapshot.status]


def on_errors(halts_boot: bool) -> str:
    return "The game will not boot" if halts_boot else "CI will fail"


def known_errors(report: Report) -> str | None:
    """All in one sentence, since a game may have thousands."""
    rules = Counter(finding.rule for finding in report.findings if finding.is_known_error)
    kinds = listed([f"{total:,} {rule}" for rule, total in rules.most_common()], most=_FIRST_OF_EACH)
    return f"{count(rules.total(), 'known error')} ({kinds}); `--format concise` lists them." if rules else None


def verdict_style(report: Report) -> str:
    if not fails_ci(report):
        return "passed"
    return "error" if report.new_errors else "breach"


def verdict(report: Report) -> str:
    if report.is_plain:
        files, bad = count(len(report.files), "file"), len({finding.at.file for finding in report.findings})
        return f"Not valid: {tally(report.findings)} in {bad:,} of {files}." if bad else f"Valid: {files}."
    if report.is_of_one_translation:
        outcome = "The translation passes" if report.passes else "The translation does not pass"
    elif report.new_errors:
        outcome = on_errors(report.halts_boot and any(not error.is_in_code for error in report.data_errors))
    elif not report.is_trusted:
        outcome = "Not fully checked"
    else:
        outcome = "The game boots" if report.can_boot and not report.base_findings else "No new errors"
        if fails_ci(report):
            outcome += ", but CI would fail if this were shipped" if report.overrides else ", but CI will fail"
    gaps = f"; {count(len(report.not_checked), 'check')} not run" if report.not_checked else ""
    upcoming = f"; {len(report.upcoming):,} more upcoming" if report.upcoming else ""
    return f"{outcome}: {tally(each_once(report.findings)) or 'no findings'}{upcoming}{gaps}."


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


def gaps(report: Report, is_brief: bool = False) -> list[str]:
    """What was not checked. `is_brief` only names the rules that are left out of every run, as for want of a fact."""
    skipped = {stage.number: stage.name for stage in report.stages if stage.status is Status.SKIPPED}
    by_reason: dict[str, list[str]] = {}
    gaps = [gap for gap in report.not_checked if gap.stage not in skipped]
    sound = {stage.number for stage in report.stages if stage.status.lets_others_run}
    whole_rules = (gap for gap in gaps if gap.rule != "schema" and not gap.is_partial and not gap.is_for_an_error)
    routine = {gap for gap in whole_rules if gap.stage in sound}
    is_brief = is_brief and len({gap.reason for gap in routine}) > 1
    for gap in gaps:
        reason = "`check --verbose` says why" if is_brief and gap in routine else gap.reason
        by_reason.setdefault(reason, []).append(gap.rule)
    sentences = [f"{listed(rules)}: {reason}" for reason, rules in by_reason.items()]
    if skipped:
        stages = "the skipped stage" if len(skipped) == 1 else "all of the skipped stages"
        sentences.append(f"{stages}: {listed([*skipped.values()])}")
    return sentences


def thin_out(findings: Sequence[Finding], is_brief: bool = False) -> tuple[list[Finding], list[str]]:
    """In a flood, the first few findings of each rule, and a sentence with the exact count of the rest."""
    flood, first = (_BRIEF_FLOOD, 1) if is_brief else (FLOOD, _FIRST_OF_EACH)
    if len(findings) <= flood:
        return list(findings), []
    by_rule: dict[str, list[int]] = {}
    for index in sorted(range(len(findings)), key=lambda index: findings[index].acceptance is not None):
        by_rule.setdefault(findings[index].rule, []).append(index)
    shown = sorted(index for some in by_rule.values() for index in some[:first])
    floods = {rule: len(some) for rule, some in by_rule.items() if len(some) > first}
    sentences = [f"{total - first:,} more of {rule}, {total:,} in all" for rule, total in floods.items()]
    return [findings[index] for index in shown], sentences


def figure(number: float, unit: str | None = None) -> str:
    if isinstance(number, float):
        number = float(f"{number:.4g}") if abs(number) < _WHOLE_FROM else round(number)
    return show(number, unit)


def margin(gate: GateResult) -> str:
    if gate.is_yes_or_no:
        return "breached" if gate.is_breach else "passed"
    gap = abs(gate.value - gate.limit)
    side = ("over" if gate.bound == "max" else "under") if gate.is_breach else "to spare"
    share = f" ({gap / abs(gate.limit):.0%})" if gate.is_breach and gate.limit else ""
    return f"{figure(gap)} {side}{share}" if gap or gate.is_breach else "at the limit"


def bound(gate: GateResult) -> str:
    return f"{'at most' if gate.bound == 'max' else 'at least'} {figure(gate.limit)}"
