"""Compares two versions of the data, and puts together all that the diff says."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from validator.changes.comparison import compare
from validator.engine.check.run import Validation
from validator.engine.contract.contract import version_name
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Finding
from validator.engine.model.report import UNTRUSTED, NotChecked, Report
from validator.engine.model.wording import count
from validator.features.ci.diff.acceptances import Acceptable, Acceptances
from validator.features.ci.diff.changes import describe, users_of, wire_changes
from validator.features.ci.diff.findings import gate_moves, new_breaches, warnings_only_in
from validator.features.ci.diff.gaps import uncombined_gaps
from validator.features.ci.diff.other_files import compare_other_files
from validator.features.ci.diff.renames import RenamedData, Renames
from validator.features.ci.diff.rules import WAIVED_BY_A_NEW_VERSION, Judge, wire_tables_of
from validator.features.ci.diff.saves import SaveBreaks, save_breaks
from validator.features.ci.diff.sides import Side, compare_texts, new_side, old_readings, with_todays_keys
from validator.features.ci.diff.versions import Version, revision_version, working_version
from validator.project.commands import accept_command, place_names
from validator.project.project import Project
from validator.report.diff.model import Diff, Rename
from validator.report.diff.words import impact_in_words
from validator.report.summary import fails_ci, place


class JudgedDiff(NamedTuple):
    diff: Diff
    unaccepted: list[Acceptable]  # the breaches that stand


def diff(
    project: Project, before: Version, new: Side, acceptances: Acceptances | None, is_parity: bool = False
) -> JudgedDiff:
    return between(project, old_readings(before, new), new, acceptances, is_parity)


def between(
    project: Project,
    readings: list[Side],
    new: Side,
    acceptances: Acceptances | None,
    is_parity: bool = False,
    is_edit: bool = False,
    known_renames: Renames | None = None,
) -> JudgedDiff:
    """`readings` are the old side: under its own contract, and then, if that is another, under the new side's."""
    old = readings[0]
    before = old.version
    comparable = with_todays_keys(readings)
    comparison = compare(comparable, new)
    composed_breaks = save_breaks(readings, new)
    breaks = _with_those_without_mods(composed_breaks, project, readings, new)
    if is_edit and (breaks.lost_entries or breaks.changed_values) and (committed := _since_last_commit(project, new)):
        breaks, composed_breaks = breaks.also_in(committed), composed_breaks.also_in(committed)
    known = known_renames or {}
    taken = {*known, *known.values()}
    guessed = {gone: came for gone, came in comparison.renames.items() if taken.isdisjoint((gone, came))}
    renames = guessed | known
    differences = comparison.differences
    texts = compare_texts(readings, new)
    judge = Judge(old, new)
    is_complete = not breaks.gaps and not any(
        side.unread or side.uncombined or side.version.contract_problem for side in (old, new)
    )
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
    found = _with_how_to_accept(found, project, before, new.version, is_parity)
    judged = [(one, acceptances.reason_for(one) if acceptances else None) for one in found]
    if judge.version_step > 0:
        judged = [(one, reason) for one, reason in judged if one.finding.rule not in WAIVED_BY_A_NEW_VERSION]
    standing = [one for one, reason in judged if reason is None]
    stale = list(acceptances.stale(is_parity)) if acceptances and is_complete else []
    untrusted = [finding for finding in new.report.findings if finding.rule == UNTRUSTED]
    changes = describe(
        differences, RenamedData(renames, set(known), comparable.index, new.index), composed_breaks, comparable, new
    )
    wire_orders = wire_tables_of(old), wire_tables_of(new)
    result = Diff(
        old_name=old.name,
        new_name=new.name,
        version_name=version_name(new.contract.manifest),
        old_version=old.config_version,
        new_version=new.config_version,
        changes=tuple(changes),
        users=cache(partial(users_of, changes, comparable, new)),
        renames=tuple(Rename(table=gone.table, old=gone.id, new=came.id) for gone, came in guessed.items()),
        wire=tuple(wire_changes(old, new)),
        wire_tables_changed=None not in wire_orders and wire_orders[0] != wire_orders[1],
        affects_saves=affects_saves,
        is_all_new=old.is_empty,
        gates=tuple(gate_moves(old, new, known)),
        texts=tuple(texts.changes),
        stale=tuple(texts.stale),
        warnings_added=warnings_only_in(new, old, known),
        warnings_resolved=warnings_only_in(old, new, known),
        findings=(*(one.finding for one in standing), *stale, *untrusted),
        accepted=tuple(one.finding._replace(acceptance=reason) for one, reason in judged if reason is not None),
        new_breaches=new_breaches(old, new, known),
        not_compared=(*dict.fromkeys(_not_compared(old, new, breaks)), *texts.gaps),
        is_complete=is_complete and not texts.gaps,
        new_errors=len(new.report.new_errors),
        known_errors=len(new.report.data_errors) - len(new.report.new_data_errors),
        fails_ci=fails_ci(new.report),
        halts_boot=new.contract.halts_boot and not new.report.can_boot,
        remarks=(before.remark,) if before.remark else (),
    )
    return JudgedDiff(result, unaccepted=standing)


def _with_those_without_mods(breaks: SaveBreaks, project: Project, readings: list[Side], new: Side) -> SaveBreaks:
    """A player may have none of the mods."""
    if (readings[0].sources.mods or new.sources.mods) and not project.setup.is_mods_only:
        return breaks.joined(save_breaks([side.without_mods() for side in readings], new.without_mods()))
    return breaks


def _since_last_commit(project: Project, new: Side) -> SaveBreaks | None:
    """No save holds what was never committed. None where git cannot tell what was."""
    try:
        readings = old_readings(revision_version("HEAD", project, is_old=True), new)
        breaks = _with_those_without_mods(save_breaks(readings, new), project, readings, new)
    except ToolError:
        return None
    return None if breaks.gaps or readings[0].is_empty or readings[0].version.contract_problem else breaks


def _with_how_to_accept(
    found: list[Acceptable], project: Project, old: Version, new: Version, is_parity: bool
) -> list[Acceptable]:
    name_of = place_names(one.finding.at for one in found)
    choices = project.setup.choices._replace(data=new.argument or project.setup.choices.data)

    def with_it(finding: Finding) -> Finding:
        how = ", with a reason, in the `accepted` file"
        if old.argument and new.revision is None:  # `accept` judges only what is on disk
            how = f" with `{accept_command(choices, old.argument, is_parity, only=name_of(finding.at))}`"
        return finding._replace(help=f"{finding.help}; or accept it{how}")

    return [one._replace(finding=with_it(one.finding)) for one in found]


def of_change(project: Project, before: Validation, changed: Project, after: Validation, renames: Renames) -> Diff:
    """For a command that changes the data, and has validated it both ways already."""
    old = Side(Version("before", project.folders(), argument="HEAD"), project.contract, before, is_old=True)
    new = new_side(Version("now", changed.folders()), changed, after)
    return between(changed, [old], new, acceptances=None, is_edit=True, known_renames=renames).diff


def against_base(
    project: Project, validation: Validation, base: Version, acceptances: Acceptances, is_parity: bool
) -> JudgedDiff | None:
    """None if the working data has errors, which would make any comparison a guess."""
    if validation.report.new_data_errors:
        return None
    new = Side(working_version(project), project.contract, validation, is_old=False)  # `ci` holds the snapshot to it
    return diff(project, base, new, acceptances, is_parity=is_parity)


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
        remarks=(*report.remarks, *result.remarks, f"Against {name}: {impact_in_words(result)}"),
    )


def _not_compared(old: Side, new: Side, breaks: SaveBreaks) -> Iterator[str]:
    for gap in breaks.gaps:
        if gap.subject is None and gap.file not in old.unread and gap.file not in new.unread:
            yield f"any ids and stored values in {gap.what}, because {gap.cause}"
    yield from (f"{gap.what}, because {gap.cause}" for gap in uncombined_gaps(old, new))
    for side in (old, new):
        yield from (f"{name}, because in {side.name} {cause}" for name, cause in side.unread.items())
        yield from side.not_run
        if errors := side.report.new_data_errors:
            first = f"{place(errors[0].at)}: {errors[0].message}"
            yield f"some gates and warnings, because {side.name} has {count(len(errors), 'error')} ({first})"
