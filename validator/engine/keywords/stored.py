"""`x-stored`: saves depend on this value. One version of the data cannot break that, so the diff checks it."""

from validator.engine.keywords.keyword import Keyword
from validator.engine.schema.node import Node

STORED = "x-stored"
GROWS, SHRINKS = "grows", "shrinks"
SAVES = {True: "depend on it as it is", GROWS: "survive only if it grows", SHRINKS: "survive only if it shrinks"}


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
