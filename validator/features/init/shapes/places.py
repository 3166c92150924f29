"""The tree that describes a group of files: each place in them, with all the values that stand there."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from validator.engine.data.column import Column
from validator.engine.model.values import Id, Json
from validator.features.init.words import names_a_parent


class Role(Enum):
    """How a place is reached from the one that holds it. The value is how that is written."""

    FILE = ""
    FIELD = "."
    ELEMENT = "[]"
    POSITION = "[n]"
    KEY = "{key}"
    MEMBER = "{}"


class Place:
    """A place may hold several types. Its objects are described by `records`, or by `keys` and `members`."""

    def __init__(
        self,
        group: str,
        column: Column,
        role: Role,
        holder: "Place | None",
        key: str = "",
        owner: "Record | None" = None,
    ) -> None:
        self.group = group
        self.column = column
        self.role = role
        self.holder = holder
        self.is_strict: bool = holder.is_strict if holder else False  # whether what was seen here is all there may be
        self.depth: int = holder.depth + 1 if holder else 0
        # Of the field that this is, or is inside.
        self.key: str = key if role is Role.FIELD or holder is None else holder.key
        self.owner: Record | None = owner if role is Role.FIELD or holder is None else holder.owner
        # How many lists and maps it is inside.
        self.nesting: int = holder.nesting + (role is not Role.FIELD) if holder else 0
        # The outermost branch of a union that it is in.
        self.variant: Record | None = (holder and holder.variant) or (owner if owner and owner.tags else None)
        self.records: list[Record] = []  # several if a tag tells them apart
        self.repeats: Record | None = None  # its objects are like those of a record that they are inside
        self.keys: Place | None = None
        self.members: Place | None = None
        self.elements: Place | None = None
        self.positions: list[Place] = []
        self.keywords: dict[str, Json] = {}  # ours, which are added once the tables are known
        self.exceptions: list[Id] = []  # the values that those keywords are not for
        self.is_text = True  # whether they are for its text or for its numbers
        self.checks: dict[str, Json] = {}  # the keywords that its values alone bear out, such as `x-order`
        self.further_types: set[type] = set()  # which it may hold, though it has not yet
        self.words: WordList | None = None
        self.reasons: list[str] = []  # for each guess about its shape, a sentence that lacks only its subject

    def walk(self) -> Iterator["Place"]:
        pending = [self]
        while pending:
            place = pending.pop()
            yield place
            fields = [field for record in place.records for field in record.fields.values()]
            pending += filter(None, reversed([*fields, place.keys, place.members, place.elements, *place.positions]))

    @cached_property
    def parent_key(self) -> str | None:
        """The key by which some of its objects name a parent."""
        keys = dict.fromkeys(chain.from_iterable(self.column.only(dict).values))
        return next(filter(names_a_parent, keys), None)

    @property
    def path(self) -> str:
        if self.holder is None:
            return self.key
        if self.role is Role.FIELD:
            return f"{self.holder.path}.{self.key}".removeprefix(".")
        if self.role is Role.POSITION:
            return f"{self.holder.path}[{self.holder.positions.index(self)}]"
        return f"{self.holder.path}{self.role.value}"

    def __str__(self) -> str:
        return f"{self.group}: {self.path}" + (f" ({self.variant.name})" if self.variant else "")


class WordList:
    """The words seen so far at some places that draw on the same ones."""

    def __init__(self, places: list[Place], uses: Counter[str]) -> None:
        self.places = places
        self.uses = uses

    @property
    def key(self) -> str:
        return self.places[0].key


class KeyRules(NamedTuple):
    """Which keys a record must have."""

    required: Sequence[str] = ()
    tag_key: str = ""
    required_by_tag: Mapping[Id, list[str]] = {}  # further ones, where `tag_key` has that value
    companions: Mapping[str, str] = {}  # for a key, the one that must come with it
    parent_key: str | None = None  # a record with this key is free of them all


class Record:
    """Objects with a fixed set of keys: all those at a place, or those with certain tags."""

    def __init__(self, place: Place, column: Column, tag_key: str = "", tags: Sequence[Id] = ()) -> None:
        self.place = place
        self.column = column
        self.tag_key = tag_key
        self.tags = tags
        self.name = str(tags[0]) if tags else place.key or place.group
        self.table_reason = ""  # why its tag makes it a table of its own
        self.is_recursive = False
        self.fields: dict[str, Place] = {}
        self.key_rules = KeyRules()
        self.orders: list[list[str]] = []  # each has a minimum's key and its maximum's
        self.cases: list[Case] = []

    @property
    def total(self) -> int:
        return len(self.column.values)


class Case(NamedTuple):
    """A field's keywords that hold only where a sibling has a certain value."""

    sibling: str
    value: Id
    field: Place  # with only the values that it has in those records
