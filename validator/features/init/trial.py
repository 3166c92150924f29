"""Checks the data against a contract that is not written yet, with the engine that `check` uses."""

from collections.abc import Iterator
from functools import cached_property

from validator.engine.check.run import Validation, validate
from validator.engine.contract.contract import Contract
from validator.engine.data import naming
from validator.engine.data.index import Index
from validator.engine.loading.compose import compose
from validator.engine.loading.sources import Sources
from validator.engine.loading.survey import fill, sites_of
from validator.project.modding import shorter_load_orders


class Attempt:
    """One contract with the data."""

    def __init__(self, contract: Contract, sources: Sources) -> None:
        self.contract = contract
        self.dataset = compose(contract, sources)

    def with_fewer_mods(self) -> Iterator["Attempt"]:
        """As a check also tries it, for a player who lacks the later ones."""
        if self.dataset.sources.mods:
            for number in shorter_load_orders(self.dataset, are_the_games_own=True):
                yield Attempt(self.contract, self.dataset.sources.with_first_mods(number))

    @cached_property
    def index(self) -> Index:
        contract, dataset = self.contract, self.dataset
        index = Index(contract.tables, dataset.sources.outside, code={})
        sites = sites_of(contract, dataset.readable, naming.KEYWORDS)
        fill(index, contract, dataset.documents.values(), sites, dataset.ancestry)
        return index

    @cached_property
    def validation(self) -> Validation:
        return validate(self.contract, self.dataset, facts={}, with_hashes=False)
