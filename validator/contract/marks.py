"""Our own keywords, and which of them each node can lead to, so that a walk skips everything else."""

from collections.abc import Iterable

from validator.model.values import Json
from validator.schema.node import Node

CHECKED = ("x-id", "x-ref", "x-unique", "x-order", "x-forbid-keys", "x-path")
OWN_KEYWORDS = frozenset((*CHECKED, "x-ref-none", "x-unit", "x-stored"))
INTEGER = "integer"  # stands for `"type": "integer"` where the game's reader is strict

Mark = tuple[str, str]  # a keyword, and its table or its root folder if it has one


def as_list(value: Json) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


def marks_on(node: Node, strict_integers: bool) -> list[Mark]:
    marks = []
    for keyword in OWN_KEYWORDS.intersection(node.keywords):
        value = node.keywords[keyword]
        if keyword in ("x-id", "x-ref"):
            marks += [(keyword, table) for table in as_list(value)]
        elif keyword in CHECKED or (keyword == "x-stored" and value):
            marks.append((keyword, value["root"] if keyword == "x-path" else ""))
    if strict_integers and "integer" in node.types and "number" not in node.types:
        marks.append((INTEGER, ""))
    return marks


def spread(nodes: Iterable[Node], strict_integers: bool) -> None:
    """Sets every node's `reach`."""
    parents: dict[Node, list[Node]] = {}
    pending = []
    for node in nodes:
        for child in (*node.in_place(), *node.below()) if len(node.keywords) else ():
            parents.setdefault(child, []).append(node)
        if marks := marks_on(node, strict_integers):
            node.reach = frozenset(marks)
            pending.append(node)
    while pending:
        child = pending.pop()
        for parent in parents.get(child, ()):
            if not child.reach <= parent.reach:
                parent.reach |= child.reach
                pending.append(parent)


def reached(nodes: Iterable[Node], keyword: str) -> set[str]:
    """The tables or root folders that this keyword names at or below these nodes."""
    return {name for node in nodes for found, name in node.reach if found == keyword}
