"""The files of one commit, as a checkout of it would have them: through links, and into submodules."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from validator.engine.files.folder import name_within
from validator.engine.formats.format import Fault
from validator.project.git.repository import Repository, behind_lfs_pointer, names_lfs_object, read_blobs

_SHORT_COMMIT = 10
_MOST_LINKS = 40  # in one path, as Linux allows
_KINDS: dict[str, "Kind"] = {"040000": "folder", "120000": "link", "160000": "submodule"}

Kind = Literal["file", "folder", "link", "submodule", "dead end"]


class Item(NamedTuple):
    kind: Kind
    id: str  # of git's object; of a dead end, the cause in words
    repository: Repository
    name: str  # from the outermost repository's root, by way of no link


class Revision:
    """Paths are those of the work tree. A dead end is something whose content git cannot give."""

    def __init__(self, repository: Repository, name: str, commit: str) -> None:
        self.repository = repository
        self.name = name
        self.commit = commit
        self._root = Item("folder", commit, repository, name="")
        self._listings: dict[str, dict[str, Item]] = {}
        self._blobs: dict[str, bytes | Fault] = {}

    @property
    def short_commit(self) -> str:
        return self.commit[:_SHORT_COMMIT]

    def name_of(self, path: str) -> str | None:
        """A path as git names it, or None if it is outside the repository."""
        root = self.repository.root
        full = path if os.path.isabs(path) else os.path.join(os.path.realpath("."), path)
        name = name_within(root, os.path.normpath(full))
        return name_within(root, os.path.realpath(path)) if name is None else name

    def find(self, path: str) -> Item | None:
        name = self.name_of(path)
        return None if name is None else self.descend(self._root, name)

    def descend(self, folder: Item, name: str, links: int = 0) -> Item | None:
        item: Item | None = folder
        for part in name.split("/"):
            if item is None or item.kind != "folder":
                return item if item and item.kind == "dead end" else None
            if part == "..":
                outer = item.name.rpartition("/")[0]
                item = self.descend(self._root, outer, links) if item.name else _leads_out(item)
            elif part not in ("", "."):
                item = self.listing(item).get(part) or self._in_other_case(item, part)
                item = item and self.entered(item, links)
        return item

    def _in_other_case(self, folder: Item, part: str) -> Item | None:
        """On Windows and macOS `assets` opens what git knows as `Assets`, which must not pass for a new folder."""
        path = os.path.join(self.repository.root, folder.name)
        for name, item in self.listing(folder).items():
            if name.casefold() == part.casefold():
                with contextlib.suppress(OSError):
                    if os.path.samefile(os.path.join(path, name), os.path.join(path, part)):
                        return item
        return None

    def entered(self, item: Item, links: int = 0) -> Item:
        """What a link or a submodule stands for."""
        if item.kind == "submodule":
            return self._submodule(item)
        if item.kind != "link":
            return item
        target = self.content(item)
        if isinstance(target, Fault) or links > _MOST_LINKS:
            return item._replace(kind="dead end", id="it is a link to nothing")
        name: str | None = f"{item.name.rpartition('/')[0]}/{os.fsdecode(target)}"
        if os.path.isabs(target):
            name = name_within(self.repository.root, os.fsdecode(target))
        if name is None:
            return _leads_out(item)
        found = self.descend(self._root, name, links + 1)
        return found or item._replace(kind="dead end", id="it is a link to something that git does not hold")

    def listing(self, folder: Item, is_deep: bool = False) -> dict[str, Item]:
        """`is_deep` also reads the folders below it, in the same call."""
        if folder.name not in self._listings or is_deep:
            depth = ("-r", "-t") if is_deep else ()
            lines = folder.repository.output("ls-tree", "-z", "--full-tree", *depth, folder.id).split(b"\0")[:-1]
            self._listings[folder.name] = {}
            for line in lines:
                details, _, inner = os.fsdecode(line).partition("\t")
                mode, _, id = details.split()
                name = f"{folder.name}/{inner}".removeprefix("/")
                outer, _, last = name.rpartition("/")
                self._listings.setdefault(outer, {})[last] = Item(_KINDS.get(mode, "file"), id, folder.repository, name)
        return self._listings[folder.name]

    def load(self, items: Iterable[Item]) -> None:
        """Reads many files at once, which is far quicker than one by one."""
        by_repository: dict[Repository, dict[str, None]] = {}
        for item in items:
            if item.kind in ("file", "link") and item.id not in self._blobs:
                by_repository.setdefault(item.repository, {})[item.id] = None
        for repository, ids in by_repository.items():
            self._blobs |= read_blobs(repository, list(ids))

    def content(self, item: Item | None) -> bytes | Fault:
        if item is None or item.kind not in ("file", "link"):
            cause = item.id if item and item.kind == "dead end" else "there is no such file"
            return Fault("unreadable-file", message=cause)
        self.load([item])
        content = self._blobs[item.id]
        if isinstance(content, Fault) or not names_lfs_object(content):
            return content
        name = name_within(item.repository.root, os.path.join(self.repository.root, item.name))
        return behind_lfs_pointer(item.repository, item.id, name or item.name, content)

    @cached_property
    def touched_paths(self) -> list[str]:
        """Of the tracked files that may differ between this commit and the work tree."""
        listing = Repository(self.repository.root).output("diff-index", "-z", "--name-only", self.commit, "--")
        return [os.path.join(self.repository.root, name) for name in os.fsdecode(listing).split("\0")[:-1]]

    # As a FileTree

    def read(self, path: str) -> bytes | Fault:
        return self.content(self.find(path))

    def is_file(self, path: str) -> bool:
        item = self.find(path)
        return item is not None and item.kind == "file"

    def files_under(self, folder: str) -> Iterator[str]:
        item = self.find(folder)
        if item is None or item.kind != "folder":
            return
        for name, inner in sorted(self.listing(item).items()):
            if inner.kind != "folder":
                yield os.path.join(folder, name)
            elif not name.startswith("."):
                yield from self.files_under(os.path.join(folder, name))

    def _submodule(self, item: Item) -> Item:
        path = os.path.join(self.repository.root, item.name)
        inner = Repository(path)
        if not os.path.exists(os.path.join(path, ".git")):  # removed or not checked out, but git may still hold it
            name = name_within(item.repository.root, path)
            kept = item.repository.answer("rev-parse", "--path-format=absolute", "--git-path", f"modules/{name}")
            inner = Repository(path, git_folder=kept)
        if inner.commit_of(item.id) is None:
            cause = f"it is a submodule, and this clone lacks its commit {item.id[:_SHORT_COMMIT]}"
            return item._replace(kind="dead end", id=cause)
        return item._replace(kind="folder", repository=inner)


def _leads_out(item: Item) -> Item:
    return item._replace(kind="dead end", id="it is a link out of the repository")
