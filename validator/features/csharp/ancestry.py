"""What the loader must know of the tables that inherit. It applies no parent: `gamedata build` has done that.

Finished data may still hold entries that are not whole: those that build on one outside the data, and abstract ones
that cannot be left out. `engine/loading/finishing.py` decides which.
"""

from validator.features.csharp.links import Linker, has_outside_ids
from validator.features.csharp.model import (
    Ancestry,
    Either,
    Identifier,
    Nullable,
    RecordField,
    RecordType,
    TableModel,
    Type,
    definitions_under,
    identifier_in,
    parts_of,
    unnamed_types_in,
)


def ancestries_of(tables: dict[str, TableModel], links: Linker) -> dict[str, Ancestry]:
    """Tables whose ids a child may inherit are left out of `links`."""
    inheriting = {name: table for name, table in tables.items() if table.settings.has_ancestry}
    ancestries = {}
    for name, table in inheriting.items():
        forms = [form for entry in table.entries for form in _forms_of(entry)]
        fields = [field for form in forms if isinstance(form, RecordType) for field in form.fields]
        parents = [field.links for field in fields if field.key == table.settings.parent_key]
        named = list(dict.fromkeys([name, *(other for parent in parents for other in parent.tables_named)]))
        has_further_ids = any(other not in inheriting or has_outside_ids(tables[other].settings) for other in named)
        may_hold_other_ids = bool(_tables_under(forms) - {name} or links.incomplete)
        ancestries[name] = Ancestry(
            table=table.settings,
            parent_tables=tuple(other for other in named if other in inheriting),
            no_parents=tuple(value for parent in parents for value in parent.no_targets),
            may_have_outside_parents=has_further_ids or any(parent.is_open for parent in parents),
            may_keep_abstract=may_hold_other_ids or any(field.links.is_index for field in fields),
            parts=frozenset(definitions_under([*table.entries, *forms])),
        )
        if table.settings.parent_key:
            for other in sorted(_tables_under(_inherited_types(forms, fields))):
                why = "its ids are in entries that inherit, so the finished data may have one several times"
                links.leave_out(other, why, f"[tables.{name}]")
    return ancestries


def _forms_of(type: Type) -> list[Type]:
    """All that an entry of this type may be, with each record's base and variants beside it."""
    if isinstance(type, RecordType):
        return [*filter(None, [type.base]), type, *type.variants]
    if isinstance(type, Nullable | Either):
        return [form for part in parts_of(type) for form in _forms_of(part)]
    return [type]


def _inherited_types(forms: list[Type], fields: list[RecordField]) -> list[Type]:
    """An entry's own ids are never inherited."""
    types = [field.type for field in fields if not identifier_in(field.type)]
    for form in forms:
        if not isinstance(form, RecordType):
            types.append(form)
        elif form.rest:
            types.append(form.rest)
    return types


def _tables_under(types: list[Type]) -> set[str]:
    """Those with an id in these types, at any depth."""
    parts = [*types, *(part for definition in definitions_under(types) for part in parts_of(definition))]
    identifiers = [inner for part in parts for inner in unnamed_types_in(part) if isinstance(inner, Identifier)]
    return {table for identifier in identifiers for table in identifier.tables}
