"""Decides which references may name an id that their table lacks. In the others, a new unknown id is an error."""

from collections.abc import Sequence

from validator.engine.model.values import Id
from validator.engine.model.wording import count
from validator.features.init.links.chance import FEWEST_FOUND
from validator.features.init.links.fields import is_inside_text
from validator.features.init.links.overlap import LearntReference, Overlap
from validator.features.init.links.tables import LearntTable

# The chance that a field's next new value is an outside id, up to which the field is closed.
_MOST_CHANCE = 0.1
_MOST_CHANCE_WITHOUT_BASE = 0.04


def with_openness(references: Sequence[LearntReference], is_base_absent: bool) -> list[LearntReference]:
    found: dict[LearntTable, set[Id]] = {}
    outside: dict[LearntTable, set[Id]] = {}
    for overlap in (reference.overlap for reference in references):
        if not is_inside_text(overlap.field.pattern):
            found.setdefault(overlap.table, set()).update(overlap.found)
            outside.setdefault(overlap.table, set()).update(overlap.outside)
    complete = {table for table in found if table.is_sure and len(outside[table]) <= _MOST_CHANCE * len(found[table])}
    return [
        one._replace(open_reason=why_is_open(one.overlap, one.overlap.table in complete, is_base_absent))
        for one in references
    ]


def why_is_open(overlap: Overlap, is_table_complete: bool, is_base_absent: bool) -> str | None:
    """A `drop` that has named 30 items and nothing else is closed. One that has named 20, and 9 outside ids, is open.

    A table is complete if hardly any reference to it names an outside id. Then a field needs few values of its own.
    """
    found, outside = len(overlap.found), len(overlap.outside)
    if is_inside_text(overlap.field.pattern):
        return "a text may have other names in it"
    if not overlap.field.place.is_strict and is_base_absent and overlap.field.key == overlap.table.parent_key:
        return "a mod builds on entries of the base game"
    chance = (outside + 1) / (found + outside + 2)  # Laplace's rule of succession
    if overlap.field.place.is_strict or chance <= (_MOST_CHANCE_WITHOUT_BASE if is_base_absent else _MOST_CHANCE):
        return None
    if outside:
        return f"it names {count(outside, 'id')} that the data does not define"
    if is_base_absent:
        return "it may name an id of the base game next"
    is_surely_a_reference = overlap.is_named or overlap.distinctive or found >= FEWEST_FOUND
    return None if is_table_complete and is_surely_a_reference else "it has too few values to tell"
