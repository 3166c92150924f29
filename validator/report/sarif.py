"""`--format sarif`: SARIF 2.1.0, within GitHub code scanning's limits."""

import re
from urllib.parse import quote

from validator import __version__
from validator.engine.contract.contract import Contract
from validator.engine.model.findings import Finding, Location, Severity
from validator.engine.model.manual import ManualPage
from validator.engine.model.report import Report
from validator.engine.model.values import Json
from validator.engine.model.wording import count, printable, shorten
from validator.report import summary
from validator.report.encode import to_json
from validator.report.manual.pages import manual
from validator.report.manual.rendering import as_markdown, as_text

MOST_RESULTS = 25_000
_LONGEST_DESCRIPTION = 1024
_LEVELS = {Severity.ERROR: "error", Severity.BREACH: "error", Severity.WARNING: "warning"}


def render(report: Report, contract: Contract) -> bytes:
    pages = manual(contract)
    findings = summary.each_once(report.findings)
    by_mark = dict(zip(summary.fingerprints(findings), findings, strict=True))
    # GitHub would open an alert for an accepted finding even if it were marked as suppressed.
    marks = [mark for mark, finding in by_mark.items() if finding.acceptance is None]
    marks.sort(key=lambda mark: summary.urgency(by_mark[mark]))
    indexes = {name: index for index, name in enumerate(pages)}
    notes = summary.caveats(report)
    if accepted := len(findings) - len(marks):
        notes.append(f"Left out: {count(accepted, 'accepted finding')}.")
    if len(marks) > MOST_RESULTS:
        notes.append(summary.left_out(len(marks) - MOST_RESULTS, f"a SARIF run holds {MOST_RESULTS:,} results"))
    run = {
        "tool": {"driver": {"name": "gamedata", "version": __version__, "rules": list(map(_rule, pages.values()))}},
        "columnKind": "unicodeCodePoints",
        "invocations": [
            {
                "executionSuccessful": True,
                "toolExecutionNotifications": [{"level": "warning", "message": _message(note)} for note in notes],
            }
        ],
        "results": [_result(by_mark[mark], mark, indexes) for mark in marks[:MOST_RESULTS]],
    }
    return to_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _rule(page: ManualPage) -> Json:
    return {
        "id": page.name,
        "shortDescription": {"text": shorten(page.finds, _LONGEST_DESCRIPTION)},
        "fullDescription": {"text": shorten(f"{page.finds} {page.why}".strip(), _LONGEST_DESCRIPTION)},
        "help": {"text": as_text(page).plain(), "markdown": as_markdown(page)},
        "defaultConfiguration": {"level": _LEVELS[page.severity]},
    }


def _result(finding: Finding, fingerprint: str, rule_indexes: dict[str, int]) -> Json:
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_indexes[finding.rule],
        "level": _LEVELS[finding.severity],
        "message": _message(summary.with_help(finding)),
        "locations": [_location(finding.at)],
        "relatedLocations": [{"id": id, **_location(at)} for id, at in enumerate(finding.related, 1)],
        "partialFingerprints": {"gamedata/v1": fingerprint, "primaryLocationLineHash": f"{fingerprint}:1"},
    }


def _location(at: Location) -> Json:
    region = {"startLine": at.line, "startColumn": at.column, "endColumn": max(at.end_column, at.column + 1)}
    uri = quote(at.path, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _message(text: str) -> Json:
    """Even in a plain message, `[a](b)` is a link and `{0}` a placeholder."""
    text = printable(text)
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    if re.search(r"\{\d+\}", text):
        text = text.replace("{", "{{").replace("}", "}}")
    return {"text": text}
