"""Builds the tree of places from a group's values."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from validator.engine.data.column import Column
from validator.engine.data.value import Value
from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import Id, Json
from validator.engine.model.wording import code
from validator.features.init.files.grouping import Group
from validator.features.init.shapes import tags
from validator.features.init.shapes.looseness import loosen_types
from validator.features.init.shapes.orders import ordered_keys, why_are_rising_pairs, why_is_position
from validator.features.init.shapes.places import Place, Record, Role
from validator.features.init.shapes.presence import learn_key_rules
from validator.features.init.shapes.structure import Objects, why_are_tuples, why_holds_its_own_kind, why_is_map

_DEEPEST = 16  # a schema nests up to three times as deep as its data, and must itself stay under the nesting limit
_MOST_WRAPPER_KEYS = 3


class Family(NamedTuple):
    """Tags that turned out to be sorts of one table, as ammunition and armour are both items."""

    name: str
    tags: tuple[Id, ...]


class Hints(NamedTuple):
    """What the rest of the data says. `are_ids` and `families` are known only after a first look for tables."""

    table_key: str | None = None  # the user's choice
    are_ids: Callable[[list[str]], bool] = lambda _: False
    families: Mapping[tuple[str, Id], Family] = {}  # by group and tag
    is_strict: bool = False


def describe_group(group: Group, hints: Hints) -> Place:
    documents = group.documents
    column = Column([document.data for document in documents], lambda index: Value.root(documents[index]))
    if is_one_or_many(group):
        column = joined([column.only(dict), column.only(list).elements()])
    root = Place(group.name, column, Role.FILE, holder=None)
    root.is_strict = hints.is_strict
    Describer(hints, group).describe(root)
    if not hints.is_strict:
        loosen_types(root)
    return root


def is_one_or_many(group: Group) -> bool:
    """Whether some files hold one record and others a list of the same. The root then describes the records."""
    return group.may_mix_forms and {type(document.data) for document in group.documents} == {dict, list}


def joined(columns: Sequence[Column]) -> Column:
    starts = list(accumulate((len(column.values) for column in columns), initial=0))

    def find(index: int) -> Value:
        which = bisect_right(starts, index) - 1
        return columns[which].at(index - starts[which])

    return Column([value for column in columns for value in column.values], find)


class Describer:
    def __init__(self, hints: Hints, group: Group) -> None:
        self._hints = hints
        self._group = group

    def describe(self, place: Place) -> Place:
        if place.depth < _DEEPEST and dict in place.column.types and not place.repeats:
            self._objects(place, place.column.only(dict))
        if place.depth < _DEEPEST and list in place.column.types:
            self._arrays(place, place.column.only(list))
        return place

    def _inner(self, holder: Place, column: Column, role: Role) -> Place:
        place = Place(holder.group, column, role, holder)
        place.repeats = holder.repeats
        return self.describe(place)

    def _arrays(self, place: Place, arrays: Column) -> None:
        if reason := why_are_rising_pairs(arrays.values):
            place.checks["x-order"] = True
            place.reasons.append(reason)
        if not place.repeats and (reason := why_are_tuples(arrays.values)):
            place.reasons.append(f"has a meaning for each position, because {reason}")
            longest = max(map(len, arrays.values))
            place.positions = [self._inner(place, arrays.element_at(at), Role.POSITION) for at in range(longest)]
        elif any(arrays.values):
            place.elements = self._inner(place, arrays.elements(), Role.ELEMENT)

    def _objects(self, place: Place, objects: Column) -> None:
        is_keyed_file = place.role is Role.FILE and self._group.is_keyed
        if not is_keyed_file and (variants := self._variants(place, objects)):
            place.records = [self.fill(variant) for variant in variants]
        elif is_keyed_file or self._is_map(place, objects):
            keys = objects.keys()
            are_data = [not is_comment_key(key) for key in keys.values]
            place.keys = self._inner(place, keys.where(are_data), Role.KEY)
            place.members = self._inner(place, objects.members(keys).where(are_data), Role.MEMBER)
        elif any(objects.values):
            place.records = [self.fill(Record(place, objects))]

    def _is_map(self, place: Place, objects: Column) -> bool:
        if place.role is Role.FILE and self._group.is_one_record_a_file:
            return False
        if reason := why_is_map(Objects(objects.values, _stands_alone(place), self._hints.are_ids)):
            place.reasons.append(f"is a map, because {reason}")
        return reason is not None

    def _variants(self, place: Place, objects: Column) -> list[Record]:
        is_top = place.nesting <= 1 and place.role is not Role.FIELD and not (place.owner and place.owner.tags)
        chosen = self._group.table_key or self._hints.table_key
        if chosen and is_top and any(type(record.get(chosen)) in (str, int) for record in objects.values):
            reason = self._group.reason if self._group.table_key else f"--table-by names {code(chosen)}"
            return self._tables(place, objects, chosen, reason)
        for key in tags.possible_tag_keys(objects.values):
            kinds = tags.kinds_among(tags.split_by(objects.values, key), key)
            if why := tags.why_is_union(kinds, len(objects.values)):
                place.reasons.append(f"is a union by {code(key)}, because {why}")
                kind_of = {tag: tuple(kind) for kind in kinds for tag in kind}
                return _split(place, objects, key, (kind_of[record[key]] for record in objects.values))
        return []

    def _tables(self, place: Place, objects: Column, key: str, reason: str) -> list[Record]:
        def kind_of(tag: Json) -> tuple[Id, ...]:
            if type(tag) not in (str, int):
                return ()
            family = self._hints.families.get((place.group, tag))
            return family.tags if family else (tag,)

        variants = _split(place, objects, key, (kind_of(record.get(key)) for record in objects.values))
        for variant in variants:
            variant.table_reason = reason
            if variant.tags and (family := self._hints.families.get((place.group, variant.tags[0]))):
                variant.name = family.name
                variant.table_reason = f"{reason}; these share most keys, and one field names entries of several"
        return variants

    def fill(self, record: Record) -> Record:
        columns = _columns_by_key(record.column)
        if recursive_keys := _absorb_its_own_kind(record, columns):
            columns = _columns_by_key(record.column)
        for key, column in columns.items():
            field = Place(record.place.group, column, Role.FIELD, record.place, key, record)
            field.repeats = record if key in recursive_keys else None
            record.fields[key] = self.describe(field)
            if reason := why_is_position(key, record):
                field.checks["x-index"] = True
                field.reasons.append(reason)
        record.key_rules = learn_key_rules(record)
        record.orders = list(ordered_keys(record))
        return record


def _columns_by_key(records: Column) -> dict[str, Column]:
    holders: dict[str, list[int]] = defaultdict(list)
    for index, record in enumerate(records.values):
        for key in record:
            holders[key].append(index)
    return {key: records.pick(indexes).field(key) for key, indexes in holders.items()}


def _absorb_its_own_kind(record: Record, columns: dict[str, Column]) -> set[str]:
    """Adds the records of its own kind that are nested in it, at any depth, and returns the keys that hold them."""
    if record.tag_key or record.place.role is Role.FILE:
        return set()
    keys = set()
    for key, column in columns.items():
        if reason := why_holds_its_own_kind(key, columns, _objects_in(column).values):
            record.place.reasons.append(f"has more of its own kind under {code(key)}, because {reason}")
            keys.add(key)
    if keys:
        levels = [record.column]
        while levels[-1].values:
            levels.append(joined([_objects_in(levels[-1].field(key)) for key in sorted(keys)]))
        record.column, record.is_recursive = joined(levels), True
    return keys


def _objects_in(column: Column) -> Column:
    """Its own, and those in its lists or lists of lists."""
    objects = column.only(dict) if dict in column.types else column.pick([])
    return joined([objects, _objects_in(column.only(list).elements())]) if list in column.types else objects


def _split(place: Place, objects: Column, key: str, kinds: Iterable[tuple[Id, ...]]) -> list[Record]:
    variants = [Record(place, column, key, kind) for kind, column in objects.split(kinds)]
    return sorted(variants, key=lambda variant: (not variant.tags, variant.name.lower()))


def _stands_alone(place: Place) -> bool:
    """Whether this is a file's whole content, give or take a wrapper with a version in it."""
    if place.holder is None or place.owner is None:
        return place.role is Role.FILE and not place.key
    wrapper = place.owner.column.values[0]
    is_wrapped = place.depth == 1 and len(wrapper) <= _MOST_WRAPPER_KEYS
    return is_wrapped and sum(isinstance(member, dict | list) for member in wrapper.values()) == 1
