"""Picks the files that are laid over the shipped data: the overrides, and each mod's."""

from collections.abc import Callable

from validator.engine.contract.contract import Contract
from validator.engine.files.folder import Folder, ModFolder
from validator.engine.formats.source import SourceFile
from validator.engine.loading.picking import Picked, Unclaimed, could_be_data, pick_from_mod, wrong_case
from validator.engine.loading.sources import FileIssue, LayerFiles
from validator.engine.model.findings import Severity
from validator.engine.model.layers import OVERRIDES, Layer, LayerKind
from validator.engine.model.similar import Names
from validator.engine.model.values import Json, descend, from_pointer
from validator.engine.model.wording import code


def pick_overrides(contract: Contract, folder: Folder, shipped: Picked) -> tuple[list[str], list[FileIssue]]:
    unclaimed = Unclaimed(folder.names(lambda name: could_be_data(contract, name)))
    manifest = contract.manifest.file if contract.manifest else None
    shipped_names = shipped.wanted or ()
    wanted = dict.fromkeys(name for name in (*shipped_names, *contract.files.required) if name != manifest)
    names, issues = [], []
    for name in wanted:
        found = unclaimed.claim(name, keep=wanted)
        if found is None or name not in shipped.files:
            continue  # a shipped file that is missing has its own finding
        if found == name:
            names.append(name)
        else:
            issues.append(wrong_case(name, found, folder.path(found), OVERRIDES))
    if unclaimed.names:
        known = Names(wanted)
        issues += [_unused(name, folder.path(name), known, manifest) for name in unclaimed.names]
    return names, issues


def _unused(name: str, path: str, known: Names, manifest: str | None) -> FileIssue:
    if manifest and name.lower() == manifest.lower():
        help = "the manifest cannot be overridden; remove this file"
    elif near := known.closest(name) or known.closest(name.rpartition("/")[2].removesuffix(".txt")):
        help = f"did you mean {code(near[0])}?"
    else:
        help = "give it the name of the file that it should replace, or remove it"
    message = f"the override {code(name)} replaces no data file, so it has no effect"
    return FileIssue(
        "unused-override", Severity.WARNING, name=name, path=path, message=message, help=help, layer=OVERRIDES
    )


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
