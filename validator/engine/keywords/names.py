"""What the keywords share whose value is the name of something: an id, a reference or a path."""

from collections.abc import Iterator, Sequence

from validator.engine.data import naming
from validator.engine.data.problem import Problem
from validator.engine.data.table_settings import can_be_id
from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Inspection
from validator.engine.model.values import TYPE_NAMES, identity
from validator.engine.model.wording import code
from validator.engine.schema.node import Node

ID_TYPES = ("string", "integer", "number")


def unreached_elements(node: Node, keyword: str) -> str | None:
    """The complaint, if the value may be a list and the keyword is not on its elements."""
    if not any("array" in other.types and other.keywords.get("maxItems") != 0 for other in node.possible):
        return None
    children = [child for other in node.possible for child in (other.items, *other.prefix_items) if child]
    elements = [inner for child in children for inner in child.possible]
    types = {name for element in elements for name in element.types}
    if any(keyword in element.keywords for element in elements) or (types and types.isdisjoint(ID_TYPES)):
        return None
    return f"{code(keyword)} does nothing when the value is a list; put it on `items` too"


def values_that_name_nothing(inspection: Inspection, keyword: str, types: tuple[str, ...]) -> Iterator[Problem]:
    """A schema with no `type` lets through values that can be no name, and nothing would look at them."""
    odd_types = (bool, float, list, dict) if "integer" in types else (bool, int, float, list, dict)
    for node, column in inspection.names(keyword):
        if column.types.isdisjoint(odd_types):
            continue
        no_targets = set(map(identity, naming.no_target_values(node)))
        for place in column.only(*odd_types).places():
            is_name = "integer" in types and can_be_id(place.value)
            if not is_name and not _is_expected(place, keyword) and identity(place.value) not in no_targets:
                yield wrong_type(place, types)


def _is_expected(place: Value, keyword: str) -> bool:
    """Whether the schema allows this in place of a name, and takes care of it."""
    if isinstance(place.value, list):
        names = (element for element in place if can_be_id(element.value))
        return _is_described(place) and all(any(keyword in node.keywords for node in n.slot.possible) for n in names)
    return _is_described(place)


def _is_described(place: Value) -> bool:
    kind = TYPE_NAMES[type(place.value)]
    is_container = isinstance(place.value, dict | list)
    return any(
        kind in node.types or (kind == "integer" and "number" in node.types) or (is_container and node.below())
        for node in place.shape.nodes
    )


def wrong_type(at: Value, types: Sequence[str]) -> Problem:
    from validator.engine.keywords.standard import wording  # noqa: PLC0415  1 ms, which good data never pays

    return wording.wrong_type(at, types)
