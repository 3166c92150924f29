"""`x-stored`: saves depend on this value. One version of the data cannot break that, so the diff checks it."""

from collections.abc import Iterator

from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Keyword
from validator.engine.model.values import Json
from validator.engine.schema.node import Node

STORED = "x-stored"
GROWS, SHRINKS = "grows", "shrinks"
SAVES = {True: "depend on it as it is", GROWS: "survive only if it grows", SHRINKS: "survive only if it shrinks"}


def directions_of(value: Value) -> set[Json]:
    """Every `x-stored` that applies to a value itself."""
    return {node.keywords[STORED] for node in value.shape.nodes if node.keywords.get(STORED)}


def stored_around(value: Value) -> Iterator[Value]:
    """The stored lists and objects that it is in, the innermost first."""
    outer = value.parent
    while outer is not None:
        if directions_of(outer):
            yield outer
        outer = outer.parent


def is_inside_stored(value: Value) -> bool:
    return next(stored_around(value), None) is not None


def _misuse(node: Node) -> str | None:
    if node.keywords[STORED] in (GROWS, SHRINKS) and not node.may_be("number", "integer", "array"):
        return "only a number or a list grows or shrinks; for any other value, `x-stored` is `true`"
    return None


KEYWORD = Keyword(
    example='"grows"',
    says='Saves depend on this value. With `true` it must stay as it is, order included. With `"grows"` or `"shrinks"` '
    "a number may change in that direction, and a list may do so at its end.",
    is_well_formed=lambda setting: isinstance(setting, bool) or setting in (GROWS, SHRINKS),
    misuse=_misuse,
    marks=lambda setting: [""] if setting else [],
)
