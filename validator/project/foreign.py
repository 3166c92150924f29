"""Notices that the bundled contract is about to be used on another game's data."""

import os

from validator.engine.files.folder import never
from validator.engine.formats.names import is_json_name
from validator.engine.loading.reader import parse_afresh
from validator.engine.model.errors import ToolError
from validator.project.commands import suggested
from validator.project.project import Project
from validator.project.setup import Choices

# Another game may have an `items.json` and an `enemies.json` too, but not this share of the required files.
_SHARE_OF_OWN_FILES = 1 / 3


def refuse_foreign_data(project: Project) -> None:
    """Its findings would all be about files that this game never had."""
    if not project.contract.is_bundled:
        return
    contract, folder = project.contract, project.folders().data
    present = sum(os.path.lexists(folder.path(name)) for name in contract.files.required)
    if present >= _SHARE_OF_OWN_FILES * len(contract.files.required) or _has_own_manifest(project):
        return
    if any(map(is_json_name, folder.names(never))):
        data = project.setup.data_folder
        raise ToolError(
            f"{data} does not look like the data of {contract.name}, and no other contract is named; "
            f"run `{suggested('init', like=Choices(data=data))}` to write one, or name one with --contract"
        )


def _has_own_manifest(project: Project) -> bool:
    contract = project.contract
    if contract.manifest is None or (kind := contract.files.of(contract.manifest.file)) is None:
        return False
    source = parse_afresh(project.folders().data, contract.manifest.file, contract.format)
    return source.has_data and kind.schema.accepts(source.data)
