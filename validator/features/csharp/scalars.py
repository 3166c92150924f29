"""Chooses the size of an integer, and finds the texts that make an enum."""

import math
from collections.abc import Callable, Hashable

from validator.engine.keywords.sized_numbers import INTEGER_RANGES
from validator.engine.schema.node import Node
from validator.features.csharp import labels
from validator.features.csharp.formula import Formula, certain_nodes, nodes_in
from validator.features.csharp.labels import Place
from validator.features.csharp.limits import Kind, integer_range, values_of
from validator.features.csharp.model import Enumeration, Scalar


def integer_type(formula: Formula) -> Scalar | None:
    """None where the schema asks for more than 64 bits."""
    possible, (lowest, highest) = integer_range(formula), INTEGER_RANGES["int64"]
    if possible.is_within(INTEGER_RANGES["int32"]):
        return Scalar.INT32
    stated = [end for node in nodes_in(formula) for end in integer_range(node) if abs(end) != math.inf]
    if possible.is_within((lowest, highest)) or all(lowest <= end <= highest for end in stated):
        return Scalar.INT64  # where the schema sets no limit, the loader does
    return Scalar.UINT64 if possible.is_within(INTEGER_RANGES["uint64"]) else None


def enumeration_of(formula: Formula, place: Place) -> tuple[Hashable, Callable[[], Enumeration]] | None:
    """Where it comes from, and how to make it. A value that may be only some of an `enum` has the type of the whole."""
    lists = [node for node in certain_nodes(formula) if "enum" in node.keywords]
    widest = max(lists, key=lambda node: len(node.keywords["enum"]), default=None)
    if widest:
        has_texts = any(isinstance(value, str) for value in widest.allowed or ())
        return (widest, lambda: _enumeration(widest, widest, place)) if has_texts else None
    if len(texts := _texts_of(formula)) < 2:  # a lone `const` is no choice
        return None
    home = labels.home_of(labels.only_for(Kind.STRING, formula), place, lambda own: bool(values_of(own)))
    return (home or formula, tuple(texts)), lambda: _enumeration(formula, home, place)


def _enumeration(formula: Formula, home: Node | None, place: Place) -> Enumeration:
    constants = [node for node in nodes_in(formula) if isinstance(node.keywords.get("const"), str)]
    describing = {node.keywords["const"]: node for node in constants}
    return Enumeration(
        label=place.label(labels.given_name(home, place)),
        notes=labels.notes_on_type(home),
        values={text: labels.notes_on_type(describing.get(text)) for text in _texts_of(formula)},
    )


def _texts_of(formula: Formula) -> list[str]:
    return [value for value in values_of(formula) or () if isinstance(value, str)]
