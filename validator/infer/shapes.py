"""Describes all the values that stand at one place in the data."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from validator.documents.column import Column
from validator.infer.words import id_rank, look_like_ids
from validator.model.values import Json

_DEEPEST = 24  # a schema nests twice as deep as its data, and must itself stay under the nesting limit

_TAG_KEYS = ("type", "$type", "_type", "kind", "class", "Type", "Kind")


class Hints(NamedTuple):
    """What the rest of the data says about a set of keys."""

    mentioned: Container[str] = ()  # every text that occurs as a value
    are_ids: Callable[[list[str]], bool] = lambda _: False

    def are_mentioned(self, keys: list[str]) -> bool:
        return len(keys) >= 4 and sum(key in self.mentioned for key in keys) * 2 >= len(keys)


class Shape:
    def __init__(
        self, column: Column, parent: "Shape | None", step: str, hints: Hints, tags: Sequence[str] = ()
    ) -> None:
        self.tags = tags  # if this is one variant of a union
        self.variants: list[Shape] = []
        self.column = column
        self.parent = parent
        self.step = step  # a key, or [] for elements, {} for a map's values, <key> for its keys
        self.depth: int = parent.depth + 1 if parent else 0
        self.fields: dict[str, Shape] = {}
        self.required: list[str] = []
        self.keys: Shape | None = None
        self.members: Shape | None = None
        self.elements: Shape | None = None
        self.positions: list[Shape] = []
        self.keywords: dict[str, Json] = {}  # ours, added once the tables are known
        if self.depth < _DEEPEST and dict in column.types:
            self._describe_objects(column.only(dict), hints)
        if self.depth < _DEEPEST and list in column.types:
            self._describe_arrays(column.only(list), hints)

    def _describe_objects(self, objects: Column, hints: Hints) -> None:
        uses = Counter(chain.from_iterable(objects.values))
        tag_key = next((key for key in _TAG_KEYS if uses[key] == len(self.column.values)), None)
        if tag_key and not self.tags and (kinds := _unlike_kinds(objects.values, tag_key)):
            for tags in kinds:
                its_own = objects.where([record[tag_key] in tags for record in objects.values])
                self.variants.append(variant := Shape(its_own, self.parent, self.step, hints, tags))
                variant.fields[tag_key].keywords = {"enum": tags} if len(tags) > 1 else {"const": tags[0]}
            return
        if uses and not self.tags and _is_map(objects.values, uses, self._stands_alone(), hints):
            keys = objects.keys()
            self.keys = Shape(keys, self, "<key>", hints)
            self.members = Shape(objects.members(keys), self, "{}", hints)
            return
        holders: dict[str, list[int]] = {key: [] for key in uses}
        for index, record in enumerate(objects.values):
            for key in record:
                holders[key].append(index)
        self.fields = {key: Shape(objects.pick(at).field(key), self, key, hints) for key, at in holders.items()}
        self.required = [key for key, used in uses.items() if used == len(objects.values)]

    def _describe_arrays(self, arrays: Column, hints: Hints) -> None:
        if _are_tuples(arrays.values):
            for index in range(len(arrays.values[0])):
                self.positions.append(Shape(arrays.element_at(index), self, "[]", hints))
        elif any(arrays.values):
            self.elements = Shape(arrays.elements(), self, "[]", hints)

    def _stands_alone(self) -> bool:
        """Whether this is a file's whole content, give or take a wrapper with a version in it."""
        if self.parent is None:
            return True
        wrapper = self.parent.column.values[0]
        is_wrapped = self.depth == 1 and isinstance(wrapper, dict) and len(wrapper) <= 3
        return is_wrapped and sum(isinstance(member, dict | list) for member in wrapper.values()) == 1

    def walk(self) -> Iterator["Shape"]:
        yield self
        children = (*self.variants, *self.fields.values(), self.keys, self.members, self.elements, *self.positions)
        for child in filter(None, children):
            yield from child.walk()

    @property
    def steps(self) -> list[str]:
        return [*self.parent.steps, self.step] if self.parent else []

    @property
    def is_field(self) -> bool:
        return self.parent is not None and self.parent.fields.get(self.step) is self

    @property
    def nearest_key(self) -> str:
        """The name of the field that this is, or is inside."""
        return self.step if self.is_field else self.parent.nearest_key if self.parent else ""


def _kind(value: Json) -> type:
    return float if type(value) is int else type(value)


def _unlike_kinds(records: list[dict[str, Json]], tag_key: str) -> list[list[str]]:
    """The tag's values, in groups whose records have little else in common. Nothing if they are all much alike."""
    keys: dict[str, set[str]] = {}
    for record in records:
        if not isinstance(record[tag_key], str) or len(keys) > 200:
            return []
        keys.setdefault(record[tag_key], set()).update(record)
    kinds: list[tuple[list[str], set[str]]] = []
    for tag in sorted(keys, key=lambda tag: -len(keys[tag])):
        own = {key for key in keys[tag] if key != tag_key and id_rank(key) not in (0, 2)}
        if alike := next((kind for kind in kinds if len(own & kind[1]) * 2 >= len(own)), None):
            alike[0].append(tag)
            alike[1].update(own)
        else:
            kinds.append(([tag], own))
    return [sorted(tags) for tags, _ in kinds] if 1 < len(kinds) <= len(records) / 3 else []


def _are_tuples(arrays: list[list[Json]]) -> bool:
    """Such as `["stone", 3]`: always the same few types, in the same order."""
    first = tuple(map(_kind, arrays[0][:6]))
    is_mixed = len(first) <= 5 and len(set(first) - {type(None)}) > 1
    return is_mixed and len(arrays) > 1 and all(tuple(map(_kind, array)) == first for array in arrays)


def _is_map(objects: list[dict[str, Json]], uses: Counter[str], stands_alone: bool, hints: Hints) -> bool:
    """A record has a fixed set of keys, each with its own meaning. A map has like values under any names."""
    keys = list(uses)
    if all(key.removeprefix("-").isdecimal() for key in keys):
        return True
    members = [member for record in objects for member in record.values() if member is not None]
    kinds = set(map(_kind, members))
    if len(kinds) != 1:
        return len(keys) > 300
    reuse = len(members) / len(keys)
    always = sum(used == len(objects) for used in uses.values())
    if kinds == {str} and stands_alone and (hints.are_mentioned(keys) or hints.are_ids(keys)):
        return True  # such as a language's texts
    if (
        kinds == {dict}
        and (always < len(keys) or len(objects) == 1)
        and hints.are_mentioned(keys)
        and _are_alike(members)
    ):
        return True  # such as a dialogue's nodes
    if len(objects) > 2 and always * 2 >= len(keys) and len(keys) < 60:
        return False
    if kinds == {dict} and _are_alike(members):
        return hints.are_ids(keys) or (reuse < 3 and len(keys) >= (2 if stands_alone else 4)) or len(keys) >= 25
    is_sparse = len(objects) > 1 and len(keys) >= 25 and reuse < 3
    return (kinds != {dict} and hints.are_ids(keys)) or is_sparse or len(keys) >= (60 if look_like_ids(keys) else 8)


def _are_alike(records: list[dict[str, Json]]) -> bool:
    """Whether a typical record shares at least half its keys with many of the others."""
    uses = Counter(chain.from_iterable(records))
    common = {key for key, used in uses.items() if used > 1 and used * 4 >= len(records)}
    shared = sum(uses[key] for key in common)
    return shared * 2 >= uses.total() > 0 or (bool(uses) and all(map(str.isdecimal, uses)))
