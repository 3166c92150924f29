"""A data folder as it was in a revision."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from validator.engine.files.folder import LEADS_OUT, NeedsAlias, is_ignored, never
from validator.engine.formats.format import Fault
from validator.engine.model.errors import ToolError
from validator.project.git.revision import Item, Revision


class _Found(NamedTuple):
    item: Item
    real_name: str | None  # if it is reached through a link to a folder, and also has a name by way of none


class GitFolder:
    def __init__(self, revision: Revision, path: str, is_confined: bool = False, apart: Iterable[str] = ()) -> None:
        name = revision.name_of(path)
        if name is None:
            raise ToolError(f"{path} is not in the repository at {revision.repository.root}")
        self._revision = revision
        self._prefix = f"{name}/" if name else ""
        self._path = path
        self._top = revision.find(path)
        self._is_confined = is_confined
        self._apart = tuple(
            f"{inner}/" for inner in map(revision.name_of, apart) if inner and inner.startswith(self._prefix)
        )

    @property
    def exists(self) -> bool:
        return self._top is not None

    def names(self, is_data: Callable[[str], bool], needs_alias: NeedsAlias = never) -> list[str]:
        names = sorted(
            name for name, found in self._files.items() if found.real_name is None or needs_alias(name, found.real_name)
        )
        self._revision.load(self._files[name].item for name in names if is_data(name))
        return names

    def path(self, name: str) -> str:
        return f"{self._revision.name}:{self._prefix}{name}"

    def read(self, name: str) -> bytes | Fault:
        item = self._files[name].item if name in self._files else None
        if self._is_confined and item and self._top and not item.name.startswith(f"{self._top.name}/".lstrip("/")):
            return LEADS_OUT
        return self._revision.content(item)

    def beside(self, path: str, is_confined: bool = False) -> "GitFolder | None":
        other = os.path.normpath(os.path.join(self._path, path))
        return GitFolder(self._revision, other, is_confined) if self._revision.find(other) else None

    def dead_end(self, name: str) -> str | None:
        """With no name, of the folder itself."""
        item = self._files[name].item if name else self._top
        return item.id if item and item.kind == "dead end" else None

    def assets(self, root: str) -> frozenset[str] | None:
        return None

    @cached_property
    def _files(self) -> dict[str, _Found]:
        if self._top is None or self._top.kind != "folder":
            return {}
        files = self._walk(self._top, prefix="", followed=set())
        return {name: found for name, found in files if not (self._prefix + name).startswith(self._apart)}

    def _walk(self, top: Item, prefix: str, followed: set[str]) -> Iterator[tuple[str, _Found]]:
        """As on disk: each link to a folder is followed once, and never to a folder that it is in."""
        assert self._top
        root = f"{self._top.name}/".removeprefix("/")
        self._revision.listing(top, is_deep=True)
        pending = [(top, prefix)]
        while pending:
            folder, prefix = pending.pop()
            for last, item in self._revision.listing(folder).items():
                if is_ignored(last):
                    continue
                name, target = prefix + last, self._revision.entered(item)
                inside = f"{target.name}/".removeprefix("/")
                if target.kind != "folder":
                    real = item.name.removeprefix(root)
                    is_alias = item.name.startswith(root) and real != name and not is_ignored(real)
                    yield name, _Found(target, real_name=real if is_alias else None)
                elif item.kind == "folder":
                    pending.append((item, f"{name}/"))
                elif item.name not in followed and not item.name.startswith(inside) and not root.startswith(inside):
                    followed.add(item.name)
                    yield from self._walk(target, f"{name}/", followed)
