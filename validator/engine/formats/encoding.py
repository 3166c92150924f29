"""Bytes to text as a game reads them, and edited text back to the same kind of bytes."""

import codecs
import json

from validator.engine.formats.format import Fault, Parsed, unparsed
from validator.engine.model.text import Span

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKED_CODECS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_MARK = "\ufeff"
_REMEDY = "save it as UTF-8"


def decode(raw: bytes) -> str | Parsed:
    """The text without its byte-order mark; or, if a game would misread the bytes, the result that says so."""
    encoding = json.detect_encoding(raw)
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


def encode_like(original: bytes, text: str) -> bytes:
    for codec in _MARKED_CODECS:
        if original.startswith(codecs.encode(_MARK, codec)):
            return (_MARK + text).encode(codec)
    return text.encode()
