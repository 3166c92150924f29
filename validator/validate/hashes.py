import hashlib
from collections.abc import Iterable, Mapping

from validator.formats.document import Document
from validator.model.values import Id


def fnv1a(data: bytes) -> int:
    state = 0xCBF29CE484222325
    for byte in data:
        state = (state ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return state


def wire_order(ids: Iterable[Id]) -> list[str]:
    """C#'s ordinal order: by UTF-16 code unit, which differs from Python's beyond U+FFFF."""
    names = list(map(str, ids))
    return sorted(names) if all(map(str.isascii, names)) else sorted(names, key=lambda name: name.encode("utf-16-be"))


def data_hash(tables: Iterable[Iterable[Id]]) -> str:
    hashes = (fnv1a("\0".join([*wire_order(ids), ""]).encode()) for ids in tables)
    return f"{fnv1a(b''.join(table.to_bytes(8, 'little') for table in hashes)):016x}"


def content_hash(documents: Mapping[str, Document]) -> str:
    in_bulk = sum(len(document.raw or b"") for document in documents.values()) > 300_000
    parts = [
        name.encode(errors="surrogatepass") + b"\0" + documents[name].digest(in_bulk) for name in sorted(documents)
    ]
    return hashlib.sha256(b"".join(parts)).hexdigest()
