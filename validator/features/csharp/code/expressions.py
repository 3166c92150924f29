"""For each type of the model: its C# type, the expression that reads it, and the one that writes it."""

from collections import defaultdict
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
    Remarks,
    Scalar,
    Type,
    Untyped,
    types_in,
    unnamed_types_in,
)


class Expressions:
    """`depth` counts the lambdas around an expression, whose parameters must all differ."""

    def __init__(self, game: GameModel) -> None:
        self._tables = game.tables
        self._entries: dict[tuple[str, ...], str] = {}
        self.names = name_types(game.definitions)
        self.inheriting = game.ancestries.keys()
        self.partial = {type for ancestry in game.ancestries.values() for type in ancestry.parts}
        self.untyped: Remarks = defaultdict(list)  # the properties that are or hold a JToken

    def note_untyped(self, member: str, type: Type) -> None:
        for part in unnamed_types_in(type):
            if isinstance(part, Untyped):
                name = member if or_null(type).inner is part else f"{member}[*]"
                self.untyped[f"because {part.reason}"].append(f"{name} ({part.where})" if part.where else name)

    def spell(self, type: Type) -> str:
        match type:
            case Scalar():
                return type.value
            case Untyped():
                return "JToken"
            case Nullable():
                return self.spell(type.inner) + ("?" if is_value_type(type.inner) else "")
            case Identifier():
                return self.spell(type.inner)
            case ReferenceType():
                return f"Ref<{type.id.value}, {self.entry_of(type.tables)}>"
            case ListOf():
                return f"IReadOnlyList<{self.spell(type.element)}>"
            case MapOf():
                return f"IReadOnlyDictionary<{self.spell(type.key)}, {self.spell(type.value)}>"
        return self.names[type]

    def entry_of(self, tables: tuple[str, ...]) -> str:
        """The narrowest type that holds every entry of these tables."""
        if tables not in self._entries:
            entries = [entry for name in tables for entry in self._tables[name].entries]
            bases = [entry.base if isinstance(entry, RecordType) and entry.base else entry for entry in entries]
            spellings = (set(map(self.spell, types)) for types in (entries, bases))
            self._entries[tables] = next((some.pop() for some in spellings if len(some) == 1), "object")
        return self._entries[tables]

    def read(self, type: Type, json: str, is_field: bool = False, depth: int = 0) -> str:
        """`json` is a DataValue. An id that is a field makes an entry of the object that is being constructed."""
        match type:
            case Scalar():
                return f"{json}.As{type.value.capitalize()}()"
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
        method = f"AsTextOrIntegerRef<{entry}>" if type.takes_integers else f"AsRef<{type.id.value}, {entry}>"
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
    return isinstance(type, Enumeration) or (isinstance(type, Scalar) and type is not Scalar.TEXT)


def may_overflow(type: Type) -> bool:
    """Whether it holds a long, to which the check may set no limit. An object's class answers for its own."""
    parts = types_in([type], stops_at=lambda part: isinstance(part, RecordType) and not part.is_tuple)
    return any((part.id if isinstance(part, ReferenceType) else part) is Scalar.INT64 for part in parts)


def or_null(type: Type) -> Nullable:
    return type if isinstance(type, Nullable) else Nullable(type)


def _parameter(word: str, depth: int) -> str:
    return f"{word}{depth + 1}" if depth else word
