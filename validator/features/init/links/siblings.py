"""Finds the references whose table a sibling chooses, as `kind` does in `{"kind": "spell", "target": "heal"}`."""

from collections.abc import Iterator

from validator.engine.model.values import Id
from validator.engine.model.wording import code, show
from validator.features.init.links.chance import FEWEST_FOUND
from validator.features.init.links.fields import NameField, can_hold_ids
from validator.features.init.links.overlap import LearntReference
from validator.features.init.links.references import ReferenceFinder
from validator.features.init.shapes.places import Case, Place, Record, Role
from validator.features.init.words import is_id_key, is_tag_key, last_noun, nouns

_OTHER_CHOOSERS = ("category", "action", "op", "effect", "command")
_MOST_CHOICES = 40


def references_of(field: NameField, finder: ReferenceFinder) -> list[LearntReference]:
    """One for the whole field, or one for each value of a sibling. Those are added to its record as cases."""
    owner, choosers = field.place.owner, _choosers_of(field)
    # Any number is in some table, and `TargetKind` says that `TargetId` is not always in the same.
    is_chosen = not field.is_text and any(_is_paired(sibling, field.key) for sibling in choosers)
    whole = None if is_chosen else finder.find(field)
    is_clear = whole and field.is_text and len(whole.overlap.tables) == 1 and not whole.overlap.missing
    if owner and choosers and not is_clear and (field.is_text or is_id_key(field.key)) and finder.catalog.hits(field):
        for sibling in choosers:
            parts = _parts(field, owner, sibling)
            found = {value: one for value, part in parts if (one := _reference_of_part(part, finder))}
            if reason := why_sibling_chooses(list(found.values())):
                owner.cases += [Case(sibling, value, found[value].overlap.field.place) for value in sorted(found)]
                return [
                    one._replace(reason=f"{one.reason}; {reason}", condition=f"{code(sibling)} is {show(value)}")
                    for value, one in found.items()
                ]
    return [whole] if whole else []


def why_sibling_chooses(found: list[LearntReference]) -> str | None:
    """As when `what` names items where `kind` is "item", and spells where it is "spell"."""
    tables = {reference.overlap.table for reference in found}
    return "under each value of that key the field names another table" if len(tables) > 1 else None


def _is_paired(sibling: str, key: str) -> bool:
    return is_tag_key(sibling) and is_id_key(key) and nouns(sibling)[:-1] == nouns(key)


def _choosers_of(field: NameField) -> list[str]:
    owner = field.place.owner
    if owner is None or field.place.role is not Role.FIELD or len(field.places) > 1 or is_tag_key(field.key):
        return []
    keys = [key for key in owner.fields if is_tag_key(key) or last_noun(key) in _OTHER_CHOOSERS]
    columns = {key: owner.fields[key].column for key in keys if key != field.key}
    scalar = [key for key, column in columns.items() if column.types in ({str}, {int})]
    few = [key for key in scalar if 1 < len(set(columns[key].values)) <= _MOST_CHOICES]
    return sorted(few, key=lambda key: not _is_paired(key, field.key))


def _parts(field: NameField, owner: Record, sibling: str) -> Iterator[tuple[Id, NameField]]:
    """The field's values, for each value of its sibling."""
    records = owner.column.where([sibling in value and field.key in value for value in owner.column.values])
    for value, some in records.split(record[sibling] for record in records.values):
        place = Place(field.place.group, some.field(field.key), Role.FIELD, owner.place, field.key, owner)
        if can_hold_ids(place):
            yield value, NameField([place], named_by=str(value))


def _reference_of_part(part: NameField, finder: ReferenceFinder) -> LearntReference | None:
    """Among many parts, one or two will meet an id by chance. So it takes several, or a value that names the table."""
    found = finder.find(part)
    if found and (last_noun(part.named_by) in found.overlap.table.nouns or len(found.overlap.found) >= FEWEST_FOUND):
        return found
    return None
