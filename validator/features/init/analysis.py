"""From documents to described and linked places: the part of the inference that `init` and `--update` share."""

import posixpath
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from validator.engine.data.document import Document
from validator.engine.data.table_settings import PathTemplate
from validator.engine.files.globs import GlobSet, is_glob, literal
from validator.features.init.describing import Hints, describe_group, is_one_or_many
from validator.features.init.files.globs import ANYWHERE, OTHER_FILE, file_patterns, pattern_for
from validator.features.init.files.grouping import Group
from validator.features.init.files.inventory import Inventory
from validator.features.init.links.families import find_families
from validator.features.init.links.fields import fields_in
from validator.features.init.links.linking import Surroundings, find_tables
from validator.features.init.links.paths import path_template
from validator.features.init.links.tables import Catalog, LearntTable
from validator.features.init.shapes.places import Place
from validator.features.init.translations.finding import Translations
from validator.features.init.writing.schemas import UNREADABLE_FILE, Schema, file_schema


class Routes(NamedTuple):
    """How the files reach their schemas."""

    files: dict[str, str]  # a stage's
    paths: dict[str, PathTemplate]  # by group, where its files could be named by their paths


def schema_file(group: Group) -> str:
    return f"{group.name}.schema.json"


def routes_for_contract(inventory: Inventory, groups: list[Group], texts: Container[str], is_strict: bool) -> Routes:
    """Unless the contract is strict, every file has some schema, so that a new one has at least its syntax checked."""
    routes = find_routes(groups, {}, texts, is_strict)
    if is_strict:
        patterns = GlobSet(list(routes.files))
        lacking = [file for file in inventory.unreadable if patterns.first_match(file.name) is None]
        refused = {pattern_for(file.name, is_optional=file.layer.is_mod): UNREADABLE_FILE for file in lacking}
        return routes._replace(files=routes.files | refused)
    names = [document.name for document in inventory.documents] + [file.name for file in inventory.unreadable]
    if not names:
        return routes
    suffixes = sorted({".json", *(posixpath.splitext(name)[1] for name in names)})
    # A mod that is not loaded must not pass for the game's own data, so its folder goes first.
    of_mods = [f"{literal(folder)}/**/*{suffix}" for folder in inventory.folders_of_mods for suffix in suffixes]
    in_mods_folder = GlobSet(of_mods)
    files = {
        pattern_for(document.name, is_optional=True): schema_file(group)
        for group in groups
        for document in group.documents
        if in_mods_folder.first_match(document.name) is not None  # a mod has a folder of that name too
    }
    files |= dict.fromkeys(of_mods, OTHER_FILE)
    for pattern, schema in (*routes.files.items(), *((f"{ANYWHERE}*{suffix}", OTHER_FILE) for suffix in suffixes)):
        files.setdefault(pattern, schema)
    return routes._replace(files=files)


def find_routes(
    groups: list[Group], others: Mapping[str, str], texts: Container[str], is_strict: bool = False
) -> Routes:
    """`others` are further files with their schemas. Only a strict contract requires the files that it names."""
    documents: dict[Document, Group] = {document: group for group in groups for document in group.documents}
    schemas = {document.name: schema_file(group) for document, group in documents.items()} | dict(others)
    required = {document.name for document in documents if is_strict and not document.layer.is_mod}
    optional = {document.name for document in documents} - required
    given = {
        glob if is_glob(glob) else pattern_for(glob, glob in optional): schema_file(group)
        for group in groups
        for glob in group.given_globs
    }
    packs = {group.pack.glob: schema_file(group) for group in groups if group.pack}
    files = file_patterns(schemas, given | packs, optional)
    by_schema: dict[str, list[str]] = {}
    for pattern, schema in files.items():
        by_schema.setdefault(schema, []).append(pattern)
    shared = _shared_globs(list(filter(is_glob, files)), files, schemas)
    paths = {}
    for group in groups:
        own = by_schema.get(schema_file(group), [])
        if template := path_template(group, own if shared.isdisjoint(own) else [], texts):
            paths[group.name] = template
    return Routes(files, paths)


def _shared_globs(globs: list[str], files: Mapping[str, str], schemas: Mapping[str, str]) -> set[str]:
    """Those that also match a file of another schema, which an earlier pattern takes."""
    glob_set = GlobSet(globs)
    return {
        globs[at] for name, schema in schemas.items() for at in glob_set.all_matches(name) if files[globs[at]] != schema
    }


def text_tables(translations: Sequence[Translations]) -> list[LearntTable]:
    tables = []
    for texts in (found.table for found in translations):
        # Where the keys are the source texts, as in gettext, a new sentence in the data is only not translated yet.
        own_keys = sum(bundle.texts[key] == key for key, bundle in texts.definers.items())
        ids = {} if own_keys * 2 > len(texts.definers) else texts.found_ids.ids
        table = LearntTable(texts.settings.name, ids, reason="", about=["text", "key"])
        table.is_declared = table.has_texts = True
        tables.append(table)
    return tables


def describe(
    groups: list[Group], around: Surroundings, hints: Hints, given: Sequence[LearntTable]
) -> dict[Place, Group]:
    """Whether `{"wood": 3}` is a record or a map depends on the tables, and they on the shapes. So this takes a first
    look, and describes a group again if its tables make a difference."""
    asked: dict[str, list[list[str]]] = {group.name: [] for group in groups}  # the keys that may be ids

    def first_look(group: Group) -> Place:
        def are_ids(keys: list[str]) -> bool:
            asked[group.name].append(keys)
            return False

        return describe_group(group, hints._replace(are_ids=are_ids))

    first = {first_look(group): group for group in groups}
    catalog = Catalog(given, groups)
    find_tables(first, around, catalog)
    families = find_families(catalog, (field for root in first for field in fields_in(root)))
    with_families = {name for name, _ in families}
    roots = {}
    for root, group in first.items():
        if group.name in with_families or any(map(catalog.are_ids, asked[group.name])):
            roots[describe_group(group, hints._replace(are_ids=catalog.are_ids, families=families))] = group
        else:
            roots[root] = group
            for place in root.walk():
                place.keywords, place.is_text = {}, True
    return roots


def schemas_of(roots: Mapping[Place, Group]) -> dict[str, Schema]:
    return {schema_file(group): file_schema(root, is_one_or_many(group)) for root, group in roots.items()}
