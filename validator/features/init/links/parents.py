"""Finds the key by which an entry builds on another."""

from validator.engine.model.values import Id
from validator.engine.model.wording import code
from validator.features.init.links.fields import NameField
from validator.features.init.links.overlap import LearntReference, Overlap
from validator.features.init.links.tables import Catalog, LearntTable
from validator.features.init.words import names_a_parent


def find_parents(table: LearntTable, catalog: Catalog, is_base_absent: bool) -> LearntReference | None:
    """Sets the table's parent key, if it has one such as `copy-from`, and returns that key's reference."""
    id_types = {*map(type, table.ids), type(None)}
    for key in dict.fromkeys(key for record in table.records for key in record.fields if names_a_parent(key)):
        places = [record.fields[key] for record in table.records if key in record.fields]
        if any(place.keywords or not place.column.types <= id_types for place in places):
            continue
        field = NameField(places)
        # Where a tag chooses the table, a parent may have another tag.
        others = [other for id in field.values if id not in table.ids for other in catalog.having(id)[:1]]
        variants = [other for other in others if other.is_variant and table.is_variant]
        overlap = Overlap(field, list(dict.fromkeys([table, *variants])))
        own = _own_parents(table, key)  # such an entry builds on the base game's of the same id
        overlap.missing += sorted(own & overlap.found, key=str)
        overlap.found -= own
        if overlap.found or own or (is_base_absent and overlap.missing):
            table.parent_key = key
            return LearntReference(overlap, f"{code(key)} says by its name that it names each entry's parent")
    return None


def _own_parents(table: LearntTable, key: str) -> set[Id]:
    id_keys = [field.key for field in table.fields]
    entries = (entry for record in table.records for entry in record.column.places())
    shipped = (entry.value for entry in entries if key in entry.value and not entry.document.layer.is_mod)
    return {entry[key] for entry in shipped if entry[key] and entry[key] in map(entry.get, id_keys)}
