"""Finds where in the files the entries that inherit stand, so that the loader can finish them before it reads them.

It follows `engine/loading/inheritance.py`. A contract in which the loader would find other entries than that does
is refused, since its classes would be given unfinished values.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, NoReturn, TypeGuard

from validator.engine.contract.contract import Contract
from validator.engine.files import globs
from validator.engine.model.errors import ToolError
from validator.engine.model.wording import code, listed
from validator.features.csharp.links import Linker, has_outside_ids
from validator.features.csharp.model import (
    DataFile,
    Definition,
    Each,
    Either,
    Identifier,
    KeyLinks,
    Lineage,
    ListOf,
    MapOf,
    Nullable,
    RecordField,
    RecordType,
    Remark,
    Tagged,
    Turn,
    Type,
    definitions_under,
    identifier_in,
    parts_of,
    unnamed_types_in,
)

_MOST_PLACES = 1000  # each is a statement in the loader; only schemas that share their parts in many ways have more


class _Route(NamedTuple):
    """The way to some values."""

    file: DataFile
    turns: tuple[Turn, ...] = ()
    named_in: tuple[str, ...] = ()  # the tables of which the last key, or the file's path, is an id
    through: tuple[Definition, ...] = ()

    def then(self, turn: Turn, named_in: tuple[str, ...] = ()) -> "_Route":
        return self._replace(turns=(*self.turns, turn), named_in=named_in)


def lineages_of(contract: Contract, links: Linker, files: list[DataFile]) -> list[Lineage]:
    """Tables whose ids would be wrong because of them are left out of `links`."""
    finder = _Finder(contract, links, [file.type for file in files])
    for name in sorted(finder.inheriting & links.incomplete.keys()):
        cause = links.incomplete[name]
        _refuse(name, cause.places[0], cause.text)
    for file in files:
        finder.visit_file(file)
    return finder.found


def remarks_on(lineages: list[Lineage]) -> Iterator[Remark]:
    if tables := _tables_of([lineage for lineage in lineages if lineage.is_combined]):
        yield Remark(f"the `@combine` of {tables} is Python, so the game must give the loader one that does the same")
    if tables := _tables_of([lineage for lineage in lineages if lineage.may_lack_parent]):
        yield Remark(
            f"in {tables}, a parent that is not in the data passes nothing on: its child has only its own keys, and "
            "fails to load if they do not fit its class"
        )
    if tables := _tables_of([one for one in lineages if one.table.abstract_key and not _can_be_omitted(one)]):
        yield Remark(
            f"an abstract entry of {tables} cannot be left out where it is a named file or under a declared key, so "
            "there it fails to load if it lacks a required key"
        )


def _tables_of(lineages: list[Lineage]) -> str | None:
    return listed(list(dict.fromkeys(code(lineage.table.name) for lineage in lineages))) if lineages else None


def _can_be_omitted(lineage: Lineage) -> bool:
    moves = [turn for turn in lineage.turns if not isinstance(turn, Tagged)]
    return isinstance(moves[-1], Each) if moves else globs.is_glob(lineage.pattern)


def _refuse(table: str, where: str, why: str) -> NoReturn:
    raise ToolError(f"{where}: the loader could not apply the `inherit` or `abstract` of {code(table)}, because {why}")


class _Finder:
    def __init__(self, contract: Contract, links: Linker, roots: list[Type]) -> None:
        self._contract = contract
        self._links = links
        self.inheriting = {name for name, table in contract.tables.items() if table.has_ancestry}
        self.found: list[Lineage] = []
        self._leading = self._definitions_with_entries(roots)

    def _definitions_with_entries(self, roots: list[Type]) -> set[Definition]:
        """Those that have an id of an inheriting table at any depth."""
        users: dict[Definition, list[Definition]] = {}
        pending = []
        for definition in definitions_under(roots):
            for part in (inner for outer in parts_of(definition) for inner in unnamed_types_in(outer)):
                if isinstance(part, Definition):
                    users.setdefault(part, []).append(definition)
                elif self._inheriting_table_of(part):
                    pending.append(definition)
        leading = set()
        while pending:
            if (definition := pending.pop()) not in leading:
                leading.add(definition)
                pending += users.get(definition, ())
        return leading

    def _inheriting_table_of(self, type: Type) -> str | None:
        identifier = identifier_in(type)
        return next((name for name in identifier.tables if name in self.inheriting), None) if identifier else None

    def _has_entries(self, type: Type) -> bool:
        return any(part in self._leading or self._inheriting_table_of(part) for part in unnamed_types_in(type))

    def _refuse_at(self, type: Type, route: _Route, why: str) -> NoReturn:
        _refuse(min(_tables_under([type]) & self.inheriting), route.file.pattern, why)

    def visit_file(self, file: DataFile) -> None:
        templates = {name: path.glob for name in file.entry_of if (path := self._contract.tables[name].path)}
        inheriting = [name for name in file.entry_of if name in self.inheriting]
        for name in inheriting:
            together = tuple(other for other, glob in templates.items() if globs.can_overlap(glob, templates[name]))
            self._add(name, _Route(file, named_in=together), _forms_of(file.type), id=None)
        if not inheriting:
            self._visit(file.type, _Route(file, named_in=file.entry_of))

    def _visit(self, type: Type, route: _Route) -> None:
        if not self._has_entries(type):
            return
        if isinstance(type, Definition):
            if type in route.through:
                self._refuse_at(type, route, "its entries may stand at any depth; keep them at a fixed one")
            route = route._replace(through=(*route.through, type))
        match type:
            case Nullable() | Either():
                for part in parts_of(type):
                    self._visit(part, route)
            case ListOf():
                self._visit(type.element, route.then(Each.ELEMENT))
            case MapOf():
                inside = route.then(Each.VALUE, named_in=type.key.tables if isinstance(type.key, Identifier) else ())
                if table := self._inheriting_table_of(type.key):
                    self._add(table, inside, _forms_of(type.value), id=None)
                else:
                    self._visit(type.value, inside)
            case RecordType(is_tuple=False):
                self._visit_record(type, route)
            case _:
                self._refuse_at(
                    type, route, "some of its entries are bare ids or in a tuple; make them a list of objects"
                )

    def _visit_record(self, record: RecordType, route: _Route) -> None:
        if own := self._id_field(record):
            self._add_by_field(own, route, [record, *record.variants])
            return
        self._visit_members(record, route)
        by_id: dict[tuple[str, str], list[RecordType]] = {}
        for variant in record.variants:
            if own := self._id_field(variant):
                by_id.setdefault(own, []).append(variant)
            elif self._has_entries(variant):
                self._visit_members(variant, self._to_variants([variant], record, route, may_inherit_tag=False))
        with_ids = [variant for variant in record.variants if any(field.links.is_id for field in variant.fields)]
        for own, variants in by_id.items():
            # Where no other variant has an id, one that lacks the tag can only be of this table.
            may_inherit_tag = len(variants) == len(with_ids) and record.variants[-1].selector is not None
            self._add_by_field(own, self._to_variants(variants, record, route, may_inherit_tag), [record, *variants])

    def _visit_members(self, record: RecordType, route: _Route) -> None:
        for field in record.fields:
            self._visit(field.type, route.then(str(field.key)))
        if record.rest and self._has_entries(record.rest):
            why = "some of its entries are under the further keys of an object; give them a map of their own"
            self._refuse_at(record.rest, route, why)

    def _to_variants(
        self, variants: list[RecordType], base: RecordType, route: _Route, may_inherit_tag: bool
    ) -> _Route:
        if len(variants) == len(base.variants):
            return route
        first = base.variants[0].selector
        if first is None or not first.values:
            why = "only some branches have its entries, and no key tells which; let one with a `const` choose"
            self._refuse_at(variants[0], route, why)
        is_negated = may_inherit_tag or any(variant.selector is None for variant in variants)
        chosen = [variant for variant in base.variants if variant not in variants] if is_negated else variants
        tags = tuple(tag for variant in chosen if variant.selector for tag in variant.selector.values)
        return route.then(Tagged(key=first.key, tags=tags, is_negated=is_negated), route.named_in)

    def _id_field(self, record: RecordType) -> tuple[str, str] | None:
        """Its table and its key."""
        tables = ((self._inheriting_table_of(field.type), str(field.key)) for field in record.fields)
        return next(((table, key) for table, key in tables if table), None)

    def _add_by_field(self, own: tuple[str, str], route: _Route, records: list[RecordType]) -> None:
        table, key = own
        ids = [field for record in records for field in record.fields if field.key == key]
        if len({field.default_id for field in ids}) > 1:
            _refuse(table, route.file.pattern, "the `default` of its id differs between variants")
        self._add(table, route, records, id=ids[0])

    def _add(self, name: str, route: _Route, forms: Sequence[Type], id: RecordField | None) -> None:
        """`forms` is all that an entry may be, with a record's variants beside it."""
        table, fields = self._contract.tables[name], _fields_of(forms)
        self._leave_out_others(name, route, forms, id)
        if len(self.found) >= _MOST_PLACES:
            _refuse(name, route.file.pattern, f"its entries may stand in more than {_MOST_PLACES:,} places")
        parent_links = [field.links for field in fields if field.key == table.parent_key] or [KeyLinks()]
        named = [name, *(other for links in parent_links for other in links.tables_named)] if table.parent_key else []
        alias_keys = [str(field.key) for field in fields if field.links.has_aliases]
        id_keys = [str(field.key) for field in fields if field.links.is_id]
        own_keys = [*id_keys, *alias_keys, *filter(None, (table.parent_key, table.abstract_key))]
        has_further_ids = any(t not in self.inheriting or has_outside_ids(self._contract.tables[t]) for t in named)
        lineage = Lineage(
            table=table,
            pattern=route.file.pattern,
            turns=route.turns,
            id_key=str(id.key) if id else None,
            default_id=id.default_id if id else None,
            own_keys=tuple(dict.fromkeys(own_keys)),
            alias_keys=tuple(dict.fromkeys(alias_keys)),
            parent_tables=tuple(dict.fromkeys(other for other in named if other in self.inheriting)),
            no_parents=tuple(value for links in parent_links for value in links.no_targets),
            may_lack_parent=has_further_ids or any(links.is_open for links in parent_links),
            is_combined=table.parent_key is not None and name in self._contract.combiners,
        )
        self.found.append(lineage)

    def _leave_out_others(self, name: str, route: _Route, forms: Sequence[Type], id: RecordField | None) -> None:
        """The validator counts the ids in an abstract entry, and an inherited one only once. The loader would not."""
        fields = [field for field in _fields_of(forms) if not (id and field.key == id.key)]
        contents = [field.type for field in fields if not identifier_in(field.type)]
        contents += filter(None, (form.rest if _is_object(form) else form for form in forms))
        inside = _tables_under(contents, but_aliases_in=name)
        # The further ids of the entry itself, which are never inherited.
        beside = _tables_under([field.type for field in fields if identifier_in(field.type)], but_aliases_in=name)
        if id:
            beside |= {*route.named_in, *(_tables_under([id.type]) - {name})}
        else:
            beside |= set(route.named_in) - {name}
        if (inside | beside) & self.inheriting:
            why = "one of its entries may hold, or also be, another that inherits; refer to that one by its id"
            _refuse(name, route.file.pattern, why)
        for other in sorted(inside | beside if self._contract.tables[name].abstract_key else inside):
            why = f"its ids are in entries of {code(name)}, which inherit or are abstract"
            self._links.leave_out(other, why, route.file.pattern)


def _forms_of(type: Type) -> list[Type]:
    if isinstance(type, Nullable | Either):
        return [form for part in parts_of(type) for form in _forms_of(part)]
    return [type, *type.variants] if isinstance(type, RecordType) else [type]


def _is_object(type: Type) -> TypeGuard[RecordType]:
    return isinstance(type, RecordType) and not type.is_tuple


def _fields_of(forms: Sequence[Type]) -> list[RecordField]:
    return [field for form in forms if _is_object(form) for field in form.fields]


def _tables_under(types: list[Type], but_aliases_in: str | None = None) -> set[str]:
    """Those with an id or an alias in these types, at any depth."""
    parts = [*types, *(part for definition in definitions_under(types) for part in parts_of(definition))]
    identifiers = [inner for part in parts for inner in unnamed_types_in(part) if isinstance(inner, Identifier)]
    aliased = {name for identifier in identifiers for name in identifier.alias_in if name != but_aliases_in}
    return aliased.union(*(identifier.tables for identifier in identifiers))
