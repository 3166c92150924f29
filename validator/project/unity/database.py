"""Finds a Unity project's assets, by path or by the GUID in their `.meta` files."""

import os
import re
from collections.abc import Iterator

from validator.engine.files.disk import path_in
from validator.engine.model.errors import ToolError
from validator.engine.model.wording import code
from validator.project.unity.asset import Asset, AssetMemory, parse_asset, read_text

USUAL_FOLDER = os.path.join("Assets", "AddressableAssetsData")
_ALL_FOLDERS = ("Assets", "Packages")
_GUID = re.compile(r"^guid: *(\w+)", re.M)


class AssetDatabase:
    """Serves one run. It searches the whole project only for a GUID that is not in the usual folder."""

    def __init__(self, project: str, memory: AssetMemory) -> None:
        self._project = project
        self._memory = memory
        self._usual = _GuidIndex([self.path(USUAL_FOLDER)])
        self._all = _GuidIndex([self.path(folder) for folder in _ALL_FOLDERS])
        memory.outliers = []

    def path(self, *steps: str) -> str:
        return path_in(self._project, *steps)

    def at(self, path: str) -> Asset:
        if not os.path.lexists(path):
            raise ToolError(f"{path} is absent; --unity-project names the folder that holds Assets and ProjectSettings")
        text, kept = read_text(path), self._memory.parsed.get(path)
        if kept is None or kept.text != text:
            kept = self._memory.parsed[path] = parse_asset(path, text)
        return kept

    def by_guid(self, guid: str, referrer: Asset, role: str) -> Asset:
        """`role` says in a message what the asset is to the one that refers to it."""
        paths = self._usual.paths_of(guid) or self._elsewhere(guid)
        if not paths:
            self._memory.outliers += self._all.folders  # it may turn up anywhere
            raise ToolError(f"{referrer.path} names {role} by the GUID {code(guid)}, but {self._why_not_found()}")
        if len(paths) > 1:
            raise ToolError(
                f"{paths[0]} and {paths[1]} have the same GUID, so either could be {role}; "
                "delete the `.meta` file of the one that is a copy"
            )
        [path] = paths
        if not os.path.lexists(path):
            raise ToolError(f"{path}, which is {role}, is absent though its `.meta` file is there; restore it")
        self._memory.paths[guid] = path
        return self.at(path)

    def _elsewhere(self, guid: str) -> list[str]:
        last = self._memory.paths.get(guid)
        paths = [last] if last and _still_has(last, guid) else self._all.paths_of(guid)
        self._memory.outliers += [file for path in paths for file in (path, f"{path}.meta")]
        return paths

    def _why_not_found(self) -> str:
        cause = "no `.asset.meta` file under Assets or Packages has it"
        if self._all.faults:
            return f"{cause}, unless it is one that cannot be read: {self._all.faults[0]}"
        return f"{cause}; add the asset and its `.meta` file to version control, or remove the reference in Unity"


class _GuidIndex:
    """The GUIDs of the `.asset` files under some folders, read when first asked for."""

    def __init__(self, folders: list[str]) -> None:
        self.folders = folders
        self.faults: list[str] = []  # an unreadable `.meta` file matters only if a GUID is not found
        self._paths: dict[str, list[str]] | None = None

    def paths_of(self, guid: str) -> list[str]:
        if self._paths is None:
            self._paths = {}
            for meta in _meta_files(self.folders):
                try:
                    self._paths.setdefault(_guid_in(meta), []).append(meta.removesuffix(".meta"))
                except ToolError as error:
                    self.faults.append(str(error))
        return sorted(self._paths.get(guid, []))


def _guid_in(meta: str) -> str:
    if found := _GUID.search(read_text(meta)):
        return found[1]
    raise ToolError(f"{meta} has no `guid`")


def _still_has(path: str, guid: str) -> bool:
    try:
        return _guid_in(f"{path}.meta") == guid and os.path.exists(path)
    except ToolError:
        return False


def _meta_files(folders: list[str]) -> Iterator[str]:
    """Like Unity, it follows links to folders, and leaves out names that start with a dot or end with a tilde."""
    pending = [folder for folder in folders if os.path.isdir(folder)]
    visited = set()
    while pending:
        folder = pending.pop()
        if (real := os.path.realpath(folder)) in visited:
            continue
        visited.add(real)
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith(".") or entry.name.endswith("~"):
                    continue
                if entry.name.endswith(".asset.meta"):
                    yield entry.path
                elif os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir():
                    pending.append(entry.path)
