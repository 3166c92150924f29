"""The Python interface (docs/programmers/api.md). It prints nothing, and keeps no path from the current folder.

`open_project` and what it returns are public. `check` and `compare` are for the command line and the language server.
"""

import contextlib
import io
import os
import threading
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from validator.engine.check.run import Validation
from validator.engine.data.document import Unfinished
from validator.engine.keywords.id import is_duplicate
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Finding
from validator.engine.model.similar import hint
from validator.engine.model.values import Id, Json
from validator.engine.model.wording import code, listed
from validator.project.foreign import refuse_foreign_data
from validator.project.project import Project
from validator.project.setup import SETTINGS_FILE, Choices, Setup, find_upwards
from validator.project.snapshot_comparison import SnapshotComparison
from validator.project.trust import answer_for, folder_in_question
from validator.report import summary

if TYPE_CHECKING:
    from validator.features.ci.diff.versions import Version
    from validator.project.session import Session
    from validator.report.diff.model import Diff

__all__ = ["CheckResult", "DiffResult", "GameProject", "PlainChange", "PlainFinding", "ToolError", "open_project"]

PathName = str | os.PathLike[str]
_ONE_CALL_AT_A_TIME = threading.RLock()  # the standard streams and a contract's declarations are the whole process's


class PlainFinding(NamedTuple):
    rule: str
    severity: str
    message: str
    help: str | None
    file: str
    path: str
    pointer: str
    subject: str
    line: int
    column: int
    accepted: bool
    reason: str | None


class CheckResult(NamedTuple):
    passed: bool
    fails_ci: bool
    findings: list[PlainFinding]
    upcoming: list[PlainFinding]
    not_checked: list[str]
    data_hash: str | None


class PlainChange(NamedTuple):
    kind: str
    impact: str
    file: str
    subject: str
    old: Json
    new: Json


class DiffResult(NamedTuple):
    passed: bool
    new_errors: int
    impact: str | None
    changes: list[PlainChange]
    findings: list[PlainFinding]
    not_compared: list[str]


def open_project(
    path: PathName, mods: Iterable[PathName] = (), overrides: PathName | None = None, trust: bool = False
) -> "GameProject":
    """Finds gamedata.toml from `path` upwards. As in that file, `mods` and `overrides` are relative to its folder."""
    from validator.project.session import Session  # noqa: PLC0415  a single check needs none

    if not os.path.exists(path):
        raise ToolError(f"{os.fspath(path)} does not exist")
    root = find_upwards(os.fspath(path), SETTINGS_FILE)
    if root is None:
        raise ToolError(f"there is no {SETTINGS_FILE} in {os.fspath(path)} or above it; `gamedata init` writes one")
    if isinstance(mods, str | os.PathLike):
        raise TypeError("`mods` is a list of folders")
    choices = Choices(
        mods=tuple(os.path.join(root, mod) for mod in mods),
        overrides=None if overrides is None else os.path.join(root, overrides),
    )

    def may_run_python(setup: Setup) -> bool:
        if (folder := folder_in_question(setup)) is None:
            return True
        answer = answer_for(folder)
        return trust if answer is None else answer

    return GameProject(Session(choices, may_run_python, start=root, has_full_paths=True))


class GameProject:
    """Each call reads the files as they are then, and returns values that are the caller's own."""

    def __init__(self, session: "Session") -> None:
        self._session = session
        with self._project() as project:
            project.folders()  # a wrong path should fail here, and not at the first call

    def check(self) -> CheckResult:
        """What `gamedata check` reports."""
        with self._project() as project:
            report = check(project).report
        return CheckResult(
            passed=report.passes,
            fails_ci=summary.fails_ci(report),
            findings=_plain_findings(report.findings),
            upcoming=_plain_findings(report.upcoming),
            not_checked=[f"{gap.rule}: {gap.reason}" for gap in report.not_checked],
            data_hash=report.data_hash,
        )

    def table(self, name: str) -> dict[Id, Json]:
        """The finished entries by id. A table whose ids are local to each file gives them by file, and then by id."""
        with self._project() as project:
            validation = project.validate_without_rules()
            _require_whole_table(name, project, validation)
        table: dict[Id, Json] = {}
        for entry in validation.index.entries(name):
            entries = table.setdefault(entry.key.scope, {}) if entry.key.scope else table
            entries.setdefault(entry.key.id, _copied(entry.record.value))  # a reference finds the first of two, too
        return table

    def diff(self, revision: str) -> DiffResult:
        """What `gamedata diff REVISION` reports."""
        from validator.features.ci.diff.versions import revision_version  # noqa: PLC0415  as in `compare`

        with self._project() as project:
            old = revision_version(revision, project, is_old=True, start=self._session.start)
            diff = compare(project, old, base=revision)
        return DiffResult(
            passed=diff.passes,
            new_errors=diff.new_errors,
            impact=None if diff.impact is None else str(diff.impact),
            changes=[
                PlainChange(
                    one.kind, str(one.impact), one.file, one.stored_name, old=_copied(one.old), new=_copied(one.new)
                )
                for one in diff.changes
            ],
            findings=_plain_findings((*diff.findings, *diff.new_breaches, *diff.warnings_added, *diff.accepted)),
            not_compared=list(diff.not_compared),
        )

    @contextlib.contextmanager
    def _project(self) -> Iterator[Project]:
        # What a contract's Python prints is sent to standard error, and here goes no further.
        with _ONE_CALL_AT_A_TIME, contextlib.redirect_stderr(io.StringIO()):
            yield self._session.project()


def _require_whole_table(name: str, project: Project, validation: Validation) -> None:
    contract, dataset = project.contract, validation.dataset
    if name not in contract.tables:
        raise ToolError(f"there is no table {code(name)}{hint(name, contract.tables)}")
    if contract.tables[name].has_texts:
        raise ToolError(f"{code(name)} is a table of texts, which has no entries")
    manifest = contract.manifest.file if contract.manifest else None
    unread = [file for file in dataset.unread if name in contract.tables_in(file)]
    if manifest and len(dataset.documents) <= 1 and validation.report.new_errors:  # its error hid the other files
        unread = [manifest]
    if unread:
        raise ToolError(f"entries of {code(name)} may be missing, since {listed(unread)} cannot be read; see `check()`")
    for stage in contract.stages:
        for first, later in validation.index.repeats(stage):
            if later.key.table == name and is_duplicate(first, later, contract.tables[name]):
                raise ToolError(f"{code(name)} has two entries with the id {code(later.key.id)}; see `check()`")
    if any(key.table == name and why is Unfinished.NOT_COMBINED for key, why in dataset.unfinished.items()):
        raise ToolError(f"finishing {code(name)} needs the Python in {contract.folder}; open it with `trust=True`")


def _copied(value: Json) -> Json:
    """`copy.deepcopy` would leave two entries sharing what they inherit."""
    if isinstance(value, dict):
        return {key: _copied(member) for key, member in value.items()}
    return [_copied(element) for element in value] if isinstance(value, list) else value


def _plain_findings(findings: Iterable[Finding]) -> list[PlainFinding]:
    return [
        PlainFinding(
            rule=finding.rule,
            severity=finding.severity.value,
            message=finding.message,
            help=finding.help,
            file=finding.at.file,
            path=finding.at.path,
            pointer=finding.at.pointer,
            subject=finding.at.subject.stored,
            line=finding.at.line,
            column=finding.at.column,
            accepted=finding.acceptance is not None,
            reason=finding.acceptance or None,
        )
        for finding in findings
    ]


def check(project: Project, with_hashes: bool = True) -> Validation:
    """The validation, with what the snapshot accepts marked as such."""
    refuse_foreign_data(project)
    validation = project.validate(with_hashes=with_hashes)
    if project.contract.is_plain:
        return validation
    if validation.report.overrides:
        from validator.changes.overrides import with_overrides_explained  # noqa: PLC0415  most checks have none

        validation = with_overrides_explained(project, validation)
    comparison = SnapshotComparison(validation.report, project.snapshot)
    return validation.with_report(
        comparison.previewed(project.setup.choices, expects_one=bool(project.setup.settings.file))
    )


def compare(
    project: Project, old: "Version", new: "Version | None" = None, base: str | None = None, is_parity: bool = False
) -> "Diff":
    """With no `new`, against the working data. `base` is the user's name for `old`, if they named it."""
    # A check should not pay for importing the diff.
    from validator.changes.upgrading import RenamedSubjects  # noqa: PLC0415
    from validator.features.ci.diff import run  # noqa: PLC0415
    from validator.features.ci.diff.acceptances import Acceptances  # noqa: PLC0415
    from validator.features.ci.diff.sides import new_side  # noqa: PLC0415
    from validator.features.ci.diff.versions import working_version  # noqa: PLC0415

    if new is None:
        validation = project.validate(project.read(needs_outside=False), with_hashes=False, looks_ahead=False)
        side = new_side(working_version(project), project, validation)
    else:
        side = new_side(new, project)
    renamed = RenamedSubjects(side.contract, side.documents.values())
    acceptances = Acceptances(project.setup, old, renamed) if base or project.setup.choices.accepted else None
    return run.diff(project, old, side, acceptances, is_parity).diff
