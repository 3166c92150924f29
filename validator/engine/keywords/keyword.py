"""What a keyword's module declares, and what its check can see of one stage."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from validator.engine.data import naming
from validator.engine.data.column import Column
from validator.engine.data.ids import Link, Site, Use
from validator.engine.data.index import Index
from validator.engine.data.problem import Problem
from validator.engine.keywords.ledger import KeywordRule, Ledger
from validator.engine.model.report import NotChecked
from validator.engine.model.similar import hint
from validator.engine.model.stages import Stage
from validator.engine.model.values import Json
from validator.engine.model.wording import code
from validator.engine.schema.node import Node


class Inspection:
    def __init__(
        self,
        stage: Stage,
        is_skipped: bool,
        sites: list[Site],
        index: Index,
        ledger: Ledger,
        assets: Mapping[str, frozenset[str] | None],
        hidden_ids: Mapping[str, Mapping[str, Stage]],
        tables_without_files: Container[str],
    ) -> None:
        self.stage = stage
        self.is_skipped = is_skipped  # then this only looks ahead, past errors that may explain what it finds
        self.index = index
        self.assets = assets  # the files under each `x-path` root; none if that folder is not there
        self.tables_without_files = tables_without_files  # files should define them, but none is left
        self.gaps: dict[NotChecked, None] = {}
        self.sites = sites
        self.ledger = ledger
        self._hidden_ids = hidden_ids

    def sites_with(self, keyword: str) -> list[Site]:
        return [site for site in self.sites if keyword in site.shape.keywords]

    def columns(self, keyword: str) -> Iterator[tuple[Node, Column]]:
        """Each node with this keyword, with values that it describes."""
        return ((node, site.column) for site in self.sites_with(keyword) for node in site.shape.nodes_with(keyword))

    def first_choices(self, keyword: str) -> Iterator[tuple[Node, Column]]:
        """The same, for a keyword that a further branch of an `anyOf` could only contradict."""
        return ((node, site.column) for site in self.sites_with(keyword) for node in site.shape.first_choices(keyword))

    def names(self, keyword: str) -> Iterator[tuple[Node, Column]]:
        """The same, for a keyword that makes a value the name of something."""
        sites = self.sites_with(keyword)
        return ((node, site.column) for site in sites for node in naming.naming_nodes(site.shape, keyword))

    @cached_property
    def unresolved(self) -> list[tuple[Link, list[Use]]]:
        """Each column of references, with those that name nothing. Two checks need them."""
        links = (link for link in self.index.links_in(self.stage) if link.references.ids)
        return [(link, list(self.index.unresolved(link))) for link in links]

    def files_that_hide_ids(self, table: str, file: str) -> list[str]:
        """Those with a mistake because of which the table, as this file sees it, may lack some ids."""
        culprits = [name for name, stage in self._hidden_ids.get(table, {}).items() if self.stage.sees(stage)]
        return sorted(name for name in culprits if name == file or not self.index.settings[table].is_local)

    def not_checked(self, rule: str, reason: str) -> None:
        gap = NotChecked(rule, reason, stage=self.stage.number, is_partial=True)
        self.gaps[gap] = None


class Check(NamedTuple):
    rule: KeywordRule
    run: Callable[[Inspection], Iterator[Problem]]  # once for each stage


class Keyword(NamedTuple):
    example: str  # its value, as JSON
    says: str  # for the manual
    is_well_formed: Callable[[Json], bool]
    types: tuple[str, ...] = ()  # the JSON types that it can describe; with none, any
    beside: str | None = None  # a keyword without which it does nothing
    misuse: Callable[[Node], str | None] = lambda _: None  # any other way in which it would check nothing
    checks: tuple[Check, ...] = ()
    # The walk over the data goes to a node only if this gives something: the tables or folders that it names, or "".
    marks: Callable[[Json], Iterable[str]] = lambda _: [""]


def no_marks(_: Json) -> list[str]:
    """For a keyword that only adds to another, or to a message."""
    return []


def is_name(value: Json) -> bool:
    return isinstance(value, str) and value != ""


def is_list_of(value: Json, is_element: Callable[[Json], bool], least: int = 1) -> bool:
    return isinstance(value, list) and len(value) >= least and all(map(is_element, value))


def undeclared_key(record: Node, keys: Iterable[str]) -> str | None:
    """The complaint, if an object lists its keys and one of these is not among them."""
    declared = {key for node in record.possible for key in node.properties}
    for key in keys:
        if declared and key not in declared:
            return f"{code(key)} is not among the object's `properties`{hint(key, declared)}"
    return None


def problem_with_id_pattern(pattern: str) -> str | None:
    """For any regular expression whose first group is an id."""
    from validator.engine.schema.id_patterns import IdPattern  # noqa: PLC0415  10 ms, and few contracts need it

    try:
        IdPattern(pattern)
    except ValueError as error:
        return str(error)
    return None
