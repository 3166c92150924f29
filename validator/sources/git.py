"""Reads a revision straight from git's objects, so that the work tree and the index are never touched."""

import os
import subprocess
from collections.abc import Callable
from functools import cached_property

from validator.formats.document import MAX_BYTES, Document, Fault
from validator.formats.files import TOO_LARGE
from validator.formats.json.dialect import Dialect
from validator.formats.json.parser import parse, unreadable
from validator.model.errors import ToolError
from validator.model.wording import code
from validator.sources.folder import NeedsAlias, is_ignored, never

_REGULAR_FILE = b"100"


class Repository:
    def __init__(self, inside: str) -> None:
        """`inside` is any path in the work tree; it need not exist any more."""
        self._folder = os.path.realpath(inside)
        while not os.path.isdir(self._folder):
            self._folder = os.path.dirname(self._folder)

    def run(self, *arguments: str, input: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        # A hook's variables would point git at another work tree, and a partial clone would fetch what it lacks.
        inherited = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
        environment = inherited | {"GIT_LITERAL_PATHSPECS": "1", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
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

    @cached_property
    def root(self) -> str:
        return os.path.realpath(os.fsdecode(self.output("rev-parse", "--show-toplevel").rstrip(b"\r\n")))

    @property
    def superproject(self) -> str:
        return os.fsdecode(self.run("rev-parse", "--show-superproject-working-tree").stdout.strip()).replace(
            "/", os.sep
        )

    def commit_of(self, name: str) -> str | None:
        if not name or name.startswith("-"):
            return None
        done = self.run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        return None if done.returncode else done.stdout.decode().strip()

    def revision(self, name: str) -> "Revision":
        if name.startswith("-"):
            raise ToolError(f"{code(name)} is no revision, because none begins with `-`; for a folder, write ./{name}")
        if commit := self.commit_of(name):
            return Revision(self, name, commit)
        if self.output("rev-parse", "--is-shallow-repository").strip() == b"true":
            remedy = "run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`"
            raise ToolError(f"this shallow clone does not have the revision {code(name)}; {remedy}")
        raise ToolError(f"{code(name)} is neither a folder nor a git revision; check its spelling, or run `git fetch`")


class Revision:
    def __init__(self, repository: Repository, name: str, commit: str) -> None:
        self.repository = repository
        self.name = name
        self.commit = commit

    def from_root(self, path: str) -> str | None:
        """A path in the work tree as git names it, or None if it is outside."""
        root, real = os.path.join(self.repository.root, ""), os.path.join(os.path.realpath(path), "")
        return real[len(root) :].replace(os.sep, "/").rstrip("/") if real.startswith(root) else None

    def file(self, path: str) -> bytes | None:
        name = self.from_root(path)
        done = None if name is None else self.repository.run("cat-file", "blob", f"{self.commit}:{name}")
        return done.stdout if done and not done.returncode else None

    def paths_named(self, name: str) -> list[str]:
        listing = self.repository.output("ls-tree", "-r", "-z", "--name-only", "--full-tree", self.commit)
        found = (path for path in os.fsdecode(listing).split("\0") if path.rpartition("/")[2] == name)
        return [os.path.join(self.repository.root, path) for path in found]

    def inside_submodule(self, path: str) -> "Revision":
        """If the path is in a submodule: the commit that this revision pins it to."""
        inner = Repository(path)
        if not inner.superproject or inner.root == self.repository.root:
            return self
        pinned = self.repository.run("rev-parse", "--verify", "--quiet", f"{self.commit}:{self.from_root(inner.root)}")
        commit = pinned.stdout.decode().strip()
        is_plain_folder = self.repository.run("cat-file", "-t", commit or self.commit).stdout.strip() == b"tree"
        return self if not commit or is_plain_folder else Revision(inner, self.name, inner.revision(commit).commit)

    def blobs(self, requests: list[str]) -> list[bytes | None]:
        """In one call, however many there are."""
        questions = b"".join(os.fsencode(request) + b"\n" for request in requests)
        answers, at = self.repository.output("cat-file", "--batch", "--follow-symlinks", input=questions), 0
        found: list[bytes | None] = []
        for _ in requests:
            end = answers.index(b"\n", at)
            *kind, size = answers[at:end].split()
            at = end + 1 + (int(size) + 1 if size.isdigit() else 0)
            found.append(answers[end + 1 : at - 1] if kind[-1] == b"blob" and size.isdigit() else None)
        return found


class GitFolder:
    def __init__(self, revision: Revision, path: str) -> None:
        self._revision = revision
        inside = revision.from_root(path)
        if inside is None:
            raise ToolError(f"{path} is not in the repository at {revision.repository.root}")
        self._prefix = f"{inside}/" if inside else ""
        only = ["--", self._prefix] if inside else []
        listing = revision.repository.output("ls-tree", "-r", "-z", "-l", "--full-tree", revision.commit, *only)
        self._entries: dict[str, list[bytes]] = {}
        for line in listing.split(b"\0")[:-1]:
            details, _, name = line.partition(b"\t")
            self._entries[os.fsdecode(name).removeprefix(self._prefix)] = details.split()
        self._loaded: dict[str, bytes | None] = {}

    @property
    def is_empty(self) -> bool:
        return not self._entries

    def names(self, is_data: Callable[[str], bool], needs_alias: NeedsAlias = never) -> list[str]:
        names = sorted(name for name in self._entries if not is_ignored(name))
        self._load(list(filter(is_data, names)))
        return names

    def path(self, name: str) -> str:
        return f"{self._revision.name}:{self._prefix}{name}"

    def document(self, name: str, dialect: Dialect) -> Document:
        self._load([name])
        if (raw := self._loaded.get(name)) is not None:
            return parse(name, self.path(name), raw, dialect)
        absent = Fault("unreadable-file", "it is a link out of the repository, or this clone lacks its content")
        return unreadable(name, self.path(name), TOO_LARGE if self._is_too_large(name) else absent)

    def assets(self, root: str) -> frozenset[str] | None:
        return None

    def _is_too_large(self, name: str) -> bool:
        size = self._entries[name][3]
        return size.isdigit() and int(size) > MAX_BYTES

    def _load(self, names: list[str]) -> None:
        names = [name for name in names if name not in self._loaded and not self._is_too_large(name)]
        requests = {}
        for name in names:
            mode, _, blob, _ = self._entries[name]
            if mode.startswith(_REGULAR_FILE):
                requests[name] = blob.decode()
            elif "\n" not in name:
                requests[name] = f"{self._revision.commit}:{self._prefix}{name}"
        if requests:
            self._loaded |= zip(requests, self._revision.blobs(list(requests.values())), strict=True)
