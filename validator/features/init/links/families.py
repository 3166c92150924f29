"""Finds the tags that are only sorts of one table, as ammunition and armour are both items."""

from collections import Counter
from collections.abc import Iterable

from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import Id
from validator.features.init.describing import Family
from validator.features.init.links.fields import NameField
from validator.features.init.links.tables import Catalog, LearntTable
from validator.features.init.words import id_rank, last_noun, plural

_SHARED_KEYS_SHARE = 0.6  # of the smaller one's usual keys
_FEWEST_SHARED_KEYS = 3
_CLASHING_SHARE = 0.02  # of the smaller one's ids; one table cannot have more twice


class TagFamily:
    """One table that a tag chooses, or several that were found to be one."""

    def __init__(self, table: LearntTable) -> None:
        [record] = table.records
        self.group = table.group
        self.name = record.name
        self.tags = list(record.tags)
        self.ids = set(table.ids)
        uses = {key: len(field.column.values) for key, field in record.fields.items()}
        self.keys = {key for key in uses if key != record.tag_key and id_rank(key) is None and not is_comment_key(key)}
        self.usual_keys = {key for key in self.keys if uses[key] * 3 >= record.total}
        self.called: Counter[str] = Counter()  # by the keys that name its entries

    def is_like(self, smaller: "TagFamily") -> bool:
        """Tools and food are both items if they have many keys in common, such as a price and a weight, and no ids."""
        shared = smaller.usual_keys & self.keys
        is_alike = len(shared) >= max(_SHARED_KEYS_SHARE * len(smaller.usual_keys), _FEWEST_SHARED_KEYS)
        return is_alike and len(self.ids & smaller.ids) <= _CLASHING_SHARE * len(smaller.ids)

    def take_in(self, smaller: "TagFamily") -> None:
        self.tags += smaller.tags
        self.ids |= smaller.ids
        self.keys |= smaller.keys
        self.called += smaller.called


def find_families(catalog: Catalog, fields: Iterable[NameField]) -> dict[tuple[str, Id], Family]:
    sorts = {
        t: TagFamily(t)
        for t in catalog.tables
        if t.is_variant and t.is_sure and t.records[0].tags and len(t.records) == 1
    }
    if not sorts:
        return {}
    pairs: Counter[tuple[LearntTable, LearntTable]] = Counter()  # that one field names entries of
    for field in (field for field in fields if field.is_text):
        having = ([table for table in catalog.having(id) if table in sorts and id in table.ids] for id in field.uses)
        named = Counter(tables[0] for tables in having if len(tables) == 1)
        if named.total() > 1:
            first, *others = (table for table, _ in named.most_common())
            pairs.update((first, other) for other in others if other.group == first.group)
            sorts[first].called[last_noun(field.key)] += named.total() if others else 0
    for _ in range(2):  # the second round is for those that only a grown family is like
        for (one, other), _ in pairs.most_common():
            smaller, larger = sorted((sorts[one], sorts[other]), key=lambda sort: len(sort.ids))
            if smaller is not larger and larger.is_like(smaller):
                larger.take_in(smaller)
                sorts = {table: larger if sort is smaller else sort for table, sort in sorts.items()}
    return {
        (sort.group, tag): Family(_name_of(sort), tuple(sorted(sort.tags, key=str)))
        for sort in dict.fromkeys(sorts.values())
        for tag in sort.tags
        if len(sort.tags) > 1
    }


def _name_of(sort: TagFamily) -> str:
    """What the keys that refer to it call it, if it is not mostly one tag's."""
    nouns = [noun for noun, uses in sort.called.most_common() if noun and uses]
    return plural(nouns[0]) if nouns and len(sort.tags) > 2 else sort.name
