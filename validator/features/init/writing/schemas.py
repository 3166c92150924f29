"""Writes a tree of places as a schema, laid out as a person would."""

from functools import lru_cache

from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import TYPE_NAMES, Id, Json, identity
from validator.engine.model.wording import as_json, printable
from validator.engine.schema.drafts import DEFAULT_DRAFT, META_SCHEMAS
from validator.features.init.shapes.places import Case, KeyRules, Place, Record, Role, WordList
from validator.features.init.shapes.presence import FEWEST_SIBLINGS
from validator.features.init.slips import lone_values
from validator.features.init.words import NamePool

Schema = dict[str, Json]

_WIDTH = 110
_TYPES_IN_JSON = 6
_HEAD = {"$schema": META_SCHEMAS[DEFAULT_DRAFT]}
_FOR_IDS = frozenset(("x-id", "x-ref", "x-index"))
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
    """For one file. Under its `$defs` go the tables that a tag chooses, records that hold their own kind, and the
    words that several fields share."""

    def __init__(self, taken: tuple[str, ...] = ()) -> None:
        self.definitions: dict[str, Schema] = {}
        self._names = NamePool(taken)
        self._pointers: dict[Record | WordList, Schema] = {}

    def define(self, name: str, schema: Schema) -> Schema:
        name = self._names.take(name.encode("ascii", "ignore").decode())
        self.definitions[name] = schema
        return {"$ref": f"#/$defs/{name}"}

    def schema_of(self, place: Place) -> Schema:
        types = _types_of(place)
        if types == ["null"]:
            return {}  # nothing shows what it is when it is set
        allowed = _allowed_types(place, types)
        others = _keywords(place, allowed) or self._words(place)
        others = _both(others, _but_for_lone_values(place, types))
        objects = self._objects(place)
        lists = self._arrays(place)
        others = _both(others, _checks(place, types))
        if allowed == ["object"] and "$ref" in objects:
            return objects
        is_only_for_objects = place.repeats or any(record.tag_key or record.is_recursive for record in place.records)
        if objects and is_only_for_objects and allowed != ["object"]:
            # A union or a definition allows only objects, so the place's other types need a branch of their own.
            rest = _typed([name for name in allowed if name != "object"]) | others | lists
            return {"anyOf": [objects if "$ref" in objects else {"type": "object"} | objects, rest]}
        typed = {} if len(allowed) == _TYPES_IN_JSON and not place.keywords else _typed(allowed)
        return _both(_both(typed | others, objects), lists)

    def _words(self, place: Place) -> Schema:
        if place.words is None:
            return {}
        schema: Schema = {"x-open": True, "examples": sorted(place.words.uses)}
        if len(place.words.places) == 1 or len(place.words.uses) == 1:
            return schema
        if place.words not in self._pointers:
            self._pointers[place.words] = self.define(f"{place.words.key}_words", schema)
        return dict(self._pointers[place.words])

    def _objects(self, place: Place) -> Schema:
        if place.repeats and dict in place.column.types:
            return dict(self._pointers[place.repeats])
        if place.keys and place.members:
            return self._map(place, place.keys, place.members)
        if len(place.records) == 1 and not place.records[0].table_reason:
            return self.record(place.records[0])
        if not place.records:
            return {}
        union: Schema = {"oneOf": [self.branch(record) for record in place.records]}
        return union if place.is_strict else self._open_union(place, union)

    def _open_union(self, place: Place, union: Schema) -> Schema:
        """Only a record with a known tag takes a branch. `x-open` stands above them, and so knows the keys of all."""
        key = place.records[0].tag_key
        tag_fields = [record.fields[key] for record in place.records if key in record.fields]
        types = sorted({name for field in tag_fields for name in _types_of(field)})
        tags = [tag for record in place.records for tag in record.tags]
        return {
            "x-open": True,
            "properties": {key: _typed(types) | self._words(tag_fields[0])},
            "if": {"properties": {key: {"enum": tags}}},
            "then": union,
        }

    def branch(self, record: Record) -> Schema:
        schema = {"type": "object"} | self.record(record)
        if not record.tags and not record.place.is_strict:
            schema["not"] = {"required": [record.tag_key]}
        elif not record.tags and record.tag_key in record.fields:  # it holds something that is no tag, such as 2.5
            tags = [tag for other in record.place.records for tag in other.tags]
            schema["not"] = _has_one_of(record.tag_key, tags)
        return self.define(_name_of(record), schema) if record.table_reason else schema

    def record(self, record: Record) -> Schema:
        schema: Schema = {"type": "object"} if record.is_recursive else {}
        if record.is_recursive:
            self._pointers[record] = self.define(record.name, schema)
        fields = {key: field for key, field in record.fields.items() if not key.startswith("//")}
        if record.place.is_strict:
            schema["additionalProperties"] = False
            if len(fields) < len(record.fields):
                schema["patternProperties"] = {"^//": {}}
        elif fields and not record.tag_key:
            schema["x-open"] = True
        schema |= _required_keys(record)
        if orders := [keys for keys in record.orders if keys[0] in fields]:
            schema["x-order"] = orders
        schema["properties"] = {key: self.schema_of(field) for key, field in fields.items()}
        if conditions := [*schema.pop("allOf", ()), *_cases(record.cases)]:
            schema["allOf"] = conditions
        return dict(self._pointers[record]) if record.is_recursive else schema

    def _map(self, place: Place, keys: Place, members: Place) -> Schema:
        comments = sorted({key for value in place.column.only(dict).values for key in value if is_comment_key(key)})
        keys.exceptions = list(dict.fromkeys([*keys.exceptions, *comments]))
        names = _keywords(keys, ["string"]) or self._words(keys)
        are_numbers = all(key.removeprefix("-").isdecimal() and key.isascii() for key in keys.column.values)
        if are_numbers and not comments and (place.is_strict or len(keys.column.values) >= FEWEST_SIBLINGS):
            names = names | {"pattern": "^-?[0-9]+$"}
        schema: Schema = {"propertyNames": names} if names else {}
        if comments:
            schema["properties"] = {key: {} for key in comments}
        return schema | {"additionalProperties": self.schema_of(members)}

    def _arrays(self, place: Place) -> Schema:
        if place.positions:
            is_fixed = place.is_strict and len(set(map(len, place.column.only(list).values))) == 1
            return {"prefixItems": list(map(self.schema_of, place.positions))} | ({"items": False} if is_fixed else {})
        if place.elements:
            return {"items": self.schema_of(place.elements)}
        if list in place.column.types and place.is_text and "x-ref" in place.keywords:
            return {"items": dict(place.keywords)}  # one id or a list, and every list is empty
        return {}


def _name_of(record: Record) -> str:
    tables = (field.keywords["x-id"] for field in record.fields.values() if "x-id" in field.keywords)
    is_a_number = bool(record.tags) and not isinstance(record.tags[0], str)
    return next(tables, f"{record.tag_key}_{record.name}" if is_a_number else record.name.lower())


def _both(schema: Schema, other: Schema) -> Schema:
    """One schema that says what the two say."""
    if (schema.keys() & other.keys()) <= {"x-open"}:
        return schema | other
    return schema | {"allOf": [*schema.get("allOf", ()), other]}


def _typed(types: list[str]) -> Schema:
    return {"type": types[0] if len(types) == 1 else types} if types else {}


def _types_of(place: Place) -> list[str]:
    """That all were whole says nothing about the next number, unless it is an id."""
    types = [name for kind, name in TYPE_NAMES.items() if kind in place.column.types]
    cases = place.owner.cases if place.owner else []
    is_id = not _FOR_IDS.isdisjoint([*place.keywords, *place.checks]) or any(c.field.key == place.key for c in cases)
    if "number" not in types and (place.is_strict or is_id):
        return types
    return list(dict.fromkeys("number" if name == "integer" else name for name in types))


def _allowed_types(place: Place, types: list[str]) -> list[str]:
    """An id, a tag and an order each hold only for the types that they were learnt from."""
    is_tag = place.owner is not None and place.key == place.owner.tag_key
    if "x-id" in place.keywords or is_tag or place.checks or place.keys or lone_values(place).values:
        return types
    if any(record.orders for record in place.records):
        return types
    return types + [name for kind, name in TYPE_NAMES.items() if kind in place.further_types]


def _but_for_lone_values(place: Place, types: list[str]) -> Schema:
    """One "5" among a hundred numbers is let through, and the next quoted number is not."""
    lone = lone_values(place)
    if not lone.values:
        return {}
    lone_types = {TYPE_NAMES[kind] for kind in lone.types} | ({"number"} if int in lone.types else set())
    usual = [name for name in types if name not in lone_types]
    return {"if": {"enum": list({identity(value): value for value in lone.values}.values())}, "else": _typed(usual)}


def _checks(place: Place, types: list[str]) -> Schema:
    is_sometimes_a_list = "array" in types and len(types) > 1
    return {"if": {"type": "array"}, "then": place.checks} if place.checks and is_sometimes_a_list else place.checks


def _required_keys(record: Record) -> Schema:
    """An entry needs its id, and a branch its tag, however few were seen and whatever they inherit."""
    rules = record.key_rules
    in_all = [field for field in record.fields.values() if len(field.column.values) == record.total]
    own = [field.key for field in in_all if "x-id" in field.keywords]
    own += [record.tag_key] if record.tags else []
    if rules.parent_key is None:
        return _key_rules(rules, list(dict.fromkeys([*rules.required, *own])))
    schema = _key_rules(KeyRules(), own)
    if without_parent := _key_rules(rules, [key for key in rules.required if key not in own]):
        schema["allOf"] = [{"if": {"required": [rules.parent_key]}, "else": without_parent}]
    return schema


def _key_rules(rules: KeyRules, required: list[str]) -> Schema:
    tags_by_keys: dict[tuple[str, ...], list[Id]] = {}
    for tag, keys in rules.required_by_tag.items():
        tags_by_keys.setdefault(tuple(sorted(keys)), []).append(tag)
    schema: Schema = {
        "required": required,
        "dependentRequired": {key: [companion] for key, companion in rules.companions.items()},
        "allOf": [
            {"if": _has_one_of(rules.tag_key, tags), "then": {"required": list(keys)}}
            for keys, tags in tags_by_keys.items()
        ],
    }
    return {keyword: value for keyword, value in schema.items() if value}


def _has_one_of(key: str, values: list[Id]) -> Schema:
    return {"required": [key], "properties": {key: {"enum": values} if len(values) > 1 else {"const": values[0]}}}


def _keywords(place: Place, types: list[str]) -> Schema:
    """Its keywords: under an `if`, where they are for only some of its values."""
    keywords = dict(place.keywords)
    if not keywords or "description" in keywords:
        return keywords
    owner = place.owner
    is_tag = place.role is Role.FIELD and owner is not None and bool(owner.tags) and place.key == owner.tag_key
    if "enum" in keywords and types == ["string", "null"]:
        return {"enum": [*keywords["enum"], None]}
    test: Schema = {}
    if len([name for name in types if name != "null"]) > 1 and not is_tag:
        test["type"] = "string" if place.is_text else "integer"
    if place.exceptions:
        test["not"] = {"enum": list(map(str, place.exceptions)) if place.role is Role.KEY else place.exceptions}
    return {"if": test, "then": keywords} if test else keywords


def _cases(cases: list[Case]) -> list[Schema]:
    """Values of a sibling that have the same effect share one `if`."""
    alike: dict[str, tuple[Case, list[Json]]] = {}
    for case in cases:
        _, values = alike.setdefault(as_json([case.sibling, case.field.key, case.field.keywords]), (case, []))
        values.append(case.value)
    return [
        {"if": _has_one_of(case.sibling, values), "then": {"properties": {case.field.key: _case_keywords(case)}}}
        for case, values in alike.values()
    ]


def _case_keywords(case: Case) -> Schema:
    assert case.field.owner
    return _keywords(case.field, _types_of(case.field.owner.fields[case.field.key]))


def as_text(value: Json, indent: str = "", used: int = 0) -> str:
    """Whatever fits on a line stays on one, and a long list of words is wrapped."""
    if not isinstance(value, dict | list):
        return _scalar_text(value)
    inner = indent + "  "
    if isinstance(value, dict):
        leads = {key: f"{_scalar_text(key)}: " for key in value}
        lines = [lead + as_text(value[key], inner, len(inner + lead)) for key, lead in leads.items()]
    else:
        lines = [as_text(element, inner, len(inner)) for element in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    flat = opening + ", ".join(lines) + closing
    if used + len(flat) <= _WIDTH and "\n" not in flat:
        return flat
    if isinstance(value, list) and not any(isinstance(element, dict | list) for element in value):
        lines = wrapped(lines, _WIDTH - len(inner))
    return f"{opening}\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}{closing}"


@lru_cache(maxsize=4096, typed=True)  # a schema has the same few keywords and types all over
def _scalar_text(value: Json) -> str:
    return printable(as_json(value))


def wrapped(elements: list[str], width: int) -> list[str]:
    """As few lines as hold them, with a comma between two on one line."""
    lines: list[str] = []
    for element in elements:
        if lines and len(lines[-1]) + len(element) + len(", ,") <= width:
            lines[-1] += f", {element}"
        else:
            lines.append(element)
    return lines
