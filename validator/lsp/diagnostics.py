"""A check as an editor shows it: diagnostics, quick fixes, and the verdict in its status bar."""

import os
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypedDict

from lsprotocol import types

from validator import api
from validator.changes.fixing import may_fix_unasked
from validator.engine.formats.json.parser import JsonFormat
from validator.engine.formats.source import SourceFile
from validator.engine.model.edits import Edit, Insert, Remove
from validator.engine.model.errors import ContractError, ContractFault, describe_failure
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import UNTRUSTED, Report
from validator.engine.model.wording import count, printable, show
from validator.lsp.workspace import Places, Workspace
from validator.report import summary

MOST_PER_FILE = 1000  # more would stall an editor
_Status = Literal["passed", "failed", "not-checked"]
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


class EditorVerdict(TypedDict):
    status: _Status
    text: str  # one short sentence, with no text from the user's files
    details: list[str]


class Shown(NamedTuple):
    diagnostic: types.Diagnostic
    finding: Finding | None = None
    source: SourceFile | None = None  # the file that its fixes edit
    has_safe_fix: bool = False  # an editor may apply its first fix unasked


class Diagnosis(NamedTuple):
    by_uri: dict[str, list[Shown]]
    verdict: EditorVerdict | None = None  # none before the first check
    json_files: frozenset[str] = frozenset()  # the paths of the data that was read as JSON
    failure: str | None = None  # why nothing could be checked

    def of(self, uri: str) -> list[types.Diagnostic]:
        return [shown.diagnostic for shown in self.by_uri.get(uri, ())]


def diagnose(workspace: Workspace, before: Diagnosis) -> Diagnosis:
    try:
        project = workspace.session.project()
        with workspace.inputs.checking(project):
            validation = api.check(project, with_hashes=False)
    except Exception as error:
        failure = describe_failure(error)
        verdict = EditorVerdict(status="not-checked", text="Nothing was checked.", details=[printable(failure)])
        return before._replace(by_uri=_failure(workspace, error), verdict=verdict, failure=failure)
    places = Places(workspace)
    read = validation.dataset.sources
    sources = {source.path: source for source in (*read.code_files, *read.text_files, *read.files)}
    by_uri: dict[str, dict[object, Finding]] = {}
    for finding in sorted([*validation.report.findings, *validation.report.upcoming], key=summary.urgency):
        uri, _ = places.file(finding.at.path, finding.at.text)
        # A file with two names is checked under each.
        by_uri.setdefault(uri, {}).setdefault((finding.rule, finding.at.span, finding.message), finding)
    for finding in validation.report.findings:
        if finding.rule == UNTRUSTED:
            for file in workspace.open_data_files():  # none may look as if it passed
                by_uri.setdefault(file, {})[UNTRUSTED] = finding._replace(at=finding.at._replace(path=""))
    json_files = frozenset(path for path, source in sources.items() if isinstance(source.format, JsonFormat))
    diagnosis = Diagnosis(by_uri={}, verdict=_verdict_on(validation.report), json_files=json_files)
    for uri, findings in by_uri.items():
        shown = []
        for finding in list(findings.values())[:MOST_PER_FILE]:
            source, has_safe_fix = sources.get(finding.at.path), may_fix_unasked(finding, project)
            shown.append(Shown(_diagnostic(finding, places), finding, source, has_safe_fix))
        if more := len(findings) - len(shown):
            shown.append(_remark(f"{count(more, 'more finding')} in this file; `gamedata check` counts them"))
        diagnosis.by_uri[uri] = shown
    return diagnosis


def _diagnostic(finding: Finding, places: Places) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(places.of(at), printable(str(at.subject) or at.file))
        for at in finding.related
    ]
    remark = " (upcoming: this counts once the errors in earlier stages are fixed)" if finding.is_upcoming else ""
    return types.Diagnostic(
        range=places.of(finding.at).range,
        message=printable(summary.with_help(finding) + remark),
        severity=_severity(finding),
        code=finding.rule,
        source="gamedata",
        tags=[types.DiagnosticTag.Unnecessary] if finding.is_known_error else None,  # which an editor dims
        related_information=related or None,
    )


def _severity(finding: Finding) -> types.DiagnosticSeverity:
    if finding.is_known_error:
        return types.DiagnosticSeverity.Hint
    if finding.acceptance is not None:
        return types.DiagnosticSeverity.Information
    return types.DiagnosticSeverity.Warning if finding.severity is Severity.WARNING else types.DiagnosticSeverity.Error


def _remark(message: str, at: types.Range = _TOP) -> Shown:
    return Shown(types.Diagnostic(at, printable(message), types.DiagnosticSeverity.Error, source="gamedata"))


def _failure(workspace: Workspace, error: Exception) -> dict[str, list[Shown]]:
    """On the contract's files if we know them, and on each open JSON file, which must not look as if it had passed."""
    uris = workspace.open_data_files()
    on_open_files = {uri: [_remark(f"nothing was checked: {describe_failure(error)}")] for uri in uris}
    if not isinstance(error, ContractError):
        return on_open_files
    on_contract: dict[str, list[Shown]] = {}
    for fault in error.faults:
        if os.path.isfile(path := re.split(r"#| \[", fault.where)[0]):
            on_contract.setdefault(workspace.uri_of(path), []).append(_on_its_line(fault))
    return on_open_files | on_contract


def _on_its_line(fault: ContractFault) -> Shown:
    line = re.search(r"\bline (\d+)", fault.problem)
    start = types.Position(max(int(line[1]) - 1, 0) if line else 0, 0)
    return _remark(f"broken contract: {fault}", types.Range(start, start))


def quick_fixes(shown: list[Shown], selection: types.Range, places: Places) -> Iterator[types.CodeAction]:
    for diagnostic, finding, source, has_safe_fix in shown:
        is_selected = (
            diagnostic.range.start.line <= selection.end.line and selection.start.line <= diagnostic.range.end.line
        )
        if not (is_selected and finding and source):
            continue
        for fix in finding.fixes:
            uri, edits = places.text_edits(source, [fix.edit])
            yield types.CodeAction(
                title=printable(_title_of(fix.edit, edits)),
                kind=types.CodeActionKind.QuickFix,
                diagnostics=[diagnostic],
                is_preferred=has_safe_fix and fix.is_safe,
                edit=types.WorkspaceEdit(changes={uri: edits}),
            )


def _title_of(edit: Edit, as_text: list[types.TextEdit]) -> str:
    if isinstance(edit, Insert):  # without the comma and the line end that come with it
        return f"Add {' '.join(''.join(one.new_text for one in as_text).split()).strip(', ')}"
    if isinstance(edit, Remove):
        return f"Remove {show(edit.steps[-1])}"
    return f"Change to {': '.join(one.new_text for one in as_text)}"  # a key's value may change with it


def _verdict_on(report: Report) -> EditorVerdict:
    fits_snapshot = report.snapshot is None or report.snapshot.status == "matches"
    status: _Status = "passed" if report.passes and fits_snapshot else "failed"
    if not report.is_trusted and not report.new_errors:
        status = "not-checked"
    details = [printable(sentence) for sentence in summary.caveats(report)]
    return EditorVerdict(status=status, text=summary.verdict(report), details=details)
