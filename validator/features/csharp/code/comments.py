"""Doc comments: what that of a type or a property says, and how text from a contract stays text in one."""

import html
import re
import textwrap

from validator.engine.model.wording import listed, printable
from validator.features.csharp.code.text import INDENT
from validator.features.csharp.model import Identifier, Notes, ReferenceType, Type, Untyped, unnamed_types_in

_LINE_WIDTH = 120
_COMMENT_WIDTH = _LINE_WIDTH - len(f"{INDENT * 2}/// ")  # that of a class's member


def comment(notes: Notes, fallback: str, type: Type | None = None, absence: str = "", lead: str = "") -> list[str]:
    """`fallback` stands in where the schema has no description. It, `absence` and `lead` are already escaped."""
    description = prose(notes.description) or fallback
    sentences = [
        lead,
        description if not description or description.endswith((".", "!", "?", "。")) else f"{description}.",
    ]
    if notes.is_deprecated:
        sentences.append("Deprecated.")
    if notes.unit:
        sentences.append(f"Unit: {prose(notes.unit)}.")
    if type:
        sentences += _sentences_about(type)
    sentences.append(absence)
    if notes.default and absence:
        sentences.append(f"The schema's default is {as_code(notes.default)}.")
    return summary(*sentences)


def _sentences_about(type: Type) -> list[str]:
    sentences = []
    for part in unnamed_types_in(type):
        if isinstance(part, Identifier):
            sentences += [f"Defines an id of {as_code(table)}." for table in part.tables]
            sentences += [f"A further name of this entry of {as_code(table)}." for table in part.alias_in]
        elif isinstance(part, ReferenceType):
            outside = ", or an id from outside the data, which has no entry" if part.may_be_outside else ""
            sentences.append(f"Names an entry of {listed(list(map(as_code, part.tables)), 'or')}{outside}.")
        elif isinstance(part, Untyped):
            sentences.append(f"Left as JSON, because {prose(part.reason)}.")
    return sentences


def prose(text: str) -> str:
    """Every kind of line break becomes a space, since any of them would end the comment."""
    escaped = html.escape(printable(" ".join(text.split())), quote=False)
    return re.sub(r"`([^`]+)`", r"<c>\1</c>", escaped)


def as_code(text: str) -> str:
    return f"<c>{html.escape(printable(text), quote=False)}</c>"


def summary(*sentences: str) -> list[str]:
    """A doc comment, from sentences that are already escaped."""
    text = " ".join(filter(None, sentences))
    if len(line := f"<summary>{text}</summary>") <= _COMMENT_WIDTH:
        return [f"/// {line}"]
    lines = textwrap.wrap(text, _COMMENT_WIDTH, break_long_words=False, break_on_hyphens=False)
    return [f"/// {line}" for line in ("<summary>", *lines, "</summary>")]
