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
    head = [*_wrap(f"The game cannot start: its data has {count(len(errors), 'error')}."), ""]
    foot = [*_override_advice(report, errors), *_not_checked(report)]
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
    overrides = ", ".join(file.name for file in report.overrides)
    parts = (f"config {version}", f"data {report.data_hash or 'invalid'}")
    warnings = count(len(report.having(Severity.WARNING)), "warning")
    mods = [f"MODS: {', '.join(report.mods)}"] if report.mods else []
    return plain(" | ".join((*parts, warnings, f"OVERRIDES: {overrides}" if overrides else "no overrides", *mods)))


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
    if error.help:
        lines += _wrap(f"   Fix: {shorten(error.help, _LONGEST)}", "   ")
    return [*lines, ""]


def _override_advice(report: Report, errors: list[Finding]) -> list[str]:
    """An override can break a file that depends on it, as by removing an id, and have no error itself."""
    blamed = {at.path for error in errors for at in (error.at, *error.related)}
    involved = [file.path for file in report.overrides if file.path in blamed]
    stages = report.needed_by(
        error.stage or 0 for error in errors if error.spans_files and error.at.path not in involved
    )
    paths = involved + [file.path for file in report.overrides if file.stage in stages and file.path not in blamed]
    if not paths:
        return []
    blame = "is involved" if involved else "may be the cause"
    lines = [f"An override {blame}: each replaces a whole file.", "To use the shipped data, remove:"]
    for index, path in enumerate(paths):
        block = _wrap(f"   {_tail(path)}", "   ")
        if index and (index == _MOST_OVERRIDES or len(lines) + len(block) > _LINES_FOR_OVERRIDES):
            lines.append(f"   ... and {len(paths) - index} more, which the log lists.")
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
