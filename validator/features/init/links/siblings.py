"""Finds the references whose table a sibling chooses, as `kind` does in `{"kind": "spell", "target": "heal"}`."""

from collections.abc import Iterator

from validator.engine.model.values import Id
from validator.engine.model.wording import code, show
from validator.features.init.links.fields import Field, can_hold_ids
from validator.features.init.links.number_evidence import why_sibling_is_tables_tag
from validator.features.init.links.overlap import Reference, is_named_after
from validator.features.init.links.references import Referring
from validator.features.init.shapes.places import Case, Place, Record, Role
from validator.features.init.words import is_id_key, is_tag_key, last_noun, nouns

_OTHER_CHOOSERS = ("category", "action", "op", "effect", "command")
_MOST_CHOICES = 40
_FEWEST_IN_PART = 3
_STRAY_SHARE = 0.25  # with fewer missing than this for each one found, they are built-in names of one table
_FEWEST_STRAYS = 2  # values under the other choices, before those are believed to be no references

Parts = dict[Id, Field]  # a field's values, for each value of its sibling


def is_paired(sibling: str, key: str) -> bool:
    """As `TargetKind` is with `TargetId`, and `kind` with `id` or `dataId`."""
    return is_tag_key(sibling) and is_id_key(key) and nouns(sibling)[:-1] == nouns(key)


def choosers_of(field: Field) -> list[str]:
    owner = field.place.owner
    if owner is None or field.place.role is not Role.FIELD or len(field.places) > 1 or is_tag_key(field.key):
        return []
    keys = [key for key in owner.fields if is_tag_key(key) or last_noun(key) in _OTHER_CHOOSERS]
    columns = {key: owner.fields[key].column for key in keys if key != field.key}
    scalar = [key for key, column in columns.items() if column.types in ({str}, {int})]
    few = [key for key in scalar if 1 < len(set(columns[key].values)) <= _MOST_CHOICES]
    return sorted(few, key=lambda key: not is_paired(key, field.key))


def by_sibling(field: Field, whole: Reference | None, referring: Referring) -> list[Reference]:
    """`whole` is what the field would be without its sibling. The cases are added to its record."""
    owner = field.place.owner
    is_settled = whole is not None and field.is_text and len(whole.tables) == 1 and not whole.missing
    if owner is None or is_settled or not (field.is_text or is_id_key(field.key)):
        return []
    for sibling in choosers_of(field) if referring.overlaps(field) else ():
        parts = _parts(field, owner, sibling)
        found = {value: one for value, part in parts.items() if (one := _reference(part, sibling, value, referring))}
        strays = {id for value, part in parts.items() if value not in found for id in referring.values_of(part)}
        if why_sibling_chooses(list(found.values()), strays, whole):
            return list(_add_cases(owner, sibling, found))
    return []


def why_sibling_chooses(found: list[Reference], strays: set[Id], whole: Reference | None) -> str | None:
    """`found` has a reference for some of the sibling's values; `strays` are the field's values under the others."""
    if len({reference.tables[0].kin for reference in found}) > 1:
        return "under each of its values the field names another table"
    if whole and (is_named_after(whole.field, whole.tables[0]) or len(whole.missing) < _STRAY_SHARE * whole.found):
        return None
    is_clean = sum(len(reference.missing) for reference in found) * 2 < len(strays)
    is_apart = not any(table.among(strays) for one in found for table in one.tables if one.field.is_text)
    if found and len(strays) >= _FEWEST_STRAYS and is_clean and is_apart:
        return "only under some of its values does the field name entries"
    return None


def _parts(field: Field, owner: Record, sibling: str) -> Parts:
    records = owner.column.where([sibling in value and field.key in value for value in owner.column.values])
    parts = {}
    for value, some in records.split(record[sibling] for record in records.values):
        place = Place(field.place.group, some.field(field.key), Role.FIELD, owner.place, field.key, owner)
        if can_hold_ids(place) and isinstance(value, str | int):
            parts[value] = Field([place], named_by=str(value))
    return parts


def _reference(part: Field, sibling: str, value: Id, referring: Referring) -> Reference | None:
    """Among many parts, one or two will meet an id by chance. So it takes several, or a value that names the table."""
    overlaps = [] if part.is_text else referring.overlaps(part)
    tagged = [one.as_reference(why) for one in overlaps if (why := why_sibling_is_tables_tag(one, sibling, value))]
    if len(tagged) == 1:
        return tagged[0]
    found = referring.find(part)
    is_named = found is not None and last_noun(str(value)) in found.tables[0].nouns
    return found if found and (is_named or found.found >= _FEWEST_IN_PART) else None


def _add_cases(owner: Record, sibling: str, found: dict[Id, Reference]) -> Iterator[Reference]:
    for value, reference in sorted(found.items()):
        owner.cases.append(Case(sibling, value, reference.field.place))
        yield reference._replace(condition=f"{code(sibling)} is {show(value)}")
