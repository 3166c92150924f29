"""Which entry a value is, and which tables a value defines or names. Nothing else reads `x-id` or `x-ref`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from validator.engine.data.document import Document
from validator.engine.data.table_settings import TableSettings, as_id, can_be_id
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Id, Json, Step
from validator.engine.schema.node import Node
from validator.engine.schema.shape import Shape

ID, REFERENCE, NO_TARGET, UNIQUE = "x-id", "x-ref", "x-ref-none", "x-unique"
ALIAS, REFERENCE_PATTERN, OPEN, INDEX = "x-alias", "x-ref-pattern", "x-open", "x-index"
KEYWORDS = (ID, ALIAS, REFERENCE)  # those that the index is built from
_SHAPES_KEPT = 1024  # a bound, so that an editor does not keep every contract that it has loaded


class OwnId(NamedTuple):
    """One id of an entry."""

    key: EntryKey
    stands: Literal["in a field", "as its key", "as itself", "nowhere"]  # a path or a default is written nowhere
    field: str = ""


class IdField(NamedTuple):
    """A key that holds the id of the record that it is in."""

    key: str
    table: str
    default: Id | None
    is_certain: bool  # no branch of the schema decides whether it is one


@lru_cache(maxsize=_SHAPES_KEPT)
def id_fields(shape: Shape) -> tuple[IdField, ...]:
    fields = []
    for key in shape.keys_with(ID):
        slot = shape.member(key)
        default = slot.base.keywords.get("default")
        implied = as_id(default, is_key=False) if can_be_id(default) else None
        is_certain = not slot.optional and not slot.base.further
        for table in dict.fromkeys(node.keywords[ID] for node in slot.possible if ID in node.keywords):
            fields.append(IdField(key, table, default=implied, is_certain=is_certain))
    return tuple(fields)


def implied_id(record: dict[str, Json], fields: Sequence[IdField], table: TableSettings) -> Id | None:
    """Of a record that lacks its id's key: the name under its abstract key, or else the default."""
    if any(field.key in record for field in fields):
        return None
    name = record.get(table.abstract_key) if table.abstract_key else None
    if type(name) is str and name:
        return name
    return next((field.default for field in fields if field.default is not None), None)


def alias_keys(shape: Shape) -> list[str]:
    """The keys that hold an alias, or a list of them."""
    keys = []
    for key in shape.declared_keys:
        nodes = shape.member(key).possible
        elements = [inner for node in nodes if node.items for inner in node.items.possible]
        if any(ALIAS in node.keywords for node in (*nodes, *elements)):
            keys.append(key)
    return keys


def index_keys(array: Shape) -> list[str]:
    """The keys in which the records of this list hold their own position."""
    fields = (pair for node in array.member(array.prefix_length).possible for pair in node.properties.items())
    return list(dict.fromkeys(key for key, field in fields if any(INDEX in node.keywords for node in field.possible)))


def with_open_branches(shape: Shape) -> Shape:
    """A record that is only a part of an entry may fit no branch of a union yet. Then all of them count."""
    if not shape.undecided:
        return shape
    branches = [node for union in shape.undecided for branch in union.branches for node in branch.possible]
    return shape.shapes.shape(dict.fromkeys([*shape.nodes, *branches]), further=())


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


@lru_cache(maxsize=_SHAPES_KEPT)
def tables_defined(shape: Shape) -> tuple[str, ...]:
    return tuple(dict.fromkeys(node.keywords[ID] for node in naming_nodes(shape, ID)))


def tables_named_by(node: Node) -> list[str]:
    setting = node.keywords.get(REFERENCE, [])
    return [setting] if isinstance(setting, str) else list(setting)


def tables_named(shape: Shape) -> list[str]:
    return list(dict.fromkeys(table for node in naming_nodes(shape, REFERENCE) for table in tables_named_by(node)))


def no_target_values(node: Node) -> list[Json]:
    values: list[Json] = node.keywords.get(NO_TARGET, [])
    return values


def open_words(nodes: Sequence[Node]) -> list[str]:
    """The words seen so far, if these nodes describe a string that may be another. A reference has its table's."""
    if not any(OPEN in node.keywords and REFERENCE not in node.keywords for node in nodes):
        return []
    lists = [examples for node in nodes if isinstance(examples := node.keywords.get("examples"), list)]
    return list(dict.fromkeys(word for examples in lists for word in examples if isinstance(word, str)))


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
        declared = shape.keys_with(ID)
        fields = _patterned_id_keys(value, shape) if shape.has_key_patterns else declared
        for field in fields:
            if can_be_id(id := value.get(field)):
                for table in tables_defined(shape.member(field).shape_of(id)):
                    key = document.tables[table].key(as_id(id, is_key=False), document.name)
                    ids.append(OwnId(key, "in a field", field))
        if declared and not ids:
            ids += _implied_ids(value, shape, document)
    elif ID in shape.keywords and can_be_id(value) and not (outer and is_field(outer, step)):
        for table in tables_defined(shape):
            ids.append(OwnId(document.tables[table].key(as_id(value, is_key=False), document.name), "as itself"))
    if outer and type(step) is str and outer.key_slot.declared:
        for table in tables_defined(outer.key_slot.shape_of(step)):
            ids.append(OwnId(document.tables[table].key(as_id(step, is_key=True), document.name), "as its key"))
    if outer is None:
        ids += [OwnId(key, "nowhere") for key in document.path_keys]
    if len(ids) > 1:
        ids.sort(key=lambda own: _instability(own.key, document))
    return ids


def entry_key(value: Json, shape: Shape, step: Step, outer: Shape | None, document: Document) -> EntryKey | None:
    """The first of `own_ids`. Every subject needs it, so the commonest case, a record in a list, has a short cut."""
    if type(value) is dict and type(step) is int and not shape.has_key_patterns:
        fields = id_fields(shape)
        if not fields:
            return None
        if len(fields) == 1 and fields[0].is_certain and type(id := value.get(fields[0].key)) is str:
            return document.tables[fields[0].table].key(id, document.name)
    ids = own_ids(value, shape, step, outer, document)
    return ids[0].key if ids else None


def naming_key(value: Json, shape: Shape, outer: Shape) -> str | None:
    """The key that tells a record from the others in its list: its id, or else the list's `x-unique` key."""
    if type(value) is dict:
        for key in _naming_keys(shape, outer):
            if type(value.get(key)) in (str, int):
                return key
    return None


@lru_cache(maxsize=_SHAPES_KEPT)
def _naming_keys(shape: Shape, outer: Shape) -> tuple[str, ...]:
    unique = outer.keywords.get(UNIQUE)
    return (*shape.keys_with(ID), unique) if isinstance(unique, str) else tuple(shape.keys_with(ID))


def _implied_ids(record: dict[str, Json], shape: Shape, document: Document) -> Iterator[OwnId]:
    for name in dict.fromkeys(field.table for field in id_fields(shape)):
        table = document.tables[name]
        id = implied_id(record, [field for field in id_fields(shape) if field.table == name], table)
        if id is None:
            continue
        key = table.key(id, document.name)
        if table.abstract_key and record.get(table.abstract_key) is id:
            yield OwnId(key, "in a field", table.abstract_key)
        else:
            yield OwnId(key, "nowhere")


def _patterned_id_keys(record: dict[str, Json], shape: Shape) -> list[str]:
    patterned = [child for node in shape.nodes for child in node.pattern_properties.values()]
    if not any(ID in node.keywords for child in patterned for node in child.possible):
        return shape.keys_with(ID)
    return [key for key in record if is_field(shape, key)]


def _instability(key: EntryKey, document: Document) -> tuple[bool, bool, bool, str]:
    """Saves rely on a saved id, and a number is renumbered sooner than a name is changed."""
    table = document.tables[key.table]
    return not table.is_saved, isinstance(key.id, int), not table.is_wire, key.table
