"""`gamedata accept`."""

from typing import Annotated

from typer import Exit, Option

from validator.cli import options
from validator.cli.opening import open_project, require_trust
from validator.cli.output import progress, say, say_each
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Severity
from validator.engine.model.similar import hint
from validator.engine.model.wording import code, count
from validator.features.ci.gate import MergeCheck, require_sound_setup
from validator.project.commands import REASON_PLACEHOLDER, is_among
from validator.project.outputs import refuse_as_output
from validator.project.project import Project
from validator.project.setup import Choices
from validator.project.snapshot import excuse_every_error
from validator.project.snapshot_comparison import SnapshotComparison
from validator.project.writing import write_together
from validator.report import concise

_MOST_LISTED = 20


@options.choosing("DIR", "--contract", "--mod", "--mods-only", "--fact", "--unity-project", "--snapshot", "--accepted")
def accept(
    choices: Choices,
    reason: Annotated[str, Option(metavar="TEXT", help="Why this is meant. A reviewer reads it beside the change.")],
    base: options.Base = None,
    only: Annotated[
        list[str] | None, Option(metavar="SUBJECT", help="Accept only the findings at this place. May be repeated.")
    ] = None,
    errors: Annotated[
        bool, Option("--errors", help="Also record today's errors as known, so that only new ones fail.")
    ] = False,
    parity: Annotated[
        bool, Option("--parity", help="Also accept every other difference, for `diff --parity`.")
    ] = False,
) -> None:
    """Record that what `ci` fails on is meant.

    Warnings go into the snapshot, and with --base the diff's findings go into the accepted-changes file.
    Exits 1 if `ci` would still fail.
    """
    if reason.strip() in ("", REASON_PLACEHOLDER):
        raise ToolError("give a --reason that says, in your own words, why this is meant")
    if base is None:
        options.refuse({"--parity": parity}, "without --base")
    project = open_project(choices)
    require_trust(project)
    setup, its_contract = project.setup, project.contract
    if errors and its_contract.halts_boot:
        raise ToolError(f"{its_contract.name} does not boot with an error, so none can be accepted; fix them")
    excusing = Project(setup, its_contract, excuses=excuse_every_error) if errors else project
    with progress("Checking"):
        require_sound_setup(project)
        check = MergeCheck(excusing, base, is_accepting=True, is_parity=parity)
    if not check.validation.report.new_errors:
        _record(check, reason, only or [])
    elif errors:
        say("Nothing was accepted: while the manifest has an error, the other files are unknown.")
    else:
        remedy = "" if its_contract.halts_boot else " To accept those too, add --errors."
        say(f"Nothing was accepted: with errors, the warnings of skipped stages are unknown.{remedy}")
    with progress("Checking"):
        after = MergeCheck(Project(setup, its_contract), base, is_accepting=True, is_parity=parity)
    report, _ = after.verdict(after.snapshot)
    standing = [
        found for found in report.findings if found.severity is not Severity.WARNING and found.acceptance is None
    ]
    say_each([*map(concise.line, standing)], "Still fails: ", "error", _MOST_LISTED)
    raise Exit(0 if report.passes else 1)


def _record(check: MergeCheck, reason: str, only: list[str]) -> None:
    comparison = SnapshotComparison(check.validation.report, check.snapshot)
    unaccepted = check.outcome.unaccepted if check.outcome else []
    findings = [*comparison.new_findings, *(one.finding for one in unaccepted)]
    for place in only:
        if not any(is_among(finding.at, [place]) for finding in findings):
            names = (finding.at.subject.standalone(finding.at.file) for finding in findings)
            raise ToolError(f"--only {code(place)}: there is nothing to accept there{hint(place, names)}")
    changes = check.snapshot.change_to(comparison.updated(reason, only))
    chosen = [one for one in unaccepted if is_among(one.finding.at, only)]
    if chosen and check.acceptances:
        commit = check.base.revision.short_commit if check.base and check.base.revision else None
        changes.append(check.acceptances.with_entries([one.entry(reason, commit) for one in chosen]))
    for change in changes:
        refuse_as_output(check.project, change.path, own=change.path)
    write_together(changes, check.project.setup)
    accepted = [finding._replace(help=None, acceptance=None) for finding in findings if is_among(finding.at, only)]
    say_each([*map(concise.line, accepted)], "Accepted: ", "passed", _MOST_LISTED)
    resolved = len(comparison.warnings.resolved) + len(comparison.errors.resolved)
    if resolved and not only:
        say(f"Removed what no longer occurs: {count(resolved, 'finding')}.")
    say(f"Wrote {' and '.join(change.path for change in changes)}." if changes else "There was nothing to accept.")
