"""Writes the class for a record, and those for its variants."""

from collections.abc import Iterator
from typing import NamedTuple

from validator.engine.model.wording import listed, show
from validator.features.csharp.code.comments import as_code, comment, summary
from validator.features.csharp.code.expressions import Expressions, is_value_type, or_null
from validator.features.csharp.code.names import OF_EVERY_OBJECT, Scope, reader_of
from validator.features.csharp.code.text import block, literal, literals, spaced
from validator.features.csharp.model import (
    Identifier,
    Notes,
    Nullable,
    RecordField,
    RecordType,
    ReferenceType,
    Scalar,
    Type,
    definitions_under,
    identifier_in,
    parts_of,
    unnamed_types_in,
)

OTHER_KEYS, OTHER_ELEMENTS = "OtherKeys", "OtherElements"


class _Property(NamedTuple):
    field: RecordField
    name: str
    flag: str | None  # the property that says whether the key is there, if null cannot


class RecordWriter:
    def __init__(self, record: RecordType, code: Expressions, base: "RecordWriter | None" = None) -> None:
        self._record = record
        self._code = code
        self._base = base
        self._name = code.names[record]
        self._may_be_partial = not record.is_tuple and (record.base or record) in code.partial
        self._rest = OTHER_ELEMENTS if record.is_tuple else OTHER_KEYS
        self._rest_may_overflow = record.rest is not None and self._may_overflow(record.rest)
        types = [type for member in (record, *record.variants) for type in parts_of(member)]
        may_overflow = any(self._may_overflow(type) for type in types if type not in record.variants)
        self._has_part: bool = base._has_part if base else self._may_be_partial or may_overflow
        classes = [code.names[type] for type in (record, *record.variants)]
        reserved = (*OF_EVERY_OBJECT, *classes, self._rest, "ToJson", "DataJson", "DataPart")
        self._scope: Scope = Scope(outer=base._scope) if base else Scope(reserved)
        self._properties = self._name_properties()
        self._variants = [RecordWriter(variant, code, base=self) for variant in record.variants]

    def types_by_member(self) -> Iterator[tuple[str, Type]]:
        yield from ((f"{self._name}.{own.name}", own.field.type) for own in self._properties)
        if self._record.rest:
            yield f"{self._name}.{self._rest}", self._record.rest
        for variant in self._variants:
            yield from variant.types_by_member()

    def declarations(self) -> list[str]:
        modifier = "sealed "
        if self._variants:  # a partial object may lack what chooses its variant
            modifier = "" if self._may_be_partial else "abstract "
        inherits = f" : {self._base._name}" if self._base else ""
        members = spaced([*self._declare_properties(), self._constructor(), self._to_json()])
        own = [*self._comment(), *block(f"public {modifier}partial class {self._name}{inherits}", members)]
        return spaced([own, *(variant.declarations() for variant in self._variants)])

    def helpers(self) -> list[str]:
        """Its members of `DataJson`."""
        opening = f"internal static {self._name} {reader_of(self._name)}(this DataValue json)"
        if not self._variants:
            return [f"{opening} => {self._new()};"]
        marking = [f"{self._as_entry()};"] if self._entry_id() else []
        return block(opening, [*marking, *self._without_variant(), *self._choose_variant()])

    def _entry_id(self) -> tuple[str, RecordField] | None:
        """The table that inherits of which one of its own fields is an id, and that field."""
        for field in self._record.fields:
            identifier = identifier_in(field.type)
            if identifier and not self._record.is_tuple:
                for table in identifier.tables:
                    if table in self._code.inheriting:
                        return table, field
        return None

    def _as_entry(self) -> str:
        if (found := self._entry_id()) is None:
            return "json"
        table, id = found
        default = [] if id.default_id is None else [str(id.default_id)]
        return f"json.AsEntry({literals([table, id.key, *default])})"

    def _new(self) -> str:
        return f"new {self._name}({self._as_entry()})"

    def _name_properties(self) -> list[_Property]:
        fields = self._record.fields
        phrases = [
            field.key if isinstance(field.key, str) else field.title or f"item {field.key + 1}" for field in fields
        ]
        names = [self._scope.take(phrase, f"{phrase} value") for phrase in phrases]
        properties = []
        for field, name in zip(fields, names, strict=True):
            needs_flag = not field.is_required and (isinstance(field.type, Nullable) or _has_a_value(field))
            properties.append(_Property(field, name, flag=self._scope.take(f"has {name}") if needs_flag else None))
        return properties

    def _comment(self) -> list[str]:
        record = self._record
        if self._base:
            return comment(record.notes, f'The <see cref="{self._base._name}"/> {self._condition()}.')
        fallback = "A list whose elements each have their own meaning." if record.is_tuple else "An object in the data."
        return comment(record.notes, fallback)

    def _condition(self) -> str:
        if (selector := self._record.selector) is None:
            return "that is of no other variant"
        if not selector.values:
            return f"that has the key {as_code(selector.key)}"
        return f"whose {as_code(selector.key)} is {listed([as_code(show(tag)) for tag in selector.values], 'or')}"

    def _declare_properties(self) -> Iterator[list[str]]:
        if self._has_part and not self._base:
            yield ["internal readonly DataPart part;  // null if every property has its value"]
        for field, name, flag in self._properties:
            type = field.type if _has_a_value(field) else or_null(field.type)
            place = f"Element {field.key}" if self._record.is_tuple else f"The value of {as_code(str(field.key))}"
            doc = comment(field.notes, place, field.type, absence=_absence_of(field))
            declared = f"public {self._code.spell(type)} {name}"
            if self._may_lack(field) or self._may_overflow(field.type):
                value = f"valueOf{name}"
                storage = f"readonly {self._code.spell(type)} {value};"
                if self._may_overflow(field.type):
                    value = f"DataPart.Fitting(part, {literal(name)}, {value})"
                if self._may_lack(field):
                    value = self._given(field, value)
                yield [*doc, f"{declared} => {value};", storage]
            else:
                yield [*doc, f"{declared} {{ get; }}"]
            if flag:
                doc = summary(f'Whether <see cref="{name}"/> is written in the data.')
                yield [*doc, f"public bool {flag} {{ get; }}"]
        if self._base:
            for field, name, _ in self._base._properties:
                if field.key in self._record.also_required and is_value_type(field.type):
                    doc = comment(field.notes, f"The value of {as_code(str(field.key))}", field.type)
                    value = self._given(field, f"base.{name}")
                    yield [*doc, f"public new {self._code.spell(field.type)} {name} => {value}.Value;"]
        if rest := self._record.rest:
            what = "elements after those" if self._record.is_tuple else "keys other than those"
            doc = comment(Notes(), f"The {what} that have a property.", rest)
            spelt, name = self._code.spell(rest), self._rest
            if self._rest_may_overflow:
                value = f"DataPart.Fitting(part, {literal(name)}, valueOf{name})"
                yield [*doc, f"public {spelt} {name} => {value};", f"readonly {spelt} valueOf{name};"]
            else:
                yield [*doc, f"public {spelt} {name} {{ get; }}"]

    def _may_lack(self, field: RecordField) -> bool:
        return self._may_be_partial and field.is_required

    def _may_overflow(self, type: Type) -> bool:
        """A plain `integer` is a long, though the check sets it no limit. Ids have to be read in any case."""
        if self._record.is_tuple or not _holds_a_long(type, seen=set()):
            return False
        types = [type, *(part for definition in definitions_under([type]) for part in parts_of(definition))]
        return not any(isinstance(part, Identifier) for one in types for part in unnamed_types_in(one))

    def _given(self, field: RecordField, value: str) -> str:
        return f"DataPart.Given(part, {literal(field.key)}, {value})" if self._may_be_partial else value

    def _constructor(self) -> list[str]:
        record = self._record
        body = [f"json.Require({literals(record.also_required)});"] if record.also_required else []
        if self._has_part and not self._base:
            body.append("part = json.AsPart(this);")
        for field, name, flag in self._properties:
            key = literal(field.key)
            member = f"json.Required({key})" if field.is_required else f"json.Optional({key})?"
            if field.default_id is not None:
                member = f"json.OrDefault({key}, {literal(field.default_id)})"
            value = self._code.read(field.type, member, is_field=not record.is_tuple)
            may_overflow = self._may_overflow(field.type)
            if self._may_lack(field):
                statement = f"if (!json.Lacks({key})) valueOf{name} = {value};"
            else:
                statement = f"valueOf{name} = {value};" if may_overflow else f"{name} = {value};"
            body += _deferring_overflow(name, statement) if may_overflow else [statement]
            if flag:
                body.append(f"{flag} = json.Optional({key}) != null;")
        if record.rest and self._rest_may_overflow:
            body += _deferring_overflow(self._rest, f"valueOf{self._rest} = {self._code.read(record.rest, 'json')};")
        elif record.rest:
            body.append(f"{self._rest} = {self._code.read(record.rest, 'json')};")
        elif not self._variants:
            body.append(f"json.Refuse{self._rest}();")
        return block(f"internal {self._name}(DataValue json){' : base(json)' if self._base else ''}", body)

    def _to_json(self) -> list[str]:
        record = self._record
        if self._base and not record.fields and not record.rest:
            return []
        container = "JArray" if record.is_tuple else "JObject"
        body = ["var json = base.ToJson();" if self._base else f"var json = new {container}();"]
        if self._has_part:
            body.insert(0, "if (part != null) return (JObject)part.Json.DeepClone();")
        for field, name, flag in self._properties:
            write = self._code.write if _has_a_value(field) else self._code.write_present
            value = write(field.type, name)
            statement = f"json.Add({value});" if record.is_tuple else f"json[{literal(field.key)}] = {value};"
            body.append(statement if field.is_required else f"if ({flag or f'{name} != null'}) {statement}")
        if record.rest:
            body.append(f"DataJson.AddTo(json, {self._rest}, {self._code.writers(record.rest)});")
        modifier = "virtual " if self._variants else ""
        if self._base:
            modifier = "override "
        method = block(f"public {modifier}{container} ToJson()", [*body, "return json;"])
        return [*summary("This as JSON, equal to what was loaded."), *method]

    def _without_variant(self) -> list[str]:
        """For a partial object that leaves to its parent the key that would choose."""
        selectors = [variant._record.selector for variant in self._variants]
        if not self._may_be_partial or None in selectors:
            return []
        keys = literals(dict.fromkeys(selector.key for selector in selectors if selector))
        made = f"new {self._name}(json)"
        with_ids = [(variant, found) for variant in self._variants if (found := variant._entry_id())]
        if not with_ids or self._entry_id():
            return [f"if (json.Lacks({keys})) return {made};"]
        variant, (table, id) = with_ids[0]
        if len(with_ids) == 1:  # the table's entries are of this class
            made = f"new {variant._name}(json)"
        else:
            default = [] if id.default_id is None else [id.default_id]
            made = f"json.Defining({made}, {literals([table, id.key, *default])})"
        return [f"if (!json.HasAny({keys}) && {variant._as_entry()}.IsPartial) return {made};"]

    def _choose_variant(self) -> list[str]:
        *others, last = self._variants
        selectors = [selector for variant in self._variants if (selector := variant._record.selector)]
        has_fallback, is_tagged = last._record.selector is None, bool(selectors[0].values)
        lines = []
        if not is_tagged and not has_fallback:
            lines.append(f"json.RequireExactlyOne({literals(selector.key for selector in selectors)});")
        tested = self._variants if is_tagged and not has_fallback else others
        for variant, (key, tags) in zip(tested, selectors, strict=False):
            test = f"json.HasTag({literals([key, *tags])})" if is_tagged else f"json.Has({literal(key)})"
            lines.append(f"if ({test}) return {variant._new()};")
        if last in tested:
            return [*lines, f"throw json.UnknownTag({literal(selectors[0].key)});"]
        return [*lines, f"return {last._new()};"]


def _holds_a_long(type: Type, seen: set[Type]) -> bool:
    """Not counting those in an object with a class, whose own properties answer for them."""
    if type in seen or (isinstance(type, RecordType) and not type.is_tuple):
        return False
    seen.add(type)
    if isinstance(type, ReferenceType):
        return type.id is Scalar.INT64
    return type is Scalar.INT64 or any(_holds_a_long(part, seen) for part in parts_of(type))


def _deferring_overflow(name: str, statement: str) -> list[str]:
    return [
        f"try {{ {statement} }}",
        f"catch (DataException error) {{ if (!DataPart.Defers(part, {literal(name)}, error)) throw; }}",
    ]


def _has_a_value(field: RecordField) -> bool:
    return field.is_required or field.default_id is not None


def _absence_of(field: RecordField) -> str:
    if field.is_required:
        return ""
    return "The default if it is absent." if _has_a_value(field) else "Null if it is absent."
