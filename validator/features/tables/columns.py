"""Works out the columns for some records, from their values and from what their schemas allow."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from validator.engine.data import naming
from validator.engine.model.values import TYPE_NAMES, Json, is_number
from validator.engine.model.wording import as_json
from validator.engine.schema.node import Node
from validator.engine.schema.shape import Shape, Slot
from validator.features.tables.grid import MOST_KEYS, in_their_order
from validator.features.tables.sheet.cells import CellForm

Samples: TypeAlias = dict[Slot, list[Json]]  # the values at one place in all the records, by their schema

_MOST_OWN_KEYS = 500  # a record with more that its schema does not name is a map, and takes one column
_FEW_UNUSED = 12  # up to this many keys that no record has all get a column
_MOST_UNUSED = 48  # of more, only so many do, and only those that have a type
_DEEPEST_UNUSED = 2  # a schema may hold itself, so what no record has is laid out only this far down
_ANY_SCALAR = frozenset(["string", "number", "boolean"])


class KeyColumn(NamedTuple):
    keys: tuple[str, ...]
    samples: Samples
    is_everywhere: bool  # every record has it; or, if there are none, would have to
    is_required: bool
    unused_depth: int  # how many steps down it is from the last value that some record has

    @property
    def values(self) -> list[Json]:
        return values_of(self.samples)


def values_of(samples: Samples) -> list[Json]:
    return [value for some in samples.values() for value in some]


def key_columns(samples: Samples, unused_depth: int = 0) -> list[KeyColumn]:
    """Records that are no objects have one field, with no keys."""
    whole = KeyColumn((), samples, is_everywhere=True, is_required=True, unused_depth=unused_depth)
    is_nested = types_of(samples) - {"null"} == {"object"} or {type(value) for value in whole.values} == {dict}
    if is_nested and None not in whole.values and len(_unnamed_keys(samples)) <= _MOST_OWN_KEYS:
        return list(_inner_fields(whole))
    return [whole]


def elements_of(field: KeyColumn) -> Samples:
    elements: Samples = {}
    for shape, values in _by_shape(field.samples).items():
        rest = elements.setdefault(shape.member(shape.prefix_length), [])
        for array in (value for value in values if type(value) is list):
            for index, element in enumerate(array[: shape.prefix_length]):
                elements.setdefault(shape.member(index), []).append(element)
            rest += array[shape.prefix_length :]
    return elements


def is_list_of_records(field: KeyColumn) -> bool:
    if _kinds(field.samples) != {"array"} or field.unused_depth > _DEEPEST_UNUSED:
        return False
    elements = elements_of(field)
    if values := values_of(elements):
        return all(type(element) is dict for element in values)
    return types_of(elements) == {"object"}


def types_of(samples: Samples) -> frozenset[str]:
    """Those that the schemas name, and those that the values have."""
    names = {TYPE_NAMES[kind] for kind in set(map(type, values_of(samples)))}
    for node in nodes_of(samples):
        names.update(node.types, (TYPE_NAMES[type(option)] for option in node.allowed or ()))
    return frozenset("number" if name == "integer" else name for name in names)


def nodes_of(slots: Iterable[Slot]) -> list[Node]:
    return list(dict.fromkeys(node for slot in slots for node in slot.possible))


def tables_named(slots: Iterable[Slot]) -> tuple[str, ...]:
    """Leaves out references inside a text."""
    nodes = (node for node in nodes_of(slots) if naming.REFERENCE_PATTERN not in node.keywords)
    return tuple(dict.fromkeys(table for node in nodes for table in naming.tables_named_by(node)))


def form_of(field: KeyColumn, may_inherit: bool) -> CellForm:
    types, values = types_of(field.samples), field.values
    if types <= {"null"}:
        types |= _ANY_SCALAR
    elements = elements_of(field) if "array" in types else {}
    element_values = values_of(elements)
    numbers = [value for value in (*values, *element_values) if is_number(value)]
    is_name = _are_names(field.samples)
    return CellForm(
        types=types,
        elements=_types_between_commas(elements) if types - {"null"} == {"array"} else frozenset(),
        blank=_blank(field, types, is_name) if field.is_everywhere and not may_inherit else None,
        is_name=is_name,
        is_float=bool(numbers) and all(type(number) is float for number in numbers),
    )


def _inner_fields(outer: KeyColumn) -> Iterator[KeyColumn]:
    total = len(outer.values)
    shapes = _by_shape(outer.samples)
    for key, samples in _members(outer, shapes).items():
        present = sum(map(len, samples.values()))
        is_required = all(any(key in node.keywords.get("required", ()) for node in shape.nodes) for shape in shapes)
        field = KeyColumn(
            keys=(*outer.keys, key),
            samples=samples,
            is_everywhere=outer.is_everywhere and (present == total if total else is_required),
            is_required=outer.is_required and is_required,
            unused_depth=0 if present else outer.unused_depth + 1,
        )
        is_nested = _kinds(samples) == {"object"} and field.unused_depth <= _DEEPEST_UNUSED
        inner = list(_inner_fields(field)) if is_nested and len(_unnamed_keys(samples)) <= MOST_KEYS else []
        yield from inner or [field]


def _members(outer: KeyColumn, shapes: dict[Shape, list[Json]]) -> dict[str, Samples]:
    members: dict[str, Samples] = {key: {} for key in in_their_order(_records(outer.values))}
    for shape, values in shapes.items():
        found: dict[str, list[Json]] = {}
        for record in _records(values):
            for key, member in record.items():
                found.setdefault(key, []).append(member)
        for key, some in found.items():
            members[key].setdefault(shape.member(key), []).extend(some)
    slot_for = next(iter(shapes)).shapes.slot
    unused: dict[str, Samples] = {}
    for node in nodes_of(outer.samples):
        for key, child in node.properties.items():
            if key not in members and child.written is not False:
                unused.setdefault(key, {})[slot_for([child])] = []
            elif key in members and child.allowed:  # the tag of a branch, which may be one that no record takes yet
                members[key].setdefault(slot_for([child]), [])
    if len(unused) > _FEW_UNUSED:
        at_hand = {key for shape in shapes for key in shape.declared_keys}
        unused = dict([(key, some) for key, some in unused.items() if key in at_hand and types_of(some)][:_MOST_UNUSED])
    return members | unused


def _records(values: list[Json]) -> Iterator[dict[str, Json]]:
    return (value for value in values if type(value) is dict)


def _by_shape(samples: Samples) -> dict[Shape, list[Json]]:
    shapes: dict[Shape, list[Json]] = {}
    for slot, values in samples.items():
        if not slot.optional or not values:
            shapes.setdefault(slot.base, []).extend(values)
            continue
        for value in values:
            shapes.setdefault(slot.shape_of(value), []).append(value)
    return shapes


def _kinds(samples: Samples) -> frozenset[str]:
    """The types that the values have, or with no values could have. A null is only the lack of one."""
    seen = frozenset(TYPE_NAMES[kind] for kind in set(map(type, values_of(samples)))) - {"null"}
    return seen or types_of(samples) - {"null"}


def _unnamed_keys(samples: Samples) -> set[str]:
    keys = {key for record in _records(values_of(samples)) for key in record}
    return keys.difference(*(node.properties for node in nodes_of(samples)))


def _are_names(samples: Samples) -> bool:
    return bool(tables_named(samples)) or any(node.allowed or naming.ID in node.keywords for node in nodes_of(samples))


def _types_between_commas(elements: Samples) -> frozenset[str]:
    """None for free text, in which a comma that someone types would split an element."""
    types = _kinds(elements)
    if not types or not types <= _ANY_SCALAR:
        return frozenset()
    texts = [value for value in values_of(elements) if type(value) is str]
    are_words = bool(texts) and not any(" " in text or "," in text for text in texts)
    return types if "string" not in types or are_words or _are_names(elements) else frozenset()


def _blank(field: KeyColumn, types: frozenset[str], is_name: bool) -> str | None:
    """Where no record goes without a key, an empty cell is the empty value that the data has there, or may have."""
    empties: dict[str, Json] = {"null": None, "string": "", "array": []}
    empties = {name: empty for name, empty in empties.items() if name in types}
    values = field.values
    for empty in empties.values():
        if empty in values:
            return as_json(empty)
    for empty in empties.values() if field.is_required else ():
        is_allowed = all(node.accepts(empty) for slot in field.samples for node in slot.declared)
        if is_allowed and not (is_name and empty == ""):
            return as_json(empty)
    return None
