"""Keeps every command from writing over one of its own inputs."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain

from validator.engine.contract.contract import Contract
from validator.engine.files.disk import DISK
from validator.engine.files.folder import DiskFolder, always, files_matching, name_within, never
from validator.engine.formats.names import JSON_SUFFIXES
from validator.engine.model.errors import ToolError
from validator.project.project import Project
from validator.project.setup import HIDDEN_FOLDER, file_identity

_READ_IN_A_CONTRACT = (*JSON_SUFFIXES, ".py", ".toml")


def refuse_as_output(project: Project, path: str | None, other_folders: Iterable[str] = (), own: str = "") -> None:
    """`other_folders` hold data that is also read. `own` is the one stored file that the command is meant to write."""
    if not path:
        return
    setup = project.setup
    folders = [*other_folders] if setup.choices.files else [*setup.data_folders, *other_folders]
    is_hidden = path == own and os.path.basename(os.path.dirname(os.path.realpath(path))) == HIDDEN_FOLDER
    data_files = [file for folder in folders for file in _linked_files(folder)]
    if not is_hidden:
        for folder in {*folders, *map(os.path.dirname, data_files)}:
            refuse_inside(folder, path)
    stored = [file for file in (setup.snapshot_file, setup.accepted_file) if file != own]
    inputs = [*stored, *data_files]
    if os.path.lexists(path):
        inputs += _input_files(project)
    if file_identity(path) in map(file_identity, inputs):
        raise ToolError(f"{path} is one of this command's inputs, and would be overwritten; choose another place")


def refuse_as_output_folder(project: Project, folder: str, own_paths: Iterable[str]) -> None:
    """`own_paths` were written by an earlier run. They are no inputs, even if they lie under an `x-path` root."""
    setup = project.setup
    data_files = [file for data in setup.data_folders for file in _linked_files(data)]
    for data in {*setup.data_folders, *map(os.path.dirname, data_files)}:
        refuse_inside(data, folder)
    if not os.path.isdir(folder):
        return
    real, own = os.path.realpath(folder), set(map(os.path.realpath, own_paths))
    others = (path for path in _input_files(project) if os.path.realpath(path) not in own)
    for path in chain(setup.data_folders, data_files, others):
        if name_within(real, os.path.realpath(path)) is not None:
            raise ToolError(f"{folder} holds {path}, which is one of this command's inputs; choose another folder")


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


def _input_files(project: Project) -> Iterator[str]:
    setup = project.setup
    yield from contract_files(project.contract)
    if setup.settings.file:
        yield setup.settings.file
    yield from setup.choices.files
    if setup.unity_project:
        for folder in ("ProjectSettings", "Assets", "Packages"):
            under = DISK.files_under(os.path.join(setup.unity_project, folder))
            yield from (path for path in under if path.endswith((".asset", ".asset.meta")))
    if not setup.named_data_folder:
        return
    for pattern in project.contract.outside_files:
        yield from (found.folder.path(found.name) for found in files_matching(DiskFolder(setup.data_folder), pattern))
    for root in project.contract.asset_roots:
        yield from DISK.files_under(os.path.join(setup.data_folder, root))


def _linked_files(folder: str) -> list[str]:
    """Every file that the folder leads to, which through a link may be anywhere."""
    if not os.path.isdir(folder):
        return []
    disk = DiskFolder(folder)
    return [disk.path(name) for name in disk.names(never, always)]
