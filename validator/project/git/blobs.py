"""The content of git's files, wherever git keeps it: in its objects, on a promised remote, or in Git LFS."""

import hashlib
import os
import re
from collections.abc import Iterator

from validator.engine.files.disk import DISK, TOO_LARGE
from validator.engine.formats.format import MAX_BYTES, Fault
from validator.project.git.repository import Repository

_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})")
_ABSENT = Fault("unreadable-file", message="this clone lacks its content, and git could not fetch it")


def read_blobs(repository: Repository, ids: list[str]) -> dict[str, bytes | Fault]:
    """In a few calls, however many there are."""
    _fetch_missing(repository, ids)
    blobs: dict[str, bytes | Fault] = dict.fromkeys(ids, _ABSENT)
    wanted = []
    for line in repository.run("cat-file", "--batch-check", input=_lines(ids)).stdout.decode().splitlines():
        id, *_, size = line.split()
        if size.isdigit() and int(size) > MAX_BYTES:
            blobs[id] = TOO_LARGE
        elif size.isdigit():
            wanted.append(id)
    return blobs | dict(_contents(repository.run("cat-file", "--batch", input=_lines(wanted)).stdout))


def is_lfs_pointer(content: bytes) -> bool:
    return _LFS_POINTER.match(content) is not None


def behind_lfs_pointer(repository: Repository, id: str, name: str, content: bytes) -> bytes:
    """The file that a pointer stands for; or, if that cannot be had, the pointer, which no format takes for data."""
    oid = _LFS_POINTER.findall(content)[0].decode()
    store = repository.answer("rev-parse", "--path-format=absolute", "--git-common-dir") or ""
    for path in (os.path.join(store, "lfs", "objects", oid[:2], oid[2:4], oid), os.path.join(repository.root, name)):
        found = DISK.read(path)
        if isinstance(found, bytes) and hashlib.sha256(found).hexdigest() == oid:
            return found
    smudged = Repository(repository.root).run("cat-file", "--filters", f"--path={name}", id)
    return content if smudged.returncode else smudged.stdout


def _lines(ids: list[str]) -> bytes:
    return "".join(f"{id}\n" for id in ids).encode()


def _contents(answers: bytes) -> Iterator[tuple[str, bytes]]:
    offset = 0
    while (header_end := answers.find(b"\n", offset)) >= 0:
        id, *_, size = answers[offset:header_end].decode().split()
        offset = header_end + 1
        if size.isdigit() and offset + int(size) <= len(answers):
            yield id, answers[offset : offset + int(size)]
            offset += int(size) + 1


def _fetch_missing(repository: Repository, ids: list[str]) -> None:
    """In a clone without blobs, git would ask the remote for each one in turn. It skips those that it has."""
    promised = repository.answer("config", "--get-regexp", r"^remote\..*\.promisor$", "true") if len(ids) > 1 else None
    if promised:
        remote = promised.split()[0].removeprefix("remote.").removesuffix(".promisor")
        options = ("--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin")
        repository.run("-c", "fetch.negotiationAlgorithm=noop", "fetch", *options, "--", remote, input=_lines(ids))
