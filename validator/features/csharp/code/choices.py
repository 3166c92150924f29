"""Writes an enum, and the class for a value that may be of several JSON types."""

from collections.abc import Iterator
from typing import NamedTuple

from validator.engine.model.wording import listed, show
from validator.features.csharp.code.comments import as_code, comment, summary
from validator.features.csharp.code.expressions import Expressions, or_null
from validator.features.csharp.code.names import Scope, reader_of
from validator.features.csharp.code.text import block, literal, spaced
from validator.features.csharp.limits import Kind
from validator.features.csharp.model import Either, Enumeration, Notes, Type


class _Option(NamedTuple):
    name: str
    test: str  # a property of DataValue
    words: str


_OPTIONS = {
    Kind.BOOLEAN: _Option(name="as boolean", test="IsBoolean", words="true or false"),
    Kind.INTEGER: _Option(name="as integer", test="IsNumber", words="an integer"),
    Kind.FRACTION: _Option(name="as number", test="IsNumber", words="a number"),
    Kind.STRING: _Option(name="as text", test="IsText", words="text"),
    Kind.ARRAY: _Option(name="as list", test="IsList", words="a list"),
    Kind.OBJECT: _Option(name="as object", test="IsObject", words="an object"),
}


class EnumWriter:
    def __init__(self, enumeration: Enumeration, code: Expressions) -> None:
        self._enumeration = enumeration
        self._name = code.names[enumeration]
        scope = Scope(["ToText", "ToString"])  # a member of that name would hide the method
        self._members = {text: scope.take(text) for text in enumeration.values}

    def types_by_member(self) -> Iterator[tuple[str, Type]]:
        return iter(())

    def declarations(self) -> list[str]:
        members = [
            [*comment(notes, f"Written as {as_code(show(text))}"), f"{self._members[text]},"]
            for text, notes in self._enumeration.values.items()
        ]
        doc = comment(self._enumeration.notes, "One of a fixed set of texts.")
        return [*doc, *block(f"public enum {self._name}", spaced(members))]

    def helpers(self) -> list[str]:
        """Its members of `DataJson`."""
        name, members = self._name, self._members.items()
        reads = [f"case {literal(text)}: return {name}.{member};" for text, member in members]
        writes = [f"case {name}.{member}: return {literal(text)};" for text, member in members]
        read = block("switch (json.AsString())", [*reads, "default: throw json.Unlisted();"])
        write = block("switch (value)", [*writes, "default: throw new ArgumentOutOfRangeException(nameof(value));"])
        return [
            *summary("The value as the data spells it."),
            *block(f"public static string ToText(this {name} value)", write),
            "",
            *block(f"internal static {name} {reader_of(name)}(this DataValue json)", read),
        ]


class EitherWriter:
    def __init__(self, either: Either, code: Expressions) -> None:
        self._either = either
        self._code = code
        self._name = code.names[either]
        scope = Scope([self._name])
        self._properties = {kind: scope.take(_OPTIONS[kind].name) for kind in either.options}
        self._words = listed([_OPTIONS[kind].words for kind in either.options], "or")

    def types_by_member(self) -> Iterator[tuple[str, Type]]:
        return ((f"{self._name}.{self._properties[kind]}", type) for kind, type in self._either.options.items())

    def declarations(self) -> list[str]:
        properties, writes = [], []
        reads: list[str] = []
        for kind, type in self._either.options.items():
            name, option = self._properties[kind], _OPTIONS[kind]
            doc = comment(Notes(), f"The value if it is {option.words}, and otherwise null.", type)
            properties.append([*doc, f"public {self._code.spell(or_null(type))} {name} {{ get; }}"])
            reads.append(f"{'else ' if reads else ''}if (json.{option.test}) {name} = {self._code.read(type, 'json')};")
            result = f"return {self._code.write_present(type, name)};"
            writes.append(result if len(reads) == len(self._properties) else f"if ({name} != null) {result}")
        reads.append(f"else throw json.IsNot({literal(self._words)});")
        constructor = block(f"internal {self._name}(DataValue json)", reads)
        to_json = [*summary("This as JSON, equal to what was loaded."), *block("public JToken ToJson()", writes)]
        doc = comment(self._either.notes, f"A value that is {self._words}.")
        return [*doc, *block(f"public sealed partial class {self._name}", spaced([*properties, constructor, to_json]))]

    def helpers(self) -> list[str]:
        """Its members of `DataJson`."""
        name = self._name
        return [f"internal static {name} {reader_of(name)}(this DataValue json) => new {name}(json);"]
