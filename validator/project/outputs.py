"""Keeps every command from writing over one of its own inputs."""

import os
from collections.abc import Hashable, Iterable, Iterator

from validator.engine.contract.contract import Contract
from validator.engine.files.disk import DISK
from validator.engine.files.folder import DiskFolder, always, files_matching, name_within, never
from validator.engine.model.errors import ToolError
from validator.project.plain import PlainProject
from validator.project.project import Project
from validator.project.setup import HIDDEN_FOLDER

_READ_IN_A_CONTRACT = (".json", ".jsonc", ".py", ".toml")


def file_identity(path: str) -> Hashable:
    """Equal for two paths to one file, whether by a link of either kind or by letter case."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return os.path.normcase(os.path.realpath(path))
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(os.path.realpath(path))


def refuse_as_output(project: Project, path: str | None, other_folders: Iterable[str] = (), own: str = "") -> None:
    """`other_folders` hold data that is also read. `own` is the one stored file that the command is meant to write."""
    if not path:
        return
    folders = [*_data_folders(project), *other_folders]
    is_hidden = path == own and os.path.basename(os.path.dirname(os.path.realpath(path))) == HIDDEN_FOLDER
    data_files = [file for folder in folders for file in _linked_files(folder)]
    for folder in () if is_hidden else {*folders, *map(os.path.dirname, data_files)}:
        refuse_inside(folder, path)
    setup = project.setup
    stored = [file for file in (setup.snapshot_file, setup.accepted_file) if file != own]
    inputs = [*stored, *data_files]
    if os.path.lexists(path):
        inputs += _input_files(project)
    if file_identity(path) in map(file_identity, inputs):
        raise ToolError(f"{path} is one of this command's inputs, and would be overwritten; choose another place")


def refuse_inside(data_folder: str, path: str) -> None:
    beside = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    if any(name_within(os.path.realpath(data_folder), real) is not None for real in (beside, os.path.realpath(path))):
        raise ToolError(f"{path} is among the data, and nothing is written there; choose another place")


def contract_files(contract: Contract) -> Iterator[str]:
    yield from contract.schemas.library.files
    if not contract.is_plain:
        yield from (path for path in DISK.files_under(contract.folder) if _is_part_of_contract(path, contract.folder))


def _is_part_of_contract(path: str, folder: str) -> bool:
    """A contract may share its folder with other things, even with a report from an earlier run."""
    if not path.endswith(_READ_IN_A_CONTRACT):
        return False
    first, *_ = os.path.relpath(path, folder).split(os.sep)
    return path.endswith((".py", ".toml")) or first in ("cases", "cases.json")


def _data_folders(project: Project) -> list[str]:
    if isinstance(project, PlainProject):
        return []
    return [
        folder
        for folder in (project.setup.named_data_folder, project.setup.choices.overrides, *project.setup.mod_folders)
        if folder
    ]


def _input_files(project: Project) -> Iterator[str]:
    setup = project.setup
    yield from contract_files(project.contract)
    if setup.settings.file:
        yield setup.settings.file
    if isinstance(project, PlainProject):
        yield from project.files
    if setup.unity_project:
        for folder in ("ProjectSettings", "Assets", "Packages"):
            under = DISK.files_under(os.path.join(setup.unity_project, folder))
            yield from (path for path in under if path.endswith((".asset", ".asset.meta")))
    for pattern in project.contract.outside_files if setup.named_data_folder else ():
        yield from (found.folder.path(found.name) for found in files_matching(DiskFolder(setup.data_folder), pattern))
    for root in project.contract.asset_roots if setup.named_data_folder else ():
        yield from DISK.files_under(os.path.join(setup.data_folder, root))


def _linked_files(folder: str) -> list[str]:
    """Every file that the folder leads to, which through a link may be anywhere."""
    if not os.path.isdir(folder):
        return []
    disk = DiskFolder(folder)
    return [disk.path(name) for name in disk.names(never, always)]
