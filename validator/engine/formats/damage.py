"""What version control leaves in a file in place of its content. A lenient format would read it as content."""

import re

from validator.engine.formats.encoding import decode
from validator.engine.formats.format import Fault, Parsed, unparsed
from validator.engine.model.text import Span

_CONFLICT = re.compile(r"^<{7,}(?=[ \r\n])", re.M)


def is_lfs_pointer(text: str) -> bool:
    return text.startswith("version https://git-lfs")


def conflict_in(text: str) -> Span | None:
    """The marker that opens the first merge conflict."""
    found = _CONFLICT.search(text) if "<<<<<<<" in text else None
    return Span(*found.span()) if found else None


def undamaged_text(raw: bytes) -> str | Parsed:
    """The file's text; or else the result that says why it has none to parse."""
    text = decode(raw)
    if not isinstance(text, str):
        return text
    if is_lfs_pointer(text):
        return unparsed(Fault("unreadable-file", message="the file is a Git LFS pointer", help="run `git lfs pull`"))
    if marker := conflict_in(text):
        help = "keep the right lines of each side, and delete the markers"
        fault = Fault("invalid-text-file", message="the file has an unresolved merge conflict", help=help, span=marker)
        return unparsed(fault, text)
    if "\0" in text:
        at = text.index("\0")
        message = "the file has a zero byte, so it is damaged or is not text"
        return unparsed(
            Fault("invalid-text-file", message=message, help="save it as UTF-8", span=Span(at, at + 1)), text
        )
    return text
