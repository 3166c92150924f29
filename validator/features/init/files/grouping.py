"""Puts the files that will share a schema together, and names each group."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from validator.engine.data.document import Document
from validator.engine.files.globs import GlobSet
from validator.engine.model.errors import ToolError
from validator.engine.model.wording import code, listed
from validator.features.init.files.globs import folders_above
from validator.features.init.files.likeness import FileSet, like_files
from validator.features.init.files.outline import Outline
from validator.features.init.files.packs import Pack, find_packs
from validator.features.init.files.survey import Survey
from validator.features.init.files.tagged import has_tag, likeliest_tag_key, why_tag_spans_files
from validator.features.init.files.versions import find_versions
from validator.features.init.words import NamePool, is_plural, nouns, stem, words


class Group(NamedTuple):
    name: str
    documents: list[Document]
    reason: str = ""  # why they are together
    pack: Pack | None = None
    table_key: str | None = None  # the key that says which table each record is in
    is_one_record_a_file: bool = False
    is_keyed: bool = False  # each key of each file is an id
    version: str = ""  # the folder of its set of data, where several stand side by side
    given_globs: tuple[str, ...] = ()  # if the user said that these files are one table

    @property
    def folder(self) -> str:
        """The one that has all its files."""
        return _common_folder(self.documents)

    @property
    def may_mix_forms(self) -> bool:
        """Whether some files may hold one record, and others a list of the same."""
        are_lists = (isinstance(document.data, list) for document in self.documents)
        return self.table_key is not None or (bool(self.given_globs) and any(are_lists))

    @property
    def is_series(self) -> bool:
        """Files of one name in many folders, such as each level's spawns. Their ids may well be their own."""
        names = {document.name for document in self.documents}
        return len(names) > 2 and len(set(map(posixpath.basename, names))) == 1


def group_files(
    documents: list[Document],
    survey: Survey,
    table_key: str | None,
    names: NamePool,
    tables: Mapping[str, Sequence[str]] = {},
) -> list[Group]:
    """`table_key` and `tables`, each with its globs, are the user's choices."""
    given: list[Group] = []
    for name, globs in tables.items():
        given.append(_given(names.take(name), globs, _outside(given, documents)))
    rest = _outside(given, documents)
    versions = find_versions(rest)
    by_version: dict[str, list[Document]] = {}
    for document in rest:
        version = next((folder for folder in folders_above(document.name) if folder in versions), "")
        by_version.setdefault(version, []).append(document)
    groups = [
        group._replace(version=version)
        for version, some in by_version.items()
        for group in _groups_in(some, survey, table_key)
    ]
    wanted = Counter(group.name.lower() for group in groups)
    named = [group._replace(name=names.take(*_choices(group, wanted))) for group in sorted(groups, key=_claim_to_name)]
    return sorted([*given, *named], key=lambda group: group.name)


def _given(name: str, globs: Sequence[str], documents: list[Document]) -> Group:
    glob_set = GlobSet(globs)
    own = [document for document in documents if glob_set.first_match(document.name) is not None]
    if not own:
        raise ToolError(f"in --table, no file of data is left for {listed(list(map(code, globs)), 'or')} to match")
    objects = [document.data for document in own if isinstance(document.data, dict)]
    is_keyed = len(objects) == len(own) and _has_ids_as_keys(own)
    is_keyed = is_keyed and all(type(member) is dict for data in objects for member in data.values())
    is_records = not is_keyed and len(own) > 1 and sum(Outline(data).is_record for data in objects) * 2 > len(own)
    reason = "--table says that they are one table"
    return Group(name, own, reason, is_one_record_a_file=is_records, is_keyed=is_keyed, given_globs=tuple(globs))


def _groups_in(documents: list[Document], survey: Survey, table_key: str | None) -> list[Group]:
    groups = list(_by_tag(documents, table_key, "of --table-by")) if table_key else []
    groups += _by_pack(_outside(groups, documents), survey)
    rest = _outside(groups, documents)
    key = None if table_key else likeliest_tag_key(rest)
    if key and (reason := why_tag_spans_files(key, [document for document in rest if has_tag(document.data, key)])):
        groups += _by_tag(rest, key, reason)
    return [*groups, *map(_as_group, like_files(_outside(groups, documents), survey))]


def _outside(groups: list[Group], documents: list[Document]) -> list[Document]:
    taken = {document.name for group in groups for document in group.documents}
    return [document for document in documents if document.name not in taken]


def _by_tag(documents: list[Document], key: str, reason: str) -> Iterator[Group]:
    if tagged := [document for document in documents if has_tag(document.data, key)]:
        names = {document.name for document in tagged}  # a mod's file of the same name has the same schema
        names.update(document.name for document in documents if document.data == [])
        own = [document for document in documents if document.name in names]
        name = posixpath.basename(_common_folder(tagged)) or "entries"
        yield Group(name, own, f"{code(key)} chooses the table, because {reason}", table_key=key)


def _by_pack(documents: list[Document], survey: Survey) -> list[Group]:
    packs = find_packs([document.name for document in documents], survey.texts)
    members: dict[Pack, list[Document]] = {}
    for document in documents:
        if document.name in packs:
            members.setdefault(packs[document.name], []).append(document)
    return [Group(pack.name, some, pack.reason, pack, is_one_record_a_file=True) for pack, some in members.items()]


def _as_group(files: FileSet) -> Group:
    is_records = files.is_one_record_a_file and len({document.name for document in files.documents}) > 1
    return Group(
        name=_name_for(files.documents, is_records),
        documents=sorted(files.documents, key=lambda document: (document.layer.position, document.name)),
        reason=files.reason,
        is_one_record_a_file=is_records,
        is_keyed=files.outline.is_keyed and len(files.documents) > 1 and _has_ids_as_keys(files.documents),
    )


def _has_ids_as_keys(documents: list[Document]) -> bool:
    """The names of fields would come back in file after file."""
    keys = [key for document in documents if isinstance(document.data, dict) for key in document.data]
    return len(set(keys)) * 2 > len(keys)


def _name_for(documents: list[Document], is_one_record_a_file: bool) -> str:
    """What the files' names have in common, as `items` in `forest_items`; or else their folder; or else the first."""
    stems = list(dict.fromkeys(stem(document.name) for document in documents))
    folder = posixpath.basename(_common_folder(documents))
    if len(stems) == 1:
        return stems[0] if nouns(stems[0]) or not folder else folder
    shared = [word for word in words(stems[0]) if nouns(word) and all(word in words(other) for other in stems)]
    is_folder_better = bool(nouns(folder)) if is_one_record_a_file else is_plural(folder)
    if shared and (not is_folder_better or (is_plural(shared[-1]) and not is_one_record_a_file)):
        return "_".join(shared)
    [(usual, files)] = Counter(posixpath.basename(posixpath.dirname(d.name)) for d in documents).most_common(1)
    for name in (folder, usual if files > 1 else ""):
        if nouns(name):
            return name
    return "entries" if is_one_record_a_file else stems[0]


def _claim_to_name(group: Group) -> tuple[int, bool, int]:
    """A name that several want goes to the one nearest the top, and then to one with a file of just that name."""
    names = [document.name for document in group.documents]
    return min(name.count("/") for name in names), group.name not in map(stem, names), -len(names)


def _choices(group: Group, wanted: Counter[str]) -> list[str]:
    folders = [folder for folder in group.folder.split("/") if folder and folder != group.name]
    qualified = ["_".join([*folders[-count:], group.name]) for count in range(1, len(folders) + 1)]
    own = stem(group.documents[0].name)
    if wanted[group.name.lower()] > 1 and qualified and (group.name == own or group.version):
        return [*qualified, group.name]
    return [group.name, *qualified, f"each_{own}" if group.is_series else own]


def _common_folder(documents: list[Document]) -> str:
    return posixpath.commonpath(list({posixpath.dirname(document.name) for document in documents}))
