"""Where files come from. The reader needs only `Folder`, so data can also come from git or from an editor."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple, Protocol

from validator.engine.files import globs
from validator.engine.files.disk import DISK, is_dangling, is_link, path_in, with_slashes
from validator.engine.formats.format import Fault
from validator.engine.model.errors import ToolError

_LITTER = (".meta", "~", ".tmp")
_EXPLORERS_FILES = ("thumbs.db", "ehthumbs.db", "desktop.ini")
_OFFICE_LOCK = "~$"  # beside each file that Excel or Word has open
# Windows takes such a name for a device, whatever its suffix, and drops a full stop or a space from a name's end.
_RESERVED_ON_WINDOWS = r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?|.*[. ]"

LEADS_OUT = Fault("unreadable-file", message="it is a link out of its mod", help="put a copy in its place")
NeedsAlias = Callable[[str, str], bool]  # whether a file is wanted by its name through a link, given its real name


def never(*_: str) -> bool:
    return False


def always(*_: str) -> bool:
    return True


class Folder(Protocol):
    def names(self, is_data: Callable[[str], bool], needs_alias: NeedsAlias = never) -> list[str]:
        """Every file at any depth, with `/`. A folder that stands where a data file should be is listed too."""

    def path(self, name: str) -> str: ...

    def read(self, name: str) -> bytes | Fault: ...

    def dead_end(self, name: str) -> str | None:
        """The cause, if this name stands for something that is not there, and so may be a file or a folder."""

    def assets(self, root: str) -> frozenset[str] | None:
        """Every file under a folder that is named relative to this one, or None if it is not there."""

    def beside(self, path: str, is_confined: bool = False) -> "Folder | None":
        """A folder that is named relative to this one, or None if it is not there."""


class ModFolder(NamedTuple):
    name: str  # the folder's own, which stands for the mod's id if it gives none
    folder: Folder


def is_ignored(name: str) -> bool:
    """What editors, Unity, Windows and version control leave beside the data."""
    if name.startswith(".") or "/." in name:
        return True
    last = name.rpartition("/")[2].lower()
    return last.endswith(_LITTER) or last in _EXPLORERS_FILES or last.startswith(_OFFICE_LOCK)


def name_within(real_folder: str, real_path: str) -> str | None:
    """A path's name from a folder, with `/`. It is empty for the folder itself, and None for a path outside it."""
    inside, path = os.path.join(real_folder, ""), os.path.join(real_path, "")
    if not os.path.normcase(path).startswith(os.path.normcase(inside)):
        return None
    return with_slashes(path[len(inside) :]).rstrip("/")


class DiskFolder:
    def __init__(self, root: str, role: str = "data", is_confined: bool = False, apart: Iterable[str] = ()) -> None:
        """A confined folder follows no link out of itself. `apart` are folders in it that are not a part of it."""
        if not os.path.isdir(root):
            problem = "is not a folder" if os.path.exists(root) else "does not exist"
            raise ToolError(f"the {role} folder {root} {problem}")
        self.root = os.path.normpath(root) if ".." not in root else root
        self._prefix = "" if self.root == "." else path_in(self.root, "")
        self._confines = os.path.realpath(root) if is_confined else None
        self._apart = {name for path in apart if (name := self.name_of(os.path.realpath(path)))}
        # The names that the latest listing reached with no link. They need no further look at the disk.
        self._linkless: set[str] = set()

    def names(self, is_data: Callable[[str], bool], needs_alias: NeedsAlias = never) -> list[str]:
        self._linkless = set()
        try:
            return sorted(self._walk(is_data, needs_alias))
        except OSError as error:
            raise ToolError(f"the folder {error.filename} cannot be listed: {error.strerror}") from None

    def path(self, name: str) -> str:
        return self._prefix + name

    def name_of(self, real_path: str) -> str | None:
        """The reverse of `path`, or None for a file that is elsewhere."""
        return name_within(os.path.realpath(self.root), real_path)

    def read(self, name: str) -> bytes | Fault:
        return LEADS_OUT if self._leads_out(name) else DISK.read(self.path(name))

    def dead_end(self, name: str) -> str | None:
        if name in self._linkless:
            return None
        if os.path.isdir(self.path(name)) and self._leads_out(name):
            return LEADS_OUT.message
        return "it is a link to nothing" if is_dangling(self.path(name)) else None

    def _leads_out(self, name: str) -> bool:
        if self._confines is None or name in self._linkless:
            return False
        return name_within(self._confines, os.path.realpath(self.path(name))) is None

    def beside(self, path: str, is_confined: bool = False) -> "DiskFolder | None":
        folder = os.path.join(self.root, path)
        shorter = os.path.normpath(folder)  # for messages; but after a link, `..` leads somewhere else
        if not os.path.isdir(folder):
            return None
        is_same = os.path.realpath(shorter) == os.path.realpath(folder)
        return DiskFolder(shorter if is_same else folder, is_confined=is_confined)

    def assets(self, root: str) -> frozenset[str] | None:
        folder = os.path.join(self.root, root)
        if not os.path.isdir(folder):
            return None
        art = DiskFolder(folder, is_confined=self._confines is not None)
        names = frozenset(art.names(never, always))
        return names - {name for name in names - art._linkless if not os.path.exists(art.path(name))}

    def _walk(self, is_data: Callable[[str], bool], needs_alias: NeedsAlias) -> Iterator[str]:
        """Follows each link to a folder at most once, and never to a folder that it is in, so that a loop ends."""
        inside = os.path.join(os.path.realpath(self.root), "")
        followed: set[str] = set()
        # With each folder goes its name by way of no link, if it has one under the root and that is another name.
        pending: list[tuple[str, str, str | None]] = [(self.root, "", None)]
        while pending:
            folder, prefix, real_prefix = pending.pop()
            is_linkless = not prefix or prefix[:-1] in self._linkless
            with os.scandir(folder) as entries:
                found = sorted((entry for entry in entries if not is_ignored(entry.name)), key=attrgetter("name"))
            for entry in found:
                name, real_name = prefix + entry.name, None if real_prefix is None else real_prefix + entry.name
                if name in self._apart:
                    continue
                is_a_link = is_link(entry)
                if is_linkless and not is_a_link:
                    self._linkless.add(name)
                is_folder = os.path.isdir(entry.path) if is_a_link else entry.is_dir()
                if not is_folder or is_data(name) or self._leads_out(name):
                    if real_name is None or needs_alias(name, real_name):
                        yield name
                elif not is_a_link:
                    pending.append((entry.path, name + "/", real_name and real_name + "/"))
                else:
                    link = os.path.join(os.path.realpath(folder), entry.name)
                    target = os.path.join(os.path.realpath(entry.path), "")
                    if link not in followed and not link.startswith(target) and not inside.startswith(target):
                        followed.add(link)
                        real = with_slashes(target[len(inside) :]) if target.startswith(inside) else None
                        pending.append((entry.path, name + "/", None if real and is_ignored(real) else real))


def is_plain_name(name: str) -> bool:
    """Whether a new file may have it: it stays in its folder, is not ignored, and can exist on every platform."""
    if is_ignored(name) or re.search(r'[\\:*?"<>|\x00-\x1f]', name):
        return False
    return all(part and not re.fullmatch(_RESERVED_ON_WINDOWS, part) for part in name.split("/"))


class MemoryFolder:
    def __init__(self, files: dict[str, bytes | None], behind: Folder | None = None) -> None:
        """A file that is None has been deleted."""
        self.files = files
        self.behind = behind

    def names(self, is_data: Callable[[str], bool], needs_alias: NeedsAlias = never) -> list[str]:
        behind = self.behind.names(is_data, needs_alias) if self.behind else []
        if not self.files:
            return behind
        names = {*behind, *(name for name in self.files if not is_ignored(name))}
        return sorted(name for name in names if self.files.get(name, b"") is not None)

    def path(self, name: str) -> str:
        return self.behind.path(name) if self.behind else name

    def read(self, name: str) -> bytes | Fault:
        if name not in self.files and self.behind:
            return self.behind.read(name)
        raw = self.files.get(name)
        return Fault("unreadable-file", message="there is no such file") if raw is None else raw

    def dead_end(self, name: str) -> str | None:
        return self.behind.dead_end(name) if self.behind and name not in self.files else None

    def assets(self, root: str) -> frozenset[str] | None:
        return self.behind.assets(root) if self.behind else None

    def beside(self, path: str, is_confined: bool = False) -> Folder | None:
        if posixpath.normpath(path) == ".":
            return self
        prefix = f"{posixpath.normpath(path)}/"
        inside = {name.removeprefix(prefix): raw for name, raw in self.files.items() if name.startswith(prefix)}
        behind = self.behind.beside(path, is_confined) if self.behind else None
        return MemoryFolder(inside, behind) if inside else behind


class FoundFile(NamedTuple):
    folder: Folder
    name: str  # within that folder
    from_data: str  # its path from the data folder


def fixed_part(pattern: str) -> str:
    """The folders before its first wildcard, with their last `/`; or, if it has none, the file itself."""
    text, *wildcards = globs.split(pattern)
    return text[: text.rfind("/") + 1] if wildcards else pattern


def files_matching(data: Folder, pattern: str) -> list[FoundFile]:
    """It lists no more than it must: `../*.csv` does not walk a whole repository."""
    fixed = fixed_part(pattern)
    prefix = fixed if fixed != pattern else pattern[: pattern.rfind("/") + 1]
    rest = pattern.removeprefix(prefix)
    folder = data.beside(prefix or ".")
    if folder is None:
        return []
    depth = None if "**" in rest else rest.count("/")
    names = folder.names(is_data=lambda name: name.count("/") == depth)
    return [FoundFile(folder, name, prefix + name) for name in names if globs.matches(rest, name)]
