"""Checks the data against a contract that is not written yet, with the engine that `check` uses."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from validator.engine.check.run import validate
from validator.engine.check.stage import ShapeChecker
from validator.engine.contract.contract import Contract
from validator.engine.contract.rule import Combiner
from validator.engine.contract.unwritten import load_unwritten
from validator.engine.data.index import Index
from validator.engine.files.folder import Folder
from validator.engine.formats.format import FileFormat
from validator.engine.formats.source import SourceFile
from validator.engine.loading.compose import compose
from validator.engine.loading.reader import Folders, parse_afresh, read
from validator.engine.model.findings import Finding
from validator.project.modding import shorter_load_orders


class Attempt:
    """One contract with the data."""

    def __init__(self, contract: Contract, trial: "ContractTrial", folders: Folders) -> None:
        self.contract = contract
        self._trial = trial
        self._folders = folders
        self.dataset = compose(contract, read(contract, folders, trial.parse))

    def with_fewer_mods(self) -> Iterator["Attempt"]:
        """As a check also tries it, for a player who lacks the later ones."""
        if not self._folders.mods:
            return
        for number in shorter_load_orders(self.dataset, are_the_games_own=True):
            yield Attempt(self.contract, self._trial, self._folders._replace(mods=self._folders.mods[:number]))

    @cached_property
    def index(self) -> Index:
        return ShapeChecker(self.contract, self.dataset).index

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return validate(self.contract, self.dataset, facts={}, with_hashes=False).report.findings


class ContractTrial:
    def __init__(self, contract_folder: str, folders: Folders, combiners: Mapping[str, Combiner] | None = None) -> None:
        self._contract_folder = contract_folder
        self.folders = folders
        self._combiners = combiners or {}
        self._parsed: dict[tuple[str, str, FileFormat], SourceFile] = {}

    def attempt(self, files: Mapping[str, bytes]) -> Attempt:
        """`files` are by path, and stand in front of those on disk."""
        contract = load_unwritten(self._contract_folder, files)
        return Attempt(contract._replace(combiners=self._combiners), self, self.folders)

    def parse(self, folder: Folder, name: str, format: FileFormat) -> SourceFile:
        key = folder.path(name), name, format  # a mod's file has another name once the mod is not loaded
        if key not in self._parsed:
            self._parsed[key] = parse_afresh(folder, name, format)
        return self._parsed[key]
