from collections.abc import Hashable, Iterator

from validator.diff.changes import Changes
from validator.diff.judgement import Judgement
from validator.diff.renames import likely_renames
from validator.diff.sides import Side, working_side
from validator.model.diff import Diff, GateMove, Rename
from validator.model.findings import Finding, Severity
from validator.model.report import NotChecked, Report
from validator.model.wording import count
from validator.render.diff.words import headline
from validator.render.summary import place


def diff(old: Side, new: Side, accepted_file: str | None, is_parity: bool) -> Diff:
    old.follow_renamed_files(new)
    changes = Changes(old, new)
    renames = likely_renames(changes.comparer.gone, changes.comparer.came)
    judgement = Judgement(changes, renames, is_parity)
    findings, accepted = judgement.findings(accepted_file)
    return Diff(
        old_name=old.name,
        new_name=new.name,
        old_version=old.version,
        new_version=new.version,
        changes=tuple(changes.described),
        renames=tuple(Rename(before[0], before[2], after[2]) for before, after in renames.items()),
        wire=tuple(changes.wire),
        wire_tables_changed=None not in (old.wire_tables, new.wire_tables) and old.wire_tables != new.wire_tables,
        loses_saved_ids=bool(changes.lost_ids),
        is_all_new=old.is_empty,
        gates=tuple(sorted(_gate_moves(old, new), key=lambda move: -move.new.closeness)),
        warnings_added=_warnings_only_in(new, old),
        warnings_resolved=_warnings_only_in(old, new),
        findings=tuple(findings),
        accepted=tuple(accepted),
        not_compared=tuple(_not_compared(changes)),
        is_complete=judgement.is_complete,
        new_errors=len(new.report.having(Severity.ERROR)),
    )


def _name(rule: str, file: str, subject: str) -> Hashable:
    """An entry that is named by its id is the same entry in whichever file it is."""
    return rule, subject, "" if "[" in subject and "[#" not in subject else file


def _gate_moves(old: Side, new: Side) -> Iterator[GateMove]:
    before = {} if old.is_empty else {_name(gate.rule, gate.file, gate.subject): gate for gate in old.report.gates}
    for gate in new.report.gates:
        earlier = before.get(_name(gate.rule, gate.file, gate.subject))
        if (earlier.value, earlier.limit) != (gate.value, gate.limit) if earlier else gate.is_breach:
            yield GateMove(earlier, gate)


def _warnings_only_in(side: Side, other: Side) -> tuple[Finding, ...]:
    if side.is_empty:
        return ()
    others = [] if other.is_empty else other.report.having(Severity.WARNING)
    known = {_name(found.rule, found.at.file, found.at.subject) for found in others}
    unchecked = set() if other.is_empty else {gap.rule for gap in other.report.not_checked}
    warnings = (found for found in side.report.having(Severity.WARNING) if found.rule not in unchecked)
    return tuple(found for found in warnings if _name(found.rule, found.at.file, found.at.subject) not in known)


def _not_compared(changes: Changes) -> Iterator[str]:
    for value in changes.unknown_to_contract:
        where = f"{value.file} {value.subject}".strip()
        yield f"any ids and stored values in {where} of {changes.old.name}, which today's contract does not describe"
    for side in (changes.old, changes.new):
        yield from (f"{name}, because in {side.name} {cause}" for name, cause in side.unread.items())
        if not side.is_empty and (errors := side.report.having(Severity.ERROR)):
            first = f"{place(errors[0].at)}: {errors[0].message}"
            yield f"some gates and warnings, because {side.name} has {count(len(errors), 'error')} ({first})"


def against_base(report: Report, base: Side, accepted_file: str | None) -> tuple[Report, Diff | None]:
    """For `ci`: the report of the working data, with the diff's findings added."""
    if not report.can_boot:
        gap = NotChecked("diff", f"the data has errors, so it was not compared with {base.name}", None)
        return report._replace(not_checked=(*report.not_checked, gap)), None
    working = working_side(base.project)
    working.dataset, working.report = base.project.dataset, report
    result = diff(base, working, accepted_file, is_parity=False)
    gaps = tuple(NotChecked("diff", reason, None) for reason in result.not_compared)
    return report._replace(
        findings=(*report.findings, *result.findings),
        not_checked=(*report.not_checked, *gaps),
        remarks=(f"Against {base.name}{', which has no data' * result.is_all_new}: {headline(result)}",),
    ), result
