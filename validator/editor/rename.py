"""Finds every use of an id, and renames it."""

from collections import Counter
from collections.abc import Iterator

from validator.contract.value import Value
from validator.editor.spot import Spot
from validator.model.values import Id
from validator.model.wording import as_json, code, listed, show
from validator.validate.batches import index_of
from validator.validate.tables import Index, Table, id_of


class Refusal(Exception):
    """Why a rename is not done, in words for the user."""


def uses_of(index: Index, table: Table, id: Id) -> Iterator[Value]:
    for references in index.references_to(table):
        spellings = {used for used in set(references.ids) if table.find(used, references.column.holds_keys) == id}
        for _, place in references.to(spellings) if spellings else ():
            target = index.target_of(place)  # an earlier table in the field's list may have this id too
            if target is not None and target.keyword("x-id") == table.name:
                yield place


def rename(spot: Spot, new_name: str) -> list[tuple[Value, str]]:
    """Each place with its new text."""
    _require_all_read(spot)
    found = spot.definition(spot.index)
    if found is None:
        raise Refusal("only an id, or a reference to one, can be renamed")
    table, definition = found
    old = id_of(definition.value, definition.is_key)
    if len(new_name) > 1 and new_name[0] == new_name[-1] == '"':
        new_name = new_name[1:-1]
    new = id_of(new_name, is_key=isinstance(old, int) or definition.is_key)
    if not new_name or not new_name.isprintable() or (isinstance(old, int) and not isinstance(new, int)):
        raise Refusal(f"{code(new_name)} is not a valid id in {code(table.name)}")
    if old in table.repeats:
        raise Refusal(f"{code(old)} is defined twice, so it is not clear which one the references mean")
    edits = {}
    for index in (spot.index, *_shipped_index(spot)):
        same = index.table(table.name, definition.file)
        _require_no_other_meaning(index, same, new)
        for place in (same.id_value(old), *uses_of(index, same, old)) if old in same.positions else ():
            value = str(new) if isinstance(place.value, str) else new
            _require_valid(place, value)
            edits[place.document.path, place.steps, place.is_key] = place, as_json(value)
    _require_none_missed(spot, table, old, [place for place, _ in edits.values()])
    return list(edits.values())


def _require_no_other_meaning(index: Index, table: Table, new: Id) -> None:
    """Every field that can name this table counts, or one of its references could come to mean another entry."""
    groups = list(index.references_to(table))
    rivals = [table, *(index.table(name, group.scope) for group in groups for name in group.tables)]
    for rival in rivals:
        if rival.find(new, is_key=True) is not None:
            raise Refusal(f"{show(new)} is already an id in {code(rival.name)}")
    if any(new in group.nones for group in groups):
        raise Refusal(f"{show(new)} means no target")


def _require_none_missed(spot: Spot, table: Table, old: Id, places: list[Value]) -> None:
    """A mistake, such as a record that fits no branch of a union, can hide a reference."""
    edited = Counter(place.file for place in places)
    for name, document in spot.project.dataset.documents.items():
        schema = spot.project.contract.schema_of(name)
        is_doubtful = schema and ("x-ref", table.name) in schema.reach and not schema.accepts(document.data)
        if is_doubtful and isinstance(old, str) and document.source.plain.count(show(old)) > edited[name]:
            raise Refusal(f"fix the errors in {name} first: they may hide a use of this id")


def _shipped_index(spot: Spot) -> Iterator[Index]:
    """The shipped files that overrides hide must be renamed too."""
    if spot.project.dataset.overridden:
        shipped = spot.project.read(with_overrides=False).documents.values()
        if broken := [document.path for document in shipped if document.faults]:
            raise Refusal(f"fix {listed(broken, most=3)} first: it cannot be read, and may name this id")
        yield index_of(spot.project.contract, shipped)


def _require_all_read(spot: Spot) -> None:
    contract = spot.project.contract
    for name in spot.project.dataset.unread:
        is_manifest = contract.manifest and contract.manifest.file == name
        if is_manifest or contract.tables_in(name, "x-id") or contract.tables_in(name, "x-ref"):
            raise Refusal(f"fix {name} first: it cannot be read, and may name this id")


def _require_valid(place: Value, value: Id) -> None:
    if place.keyword("x-id") and place.keyword("x-ref"):
        raise Refusal(
            f"{code(place.subject)} in {place.file} is an id of one table and names another; rename it by hand"
        )
    for node in place.nodes:
        if not node.accepts(value):
            reason = place.keyword("description") or ""
            raise Refusal(f"{show(value)} is not valid as {code(place.subject)} in {place.file}. {reason}".strip())
    if place.is_key and place.parent is not None and value in place.parent:
        raise Refusal(f"{code(place.parent.subject or place.file)} already has the key {show(value)}")
