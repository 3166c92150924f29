"""Loads a contract as it would be once some of its files are written."""

import os
from collections.abc import Iterator, Mapping

from validator.engine.contract.contract import Contract, Schemas
from validator.engine.contract.load import load_contract
from validator.engine.contract.schemas import faults_in
from validator.engine.files.disk import DISK
from validator.engine.formats.format import Fault
from validator.engine.model.errors import ContractError


def load_unwritten(folder: str, files: Mapping[str, bytes], unchanged: Schemas | None = None) -> Contract:
    """`files` are by path, and stand in front of those on disk. The schemas are linted, and no Python is run."""
    contract = load_contract(folder, history=_Unwritten(files), schemas=unchanged)
    if unchanged is None and (faults := list(faults_in(contract.schemas, contract.folder))):
        raise ContractError(faults)
    return contract


class _Unwritten:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = {os.path.abspath(path): content for path, content in files.items()}

    def read(self, path: str) -> bytes | Fault:
        content = self._files.get(os.path.abspath(path))
        return DISK.read(path) if content is None else content

    def is_file(self, path: str) -> bool:
        return os.path.abspath(path) in self._files or DISK.is_file(path)

    def files_under(self, folder: str) -> Iterator[str]:
        return DISK.files_under(folder)
