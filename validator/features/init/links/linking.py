"""Finds all the links in described data, and marks each place with its keywords."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from validator.engine.data.table_settings import PathTemplate
from validator.engine.formats.names import is_json_name
from validator.engine.model.values import Json
from validator.engine.model.wording import code
from validator.features.init.files.grouping import Group
from validator.features.init.files.survey import Survey
from validator.features.init.links.assets import AssetLink, Assets, is_named_like_asset
from validator.features.init.links.chance import FEWEST_FOUND
from validator.features.init.links.defining import TableFinder
from validator.features.init.links.fields import NameField, fields_in, names_nothing
from validator.features.init.links.openness import with_openness
from validator.features.init.links.overlap import LearntReference
from validator.features.init.links.parents import find_parents
from validator.features.init.links.references import ReferenceFinder
from validator.features.init.links.siblings import references_of
from validator.features.init.links.tables import Catalog, LearntTable
from validator.features.init.shapes.places import Place
from validator.features.init.shapes.vocabulary import mark_words


class Surroundings(NamedTuple):
    """What is known about the data apart from its shapes."""

    survey: Survey
    assets: Assets
    paths: Mapping[str, PathTemplate] = {}  # by group
    absent_base: str | None = None  # why it seems to be a mod of a game that is not here
    with_parents: bool = True


class Links(NamedTuple):
    tables: list[LearntTable]
    references: list[LearntReference]
    assets: list[AssetLink]
    doubts: Sequence[str] = ()  # what nearly was an id or a reference, for a person to review


def find_tables(groups: Mapping[Place, Group], around: Surroundings, catalog: Catalog) -> list[str]:
    """Adds them to the catalog, and claims the places that define them. Returns its doubts."""
    for place in (place for root in groups for place in root.walk()):
        for record in (record for record in place.records if record.tags):
            tags = list(record.tags)
            record.fields[record.tag_key].keywords = {"enum": tags} if len(tags) > 1 else {"const": tags[0]}
    finder = TableFinder(groups, around.survey, catalog)
    finder.add_tables(around.paths)
    for table in catalog.tables:
        for field in table.fields:
            field.mark({"x-id": table.name})
        for record in table.records:
            if table.abstract_key in record.fields:  # so that it is not taken for a reference to its own entry
                record.fields[table.abstract_key].keywords = {"description": "Set in an entry that is only a parent."}
    return list(finder.nearly_unique())


def link(
    groups: Mapping[Place, Group], around: Surroundings, given: Sequence[LearntTable] = (), loose: Sequence[Place] = ()
) -> Links:
    """`given` are the tables that the contract has already. `loose` are places that may refer, but define nothing."""
    catalog = Catalog(given, groups.values())
    doubts = find_tables(groups, around, catalog)
    roots, is_base_absent = [*groups, *loose], around.absent_base is not None
    references: list[LearntReference] = []
    assets: list[AssetLink] = []
    for table in catalog.tables:
        may_inherit = around.with_parents and table.is_sure and not table.is_declared
        if may_inherit and (parents := find_parents(table, catalog, is_base_absent)):
            references.append(parents)
            _mark(parents)

    def link_fields(fields: list[NameField], finder: ReferenceFinder) -> None:
        unlinked = []
        for field in fields:
            if asset := _asset_link(field, around.assets, finder):
                assets.append(asset)
                around.assets.mark(asset)
            elif found := references_of(field, finder):
                references.extend(found)
            else:
                unlinked.append(field)
        references.extend(list(finder.by_analogy(unlinked, references)))
        doubts.extend(_rejections(finder, unlinked, references))
        for reference in references:
            for table in reference.overlap.tables:
                table.is_used = True

    link_fields([field for root in roots for field in fields_in(root)], ReferenceFinder(catalog, is_base_absent))
    tables = [table for table in catalog.tables if table.is_sure or table.is_used]
    # What looked like ids, and turned out to make no table, may still name something.
    freed = [field for table in catalog.tables if not (table.is_sure or table.is_used) for field in table.fields]
    for field in freed:
        field.mark({})
    link_fields(freed, ReferenceFinder(Catalog(tables, groups.values()), is_base_absent))
    references = with_openness(references, is_base_absent)
    for reference in references:
        _mark(reference)
    mark_words(roots)
    return Links(tables, references, assets, doubts)


def _asset_link(field: NameField, assets: Assets, finder: ReferenceFinder) -> AssetLink | None:
    """A name without a suffix may be an id as well as a file's. It is the file's only under a key such as `icon`."""
    asset = assets.find(field) if field.is_text else None
    if asset is None or not asset.root.suffix or (reference := finder.find(field)) is None:
        return asset
    if len(reference.overlap.found) != asset.found:
        return asset if asset.found > len(reference.overlap.found) and is_named_like_asset(field) else None
    is_art = is_named_like_asset(field) and not is_json_name(f"file{asset.root.suffix}")
    return asset if is_art and not reference.overlap.is_named else None


def _rejections(finder: ReferenceFinder, unlinked: list[NameField], references: list[LearntReference]) -> Iterator[str]:
    linked = {reference.overlap.field for reference in references}
    for field in unlinked:
        rejected = finder.rejected.get(field)
        if rejected and field not in linked and len(rejected.overlap.found) >= FEWEST_FOUND:
            share = f"{len(rejected.overlap.found):,} of its {len(field.values):,} values"
            table = code(rejected.overlap.table.name)
            yield f"{field}: {share} are ids of {table}, but it is no reference, since {rejected.reason}"


def _mark(reference: LearntReference) -> None:
    field, tables = reference.overlap.field, reference.overlap.tables
    nones = [id for id in field.uses if names_nothing(id) and not any(id in table.ids for table in tables)]
    keywords: dict[str, Json] = {
        "x-ref": [table.name for table in tables] if len(tables) > 1 else tables[0].name,
        "x-ref-pattern": field.pattern,
        "x-ref-none": sorted(nones, key=str),
        "x-open": reference.open_reason is not None,
    }
    field.mark({keyword: value for keyword, value in keywords.items() if value})
