"""The files on which git stopped, each in its three versions."""

import os
import tempfile
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from validator.changes.merging import Labels
from validator.engine.formats.decoding import decode
from validator.features.merge.markers import labels_in, sides_of
from validator.project.git.repository import Repository
from validator.project.setup import relative

_BASE, _OURS, _THEIRS = "1", "2", "3"  # git's numbers for them
_OTHER_HEADS = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")


class Versions(NamedTuple):
    base: bytes | None  # none if both sides added the file
    ours: bytes
    theirs: bytes


class Unmerged:
    def __init__(self, repository: Repository, name: str, blobs: dict[str, str]) -> None:
        self._repository = repository
        self._blobs = blobs
        self.name = name  # as git has it
        self.path = relative(os.path.join(repository.root, name))

    @property
    def is_on_both_sides(self) -> bool:
        return _OURS in self._blobs and _THEIRS in self._blobs

    @cached_property
    def versions(self) -> Versions:
        content = {number: self._repository.output(*self._checkout_of(blob)) for number, blob in self._blobs.items()}
        return Versions(base=content.get(_BASE), ours=content[_OURS], theirs=content[_THEIRS])

    def labels(self, content: bytes) -> Labels:
        """Git's own. In a rebase its "ours" is the colleague's side, so that word would mislead."""
        if in_markers := labels_in(text_in(content)):
            return in_markers
        heads = (head for head in _OTHER_HEADS if self._repository.commit_of(head))
        return Labels("HEAD", next(heads, "the other side"))

    def is_as_git_left_it(self, content: bytes) -> bool:
        """Most merges keep what they left as `AUTO_MERGE`, but that may be absent, or be an earlier merge's."""
        if content == self.versions.ours and not self._takes_markers():
            return True
        kept = self._repository.run(*self._checkout_of(f"AUTO_MERGE:{self.name}"))
        if kept.returncode == 0 and _sides(kept.stdout) == _sides(content):
            return True
        return _sides(self.merged_by_lines()) == _sides(content)

    def _checkout_of(self, blob: str) -> list[str]:
        """The command that gives it with its line ends and its encoding, and out of Git LFS."""
        return ["cat-file", "--filters", f"--path={self.name}", blob]

    def _takes_markers(self) -> bool:
        """Otherwise git leaves our side as it is, with no markers."""
        *_, driver, _ = self._repository.output("check-attr", "-z", "merge", "--", self.name).split(b"\0")
        stored = (self._repository.output("cat-file", "blob", blob) for blob in self._blobs.values())
        is_binary = any(b"\0" in content for content in stored)
        return driver in (b"unspecified", b"set", b"text") and not is_binary

    def merged_by_lines(self) -> bytes:
        """With git's markers, as it was before anyone touched it."""
        base, ours, theirs = self.versions
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, name) for name in ("ours", "base", "theirs")]
            for path, content in zip(paths, (ours, base or b"", theirs), strict=True):
                path.write_bytes(text_in(content).encode())
            return self._repository.run("merge-file", "--stdout", *map(str, paths)).stdout


def text_in(content: bytes) -> str:
    """Only for finding markers in it. A file that is no text is refused when it is parsed."""
    text = decode(content)
    return text if isinstance(text, str) else text.layout.text.characters


def _sides(content: bytes) -> tuple[str, str]:
    return sides_of(text_in(content).replace("\r\n", "\n"))


def unmerged_files(repository: Repository) -> list[Unmerged]:
    """`repository` is at its root."""
    blobs: dict[str, dict[str, str]] = {}
    for line in repository.output("ls-files", "--unmerged", "-z").split(b"\0")[:-1]:
        details, _, name = os.fsdecode(line).partition("\t")
        mode, blob, number = details.split()
        blobs.setdefault(name, {}).update({number: blob} if mode.startswith("100") else {})  # no link or submodule
    return [Unmerged(repository, name, its_blobs) for name, its_blobs in blobs.items()]
