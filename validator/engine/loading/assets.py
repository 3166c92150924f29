"""Lists the files that `x-path` values may name."""

import posixpath
from collections.abc import Iterable

from validator.engine.files.folder import Folder
from validator.engine.keywords.asset_path import BESIDE_FILE


def assets_under(root: str, folders: list[Folder], names: Iterable[str]) -> frozenset[str] | None:
    """Of all the layers' folders together. None if no layer has that root."""
    if root.startswith(BESIDE_FILE):
        return _beside_files(root.removeprefix(BESIDE_FILE), folders, names)
    listings = [listing for folder in folders if (listing := folder.assets(root)) is not None]
    return frozenset().union(*listings) if listings else None


def _beside_files(root: str, folders: list[Folder], names: Iterable[str]) -> frozenset[str] | None:
    """These are named from the data folder, since each data file has a root of its own."""
    inside = assets_under(".", folders, ())
    if inside is None:
        return None
    roots = {posixpath.normpath(posixpath.join(folder, root)) for folder in set(map(posixpath.dirname, names))}
    outer = (one for one in roots if one.startswith(".."))
    return inside.union(f"{one}/{name}" for one in outer for name in assets_under(one, folders, ()) or ())
