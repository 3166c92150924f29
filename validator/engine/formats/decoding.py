"""Bytes to text as a game reads them, and back; and what version control leaves in place of content."""

import codecs
import json
import re

from validator.engine.formats.format import Fault, Parsed, unparsed
from validator.engine.model.text import Span

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKED_CODECS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_MARK = "\ufeff"
_REMEDY = "save it as UTF-8"
_OPENING_MARKER = r"(?<![^\r\n])<{7,}(?!\S)"
_ANY_MARKER = r"(?<![^\r\n])(?:<{7,}|={7,}|>{7,})(?!\S)"


def decode(raw: bytes, encoding: str | None = None) -> str | Parsed:
    """The text without its byte-order mark; or, if a game would misread the bytes, the result that says so."""
    encoding = encoding or json.detect_encoding(raw)
    if encoding.endswith(("-le", "-be")):
        message = f"the file is not UTF-8: it has zero bytes, like {encoding[:6].upper()} with no byte-order mark"
        return unparsed(Fault("bad-encoding", message=message, help=_REMEDY))
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        offset = len(error.object[: error.start].decode(encoding))
        name = encoding.removesuffix("-sig").upper()
        message = f"the file is not {name}: the game would garble the byte 0x{error.object[error.start]:02X} here"
        fault = Fault("bad-encoding", message=message, help=_REMEDY, span=Span(offset, offset + 1))
        return unparsed(fault, raw.decode(encoding, "replace"))


def is_unicode(raw: bytes) -> bool:
    """Whether the bytes show that they are: by a byte-order mark, or as valid UTF-8 that is more than ASCII."""
    return json.detect_encoding(raw) != "utf-8" or (not raw.isascii() and isinstance(decode(raw), str))


def extends_ascii(encoding: str) -> bool:
    sample = "a+b=\\u0041.xn--a\n"  # Python also has codecs of escapes and of host names
    try:
        return sample.encode().decode(encoding) == sample
    except (LookupError, ValueError):
        return False


def encode_like(original: bytes, text: str) -> bytes:
    for codec in _MARKED_CODECS:
        if original.startswith(codecs.encode(_MARK, codec)):
            return (_MARK + text).encode(codec)
    return text.encode()


def is_lfs_pointer(text: str) -> bool:
    return text.startswith("version https://git-lfs")


def conflict_in(text: str, is_broken: bool = False) -> Span | None:
    """The first marker of a merge conflict. A row of `=` or `>` may be a heading, unless the text does not parse."""
    if not is_broken and "<<<<<<<" not in text:
        return None
    found = re.search(_ANY_MARKER if is_broken else _OPENING_MARKER, text)
    return Span(*found.span()) if found else None
