"""Finds the keys that could be their records' ids."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import Id
from validator.engine.model.wording import code
from validator.features.init.files.grouping import Group
from validator.features.init.links.fields import NameField, can_hold_ids, with_elements
from validator.features.init.shapes.places import Place, Record, Role
from validator.features.init.words import IdRank, id_rank, is_tag_key, look_like_ids, nouns, words

_USUAL_SHARE = 0.75  # of the records must have an id, which leaves room for comments and defaults
# The share of the values that must be distinct. A plain `id` that repeats now and then is an id with a bug in it.
_DISTINCT_IF_PLAIN = 0.75
_DISTINCT_OTHERWISE = 0.95
_FEWEST_UNNAMED = 3
_DEEPEST_WRAPPED = 2
_LONGEST_NAME = 60
_ABSTRACT_KEYS = (("abstract",), ("is", "abstract"), ("is", "template"))


class PossibleIds:
    """A field whose values may be the ids of a table."""

    def __init__(self, field: NameField, group: Group, records: list[Record], rank: IdRank | None, reason: str) -> None:
        self.field = field
        self.group = group
        self.records = records  # the entries, if they are records
        self.rank = rank  # none if nothing but its values speak for it
        self.reason = reason
        self.is_for_display = False  # it is a name in words, beside another key that could be the id
        abstract = abstract_key_in(records if field.place.role is Role.FIELD else [], field.key)
        self.abstract_key = abstract.key
        self.ids: set[Id] = {*field.uses, *abstract.names}
        entry = field.place.holder if field.place.role is Role.FIELD else field.place
        assert entry
        self.entry = entry  # the place of each entry
        are_files = group.is_one_record_a_file or (group.may_mix_forms and bool(_root_of(entry).records))
        self.is_top_level = entry.nesting == (0 if are_files else 1) and entry.role is not Role.FIELD

    @property
    def is_main(self) -> bool:
        """Whether each of the files' own records has one, under a key that is named like an id."""
        return self.is_top_level and self.rank is not None and not self.is_local

    @cached_property
    def is_local(self) -> bool:
        """Whether they repeat from file to file, and never within one, as the "start" of each dialogue does."""
        may_have_slips = self.is_top_level and not self.group.is_series
        if self.distinct_share >= (_DISTINCT_OTHERWISE if may_have_slips else 1):
            return False
        if max(self.field.uses.values()) > len(self.group.documents):
            return False
        files = self.field.by_file
        return all(len(set(ids)) == len(ids) for ids in files.values()) and 1 < len(files) < self.field.uses.total()

    @property
    def is_unique(self) -> bool:
        """Or so nearly that the repeats are slips, or on purpose."""
        if self.is_top_level:
            least = _DISTINCT_IF_PLAIN if self.rank is IdRank.PLAIN else _DISTINCT_OTHERWISE
        else:
            least = 1.0 if self.rank is None or self.entry.role is Role.KEY else _DISTINCT_OTHERWISE
        return self.is_local or self.distinct_share >= least

    @cached_property
    def distinct_share(self) -> float:
        """A mod may define an id again."""
        total, different = self.field.uses.total(), len(self.field.uses)
        layers = len({document.layer for document in self.group.documents})
        if different == total or layers == 1 or different * layers < _DISTINCT_IF_PLAIN * total:
            return different / total
        return len({(file.layer, id) for file, ids in self.field.by_file.items() for id in ids}) / total

    @property
    def width(self) -> int:
        return sum(len(record.fields) for record in self.records)


class Abstract(NamedTuple):
    key: str | None
    names: list[str]


def abstract_key_in(records: list[Record], id_key: str) -> Abstract:
    """The key that marks an entry as only a parent: by a flag, or by holding its name in place of the id."""
    values = [value for record in records for value in record.column.values]
    for key in dict.fromkeys(key for record in records for key in record.fields if words(key) in _ABSTRACT_KEYS):
        marked = [value for value in values if key in value]
        if all(type(value[key]) is str and id_key not in value for value in marked):
            return Abstract(key, [value[key] for value in marked])
        if all(type(value[key]) is bool for value in marked):
            return Abstract(key, [])
    return Abstract(None, [])


def candidates_in(root: Place, group: Group) -> Iterator[PossibleIds]:
    for place in root.walk():
        if place.keys and place.members and place.keys.column.values:
            yield from _keys_of_map(place.keys, place.members, group)
        elif place.role is Role.ELEMENT and place.depth == 1 and place.column.types == {str}:
            yield PossibleIds(NameField([place]), group, [], rank=None, reason="the file is a list of names")
        is_one_of_many = place.role in (Role.ELEMENT, Role.MEMBER) or (place.nesting == 0 and len(group.documents) > 1)
        if any(record.table_reason for record in place.records):
            for record in place.records:
                yield from _keys_of_records([record], group)
        elif place.records and is_one_of_many:
            identified = [record for record in place.records if any(id_rank(key) is not None for key in record.fields)]
            found = _keys_of_records(identified or place.records, group)
            # A record inside each file's own, such as its `music`, may have a `name` that is no id.
            yield from (one for one in found if place.role is not Role.FIELD or one.rank is IdRank.PLAIN)


def _keys_of_map(keys: Place, members: Place, group: Group) -> Iterator[PossibleIds]:
    holds_records = dict in members.column.types
    rank = IdRank.PLAIN if holds_records else IdRank.OF_A_KIND
    candidate = PossibleIds(NameField([keys]), group, members.records, rank, "they are the keys of a map")
    # Plain values under keys are entries only if they are what the file is for, as in a file of prices.
    if holds_records or (candidate.is_top_level and keys.depth <= _DEEPEST_WRAPPED):
        yield candidate


def _keys_of_records(records: list[Record], group: Group) -> Iterator[PossibleIds]:
    total = sum(record.total for record in records)
    places: dict[str, list[Place]] = {}
    for record in records:
        for key, place in record.fields.items():
            if not is_comment_key(key):
                places.setdefault(key, []).append(place)
    if not places:
        return
    ranks = {key: rank for key in places if (rank := id_rank(key)) is not None}
    fields = {key: field for key in ranks if (field := _as_id_field(key, places[key], records, total))}
    is_keyed = records[0].place.role is Role.MEMBER
    for key, field in fields.items():
        if _may_be_own_id(key, field, {other: ranks[other] for other in fields}, is_keyed, group, records[0]):
            candidate = PossibleIds(field, group, records, ranks[key], f"{code(key)} is named like an id")
            is_in_words = words(key)[-1] == "name" and any(str(name)[:1].isupper() for name in field.uses)
            candidate.is_for_display = is_in_words and len(fields) > 1
            yield candidate
    first = next(iter(places))
    if fields or is_keyed or records[0].place.nesting > 1 or total < _FEWEST_UNNAMED or is_tag_key(first):
        return
    first_field = _as_id_field(first, places[first], records, total)
    if first_field and first_field.is_text and _are_names(first_field.uses):
        yield PossibleIds(first_field, group, records, None, f"{code(first)} is the first key of each record")


def _as_id_field(key: str, places: list[Place], records: list[Record], total: int) -> NameField | None:
    present = sum(len(place.column.values) for place in places) + len(abstract_key_in(records, key).names)
    types = {kind for place in places for kind in place.column.types} - {type(None)}
    is_one_type = types <= {str, list} or types <= {int, float}
    if present < _USUAL_SHARE * total or not is_one_type or not all(map(can_hold_ids, places)):
        return None
    field = NameField([inner for place in places for inner in with_elements(place)])
    return field if field.uses and field.uses[""] <= (1 - _USUAL_SHARE) * total else None


def _may_be_own_id(
    key: str, field: NameField, ranks: dict[str, IdRank], is_keyed: bool, group: Group, record: Record
) -> bool:
    """`ranks` has all the keys of these records that are named like ids."""
    rank, best = ranks[key], min(ranks.values())
    if rank is IdRank.PLAIN:
        return True
    if is_keyed:
        return False
    if rank is IdRank.NAME:
        # Beside a better key, a name that reads like an id may be a second one. Otherwise it is for display.
        may_be_id = best is not IdRank.PLAIN or look_like_ids(map(str, field.uses))
        return field.is_text and _are_names(field.uses) and may_be_id
    own_nouns = {*nouns(group.name), *nouns(record.name)}
    alike = [other for other in ranks if ranks[other] is rank]
    return best is rank and key == next((other for other in alike if own_nouns & set(nouns(other))), alike[0])


def _are_names(uses: Counter[Id]) -> bool:
    return all(len(str(name)) <= _LONGEST_NAME for name in uses)


def _root_of(place: Place) -> Place:
    return _root_of(place.holder) if place.holder else place
