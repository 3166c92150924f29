"""Turns what the data has gained into edits of the schemas that are there."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.data import naming
from validator.engine.data.column import Column
from validator.engine.data.value import Value
from validator.engine.files.folder import name_within
from validator.engine.model.edits import Edit, Insert
from validator.engine.model.values import Json, Steps, steps_to
from validator.engine.model.wording import as_json, code, show
from validator.engine.schema.drafts import DEFAULT_DRAFT
from validator.engine.schema.node import Node
from validator.engine.schema.union import Union
from validator.features.init.describing import Describer, Hints
from validator.features.init.files.grouping import Group
from validator.features.init.gaps import Gap, Lack
from validator.features.init.shapes.places import Place, Record, Role
from validator.features.init.updating.near_misses import why_key_is_near_miss, why_value_is_near_miss
from validator.features.init.words import stem
from validator.features.init.writing.schemas import Schema, SchemaWriter

_NEWER_KEYWORDS = ("prefixItems", "$ref", "if", "const", "propertyNames")  # which not every draft has


class Addition(NamedTuple):
    gap: Gap
    node: Node  # the one that gains it
    at: Value  # its first use
    place: Place | None = None  # the new values, if they need a schema of their own
    group: Group | None = None  # if they may define a table

    @property
    def what(self) -> str:
        return f"the key {code(self.gap.what)}" if self.gap.lack is Lack.KEY else f"the value {show(self.gap.what)}"


class Refusal(NamedTuple):
    addition: Addition
    reason: str


def sort_out(gaps: Mapping[Gap, list[Value]], folder: str, hints: Hints) -> tuple[list[Addition], list[Refusal]]:
    """A type that differs and a key that is missing are never adopted: the contract is right about those, or a person
    must say that it is not."""
    additions, refusals = [], []
    adopted: dict[Node, list[Json]] = {}
    # The commonest goes first, so that a new key is adopted and its misspelling is not.
    for gap, values in sorted(gaps.items(), key=lambda pair: -len(pair[1])):
        if gap.lack in (Lack.KEY, Lack.TAG) or (gap.lack is Lack.WORD and "enum" in gap.node.keywords):
            addition = _addition(gap, values, hints)
            others = adopted.setdefault(gap.node, [])
            if reason := _why_refused(addition, values, others, folder):
                refusals.append(Refusal(addition, reason))
            else:
                additions.append(addition)
                others.append(gap.what)
    return additions, refusals


def _why_refused(addition: Addition, values: list[Value], adopted: list[Json], folder: str) -> str | None:
    gap = addition.gap
    if name_within(os.path.realpath(folder), os.path.realpath(addition.node.address.path)) is None:
        return "its schema is outside the contract's folder"
    if gap.lack is Lack.KEY:
        known = [*values[0].shape.declared_keys, *adopted]
        return why_key_is_near_miss(gap.what, known, [record.value for record in values])
    allowed = gap.union.all_tags.values() if gap.union else gap.node.allowed or ()
    return why_value_is_near_miss(gap.what, [*allowed, *adopted])


def _addition(gap: Gap, values: list[Value], hints: Hints) -> Addition:
    documents = list(dict.fromkeys(value.document for value in values))
    group = Group(stem(stem(gap.node.address.path)), documents)
    column = Column([value.value for value in values], values.__getitem__)
    if gap.lack is Lack.KEY:
        place = Place(group.name, column.field(gap.what), Role.FIELD, holder=None, key=gap.what)
        return Addition(gap, gap.node, values[0][gap.what], Describer(hints, group).describe(place))
    if gap.union is None or gap.union.tag is None:
        return Addition(gap, gap.node, values[0])
    key = gap.union.tag
    if tags := _tags_of_fitting_branch(gap.union, key, column.values):
        return Addition(gap._replace(lack=Lack.WORD), tags, values[0][key])
    place = Place(group.name, column, Role.FILE, holder=None)
    record = Record(place, column, key, [gap.what])
    place.records = [Describer(hints, group).fill(record)]
    record.fields[key].keywords = {"const": gap.what}
    if _chooses_tables(gap.union):
        record.table_reason = f"{code(key)} chooses the table"
        return Addition(gap, gap.node, values[0][key], place, group._replace(table_key=key))
    return Addition(gap, gap.node, values[0][key], place)


def table_key_of(contract: Contract) -> str | None:
    """The tag by which the contract chooses the table of a file's records, if it has one."""
    for kind in contract.files:
        elements = [inner for node in kind.schema.possible if node.items for inner in node.items.possible]
        for alternatives in (found for node in (*kind.schema.possible, *elements) for found in node.alternatives):
            if _chooses_tables(union := contract.schemas.shapes.union(alternatives)):
                return union.tag
    return None


def _chooses_tables(union: Union) -> bool:
    fields = (field for branch in union.branches for field in _fields_of(branch).values())
    return (
        len({node.keywords[naming.ID] for field in fields for node in field.possible if naming.ID in node.keywords}) > 1
    )


def _fields_of(branch: Node) -> dict[str, Node]:
    return {key: field for node in branch.unconditional for key, field in node.properties.items()}


def _tags_of_fitting_branch(union: Union, key: str, records: list[dict[str, Json]]) -> Node | None:
    """The `enum` of a branch that is for several tags already, and that would take these records under one of them."""
    for branch in union.branches:
        tags = _fields_of(branch).get(key)
        is_for_several = tags is not None and len(tags.keywords.get("enum", ())) > 1
        if (
            tags
            and is_for_several
            and all(branch.accepts(record | {key: tags.keywords["enum"][0]}) for record in records)
        ):
            return tags
    return None


def edits_for(additions: list[Addition], schema: Json) -> list[Edit]:
    """For additions to one file, whose content is `schema`."""
    writer = SchemaWriter(taken=tuple(schema.get("$defs", ())))
    members: dict[Steps, Schema] = {}
    edits: list[Edit] = []
    for addition in additions:
        gap, node = addition.gap, addition.node
        steps = steps_to(schema, node.address.pointer)
        if addition.place is None:
            edits.append(Insert((*steps, "enum", len(node.keywords["enum"])), gap.what))
        elif gap.union:
            branch = _in_draft(node, addition.place, writer, lambda own, place: own.branch(place.records[0]))
            edits.append(Insert((*steps, gap.union.keyword, len(gap.union.branches)), branch))
        else:
            members.setdefault((*steps, "properties"), {})[gap.what] = _in_draft(
                node, addition.place, writer, SchemaWriter.schema_of
            )
    if writer.definitions:
        members[("$defs",)] = writer.definitions
    return [*edits, *(edit for steps, some in members.items() for edit in _insert_members(schema, steps, some))]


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


def _insert_members(schema: Json, steps: Steps, members: Schema) -> Iterator[Edit]:
    holder = schema
    for step in steps[:-1]:
        holder = holder[step]
    if steps[-1] in holder:
        yield from (Insert((*steps, key), member) for key, member in members.items())
    else:
        yield Insert(steps, members)
