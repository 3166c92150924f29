"""Decides which of the possible ids make a table."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping

from validator.engine.data.table_settings import PathTemplate
from validator.engine.model.wording import listed, show
from validator.features.init.files.globs import folders_above
from validator.features.init.files.grouping import Group
from validator.features.init.files.survey import Survey
from validator.features.init.links.chance import FEWEST_FOUND
from validator.features.init.links.identifiers import PossibleIds, abstract_key_in, candidates_in
from validator.features.init.links.paths import ids_by_path
from validator.features.init.links.tables import Catalog, LearntTable
from validator.features.init.shapes.places import Place, Record, Role
from validator.features.init.words import IdRank, NamePool, nouns, stem

_SIDE_TABLE_SHARE = 0.9  # of its ids are another table's
_USE_SHARE = 0.2  # for a field that is less surely an id, since the rest may be a base game's
_FEWEST_KEYS_OF_DEFINITION = 3
_NEARLY_UNIQUE_SHARE = 0.8
_USUAL_FOLDER_SHARE = 0.8
_EXAMPLES = 3


class TableFinder:
    def __init__(self, groups: Mapping[Place, Group], survey: Survey, catalog: Catalog) -> None:
        self._groups = groups
        self._survey = survey
        self._catalog = catalog
        self._names = NamePool(table.name for table in catalog.tables)
        self._wrapper_keys = Counter(key for root in groups for record in root.records for key in record.fields)
        self._references: set[Record] = set()  # records whose text id is another table's
        self._identified: set[Record] = set()
        self._candidates = [found for root, group in groups.items() for found in candidates_in(root, group)]

    def add_tables(self, paths: Mapping[str, PathTemplate]) -> None:
        """`paths` has, by name, the groups whose files could be named by their paths."""
        # The largest and plainest go first, so that a side table finds the table that it extends.
        unique = sorted((candidate for candidate in self._candidates if candidate.is_unique), key=_precedence)
        with_own_ids = {candidate.group.name for candidate in unique if _names_its_files(candidate)}
        by_path = {root: group for root, group in self._groups.items() if group.name in paths and not group.table_key}
        are_entries = {
            root: bool(group.pack) or (group.is_one_record_a_file and group.name not in with_own_ids)
            for root, group in by_path.items()
        }
        for root in (root for root in by_path if are_entries[root]):
            self._add_path_table(root, paths[root.group], is_sure=True)
        for candidate in unique:
            self._consider(candidate)
        for root in (root for root in by_path if not are_entries[root]):
            self._add_path_table(root, paths[root.group], is_sure=False)

    def nearly_unique(self) -> Iterator[str]:
        """For each key that would be its records' only id, but for some that repeat."""
        for candidate in self._candidates:
            is_wanted = candidate.is_main and self._identified.isdisjoint(candidate.records)
            if is_wanted and not candidate.is_unique and candidate.distinct_share >= _NEARLY_UNIQUE_SHARE:
                repeated = listed([show(id) for id, uses in candidate.field.uses.items() if uses > 1], most=_EXAMPLES)
                yield f"{candidate.field}: nearly unique, but no id, since the data repeats {repeated}"

    def _add_path_table(self, root: Place, path: PathTemplate, is_sure: bool) -> None:
        """Files that have ids in them may still be named by their paths, which only a reference can show."""
        group = self._groups[root]
        ids = ids_by_path(group, path)
        if any(table.ids.issuperset(ids) for table in self._catalog.by_group.get(group.name, ())):
            return
        name = self._names.take(group.name, f"{group.name}_files")
        table = LearntTable(name, ids, group.reason if group.pack else "each file is one entry", about=[group.name])
        table.path, table.group, table.is_sure = path, group.name, is_sure
        if is_sure:
            table.records = root.records
            table.abstract_key = abstract_key_in(root.records, id_key="").key
            self._identified.update(root.records)
        self._catalog.add(table)

    def _consider(self, candidate: PossibleIds) -> None:
        field = candidate.field
        if self._names_another_table(candidate):
            self._references.update(candidate.records if field.is_text else ())
            return
        is_number_in_side_table = not field.is_text and not self._references.isdisjoint(candidate.records)
        if not is_number_in_side_table and not self._is_only_a_use(candidate):
            self._catalog.add(self._new_table(candidate))
            self._identified.update(candidate.records)

    def _new_table(self, candidate: PossibleIds) -> LearntTable:
        group, field, name = candidate.group, candidate.field, self._name_for(candidate)
        is_second_id = not self._identified.isdisjoint(candidate.records)
        outer = field.place.variant.name if field.place.variant and not candidate.is_top_level else group.name
        choices = [] if is_second_id else [name, f"{outer}_{candidate.entry.key or name}"]
        about = [name]
        reason = f"{candidate.reason}, and its values are distinct" + (" in each file" if candidate.is_local else "")
        if candidate.records and candidate.records[0].table_reason:
            about += map(str, candidate.records[0].tags)
            reason += f"; {candidate.records[0].table_reason}"
        elif candidate.is_top_level:
            about.append(group.name)
            about += [stem(group.documents[0].name)] if len(group.documents) == 1 else []
            about += [field.key] if candidate.rank is IdRank.OF_A_KIND and candidate.records else []
        table = LearntTable(self._names.take(*choices, f"{name}_{field.key}"), candidate.ids, reason, about)
        table.group, table.is_local = group.name, candidate.is_local
        table.fields, table.records, table.abstract_key = [field], candidate.records, candidate.abstract_key
        # An unused table still catches duplicates, and names its entries in findings.
        table.is_sure = candidate.is_main and (not is_second_id or candidate.rank is IdRank.PLAIN)
        return table

    def _names_another_table(self, candidate: PossibleIds) -> bool:
        """A field that is unique may still only name the entries of another table, as the `id` of prices.json does."""
        field, is_plain = candidate.field, candidate.rank is IdRank.PLAIN
        is_chosen_by_tag = any(record.table_reason for record in candidate.records)
        if is_plain and (is_chosen_by_tag or (not field.is_text and (candidate.is_top_level or candidate.is_local))):
            return False
        hits = {table: found & table.ids for table, found in self._catalog.hits(field).items()}
        hits = {table: found for table, found in hits.items() if not self._is_other_kind(candidate, table)}
        may_be_named = candidate.rank is IdRank.OF_A_KIND or not candidate.is_top_level
        for table, found in hits.items():
            has_same_records = not table.path and any(record in table.records for record in candidate.records)
            if has_same_records and field.is_text and len(found) == len(field.uses):
                return True  # it repeats its record's key
            if may_be_named and not table.nouns.isdisjoint(field.nouns) and len(found) >= min(2, len(field.uses)):
                return True
        total = len(set().union(*hits.values())) if field.is_text else 0
        is_nested = not (candidate.is_main or candidate.is_local) and self._is_inside_an_entry(candidate)
        if candidate.rank is None or is_nested:
            return total >= _USE_SHARE * len(field.uses)
        return total >= max(_SIDE_TABLE_SHARE * len(field.uses), FEWEST_FOUND)

    def _is_other_kind(self, candidate: PossibleIds, table: LearntTable) -> bool:
        """Blocks are no side table of the items that have their names, if some key is named after blocks."""
        is_a_list_of_its_own = candidate.is_main and candidate.records and candidate.rank is not IdRank.OF_A_KIND
        if is_a_list_of_its_own and table.has_texts and candidate.rank is IdRank.PLAIN:
            return True  # the entries' names are translated under their ids
        if is_a_list_of_its_own and table.path and table.group != candidate.group.name and table.ids <= candidate.ids:
            return True  # the files are called after these entries, as recipes are after their items
        topic = self._survey.topic_of(candidate.group.name)
        return bool(is_a_list_of_its_own and topic) and topic not in table.nouns and table.group != candidate.group.name

    def _is_only_a_use(self, candidate: PossibleIds) -> bool:
        """Such as `{"id": "ore", "count": 2}` in a recipe, where ores are defined in the game's code."""
        is_thin = candidate.width < _FEWEST_KEYS_OF_DEFINITION or len(candidate.ids) < FEWEST_FOUND
        is_a_field = not candidate.is_local and candidate.entry.role is not Role.KEY
        return is_thin and is_a_field and self._is_inside_an_entry(candidate)

    def _is_inside_an_entry(self, candidate: PossibleIds) -> bool:
        owner = candidate.entry.owner
        while owner is not None:
            if owner in self._identified or owner in self._references or owner.table_reason:
                return True
            owner = owner.place.owner
        return False

    def _name_for(self, candidate: PossibleIds) -> str:
        if candidate.group.given_globs and candidate.is_top_level:
            return candidate.group.name
        record = next(iter(candidate.records), None)
        if record and record.table_reason and record.tags:
            return record.name.lower() if nouns(record.name) else _name_by_folder(record)
        # Some games call every file's list "items", so that key counts only if no other file has it.
        key, group = candidate.entry.key, candidate.group.name
        is_telling = not candidate.is_top_level or self._wrapper_keys[key] == 1 or not nouns(group)
        return key if nouns(key) and is_telling else group


def _precedence(candidate: PossibleIds) -> tuple[object, ...]:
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


def _names_its_files(candidate: PossibleIds) -> bool:
    """Then the files need no ids from their paths."""
    if candidate.is_main and candidate.rank is IdRank.PLAIN:
        return True
    is_in_each_file = candidate.entry.role is Role.FILE and candidate.rank is not None
    return is_in_each_file and candidate.ids == {stem(file.name) for file in candidate.group.documents}


def _name_by_folder(record: Record) -> str:
    """A tag that is a number is no name, so its table is called after where nearly all its records are."""
    paths = (
        posixpath.splitext(value.file)[0] + "/" if value.parent else value.file for value in record.column.places()
    )
    folders = Counter(folder for path in paths for folder in folders_above(path))
    usual = [folder for folder, total in folders.items() if total >= _USUAL_FOLDER_SHARE * record.total]
    parts = [part for part in max(usual, key=len, default="").split("/") if nouns(part)]
    return "_".join(parts[-2:]) or f"{record.tag_key}_{record.name}"
