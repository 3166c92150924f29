"""What a keyword's module declares."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from validator.engine.data.problem import Problem
from validator.engine.keywords.inspection import Inspection
from validator.engine.keywords.rules import KeywordRule
from validator.engine.model.similar import hint
from validator.engine.model.values import Json
from validator.engine.model.wording import code
from validator.engine.schema.node import Node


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
    for key in keys if declared else ():
        if key not in declared:
            return f"{code(key)} is not among the object's `properties`{hint(key, declared)}"
    return None
