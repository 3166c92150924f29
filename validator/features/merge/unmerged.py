"""The files on which git stopped, each in its three versions."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from validator.features.merge.markers import sides_of
from validator.project.git.repository import Repository
from validator.project.setup import relative

_BASE, _OURS, _THEIRS = "1", "2", "3"  # git's numbers for them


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

    def versions(self) -> Versions:
        """As a checkout would have them, with its line ends, and out of Git LFS."""
        content = {
            number: self._repository.output("cat-file", "--filters", f"--path={self.name}", blob)
            for number, blob in self._blobs.items()
        }
        return Versions(base=content.get(_BASE), ours=content[_OURS], theirs=content[_THEIRS])

    def is_as_git_left_it(self, content: bytes, versions: Versions) -> bool:
        """Newer gits keep what they left as `AUTO_MERGE`. For others, the same merge is made again."""
        kept = self._repository.run("cat-file", "blob", f"AUTO_MERGE:{self.name}")
        left = kept.stdout if kept.returncode == 0 else self._merged_again(versions)
        return sides_of(content.replace(b"\r\n", b"\n")) == sides_of(left.replace(b"\r\n", b"\n"))

    def _merged_again(self, versions: Versions) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, name) for name in ("ours", "base", "theirs")]
            for path, content in zip(paths, (versions.ours, versions.base or b"", versions.theirs), strict=True):
                path.write_bytes(content)
            return self._repository.run("merge-file", "--stdout", *map(str, paths)).stdout


def unmerged_files(repository: Repository) -> list[Unmerged]:
    """`repository` is at its root."""
    blobs: dict[str, dict[str, str]] = {}
    for line in repository.output("ls-files", "--unmerged", "-z").split(b"\0")[:-1]:
        details, _, name = os.fsdecode(line).partition("\t")
        mode, blob, number = details.split()
        blobs.setdefault(name, {}).update({number: blob} if mode.startswith("100") else {})  # no link or submodule
    return [Unmerged(repository, name, its_blobs) for name, its_blobs in blobs.items()]
