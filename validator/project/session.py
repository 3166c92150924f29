"""A project that is checked again and again. It keeps what has not changed, and gives what a fresh run would."""

import gc
from collections.abc import Callable, Hashable
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.project.outputs import contract_files
from validator.project.overlay import Overlay, ParseCache, stamp_of
from validator.project.project import Project, contract_of
from validator.project.setup import Choices, Setup, find_settings

_RUNS_PER_FULL_COLLECTION = 20  # a full one visits all the data, which a designer would feel at every keystroke


class _KeptContract(NamedTuple):
    stamps: Hashable
    with_python: bool
    contract: Contract


class Session:
    def __init__(
        self, choices: Choices, may_run_python: Callable[[Setup], bool], start: str = ".", has_full_paths: bool = False
    ) -> None:
        self.choices = choices
        self._may_run_python = may_run_python
        self.start = start  # where the search for gamedata.toml begins
        self._has_full_paths = has_full_paths
        self.unsaved: dict[str, bytes] = {}  # an editor's text, by real path
        self.cache = ParseCache()
        self._contract: _KeptContract | None = None
        self._runs = 0

    def setup(self) -> Setup:
        return Setup(self.choices, find_settings(self.start, self._has_full_paths))

    def project(self) -> Project:
        """The project as it is now."""
        setup = self.setup()
        with_python, kept = self._may_run_python(setup), self._contract
        if kept is None or kept.with_python != with_python or kept.stamps != _contract_stamps(setup, kept.contract):
            contract = contract_of(setup, with_python)
            kept = self._contract = _KeptContract(_contract_stamps(setup, contract), with_python, contract)
        return Project(setup, kept.contract, overlay=Overlay(self.cache, self.unsaved))

    def tidy(self) -> None:
        """Call between runs, when nobody is waiting. The collector is otherwise off."""
        self.cache.forget_unused()
        self._runs += 1
        gc.collect(0 if self._runs % _RUNS_PER_FULL_COLLECTION else 2)


def _contract_stamps(setup: Setup, contract: Contract) -> Hashable:
    paths = [*contract.schemas.library.files, *(p for p in contract_files(contract) if p.endswith((".py", ".toml")))]
    return setup.contract_folder, tuple((path, stamp_of(path)) for path in paths)
