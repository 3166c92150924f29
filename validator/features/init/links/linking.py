"""Finds all the links in described data, and marks each place with its keywords."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from validator.engine.data.table_settings import PathTemplate
from validator.features.init.files.grouping import Group
from validator.features.init.files.survey import Survey
from validator.features.init.links.assets import AssetLink, Assets
from validator.features.init.links.defining import Defining
from validator.features.init.links.fields import Field, fields_in
from validator.features.init.links.overlap import Reference
from validator.features.init.links.parents import find_parents
from validator.features.init.links.paths import add_namespaces
from validator.features.init.links.references import Referring, mark, named_overlaps, why_much_is_elsewhere
from validator.features.init.links.siblings import by_sibling, choosers_of, is_paired
from validator.features.init.links.tables import Catalog, Table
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
    tables: list[Table]
    references: list[Reference]
    assets: list[AssetLink]
    absent_base: str | None = None


def find_tables(groups: Mapping[Place, Group], around: Surroundings, catalog: Catalog) -> Defining:
    """Adds them to the catalog, and claims the places that define them."""
    for place in (place for root in groups for place in root.walk()):
        for record in (record for record in place.records if record.tags):
            tags = list(record.tags)
            record.fields[record.tag_key].keywords = {"enum": tags} if len(tags) > 1 else {"const": tags[0]}
    defining = Defining(groups, around.survey, catalog)
    defining.add_tables(around.paths)
    for table in catalog.tables:
        for field in table.fields:
            field.mark({"x-id": table.name})
        _claim_abstract_names(table)
    return defining


def link(
    groups: Mapping[Place, Group], around: Surroundings, given: Sequence[Table] = (), loose: Sequence[Place] = ()
) -> Links:
    """`given` are the tables that the contract has already. `loose` are places that may refer, but define nothing."""
    catalog = Catalog(given, groups.values())
    defining = find_tables(groups, around, catalog)
    add_namespaces(catalog, around.survey.texts)
    roots = [*groups, *loose]
    named = named_overlaps(catalog, (field for root in roots for field in fields_in(root)))
    absent_base = around.absent_base or why_much_is_elsewhere(named)
    is_base_absent = absent_base is not None
    references = []
    for table in catalog.tables if around.with_parents else ():
        if table.is_sure and table.records and not table.is_declared:
            references += find_parents(table, catalog, is_base_absent)
    for reference in references:
        mark(reference)
    referring = Referring(catalog, is_base_absent)
    assets: list[AssetLink] = []
    _link_fields([field for root in roots for field in fields_in(root)], referring, around.assets, references, assets)
    tables = [table for table in catalog.tables if table.is_sure or table.is_used]
    # What looked like ids, and turned out to make no table, may still name something.
    freed = [field for table in catalog.tables if not (table.is_sure or table.is_used) for field in table.fields]
    for field in freed:
        field.mark({})
    _link_fields(freed, Referring(Catalog(tables, groups.values()), is_base_absent), around.assets, references, assets)
    defining.mark_unique_keys()
    mark_words(roots)
    return Links(tables, references, assets, absent_base)


def _link_fields(
    fields: list[Field], referring: Referring, files: Assets, references: list[Reference], assets: list[AssetLink]
) -> None:
    """Adds to `references` and `assets`."""
    unlinked = []
    for field in fields:
        if field.is_text and (asset := files.find(field)):
            assets.append(asset)
            continue
        whole = referring.find(field)
        if not field.is_text and any(is_paired(sibling, field.key) for sibling in choosers_of(field)):
            whole = None  # any number is in some table, and the sibling says that it is not always the same
        if found := by_sibling(field, whole, referring) or list(filter(None, [whole])):
            references += found
        else:
            unlinked.append(field)
    references += list(referring.by_analogy(unlinked, references))
    for reference in references:
        mark(reference)


def _claim_abstract_names(table: Table) -> None:
    """So that they are not taken for references to their own entries."""
    for record in table.records:
        if table.abstract_key in record.fields:
            record.fields[table.abstract_key].keywords = {"description": "Set in an entry that is only a parent."}
