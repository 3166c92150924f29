"""Finds the id tables in inferred shapes, and the fields that refer to them."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from validator.infer.evidence import integer_targets, resolves_in_each_file, text_targets
from validator.infer.fields import NO_TARGET, Field, Table, is_usual, main_key
from validator.infer.groups import unused_name
from validator.infer.shapes import Shape
from validator.infer.words import as_identifier, id_rank, look_like_ids, nouns
from validator.model.values import Id


class Reference(NamedTuple):
    field: Field
    tables: list[Table]
    found: int
    missing: list[Id]


class Links:
    def __init__(self, shapes: dict[str, Shape]) -> None:
        self.tables: list[Table] = []
        self.references: list[Reference] = []
        self._homes: dict[Id, list[Table]] = {}
        self._taken: set[str] = set()
        self._list_keys = Counter(key for root in shapes.values() for key in root.fields)
        fields = [
            Field(group, shape)
            for group, root in shapes.items()
            for shape in root.walk()
            if shape.parent
            and shape.column.types & {str, int}
            and not shape.column.types & {float, bool}
            and not shape.keywords
        ]
        ranks = {field: rank for field in fields if (rank := _rank_as_id(field)) is not None}
        # The largest and plainest go first, so that a side table finds the table that it extends.
        for field in sorted(
            ranks,
            key=lambda f: (not f.is_top_level, not f.is_text, ranks[f] == 1, f.is_local, -len(f.uses), -_width(f)),
        ):
            self._consider_as_id(field)
        defining = {field for table in self.tables for field in table.fields}
        self.references = [found for field in fields if field not in defining and (found := self._as_reference(field))]
        for table in (table for reference in self.references for table in reference.tables):
            table.is_used = True
        self.tables = [table for table in self.tables if table.is_used or _is_worth_declaring(table)]
        self._mark(ranks)

    def are_ids(self, keys: list[str]) -> bool:
        hits = Counter(family for key in keys for family in {table.family for table in self._homes.get(key, ())})
        best = max(hits.values(), default=0)
        return best >= 2 and best >= 0.8 * len(keys)

    def _consider_as_id(self, field: Field) -> None:
        is_local = field.is_local
        # A plain `id` that repeats now and then is an id with a bug in it.
        least = 1 if not field.is_top_level else 0.75 if id_rank(field.shape.step) == 0 else 0.95
        if not is_local and len(field.uses) < least * field.uses.total():
            return
        if self._as_reference(field, is_own_key=True) or (not field.is_text and self._extends_a_table(field)):
            return
        if self._is_named_after_another_table(field):
            return
        name = self._table_name(field)
        family = next((table for table in self.tables if not is_local and _is_kin(field, table)), None)
        if family and family.ids.isdisjoint(field.uses):
            table = family
            table.fields.append(field)
            table.ids.update(field.uses)
        else:
            if name.lower() in self._taken:
                name = _qualified(name, field)
            table = Table(unused_name(name, self._taken), field, is_local)
            table.family = family or table
            self.tables.append(table)
        for id in field.uses:
            self._homes.setdefault(id, []).append(table)

    def _is_named_after_another_table(self, field: Field) -> bool:
        """An `item_id` that holds some items is no table of its own, even if it holds too few for a reference."""
        if id_rank(field.shape.step) != 1:
            return False
        homes = (self._homes.get(id, ()) for id in field.uses)
        found = sum(any(table.family.noun in field.nouns for table in some) for some in homes)
        return found >= min(2, len(field.uses))

    def _table_name(self, field: Field) -> str:
        """The key of its list, unless other files use that key too: some games call every list "items"."""
        key = field.collection.nearest_key if field.collection else ""
        is_telling = nouns(key) and (not field.is_top_level or self._list_keys[key] == 1 or not nouns(field.group))
        return as_identifier(field.tags[0].lower() if field.tags else key if is_telling else field.group)

    def _extends_a_table(self, field: Field) -> bool:
        """A number that is unique in a side table is no id of its own."""
        record = field.shape.parent
        siblings = [Field(field.group, shape) for shape in record.fields.values()] if record else []
        named = (other for other in siblings if other.is_text and _rank_as_id(other) is not None)
        defining = {defined.shape for table in self.tables for defined in table.fields}
        return any(other.shape not in defining and self._as_reference(other, is_own_key=True) for other in named)

    def _as_reference(self, field: Field, is_own_key: bool = False) -> Reference | None:
        """`is_own_key`: the field could as well be its record's id, so it takes more to call it a reference."""
        values = [id for id in field.uses if id not in NO_TARGET or (id in self._homes and type(id) is str)]
        hits: dict[Table, set[Id]] = {}
        for id in values:
            for table in self._homes.get(id, ()):
                if not table.is_local or table.fields[0].group == field.group:
                    hits.setdefault(table, set()).add(id)
        if not is_own_key and hits and field.echoes_own_id:
            return None
        choose = text_targets if field.is_text else integer_targets
        tables = choose(field, values, hits, is_own_key) if hits else []
        if not tables:
            return None
        missing = [id for id in values if not any(id in hits[table] for table in tables)]
        if tables[0].is_local and not resolves_in_each_file(field, tables[0]):
            return None
        return Reference(field, tables, len(values) - len(missing), missing)

    def _mark(self, candidates: Iterable[Field]) -> None:
        for table in self.tables:
            for field in table.fields:
                field.shape.keywords["x-id"] = table.name
        for field, tables, _, _ in self.references:
            names = [table.name for table in tables]
            field.shape.keywords["x-ref"] = names if len(names) > 1 else names[0]
            if nones := [id for id in NO_TARGET if id in field.uses and not any(id in t.ids for t in tables)]:
                field.shape.keywords["x-ref-none"] = nones
        for field in candidates:
            array, key = field.collection, field.shape.step
            if array and array.elements and "x-id" not in field.shape.keywords and _tells_elements_apart(field, array):
                array.keywords.setdefault("x-unique", key)


def _width(field: Field) -> int:
    record = field.shape.parent
    return len((record.members if record.keys and record.members else record).fields) if record else 0


def _rank_as_id(field: Field) -> int | None:
    shape, record = field.shape, field.shape.parent
    if record is None or len(shape.column.types) > 1 or "" in field.uses:
        return None
    if shape.column.holds_keys:
        return 0 if record.members and dict in record.members.column.types else 1 if field.is_top_level else None
    is_entry = record.step in ("[]", "{}") or (record.parent is None and (len(record.column.values) > 1 or record.tags))
    rank = id_rank(shape.step) if shape.is_field and is_entry and is_usual(shape) else None
    if rank and record.step == "{}":  # its key is its id
        return None
    if rank == 1 and shape.step != main_key(record):
        return None
    if rank == 2 and not (field.is_text and look_like_ids(field.column.values)):
        has_other_id = any(id_rank(key) in (0, 1) for key in record.required)
        return 2 if field.is_text and field.is_top_level and not has_other_id else None
    return rank


def _is_worth_declaring(table: Table) -> bool:
    """An unused table still catches duplicates and names its entries, if it is surely an id."""
    field = table.fields[0]
    record = field.shape.parent
    assert record
    if table.is_local or not field.is_top_level:
        return False
    return field.column.holds_keys or field.shape.step == main_key(record)


def _tells_elements_apart(field: Field, array: Shape) -> bool:
    key = field.shape.step
    if field.tags or ("x-ref" in field.shape.keywords and not field.is_top_level):
        return False
    lists = [
        [e[key] for e in some if isinstance(e, dict) and key in e]
        for some in array.column.only(list).values
        if len(some) > 1
    ]
    return id_rank(key) == 0 and sum(map(len, lists)) >= 6 and all(len(set(ids)) == len(ids) for ids in lists)


def _qualified(name: str, field: Field) -> str:
    return as_identifier(f"{field.group}_{field.shape.step if name == field.group else name}")


def _is_kin(field: Field, table: Table) -> bool:
    """As `forest_items` is to `items`."""
    first = table.fields[0]
    is_alike = first.shape.step == field.shape.step and first.is_text and field.is_text and field.is_top_level
    ends_alike = nouns(field.group)[-1:] == nouns(table.name) != []
    if field.tags or first.tags:
        ends_alike = not set(field.tags).isdisjoint(first.tags)
    return is_alike and ends_alike and table.family is table and first.is_top_level and first.group != field.group
