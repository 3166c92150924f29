"""Writes an enum, and the class for a value that may be of several JSON types."""

from typing import NamedTuple

from validator.engine.model.wording import listed, show
from validator.features.csharp.code.comments import as_code, comment, summary
from validator.features.csharp.code.expressions import Expressions, or_null
from validator.features.csharp.code.names import Scope, reader_of
from validator.features.csharp.code.text import block, getter, literal, spaced, with_helpers
from validator.features.csharp.limits import Kind
from validator.features.csharp.model import Either, Enumeration, Notes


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


def enum_for(enumeration: Enumeration, name: str) -> list[str]:
    scope = Scope(["ToText", "ToString"])  # a member of that name would hide the method
    members, reads, writes = [], [], []
    for text, notes in enumeration.values.items():
        member = scope.take(text)
        members.append([*comment(notes, f"Written as {as_code(show(text))}"), f"{member},"])
        reads.append(f"case {literal(text)}: return {name}.{member};")
        writes.append(f"case {name}.{member}: return {literal(text)};")
    read = block("switch (json.AsString())", [*reads, "default: throw json.Unlisted();"])
    write = block("switch (value)", [*writes, "default: throw new ArgumentOutOfRangeException(nameof(value));"])
    helpers = [
        [
            *summary("The value as the data spells it."),
            *block(f"public static string ToText(this {name} value)", write),
        ],
        block(f"internal static {name} {reader_of(name)}(this DataValue json)", read),
    ]
    doc = comment(enumeration.notes, "One of a fixed set of texts.")
    return with_helpers([*doc, *block(f"public enum {name}", spaced(members))], spaced(helpers))


def class_for_either(either: Either, code: Expressions) -> list[str]:
    name = code.names[either]
    scope = Scope([name])
    words = listed([_OPTIONS[kind].words for kind in either.options], "or")
    members, reads, writes = [], [], []
    for number, (kind, type) in enumerate(either.options.items(), start=1):
        option = _OPTIONS[kind]
        member = scope.take(option.name)
        doc = comment(Notes(), f"The value if it is {option.words}, and otherwise null.", type)
        members.append([*doc, *getter(code.spell(or_null(type)), member)])
        code.note_untyped(f"{name}.{member}", type)
        reads.append(f"{'else ' if number > 1 else ''}if (json.{option.test}) {member} = {code.read(type, 'json')};")
        result = f"return {code.write_present(type, member)};"
        writes.append(result if number == len(either.options) else f"if ({member} != null) {result}")
    members.append(block(f"internal {name}(DataValue json)", [*reads, f"else throw json.IsNot({literal(words)});"]))
    members.append([*summary("This as JSON, equal to what was loaded."), *block("public JToken ToJson()", writes)])
    doc = comment(either.notes, f"A value that is {words}.")
    reader = f"internal static {name} {reader_of(name)}(this DataValue json) => new {name}(json);"
    return with_helpers([*doc, *block(f"public sealed partial class {name}", spaced(members))], [reader])
