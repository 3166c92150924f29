"""The verdict, as an editor's status bar shows it."""

from typing import Literal, TypedDict

from validator.engine.model.report import Report
from validator.engine.model.wording import printable
from validator.report import summary


class Verdict(TypedDict):
    status: Literal["passed", "failed", "not-checked"]
    text: str  # one short sentence, with no text from the user's files
    details: list[str]


def verdict_on(report: Report) -> Verdict:
    details = [printable(sentence) for sentence in summary.caveats(report)]
    return Verdict(status=_status(report), text=summary.verdict(report), details=details)


def no_verdict(reason: str) -> Verdict:
    return Verdict(status="not-checked", text="Nothing was checked.", details=[printable(reason)])


def _status(report: Report) -> Literal["passed", "failed", "not-checked"]:
    if not report.is_trusted and not report.new_errors:
        return "not-checked"
    fits_snapshot = report.snapshot is None or report.snapshot.status == "matches"
    return "passed" if report.passes and fits_snapshot else "failed"
