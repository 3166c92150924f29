"""Runs git in one repository, and reads content wherever git keeps it: in objects, on a remote or in Git LFS."""

import hashlib
import os
import re
import subprocess
from collections.abc import Iterator
from functools import cached_property

from validator.engine.files.disk import DISK, TOO_LARGE
from validator.engine.formats.format import MAX_BYTES, Fault
from validator.engine.model.errors import ToolError
from validator.engine.model.wording import code


class Repository:
    def __init__(self, inside: str, git_folder: str | None = None) -> None:
        """`inside` is any path in the work tree; it need not exist any more."""
        self._git_folder = git_folder  # for a submodule that has no work tree now
        self._folder = os.path.realpath(inside)
        while not os.path.isdir(self._folder):
            if os.path.dirname(self._folder) == self._folder:
                raise ToolError(f"{inside} does not exist, nor does the drive that it is on")
            self._folder = os.path.dirname(self._folder)

    def run(self, *arguments: str, input: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        # A hook's variables would point git at another work tree.
        environment = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
        is_literal = arguments[0] != "check-ignore"  # which takes plain paths anyway, and refuses to be told so
        environment |= {"GIT_LITERAL_PATHSPECS": str(int(is_literal)), "GIT_TERMINAL_PROMPT": "0"}
        if self._git_folder:
            environment |= {"GIT_DIR": self._git_folder, "GIT_WORK_TREE": self._folder}
        try:
            return subprocess.run(
                ["git", *arguments], cwd=self._folder, env=environment, input=input, capture_output=True
            )
        except FileNotFoundError:
            raise ToolError("git is not on the PATH; install it, or compare two folders") from None

    def output(self, *arguments: str, input: bytes = b"") -> bytes:
        done = self.run(*arguments, input=input)
        if done.returncode:
            complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise ToolError(
                f"git cannot read the history of {self._folder} ({complaint}); fix that, or compare two folders"
            )
        return done.stdout

    def answer(self, *arguments: str) -> str | None:
        """One line, or None if git has none to give."""
        done = self.run(*arguments)
        return None if done.returncode else os.fsdecode(done.stdout).rstrip("\r\n") or None

    @cached_property
    def root(self) -> str:
        return os.path.realpath(os.fsdecode(self.output("rev-parse", "--show-toplevel").rstrip(b"\r\n")))

    @property
    def superproject(self) -> "Repository | None":
        outer = self.answer("rev-parse", "--show-superproject-working-tree")
        return Repository(outer) if outer else None

    def commit_of(self, name: str) -> str | None:
        if not name or name.startswith("-"):
            return None
        return self.answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def require_commit(self, name: str) -> str:
        if name.startswith("-"):
            raise ToolError(f"{code(name)} is no revision, because none begins with `-`; for a folder, write ./{name}")
        if commit := self.commit_of(name):
            return commit
        if self.output("rev-parse", "--is-shallow-repository").strip() == b"true":
            remedy = "run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`"
            raise ToolError(f"this shallow clone does not have the revision {code(name)}; {remedy}")
        raise ToolError(f"{code(name)} is neither a folder nor a git revision; check its spelling, or run `git fetch`")

    def merge_base(self, *commits: str) -> str | None:
        """Of the first with a merge of all the others."""
        return self.answer("merge-base", *commits)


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


def names_lfs_object(content: bytes) -> bool:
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
