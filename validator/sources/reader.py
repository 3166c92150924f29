"""Reads the files that make up the data, from each layer's folder."""

import os
from collections.abc import Callable
from typing import NamedTuple

from validator.contract.contract import Contract
from validator.formats.format import Format
from validator.formats.source import SourceFile
from validator.model.errors import ToolError
from validator.model.layers import OVERRIDES, SHIPPED
from validator.sources.folder import DiskFolder, Folder
from validator.sources.overrides import pick_overrides
from validator.sources.picking import pick_shipped
from validator.sources.sources import LayerFiles, Sources

# Gives a folder's file of that name. One that keeps its results, or knows of unsaved text, may stand in for ours.
Parser = Callable[[Folder, str, Format], SourceFile]


class Folders(NamedTuple):
    data: Folder
    overrides: Folder | None = None


def parse_afresh(folder: Folder, name: str, format: Format) -> SourceFile:
    return SourceFile(name, folder.path(name), format, folder.read(name))


def read(contract: Contract, folders: Folders, parser: Parser = parse_afresh) -> Sources:
    shipped = pick_shipped(contract, folders.data, lambda name: parser(folders.data, name, contract.format))
    layers, issues = [LayerFiles(SHIPPED, shipped.files)], shipped.issues
    if folders.overrides and shipped.wanted is not None:
        names, override_issues = pick_overrides(contract, folders.overrides, shipped)
        layers.append(LayerFiles(OVERRIDES, {name: parser(folders.overrides, name, contract.format) for name in names}))
        issues = [*issues, *override_issues]
    assets = {root: folders.data.assets(root) for root in contract.asset_roots}
    return Sources(layers=tuple(layers), assets=assets, issues=tuple(issues))


def read_files(paths: list[str], format: Format, parser: Parser = parse_afresh) -> Sources:
    """Files that the user named one by one. Each one's name is its path."""
    here = DiskFolder(".")
    for path in paths:
        if not os.path.lexists(path):
            raise ToolError(f"the file {path} does not exist")
    names = sorted(path.replace(os.sep, "/") for path in paths)
    return Sources(layers=(LayerFiles(SHIPPED, {name: parser(here, name, format) for name in names}),), assets={})
