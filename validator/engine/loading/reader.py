"""Reads the files that make up the data, from each layer's folder."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.files.disk import with_slashes
from validator.engine.files.folder import DiskFolder, Folder, ModFolder
from validator.engine.formats.format import FileFormat
from validator.engine.formats.source import SourceFile
from validator.engine.loading.picking import pick_overrides, pick_shipped, read_mod
from validator.engine.loading.sources import FileIssue, LayerFiles, Sources
from validator.engine.model.errors import ToolError
from validator.engine.model.layers import OVERRIDES, SHIPPED
from validator.engine.model.wording import code

# Gives a folder's file of that name. One that keeps its results, or knows of unsaved text, may stand in for ours.
Parser = Callable[[Folder, str, FileFormat], SourceFile]


class Folders(NamedTuple):
    data: Folder
    overrides: Folder | None = None
    mods: tuple[ModFolder, ...] = ()  # in load order


def parse_afresh(folder: Folder, name: str, format: FileFormat) -> SourceFile:
    return SourceFile(name, folder.path(name), format, folder.read(name))


def read(contract: Contract, folders: Folders, parser: Parser = parse_afresh, with_code: bool = True) -> Sources:
    def parse(folder: Folder, name: str) -> SourceFile:
        return parser(folder, name, contract.format)

    shipped = pick_shipped(contract, folders.data, partial(parse, folders.data), has_mods=bool(folders.mods))
    layers, issues = [LayerFiles(SHIPPED, shipped.files)], shipped.issues
    if folders.overrides and shipped.wanted is not None:
        names, override_issues = pick_overrides(contract, folders.overrides, shipped)
        layers.append(LayerFiles(OVERRIDES, {name: parse(folders.overrides, name) for name in names}))
        issues = [*issues, *override_issues]
    if folders.mods and contract.mods and shipped.wanted is not None:
        mods, mod_issues = _read_mods(contract, folders.mods, parse)
        layers, issues = [*layers, *mods], [*issues, *mod_issues]
    base_name = os.path.basename(os.path.abspath(folders.data.path("")))
    sources = Sources(layers=tuple(layers), assets={}, issues=tuple(issues), base_name=base_name)
    if contract.asset_roots or any(table.known_from or table.used_from for table in contract.tables.values()):
        from validator.engine.loading.outside import with_outside  # noqa: PLC0415  most games never pay for it

        sources = with_outside(sources, contract, folders.data, [mod.folder for mod in folders.mods], parser, with_code)
    if not contract.texts:
        return sources
    from validator.engine.texts.reading import read_table  # noqa: PLC0415  boot reads no texts

    of_mods = [(layer, folders.mods[layer.position].folder) for layer, _ in sources.mods]
    texts = {name: read_table(table, folders.data, of_mods, parser) for name, table in contract.texts.items()}
    return sources.with_texts(texts)


def read_files(paths: list[str], format: FileFormat, parser: Parser = parse_afresh) -> Sources:
    """Files that the user named one by one. Each one's name is its path."""
    here = DiskFolder(".")
    for path in paths:
        if not os.path.lexists(path):
            raise ToolError(f"the file {path} does not exist")
    names = sorted(with_slashes(path) for path in paths)
    return Sources(layers=(LayerFiles(SHIPPED, {name: parser(here, name, format) for name in names}),), assets={})


def _read_mods(
    contract: Contract, mods: tuple[ModFolder, ...], parse: Callable[[Folder, str], SourceFile]
) -> tuple[list[LayerFiles], list[FileIssue]]:
    layers, issues = [], []
    paths: dict[str, str] = {}
    for position, mod in enumerate(mods):
        files, its_issues = read_mod(contract, mod, position, partial(parse, mod.folder))
        name, path = files.layer.name, mod.folder.path("")
        if name in paths:
            raise ToolError(f"the mod {code(name)} is given twice: in {paths[name]} and in {path}")
        paths[name] = path
        layers.append(files)
        issues += its_issues
    return layers, issues
