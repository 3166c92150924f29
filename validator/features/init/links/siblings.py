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
_BUILT_IN_SHARE = 0.25  # with fewer missing than this for each one found, they are built-in names of one table


def references_of(field: NameField, finder: ReferenceFinder) -> list[LearntReference]:
    """One for the whole field, or one for each value of a sibling. Those are added to its record as cases."""
    owner, choosers = field.place.owner, _choosers_of(field)
    # Any number is in some table, and `TargetKind` says that `TargetId` is not always in the same.
    is_chosen = not field.is_text and any(_is_paired(sibling, field.key) for sibling in choosers)
    whole = None if is_chosen else finder.find(field)
    is_clear = whole and field.is_text and len(whole.overlap.tables) == 1 and not whole.overlap.missing
    if owner and choosers and not is_clear and (field.is_text or is_id_key(field.key)) and finder.catalog.hits(field):
        for sibling in choosers:
            parts = dict(_parts(field, owner, sibling))
            found = {value: one for value, part in parts.items() if (one := _reference_of_part(part, finder))}
            others = [part for value, part in parts.items() if value not in found]
            if reason := why_sibling_chooses(list(found.values()), others, whole):
                owner.cases += [Case(sibling, value, found[value].overlap.field.place) for value in sorted(found)]
                return [
                    one._replace(reason=f"{one.reason}; {reason}", condition=f"{code(sibling)} is {show(value)}")
                    for value, one in found.items()
                ]
    return [whole] if whole else []


def why_sibling_chooses(
    found: list[LearntReference], others: list[NameField], whole: LearntReference | None
) -> str | None:
    """As when `what` names items where `kind` is "item", and spells or plain texts elsewhere.

    `found` has a reference for some of the sibling's values; `others` are the field's values under the rest.
    """
    overlaps = [reference.overlap for reference in found]
    if len({overlap.table for overlap in overlaps}) > 1:
        return "under each value of that key the field names another table"
    if whole and (whole.overlap.is_named or len(whole.overlap.missing) < _BUILT_IN_SHARE * len(whole.overlap.found)):
        return None
    rest = {id for part in others for id in part.values}
    is_clean = sum(len(overlap.missing) for overlap in overlaps) * 2 < len(rest)
    tables = {table for one in overlaps if one.field.is_text for table in one.tables}
    is_apart = not any(table.among(part) for table in tables for part in others)
    if found and len(rest) > 1 and is_clean and is_apart:
        return "only under some values of that key does the field name entries"
    return None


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
