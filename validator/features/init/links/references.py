"""Finds the table that a field names, and the way in which it writes the ids."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import Id
from validator.engine.model.wording import code
from validator.features.init.links import chance
from validator.features.init.links.chance import FEWEST_FOUND
from validator.features.init.links.fields import NameField, is_inside_text, sample_of
from validator.features.init.links.overlap import LearntReference, Overlap, is_distinctive, is_named_after
from validator.features.init.links.tables import Catalog, LearntTable
from validator.features.init.shapes.places import Record, Role
from validator.features.init.words import id_rank, nouns

# Ways to write an id in a text. Each takes linear time. Of two that find as many ids, the earlier one is taken.
_PATTERNS = (
    r"^[#$@](.+)",  # "#logs"
    r"^(?:\(\w+\))?([^()]+)$",  # "(O)337"
    r"^([^/:*= ]+)(?:[/:*= ] ?[0-9.]+)?$",  # "copper/10"
    r"\[([^\[\]]+)\]",  # "Needs [Civil Service]"
    r"([^,;|\s]+(?: [^,;|\s]+)*)",  # "Wool, Iron Bar"
    r"\b([^\W_]+(?:[_.-][^\W_]+)+)",  # "give iron_axe 2"
)
_PREFIX = re.compile(r"[A-Za-z]+[:.](?=[^/]+$)")  # as in "creature.devil"
_LOCAL_SHARE = 0.9  # of the references to a local table must resolve in their own file
_NEARLY_AS_MANY = 0.7  # a table that the field is named after wins with this share of the best one's hits
_FURTHER_TABLE_SHARE = 0.3  # of what is still missing, for an unrelated table to be added
_MOST_TABLES = 12


class ReferenceFinder:
    def __init__(self, catalog: Catalog, is_base_absent: bool) -> None:
        self.catalog = catalog
        self._is_base_absent = is_base_absent
        self.rejected: dict[NameField, LearntReference] = {}  # each with what spoke against it

    def find(self, field: NameField) -> LearntReference | None:
        if not field.is_text:
            return self._by_number(field)
        found = filter(None, map(self._by_text, [field, *_other_spellings(field, self.catalog)]))
        return max(found, key=lambda reference: len(reference.overlap.found), default=None)

    def _by_text(self, field: NameField) -> LearntReference | None:
        hits = {table: ids for table, ids in self.catalog.hits(field).items() if not chance.is_echo(field, table)}
        if not hits:
            return None
        overlap = Overlap(field, self._likeliest_tables(field, hits))
        if field.pattern and field.named_by and not overlap.is_named and overlap.missing:
            return None  # what is left of "mod:stone" may be another kind of thing that is called "stone"
        reason = chance.why_texts_are_ids(overlap, self._is_base_absent)
        if reason is None or not _is_in_reach(overlap):
            return None
        if objection := chance.why_texts_match_by_chance(overlap):
            self.rejected[field] = LearntReference(overlap, objection)
            return None
        return LearntReference(overlap, reason)

    def _likeliest_tables(self, field: NameField, hits: dict[LearntTable, set[Id]]) -> list[LearntTable]:
        """The best one first, and then those that the field also names entries of."""
        most = max(map(len, hits.values()))

        def merit(table: LearntTable) -> tuple[object, ...]:
            has_many = len(hits[table]) >= _NEARLY_AS_MANY * most
            is_own = field.place.variant in table.records if table.is_variant else table.group == field.place.group
            return (
                has_many and is_named_after(field, table),
                has_many and table.is_sure,
                not table.has_texts,  # an entry's id is often the key of its name too
                len(hits[table]),
                len(hits[table] & table.ids),  # in the same letter case
                is_own,
                len(table.ids),
            )

        best, *others = sorted(hits, key=merit, reverse=True)
        tables, found = [best], set(hits[best])
        for other in others:
            more = (hits[other] & other.ids) - found
            if more and len(tables) < _MOST_TABLES and _also_names(field, best, other, more, len(found)):
                tables.append(other)
                found |= more
        return tables

    def _by_number(self, field: NameField) -> LearntReference | None:
        overlaps = [Overlap(field, [table]) for table in self.catalog.hits(field)]

        def merit(reference: LearntReference) -> tuple[object, ...]:
            """`GunStatsId` is nearer to `gun_stats` than to `ship_stats`, and `ShipId` to `ship` than to `my_ship`."""
            table = reference.overlap.table
            own = set(nouns(table.name))
            shared, further = len(own.intersection(field.nouns)), len(own.difference(field.nouns))
            return shared, -further, len(reference.overlap.found), table.is_sure

        named = [
            LearntReference(one, why) for one in overlaps if (why := chance.why_numbers_are_named_after_table(one))
        ]
        if named := [reference for reference in named if _is_in_reach(reference.overlap)]:
            return max(named, key=merit)
        unnamed = [LearntReference(one, why) for one in overlaps if (why := chance.why_numbers_are_no_chance(one))]
        return unnamed[0] if len(unnamed) == 1 and _is_in_reach(unnamed[0].overlap) else None

    def by_analogy(
        self, fields: Sequence[NameField], references: Sequence[LearntReference]
    ) -> Iterator[LearntReference]:
        """For fields with too few values to tell: a `prize` names what `prize` does elsewhere, and `exits.up` what
        all of `exits` do together."""
        by_key: dict[str, Counter[tuple[LearntTable, ...]]] = {}
        for overlap in (reference.overlap for reference in references if not reference.condition):
            if not overlap.field.pattern and overlap.field.key and id_rank(overlap.field.key) is None:
                by_key.setdefault(overlap.field.key, Counter())[tuple(overlap.tables)] += len(overlap.found)
        owners = dict.fromkeys(field.place.owner for field in fields if field.place.role is Role.FIELD)
        by_owner = {owner: self._named_by_all_keys(owner) for owner in owners if owner}
        for field in fields:
            owner, reference = field.place.owner, None
            if field.is_text and field.key in by_key:
                [(tables, _)] = by_key[field.key].most_common(1)
                reference = self._if_it_fits(field, tables, f"{code(field.key)} names that table elsewhere")
            if reference is None and owner and by_owner.get(owner):
                reason = f"the keys of {code(owner.place.key)} all name that table"
                reference = self._if_it_fits(field, by_owner[owner], reason)
            if reference:
                yield reference

    def _named_by_all_keys(self, record: Record) -> list[LearntTable]:
        places = list(record.fields.values())
        types = {kind for place in places for kind in place.column.types} - {type(None)}
        are_alike = types in ({str}, {int}) and all(id_rank(key) is None for key in record.fields)
        if len(places) < 2 or record.place.role is not Role.FIELD or not are_alike:
            return []
        together = NameField(places)
        for table in self.catalog.hits(together):
            overlap = Overlap(together, [table])
            is_enough = len(overlap.found) >= FEWEST_FOUND and not overlap.outside
            if is_enough and (together.is_text or chance.why_numbers_are_no_chance(overlap)):
                return [table]
        return []

    def _if_it_fits(self, field: NameField, tables: Sequence[LearntTable], reason: str) -> LearntReference | None:
        overlap = Overlap(field, list(tables))
        is_seen = all(self.catalog.sees(field.place.group, table) for table in tables) and _is_in_reach(overlap)
        is_enough = overlap.found and (self._is_base_absent or not overlap.outside)
        is_chance = chance.is_echo(field, tables[0]) or chance.why_texts_match_by_chance(overlap)
        if is_seen and is_enough and not is_chance:
            return LearntReference(overlap, reason)
        return None


def _also_names(field: NameField, best: LearntTable, other: LearntTable, more: set[Id], found: int) -> bool:
    """`more` are the values that only the other table has, beyond so many that are found."""
    if best.is_local or other.is_local or (best.path and ":" in best.path.id):
        return False
    if other.is_sure and (is_named_after(field, other) or not best.nouns.isdisjoint(other.nouns)):
        return True
    is_beside = not other.is_variant and (other.group == best.group or other.folder == best.folder != "")
    missing = len(field.values) - found
    are_particular = all(map(is_distinctive, more)) and (len(more) > 1 or missing <= FEWEST_FOUND)
    if other.is_sure and are_particular and len(more) >= FEWEST_FOUND:
        return True
    is_telling = is_beside or (other.is_sure and (are_particular or len(more) >= FEWEST_FOUND))
    return is_telling and len(more) >= _FURTHER_TABLE_SHARE * missing


def _other_spellings(field: NameField, catalog: Catalog) -> Iterator[NameField]:
    texts = [text for text in field.uses if isinstance(text, str)]
    may_hold_prose = field.place.role is not Role.KEY and not is_comment_key(field.key)
    sample = sample_of([text for text in texts if not (text.isalnum() or catalog.having(text))])
    if not sample:
        return
    for pattern in _PATTERNS:
        parts = chain.from_iterable(map(re.compile(pattern).findall, sample))
        if (may_hold_prose or not is_inside_text(pattern)) and any(map(catalog.having, parts)):
            yield NameField(field.places, pattern, field.named_by)
    prefixes = Counter(found[0] for found in map(_PREFIX.match, texts) if found)
    for prefix, total in prefixes.most_common(1):
        if total >= FEWEST_FOUND:
            yield NameField(field.places, f"^{re.escape(prefix)}(.+)", named_by=prefix)


def _is_in_reach(overlap: Overlap) -> bool:
    """A local table's ids count only in their own file."""
    if not overlap.table.is_local:
        return True
    defined, wanted = overlap.table.fields[0].by_file, set(overlap.field.values)
    named = {file: wanted.intersection(ids) for file, ids in overlap.field.sample_by_file.items()}
    found = sum(len(ids.intersection(defined.get(file, ()))) for file, ids in named.items())
    return found >= _LOCAL_SHARE * sum(map(len, named.values()))
