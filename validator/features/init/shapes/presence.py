"""Learns which keys a record must have: those that enough of its siblings all have.

Siblings are the records at one place. A child that names a parent is no sibling, since it may inherit any key, and
under a tag such as `type` the records of each value are also siblings among themselves.
"""

from collections import Counter

from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import Id, Json, is_number
from validator.engine.model.wording import code
from validator.features.init.shapes.places import KeyRules, Record
from validator.features.init.shapes.tags import ByTag, possible_tag_keys, split_by
from validator.features.init.words import IdRank, id_rank

FEWEST_SIBLINGS = 20
_FEWEST_SIBLINGS_IF_STRICT = 3  # what two entries of a list both have may still be optional
_FEWEST_HOLDERS = 10  # of a key, among enough siblings, to show what it comes with
_MOST_CHANCE_OF_COINCIDENCE = 0.002
_FEWEST_TAGS_THAT_NAME_KEYS = 2
_FEWEST_TAGS_TO_SPEAK_FOR_ALL = 3  # what one or two types have says nothing about a new one


def learn_key_rules(record: Record) -> KeyRules:
    if record.place.is_strict:
        return KeyRules(_required_if_strict(record), companions=_companions(record, record.column.values, set()))
    parent_key = record.place.parent_key
    siblings = [value for value in record.column.values if parent_key not in value]
    if not siblings:
        return KeyRules()
    tag_key = record.tag_key if record.tags else next(iter(possible_tag_keys(siblings)), "")
    by_tag = split_by(siblings, tag_key) if tag_key else {}
    named_by_tag = _keys_named_by_tags(record, tag_key, by_tag)
    if len(siblings) < FEWEST_SIBLINGS:
        return KeyRules([], tag_key, named_by_tag, {}, parent_key) if named_by_tag else KeyRules()
    common = _needed_by(siblings)
    is_for_any_tag = bool(record.tags) or not by_tag or len(by_tag) >= _FEWEST_TAGS_TO_SPEAK_FOR_ALL
    required = common if is_for_any_tag else [tag_key]
    required_by_tag: dict[Id, list[str]] = {}
    for tag, some in by_tag.items():
        keys = _needed_by(some) if len(some) >= FEWEST_SIBLINGS else common
        if further := [key for key in dict.fromkeys([*keys, *named_by_tag.get(tag, ())]) if key not in required]:
            required_by_tag[tag] = further
    companions = _companions(record, siblings, settled=set(common).union(*required_by_tag.values()))
    return KeyRules(required, tag_key, required_by_tag, companions, parent_key)


def why_tags_name_keys(tags: list[Id]) -> str | None:
    """Each `"type": "trap"` has a `trap`, and each `"type": "field"` a `field`. That needs few records to show."""
    if len(tags) >= _FEWEST_TAGS_THAT_NAME_KEYS:
        return f"names a key that the record then needs, as {code(str(tags[0]))} does"
    return None


def _keys_named_by_tags(record: Record, tag_key: str, by_tag: ByTag) -> dict[Id, list[str]]:
    tags = [tag for tag, some in by_tag.items() if all(tag in value for value in some)]
    if not (reason := why_tags_name_keys(tags)):
        return {}
    record.fields[tag_key].reasons.append(reason)
    return {tag: [str(tag)] for tag in tags}


def _needed_by(siblings: list[dict[str, Json]]) -> list[str]:
    """A key that is false or empty in them all only spells out what leaving it out would mean."""
    return [key for key in _keys_in_all(siblings) if any(value[key] or is_number(value[key]) for value in siblings)]


def _keys_in_all(records: list[dict[str, Json]]) -> list[str]:
    """In the order of the first record."""
    common = set(records[0]).intersection(*records)
    return [key for key in records[0] if key in common and not is_comment_key(key)]


def why_needs_companion(key: str, other: str, holders: Counter[str], siblings: int) -> str | None:
    """For a key that never comes without the other, as `charges` never comes without `ammo`. If few records have it,
    the other must be so rare that this is no coincidence."""
    chance = (holders[other] / siblings) ** holders[key]
    if holders[key] >= FEWEST_SIBLINGS or chance <= _MOST_CHANCE_OF_COINCIDENCE:
        return f"needs {code(other)}, which all {holders[key]:,} records with it have"
    return None


def _companions(record: Record, siblings: list[dict[str, Json]], settled: set[str]) -> dict[str, str]:
    """One for each key, the rarest. Keys that always come together make a ring, so that each needs all the others."""
    if len(siblings) < FEWEST_SIBLINGS:
        return {}
    if any(type(None) in field.column.types for field in record.fields.values()):
        siblings = [{key: member for key, member in value.items() if member is not None} for value in siblings]
    key_sets = Counter(map(frozenset, siblings))
    holders: Counter[str] = Counter()
    always_with: dict[str, frozenset[str]] = {}
    for keys, times in key_sets.items():
        for key in keys:
            holders[key] += times
            always_with[key] = always_with[key] & keys if key in always_with else keys
    companions = {}
    for key in record.fields:
        if holders[key] < _FEWEST_HOLDERS or key in settled or is_comment_key(key):
            continue
        others = [other for other in always_with[key] if other != key and holders[other] < len(siblings)]
        for other in sorted(others, key=lambda other: (holders[other], other < key, other)):
            if not is_comment_key(other) and (reason := why_needs_companion(key, other, holders, len(siblings))):
                companions[key] = other
                record.fields[key].reasons.append(reason)
                break
    return companions


def _required_if_strict(record: Record) -> list[str]:
    common = _keys_in_all(record.column.values)
    is_thin = record.total < _FEWEST_SIBLINGS_IF_STRICT and (record.place.nesting > 0 or bool(record.tags))
    return [key for key in common if not is_thin or id_rank(key) is IdRank.PLAIN]
