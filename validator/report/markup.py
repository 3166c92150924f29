"""The pieces of a Markdown comment, in which text from users' files stays text."""

import re
from collections.abc import Iterable, Sequence

from validator.engine.model.findings import Finding
from validator.engine.model.wording import printable
from validator.report import summary

_ROOM_FOR_FINDINGS = 30_000  # a GitHub comment holds 65,536 characters, and a diff may follow
# A name that a message put in backticks; or what a host would turn into a mention, a link, a reference or an emoji.
_AS_CODE = re.compile(
    r"(?<![^ (])`([\w./=\[\]#-][\w./=\[\]#'\" -]*)`(?![^ ,;:.?)'])"
    r"|((?:[\w.+-]*@[\w./@-]+|\b\w+://[\w./?=%#:-]*|\bwww\.[\w./-]+|(?<!\[)#\d+|:[a-z0-9_+-]+:)+)"
)
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "`": "&#96;"}
_SPECIAL = re.compile(r"[&<>`\\*\[\]|~$!#]|(?<![^\W_])_|_(?![^\W_])")


def text(words: str) -> str:
    parts = _AS_CODE.split(printable(words))
    escaped = [
        _SPECIAL.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), part) if index % 3 == 0 else f"`{part}`"
        for index, part in enumerate(parts)
        if part
    ]
    return "".join(escaped).replace("``", "")  # two spans that touch become one


def name(words: str) -> str:
    """A path or a subject: as code where that is safe."""
    return f"`{words}`" if re.fullmatch(r"[\w./:\[\]#*-][\w./:\[\]#* -]*", words) else text(words)


def document(*parts: str) -> bytes:
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {text(sentence)}" for sentence in sentences)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))


def fitting(rows: Iterable[Sequence[str]], room: int) -> list[Sequence[str]]:
    """As many of the rows as fit in this many bytes."""
    kept = []
    for row in rows:
        room -= len(f"| {' | '.join(row)} |\n".encode())
        if room < 0:
            break
        kept.append(row)
    return kept


def findings_table(findings: Sequence[Finding]) -> list[str]:
    rows = fitting(map(_row, sorted(findings, key=summary.urgency)), _ROOM_FOR_FINDINGS)
    parts = [table(("Severity", "Rule", "Where", "What"), rows)] if rows else []
    if left_out := len(findings) - len(rows):
        parts.append(summary.left_out(left_out, "a comment has only so much room"))
    return parts


def _row(finding: Finding) -> tuple[str, ...]:
    severity = f"**{summary.level(finding)}**" if finding.acceptance is None else "accepted"
    where = f"{name(f'{finding.at.path}:{finding.at.line}')} {name(str(finding.at.subject))}"
    return severity, name(finding.rule), where.strip(), text(summary.with_help(finding))
