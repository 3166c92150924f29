"""Learns schemas, tables and references for what is new, in the way that `init` does."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from validator.engine.contract.contract import Contract
from validator.engine.data import naming
from validator.engine.data.column import Column
from validator.engine.data.document import Document
from validator.engine.data.value import Value
from validator.engine.model.wording import as_json, code
from validator.engine.schema.drafts import DEFAULT_DRAFT
from validator.engine.schema.node import Node
from validator.engine.schema.union import Union
from validator.features.init.analysis import describe, find_routes, schemas_of
from validator.features.init.describing import Describer, Hints
from validator.features.init.evidence import link_lines, table_lines
from validator.features.init.files.globs import ANYWHERE
from validator.features.init.files.grouping import Group, group_files
from validator.features.init.files.inventory import InitRequest, take_inventory
from validator.features.init.files.reading import LenientParser
from validator.features.init.files.survey import Survey
from validator.features.init.gaps import Gap
from validator.features.init.links.assets import Assets
from validator.features.init.links.linking import Links, Surroundings, link
from validator.features.init.links.tables import Catalog, LearntTable
from validator.features.init.shapes.places import Place, Record, Role
from validator.features.init.updating.state import NEW_REFERENCES, NEW_TABLES, UpdateState
from validator.features.init.words import NamePool, stem
from validator.features.init.writing.schemas import Schema, SchemaWriter
from validator.features.init.writing.settings import settings_of

_NEWER_KEYWORDS = ("prefixItems", "$ref", "if", "const", "propertyNames", "dependentRequired")  # not in every draft


class Learner:
    def __init__(self, request: InitRequest, state: UpdateState) -> None:
        contract = state.contract
        self._state = state
        self._table_key = request.table_key
        self._is_strict = request.is_strict or not state.is_open
        # What a pattern other than the last leaves unchecked, such as a mod that is not loaded, is not to be learnt.
        set_aside = [k.pattern for k in contract.files if k.is_only_for_syntax and not k.pattern.startswith(ANYWHERE)]
        unwanted = (*request.excluded, *contract.not_data, *contract.outside_files, *set_aside)
        request = request._replace(is_strict=self._is_strict, excluded=unwanted, may_find_mods=False, updated=contract)
        self.inventory = take_inventory(request, LenientParser())

    @cached_property
    def _around(self) -> Surroundings:
        survey = Survey(document.data for document in self.inventory.documents)
        return Surroundings(survey, Assets(self.inventory.assets), {}, self.inventory.absent_base, with_parents=False)

    def groups_of(self, documents: list[Document]) -> list[Group]:
        table_key = self._table_key or _table_key_of(self._state.contract)
        return group_files(documents, self._around.survey, table_key, NamePool())

    def add_files(self, groups: list[Group], others: Mapping[str, str]) -> dict[str, str]:
        """Adds a schema for each group. Returns patterns for them and for `others`, which are files with schemas."""
        routes = find_routes(groups, others, self._around.survey.texts, self._is_strict)
        paths = {name: path for name, path in routes.paths.items() if not any(map(path.id_of, others))}
        around = self._around._replace(paths=paths)
        roots = describe(groups, around, Hints(self._table_key, is_strict=self._is_strict), self._tables())
        self._take(link(roots, around, self._tables()))
        for name, schema in schemas_of(roots).items():
            self._state.edited.add_schema(name, schema)
        return routes.files

    def add_schemas(self, gaps: Mapping[Gap, list[Value]]) -> None:
        """For each new key a property, and for each new tag a branch. The values are the records that have it."""
        hints = Hints(are_ids=Catalog(self._tables()).are_ids, is_strict=self._is_strict)
        places, groups = {}, {}
        for gap, records in gaps.items():
            documents = list(dict.fromkeys(record.document for record in records))
            group = Group(stem(stem(gap.node.address.path)), documents)
            places[gap] = _described(gap, Column([one.value for one in records], records.__getitem__), hints, group)
            if gap.union and _chooses_tables(gap.union):
                groups[places[gap]] = group._replace(table_key=gap.union.tag)
        loose = [place for place in places.values() if place not in groups]
        self._take(link(groups, self._around, self._tables(seen_from={gap.node for gap in gaps}), loose))
        for gap, place in places.items():
            self._write(gap, place)

    def _write(self, gap: Gap, place: Place) -> None:
        schema, whole = self._state.edited.schema(gap.node), self._state.edited.schema(gap.node, is_whole_file=True)
        writer = SchemaWriter(taken=tuple(whole.get("$defs", ())))
        if gap.union:
            branch = _in_draft(gap.node, place, writer, lambda own, place: own.branch(place.records[0]))
            (schema if gap.node.alternatives else schema["then"])[gap.union.keyword].append(branch)
        else:
            schema.setdefault("properties", {})[gap.what] = _in_draft(gap.node, place, writer, SchemaWriter.schema_of)
        if writer.definitions:
            whole.setdefault("$defs", {}).update(writer.definitions)

    def _take(self, links: Links) -> None:
        edited = self._state.edited
        for table in (table for table in links.tables if not table.is_declared):
            if settings := settings_of(table):
                edited.table(table.name).update(settings)
            if table.is_local:
                edited.settings.setdefault("local-tables", []).insert(0, table.name)
        self._state.lines[NEW_TABLES] += table_lines(links)
        self._state.lines[NEW_REFERENCES] += link_lines(links)

    def _tables(self, seen_from: Iterable[Node] = ()) -> list[LearntTable]:
        """A local table offers no ids, and nor does one that a stage which uses these nodes cannot see."""
        contract, index = self._state.contract, self._state.validation.index
        above = contract.schemas.reach.leading_to(seen_from)
        users = {kind.stage for kind in contract.files if kind.schema in above}
        tables = []
        for name, settings in contract.tables.items():
            definers = contract.files.defining(name)
            is_seen = not definers or all(any(stage.sees(kind.stage) for kind in definers) for stage in users)
            table = LearntTable(name, index.nameable(name, "") if is_seen and not settings.is_local else [], reason="")
            table.is_declared, table.path, table.has_texts = True, settings.path, settings.has_texts
            tables.append(table)
        return tables


def _described(gap: Gap, records: Column, hints: Hints, group: Group) -> Place:
    key = gap.union.tag if gap.union else None
    if key is None:
        place = Place(group.name, records.field(gap.what), Role.FIELD, holder=None, key=gap.what)
        place.is_strict = hints.is_strict
        return Describer(hints, group).describe(place)
    place = Place(group.name, records, Role.FILE, holder=None)
    place.is_strict = hints.is_strict or bool(gap.node.alternatives)
    record = Describer(hints, group).fill(Record(place, records, key, [gap.what]))
    record.fields[key].keywords = {"const": gap.what}
    if gap.union and _chooses_tables(gap.union):
        record.table_reason = f"{code(key)} chooses the table"
    place.records = [record]
    return place


def _in_draft(node: Node, place: Place, writer: SchemaWriter, write: Callable[[SchemaWriter, Place], Schema]) -> Schema:
    """A schema of an older draft gets only what that draft can say."""
    if node.address.draft == DEFAULT_DRAFT:
        return write(writer, place)
    schema = write(SchemaWriter(), place)
    if not any(as_json(keyword) in as_json(schema) for keyword in _NEWER_KEYWORDS):
        return schema
    if record := next((record for record in place.records if record.tags and place.role is Role.FILE), None):
        return {"required": [record.tag_key], "properties": {record.tag_key: {"enum": list(record.tags)}}}
    return {key: schema[key] for key in ("type",) if key in schema}


def _table_key_of(contract: Contract) -> str | None:
    """The tag by which the contract chooses the table of a file's records, if it has one."""
    for kind in contract.files:
        elements = [inner for node in kind.schema.possible if node.items for inner in node.items.possible]
        for alternatives in (found for node in (*kind.schema.possible, *elements) for found in node.alternatives):
            if _chooses_tables(union := contract.schemas.shapes.union(alternatives)):
                return union.tag
    return None


def _chooses_tables(union: Union) -> bool:
    fields = [field for branch in union.branches for node in branch.possible for field in node.properties.values()]
    tables = {node.keywords[naming.ID] for field in fields for node in field.possible if naming.ID in node.keywords}
    return len(tables) > 1
