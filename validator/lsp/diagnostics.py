"""Findings as diagnostics and quick fixes."""

import os
import re
from pathlib import Path

from lsprotocol import types

from validator.lsp.workspace import Places, Workspace
from validator.model.errors import ContractError, describe_failure
from validator.model.findings import Finding, Severity
from validator.model.wording import count, printable
from validator.render import summary
from validator.snapshot.comparison import preview

MOST_PER_FILE = 1000
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))

Found = dict[str, list[tuple[types.Diagnostic, Finding | None]]]


def diagnose(workspace: Workspace) -> tuple[Found, str | None]:
    """By URI; and the reason if nothing could be checked."""
    try:
        project = workspace.session.project()
        report = preview(project, with_hashes=False)
    except Exception as error:
        return _failure(workspace, error), describe_failure(error)
    places = Places(workspace, project)
    by_path: dict[str, list[Finding]] = {}
    for finding in sorted(report.findings, key=summary.urgency):
        by_path.setdefault(finding.at.path, []).append(finding)
    found: Found = {}
    for findings in by_path.values():
        listed = found.setdefault(places.of(findings[0].at).uri, [])
        listed += [(_diagnostic(finding, places), finding) for finding in findings[:MOST_PER_FILE]]
        if more := len(findings) - len(listed):
            listed.append((_remark(f"{count(more, 'more finding')} in this file; `gamedata check` counts them"), None))
    return found, None


def _diagnostic(finding: Finding, places: Places) -> types.Diagnostic:
    severity = (
        types.DiagnosticSeverity.Warning if finding.severity is Severity.WARNING else types.DiagnosticSeverity.Error
    )
    related = [
        types.DiagnosticRelatedInformation(places.of(at), printable(at.subject or at.file)) for at in finding.related
    ]
    return types.Diagnostic(
        range=places.of(finding.at).range,
        message=printable(summary.with_help(finding)),
        severity=severity if finding.acceptance is None else types.DiagnosticSeverity.Information,
        code=finding.rule,
        source="gamedata",
        related_information=related or None,
    )


def _remark(message: str, at: types.Range = _TOP) -> types.Diagnostic:
    return types.Diagnostic(at, printable(message), types.DiagnosticSeverity.Error, source="gamedata")


def _failure(workspace: Workspace, error: Exception) -> Found:
    """On the contract's file if we know it, and on each open JSON file, which must not look as if it had passed."""
    message = describe_failure(error)
    uris = [uri for uri, _ in workspace.open.values() if uri.endswith(".json")]
    found: Found = {uri: [(_remark(f"nothing was checked: {message}"), None)] for uri in uris}
    if isinstance(error, ContractError) and os.path.isfile(path := re.split(r"#| \[", error.where)[0]):
        uri = workspace.open.get(os.path.realpath(path), (Path(os.path.abspath(path)).as_uri(),))[0]
        line = re.search(r"\bline (\d+)", message)
        start = types.Position(max(int(line[1]) - 1, 0) if line else 0, 0)
        found[uri] = [(_remark(message, types.Range(start, start)), None)]
    return found


def quick_fixes(found: Found, uri: str, selection: types.Range) -> list[types.CodeAction]:
    return [
        types.CodeAction(
            title=f"Change to {printable(fix.text)}",
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[diagnostic],
            is_preferred=fix.is_safe,
            edit=types.WorkspaceEdit(changes={uri: [types.TextEdit(diagnostic.range, fix.text)]}),
        )
        for diagnostic, finding in found.get(uri, ())
        if finding
        and diagnostic.range.start.line <= selection.end.line
        and selection.start.line <= diagnostic.range.end.line
        for fix in finding.fixes
    ]
