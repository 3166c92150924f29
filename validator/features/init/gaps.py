"""Finds what the data has and a schema does not allow: the schema that would have to change, and how."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from validator.engine.data.value import Value
from validator.engine.loading.dataset import Dataset
from validator.engine.model.values import TYPE_NAMES, Json, identity, is_scalar
from validator.engine.schema.node import Node
from validator.engine.schema.union import Union


class Lack(Enum):
    KEY = auto()  # a closed record has a further key
    WORD = auto()  # an `enum` or a `const` has a further value
    TAG = auto()  # a union has no branch for a record's tag
    TYPE = auto()
    REQUIRED_KEY = auto()  # here it is the data that lacks something


class Gap(NamedTuple):
    lack: Lack
    node: Node
    what: Json  # the key, the value, the tag or the name of the type
    union: Union | None = None


def find_gaps(dataset: Dataset) -> dict[Gap, list[Value]]:
    """Each with the values that show it: the records, for a key or a tag."""
    gaps: dict[Gap, list[Value]] = {}
    for document in dataset.readable:
        for gap, at in _gaps_under(Value.root(document)):
            gaps.setdefault(gap, []).append(at)
    return gaps


def _gaps_under(at: Value) -> Iterator[tuple[Gap, Value]]:
    if all(node.accepts(at.value) for node in at.slot.declared):
        return
    shape = at.shape
    if misfits := [node for node in shape.nodes if not node.fits_type(at.value)]:
        yield from ((Gap(Lack.TYPE, node, TYPE_NAMES[type(at.value)]), at) for node in misfits)
        return
    for node in shape.nodes:
        if node.allowed is not None and is_scalar(at.value) and identity(at.value) not in map(identity, node.allowed):
            yield Gap(Lack.WORD, node, at.value), at
        if isinstance(at.value, dict):
            yield from ((gap, at) for gap in _gaps_in_record(node, at))
    for member in at.members():
        yield from _gaps_under(member)


def _gaps_in_record(node: Node, record: Value) -> Iterator[Gap]:
    shape = record.shape
    for union in (union for union in map(shape.shapes.union, node.alternatives) if union in shape.undecided):
        tag = record.value.get(union.tag)
        if type(tag) in (str, int) and tag not in union.all_tags:
            yield Gap(Lack.TAG, node, tag, union)
    for key in record.value:
        is_closed = _is_false(node.additional) and not node.declared_at(key)
        if is_closed or (
            _is_false(node.unevaluated_properties) and not shape.undecided and shape.is_left_over(node, key)
        ):
            yield Gap(Lack.KEY, node, key)
    companions = [keys for key, keys in node.keywords.get("dependentRequired", {}).items() if key in record.value]
    needed = dict.fromkeys(chain(node.keywords.get("required", ()), *companions))
    missing = [key for key in needed if key not in record.value]
    if missing and not record.unfinished:
        yield from (Gap(Lack.REQUIRED_KEY, node, key) for key in missing)


def _is_false(node: Node | None) -> bool:
    return node is not None and node.written is False
