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
from validator.engine.formats.names import is_json_name
from validator.engine.loading.reader import Folders
from validator.engine.model.errors import ToolError
from validator.engine.model.layers import SHIPPED, Layer, LayerKind
from validator.engine.model.values import Json
from validator.features.init.files.globs import covering, folders_above
from validator.features.init.files.mods import (
    Mod,
    find_mods,
    manifest_in,
    manifests_among,
    named_as_the_engine_will,
    why_is_base,
)
from validator.features.init.files.not_data import is_in_package, why_are_an_index, why_is_not_data, why_is_schema
from validator.features.init.files.reading import LenientParser, as_document, learn_dialect
from validator.features.init.files.texts import (
    globs_of_texts,
    is_a_translation,
    texts_that_show_the_dialect,
    translations_around,
)
from validator.features.init.translations.finding import Translations
from validator.features.init.translations.patterns import named_like_texts
from validator.features.init.words import stem
from validator.project.project import mod_name

EXCLUDED = "--exclude names it"
TRANSLATIONS = "translations, which [texts] checks"
_MODS = "mods, which are checked when they are loaded as such"
_OURS = "gamedata's own files"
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
    tables: Mapping[str, Sequence[str]] = {}  # each with the globs of its files
    own_files: tuple[str, ...] = ()  # patterns for the contract and the snapshot, if they are in the data folder
    is_strict: bool = False  # closed sets: what the data lacks today is an error, not only a near miss
    may_find_mods: bool = True  # not where gamedata.toml already has the whole folder as the data
    updated: Contract | None = None  # the one that is there already


class File(NamedTuple):
    name: str  # within its layer
    layer: Layer
    folder: DiskFolder

    @property
    def path(self) -> str:
        return self.folder.path(self.name)


class FolderLayout(NamedTuple):
    data: str  # the folder that the mods are laid over
    mods: list[Mod]
    base: Mod | None = None  # if the data folder is itself a mod, inside the folder that the user named
    base_reason: str = ""
    unloaded: Mapping[str, str] = {}  # the mods that are not in `mods`, by path, each with the reason

    def folders(self) -> Folders:
        paths = [mod.folder for mod in self.mods]
        mods = tuple(ModFolder(mod_name(path), _mod_folder(path)) for path in paths)
        return Folders(data=DiskFolder(self.data, apart=paths), mods=mods)


class Inventory(NamedTuple):
    layout: FolderLayout
    documents: list[Document]
    unreadable: list[File]
    left_out: dict[str, list[File]]  # by the reason
    ignored: dict[str, str]  # the patterns for those, each with the reason
    dialect_reasons: dict[str, str]  # by each extension of JSON that the game takes
    assets: list[str]  # every file that a value could name, from the data folder or from a mod's
    translations: list[Translations]
    folders_of_mods: list[str]  # those in the data folder, whose files are no part of the data even while not loaded
    absent_base: str | None  # why the game that this data builds on is thought to be elsewhere


def exclusion_patterns(request: InitRequest) -> list[str]:
    """A folder's name stands for all that is in it."""
    patterns = [with_slashes(pattern).removeprefix("./").rstrip("/") for pattern in request.excluded]
    are_folders = [not is_glob(pattern) and os.path.isdir(os.path.join(request.data, pattern)) for pattern in patterns]
    return [f"{pattern}/**" if is_folder else pattern for pattern, is_folder in zip(patterns, are_folders, strict=True)]


def take_inventory(request: InitRequest, parser: LenientParser) -> Inventory:
    exclusions = dict.fromkeys(exclusion_patterns(request), EXCLUDED) | dict.fromkeys(request.own_files, _OURS)
    layout, every_file = _layers(request, GlobSet(list(exclusions)), parser)
    beside = _files_beside(layout, request.data)
    assets = sorted({*(file.name for file in every_file), *beside})
    shipped = [file.name for file in every_file if not file.layer.is_mod]
    data = DiskFolder(layout.data)
    paths = shipped if layout.mods else [*shipped, *beside]  # texts beside the data may be a mod's that is not loaded
    translations = translations_around(data, paths, list(exclusions), request.updated, parser, request.is_strict)
    files = [file for file in every_file if is_json_name(file.name)]
    files = [file for file in files if not is_a_translation(file.name, file.layer.is_mod, translations)]
    left_out = _left_out(files, exclusions, parser)
    # A pattern holds for every layer, so a name is left out of all of them or of none.
    gone = {file.name for some in left_out.values() for file in some}
    kept = {file: parser.parse(file.folder, file.name) for file in files if file.name not in gone}
    if not kept and not translations and request.updated is None:
        cause = "that is not left out" if left_out else "to learn from"
        raise ToolError(f"there is no .json file in {DiskFolder(request.data).path('') or '.'} {cause}")
    texts = texts_that_show_the_dialect(translations, parser)
    reasons = learn_dialect({file.path: parsed for file, parsed in kept.items()} | texts)
    readable = {
        file: one.source for file, one in kept.items() if reasons.keys() >= {*one.needs} and not one.source.faults
    }
    documents = [as_document(source, file.name, file.layer) for file, source in readable.items()]
    names = [file.name for file in kept]
    ignored = _ignored(exclusions, left_out, names)
    ignored |= dict.fromkeys(globs_of_texts(translations, names, bool(layout.mods)), TRANSLATIONS)
    mods_inside = [name for mod in layout.mods if (name := data.name_of(os.path.realpath(mod.folder)))]
    if request.is_strict:
        ignored |= {f"{literal(mod)}/**": _MODS for mod in mods_inside}
    return Inventory(
        layout=layout,
        documents=documents,
        unreadable=[file for file in kept if file not in readable],
        left_out=left_out,
        ignored=ignored,
        dialect_reasons=reasons,
        assets=assets,
        translations=translations,
        folders_of_mods=list(dict.fromkeys(_outermost(mod, shipped) for mod in mods_inside)),
        absent_base=why_base_is_absent(layout, documents, assets),
    )


def why_base_is_absent(layout: FolderLayout, documents: list[Document], assets: list[str]) -> str | None:
    """Data with a `mod.json` at its top is a mod, and will name the ids of a game that is not here."""
    shipped = [document for document in documents if not document.layer.is_mod]
    if layout.mods:
        return None if shipped else "the folder has only mods"
    manifests = [document.name for document in shipped if manifest_in(document.name, document.data)]
    manifests += [path for path in assets if posixpath.basename(path) in _PACK_MANIFESTS and path.count("/") <= 1]
    return f"{manifests[0]} says that this is a mod" if manifests else None


def _layers(request: InitRequest, excluded: GlobSet, parser: LenientParser) -> tuple[FolderLayout, list[File]]:
    """With every file of the data and of its mods, JSON or not."""
    top = DiskFolder(request.data, apart=request.mods)
    names = top.names(is_json_name)
    if request.mods:
        listings = {path: _mod_folder(path).names(is_json_name) for path in request.mods}
        mods = [_named_mod(path, listings[path], parser) for path in request.mods]
        layout = FolderLayout(request.data, named_as_the_engine_will(mods))
        listings[request.data] = names
    else:
        wanted = [n for n in names if is_json_name(n) and excluded.first_match(n) is None and not is_in_package(n)]
        layout = _found_layout(top, wanted, parser) if request.may_find_mods else FolderLayout(request.data, [])
        listings = _split_by_mod(names, layout)
    data = DiskFolder(layout.data)
    files = [File(name, SHIPPED, data) for name in listings[layout.data]]
    for position, mod in enumerate(layout.mods):
        layer, folder = Layer(kind=LayerKind.MOD, position=position, name=mod.id), _mod_folder(mod.folder)
        files += [File(name, layer, folder) for name in listings[mod.folder]]
    return layout, files


def _mod_folder(path: str) -> DiskFolder:
    return DiskFolder(path, "mod", is_confined=True)


def _named_mod(path: str, names: list[str], parser: LenientParser) -> Mod:
    at_top = [name for name in names if "/" not in name and is_json_name(name)]
    manifests = manifests_among(at_top, lambda name: parser.parse(_mod_folder(path), name).source.data)
    return Mod(path, manifests.get(""), reason="it was named as one")


def _found_layout(top: DiskFolder, names: list[str], parser: LenientParser) -> FolderLayout:
    def data_of(name: str) -> Json:
        return parser.parse(top, name).source.data

    mods = find_mods(top.root, names, data_of)
    prefixes = tuple(mod.prefix for mod in mods)
    if mods and all(name.startswith(prefixes) or why_is_not_data(name, data_of(name)) for name in names):
        for base in mods:
            if reason := why_is_base(base, mods):
                return FolderLayout(base.folder, [mod for mod in mods if mod is not base], base, reason)
        manifests = {mod.prefix + mod.manifest.file for mod in mods if mod.manifest}
        if manifests.union(named_like_texts(names)).issuperset(names):
            return FolderLayout(top.root, [])  # they change no data, and each one's texts are a table
    return FolderLayout(top.root, mods)


def _split_by_mod(names: list[str], layout: FolderLayout) -> dict[str, list[str]]:
    """By the path of each layer's folder, the names within it."""
    paths = {mod.prefix: mod.folder for mod in (*layout.mods, layout.base) if mod}
    listings: dict[str, list[str]] = {layout.data: [], **{path: [] for path in paths.values()}}
    for name in names:
        prefix = next((f"{folder}/" for folder in folders_above(name) if f"{folder}/" in paths), "")
        if prefix or layout.base is None:
            listings[paths.get(prefix, layout.data)].append(name.removeprefix(prefix))
    return listings


def _left_out(files: list[File], exclusions: Mapping[str, str], parser: LenientParser) -> dict[str, list[File]]:
    """By the reason. Those whose name is enough to tell are not opened."""
    excluded, reasons = GlobSet(list(exclusions)), list(exclusions.values())
    left_out: dict[str, list[File]] = {}
    namesakes: dict[str, list[File]] = {}
    for file in files:
        if (at := excluded.first_match(file.name)) is not None:
            left_out.setdefault(reasons[at], []).append(file)
        elif is_in_package(file.name):
            left_out.setdefault("other people's packages", []).append(file)
        elif reason := why_is_not_data(file.name, parser.parse(file.folder, file.name).source.data):
            left_out.setdefault(reason, []).append(file)
        else:
            namesakes.setdefault(posixpath.basename(file.name), []).append(file)
    kinds = {stem(part).lower() for file in files for part in file.name.split("/")}
    for some in namesakes.values():
        if reason := why_are_an_index([parser.parse(file.folder, file.name).source.data for file in some], kinds):
            left_out.setdefault(reason, []).extend(some)
    return left_out


def _ignored(exclusions: dict[str, str], left_out: dict[str, list[File]], kept: list[str]) -> dict[str, str]:
    ignored = dict(exclusions)
    for reason, files in left_out.items():
        if reason not in exclusions.values():
            ignored |= dict.fromkeys(covering([file.name for file in files], kept), reason)
    return ignored


def _outermost(mod: str, shipped: list[str]) -> str:
    """`mods` for `mods/extra`, if it has none of the game's own data. The next mod will be there too."""
    for folder in folders_above(mod):
        if not any(name.startswith(f"{folder}/") and is_json_name(name) for name in shipped):
            return folder
    return mod


def _files_beside(layout: FolderLayout, named_folder: str) -> list[str]:
    """The rest of the project, which is the folder that `init` is run in, if the data is in there."""
    data = os.path.realpath(layout.data)
    if not name_within(os.path.realpath("."), data):
        return []
    layers = set(map(os.path.realpath, [named_folder, *(mod.folder for mod in layout.mods)]))
    found = list(islice(_walk_project(data, layers), _MOST_FILES_BESIDE + 1))
    return found if len(found) <= _MOST_FILES_BESIDE else []


def _walk_project(data: str, left_out: set[str]) -> Iterator[str]:
    for folder, subfolders, names in os.walk(os.path.realpath(".")):
        if folder in left_out:
            subfolders.clear()
            continue
        subfolders[:] = [name for name in subfolders if not is_ignored(name) and name not in _BUILD_FOLDERS]
        start = with_slashes(os.path.relpath(folder, data))
        yield from (f"{start}/{name}" for name in names if not is_ignored(name))


def schemas_beside(request: InitRequest) -> list[str]:
    """The paths of the game's own JSON Schemas, in a folder for them beside the data folder."""
    paths = []
    for name in _SCHEMA_FOLDERS:
        if folder := DiskFolder(request.data).beside(f"../{name}"):
            sources = (
                LenientParser().parse(folder, file).source for file in folder.names(is_json_name) if is_json_name(file)
            )
            if CONTRACT_FILE not in os.listdir(folder.root) and not os.path.samefile(folder.root, request.data):
                paths += [source.path for source in sources if why_is_schema(source.path, source.data)]
    return paths
