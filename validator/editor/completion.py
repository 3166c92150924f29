from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from validator.contract.marks import as_list
from validator.contract.value import Value
from validator.editor.spot import Spot
from validator.model.values import Json
from validator.model.wording import as_json
from validator.schema.node import Node

MOST_IDS = 2000


class Suggestion(NamedTuple):
    label: str
    text: str
    kind: Literal["key", "value", "id"]
    detail: str
    description: str | None = None


def suggestions(spot: Spot) -> list[Suggestion]:
    found = _keys(spot) if spot.cursor.is_key else _values(spot, _nodes_for(spot.value), as_key=False)
    return list({suggestion.text: suggestion for suggestion in found}.values())


def _open_nodes(at: Value) -> list[Node]:
    """While a union's branch is not yet clear, all its branches are on offer."""
    undecided = [union for node in at.nodes for union in node.unions if union.choose(at.value) is None]
    return [*at.nodes, *(node for union in undecided for branch in union.branches for node in branch.possible)]


def _nodes_for(at: Value) -> list[Node]:
    if at.parent is None:
        return _open_nodes(at)
    outer = _open_nodes(at.parent)
    # On a tag, the other branches' tags are choices too.
    unions = [union for node in outer for union in node.unions if union.tag == at.step]
    outer += [node for union in unions for branch in union.branches for node in branch.unconditional]
    return [node for holder in outer for child in holder.children_at(at.step) for node in child.possible]


def _keys(spot: Spot) -> Iterator[Suggestion]:
    record = spot.value.parent
    assert record is not None
    nodes = _open_nodes(record)
    taken = {key for node in record.nodes for key, field in node.properties.items() if field.written is False}
    taken |= record.value.keys() - {spot.value.value}
    required = {key for node in record.nodes for key in node.keywords.get("required", ())}
    colon = "" if spot.cursor.has_colon else ": "
    for key, field in {key: field for node in reversed(nodes) for key, field in node.properties.items()}.items():
        if key not in taken:
            description = next((n.keywords["description"] for n in field.possible if "description" in n.keywords), None)
            yield Suggestion(
                key, as_json(key) + colon, "key", "required" if key in required else "optional", description
            )
    names = [node for holder in nodes if holder.property_names for node in holder.property_names.possible]
    for suggestion in _values(spot, names, as_key=True):
        if suggestion.label not in taken:
            yield suggestion._replace(text=suggestion.text + colon)


def _values(spot: Spot, nodes: list[Node], as_key: bool) -> Iterator[Suggestion]:
    def suggest(value: Json, kind: Literal["value", "id"], detail: str) -> Suggestion:
        label = value if isinstance(value, str) else as_json(value)
        return Suggestion(label, as_json(label if as_key else value), kind, detail)

    typed = str(spot.value.value).lower()
    for node in nodes:
        options = node.allowed or ([True, False] if "boolean" in node.types else [])
        yield from (suggest(option, "value", "") for option in (*options, *node.keywords.get("x-ref-none", ())))
        for name in as_list(node.keywords.get("x-ref", ())):
            ids = spot.rough_index.table(name, spot.value.file).positions
            near = iter(ids) if len(ids) <= MOST_IDS else (id for id in ids if typed in str(id).lower())
            wants_text = node.types == ("string",)
            yield from (suggest(str(id) if wants_text else id, "id", name) for id in islice(near, MOST_IDS))
