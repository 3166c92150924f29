"""`--format screen`: the game's fatal-config screen, and the lines for its debug menu and its log."""

from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import Report, Status
from validator.engine.model.wording import count, listed, printable, shorten
from validator.report import concise, summary
from validator.report.boot_log import stamp_lines

COLUMNS, LINES = 80, 40
# These share the screen's lines out, so that the first error and the way out always fit.
_MOST_OVERRIDES = 3
_LINES_FOR_OVERRIDES = 10
_LINES_FOR_STAGES = 4
_LONGEST = 230
_LONGEST_SUBJECT = 120
_LONGEST_FAILURE = 1200


def render(report: Report) -> bytes:
    outcome = "the game boots" if report.is_trusted else "no error was found, but the rules were not run"
    return (screen(report) or f"No fatal-config screen: {outcome}.\n{debug_line(report)}").encode() + b"\n"


def screen(report: Report) -> str | None:
    errors = report.data_errors
    if not errors:
        return None
    head = [f"The game cannot start: its data has {count(len(errors), 'error')}.", "", *_overrides(report, errors)]
    foot = _not_checked(report)
    room = LINES - len(head) - len(foot) - 2
    body: list[str] = []
    shown = 0
    for error in errors:
        block = _error(shown + 1, error)
        if shown and len(body) + len(block) > room:
            break
        body, shown = body + block[:room], shown + 1
    if shown < len(errors):
        body += [f"... and {count(len(errors) - shown, 'more error')}. The log lists them all.", ""]
    return "\n".join([*head, *body, *foot]).rstrip()


def failure_screen(message: str) -> str:
    head = "The game cannot start: its data could not be checked."
    return "\n".join([head, "", *_wrap(shorten(message, _LONGEST_FAILURE))][:LINES])


def debug_line(report: Report) -> str:
    version = "none" if report.config_version is None else f"v{report.config_version}"
    overrides = ", ".join(
        f"{file.name} (lacks {listed(file.lacks, most=1)})" if file.lacks else file.name for file in report.overrides
    )
    warnings = count(len(report.having(Severity.WARNING)), "warning")
    parts = [f"config {version}", f"data {report.data_hash or 'invalid'}", warnings]
    parts.append(f"OVERRIDES: {overrides}" if overrides else "no overrides")
    if ignored := [finding.at.file for finding in report.findings if finding.rule == "unused-override"]:
        parts.append(f"IGNORED: {listed(ignored, most=_MOST_OVERRIDES)}")
    if report.mods:
        parts.append(f"MODS: {', '.join(report.mods)}")
    return plain(" | ".join(parts))


def log(report: Report) -> list[str]:
    lines = (*summary.caveats(report), *map(concise.line, report.findings), *stamp_lines(report.stamp))
    return list(map(plain, lines))


def plain(text: str) -> str:
    """A game's UI and Unity's console both take `<b>` for rich text."""
    return printable(text).replace("<", "\\u003c").replace("`", "'")


def _error(number: int, error: Finding) -> list[str]:
    at = error.at
    where = _tail(at.path if error.rule == "wrong-case" else at.file) + (f", line {at.line}" if at.text else "")
    if at.layer.is_mod:
        where += f", in the mod {shorten(at.layer.name)}"
    lines = _wrap(f"{number}. {where}{': ' if at.subject else ''}{shorten(str(at.subject), _LONGEST_SUBJECT)}", "   ")
    lines += _wrap(f"   {shorten(error.message, _LONGEST)} [{error.rule}]", "   ")
    if error.caused_by:
        lines.append("   This file is not at fault: the error goes when the override does.")
    elif error.help:
        lines += _wrap(f"   Fix: {shorten(error.help, _LONGEST)}", "   ")
    return [*lines, ""]


def _overrides(report: Report, errors: list[Finding]) -> list[str]:
    """Those that have an error, or are known to cause one in another file."""
    by_path = {file.path: file for file in report.overrides}
    blamed = dict.fromkeys(path for error in errors for path in (error.at.path, *error.caused_by))
    files = [by_path[path] for path in blamed if path in by_path]
    if not files:
        return []
    blame = "is the cause" if all(error.caused_by for error in errors) else "is involved"
    lines = [f"An override {blame}: each replaces a whole file.", "To use the shipped data, remove:"]
    for index, file in enumerate(files):
        block = _wrap(f"   {_tail(file.path)}", "   ")
        if file.lacks:
            block += _wrap(f"      It lacks {shorten(listed(file.lacks, most=3), _LONGEST_SUBJECT)}.", "      ")
        if index and (index == _MOST_OVERRIDES or len(lines) + len(block) > _LINES_FOR_OVERRIDES):
            lines.append(f"   ... and {len(files) - index} more, which the log lists.")
            break
        lines += block[: _LINES_FOR_OVERRIDES - 1]
    return [*lines, ""]


def _not_checked(report: Report) -> list[str]:
    skipped = [stage.name for stage in report.stages if stage.status is Status.SKIPPED]
    return _wrap(f"Stages not checked because of this: {listed(skipped)}.")[:_LINES_FOR_STAGES] if skipped else []


def _tail(path: str) -> str:
    return path if len(path) <= _LONGEST else "..." + path[-_LONGEST:]


def _wrap(text: str, indent: str = "") -> list[str]:
    # 1.5 ms, which a boot with good data never pays.
    import textwrap  # noqa: PLC0415

    from validator.report.page import cells  # noqa: PLC0415

    text = plain(text)
    width = COLUMNS if cells(text) <= len(text) else COLUMNS // 2
    return textwrap.wrap(text, width, subsequent_indent=indent, break_on_hyphens=False)
