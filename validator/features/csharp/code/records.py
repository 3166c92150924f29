"""Writes the class for a record, and those for its variants."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from validator.engine.model.wording import listed, show
from validator.features.csharp.code.comments import as_code, comment, summary
from validator.features.csharp.code.expressions import Expressions, is_value_type, may_overflow, or_null
from validator.features.csharp.code.names import OF_EVERY_OBJECT, Scope, reader_of
from validator.features.csharp.code.text import block, getter, literal, literals, spaced, with_helpers
from validator.features.csharp.formula import certain_nodes
from validator.features.csharp.labels import title_of
from validator.features.csharp.model import Notes, Nullable, RecordField, RecordType, Type, identifier_in


class _Property(NamedTuple):
    field: RecordField
    name: str
    flag: str | None  # the property that says whether the key is there, if null cannot
    is_guarded: bool  # it may have no value to give, which the `DataPart` knows


class RecordWriter:
    def __init__(self, record: RecordType, code: Expressions, base: "RecordWriter | None" = None) -> None:
        self._record = record
        self._code = code
        self._base = base
        self._name = code.names[record]
        self._may_be_partial = not record.is_tuple and (record.base or record) in code.partial
        self._rest = "OtherElements" if record.is_tuple else "OtherKeys"
        self._is_rest_guarded = record.rest is not None and self._may_overflow(record.rest)
        classes = [code.names[type] for type in (record, *record.variants)]
        reserved = (*OF_EVERY_OBJECT, *classes, self._rest, "ToJson", "DataJson", "DataPart")
        self._scope: Scope = Scope(outer=base._scope) if base else Scope(reserved)
        self._properties = self._name_properties()
        self._variants = [RecordWriter(variant, code, base=self) for variant in record.variants]

    def file(self) -> list[str]:
        """Its class, those of its variants, and the method that reads one."""
        opening = f"internal static {self._name} {reader_of(self._name)}(this DataValue json)"
        if not self._variants:
            return with_helpers(self._class(), [f"{opening} => {self._new()};"])
        classes = spaced(writer._class() for writer in (self, *self._variants))
        marking = [f"{self._as_entry()};"] if self._entry_id() else []
        return with_helpers(classes, block(opening, [*marking, *self._without_variant(), *self._choose_variant()]))

    @cached_property
    def _has_part(self) -> bool:
        if self._base:
            return self._base._has_part
        return self._may_be_partial or any(
            writer._is_rest_guarded or any(own.is_guarded for own in writer._properties)
            for writer in (self, *self._variants)
        )

    def _class(self) -> list[str]:
        modifier = "sealed "
        if self._variants:  # a partial object may lack what chooses its variant
            modifier = "" if self._may_be_partial else "abstract "
        inherits = f" : {self._base._name}" if self._base else ""
        members = spaced([*self._declare_properties(), self._constructor(), self._to_json()])
        return [*self._comment(), *block(f"public {modifier}partial class {self._name}{inherits}", members)]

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
        names = [self._scope.take(phrase, f"{phrase} value") for phrase in map(_phrase_for, fields)]
        properties = []
        for field, name in zip(fields, names, strict=True):
            needs_flag = not field.is_required and (isinstance(field.type, Nullable) or _has_a_value(field))
            flag = self._scope.take(f"has {name}") if needs_flag else None
            properties.append(_Property(field, name, flag, self._may_lack(field) or self._may_overflow(field.type)))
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
        for field, name, flag, is_guarded in self._properties:
            type = field.type if _has_a_value(field) else or_null(field.type)
            place = f"Element {field.key}" if self._record.is_tuple else f"The value of {as_code(str(field.key))}"
            doc = comment(field.notes, place, field.type, absence=_absence_of(field))
            yield [*doc, *self._getter(type, name, literal(field.key) if is_guarded else None)]
            if flag:
                yield [*summary(f'Whether <see cref="{name}"/> is written in the data.'), *getter("bool", flag)]
        if self._base:
            for field, name, *_ in self._base._properties:
                if field.key in self._record.also_required and is_value_type(field.type):
                    doc = comment(field.notes, f"The value of {as_code(str(field.key))}", field.type)
                    value = f"base.{name}"
                    if self._may_be_partial:
                        value = f"DataPart.Given(part, {literal(field.key)}, {value})"
                    yield [*doc, f"public new {self._code.spell(field.type)} {name} => {value}.Value;"]
        if rest := self._record.rest:
            what = "elements after those" if self._record.is_tuple else "keys other than those"
            doc = comment(Notes(), f"The {what} that have a property.", rest)
            yield [*doc, *self._getter(rest, self._rest, "DataPart.OtherKeys" if self._is_rest_guarded else None)]

    def _getter(self, type: Type, name: str, key: str | None) -> list[str]:
        self._code.note_untyped(f"{self._name}.{name}", type)
        return getter(self._code.spell(type), name, key)

    def _may_lack(self, field: RecordField) -> bool:
        return self._may_be_partial and field.is_required

    def _may_overflow(self, type: Type) -> bool:
        """A tuple has no part, so the property that holds it answers for its elements."""
        return not self._record.is_tuple and may_overflow(type)

    def _constructor(self) -> list[str]:
        record = self._record
        body = [f"json.Require({literals(record.also_required)});"] if record.also_required else []
        if self._has_part and not self._base:
            body.append("part = json.AsPart(this);")
        for field, name, flag, is_guarded in self._properties:
            key = literal(field.key)
            member = f"json.Required({key})" if field.is_required else f"json.Optional({key})?"
            if field.default_id is not None:
                member = f"json.OrDefault({key}, {literal(field.default_id)})"
            value = self._code.read(field.type, member, is_field=not record.is_tuple)
            statement = f"{'valueOf' if is_guarded else ''}{name} = {value};"
            body.append(f"if (!json.Lacks({key})) {statement}" if self._may_lack(field) else statement)
            if flag:
                body.append(f"{flag} = json.Optional({key}) != null;")
        if record.rest:
            value = self._code.read(record.rest, "json")
            body.append(f"{'valueOf' if self._is_rest_guarded else ''}{self._rest} = {value};")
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
        for field, name, flag, _ in self._properties:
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
        keys = dict.fromkeys(selector.key for selector in selectors if selector)
        has_none = " && ".join(f"!json.Has({literal(key)})" for key in keys)
        made = f"new {self._name}(json)"
        with_ids = [(variant, found) for variant in self._variants if (found := variant._entry_id())]
        if not with_ids or self._entry_id():
            return [f"if ({has_none} && json.IsPartial) return {made};"]
        variant, (table, id) = with_ids[0]
        if len(with_ids) == 1:  # the table's entries are of this class
            made = f"new {variant._name}(json)"
        else:
            default = [] if id.default_id is None else [id.default_id]
            made = f"json.Defining({made}, {literals([table, id.key, *default])})"
        return [f"if ({has_none} && {variant._as_entry()}.IsPartial) return {made};"]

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
            return [*lines, f"throw json.Required({literal(selectors[0].key)}).Unlisted();"]
        return [*lines, f"return {last._new()};"]


def _phrase_for(field: RecordField) -> str:
    if isinstance(field.key, str):
        return field.key
    return title_of(certain_nodes(field.formula)) or f"item {field.key + 1}"


def _has_a_value(field: RecordField) -> bool:
    return field.is_required or field.default_id is not None


def _absence_of(field: RecordField) -> str:
    if field.is_required:
        return ""
    return "The default if it is absent." if _has_a_value(field) else "Null if it is absent."
