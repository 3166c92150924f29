"""The types of a game's data. `game.py` finds them in a contract, and `code/` writes them as C#."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple, TypeAlias

from validator.engine.contract.contract import Contract
from validator.engine.data.table_settings import TableSettings
from validator.engine.model.values import Id, Json, Step
from validator.features.csharp.formula import Formula
from validator.features.csharp.limits import Kind


class Scalar(Enum):
    TEXT = "string"
    BOOLEAN = "bool"
    NUMBER = "double"
    INT32 = "int"
    INT64 = "long"
    UINT64 = "ulong"


@dataclass(frozen=True)
class Untyped:
    """Any JSON."""

    reason: str = field(compare=False)
    where: str = field(compare=False, default="")  # in the schemas; empty if they do not speak of it


@dataclass(frozen=True)
class Nullable:
    inner: "Type"


@dataclass(frozen=True)
class Identifier:
    """A value that is the id of an entry, or a further name of the entry that it is in."""

    inner: "Type"
    tables: tuple[str, ...]
    alias_in: tuple[str, ...]


@dataclass(frozen=True)
class ReferenceType:
    id: Scalar
    takes_integers: bool  # as their digits, where the id is text
    tables: tuple[str, ...]  # the first that has the id counts
    no_targets: tuple[Json, ...]
    may_be_outside: bool  # it may name an id that is valid but has no entry in the data


@dataclass(frozen=True)
class ListOf:
    element: "Type"


@dataclass(frozen=True)
class MapOf:
    key: "Type"
    value: "Type"
    patterns: tuple[str, ...] = ()  # if there are any, each key matches one
    required: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()


class Notes(NamedTuple):
    """What the schema tells a reader."""

    description: str = ""
    unit: str = ""
    default: str = ""  # as JSON
    is_deprecated: bool = False


class Label(NamedTuple):
    """What a type could be called."""

    phrases: tuple[str, ...]  # the best first
    is_given: bool = False  # the first is the contract's own word for it


@dataclass(frozen=True)
class RecordField:
    key: Step  # a position, in a tuple
    type: "Type"
    is_required: bool
    default_id: Id | None  # stands in for an id that is absent
    formula: Formula = field(compare=False)  # all that the schemas say of it, of which its type may keep only a part
    notes: Notes = field(compare=False)


class Selector(NamedTuple):
    """How a variant is recognised: by a key with one of these values or, if there are none, by having the key."""

    key: str
    values: tuple[Json, ...] = ()


@dataclass(eq=False)
class Enumeration:
    label: Label
    notes: Notes
    values: dict[str, Notes]


@dataclass(eq=False)
class Either:
    """A value that may be of several JSON types."""

    label: Label
    notes: Notes
    options: dict[Kind, "Type"] = field(default_factory=dict)


@dataclass(eq=False)
class RecordType:
    """An object with declared keys, or a tuple. One that has variants holds what they share."""

    label: Label
    notes: Notes
    is_tuple: bool = False
    fields: list[RecordField] = field(default_factory=list)
    rest: MapOf | ListOf | None = None  # for the members that are not declared, if any are allowed
    variants: list["RecordType"] = field(default_factory=list)
    # Of a variant:
    base: "RecordType | None" = None
    selector: Selector | None = None  # none for the one that takes what no other does
    also_required: tuple[Step, ...] = ()  # keys that are optional in the base


Definition: TypeAlias = Enumeration | Either | RecordType  # the types that need a name
Type: TypeAlias = Scalar | Untyped | Nullable | Identifier | ReferenceType | ListOf | MapOf | Definition


class DataFile(NamedTuple):
    pattern: str
    is_glob: bool
    phrase: str  # what it could be called
    type: Type
    notes: Notes
    entry_of: tuple[str, ...]  # the tables of which such a file may be an entry, by its path


class TableModel(NamedTuple):
    settings: TableSettings
    id: Scalar
    entries: tuple[Type, ...]  # each type that an entry may have


class Ancestry(NamedTuple):
    """Of a table that has `inherit` or `abstract`."""

    parent_tables: tuple[str, ...]
    no_parents: tuple[Json, ...]
    may_have_outside_parents: bool
    may_keep_abstract: bool  # in the finished data
    parts: frozenset[Type]  # the types in its entries, whose values may lack required keys


Remarks: TypeAlias = dict[str, list[str]]  # for each thing that a programmer must know, the places that it is true of


class GameModel(NamedTuple):
    contract: Contract
    files: list[DataFile]  # in the order of reading
    definitions: list[Definition]  # without the variants
    tables: dict[str, TableModel]
    has_data_hash: bool  # not if a wire table had to be left out
    ancestries: dict[str, Ancestry]
    remarks: Remarks  # what had to be assumed or left out


def parts_of(type: Type) -> list[Type]:
    match type:
        case Nullable() | Identifier():
            return [type.inner]
        case ListOf():
            return [type.element]
        case MapOf():
            return [type.key, type.value]
        case Either():
            return list(type.options.values())
        case RecordType():
            parts = [field.type for field in type.fields]
            if type.rest:
                parts.append(type.rest)
            return [*parts, *type.variants]
    return []


def identifier_in(type: Type) -> Identifier | None:
    inner = type.inner if isinstance(type, Nullable) else type
    return inner if isinstance(inner, Identifier) else None


def types_in(roots: Iterable[Type], stops_at: Callable[[Type], bool] = lambda _: False) -> list[Type]:
    """The roots and their parts at any depth: each once, and a type before its parts."""
    found: dict[Type, None] = {}
    pending = list(roots)[::-1]
    while pending:
        if (type := pending.pop()) not in found:
            found[type] = None
            if not stops_at(type):
                pending += reversed(parts_of(type))
    return list(found)


def unnamed_types_in(type: Type) -> list[Type]:
    """The type and its parts, up to the definitions, whose own parts are left out."""
    return types_in([type], stops_at=lambda part: isinstance(part, Definition))
