"""Runs git in one repository."""

import os
import subprocess
from functools import cached_property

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
