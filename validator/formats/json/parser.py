"""Bytes to a document. Plain JSON takes the short way; the modules that explain a failure load only for one."""

import json

import jiter

from validator.formats.document import Document, Fault
from validator.formats.json import audit
from validator.formats.json.dialect import Dialect, blank, shrink_huge_numbers
from validator.model.values import Json

_WORTH_A_THREAD = 8 * 2**20


def parse(name: str, path: str, raw: bytes, dialect: Dialect) -> Document:
    document = Document(name, path, raw)
    if len(raw) > _WORTH_A_THREAD:
        from threading import Thread

        Thread(target=lambda: document.sha256).start()  # hashing lets go of the interpreter, so it runs alongside
    try:
        _accept(document, _load(raw), raw)
    except ValueError:
        _parse_as_text(document, raw, dialect)
    return document


def unreadable(name: str, path: str, fault: Fault) -> Document:
    document = Document(name, path, None)
    document.faults = (fault,)
    return document


def _load(utf8: bytes) -> Json:
    return jiter.from_json(utf8, cache_mode="keys")


def _accept(document: Document, value: Json, utf8: bytes) -> None:
    document.data, document.has_data = value, True
    if not audit.is_surely_sound(value, utf8):
        document.faults = audit.faults(value, document.source)


def _parse_as_text(document: Document, raw: bytes, dialect: Dialect) -> None:
    from validator.formats.json import syntax
    from validator.formats.json.source import Source

    encoding = json.detect_encoding(raw)
    if encoding.endswith(("-le", "-be")):
        message = f"the file is not UTF-8: it has zero bytes, like {encoding[:6].upper()} with no byte-order mark"
        document.faults = (Fault("bad-encoding", message, "save it as UTF-8"),)
        return
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        document.source = Source(raw.decode(encoding, "replace"))
        at = len(error.object[: error.start].decode(encoding))
        name = encoding.removesuffix("-sig").upper()
        message = f"the file is not {name}: the game would garble the byte 0x{error.object[error.start]:02X} here"
        document.faults = (Fault("bad-encoding", message, "save it as UTF-8", (at, at + 1)),)
        return
    plain = blank(text, dialect)
    for may_retry in (True, False):
        document.source = Source(text, plain)
        utf8 = plain.encode()
        try:
            value = _load(utf8)
        except ValueError as error:
            if may_retry and str(error).startswith("number out of range"):
                plain = shrink_huge_numbers(plain)
                continue
            document.faults = (syntax.explain(document.source, utf8, str(error), dialect),)
        else:
            _accept(document, value, utf8)
        return
