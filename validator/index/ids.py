"""Turns a column of values into the ids that they define or name."""

from typing import NamedTuple

from validator.documents import naming
from validator.documents.column import Column
from validator.documents.tables import as_id
from validator.index.sites import FileGroup
from validator.model.values import Id
from validator.schema.node import Node


class IdColumn(NamedTuple):
    group: FileGroup
    column: Column
    ids: list[Id]  # one for each value


class References(NamedTuple):
    """A column of references that may all name the same tables."""

    node: Node
    tables: list[str]
    column: Column
    ids: list[Id]  # one for each value
    no_targets: set[Id]


def ids_in(node: Node, column: Column) -> tuple[Column, list[Id]]:
    """Leaves out what cannot be an id: `null`, and values of the wrong type."""
    if not column.holds_keys:
        column = column.only(*(type(sample) for sample in ("", 0, 0.0) if node.fits_type(sample)))
    if float in column.types:
        column = column.where([type(value) is not float or value.is_integer() for value in column.values])
    if column.holds_keys or float in column.types:
        return column, [as_id(value, column.holds_keys) for value in column.values]
    return column, column.values


def references_in(node: Node, column: Column) -> References:
    column, ids = ids_in(node, column)
    no_targets = {value for value in naming.no_target_values(node) if not isinstance(value, bool)}
    if column.holds_keys:
        no_targets |= {as_id(value, is_key=True) for value in no_targets if isinstance(value, str)}
    if no_targets:
        column = column.where([id not in no_targets for id in ids])
        ids = [id for id in ids if id not in no_targets]
    return References(node=node, tables=naming.tables_named_by(node), column=column, ids=ids, no_targets=no_targets)
