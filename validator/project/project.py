import os
import shlex
import sys
from contextlib import redirect_stdout
from functools import cached_property
from typing import NamedTuple

from validator.contract.facts import checked_facts, parse_facts
from validator.contract.load import load_contract
from validator.contract.model import Contract
from validator.formats.document import Document
from validator.model.errors import ToolError
from validator.model.report import Report
from validator.model.values import Json
from validator.project.settings import SETTINGS_FILE, Settings
from validator.sources.dataset import Dataset
from validator.sources.folder import DiskFolder, Folder
from validator.sources.memory import MemoryFolder
from validator.sources.reader import read
from validator.validate.run import validate


class Choices(NamedTuple):
    """What the user named, which wins over `gamedata.toml`."""

    data: str | None = None
    contract: str | None = None
    overrides: str | None = None
    facts: tuple[str, ...] = ()
    snapshot: str | None = None
    unity_project: str | None = None

    @property
    def accept_command(self) -> str:
        words = ["gamedata", "ci", "--update-snapshot", *filter(None, [self.data])]
        named = {"--contract": self.contract, "--snapshot": self.snapshot, "--unity-project": self.unity_project}
        for flag, value in (*named.items(), *(("--fact", fact) for fact in self.facts)):
            words += [flag, value] if value else []
        return shlex.join(words)


class Project:
    """Everything is loaded once, on first use. Make a new one to see changes."""

    def __init__(self, settings: Settings, choices: Choices) -> None:
        self.settings = settings
        self.choices = choices
        self.contract_folder = settings.contract if choices.contract is None else choices.contract

    @property
    def data_folder(self) -> str:
        folder = self.settings.data if self.choices.data is None else self.choices.data
        if folder is None:
            raise ToolError(f'name the data folder, or set `data = "..."` in a {SETTINGS_FILE}')
        return folder

    @property
    def snapshot_file(self) -> str:
        default = os.path.join(os.path.dirname(self.settings.file or ""), "snapshots", "warnings.json")
        return self.choices.snapshot or self.settings.snapshot or default

    @cached_property
    def contract(self) -> Contract:
        with redirect_stdout(sys.stderr):  # what a contract's Python prints must not spoil our output
            return load_contract(self.contract_folder)

    @cached_property
    def facts(self) -> dict[str, Json]:
        defaults = self.settings.facts or {}
        if self.choices.contract is not None:  # the defaults may be meant for another contract
            defaults = {name: value for name, value in defaults.items() if name in self.contract.facts}
        named = parse_facts(self.contract, self.choices.facts)
        if unity_project := self.choices.unity_project or self.settings.unity_project:
            from validator.project.unity import unity_facts

            defaults = defaults | unity_facts(unity_project, self.contract.facts.keys() - named)
        return checked_facts(self.contract, defaults) | named

    @cached_property
    def dataset(self) -> Dataset:
        return self.read()

    def read(self, with_overrides: bool = True, edited: dict[str, Document] | None = None) -> Dataset:
        contract, (data, overrides) = self.contract, self.folders()
        if edited:
            data = MemoryFolder({name: document.raw for name, document in edited.items()}, data)
        return read(contract, data, overrides if with_overrides else None)

    def folders(self) -> tuple[Folder, Folder | None]:
        overrides = self.choices.overrides
        return self.folder(self.data_folder, "data"), None if overrides is None else self.folder(overrides, "overrides")

    def folder(self, path: str, role: str) -> Folder:
        return DiskFolder(path, role)

    def check(self, dataset: Dataset | None = None, with_hashes: bool = True, with_facts: bool = True) -> Report:
        with redirect_stdout(sys.stderr):
            facts = self.facts if with_facts else {}
            return validate(self.contract, dataset or self.dataset, facts, with_hashes)

    def is_in_data(self, path: str) -> bool:
        folders = filter(None, (self.data_folder, self.choices.overrides))
        return any(os.path.realpath(path).startswith(os.path.join(os.path.realpath(folder), "")) for folder in folders)

    def refuse_as_output(self, path: str | None) -> None:
        kept = filter(None, (self.snapshot_file, self.settings.file, self.settings.accepted))
        if path and os.path.realpath(path) in map(os.path.realpath, kept):
            raise ToolError(f"--output would overwrite {path}; choose another place")
        self.refuse_to_write_into_data(path)

    def refuse_to_write_into_data(self, path: str | None) -> None:
        if path and self.is_in_data(path):
            raise ToolError(f"{path} is among the data, and nothing is written there; choose another place")
