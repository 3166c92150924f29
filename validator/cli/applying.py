"""How every command that changes the data ends: validate, write all or nothing, and say what changed."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Annotated, Any, NoReturn

from typer import Exit, Option

from validator.changes.drafts.draft import Draft
from validator.changes.drafts.files import Refusals
from validator.changes.key_renaming import KeyRenaming
from validator.changes.trial import Rewrite, as_check_reports, errors_gained, try_out
from validator.cli import options
from validator.cli.opening import open_project, require_trust
from validator.cli.output import emit_bytes, emit_page, printing, progress, say, say_each
from validator.engine.check.run import Validation
from validator.engine.formats.source import SourceFile
from validator.engine.model.errors import Refusal, describe_failure
from validator.engine.model.findings import Finding
from validator.engine.model.report import Report
from validator.engine.model.wording import count, listed
from validator.features.ci.diff.run import of_change
from validator.project.project import Project
from validator.project.setup import Choices
from validator.project.writing import as_only_writer, write_together
from validator.report import summary
from validator.report.diff import outline
from validator.report.diff import text as diff_text
from validator.report.diff.model import Diff
from validator.report.patch import patch
from validator.report.snippet import add_findings

_MOST_LISTED = 10
_MOST_REASONS = 30
# Given the new errors and the validation that found them, says in each where the change that caused it came from.
Reword = Callable[[list[Finding], Validation], list[Finding]]


def changing_data(fill: Callable[..., Reword | None]) -> Callable[..., None]:
    """Makes a command of a function that puts changes into the draft which is its first parameter.

    The command takes the function's other parameters, and the options that all such commands share.
    """

    def command(
        choices: Choices,
        force: Annotated[bool, Option("--force", help="Write even if that gives a new error.")] = False,
        diff: Annotated[bool, Option("--diff", help="Show the patch and the verdict, and change nothing.")] = False,
        overrides: Annotated[
            str | None,
            Option(metavar="DIR", help="Change the overrides here. Each starts as a copy of the whole file."),
        ] = None,
        mods_only: Annotated[bool, Option("--mods-only", help="Change only the last mod's files.")] = False,
        **arguments: Any,
    ) -> None:
        project = open_project(choices._replace(overrides=overrides, mods_only=mods_only))
        require_trust(project)
        with nullcontext() if diff else as_only_writer(project.setup):
            _change_data(project.with_files({}), partial(fill, **arguments), is_forced=force, only_shows=diff)

    choices, *shared, _arguments = options.parameters_of(command)
    _draft, *own = options.parameters_of(fill)
    whole = options.declared(command, like=fill, parameters=[choices, *own, *shared])
    return options.choosing("--data", "--contract", "--mod", "--fact")(whole)


def _change_data(
    project: Project, fill: Callable[[Draft], Reword | None], is_forced: bool, only_shows: bool
) -> NoReturn:
    try:
        with progress("Checking"):
            draft = Draft(project, project.validate(with_hashes=False))
            reword = fill(draft)
            rewrites = draft.rewrites()
            trial = try_out(project, draft.validation, rewrites, draft.new_names) if rewrites else None
        if trial and not (trial.new_errors or is_forced) and (misses := draft.misses(trial.validation)):
            names = listed(list(dict.fromkeys(map(draft.name_of, misses))), most=3)
            raise Refusal(f"a mod or a parent would still decide {names}; `gamedata show` says which")
    except Refusal as refusal:
        say_each(refusal.reasons if isinstance(refusal, Refusals) else [], "error: ", "error", _MOST_REASONS)
        say(f"{refusal}.", "Nothing was changed: ", "error")
        raise Exit(1) from None
    if draft.key_renaming:
        _rename_key(project, draft.key_renaming, is_forced, only_shows)
    if trial is None:
        if not only_shows:
            for action in draft.afterwards:
                action(draft.validation)
        say_each(list(draft.remarks))
        say("Nothing was changed: the data is like that already.")
        raise Exit(0)
    errors = reword(trial.new_errors, trial.validation) if reword else trial.new_errors
    is_refused = bool(errors) and not is_forced
    if is_refused and not only_shows:
        _show_errors(errors, is_refused)
        raise Exit(1)
    diff = of_change(project, draft.validation, trial.project, trial.validation, draft.new_keys)
    report = as_check_reports(trial.validation, trial.project)
    if only_shows:
        _show_patch(rewrites, errors)
        say_each(list(draft.remarks))
        say_each(outline.gates(diff).lines(), "Gate ")
        say_each([f"{one.rule}: {one.message}" for one in diff.new_breaches], "New breach: ")
        say_each(outline.warnings(diff).lines(), "Warning: ")
        _say_verdict(diff, report, lead="With this change: ")
        raise Exit(1 if is_refused else 0)
    errors = [error for error in errors if error.rule != "removed-in-use"]  # the diff shows those
    write_together([rewrite.change for rewrite in rewrites], project.setup)
    try:
        for action in draft.afterwards:
            action(trial.validation)
        emit_page(partial(diff_text.render, diff))
        if errors:
            _show_errors(errors, is_refused)
    except Exception as error:  # a script that took this for "nothing was written" would make the change twice
        say(describe_failure(error), "The change was made, but then: ", "warning")
    say_each(list(draft.remarks))
    _say_where(rewrites)
    _say_verdict(diff, report)
    raise Exit(0)


def _rename_key(project: Project, renaming: KeyRenaming, is_forced: bool, only_shows: bool) -> NoReturn:
    """No value changes, so there is no diff to show; and no verdict, as the rules may still read the old key."""
    errors = errors_gained(project, renaming.project, renaming.old, renaming.new)
    is_refused = bool(errors) and not is_forced
    if only_shows:
        _show_patch(renaming.rewrites, errors)
    elif errors:
        _show_errors(errors, is_refused)
    if not (only_shows or is_refused):
        write_together([rewrite.change for rewrite in renaming.rewrites], project.setup)
        _say_where(renaming.rewrites)
        say("The rules were not run. Run `gamedata check` next.")
    for remark in renaming.remarks:
        say(remark)
    raise Exit(1 if is_refused else 0)


def _show_patch(rewrites: list[Rewrite], errors: list[Finding]) -> None:
    emit_bytes("".join(map(_patch_of, rewrites)).encode())
    say_each([f"{summary.place(error.at)}: {summary.with_help(error)}" for error in errors], "New error: ", "error")


def _say_verdict(diff: Diff, report: Report, lead: str = "") -> None:
    """As `check` ends."""
    if diff.findings:
        say("If its base has the old data, `ci --base` will fail on this change until it is accepted.")
    if report.snapshot:
        say(summary.snapshot_status(report.snapshot))
    say("", lead + summary.verdict(report), summary.verdict_style(report))


def _patch_of(rewrite: Rewrite) -> str:
    """A new file is shown as added whole, and one that goes as removed whole."""
    like = rewrite.after or rewrite.before
    assert like
    before, after = (
        SourceFile(like.name, rewrite.path, like.format, b"") if one is None else one
        for one in (rewrite.before, rewrite.after)
    )
    return patch(before, after)


def _say_where(rewrites: list[Rewrite]) -> None:
    by_verb: dict[str, list[str]] = {}
    for path, before, after in rewrites:
        by_verb.setdefault("Made " if before is None else "Removed " if after is None else "Changed ", []).append(path)
    for verb, paths in by_verb.items():
        say(f"{listed(paths, most=_MOST_LISTED)}.", verb, "passed")


def _show_errors(errors: list[Finding], is_refused: bool) -> None:
    total = count(len(errors), "new error")
    closing = f"Nothing was changed, because that would give {total}. --force changes it anyway."
    with printing() as page:
        add_findings(page, [error._replace(is_upcoming=False) for error in errors])
        page.paragraph("", closing if is_refused else f"The data now has {total}.", "error")
