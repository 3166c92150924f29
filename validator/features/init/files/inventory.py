"""Reads a game's folder, and sorts its files into data, mods, assets and what is none of those."""

import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from validator.engine.contract.contract import CONTRACT_FILE, Contract
from validator.engine.data.document import Document
from validator.engine.files.disk import with_slashes
from validator.engine.files.folder import DiskFolder, ModFolder, is_ignored, name_within
from validator.engine.files.globs import GlobSet, is_glob, literal
from validator.engine.formats.json.dialect import Dialect
from validator.engine.formats.names import is_json_name
from validator.engine.formats.source import SourceFile
from validator.engine.loading.reader import Folders
from validator.engine.model.errors import ToolError
from validator.engine.model.layers import SHIPPED, Layer, LayerKind
from validator.features.init.files.globs import covering, folders_above
from validator.features.init.files.mods import Mod, find_mods, manifest_in, why_is_base
from validator.features.init.files.not_data import tools_folder_of, why_is_not_data, why_is_schema
from validator.features.init.files.reading import as_document, parse_leniently, why_reader_accepts
from validator.features.init.files.texts import extensions_in, is_a_translation, translations_around
from validator.features.init.translations.finding import Translations
from validator.project.project import mod_name

EXCLUDED = "--exclude names it"
_SCHEMA_FOLDERS = ("schemas", "schema")
_PACK_MANIFESTS = ("pack.mcmeta", "mod.hjson")
_BUILD_FOLDERS = ("node_modules", "Library", "Temp", "Logs", "obj", "target", "build", "__pycache__", "venv")
_MOST_FILES_BESIDE = 200_000  # a check lists every asset root, so one with more would make it slow


class InitRequest(NamedTuple):
    """What the user asked for."""

    data: str
    contract: str
    mods: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    table_key: str | None = None
    is_strict: bool = False  # closed sets: what the data lacks today is an error, not only a near miss
    may_find_mods: bool = True  # not where gamedata.toml already has the whole folder as the data
    updated: Contract | None = None  # the one that is there already


class File(NamedTuple):
    name: str  # within its layer
    layer: Layer
    source: SourceFile


class FolderLayout(NamedTuple):
    data: str  # the folder that the mods are laid over
    mods: list[Mod]  # each with its path as its folder
    base: Mod | None = None  # if the data folder is itself a mod, inside the folder that the user named
    base_reason: str = ""
    unloaded: Mapping[str, str] = {}  # the mods that are not in `mods`, by path, each with the reason

    def folders(self) -> Folders:
        paths = [mod.folder for mod in self.mods]
        mods = tuple(ModFolder(mod_name(path), DiskFolder(path, "mod", is_confined=True)) for path in paths)
        return Folders(data=DiskFolder(self.data, apart=paths), mods=mods)


class Inventory(NamedTuple):
    layout: FolderLayout
    documents: list[Document]
    unreadable: list[File]
    left_out: dict[str, list[File]]  # by the reason
    ignored: dict[str, str]  # the patterns for those, each with the reason
    dialect: Dialect
    dialect_reasons: dict[str, str]
    assets: list[str]  # every file that a value could name, from the data folder or from a mod's
    translations: list[Translations]
    text_files: list[str]  # the names of their JSON files within the data folder or a mod's
    absent_base: str | None  # why the game that this data builds on is thought to be elsewhere


def exclusion_patterns(request: InitRequest) -> list[str]:
    """A folder's name stands for all that is in it."""
    patterns = [with_slashes(pattern).removeprefix("./").rstrip("/") for pattern in request.excluded]
    are_folders = [not is_glob(pattern) and os.path.isdir(os.path.join(request.data, pattern)) for pattern in patterns]
    return [f"{pattern}/**" if is_folder else pattern for pattern, is_folder in zip(patterns, are_folders, strict=True)]


def take_inventory(request: InitRequest) -> Inventory:
    exclusions = exclusion_patterns(request)
    reader = _Reader(exclusions)
    top = DiskFolder(request.data, apart=request.mods)
    sources = reader.read(top)
    if request.mods:
        layout, files = _with_named_mods(request, sources, reader)
    else:
        layout, files = _with_found_mods(request, sources, reader)
    assets = _assets(layout)
    data = layout.folders().data
    translations = translations_around(data, assets, exclusions, request.updated)
    are_texts = [is_a_translation(file.name, file.layer.is_mod, translations) for file in files]
    text_files = [file.name for file, is_text in zip(files, are_texts, strict=True) if is_text]
    files = [file for file, is_text in zip(files, are_texts, strict=True) if not is_text]
    left_out: dict[str, list[File]] = {}
    kept: list[File] = []
    excluded = GlobSet(exclusions)
    for file in files:
        reason = reader.skipped.get(file.source.path) or (
            EXCLUDED if excluded.first_match(file.name) is not None else None
        )
        reason = reason or why_is_not_data(file.name, file.source.data)
        (left_out.setdefault(reason, []) if reason else kept).append(file)
    # A pattern holds for every layer, so a name is left out of all of them or of none.
    gone = {file.name for some in left_out.values() for file in some}
    kept = [file for file in kept if file.name not in gone]
    if not kept and not translations:
        cause = "that is not left out" if left_out else "to learn from"
        raise ToolError(f"there is no .json file in {top.path('') or '.'} {cause}")
    users: dict[str, list[str]] = {}
    for file in kept:
        for extension in reader.extensions[file.source.path]:
            users.setdefault(extension, []).append(file.name)
    for name, extension in extensions_in(translations, data):
        users.setdefault(extension, []).append(name)
    reasons = {extension: why for extension in users if (why := why_reader_accepts(extension, users))}
    is_read = [not f.source.faults and reasons.keys() >= set(reader.extensions[f.source.path]) for f in kept]
    documents = [as_document(f.source, f.name, f.layer) for f, is_ok in zip(kept, is_read, strict=True) if is_ok]
    names = [file.name for file in kept]
    return Inventory(
        layout=layout,
        documents=documents,
        unreadable=[file for file, is_ok in zip(kept, is_read, strict=True) if not is_ok],
        left_out=left_out,
        ignored=_ignored(exclusions, left_out, names) | _mod_folders(layout, files, names),
        dialect=Dialect(**dict.fromkeys(reasons, True)),
        dialect_reasons=reasons,
        assets=assets,
        translations=translations,
        text_files=text_files,
        absent_base=why_base_is_absent(layout, documents, assets),
    )


def why_base_is_absent(layout: FolderLayout, documents: list[Document], assets: list[str]) -> str | None:
    shipped = [document for document in documents if not document.layer.is_mod]
    if layout.mods:
        return None if shipped else "the folder has only mods"
    manifests = [document.name for document in shipped if manifest_in(document.name, document.data)]
    manifests += [path for path in assets if posixpath.basename(path) in _PACK_MANIFESTS and path.count("/") <= 1]
    return f"{manifests[0]} says that this is a mod" if manifests else None


class _Reader:
    def __init__(self, exclusions: Sequence[str]) -> None:
        self._excluded = GlobSet(exclusions)
        self.extensions: dict[str, list[str]] = {}  # by path
        self.skipped: dict[str, str] = {}  # by path, with the reason; these are not opened

    def read(self, folder: DiskFolder) -> dict[str, SourceFile]:
        sources = {}
        for name in filter(is_json_name, folder.names(is_json_name)):
            if self._excluded.first_match(name) is not None:
                self.skipped[folder.path(name)] = EXCLUDED
            elif tools_folder_of(name):
                self.skipped[folder.path(name)] = "other people's packages"
            sources[name], extensions = parse_leniently(folder, name, is_wanted=folder.path(name) not in self.skipped)
            self.extensions[folder.path(name)] = extensions
        return sources


def _with_named_mods(
    request: InitRequest, shipped: dict[str, SourceFile], reader: _Reader
) -> tuple[FolderLayout, list[File]]:
    files = [File(name, SHIPPED, source) for name, source in shipped.items()]
    mods = []
    for position, path in enumerate(request.mods):
        sources = reader.read(DiskFolder(path, "mod", is_confined=True))
        manifests = (manifest_in(name, source.data) for name, source in sources.items() if "/" not in name)
        mods.append(Mod(folder=path, manifest=next(filter(None, manifests), None), reason="it was named as one"))
        files += [File(name, _layer(mods[-1], position), source) for name, source in sources.items()]
    return FolderLayout(request.data, mods), files


def _with_found_mods(
    request: InitRequest, sources: dict[str, SourceFile], reader: _Reader
) -> tuple[FolderLayout, list[File]]:
    opened = {name: source for name, source in sources.items() if source.path not in reader.skipped}
    mods = find_mods(opened) if request.may_find_mods else []
    folders = {mod.folder for mod in mods}
    homes = {name: next((above for above in folders_above(name) if above in folders), "") for name in sources}
    has_own_data = any(not homes[name] and not why_is_not_data(name, opened[name].data) for name in opened)
    bases = {mod.folder: reason for mod in mods if not has_own_data and (reason := why_is_base(mod, mods))}
    base = next((mod for mod in mods if mod.folder in bases), None)
    mods = [mod for mod in mods if mod is not base]
    layers = {mod.folder: _layer(mod, position) for position, mod in enumerate(mods)}
    files = [
        File(name.removeprefix(f"{homes[name]}/"), layers.get(homes[name], SHIPPED), source)
        for name, source in sources.items()
        if homes[name] or base is None
    ]

    def path_of(mod: Mod) -> str:
        return with_slashes(os.path.normpath(os.path.join(request.data, mod.folder)))

    placed = [mod._replace(folder=path_of(mod)) for mod in mods]
    return FolderLayout(path_of(base), placed, base, bases[base.folder]) if base else FolderLayout(
        request.data, placed
    ), files


def _layer(mod: Mod, position: int) -> Layer:
    return Layer(kind=LayerKind.MOD, position=position, name=mod.id)


def _ignored(exclusions: list[str], left_out: dict[str, list[File]], kept: list[str]) -> dict[str, str]:
    ignored = dict.fromkeys(exclusions, EXCLUDED)
    excluded = GlobSet(exclusions)
    for reason, files in left_out.items():
        names = [name for name in dict.fromkeys(file.name for file in files) if excluded.first_match(name) is None]
        patterns = covering(names, kept) if reason != EXCLUDED else map(literal, names)
        ignored |= dict.fromkeys(patterns, reason)
    return ignored


def _mod_folders(layout: FolderLayout, files: list[File], kept: list[str]) -> dict[str, str]:
    """A mod in the data folder is no part of the data, even while it is not loaded."""
    data = DiskFolder(layout.data)
    prefixes = {mod.id: data.name_of(os.path.realpath(mod.folder)) for mod in layout.mods}
    names = [f"{prefixes[file.layer.name]}/{file.name}" for file in files if prefixes.get(file.layer.name)]
    return dict.fromkeys(covering(names, kept), "mods, which are checked when they are loaded as such")


def _assets(layout: FolderLayout) -> list[str]:
    folders = layout.folders()
    inside = [
        name for folder in (folders.data, *(mod.folder for mod in folders.mods)) for name in folder.assets(".") or ()
    ]
    return sorted({*inside, *([] if layout.mods else _files_beside(layout.data))})


def _files_beside(data: str) -> list[str]:
    """The rest of the project, which is the folder that `init` is run in, if the data is in there."""
    real = os.path.realpath(data)
    if not name_within(os.path.realpath("."), real):
        return []
    found = list(islice(_walk_project(real), _MOST_FILES_BESIDE + 1))
    return found if len(found) <= _MOST_FILES_BESIDE else []


def _walk_project(data: str) -> Iterator[str]:
    for folder, subfolders, names in os.walk(os.path.realpath(".")):
        subfolders[:] = [
            name
            for name in subfolders
            if not is_ignored(name) and name not in _BUILD_FOLDERS and os.path.join(folder, name) != data
        ]
        start = with_slashes(os.path.relpath(folder, data))
        yield from (f"{start}/{name}" for name in names if not is_ignored(name))


def schemas_beside(request: InitRequest) -> list[str]:
    """The paths of the game's own JSON Schemas, in a folder for them beside the data folder."""
    paths = []
    for name in _SCHEMA_FOLDERS:
        if folder := DiskFolder(request.data).beside(f"../{name}"):
            sources = (parse_leniently(folder, file)[0] for file in folder.names(is_json_name) if is_json_name(file))
            if CONTRACT_FILE not in os.listdir(folder.root) and not os.path.samefile(folder.root, request.data):
                paths += [source.path for source in sources if why_is_schema(source.path, source.data)]
    return paths
