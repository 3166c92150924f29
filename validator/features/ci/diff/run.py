"""Compares two versions of the data, and puts together all that the diff says."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from validator.changes.comparison import compare
from validator.engine.check.run import Validation
from validator.engine.contract.contract import Contract, version_name
from validator.engine.model.report import UNTRUSTED, NotChecked, Report
from validator.engine.model.wording import count
from validator.features.ci.diff.acceptances import Acceptable, Acceptances
from validator.features.ci.diff.changes import describe, users_of, wire_changes
from validator.features.ci.diff.findings import gate_moves, new_breaches, warnings_only_in
from validator.features.ci.diff.other_files import compare_other_files
from validator.features.ci.diff.rules import WAIVED_BY_A_NEW_VERSION, Judge, wire_tables_of
from validator.features.ci.diff.saves import SaveBreaks, save_breaks
from validator.features.ci.diff.sides import Side, compare_texts, new_side, old_side
from validator.features.ci.diff.versions import Version, working_version
from validator.project.commands import accept_command
from validator.project.project import Project
from validator.report.diff.model import Diff, Rename
from validator.report.diff.words import headline
from validator.report.summary import place


class JudgedDiff(NamedTuple):
    diff: Diff
    unaccepted: list[Acceptable]  # the breaches that stand


def diff(
    project: Project,
    before: Version,
    new: Side,
    acceptances: Acceptances | None,
    accept_command: str | None = None,
    is_parity: bool = False,
) -> JudgedDiff:
    # Today's rules measure the old data too, but only its own contract knows for sure what its ids were.
    today = old_side(before, project.contract, new)
    readings = [today]
    if before.own_contract and not _say_the_same(before.own_contract, project.contract):
        readings.insert(0, old_side(before, before.own_contract, new))
    return between(project, readings, new, acceptances, accept_command, is_parity)


def between(
    project: Project,
    readings: list[Side],
    new: Side,
    acceptances: Acceptances | None,
    accept_command: str | None = None,
    is_parity: bool = False,
) -> JudgedDiff:
    """`readings` are the old side: under its own contract, and then, if that is another, under today's."""
    old, today = readings[0], readings[-1]
    before = old.version
    comparison = compare(old, new)
    breaks = save_breaks(readings, new)
    renames = comparison.renames
    differences = comparison.differences
    texts = compare_texts(readings, new)
    judge = Judge(old, new, accept_command)
    is_complete = not (old.unread or new.unread or breaks.gaps or before.contract_problem)
    affects_saves = bool(breaks.lost_entries or breaks.changed_values)
    found = [
        *judge.save_findings(breaks, renames),
        *judge.version_findings(affects_saves or not is_complete),
        *judge.wire_order_findings(),
    ]
    if is_parity:
        others = compare_other_files(old, new)
        differences = differences + others.differences
        found += judge.parity_findings(differences, [*others.opaque, *texts.files_outside])
    judged = [(one, acceptances.reason_for(one) if acceptances else None) for one in found]
    if judge.version_step > 0:
        judged = [(one, reason) for one, reason in judged if one.finding.rule not in WAIVED_BY_A_NEW_VERSION]
    standing = [one for one, reason in judged if reason is None]
    stale = list(acceptances.stale(is_parity)) if acceptances and is_complete else []
    untrusted = [finding for finding in new.report.findings if finding.rule == UNTRUSTED]
    changes = describe(differences, breaks, old, new)
    wire_orders = wire_tables_of(old), wire_tables_of(new)
    result = Diff(
        old_name=old.name,
        new_name=new.name,
        version_name=version_name(project.contract.manifest),
        old_version=old.config_version,
        new_version=new.config_version,
        changes=tuple(changes),
        users=cache(partial(users_of, changes, old, new)),
        renames=tuple(Rename(table=gone.table, old=gone.id, new=came.id) for gone, came in renames.items()),
        wire=tuple(wire_changes(old, new)),
        wire_tables_changed=None not in wire_orders and wire_orders[0] != wire_orders[1],
        affects_saves=affects_saves,
        is_all_new=old.is_empty,
        gates=tuple(gate_moves(today, new)),
        texts=tuple(texts.changes),
        stale=tuple(texts.stale),
        warnings_added=warnings_only_in(new, today),
        warnings_resolved=warnings_only_in(today, new),
        findings=(*(one.finding for one in standing), *stale, *untrusted),
        accepted=tuple(one.finding._replace(acceptance=reason) for one, reason in judged if reason is not None),
        new_breaches=new_breaches(today, new),
        not_compared=(*_not_compared(old, today, new, breaks), *texts.gaps),
        is_complete=is_complete and not texts.gaps,
        new_errors=len(new.report.new_errors),
        halts_boot=new.contract.halts_boot and not new.report.can_boot,
        remarks=(before.remark,) if before.remark else (),
    )
    return JudgedDiff(result, unaccepted=standing)


def of_change(project: Project, before: Validation, changed: Project, after: Validation) -> Diff:
    """For a command that changes the data, and has validated it both ways already."""
    old = Side(Version("before", project.folders()), project.contract, before, is_old=True)
    new = Side(Version("now", changed.folders()), project.contract, after, is_old=False)
    command = accept_command(project.setup.choices, base="HEAD")
    return between(changed, [old], new, acceptances=None, accept_command=command).diff


def against_base(
    project: Project,
    validation: Validation,
    base: Version,
    acceptances: Acceptances,
    accept_command: str,
    is_parity: bool,
) -> JudgedDiff | None:
    """None if the working data has errors, which would make any comparison a guess."""
    if validation.report.new_data_errors:
        return None
    new = new_side(working_version(project), project, validation)
    return diff(project, base, new, acceptances, accept_command, is_parity)


def with_findings_of(outcome: JudgedDiff | None, report: Report, base: Version) -> Report:
    """For `ci`: the report of the working data, with the diff's findings added."""
    if outcome is None:
        gap = NotChecked("diff", f"the data has errors, so it was not compared with {base.name}", stage=None)
        return report._replace(not_checked=(*report.not_checked, gap))
    result = outcome.diff
    name = f"{base.name}, which has no data" if result.is_all_new else base.name
    return report._replace(
        findings=(*report.findings, *(found for found in result.findings if found.rule != UNTRUSTED)),
        not_checked=(*report.not_checked, *(NotChecked("diff", reason, stage=None) for reason in result.not_compared)),
        remarks=(*report.remarks, *result.remarks, f"Against {name}: {headline(result)}"),
    )


def _say_the_same(old: Contract, new: Contract) -> bool:
    def essentials(contract: Contract) -> object:
        files = [(kind.pattern, kind.schema.written) for kind in contract.files]
        schemas = list(contract.schemas.library.files.values())
        return files, schemas, contract.tables, contract.format, contract.manifest, dict(contract.texts)

    return essentials(old) == essentials(new)


def _not_compared(old: Side, today: Side, new: Side, breaks: SaveBreaks) -> Iterator[str]:
    for gap in breaks.gaps:
        if gap.file not in old.unread and gap.file not in new.unread:
            yield f"any ids and stored values in {gap.what}, because {gap.cause}"
    for side, checked in ((old, today), (new, new)):
        yield from (f"{name}, because in {side.name} {cause}" for name, cause in side.unread.items())
        if errors := checked.report.new_data_errors:
            first = f"{place(errors[0].at)}: {errors[0].message}"
            yield f"some gates and warnings, because {side.name} has {count(len(errors), 'error')} ({first})"
