"""The hashes by which two builds find out whether they have the same data. docs/report.md defines them."""

import hashlib
from collections.abc import Iterable, Mapping

from validator.documents.document import Document
from validator.model.values import Id

_FNV_BASIS, _FNV_PRIME, _64_BITS = 0xCBF29CE484222325, 0x100000001B3, 2**64 - 1
_WORTH_BULK = 300_000  # bytes; from here on, the quicker way to hash pays for its import


def fnv1a(data: bytes) -> int:
    state = _FNV_BASIS
    for byte in data:
        state = (state ^ byte) * _FNV_PRIME & _64_BITS
    return state


def wire_order(ids: Iterable[Id]) -> list[str]:
    """C#'s ordinal order: by UTF-16 code unit, which differs from Python's beyond U+FFFF."""
    names = list(map(str, ids))
    return sorted(names) if all(map(str.isascii, names)) else sorted(names, key=lambda name: name.encode("utf-16-be"))


def data_hash(tables: Iterable[Iterable[Id]]) -> str:
    hashes = (fnv1a("\0".join([*wire_order(ids), ""]).encode()) for ids in tables)
    return f"{fnv1a(b''.join(table.to_bytes(8, 'little') for table in hashes)):016x}"


def content_hash(documents: Mapping[str, Document]) -> str:
    in_bulk = sum(len(document.source.raw or b"") for document in documents.values()) > _WORTH_BULK
    parts = [
        name.encode(errors="surrogatepass") + b"\0" + documents[name].digest(in_bulk) for name in sorted(documents)
    ]
    return hashlib.sha256(b"".join(parts)).hexdigest()
