"""Finds the tag, such as `type`, whose value says which keys a record has."""

from collections.abc import Mapping

from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import Id, Json
from validator.features.init.words import IdRank, id_rank, is_tag_key

_OTHER_TAG_KEYS = ("trigger", "function", "condition", "op", "action", "command")
_MOST_TAGS = 200  # with more, the key is a name and no tag; and each tag is compared with every kind
_FEWEST_RECORDS_A_KIND = 3  # on average; with fewer, the keys that a kind lacks say nothing

ByTag = Mapping[Id, list[dict[str, Json]]]


def possible_tag_keys(records: list[dict[str, Json]]) -> list[str]:
    keys = [key for key in records[0] if is_tag_key(key) or key in _OTHER_TAG_KEYS]
    return [key for key in keys if all(type(record.get(key)) in (str, int) for record in records)]


def split_by(records: list[dict[str, Json]], key: str) -> ByTag:
    by_tag: dict[Id, list[dict[str, Json]]] = {}
    for record in records:
        by_tag.setdefault(record[key], []).append(record)
    return by_tag


def kinds_among(by_tag: ByTag, tag_key: str) -> list[list[Id]]:
    """The tags, in groups whose records have most keys in common."""
    if len(by_tag) > _MOST_TAGS:
        return []
    keys = {tag: _telling_keys(records, tag_key) for tag, records in by_tag.items()}
    kinds: list[tuple[list[Id], set[str]]] = []
    for tag in sorted(keys, key=lambda tag: -len(keys[tag])):
        for tags, known in kinds:
            if len(keys[tag] & known) * 2 >= len(keys[tag]):
                tags.append(tag)
                known.update(keys[tag])
                break
        else:
            kinds.append(([tag], set(keys[tag])))
    return [sorted(tags, key=str) for tags, _ in kinds]


def why_is_union(kinds: list[list[Id]], total: int) -> str | None:
    """As when each `"type": "heal"` has an `amount`, and each `"type": "throw"` a `range` and an `arc`."""
    if 1 < len(kinds) <= total / _FEWEST_RECORDS_A_KIND:
        return f"its values go with {len(kinds)} different sets of keys"
    return None


def _telling_keys(records: list[dict[str, Json]], tag_key: str) -> set[str]:
    keys = set[str]().union(*records)
    return {k for k in keys if k != tag_key and not is_comment_key(k) and id_rank(k) not in (IdRank.PLAIN, IdRank.NAME)}
