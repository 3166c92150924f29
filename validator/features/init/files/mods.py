"""Finds the mods in a folder, the data that they are laid over, and their order."""

import os
import posixpath
from collections import Counter
from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from validator.engine.files.disk import with_slashes
from validator.engine.model.values import Json, to_pointer
from validator.features.init.files.globs import folders_above
from validator.features.init.words import stem, words
from validator.project.project import mod_name

_MANIFESTS = ("mod", "modinfo", "modmanifest", "fabricmod")
# Levels and characters have files of these names too, so these need a key that only a package has.
_POSSIBLE_MANIFESTS = ("manifest", "about", "info", "plugin", "descriptor")
_PACKAGE_KEYS = ("author", "authors")
_ID_KEYS = ("id", "modid", "uniqueid", "ident")
_NEEDS_KEYS = ("dependencies", "depends", "requires", "dependson", "needs")
_BASE_NAMES = ("core", "base", "vanilla", "main", "default", "game")


class ModManifest(NamedTuple):
    """What a mod says about itself."""

    file: str  # within its folder
    id: str | None
    needs: list[str]
    id_pointer: str | None
    needs_pointer: str | None


class Mod(NamedTuple):
    folder: str  # its path
    manifest: ModManifest | None
    reason: str
    prefix: str = ""  # of its files' names, if it was found inside the folder that the user named

    @property
    def id(self) -> str:
        return (self.manifest and self.manifest.id) or mod_name(self.folder)

    @property
    def needs(self) -> list[str]:
        return self.manifest.needs if self.manifest else []


def manifest_in(name: str, data: Json) -> ModManifest | None:
    is_listed = isinstance(data, list) and bool(data)  # some games keep every record in a list, even this one
    record, steps = (data[0], [0]) if is_listed else (data, [])
    if not isinstance(record, dict):
        return None
    keys = {"".join(words(key)): key for key in record}
    id_key = next((keys[key] for key in _ID_KEYS if key in keys and type(record[keys[key]]) is str), None)
    needs_key = next((keys[key] for key in _NEEDS_KEYS if key in keys), None)
    called = "".join(words(stem(name)))
    is_package = needs_key is not None or not keys.keys().isdisjoint(_PACKAGE_KEYS)
    if not (called in _MANIFESTS or (called in _POSSIBLE_MANIFESTS and is_package and "version" in keys)):
        return None
    needs = record[needs_key] if needs_key else []
    are_names = isinstance(needs, list | dict) and all(type(need) is str for need in needs)
    return ModManifest(
        file=posixpath.basename(name),
        id=record[id_key] if id_key else None,
        needs=list(needs) if are_names else [],
        id_pointer=to_pointer([*steps, id_key]) if id_key else None,
        needs_pointer=to_pointer([*steps, needs_key]) if needs_key and are_names else None,
    )


def why_is_mod(folder: str, manifest: ModManifest | None) -> str | None:
    """As `extra` is if it has a `mod.json`, and `mods/extra` in any case."""
    if manifest:
        return f"it has a {manifest.file}"
    return "it is in a folder of mods" if posixpath.basename(posixpath.dirname(folder)).lower() == "mods" else None


def find_mods(root: str, names: list[str], data_of: Callable[[str], Json]) -> list[Mod]:
    """Each after those that it needs, and otherwise the largest first. A mod inside another is a part of it."""
    manifests = manifests_among(names, data_of)
    mods: dict[str, Mod] = {}
    sizes: Counter[str] = Counter()
    for name in names:
        for folder in folders_above(name):
            if reason := why_is_mod(folder, manifests.get(folder)):
                path = with_slashes(os.path.normpath(os.path.join(root, folder)))
                mods[folder] = Mod(path, manifests.get(folder), reason, prefix=f"{folder}/")
                sizes[folder] += 1
                break
    found = named_as_the_engine_will([mods[folder] for folder in sorted(mods, key=lambda f: (-sizes[f], f))])
    is_one_mod_alone = len(found) == 1 and sizes.total() == len(names)
    if is_one_mod_alone or len({mod.id for mod in found}) < len(found):
        return []
    return _in_load_order(found)


def manifests_among(names: Iterable[str], data_of: Callable[[str], Json]) -> dict[str, ModManifest]:
    """By folder."""
    named = (name for name in names if "".join(words(stem(name))) in (*_MANIFESTS, *_POSSIBLE_MANIFESTS))
    return {posixpath.dirname(name): found for name in named if (found := manifest_in(name, data_of(name)))}


def usual_manifest(mods: list[Mod]) -> ModManifest | None:
    """Where most of them say what they are. A contract can name only one such file, and one key in it."""
    manifests = [mod.manifest for mod in mods if mod.manifest]
    file = _commonest(manifest.file for manifest in manifests)
    if file is None:
        return None
    manifests = [manifest for manifest in manifests if manifest.file == file]
    id_pointer = _commonest(manifest.id_pointer for manifest in manifests)
    return ModManifest(file, None, [], id_pointer, _commonest(manifest.needs_pointer for manifest in manifests))


def named_as_the_engine_will(mods: list[Mod]) -> list[Mod]:
    """A mod that has its id somewhere unusual goes by its folder."""
    usual = usual_manifest(mods)

    def named(mod: Mod) -> Mod:
        if usual and mod.manifest and (mod.manifest.file, mod.manifest.id_pointer) != (usual.file, usual.id_pointer):
            return mod._replace(manifest=mod.manifest._replace(id=None))
        return mod

    return list(map(named, mods))


def _commonest(texts: Iterable[str | None]) -> str | None:
    return next((text for text, _ in Counter(filter(None, texts)).most_common(1)), None)


def why_is_base(mod: Mod, mods: list[Mod]) -> str | None:
    """For a game that keeps its own data as one of its mods, such as `Mods/Core`."""
    if mod.needs:
        return None
    if all(mod.id in other.needs for other in mods if other is not mod):
        return "every other mod needs it"
    return "of its name" if mod.id.lower() in _BASE_NAMES else None


def _in_load_order(mods: list[Mod]) -> list[Mod]:
    by_id = {mod.id: mod for mod in mods}
    order: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(by_id, ()))
    for mod in mods:
        order.add(mod.id, *(need for need in mod.needs if need in by_id and need != mod.id))
    try:
        return [by_id[id] for id in order.static_order()]
    except CycleError:
        return mods
