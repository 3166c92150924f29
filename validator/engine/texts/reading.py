"""Finds and reads the files of each table of texts, in the shipped data and in the mods."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from validator.engine.files import globs
from validator.engine.files.disk import with_slashes
from validator.engine.files.folder import DiskFolder, Folder, FoundFile, always, files_matching, never
from validator.engine.formats.format import PLAIN_TEXT, Fault, FileFormat
from validator.engine.formats.source import SourceFile
from validator.engine.model.layers import SHIPPED, Layer
from validator.engine.texts import patterns
from validator.engine.texts.files import TextFile, format_for
from validator.engine.texts.formats import unity_tables
from validator.engine.texts.formats.godot_csv import GodotCsvFormat
from validator.engine.texts.settings import ASSET, CSV, LANGUAGE, PO, TextSettings
from validator.engine.texts.table import TextTable

Parser = Callable[[Folder, str, FileFormat], SourceFile]
Search = Callable[[str], list[FoundFile]]  # takes a glob


def read_table(settings: TextSettings, data: Folder, mods: Sequence[tuple[Layer, Folder]], parser: Parser) -> TextTable:
    format = format_for(settings)

    def parse(found: FoundFile) -> SourceFile:
        return parser(found.folder, found.name, _as_godot_imports(found.folder, found.name, settings, parser) or format)

    files = _files_in(SHIPPED, settings, settings.files, partial(files_matching, data), parse)
    inside = globs.without_way_out(settings.files)
    for layer, folder in mods:
        for root, prefix in _roots_in_mod(folder, data, settings.files.removesuffix(inside)):
            names = root.names(never, always)
            files += _behind_links(layer, root, names, inside, prefix, format)
            files += _files_in(layer, settings, prefix + inside, partial(_among, root, names, prefix), parse)
    return TextTable(settings, files)


def read_file(
    settings: TextSettings, path: str, language: str | None, parser: Parser, format: FileFormat | None = None
) -> list[TextFile]:
    """One that no pattern found. It comes last, after Unity's shared data if it has that."""
    outer, name = os.path.split(path)
    folder = DiskFolder(outer or ".")
    format = _as_godot_imports(folder, name, settings, parser) or format or format_for(settings)
    file = TextFile(name=name, layer=SHIPPED, source=parser(folder, name, format), language=language)
    if settings.suffix != ASSET:
        return [file]
    candidates = [
        found for glob in patterns.shared_globs(globs.literal(name)) for found in files_matching(folder, glob)
    ]
    return _with_shared_data([file], candidates, lambda found: parser(found.folder, found.name, format))


def _as_godot_imports(folder: Folder, name: str, settings: TextSettings, parser: Parser) -> FileFormat | None:
    if settings.suffix != CSV:
        return None
    return GodotCsvFormat.of_import(parser(folder, f"{name}.import", PLAIN_TEXT).text.characters, settings.source)


def _files_in(
    layer: Layer, settings: TextSettings, pattern: str, search: Search, parse: Callable[[FoundFile], SourceFile]
) -> list[TextFile]:
    """Of one layer."""
    named = [(found, patterns.language_in(pattern, found.from_data)) for found in search(patterns.glob_of(pattern))]
    named = [(found, language) for found, language in named if language or LANGUAGE not in pattern]
    has_source = any(language and settings.is_source(language) for _, language in named)
    if not has_source and (bare := patterns.bare_glob(pattern)):
        taken = {found.from_data for found, _ in named}
        named = [*((found, settings.source) for found in search(bare) if found.from_data not in taken), *named]
    files = [
        TextFile(name=found.from_data, layer=layer, source=parse(found), language=language)
        for found, language in named
        if _is_wanted(settings, language)
    ]
    if settings.suffix != ASSET:
        return files
    candidates = {found.from_data: found for glob in patterns.shared_globs(pattern) for found in search(glob)}
    return _with_shared_data([file for file in files if file.name not in candidates], list(candidates.values()), parse)


def _is_wanted(settings: TextSettings, language: str | None) -> bool:
    if language is None:
        return True
    is_told_by_name = settings.suffix not in (CSV, PO)
    is_needless = settings.is_source_only and is_told_by_name and not settings.is_source(language)
    return not is_needless and not settings.is_ignored(language)


# Mods


def _roots_in_mod(mod: Folder, data: Folder, way_out: str) -> Iterator[tuple[Folder, str]]:
    """The folders that a pattern begins at, each with the way to it. None follows a link out of itself.

    `../lang` is the mod's own `lang`. If the mod is a `data` folder like the game's, it is also the one beside that.
    """
    yield mod, ""
    if levels := way_out.count("../"):
        own, games = (with_slashes(os.path.abspath(folder.path(""))) for folder in (mod, data))
        own_end, games_end = (re.split("[/:]", path)[-levels:] for path in (own, games))  # git's are `REV:path`
        if own_end == games_end and (outer := mod.beside(way_out, is_confined=True)):
            yield outer, way_out


def _among(root: Folder, names: list[str], prefix: str, glob: str) -> list[FoundFile]:
    return [FoundFile(root, name, prefix + name) for name in names if globs.matches(glob, prefix + name)]


def _behind_links(
    layer: Layer, root: Folder, names: list[str], pattern: str, prefix: str, format: FileFormat
) -> Iterator[TextFile]:
    """A folder that cannot be entered must not pass for one with no texts."""
    glob = patterns.glob_of(pattern)
    for name in names:
        could_hold_some = "." not in posixpath.basename(name) and globs.can_overlap(glob, f"{globs.literal(name)}/**")
        if could_hold_some and (cause := root.dead_end(name)):
            fault = Fault("unreadable-file", message=f"this may be a folder of texts, but {cause}")
            yield TextFile(name=prefix + name, layer=layer, source=SourceFile(name, root.path(name), format, fault))


# Unity


def _with_shared_data(
    tables: list[TextFile], candidates: list[FoundFile], parse: Callable[[FoundFile], SourceFile]
) -> list[TextFile]:
    """A table names its shared data by GUID. Where no file tells that, Unity's way of naming the two does."""
    shared: dict[str, TextFile] = {}

    def read(found: FoundFile, layer: Layer) -> TextFile:
        if found.from_data not in shared:
            shared[found.from_data] = TextFile(found.from_data, layer, parse(found), is_shared_data=True)
        return shared[found.from_data]

    def shared_data_of(table: TextFile) -> TextFile | None:
        guid = unity_tables.shared_guid(table.source)
        if guid is None:
            return None
        collection = posixpath.basename(table.name).rpartition("_")[0]
        alike = [found for found in candidates if posixpath.basename(found.name) == f"{collection} Shared Data.asset"]
        alike.sort(key=lambda found: posixpath.dirname(found.from_data) != posixpath.dirname(table.name))
        for found in (*alike, *candidates):
            if guid == (_guid_in_meta(found) or unity_tables.own_guid(read(found, table.layer).source)):
                return read(found, table.layer)
        return read(alike[0], table.layer) if alike else None

    tables = [table._replace(shared=shared_data_of(table)) for table in tables]
    return [*{table.shared.name: table.shared for table in tables if table.shared}.values(), *tables]


def _guid_in_meta(found: FoundFile) -> str | None:
    meta = found.folder.read(f"{found.name}.meta")
    guid = re.search(rb"(?m)^guid: *(\w+)", meta) if isinstance(meta, bytes) else None
    return guid[1].decode() if guid else None
