"""Walks a schema over the data a whole column at a time, and only along paths that lead to a wanted node."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from validator.engine.data.column import Column
from validator.engine.schema.node import Node
from validator.engine.schema.shape import Shape, Slot


class ShapedColumn(NamedTuple):
    shape: Shape  # without the branches that lead to nothing wanted
    column: Column


def walk(slot: Slot, column: Column, wanted: Set[Node]) -> Iterator[ShapedColumn]:
    """Each value is in one column only, however many subschemas describe it. `wanted` holds all nodes on the way."""
    pending = [(slot, column)] if _leads_on(slot, wanted) else []
    while pending:
        for shape, part in _by_shape(*pending.pop(), wanted):
            yield ShapedColumn(shape, part)
            pending += reversed([*_members(shape, part, wanted), *_elements(shape, part, wanted)])


def _leads_on(slot: Slot, wanted: Set[Node]) -> bool:
    return not (wanted.isdisjoint(slot.declared) and wanted.isdisjoint(slot.optional))


def _by_shape(slot: Slot, column: Column, wanted: Set[Node]) -> list[ShapedColumn]:
    if not column.values:
        return []
    if not _branches_matter(slot, wanted):
        return [ShapedColumn(slot.base, column)]
    return [ShapedColumn(shape, part) for shape, part in column.split(map(slot.shape_of, column.values))]


def _branches_matter(slot: Slot, wanted: Set[Node]) -> bool:
    """They also decide which members are left for an `unevaluated...` schema."""
    if not slot.optional:
        return False
    rests = [rest for node in slot.base.nodes for rest in (node.unevaluated_properties, node.unevaluated_items)]
    return not (wanted.isdisjoint(slot.optional) and wanted.isdisjoint(rests))


def _members(shape: Shape, column: Column, wanted: Set[Node]) -> Iterator[tuple[Slot, Column]]:
    if dict not in column.types:
        return
    open_ended = [
        child
        for node in shape.nodes
        for child in (*node.pattern_properties.values(), node.additional, node.unevaluated_properties)
    ]
    has_open_ended = not wanted.isdisjoint(open_ended)
    has_keys = any(node.property_names in wanted for node in shape.nodes)
    if not (shape.declared_keys or has_open_ended or has_keys):
        return
    objects = column.only(dict)
    for key in shape.declared_keys:
        if _leads_on(slot := shape.member(key), wanted):
            yield slot, objects.field(key)
    if not (has_open_ended or has_keys):
        return
    keys = objects.keys()
    if has_keys:
        yield shape.key_slot, keys
    if has_open_ended:
        slots = {key: None if key in shape.declared_keys else shape.member(key) for key in set(keys.values)}
        for other, part in objects.members(keys).split(map(slots.__getitem__, keys.values)):
            if other and _leads_on(other, wanted):
                yield other, part


def _elements(shape: Shape, column: Column, wanted: Set[Node]) -> Iterator[tuple[Slot, Column]]:
    if list not in column.types:
        return
    first = shape.prefix_length
    arrays = column.only(list)
    for index in range(first):
        if _leads_on(slot := shape.member(index), wanted):
            yield slot, arrays.element_at(index)
    if _leads_on(slot := shape.member(first), wanted):
        is_later = (index >= first for array in arrays.values for index in range(len(array)))
        yield slot, arrays.elements().where(is_later) if first else arrays.elements()
