"""A project: a contract, and the way from its files to a report. Boot and every command assemble a run here."""

import sys
from contextlib import redirect_stdout
from functools import cached_property
from typing import TYPE_CHECKING

from validator.compose.compose import compose
from validator.contract.contract import Contract
from validator.contract.facts import checked_facts, parse_facts
from validator.contract.load import load_contract
from validator.model.errors import ToolError
from validator.model.values import Json
from validator.project.setup import Setup
from validator.sources.folder import DiskFolder, Folder
from validator.sources.reader import Folders, Parser, parse_afresh, read
from validator.sources.sources import Sources
from validator.validate.run import Validation, validate

if TYPE_CHECKING:  # 0.6 ms, which boot should not pay
    from validator.project.unity.asset import AssetMemory


def contract_of(setup: Setup, with_python: bool) -> Contract:
    """Boot alone loads its contract without the engine's rule names, which take 6 ms and change no verdict."""
    from validator.explain.manual import engine_rule_names  # noqa: PLC0415

    with redirect_stdout(sys.stderr):  # what a contract's Python prints must not spoil our output
        return load_contract(setup.contract_folder, with_python, engine_rule_names())


class Project:
    def __init__(self, setup: Setup, contract: Contract) -> None:
        self.setup = setup
        self.contract = contract

    @cached_property
    def facts(self) -> dict[str, Json]:
        """Those that the user named win over the Unity project's, and those over `gamedata.toml`."""
        declared = self.contract.facts
        defaults = self.setup.settings.facts or {}
        if self.setup.choices.contract is not None:  # the defaults may be meant for another contract
            defaults = {name: value for name, value in defaults.items() if name in declared}
        named = parse_facts(self.contract, self.setup.choices.facts)
        if self.setup.unity_project:
            from validator.project.unity.facts import unity_facts  # noqa: PLC0415  PyYAML takes 15 ms

            defaults = defaults | unity_facts(self.setup.unity_project, declared.keys() - named, self._unity_assets)
        return checked_facts(self.contract, defaults) | named

    def folders(self, data: Folder | None = None) -> Folders:
        """`data` stands in for the data folder."""
        overrides = self.setup.choices.overrides
        return Folders(
            data=data or self._folder(self.setup.data_folder, "data"),
            overrides=None if overrides is None else self._folder(overrides, "overrides"),
        )

    def read(self, parser: Parser | None = None, needs_assets: bool = True) -> Sources:
        folders = self.folders()
        sources = read(self.contract, folders, parser or self._parser)
        for root, files in sources.assets.items():
            if files is None and needs_assets:
                folder = folders.data.path(root)
                raise ToolError(f"the `x-path` root {folder} does not exist, so paths into it cannot be checked")
        return sources

    def validate(
        self, sources: Sources | None = None, with_hashes: bool = True, looks_ahead: bool = True
    ) -> Validation:
        """With no sources, it reads the files as they are now."""
        facts = self.facts
        dataset = compose(self.contract, sources or self.read())
        with redirect_stdout(sys.stderr):
            return validate(self.contract, dataset, facts, with_hashes, looks_ahead)

    def validate_without_rules(self, sources: Sources | None = None) -> Validation:
        """For what needs only the index, and must work even while a rule is broken."""
        contract = self.contract._replace(rules=())
        return validate(contract, compose(contract, sources or self.read()), {}, with_hashes=False)

    def _folder(self, path: str, role: str) -> Folder:
        return DiskFolder(path, role)

    @property
    def _parser(self) -> Parser:
        return parse_afresh

    @property
    def _unity_assets(self) -> "AssetMemory | None":
        return None
