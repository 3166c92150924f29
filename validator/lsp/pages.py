"""The HTML report and diff. The server makes them, so they show unsaved text and run only Python that is trusted."""

from validator.features.ci.diff import run
from validator.features.ci.diff.acceptances import Acceptances
from validator.features.ci.diff.sides import new_side
from validator.features.ci.diff.versions import base_version, working_version
from validator.project.commands import accept_command
from validator.project.project import Project
from validator.project.snapshot_comparison import preview
from validator.report.diff import html as diff_page
from validator.report.html import report as report_page


def report(project: Project) -> bytes:
    return report_page.render(preview(project).report)


def diff(project: Project, base: str) -> bytes:
    """Against the place where the work left `base`, as in `gamedata ci --base`."""
    before = base_version(base, project)
    after = new_side(working_version(project), project, project.validate(with_hashes=False, looks_ahead=False))
    command = accept_command(project.setup.choices, base=base)
    return diff_page.render(run.diff(project, before, after, Acceptances(project.setup, before), command).diff)
