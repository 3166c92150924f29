"""Picks a mod's files, and reads what the mod says about itself."""

from collections.abc import Callable

from validator.engine.contract.contract import Contract
from validator.engine.files.folder import ModFolder
from validator.engine.formats.source import SourceFile
from validator.engine.loading.picking import pick_from_mod
from validator.engine.loading.sources import FileIssue, LayerFiles
from validator.engine.model.layers import Layer, LayerKind
from validator.engine.model.values import Json, descend, from_pointer


def read_mod(
    contract: Contract, mod: ModFolder, position: int, parse: Callable[[str], SourceFile]
) -> tuple[LayerFiles, list[FileIssue]]:
    picked = pick_from_mod(contract, mod.folder, parse)
    layer = Layer(kind=LayerKind.MOD, position=position, name=id_in(contract, picked.files) or mod.name)
    return LayerFiles(layer, picked.files), [issue._replace(layer=layer) for issue in picked.issues]


def id_in(contract: Contract, files: dict[str, SourceFile]) -> str | None:
    """What a layer calls itself."""
    about = contract.mods.about if contract.mods else None
    id = value_in(files.get(about.file), about.id) if about else None
    return str(id) if type(id) in (str, int) else None


def value_in(source: SourceFile | None, pointer: str | None) -> Json:
    try:
        return descend(source.data, from_pointer(pointer)) if source and pointer else None
    except LookupError:
        return None
