"""For each type of the model: its C# type, the expression that reads it, and the one that writes it."""

from dataclasses import replace

from validator.features.csharp.code.names import name_types, reader_of
from validator.features.csharp.code.text import has_literal, is_portable, literal, literals
from validator.features.csharp.model import (
    Enumeration,
    GameModel,
    Identifier,
    ListOf,
    MapOf,
    Nullable,
    RecordType,
    ReferenceType,
    Scalar,
    Type,
    Untyped,
)

_SCALARS = {
    Scalar.TEXT: "string",
    Scalar.TEXT_OR_INTEGER: "string",
    Scalar.BOOLEAN: "bool",
    Scalar.NUMBER: "double",
    Scalar.INT32: "int",
    Scalar.INT64: "long",
    Scalar.UINT64: "ulong",
}
_READERS = {
    Scalar.TEXT: "AsString",
    Scalar.BOOLEAN: "AsBool",
    Scalar.NUMBER: "AsDouble",
    Scalar.INT32: "AsInt",
    Scalar.INT64: "AsLong",
    Scalar.UINT64: "AsULong",
}


class Expressions:
    """`depth` counts the lambdas around an expression, whose parameters must all differ."""

    def __init__(self, game: GameModel) -> None:
        self._tables = game.tables
        self._entries: dict[tuple[str, ...], str] = {}
        self.names = name_types(game.definitions)
        self.inheriting = game.ancestries.keys()
        self.partial = {type for ancestry in game.ancestries.values() for type in ancestry.parts}

    def spell(self, type: Type) -> str:
        match type:
            case Scalar():
                return _SCALARS[type]
            case Untyped():
                return "JToken"
            case Nullable():
                return self.spell(type.inner) + ("?" if is_value_type(type.inner) else "")
            case Identifier():
                return self.spell(type.inner)
            case ReferenceType():
                return f"Ref<{_SCALARS[type.id]}, {self.entry_of(type.tables)}>"
            case ListOf():
                return f"IReadOnlyList<{self.spell(type.element)}>"
            case MapOf():
                return f"IReadOnlyDictionary<{self.spell(type.key)}, {self.spell(type.value)}>"
        return self.names[type]

    def entry_of(self, tables: tuple[str, ...]) -> str:
        """The narrowest type that holds every entry of these tables."""
        if tables not in self._entries:
            self._entries[tables] = self._narrowest_entry(tables)
        return self._entries[tables]

    def _narrowest_entry(self, tables: tuple[str, ...]) -> str:
        entries = [entry for name in tables for entry in self._tables[name].entries]
        bases = [entry.base if isinstance(entry, RecordType) and entry.base else entry for entry in entries]
        for types in (entries, bases):
            if len(spellings := set(map(self.spell, types))) == 1:
                return spellings.pop()
        return "object"

    def read(self, type: Type, json: str, is_field: bool = False, depth: int = 0) -> str:
        """`json` is a DataValue. An id that is a field makes an entry of the object that is being constructed."""
        match type:
            case Scalar():
                return f"{json}.{_READERS[type]}()"
            case Untyped():
                return f"{json}.AsJson()"
            case Nullable():
                return self.read(type.inner, f"{json}.OrNull()?", is_field, depth)
            case Identifier():
                calls = [f".Defines({literal(table)}{', this' if is_field else ''})" for table in type.tables]
                calls += [f".IsAliasIn({literal(table)})" for table in type.alias_in]
                return self.read(type.inner, json + "".join(calls), depth=depth)
            case ReferenceType():
                return self._read_reference(type, json)
            case ListOf():
                return f"{json}.AsList({self.reader(type.element, 'item', depth)})"
            case MapOf():
                return self._read_map(type, json, depth)
        return f"{json}.{reader_of(self.names[type])}()"

    def reader(self, type: Type, word: str, depth: int = 0) -> str:
        name = _parameter(word, depth)
        return f"{name} => {self.read(type, name, depth=depth + 1)}"

    def write(self, type: Type, value: str, may_be_null: bool = False, depth: int = 0) -> str:
        """The result converts to a JToken."""
        dot = "?." if may_be_null else "."
        match type:
            case Scalar():
                return value
            case Untyped():
                return f"{value}{dot}DeepClone()"
            case Nullable():
                return self.write(type.inner, value, may_be_null=True, depth=depth)
            case Identifier():
                return self.write(type.inner, value, may_be_null, depth)
            case Enumeration():
                return f"{value}{dot}ToText()"
            case ListOf():
                return f"DataJson.Array({value}, {self.writers(type, depth)})"
            case MapOf():
                return f"DataJson.Object({value}, {self.writers(type, depth)})"
        return f"{value}{dot}ToJson()"

    def write_present(self, type: Type, value: str) -> str:
        """For a value that was declared with `or_null`, where it is known not to stand for an absent one."""
        return self.write(type, f"{value}.Value" if is_value_type(type) else value)

    def writers(self, type: ListOf | MapOf, depth: int = 0) -> str:
        """The lambdas for its members."""
        if isinstance(type, ListOf):
            item = _parameter("item", depth)
            return f"{item} => {self.write(type.element, item, depth=depth + 1)}"
        key, value = _parameter("key", depth), _parameter("value", depth)
        key_type = type.key.inner if isinstance(type.key, Identifier) else type.key
        text = f"(string){key}.ToJson()" if isinstance(key_type, ReferenceType) else self.write(key_type, key)
        return f"{key} => {text}, {value} => {self.write(type.value, value, depth=depth + 1)}"

    def _read_reference(self, type: ReferenceType, json: str) -> str:
        if values := list(filter(has_literal, type.no_targets)):
            json += f".NamesNothingIf({literals(values)})"
        entry = self.entry_of(type.tables)
        is_either = type.id is Scalar.TEXT_OR_INTEGER
        method = f"AsTextOrIntegerRef<{entry}>" if is_either else f"AsRef<{_SCALARS[type.id]}, {entry}>"
        return f"{json}.{method}({literals(type.tables)})"

    def _read_map(self, type: MapOf, json: str, depth: int) -> str:
        patterns = type.patterns if all(map(is_portable, type.patterns)) else ()
        for check, names in (("Require", type.required), ("Forbid", type.forbidden), ("KeysMatching", patterns)):
            if names:
                json += f".{check}({literals(names)})"
        key = type.key
        tables: tuple[str, ...] = ()
        if isinstance(key, Identifier):  # the entry is the value under the key, so the map defines it
            tables = key.tables
            key = replace(key, tables=())
        arguments = [self.reader(key, "key", depth), self.reader(type.value, "value", depth), *map(literal, tables)]
        return f"{json}.AsMap({', '.join(arguments)})"


def is_value_type(type: Type) -> bool:
    if isinstance(type, Identifier):
        return is_value_type(type.inner)
    return isinstance(type, Enumeration) or (isinstance(type, Scalar) and _SCALARS[type] != "string")


def or_null(type: Type) -> Type:
    return type if isinstance(type, Nullable) else Nullable(type)


def _parameter(word: str, depth: int) -> str:
    return f"{word}{depth + 1}" if depth else word
