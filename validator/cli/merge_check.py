"""What `ci` judges, and `accept` therefore records."""

from typing import NamedTuple

from validator.cli.progress import progress
from validator.cli.second_opinion import check_schemas
from validator.diff.acceptances import Acceptances
from validator.diff.run import Outcome, against_base, with_findings_of
from validator.diff.versions import base_version
from validator.model.diff import Diff
from validator.model.errors import ToolError
from validator.model.report import Report
from validator.model.wording import code
from validator.project.commands import suggested
from validator.project.project import Project
from validator.project.settings import SETTINGS_FILE
from validator.snapshot.comparison import Comparison, update_command
from validator.snapshot.file import Snapshot


class Verdict(NamedTuple):
    report: Report
    diff: Diff | None


class MergeCheck:
    def __init__(self, project: Project, base: str | None) -> None:
        self.project = project
        self.snapshot = Snapshot(project.setup.snapshot_file)
        _require_facts(project)
        check_schemas(project.contract.schemas.library)
        self.base = None if base is None else base_version(base, project)
        with progress("Checking"):
            self.validation = project.validate()
        self.acceptances: Acceptances | None = None
        self.outcome: Outcome | None = None
        if base is not None and self.base:
            self.acceptances = Acceptances(project.setup, self.base)
            command = suggested("accept", "--base", base, "--reason", "WHY", like=project.setup.choices)
            with progress("Comparing"):
                self.outcome = against_base(project, self.validation, self.base, self.acceptances, command)

    def verdict(self, snapshot: Snapshot) -> Verdict:
        report = Comparison(self.validation.report, snapshot).judged(update_command(self.project))
        if self.base:
            report = with_findings_of(self.outcome, report, self.base)
        return Verdict(report, self.outcome.diff if self.outcome else None)


def _require_facts(project: Project) -> None:
    for name, fact in project.contract.facts.items():
        if not fact.is_optional and name not in project.facts:
            raise ToolError(
                f"the fact {code(name)} is not given, so CI could pass what boot would reject; "
                f"pass --fact {name}=VALUE or --unity-project DIR, or set it under [facts] in {SETTINGS_FILE}"
            )
