"""What the loader must know of the tables that inherit. It applies no parent: `gamedata build` has done that.

Finished data may still hold entries that are not whole: those that build on one outside the data, and abstract ones
that cannot be left out. `engine/loading/finishing.py` decides which.
"""

from validator.engine.data import naming
from validator.features.csharp.formula import nodes_in
from validator.features.csharp.links import Linker, has_outside_ids, is_open, nodes_with
from validator.features.csharp.model import (
    Ancestry,
    Either,
    Identifier,
    Nullable,
    RecordType,
    TableModel,
    Type,
    identifier_in,
    parts_of,
    types_in,
)


def ancestries_of(tables: dict[str, TableModel], links: Linker) -> dict[str, Ancestry]:
    """Tables whose ids a child may inherit are left out of `links`."""
    inheriting = {name: table for name, table in tables.items() if table.settings.has_ancestry}
    ancestries = {}
    for name, table in inheriting.items():
        forms = [form for entry in table.entries for form in _forms_of(entry)]
        records = [form for form in forms if isinstance(form, RecordType)]
        fields = [field for record in records for field in record.fields]
        parents = [node for one in fields if one.key == table.settings.parent_key for node in nodes_in(one.formula)]
        named = list(dict.fromkeys([name, *(other for node in parents for other in naming.tables_named_by(node))]))
        has_further_ids = any(other not in inheriting or has_outside_ids(tables[other].settings) for other in named)
        may_hold_other_ids = bool(_tables_under(forms) - {name} or links.incomplete)
        ancestries[name] = Ancestry(
            parent_tables=tuple(other for other in named if other in inheriting),
            no_parents=tuple(value for node in parents for value in naming.no_target_values(node)),
            may_have_outside_parents=has_further_ids or is_open(parents),
            may_keep_abstract=may_hold_other_ids or any(nodes_with(field.formula, naming.INDEX) for field in fields),
            parts=frozenset(types_in(forms)),
        )
        if table.settings.parent_key:
            inherited = [field.type for field in fields if not identifier_in(field.type)]  # all but its own ids
            inherited += [record.rest for record in records if record.rest]
            inherited += [form for form in forms if not isinstance(form, RecordType)]
            for other in sorted(_tables_under(inherited)):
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


def _tables_under(types: list[Type]) -> set[str]:
    """Those with an id in these types, at any depth."""
    return {table for type in types_in(types) if isinstance(type, Identifier) for table in type.tables}
