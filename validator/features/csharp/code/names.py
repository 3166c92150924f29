"""Turns any words into C# names, and keeps those in one scope apart."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count

from validator.engine.model.errors import ToolError
from validator.engine.model.wording import code
from validator.features.csharp.model import Definition, RecordType

_LONGEST_NAME = 70  # a type's name is also its file's, which may have 255 bytes
# What a letter is changes with Unicode's version. Every compiler, and every Python, knows this one.
_UNICODE = unicodedata.ucd_3_2_0
_LETTERS = ("Lu", "Ll", "Lt", "Lm", "Lo")
_LATER_CHARACTERS = (*_LETTERS, "Mn", "Mc", "Nd")

_KEYWORDS = """
    abstract as base bool break byte case catch char checked class const continue decimal default delegate do double
    else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is
    lock long namespace new null object operator out override params private protected public readonly ref return sbyte
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe
    ushort using virtual void volatile while global __arglist __makeref __reftype __refvalue
"""
_LIBRARY_NAMESPACES = ("System", "Newtonsoft", "UnityEngine", "UnityEditor", "Unity", "Microsoft")
_OUR_TYPES = """
    Data DataAncestry DataEntry DataException DataFiles DataIndex DataJson DataLoader DataParser DataPart DataRelative
    DataValue Ref Table WireTable
"""
_OUR_MEMBERS = "AddTo FileText OtherElements OtherKeys Plain Show Text ToJson ToText"
_TYPES_THAT_WE_USE = """
    Action ArgumentNullException ArgumentOutOfRangeException Convert CultureInfo Dictionary Encoding EqualityComparer
    Exception FormatException Formatting Func HashSet IEnumerable IEnumerator IEquatable IReadOnlyCollection
    IReadOnlyDictionary IReadOnlyList JArray JObject JToken JValue JTokenType JsonException JsonReader
    JsonReaderException JsonTextReader JsonToken DateParseHandling KeyNotFoundException KeyValuePair List NumberStyles
    OverflowException Regex RegexOptions StringComparer StringReader
"""
# A class with one of these names would compile, but would make that name ambiguous in the game's own code.
_TYPES_THAT_GAMES_USE = """
    Animation Application Array Attribute Boolean Bounds Camera Color Component Console DataHash Debug Directory Double
    Enum Environment Event File GameObject Grid Index Input Light Material Math Mesh Object Path Quaternion Random Range
    Queue Rect Resources Sprite Stack String Task Terrain Texture Time Transform Tree Tuple Type Vector2 Vector3 Vector4
    Version
"""
_PORTS_ON_WINDOWS = [f"{port}{digit}" for port in ("Com", "Lpt") for digit in range(10)]
_DEVICES_ON_WINDOWS = ["Con", "Prn", "Aux", "Nul", *_PORTS_ON_WINDOWS]
OF_EVERY_OBJECT = ("Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString")


class Scope:
    def __init__(self, taken: Iterable[str] = (), outer: "Scope | None" = None) -> None:
        self._taken = set(taken)
        self._outer = outer

    def take(self, *phrases: str) -> str:
        """The first that is free, or else the first with a number."""
        names = list(map(pascal_case, phrases))
        separator = "_" if names[0][-1].isdigit() else ""
        numbered = (f"{names[0]}{separator}{number}" for number in count(2))
        name = next(filter(self._is_free, chain(names, numbered)))
        self._taken.update(self._claims(name))
        return name

    def _is_free(self, name: str) -> bool:
        return self._taken.isdisjoint(self._claims(name)) and (self._outer is None or self._outer._is_free(name))

    def _claims(self, name: str) -> list[str]:
        return [name]


class _TypeScope(Scope):
    def _claims(self, name: str) -> list[str]:
        """A type's name is also that of a file, whose letter case may not count, and of the method that reads it."""
        return [name.casefold(), reader_of(name).casefold()]


def name_types(definitions: list[Definition]) -> dict[Definition, str]:
    """The contract's own words go first, so that a name which was made up never takes the place of one."""
    reserved = " ".join((_OUR_TYPES, _OUR_MEMBERS, _TYPES_THAT_WE_USE, _TYPES_THAT_GAMES_USE)).split()
    scope = _TypeScope(map(str.casefold, (*reserved, *_LIBRARY_NAMESPACES, *_DEVICES_ON_WINDOWS, *OF_EVERY_OBJECT)))
    variants = [variant for type in definitions if isinstance(type, RecordType) for variant in type.variants]
    in_order = sorted([*definitions, *variants], key=lambda type: not type.label.is_given)
    return {type: scope.take(*type.label.phrases) for type in in_order}


def reader_of(type_name: str) -> str:
    return f"Read{type_name}"


def pascal_case(phrase: str) -> str:
    """Never a keyword, since those are in lower case."""
    words = _words(phrase) or _words(" ".join(_UNICODE.name(char, "") for char in phrase)) or ["empty"]
    name = ""
    for word in words:
        rest = word[1:].lower() if word.isupper() else word[1:]
        between_numbers = "_" if name[-1:].isdigit() and word[0].isdigit() else ""
        name += between_numbers + "".join(filter(_is_in_names, word[0].upper() + rest))
    return (name if name and _UNICODE.category(name[0]) in _LETTERS else f"_{name}")[:_LONGEST_NAME]


def checked_namespace(name: str) -> str:
    parts = name.split(".")
    for part in parts:
        is_name = part[:1] == "_" or (part and _UNICODE.category(part[0]) in _LETTERS)
        if not is_name or not all(char == "_" or _is_in_names(char) for char in part) or len(part) > _LONGEST_NAME:
            raise ToolError(f"{code(name)} is not a C# namespace; use names joined by dots, such as `MyGame.Config`")
        if part in _KEYWORDS.split():
            raise ToolError(f"{code(part)} is a keyword of C#, so it cannot be part of a namespace")
    if parts[0] in _LIBRARY_NAMESPACES:
        raise ToolError(f"the namespace {code(parts[0])} belongs to a library; use one of the game's own")
    return name


def _words(phrase: str) -> list[str]:
    signed = re.sub(r"^-(?=\d)", "minus ", unicodedata.normalize("NFC", phrase))
    return "".join(char if _is_in_names(char) else " " for char in signed).split()


def _is_in_names(char: str) -> bool:
    is_stable = _UNICODE.category(char) == unicodedata.category(char)
    return char <= "\uffff" and is_stable and _UNICODE.category(char) in _LATER_CHARACTERS
