"""Puts the files that will share a schema together, and names each group."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from validator.engine.data.document import Document
from validator.engine.model.wording import code
from validator.features.init.files.globs import folders_above
from validator.features.init.files.kinship import (
    Cluster,
    Kinship,
    series_of,
    typical_files,
    why_files_are_keyed,
    why_folder_is_one_kind,
)
from validator.features.init.files.outline import Outline
from validator.features.init.files.packs import Pack, find_packs
from validator.features.init.files.side_by_side import find_series, find_versions
from validator.features.init.files.survey import Survey
from validator.features.init.files.tagged import has_tag, likeliest_tag_key, why_tag_spans_files
from validator.features.init.words import NamePool, is_plural, last_noun, nouns, stem, words

_MOST_RIVALS = 4  # for each key or name, a file is compared with only this many groups, so that time stays linear
_FEWEST_ODDS_AND_ENDS = 20  # with fewer, a schema for each is still easy to find one's way in


class Group(NamedTuple):
    name: str
    documents: list[Document]
    reason: str = ""  # why they are together
    pack: Pack | None = None
    table_key: str | None = None  # the key that says which table each record is in
    is_one_record_a_file: bool = False
    is_keyed: bool = False  # each key of each file is an id
    is_series: bool = False  # such as each level's file, whose ids may well be its own
    version: str = ""  # the folder of its set of data, where several stand side by side

    @property
    def folder(self) -> str:
        """The one that has all its files."""
        return _common_folder(self.documents)


def group_files(documents: list[Document], survey: Survey, table_key: str | None, names: NamePool) -> list[Group]:
    """`table_key` is the user's choice."""
    versions = find_versions(documents)
    by_version: dict[str, list[Document]] = {}
    for document in documents:
        version = next((folder for folder in folders_above(document.name) if folder in versions), "")
        by_version.setdefault(version, []).append(document)
    groups = [
        group._replace(version=version)
        for version, some in by_version.items()
        for group in _groups_in(some, survey, table_key)
    ]
    wanted = Counter(group.name.lower() for group in groups)
    named = [group._replace(name=names.take(*_choices(group, wanted))) for group in sorted(groups, key=_claim_to_name)]
    return sorted(named, key=lambda group: group.name)


def _groups_in(documents: list[Document], survey: Survey, table_key: str | None) -> list[Group]:
    groups = list(_by_tag(documents, table_key, "of --table-by")) if table_key else []
    groups += _by_pack(_outside(groups, documents), survey)
    rest = _outside(groups, documents)
    key = None if table_key else likeliest_tag_key(rest)
    if key and (reason := why_tag_spans_files(key, [document for document in rest if has_tag(document.data, key)])):
        groups += _by_tag(rest, key, reason)
    clusters = _joined(list(_clusters(_outside(groups, documents))), survey)
    return [*groups, *map(_as_group, _with_odds_and_ends_joined(clusters, survey))]


def why_are_odds_and_ends(folder: str, unlike: list[Cluster]) -> str | None:
    """`unlike` are the files in the folder that are like no other, and whose ids nothing else mentions."""
    if not folder or len(unlike) < _FEWEST_ODDS_AND_ENDS:
        return None
    return f"{folder} has {len(unlike):,} files that each have keys of their own, and that nothing refers to"


def _outside(groups: list[Group], documents: list[Document]) -> list[Document]:
    taken = {document for group in groups for document in group.documents}
    return [document for document in documents if document not in taken]


def _by_tag(documents: list[Document], key: str, reason: str) -> Iterator[Group]:
    if tagged := [document for document in documents if has_tag(document.data, key)]:
        empty = [document for document in documents if document.data == []]
        name = posixpath.basename(_common_folder(tagged)) or "entries"
        yield Group(name, tagged + empty, f"{code(key)} chooses the table, because {reason}", table_key=key)


def _by_pack(documents: list[Document], survey: Survey) -> list[Group]:
    packs = find_packs([document.name for document in documents], survey.texts)
    members: dict[Pack, list[Document]] = {}
    for document in documents:
        if document.name in packs:
            members.setdefault(packs[document.name], []).append(document)
    return [Group(pack.name, some, pack.reason, pack, is_one_record_a_file=True) for pack, some in members.items()]


def _clusters(documents: list[Document]) -> Iterator[Cluster]:
    series = list(find_series(documents))
    yield from series
    taken = {document for cluster in series for document in cluster.documents}
    yield from _by_folder([document for document in documents if document not in taken])


def _by_folder(documents: list[Document]) -> Iterator[Cluster]:
    by_folder: dict[str, list[Document]] = {}
    for document in documents:
        by_folder.setdefault(posixpath.dirname(document.name), []).append(document)
    for folder, files in by_folder.items():
        objects = [document for document in files if isinstance(document.data, dict)]
        keyed = set(objects) if folder and why_files_are_keyed(objects) else set()
        outlines = {document: Outline(document.data, document in keyed) for document in files}
        records = [document for document in objects if outlines[document].is_record]
        if folder and len(records) * 2 > len(objects):
            records = objects  # the few that look like a list of rows are records with a list in them
        typical = typical_files(folder, records)
        if len({file.name for file in typical}) > 1 and (
            reason := why_folder_is_one_kind(folder, len(typical), len(records))
        ):
            records = records if folder else typical  # the data folder itself has the game's settings too
            outline = outlines.pop(records[0])
            for document in records[1:]:
                outline.add(outlines.pop(document))
            yield Cluster(records, outline, is_folder=True, reason=reason)
        for document, outline in outlines.items():
            yield Cluster([document], outline, is_folder=False)


def _joined(clusters: list[Cluster], survey: Survey) -> list[Cluster]:
    kinship = Kinship(survey, clusters)
    kept: list[Cluster] = []
    by_trait: dict[object, list[Cluster]] = {}
    by_name: dict[str, Cluster] = {}
    # The shipped data goes first, and then the largest, so that a group takes its name and outline from those.
    for cluster in sorted(clusters, key=lambda c: (not c.outline.usual, c.layer.is_mod, -_size(c), c.path)):
        traits = [("noun", last_noun(cluster.label)), ("series", series_of(cluster)), *cluster.outline.usual]
        rivals = dict.fromkeys(rival for trait in traits for rival in by_trait.get(trait, [])[-_MOST_RIVALS:])
        home = next((by_name[document.name] for document in cluster.documents if document.name in by_name), None)
        reason = "mods have files of the same name"  # and a name can have only one schema
        if home is None and not cluster.is_series:
            home, reason = _likest(cluster, rivals, kinship)
        if home is None:
            kept.append(home := cluster)
            for trait in traits if not cluster.is_series else ():
                by_trait.setdefault(trait, []).append(cluster)
        else:
            home.documents += cluster.documents
            home.outline.add(cluster.outline)
            home.reason = home.reason or reason
        by_name |= {document.name: home for document in cluster.documents}
    return kept


def _likest(cluster: Cluster, rivals: Iterable[Cluster], kinship: Kinship) -> tuple[Cluster | None, str]:
    reasons = {rival: reason for rival in rivals if (reason := kinship.why_share(rival, cluster))}
    best = max(
        reasons,
        key=lambda rival: (last_noun(rival.label) == last_noun(cluster.label), rival.outline.likeness(cluster.outline)),
        default=None,
    )
    return best, reasons[best] if best else ""


def _size(cluster: Cluster) -> int:
    return sum(len(document.source.raw or b"") for document in cluster.documents)


def _with_odds_and_ends_joined(clusters: list[Cluster], survey: Survey) -> list[Cluster]:
    by_folder: dict[str, list[Cluster]] = {}
    for cluster in clusters:
        is_mentioned = any(survey.texts[id] > 1 for id in cluster.outline.ids if isinstance(id, str))
        folders = {posixpath.dirname(document.name) for document in cluster.documents}
        is_rows = not cluster.is_folder and not cluster.outline.is_record and not cluster.outline.is_keyed
        if len(folders) == 1 and is_rows and not is_mentioned:
            by_folder.setdefault(folders.pop(), []).append(cluster)
    absorbed: set[Cluster] = set()
    for folder, (first, *others) in by_folder.items():
        if reason := why_are_odds_and_ends(folder, [first, *others]):
            first.documents += [document for other in others for document in other.documents]
            first.reason = reason
            absorbed.update(others)
    return [cluster for cluster in clusters if cluster not in absorbed]


def _as_group(cluster: Cluster) -> Group:
    is_records = cluster.is_folder or (cluster.outline.is_record and len({d.name for d in cluster.documents}) > 1)
    return Group(
        name=_name_for(cluster),
        documents=sorted(cluster.documents, key=lambda document: (document.layer.position, document.name)),
        reason=cluster.reason,
        is_series=cluster.is_series,
        is_one_record_a_file=is_records,
        is_keyed=cluster.outline.is_keyed and len(cluster.documents) > 1,
    )


def _name_for(cluster: Cluster) -> str:
    """What the files' names have in common, as `items` in `forest_items`; or else their folder; or else the largest."""
    stems = list(dict.fromkeys(stem(document.name) for document in cluster.documents))
    folder = posixpath.basename(_common_folder(cluster.documents))
    if cluster.is_folder and (nouns(folder) or nouns(cluster.label)):
        return folder if nouns(folder) else cluster.label
    if len(stems) == 1:
        return stems[0] if nouns(stems[0]) or not folder else folder
    shared = [word for word in words(stems[0]) if nouns(word) and all(word in words(other) for other in stems)]
    if shared and (is_plural(shared[-1]) or not is_plural(folder)):
        return "_".join(shared)
    return folder if nouns(folder) else "entries" if cluster.is_folder else stems[0]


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
