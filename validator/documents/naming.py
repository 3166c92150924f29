"""Which entry a value is, and which tables a value defines or names. Nothing else reads `x-id` or `x-ref`."""

from typing import Literal, NamedTuple

from validator.documents.document import Document
from validator.documents.tables import as_id, can_be_id
from validator.model.subjects import EntryKey
from validator.model.values import Json, Step
from validator.schema.node import Node
from validator.schema.shape import Shape

ID, REFERENCE, NO_TARGET, UNIQUE = "x-id", "x-ref", "x-ref-none", "x-unique"
KEYWORDS = (ID, REFERENCE)  # those that the index is built from


class OwnId(NamedTuple):
    """One id of an entry."""

    key: EntryKey
    stands: Literal["in a field", "as its key", "as itself"]
    field: str = ""


def naming_nodes(shape: Shape, keyword: str) -> list[Node]:
    """The nodes whose keyword makes this value a name of something.

    In `anyOf: [{"type": "integer"}, {"x-ref": ...}]` a number is valid in both branches, but is no reference.
    """
    nodes = shape.first_choices(keyword)
    if not shape.further:
        return nodes
    types = [name for node in shape.nodes if node not in shape.further for name in node.types]
    may_be_text = not types or "string" in types
    return [node for node in nodes if node not in shape.further or node.types or may_be_text]


def tables_defined(shape: Shape) -> list[str]:
    if ID not in shape.keywords:
        return []
    if len(shape.nodes) == 1:
        return [shape.keywords[ID]]
    return list(dict.fromkeys([node.keywords[ID] for node in naming_nodes(shape, ID)]))


def tables_named_by(node: Node) -> list[str]:
    setting = node.keywords.get(REFERENCE, [])
    return [setting] if isinstance(setting, str) else list(setting)


def tables_named(shape: Shape) -> list[str]:
    return list(dict.fromkeys(table for node in naming_nodes(shape, REFERENCE) for table in tables_named_by(node)))


def no_target_values(node: Node) -> list[Json]:
    values: list[Json] = node.keywords.get(NO_TARGET, [])
    return values


def is_field(outer: Shape, step: Step) -> bool:
    """Whether an id here names the record around it. One in a list, or under any key at all, is its own entry."""
    return isinstance(step, str) and (step in outer.declared_keys or any(n.declared_at(step) for n in outer.nodes))


def is_plain_field(outer: Shape, step: Step) -> bool:
    """Whether only a record with an id of its own could be an entry here."""
    return step in outer.declared_keys and not outer.key_slot.declared


def own_ids(value: Json, shape: Shape, step: Step, outer: Shape | None, document: Document) -> list[OwnId]:
    """The ids of the entry that a value is, if it is one. The id that best follows it through versions is first."""
    ids = []
    if type(value) is dict:
        for field in filter(value.__contains__, _id_fields(value, shape)):
            if can_be_id(id := value[field]):
                for table in tables_defined(shape.member(field).shape_of(id)):
                    key = document.tables[table].key(as_id(id, is_key=False), document.name)
                    ids.append(OwnId(key, "in a field", field))
    elif ID in shape.keywords and can_be_id(value) and not (outer and is_field(outer, step)):
        for table in tables_defined(shape):
            ids.append(OwnId(document.tables[table].key(as_id(value, is_key=False), document.name), "as itself"))
    if outer and type(step) is str and outer.key_slot.declared:
        for table in tables_defined(outer.key_slot.shape_of(step)):
            ids.append(OwnId(document.tables[table].key(as_id(step, is_key=True), document.name), "as its key"))
    if len(ids) > 1:
        ids.sort(key=lambda own: _instability(own.key, document))
    return ids


def naming_key(value: Json, shape: Shape, outer: Shape) -> str | None:
    """The key that tells a record from the others in its list: its id, or else the list's `x-unique` key."""
    if type(value) is dict:
        for key in (*shape.keys_with(ID), outer.keywords.get(UNIQUE)):
            if type(value.get(key)) in (str, int):
                return key
    return None


def _id_fields(record: dict[str, Json], shape: Shape) -> list[str]:
    declared = shape.keys_with(ID)
    if not shape.has_key_patterns:
        return declared
    patterned = [child for node in shape.nodes for child in node.pattern_properties.values()]
    if not any(ID in node.keywords for child in patterned for node in child.possible):
        return declared
    return [key for key in record if is_field(shape, key)]


def _instability(key: EntryKey, document: Document) -> tuple[bool, bool, bool, str]:
    """Saves rely on a saved id, and a number is renumbered sooner than a name is changed."""
    table = document.tables[key.table]
    return not table.is_saved, isinstance(key.id, int), not table.is_wire, key.table
