"""What `ci` judges, and `accept` therefore records."""

import os

from validator.changes.upgrading import RenamedSubjects
from validator.engine.model.errors import ToolError
from validator.engine.model.report import Report
from validator.engine.model.wording import code
from validator.features.ci.diff.acceptances import Acceptances
from validator.features.ci.diff.run import JudgedDiff, against_base, with_findings_of
from validator.features.ci.diff.versions import Version, base_version, named_version
from validator.project.project import Project
from validator.project.second_opinion import check_schemas
from validator.project.setup import SETTINGS_FILE
from validator.project.snapshot import Snapshot
from validator.project.snapshot_comparison import SnapshotComparison
from validator.report.diff.model import Diff


class MergeCheck:
    def __init__(self, project: Project, base: str | None, is_accepting: bool = False, is_parity: bool = False) -> None:
        """`accept` may also compare with a folder, as `diff` does, and creates the files that it needs."""
        self.project = project
        self.snapshot = project.snapshot
        self.validation = project.validate()
        self._base_name = base
        self.base: Version | None = None
        if base is not None:
            is_folder = is_accepting and os.path.isdir(base)
            self.base = named_version(base, project, is_old=True) if is_folder else base_version(base, project)
        self.acceptances: Acceptances | None = None
        self.outcome: JudgedDiff | None = None
        if self.base:
            renamed = RenamedSubjects(project.contract, self.validation.dataset.documents.values())
            self.acceptances = Acceptances(project.setup, self.base, renamed, may_be_absent=is_accepting)
            self.outcome = against_base(project, self.validation, self.base, self.acceptances, is_parity)

    def verdict(self, snapshot: Snapshot) -> tuple[Report, Diff | None]:
        base = self._base_name if self.outcome and self.outcome.unaccepted else None
        report = SnapshotComparison(self.validation.report, snapshot).judged(self.project.setup.choices, base)
        if self.base:
            report = with_findings_of(self.outcome, report, self.base)
        return report, self.outcome.diff if self.outcome else None


def require_sound_setup(project: Project) -> None:
    """Each command asks once, before its first `MergeCheck`: on a large contract this is most of its time."""
    if (name := project.absent_fact) is not None:
        raise ToolError(
            f"the fact {code(name)} is not given, so CI could pass what boot would reject; "
            f"pass --fact {name}=VALUE or --unity-project DIR, or set it under [facts] in {SETTINGS_FILE}"
        )
    check_schemas(project.contract.schemas.library)
