"""`gamedata merge`."""

import os

from typer import Exit

from validator.changes.trial import Rewrite, with_rewrites
from validator.cli import options
from validator.cli.opening import open_project, require_trust
from validator.cli.output import printing, progress
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.wording import count, listed
from validator.features.merge.resolving import Resolution, resolve_all
from validator.features.merge.unmerged import unmerged_files
from validator.project.git.repository import Repository
from validator.project.project import Project, no_excuses
from validator.project.setup import Choices, file_identity, find_upwards
from validator.project.writing import FileChange, as_only_writer, write_together
from validator.report.page import Page, Styled
from validator.report.snippet import add_findings


@options.choosing("DIR", "--contract", "--mod", "--fact", "--snapshot", "--accepted")
def merge(choices: Choices) -> None:
    """Finish a git merge, by entry and field.

    Run it after git stops on a conflict. It stages what it resolves, and exits 1 if anything is left to you.
    """
    project = open_project(choices)
    require_trust(project)
    repository = _repository_of(project)
    with as_only_writer(project.setup), progress("Merging"):
        resolutions = resolve_all(unmerged_files(repository), project)
        changed = [one for one in resolutions if one.content is not None]
        changes = [FileChange(one.file.path, before=one.before, after=one.content) for one in changed]
        write_together(changes, project.setup)
        errors = _errors_after(project, resolutions)
        if not errors:
            _stage(repository, [one.file.name for one in changed if not one.left])
    left = sum(bool(one.left) for one in resolutions)
    with printing() as page:
        for one in resolutions:
            _add_resolution(page, one)
        add_findings(page, errors)
        page.paragraph("", _closing(resolutions, len(errors), left), "error" if errors or left else "passed")
    raise Exit(1 if errors or left else 0)


def _repository_of(project: Project) -> Repository:
    for folder in (project.setup.data_folder, *project.mod_folders):  # a modder's repository does not hold the game
        if root := find_upwards(folder, ".git"):
            return Repository(root)
    raise ToolError(f"{project.setup.data_folder} is in no git repository, so there is no merge to finish")


def _stage(repository: Repository, names: list[str]) -> None:
    if not names:
        return
    done = repository.run(
        "add", "--pathspec-from-file=-", "--pathspec-file-nul", input=b"\0".join(map(os.fsencode, names))
    )
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise ToolError(f"git could not stage what was merged ({complaint}); `git add` {listed(names)} yourself")


def _errors_after(project: Project, resolutions: list[Resolution]) -> list[Finding]:
    """A file that is left to people has its markers, and that is no news."""
    settled = [Rewrite(one.file.path, one.settled, one.settled) for one in resolutions if one.settled]
    unsettled = {file_identity(one.file.path) for one in resolutions if one.left}
    is_snapshot_open = file_identity(project.setup.snapshot_file) in unsettled
    supposed = with_rewrites(project, settled, no_excuses if is_snapshot_open else None)
    report = supposed.validate(with_hashes=False).report
    errors = [*report.new_errors, *(found for found in report.upcoming if found.severity is Severity.ERROR)]
    return [error for error in errors if file_identity(error.at.path) not in unsettled]


def _add_resolution(page: Page, one: Resolution) -> None:
    if one.is_done_by_hand:
        page.paragraph(Styled("Left alone ", "dim"), f"{one.file.path}: it is resolved by hand; `git add` it", hang=2)
    elif not one.left:
        page.paragraph(Styled("Merged ", "passed"), one.file.path, hang=2)
    else:
        marked = "; all else in it is merged, and only this is marked" if one.content else ""
        page.paragraph(Styled("Left to you ", "error"), f"{one.file.path}{marked}:", hang=2)
    for conflict in one.left:
        page.paragraph("  ", conflict, hang=4)


def _closing(resolutions: list[Resolution], errors: int, left: int) -> str:
    if not resolutions:
        but = f"; but the data has {count(errors, 'error')}" if errors else ""
        return f"Git has not stopped on any conflict, so there is nothing to merge{but}."
    if errors:
        return (
            f"The merged data has {count(errors, 'error')}, so nothing was staged. Fix that, and `git add` the files."
        )
    if left:
        return f"What is merged is staged. Resolve {count(left, 'file')} more, and `git add` them."
    return "What is merged is staged, and the data has no new errors. Run `gamedata ci`, and commit."
