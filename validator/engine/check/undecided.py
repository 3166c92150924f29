"""Checks the objects of unfinished entries for which no branch of a union can be chosen until they are whole."""

from collections.abc import Iterator

from validator.engine.data.document import Document, Unfinished
from validator.engine.data.value import Value
from validator.engine.keywords.ledger import Ledger
from validator.engine.keywords.standard.explain import explain
from validator.engine.schema.node import Node


def check_undecided(document: Document, ledger: Ledger) -> int:
    """Reports each value that is wrong in every branch. Gives the number of entries for which no more can be done."""
    tables = document.tables.values()
    composing_keys = {key for table in tables for key in (table.parent_key, table.abstract_key)}
    total = 0
    for steps, why in document.unfinished_at.items():
        entry = Value.root(document).descend(steps)
        objects = list(_undecided_objects(entry))
        for record, branches in objects:
            for key in record.value:
                is_for_composing = record is entry and (key in composing_keys or why is Unfinished.NOT_COMBINED)
                _check_member(record[key], branches, is_for_composing, ledger)
        if objects and why is not Unfinished.ABSTRACT:  # an abstract entry's values are checked in its children
            total += 1
    return total


def _undecided_objects(value: Value) -> Iterator[tuple[Value, list[Node]]]:
    """Each with the branches that it may be for."""
    if type(value.value) is not dict:
        return
    for union in value.shape.undecided:
        if union.tag not in value.value and (branches := union.fitting(value.value)):
            yield value, branches
    for key, member in value.value.items():
        if type(member) is dict:
            yield from _undecided_objects(value[key])


def _check_member(member: Value, branches: list[Node], may_be_undeclared: bool, ledger: Ledger) -> None:
    objections = []
    for branch in branches:
        schemas = (schema for node in branch.unconditional for schema in node.children_at(member.step))
        objection = next((schema for schema in schemas if _objects_to(schema, member)), None)
        if objection is None or (may_be_undeclared and objection.written is False):
            return
        objections.append(objection)
    # A branch that knows the key has more to say than one that forbids it.
    explain(next((schema for schema in objections if schema.written is not False), objections[0]), member, ledger)


def _objects_to(schema: Node, member: Value) -> bool:
    """For more than keys that a parent may still give."""
    if schema.accepts(member.value):
        return False
    trial = Ledger()
    explain(schema, member, trial)
    return bool(trial.take_causes())
