"""The keys, values and ids that may be typed at the cursor."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from validator.engine.data import naming
from validator.engine.data.entry import parent_tables_at
from validator.engine.data.value import Value
from validator.engine.model.values import Id, Json
from validator.engine.model.wording import as_json
from validator.engine.schema.node import Node
from validator.features.editor.context import CursorContext
from validator.features.editor.texts import source_text

MOST_IDS = 2000  # an editor filters this many at once; of a larger table, only those like the typed text are offered


class Suggestion(NamedTuple):
    label: str
    text: str
    kind: Literal["key", "value", "id"]
    detail: str
    description: str | None = None


def suggestions(context: CursorContext) -> list[Suggestion]:
    if context.cursor.is_key:
        found = _keys(context)
    elif tables := parent_tables_at(context.value):
        found = _parents(context, tables)
    else:
        found = _values(context, _nodes_for(context.value), as_key=False)
    return list({suggestion.text: suggestion for suggestion in found}.values())


def _open_nodes(at: Value) -> list[Node]:
    """While a union's branch is not yet clear, all its branches are on offer."""
    branches = [branch for union in at.shape.undecided for branch in union.branches]
    return [*at.shape.nodes, *(node for branch in branches for node in branch.possible)]


def _nodes_for(at: Value) -> list[Node]:
    if at.parent is None:
        return _open_nodes(at)
    outer = _open_nodes(at.parent)
    # On a tag, the other branches' tags are choices too.
    unions = [at.shape.shapes.union(alternatives) for node in outer for alternatives in node.alternatives]
    tagged_branches = [branch for union in unions if union.tag == at.step for branch in union.branches]
    outer += [node for branch in tagged_branches for node in branch.unconditional]
    return [node for holder in outer for child in holder.children_at(at.step) for node in child.possible]


def _keys(context: CursorContext) -> Iterator[Suggestion]:
    record = context.value.parent
    assert record is not None
    nodes, certain = _open_nodes(record), record.shape.nodes
    taken = {key for node in certain for key, field in node.properties.items() if field.written is False}
    taken |= record.value.keys() - {context.value.value}
    required = {key for node in certain for key in node.keywords.get("required", ())}
    colon = "" if context.cursor.has_colon else ": "
    for key, field in {key: field for node in reversed(nodes) for key, field in node.properties.items()}.items():
        if key not in taken:
            yield Suggestion(
                label=key,
                text=as_json(key) + colon,
                kind="key",
                detail="required" if key in required else "optional",
                description=next(filter(None, (node.keywords.get("description") for node in field.possible)), None),
            )
    names = [node for holder in nodes if holder.property_names for node in holder.property_names.possible]
    for suggestion in _values(context, names, as_key=True):
        if suggestion.label not in taken:
            yield suggestion._replace(text=suggestion.text + colon)


def _values(context: CursorContext, nodes: list[Node], as_key: bool) -> Iterator[Suggestion]:
    def offer(value: Json, kind: Literal["value", "id"], detail: str) -> Suggestion:
        label = value if isinstance(value, str) else as_json(value)
        return Suggestion(label=label, text=as_json(label if as_key else value), kind=kind, detail=detail)

    yield from (offer(word, "value", "seen so far") for word in naming.open_words(nodes))
    for node in nodes:
        options = node.allowed or ([True, False] if "boolean" in node.types else [])
        yield from (offer(option, "value", "") for option in (*options, *naming.no_target_values(node)))
        if naming.REFERENCE_PATTERN in node.keywords:
            continue  # an id is only a part of such a text
        for table in naming.tables_named_by(node):
            ids = _like_what_is_typed(context.rough_index.nameable(table, context.value.file), context)
            texts = context.validation.dataset.sources.texts.get(table)
            for id in ids:
                suggestion = offer(str(id) if node.types == ("string",) or texts else id, "id", table)
                yield suggestion._replace(description=source_text(texts, str(id))) if texts else suggestion


def _parents(context: CursorContext, tables: list[str]) -> Iterator[Suggestion]:
    """An entry is its own parent only in a mod, where that means the earlier layer's."""
    at = context.value
    own = {own.key for own in at.parent.own_ids} if at.parent is not None and not at.document.layer.is_mod else set()
    for table in tables:
        for id in _like_what_is_typed(context.rough_index.nameable(table, at.file, as_parent=True), context):
            if context.rough_index.settings[table].key(id, at.file) not in own:
                yield Suggestion(label=str(id), text=as_json(id), kind="id", detail=table)


def _like_what_is_typed(ids: list[Id], context: CursorContext) -> list[Id]:
    typed = str(context.value.value).lower()
    return ids if len(ids) <= MOST_IDS else [id for id in ids if typed in str(id).lower()][:MOST_IDS]
