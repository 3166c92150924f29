"""The hashes by which two builds find out whether they have the same data. docs/ci/report.md defines them."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from validator.engine.data.document import Document
from validator.engine.loading.dataset import Dataset
from validator.engine.model.report import HASH_DIGITS, FileStamp, Stamp, TableStamp
from validator.engine.model.values import Id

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


class Hashes(NamedTuple):
    stamp: Stamp
    content: str  # of all the files together


def hashes_of(wire_ids: Mapping[str, Collection[Id]], dataset: Dataset, version: int | None) -> Hashes:
    """`wire_ids` has the ids of each wire table, in the tables' order."""
    tables = {name: fnv1a("\0".join([*wire_order(ids), ""]).encode()) for name, ids in wire_ids.items()}
    in_bulk = sum(len(document.source.raw or b"") for document in dataset.written) > _WORTH_BULK
    digests = {document: document.digest(in_bulk) for document in dataset.written}
    stamp = Stamp(
        version=version,
        data_hash=f"{fnv1a(b''.join(table.to_bytes(8, 'little') for table in tables.values())):016x}",
        tables={name: TableStamp(len(wire_ids[name]), f"{table:016x}") for name, table in tables.items()},
        files={
            f"{document.layer.name}:{document.name}" if document.layer.is_mod else document.name: FileStamp(
                digest.hex()[:HASH_DIGITS], is_overridden=document.layer.is_override
            )
            for document, digest in digests.items()
        },
        mods=[layer.name for layer, _ in dataset.sources.mods],
    )
    parts = [_label(document).encode(errors="surrogatepass") + b"\0" + digest for document, digest in digests.items()]
    return Hashes(stamp=stamp, content=hashlib.sha256(b"".join(parts)).hexdigest())


def _label(document: Document) -> str:
    """A mod's place in the load order counts, and the name of its folder does not."""
    return f"{document.layer.position}:{document.name}" if document.layer.is_mod else document.name
