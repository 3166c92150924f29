"""The pieces of C# source: literals, in which text from a contract stays text, and blocks."""

import json
import re
from collections.abc import Iterable

from validator.engine.model.values import Json

INDENT = "    "
_LONGEST_INTEGER = range(-(2**63), 2**64)  # that C# can write

# The part of JavaScript's patterns that .NET is sure to compile, and in which it takes at least the same keys.
# A class that is negated, or `.`, would count a character beyond U+FFFF as two, so it must repeat freely.
_ESCAPE = r"\\[dw.\\/()\[\]{}|?*+^$-]"
_CLASS = rf"(?:{_ESCAPE}|(?!&&|--|~~)[ -Z^-~])+\]"
_REPEATABLE = rf"{_ESCAPE}|\[(?!\^){_CLASS}|[\w ,/:;<=>@#%&!~')-]"
_REPEAT = r"(?:[*+?]|\{\d{1,4}(?:,\d{0,4})?\})\??"
_PORTABLE_PATTERN = re.compile(
    rf"(?:(?:{_REPEATABLE})(?:{_REPEAT})?|(?:\[\^{_CLASS}|\.)[*+]|\((?:\?:)?|[|^$])*+", re.ASCII
)


def literal(value: Json) -> str:
    """Text, a boolean or an integer. JSON's escapes are also those of C#, and leave nothing but ASCII."""
    return json.dumps(value)


def has_literal(value: Json) -> bool:
    return isinstance(value, str) or (isinstance(value, int) and value in _LONGEST_INTEGER)


def literals(values: Iterable[Json]) -> str:
    return ", ".join(map(literal, values))


def is_portable(pattern: str) -> bool:
    return _PORTABLE_PATTERN.fullmatch(pattern) is not None


def block(opening: str, body: Iterable[str]) -> list[str]:
    return [opening, "{", *(INDENT + line if line else "" for line in body), "}"]


def getter(type: str, name: str, key: str | None = None) -> list[str]:
    """A property. With the expression for a key, it first asks the `DataPart` whether that key has a value."""
    if key is None:
        return [f"public {type} {name} {{ get; }}"]
    return [f"public {type} {name} => DataPart.Given(part, {key}, valueOf{name});", f"readonly {type} valueOf{name};"]


def with_helpers(declarations: list[str], helpers: list[str]) -> list[str]:
    """A type, and the methods that it adds to `DataJson`."""
    return spaced([declarations, block("public static partial class DataJson", helpers)])


def spaced(paragraphs: Iterable[list[str]]) -> list[str]:
    """With an empty line between each two."""
    return [line for paragraph in paragraphs if paragraph for line in ("", *paragraph)][1:]
