"""Decides which of the possible ids make a table, and which tables are one."""

import posixpath
from collections import Counter
from collections.abc import Mapping

from validator.engine.data.table_settings import PathTemplate
from validator.engine.model.values import Id
from validator.engine.model.wording import code
from validator.features.init.files.globs import folders_above
from validator.features.init.files.grouping import Group
from validator.features.init.files.outline import have_few_in_common
from validator.features.init.files.survey import Survey
from validator.features.init.links.identifiers import Candidate, abstract_key_in, candidates_in, why_values_are_distinct
from validator.features.init.links.paths import ids_by_path
from validator.features.init.links.tables import Catalog, Table
from validator.features.init.shapes.places import Place, Record, Role
from validator.features.init.words import IdRank, NamePool, last_noun, nouns, stem

_SIDE_TABLE_SHARE = 0.9  # of its ids are another table's
_USE_SHARE = 0.2  # for a field that is less surely an id, since the rest may be a base game's
_FEWEST_IN_SIDE_TABLE = 3
_FEWEST_NUMBERS_IN_SIDE_TABLE = 30
_FEWEST_IN_GROUPS = 10  # entries of a nested list that nothing refers to, before they are taken for a table
_FEWEST_KEYS_OF_DEFINITION = 3  # `{"id": ..., "count": ...}` is a use of something, not its definition
_USUAL_HOME_SHARE = 0.8
_FEWEST_TO_REQUIRE_UNIQUE = 6


class Defining:
    def __init__(self, groups: Mapping[Place, Group], survey: Survey, catalog: Catalog) -> None:
        self._groups = groups
        self._survey = survey
        self._catalog = catalog
        self._names = NamePool(table.name for table in catalog.tables)
        self._wrapper_keys = Counter(key for root in groups for record in root.records for key in record.fields)
        self._references: set[Record] = set()  # records whose text id is another table's
        self._identified: set[Record] = set()
        self.candidates = [found for root, group in groups.items() for found in candidates_in(root, group)]

    def add_tables(self, paths: Mapping[str, PathTemplate]) -> None:
        """`paths` has, by name, the groups whose files could be named by their paths."""
        distinct = list(filter(why_values_are_distinct, self.candidates))
        # The largest and plainest go first, so that a side table finds the table that it extends.
        distinct.sort(key=_precedence)
        has_own_ids = {c.group.name for c in distinct if c.is_top_level and c.rank is IdRank.PLAIN and not c.is_local}
        has_own_ids |= {c.group.name for c in distinct if c.entry.role is Role.FILE and _are_file_names(c)}
        by_path = {root: group for root, group in self._groups.items() if group.name in paths and not group.table_key}
        are_entries = {
            root
            for root, group in by_path.items()
            if group.pack or (group.is_one_record_a_file and group.name not in has_own_ids)
        }
        for root in (root for root in by_path if root in are_entries):
            self._add_path_table(root, paths[root.group], is_sure=True)
        for candidate in distinct:
            self._consider(candidate)
        for root in (root for root in by_path if root not in are_entries):
            self._add_path_table(root, paths[root.group], is_sure=False)

    def _add_path_table(self, root: Place, path: PathTemplate, is_sure: bool) -> None:
        """Files that have ids in them may still be named by their paths, which only a reference can show."""
        group = self._groups[root]
        ids = ids_by_path(group, path)
        if any(table.ids.issuperset(ids) for table in self._catalog.in_group(group.name)):
            return
        name = self._names.take(group.name, f"{group.name}_files")
        table = Table(name, ids, group.reason if group.pack else "each file is one entry", about=[group.name])
        table.path, table.group, table.folder, table.is_sure = path, group.name, group.folder, is_sure
        if is_sure:
            table.records = root.records
            table.abstract_key = abstract_key_in(root.records, id_key="").key
            self._identified.update(root.records)
        self._catalog.add(table)

    def _consider(self, candidate: Candidate) -> None:
        if self.why_is_reference(candidate):
            self._references.update(candidate.records if candidate.field.is_text else ())
            return
        if self.why_is_only_a_use(candidate):
            return
        if not candidate.field.is_text and not self._references.isdisjoint(candidate.records):
            return  # a number that is unique in a side table is no id of its own
        name = self._name_for(candidate)
        kin = next((t for t in self._catalog.called(last_noun(name)) if self.why_are_kin(candidate, name, t)), None)
        if kin and have_few_in_common(kin.ids, candidate.ids):
            table = kin
            table.folder = posixpath.commonpath([table.folder, candidate.group.folder])
            self._catalog.note(table, candidate.ids - table.ids)
            table.ids |= candidate.ids
        else:
            table = self._new_table(candidate, name)
            table.kin = kin or table
            self._catalog.add(table)
        table.fields.append(candidate.field)
        table.records += candidate.records
        table.abstract_key = table.abstract_key or candidate.abstract_key
        self._identified.update(candidate.records)

    def _new_table(self, candidate: Candidate, name: str) -> Table:
        group, field, first = candidate.group, candidate.field, next(iter(candidate.records), None)
        is_second_id = not self._identified.isdisjoint(candidate.records)
        outer = field.place.variant.name if field.place.variant and not candidate.is_top_level else group.name
        choices = (
            [f"{name}_{field.key}"]
            if is_second_id
            else [name, f"{outer}_{candidate.entry.key or name}", f"{name}_{field.key}"]
        )
        about = [name, *(str(tag) for tag in (first.tags if first and first.table_reason else ()))]
        if candidate.is_top_level and not (first and first.table_reason):
            about += [
                group.name,
                *([stem(group.documents[0].name)] if len(group.documents) == 1 else ()),
                *([field.key] if candidate.rank is IdRank.OF_A_KIND and first else ()),
            ]
        reason = f"{candidate.reason}, and {why_values_are_distinct(candidate)}"
        if first and first.table_reason:
            reason += f"; {first.table_reason}"
        table = Table(self._names.take(*choices), candidate.ids, reason, about)
        table.group, table.folder, table.is_local = group.name, group.folder, candidate.is_local
        is_main_id = not is_second_id or candidate.rank is IdRank.PLAIN
        table.is_sure = is_main_id and bool(why_is_surely_a_table(candidate) or self.why_stands_in_groups(candidate))
        return table

    def why_is_reference(self, candidate: Candidate) -> str | None:
        """A field that is unique may still only name the entries of another table, as a side table's id does."""
        field, is_plain = candidate.field, candidate.rank is IdRank.PLAIN
        if is_plain and any(record.table_reason for record in candidate.records):
            return None
        hits = self._catalog.hits(field, list(field.uses))
        hits = {table: found for table, found in hits.items() if not self._is_own_kind(candidate, table)}
        if any(len(hits[table]) == len(field.uses) for table in hits if _share_records(candidate, table)):
            return "it repeats its record's key"
        if not field.is_text and is_plain and (candidate.is_top_level or candidate.is_local):
            return why_numbers_are_anothers(candidate, hits)
        may_be_named = candidate.rank is IdRank.OF_A_KIND or not candidate.is_top_level
        for table, found in hits.items():
            if may_be_named and not table.nouns.isdisjoint(field.nouns) and len(found) >= min(2, len(field.uses)):
                return f"it is named after {code(table.name)}, and holds some of its ids"
        total = len(set().union(*hits.values())) if field.is_text else 0
        if why_is_surely_a_table(candidate) or candidate.is_local or not self._is_inside_an_entry(candidate):
            least = max(_SIDE_TABLE_SHARE * len(field.uses), _FEWEST_IN_SIDE_TABLE)
        else:
            least = _USE_SHARE * len(field.uses)
        if candidate.rank is None:
            least = _USE_SHARE * len(field.uses)
        return "many of its values are ids of other tables" if total >= least else None

    def why_is_only_a_use(self, candidate: Candidate) -> str | None:
        """Such as `{"id": "ore", "count": 2}` in a recipe, where ores are defined in the game's code."""
        is_thin = candidate.width < _FEWEST_KEYS_OF_DEFINITION or len(candidate.ids) < _FEWEST_IN_SIDE_TABLE
        if (
            is_thin
            and not candidate.is_local
            and candidate.entry.role is not Role.KEY
            and self._is_inside_an_entry(candidate)
        ):
            return "it stands inside an entry, with hardly anything beside it"
        return None

    def _is_inside_an_entry(self, candidate: Candidate) -> bool:
        owner = candidate.entry.owner
        while owner is not None:
            if owner in self._identified or owner in self._references or owner.table_reason:
                return True
            owner = owner.place.owner
        return False

    def _is_own_kind(self, candidate: Candidate, table: Table) -> bool:
        """Whether it is a table in its own right, even if this other one has the same ids."""
        if not candidate.is_top_level or table.group == candidate.group.name:
            return False
        same_key = any(field.key == candidate.field.key for field in table.fields)
        own_file = stem(candidate.group.documents[0].name)
        is_other_version = same_key and table.folder != candidate.group.folder and own_file in table.about[1:]
        topic = self._survey.topic_of(candidate.group.name)
        is_named_elsewhere = candidate.rank is not IdRank.OF_A_KIND and bool(topic) and topic not in table.nouns
        return not candidate.is_local and (is_other_version or (is_named_elsewhere and bool(candidate.records)))

    def why_are_kin(self, candidate: Candidate, name: str, table: Table) -> str | None:
        """As `forest_items` is to `items`."""
        is_plain = table.is_sure and table.kin is table and not (table.is_variant or table.path)
        is_chosen_by_tag = any(record.table_reason for record in candidate.records)
        is_text = candidate.field.is_text and isinstance(next(iter(table.ids), 0), str)
        is_plain = is_plain and self._catalog.sees(candidate.group.name, table)
        if is_plain and is_text and why_is_surely_a_table(candidate) and not is_chosen_by_tag:
            return self._survey.why_name_one_kind(name, table.name) if table.group != candidate.group.name else None
        return None

    def why_stands_in_groups(self, candidate: Candidate) -> str | None:
        """As techs do in the columns of a tech tree."""
        if candidate.rank not in (IdRank.PLAIN, IdRank.NAME) or candidate.is_local or candidate.distinct_share < 1:
            return None
        is_large = len(candidate.ids) >= _FEWEST_IN_GROUPS and candidate.width >= _FEWEST_KEYS_OF_DEFINITION
        is_in_groups = candidate.entry.nesting == 2 and candidate.entry.role is not Role.FIELD
        if is_large and is_in_groups and not self._is_inside_an_entry(candidate):
            return "the records around them have no ids of their own"
        return None

    def _name_for(self, candidate: Candidate) -> str:
        record = next(iter(candidate.records), None)
        if candidate.group.given_globs and candidate.is_top_level:
            return candidate.group.name
        if record and record.table_reason and record.tags:
            return record.name.lower() if nouns(record.name) else _usual_home(record)
        # Some games call every file's list "items", so that key counts only if no other file has it.
        key, group = candidate.entry.key, candidate.group.name
        is_telling = not candidate.is_top_level or self._wrapper_keys[key] == 1 or not nouns(group)
        return key if nouns(key) and is_telling else group

    def mark_unique_keys(self) -> None:
        """For a list whose records have ids that make no table."""
        for candidate in self.candidates:
            field, array = candidate.field, candidate.entry.holder
            is_plain_list = candidate.entry.role is Role.ELEMENT and len(candidate.records) == 1
            is_free = "x-id" not in field.place.keywords and (candidate.is_top_level or not field.place.keywords)
            is_id = is_plain_list and is_free and candidate.rank is IdRank.PLAIN
            if array and is_id and why_tells_elements_apart(field.key, array):
                array.keywords.setdefault("x-unique", field.key)


def why_is_surely_a_table(candidate: Candidate) -> str | None:
    """An unused table still catches duplicates, and names its entries in findings."""
    if candidate.is_top_level and candidate.rank is not None and not candidate.is_local:
        return "each of the files' records has one"
    return None


def why_numbers_are_anothers(candidate: Candidate, hits: Mapping[Table, set[Id]]) -> str | None:
    """For a map whose keys are numbers. A table's own numbers would have few gaps."""
    ids = candidate.ids
    if candidate.entry.role is not Role.KEY or len(ids) < _FEWEST_NUMBERS_IN_SIDE_TABLE:
        return None
    has_gaps = len(ids) < _SIDE_TABLE_SHARE * (max(map(int, ids)) - min(map(int, ids)))
    is_within = any(len(found) == len(ids) < len(table.ids) for table, found in hits.items())
    return "its keys are some of another table's numbers" if has_gaps and is_within else None


def _share_records(candidate: Candidate, table: Table) -> bool:
    return (
        candidate.field.is_text and bool(candidate.records) and candidate.records[0] in table.records and not table.path
    )


def why_tells_elements_apart(key: str, array: Place) -> str | None:
    if array.column.types - {type(None)} != {list} or array.elements is None or array.elements.column.types != {dict}:
        return None
    lists = [[str(record[key]) for record in some if key in record] for some in array.column.only(list).values]
    is_enough = sum(len(ids) for ids in lists if len(ids) > 1) >= _FEWEST_TO_REQUIRE_UNIQUE
    return "no list has one twice" if is_enough and all(len(set(ids)) == len(ids) for ids in lists) else None


def _precedence(candidate: Candidate) -> tuple[object, ...]:
    field = candidate.field
    return (
        candidate.rank is None,
        not candidate.is_top_level,
        candidate.entry.role is Role.MEMBER,  # after the key that it stands under
        candidate.is_local,
        candidate.is_for_display,
        not field.is_text,
        candidate.rank is IdRank.OF_A_KIND,
        -len(field.uses),
        -candidate.width,
        candidate.rank or 0,
    )


def _are_file_names(candidate: Candidate) -> bool:
    return candidate.rank is not None and candidate.ids == {stem(file.name) for file in candidate.group.documents}


def _usual_home(record: Record) -> str:
    """A number is no name, so its table is called after the folder or the file that has nearly all its records."""
    paths = (
        posixpath.splitext(value.file)[0] + "/" if value.parent else value.file for value in record.column.places()
    )
    homes = Counter(folder for path in paths for folder in folders_above(path))
    usual = [home for home, total in homes.items() if total >= _USUAL_HOME_SHARE * record.total]
    parts = [part for part in max(usual, key=len, default="").split("/") if nouns(part)]
    return "_".join(parts[-2:]) or f"{record.tag_key}_{record.name}"
