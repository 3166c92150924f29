"""`check --fix` and `check --diff`."""

from typer import Exit

from validator.changes import fixing
from validator.changes.fixing import Repair
from validator.cli.output import emit_bytes, progress, say
from validator.engine.model.wording import code, count
from validator.project.project import Project
from validator.project.replacing import require_writable
from validator.project.writing import FileChange, LeftAlone, as_only_writer, write_together
from validator.report.patch import patch
from validator.report.summary import place

_MOST_LISTED = 10  # of each file's fixes


def fix_or_show(project: Project, only_shows: bool, output: str | None) -> None:
    """Showing ends the command."""
    project.folders()  # planning would take an overrides folder that is not there for an empty one
    if not only_shows:
        with as_only_writer(project.setup):
            _write(_plan(project), project)
        return
    repairs = _plan(project)
    emit_bytes("".join(patch(repair.before, repair.after) for repair in repairs).encode(), output)
    say(f"{_tally(repairs)} would be made with --fix." if repairs else "Nothing can be fixed safely.")
    raise Exit(1 if repairs or not project.validate(with_hashes=False).report.passes else 0)


def _plan(project: Project) -> list[Repair]:
    with progress("Looking for fixes"):
        return fixing.plan_repairs(project)


def _write(repairs: list[Repair], project: Project) -> None:
    repairs = [repair for repair in repairs if _is_writable(repair.before.path)]
    changes = [FileChange(repair.before.path, before=repair.before.raw, after=repair.after.raw) for repair in repairs]
    try:
        write_together(changes, project.setup)
    except LeftAlone as refusal:
        say(f"{refusal}.")
        repairs = []
    for repair in repairs:
        for at, text in repair.corrections[:_MOST_LISTED]:
            old = at.excerpt.marked if at.excerpt else ""
            is_a_new_key = not old and text.lstrip(", \t\r\n").startswith('"') and ":" in text
            change = f"added {code(text.strip().strip(', '))}" if is_a_new_key else f"{code(old)} is now {code(text)}"
            say(f"{place(at)}: {change}", "Fixed ", "passed")
    say(f"Made {_tally(repairs)}." if repairs else "Nothing was fixed.")


def _is_writable(path: str) -> bool:
    """Under Perforce most files are read-only, and the others can still be fixed."""
    try:
        require_writable(path)
    except LeftAlone as refusal:
        say(f"{refusal}.")
        return False
    return True


def _tally(repairs: list[Repair]) -> str:
    fixes = sum(len(repair.corrections) for repair in repairs)
    return f"{count(fixes, 'fix', 'fixes')} in {count(len(repairs), 'file')}"
