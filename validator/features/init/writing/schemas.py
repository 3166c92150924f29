"""Writes a tree of places as a schema, laid out as a person would."""

from collections.abc import Iterator

from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import TYPE_NAMES, Id, Json
from validator.engine.model.wording import as_json, printable
from validator.engine.schema.drafts import DEFAULT_DRAFT, META_SCHEMAS
from validator.features.init.shapes.places import Case, Place, Record, Role
from validator.features.init.words import NamePool

Schema = dict[str, Json]

_WIDTH = 110
_HEAD = {"$schema": META_SCHEMAS[DEFAULT_DRAFT]}
_FOR_ANY_TYPE = ("description", "x-unique")
UNREADABLE_FILE = "unreadable.schema.json"
UNREADABLE = _HEAD | {
    "description": "This file did not parse, so its shape is unknown. Once it does, run `gamedata init --update`.",
    "not": {},
}


def file_schema(root: Place, is_one_or_many: bool = False) -> Schema:
    writer = SchemaWriter()
    schema = writer.schema_of(root)
    if is_one_or_many:
        entry = writer.define("entry", schema)
        schema = {"if": {"type": "array"}, "then": {"items": entry}, "else": entry}
    return _HEAD | schema | ({"$defs": writer.definitions} if writer.definitions else {})


class SchemaWriter:
    """For one file. A table that a tag chooses, and a record that holds its own kind, go under its `$defs`."""

    def __init__(self, taken: tuple[str, ...] = ()) -> None:
        self.definitions: dict[str, Schema] = {}
        self._names = NamePool(taken)
        self._pointers: dict[Record, Schema] = {}

    def define(self, name: str, schema: Schema) -> Schema:
        name = self._names.take(name.encode("ascii", "ignore").decode())
        self.definitions[name] = schema
        return {"$ref": f"#/$defs/{name}"}

    def schema_of(self, place: Place) -> Schema:
        types = _types_of(place)
        if types == ["null"]:
            return {}  # nothing shows what it is when it is set
        schema: Schema = {"type": types[0] if len(types) == 1 else types} if types else {}
        objects = self._objects(place)
        if objects.keys() & {"$ref", "oneOf"} and types != ["object"]:
            return self._either(schema | _keywords(place, types) | self._arrays(place), objects, types)
        return (objects if "$ref" in objects else schema | _keywords(place, types) | objects) | self._arrays(place)

    def _either(self, others: Schema, objects: Schema, types: list[str]) -> Schema:
        """A union or a definition allows only objects, so the place's other types need a branch of their own."""
        rest = [name for name in types if name != "object"]
        branches = objects.get("oneOf", [objects])
        return {"oneOf": [*branches, others | {"type": rest[0] if len(rest) == 1 else rest}]}

    def _objects(self, place: Place) -> Schema:
        if place.repeats and dict in place.column.types:
            return dict(self._pointers[place.repeats])
        if place.keys and place.members:
            return self._map(place, place.keys, place.members)
        if len(place.records) == 1 and not place.records[0].table_reason:
            return self.record(place.records[0])
        return {"oneOf": [self.branch(record) for record in place.records]} if place.records else {}

    def branch(self, record: Record) -> Schema:
        schema = {"type": "object"} | self.record(record)
        return self.define(_name_of(record), schema) if record.table_reason else schema

    def record(self, record: Record) -> Schema:
        schema: Schema = {"type": "object"} if record.is_recursive else {}
        if record.is_recursive:
            self._pointers[record] = self.define(record.name, schema)
        schema["additionalProperties"] = False
        if record.required:
            schema["required"] = record.required
        fields = record.fields.items()
        schema["properties"] = {key: self.schema_of(field) for key, field in fields if not key.startswith("//")}
        if any(key.startswith("//") for key in record.fields):
            schema["patternProperties"] = {"^//": {}}
        if conditions := [*_ids_with_exceptions(record), *_cases(record.cases)]:
            schema["allOf"] = conditions
        return dict(self._pointers[record]) if record.is_recursive else schema

    def _map(self, place: Place, keys: Place, members: Place) -> Schema:
        comments = sorted({key for value in place.column.only(dict).values for key in value if is_comment_key(key)})
        keys.exceptions = list(dict.fromkeys([*keys.exceptions, *comments]))
        names = _keywords(keys, ["string"])
        if not comments and all(key.removeprefix("-").isdecimal() and key.isascii() for key in keys.column.values):
            names = names | {"pattern": "^-?[0-9]+$"}
        schema: Schema = {"propertyNames": names} if names else {}
        if comments:
            schema["properties"] = {key: {} for key in comments}
        return schema | {"additionalProperties": self.schema_of(members)}

    def _arrays(self, place: Place) -> Schema:
        if place.positions:
            is_fixed = len(set(map(len, place.column.only(list).values))) == 1
            return {"prefixItems": list(map(self.schema_of, place.positions))} | ({"items": False} if is_fixed else {})
        if place.elements:
            return {"items": self.schema_of(place.elements)}
        if list in place.column.types and place.is_text and "x-ref" in place.keywords:
            return {"items": dict(place.keywords)}  # one id or a list, and every list is empty
        return {}


def _name_of(record: Record) -> str:
    tables = (field.keywords["x-id"] for field in record.fields.values() if "x-id" in field.keywords)
    return next(
        tables,
        record.name.lower() if isinstance(next(iter(record.tags), ""), str) else f"{record.tag_key}_{record.name}",
    )


def _types_of(place: Place) -> list[str]:
    types = [name for kind, name in TYPE_NAMES.items() if kind in place.column.types]
    return [name for name in types if name != "integer" or "number" not in types]


def _keywords(place: Place, types: list[str]) -> Schema:
    return {} if _has_repeated_ids(place) else _for_its_values(place, types, place.exceptions)


def _has_repeated_ids(place: Place) -> bool:
    return place.role is Role.FIELD and "x-id" in place.keywords and bool(place.exceptions)


def _ids_with_exceptions(record: Record) -> Iterator[Schema]:
    """The test is on the record, because mods and parents go by the record to tell whether it is an entry."""
    for key, field in record.fields.items():
        if _has_repeated_ids(field):
            yield {
                "description": "The data defines these ids more than once, so they are `known` and no entries.",
                "if": {"required": [key], "properties": {key: {"enum": field.exceptions}}},
                "else": {"properties": {key: _for_its_values(field, _types_of(field), exceptions=[])}},
            }


def _for_its_values(place: Place, types: list[str], exceptions: list[Id]) -> Schema:
    """Its keywords: under an `if`, where they are for only some of its values."""
    keywords = dict(place.keywords)
    if not keywords or not keywords.keys().isdisjoint(_FOR_ANY_TYPE):
        return keywords
    owner = place.owner
    is_tag = place.role is Role.FIELD and owner is not None and bool(owner.tags) and place.key == owner.tag_key
    if "enum" in keywords and types == ["string", "null"]:
        return {"enum": [*keywords["enum"], None]}
    test: Schema = {}
    if len([name for name in types if name != "null"]) > 1 and not is_tag:
        test["type"] = "string" if place.is_text else "integer"
    if exceptions:
        test["not"] = {"enum": [str(id) for id in exceptions] if place.role is Role.KEY else exceptions}
    return {"if": test, "then": keywords} if test else keywords


def _cases(cases: list[Case]) -> list[Schema]:
    """Values of a sibling that have the same effect share one `if`."""
    alike: dict[str, tuple[Case, list[Json]]] = {}
    for case in cases:
        _, values = alike.setdefault(as_json([case.sibling, case.field.key, case.field.keywords]), (case, []))
        values.append(case.value)
    return [
        {
            "if": {
                "required": [case.sibling],
                "properties": {case.sibling: {"enum": values} if len(values) > 1 else {"const": values[0]}},
            },
            "then": {"properties": {case.field.key: _case_keywords(case)}},
        }
        for case, values in alike.values()
    ]


def _case_keywords(case: Case) -> Schema:
    assert case.field.owner
    return _keywords(case.field, _types_of(case.field.owner.fields[case.field.key]))


def as_text(value: Json, indent: str = "", used: int = 0) -> str:
    """Whatever fits on a line stays on one, and a long list of words is wrapped."""
    if not isinstance(value, dict | list) or _least_length(value, _WIDTH - used) <= _WIDTH - used:
        flat = printable(as_json(value))
        if not isinstance(value, dict | list) or used + len(flat) <= _WIDTH:
            return flat
    inner = indent + "  "
    if isinstance(value, dict):
        leads = {key: f"{inner}{as_text(key)}: " for key in value}
        members = (lead + as_text(value[key], inner, len(lead)) for key, lead in leads.items())
        return "{\n" + ",\n".join(members) + f"\n{indent}}}"
    elements = [as_text(element, inner, len(inner)) for element in value]
    lines = (
        elements
        if any(isinstance(element, dict | list) for element in value)
        else wrapped(elements, _WIDTH - len(inner))
    )
    return "[\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}]"


def wrapped(elements: list[str], width: int) -> list[str]:
    """As few lines as hold them, with a comma between two on one line."""
    lines: list[str] = []
    for element in elements:
        if lines and len(lines[-1]) + len(element) + len(", ,") <= width:
            lines[-1] += f", {element}"
        else:
            lines.append(element)
    return lines


def _least_length(value: Json, most: int) -> int:
    """Counts no further than `most`, so that a deep schema is not written out once at each level."""
    length = 1
    for member in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        length += _least_length(member, most - length) + len(", ")
        if length > most:
            break
    return length
