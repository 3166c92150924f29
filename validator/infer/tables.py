"""Finds the id tables in inferred shapes, and the fields that refer to them."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from validator.infer.groups import unused_name
from validator.infer.shapes import Shape
from validator.infer.words import as_identifier, id_rank, is_id_key, look_like_ids, nouns
from validator.model.similar import Names
from validator.model.values import Id
from validator.validate.columns import Column
from validator.validate.tables import id_of

_NO_TARGET = ("", "none", "None", "NONE", "null", "-", "*", "any", 0, -1)


class Field:
    """The text or integers at one place in one group of files."""

    def __init__(self, group: str, shape: Shape) -> None:
        self.group = group
        self.shape = shape
        self.column: Column = shape.column.only(str if str in shape.column.types else int)
        is_numbered = self.column.holds_keys and all(type(id_of(key, True)) is int for key in self.column.values)
        self.uses: Counter[Id] = Counter(map(int, self.column.values) if is_numbered else self.column.values)
        self.is_text = str in shape.column.types and not is_numbered

    @property
    def place(self) -> str:
        steps = "".join(step if step in ("[]", "{}") else f".{step}" for step in self.shape.steps)
        return f"{self.group}: {steps.removeprefix('.')}"

    @cached_property
    def nouns(self) -> list[str]:
        """What its name says it holds. For a bare `id`, that is the name of what it is in."""
        own = nouns(self.shape.nearest_key)
        return own or (nouns(self.shape.parent.nearest_key) if self.shape.parent else [])

    @property
    def collection(self) -> Shape | None:
        """For a record's field or a map's keys: the list or map of entries. None if each file is an entry."""
        assert self.shape.parent
        return self.shape.parent if self.column.holds_keys else self.shape.parent.parent

    @property
    def is_top_level(self) -> bool:
        return self.collection is None or all(step not in ("[]", "{}") for step in self.collection.steps)

    @cached_property
    def by_file(self) -> dict[str, list[Id]]:
        files: dict[str, list[Id]] = {}
        for place in self.column.places():
            files.setdefault(place.file, []).append(place.value if self.is_text else int(place.value))
        return files


class Table:
    def __init__(self, name: str, field: Field, is_local: bool) -> None:
        self.name = name
        self.fields = [field]
        self.ids = set(field.uses)
        self.is_local = is_local
        self.noun = next(reversed(nouns(name)), name)
        self.family = self  # the table that this would be part of, if they shared no id
        self.is_used = False

    @cached_property
    def names(self) -> Names:
        return Names(map(str, self.ids))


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
            if shape.parent and shape.column.types & {str, int} and not shape.column.types & {float, bool}
        ]
        ranks = {field: rank for field in fields if (rank := _rank_as_id(field)) is not None}
        # The largest and plainest go first, so that a side table finds the table that it extends.
        for field in sorted(
            ranks, key=lambda f: (not f.is_top_level, not f.is_text, ranks[f] == 1, -len(f.uses), -_width(f))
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
        is_local = len(field.uses) < (0.95 if field.is_top_level else 1) * field.uses.total()
        if is_local and (len(field.by_file) < 2 or any(len(set(ids)) < len(ids) for ids in field.by_file.values())):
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
        return as_identifier(key if is_telling else field.group)

    def _extends_a_table(self, field: Field) -> bool:
        """A number that is unique in a side table is no id of its own."""
        record = field.shape.parent
        siblings = [Field(field.group, shape) for shape in record.fields.values()] if record else []
        named = (other for other in siblings if other.is_text and _rank_as_id(other) is not None)
        defining = {defined.shape for table in self.tables for defined in table.fields}
        return any(other.shape not in defining and self._as_reference(other, is_own_key=True) for other in named)

    def _as_reference(self, field: Field, is_own_key: bool = False) -> Reference | None:
        """`is_own_key`: the field could as well be its record's id, so it takes more to call it a reference."""
        values = [id for id in field.uses if id not in _NO_TARGET or (id in self._homes and type(id) is str)]
        hits: dict[Table, set[Id]] = {}
        for id in values:
            for table in self._homes.get(id, ()):
                if not table.is_local or table.fields[0].group == field.group:
                    hits.setdefault(table, set()).add(id)
        choose = _text_targets if field.is_text else _integer_targets
        tables = choose(field, values, hits, is_own_key) if hits else []
        if not tables:
            return None
        missing = [id for id in values if not any(id in hits[table] for table in tables)]
        if tables[0].is_local and not _resolves_in_each_file(field, tables[0]):
            return None
        return Reference(field, tables, len(values) - len(missing), missing)

    def _mark(self, candidates: Iterable[Field]) -> None:
        for table in self.tables:
            for field in table.fields:
                field.shape.keywords["x-id"] = table.name
        for field, tables, _, _ in self.references:
            names = [table.name for table in tables]
            field.shape.keywords["x-ref"] = names if len(names) > 1 else names[0]
            if nones := [id for id in _NO_TARGET if id in field.uses and not any(id in t.ids for t in tables)]:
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
    is_entry = record.step in ("[]", "{}") or (record.parent is None and len(record.column.values) > 1)
    rank = id_rank(shape.step) if shape.is_field and is_entry and shape.step in record.required else None
    if rank == 1 and shape.step != _main_key(record):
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
    return field.column.holds_keys or field.shape.step == _main_key(record)


def _main_key(record: Shape) -> str:
    ranked = {key: rank for key in record.required if (rank := id_rank(key)) is not None}
    return min(ranked, key=ranked.__getitem__, default="")


def _tells_elements_apart(field: Field, array: Shape) -> bool:
    key = field.shape.step
    if "x-ref" in field.shape.keywords and not field.is_top_level:
        return False
    lists = [[e[key] for e in some if isinstance(e, dict)] for some in array.column.only(list).values if len(some) > 1]
    return id_rank(key) == 0 and sum(map(len, lists)) >= 6 and all(len(set(ids)) == len(ids) for ids in lists)


def _qualified(name: str, field: Field) -> str:
    return as_identifier(f"{field.group}_{field.shape.step if name == field.group else name}")


def _is_kin(field: Field, table: Table) -> bool:
    """As `forest_items` is to `items`."""
    first = table.fields[0]
    is_alike = first.shape.step == field.shape.step and first.is_text and field.is_text and field.is_top_level
    ends_alike = nouns(field.group)[-1:] == nouns(table.name) != []
    return is_alike and ends_alike and table.family is table and first.is_top_level and first.group != field.group


def _is_named_after(field: Field, table: Table) -> bool:
    own_key = table.fields[0].shape.step
    return table.family.noun in field.nouns or (len(nouns(own_key)) > 0 and nouns(own_key) == field.nouns)


def _text_targets(field: Field, values: list[Id], hits: dict[Table, set[Id]], is_own_key: bool) -> list[Table]:
    best = max(hits, key=lambda table: (len(hits[table]), _is_named_after(field, table), len(table.ids)))
    tables, found = [best], set(hits[best])
    for table in sorted(hits, key=lambda table: -len(hits[table])):
        is_side_table = id_rank(table.fields[0].shape.step) == 1 and id_rank(best.fields[0].shape.step) == 0
        is_related = table.family is best.family or (_is_named_after(field, table) and not is_side_table)
        more = hits[table] - found
        is_substantial = (
            not is_own_key and _are_distinctive(more) and (len(more) > 1 or _prefix(more) == _prefix(found))
        )
        if more and not table.is_local and not best.is_local and (is_related or is_substantial):
            tables.append(table)
            found |= more
    is_named = _is_named_after(field, best)
    if is_own_key and not (is_named and id_rank(field.shape.step) == 1):
        return tables if len(found) >= max(0.9 * len(values), 3) else []
    # A value that is one letter from an id speaks for a reference, not against it.
    missing = [str(id) for id in values if id not in found]
    slips = sum(bool(best.names.closest(id)) for id in missing) if len(missing) <= min(len(found), 50) else 0
    share = (len(found) + min(slips, max(len(values) // 4, 1))) / len(values)
    says_id = is_named or is_id_key(field.shape.nearest_key)
    if len(found) < 3 and not (says_id or _are_distinctive(found) or (len(found) == 2 == len(values) - slips)):
        return []
    is_no_chance = (says_id and len(found) > 1) or sum(_are_distinctive({id}) for id in found) >= 5
    has_wildcards = any("*" in id for id in missing)
    return tables if share >= (0.6 if is_no_chance else 0.75) and not has_wildcards else []


def _prefix(ids: set[Id]) -> str:
    """The commonest first word, such as `loc` in `loc_harbour`."""
    return max(Counter(str(id).partition("_")[0] for id in ids).items(), key=lambda pair: pair[::-1], default=("",))[0]


def _are_distinctive(ids: set[Id]) -> bool:
    """Too particular to be in a table by chance, unlike `food` or `north`."""
    return all(len(str(id)) >= 6 and not str(id).isalpha() for id in ids)


def _integer_targets(field: Field, values: list[Id], hits: dict[Table, set[Id]], is_own_key: bool) -> list[Table]:
    """Any small number is in a table numbered from 1, so being in it proves little."""
    fitting = [table for table in hits if len(hits[table]) >= 0.9 * len(values) or len(values) - len(hits[table]) <= 1]
    key = field.shape.nearest_key
    is_bare_id = field.shape.is_field and id_rank(key) == 0
    if is_own_key and is_bare_id and field.is_top_level:
        return []
    named = [table for table in fitting if field.nouns[-1:] == [table.noun] and len(hits[table]) * 2 > len(values)]
    if named or (field.shape.is_field and not is_id_key(key)):
        return named[:1]
    # With no name to go by: many values, which reach nearly to the end of exactly one table.
    top = max(map(int, values))
    spanned = [table for table in fitting if 0.85 * max(map(int, table.ids)) <= top and len(hits[table]) >= 30]
    exact = [table for table in spanned if len(hits[table]) >= 0.99 * len(values)]
    is_sparse = [table for table in fitting if len(hits[table]) >= 3 and min(map(int, table.ids)) >= 100]
    return exact if len(exact) == 1 else is_sparse if len(is_sparse) == 1 and not is_own_key else []


def _resolves_in_each_file(field: Field, table: Table) -> bool:
    defined = table.fields[0].by_file
    found = sum(len(set(ids).intersection(defined.get(file, ()))) for file, ids in field.by_file.items())
    return found >= 0.9 * sum(len(set(ids).difference(_NO_TARGET)) for ids in field.by_file.values())
