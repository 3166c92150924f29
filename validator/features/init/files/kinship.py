"""Whether files hold the same kind of thing, and so should share a schema."""

import posixpath
import re
from collections import Counter

from validator.engine.data.document import Document
from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import Id
from validator.engine.model.wording import code
from validator.features.init.files.outline import Outline
from validator.features.init.files.survey import Survey
from validator.features.init.words import is_plural, last_noun, nouns, stem

_COMMON_SHARE = 0.3  # of a folder's files, for a key to be typical of it; kinds of block or unit differ a lot
_TYPICAL_SHARE = 0.7  # of a folder's files that must have typical keys
_FEWEST_AT_THE_TOP = 4  # two like files in the data folder itself are as likely to be two sets of settings
_FEWEST_KEYED_FILES = 3
# How alike two outlines must be. The more that their names say, the less their keys have to.
_ALIKE_IF_NAMED_ALIKE = 0.4
_ALIKE_IN_ONE_FOLDER = 0.6
_ALIKE_ANYWHERE = 0.85
_FEWEST_KEYS_ANYWHERE = 4  # any two tables may have just an id, a name and a description
_CLASHING_SHARE = 1 / 3  # of the smaller one's ids; fewer are slips or overrides within one table
_FEWEST_FILES_FOR_LOCAL_ID = 3


class Cluster:
    """Files that will share a schema."""

    def __init__(
        self, documents: list[Document], outline: Outline, is_folder: bool, reason: str = "", is_series: bool = False
    ) -> None:
        self.documents = documents
        self.outline = outline
        self.is_folder = is_folder  # each file is one entry, so the folder says what they are
        self.reason = reason
        name = documents[0].name
        self.path = posixpath.dirname(name) if is_folder else posixpath.splitext(name)[0]
        self.label = posixpath.basename(self.path)
        self.layer = documents[0].layer
        self.ids = set(outline.ids) or {stem(document.name) for document in documents}  # before others join it
        self.is_series = is_series  # files of one name in folders side by side, such as each level's


def typical_files(folder: str, documents: list[Document]) -> list[Document]:
    """Of files that are each one record: those that have the keys which are common among them."""
    uses = Counter(key for document in documents for key in document.data if not is_comment_key(key))
    common = {key for key, files in uses.items() if files >= max(_COMMON_SHARE * len(documents), 2)}
    # In a folder that is named after what it holds, one key in common is enough, such as a `type`.
    is_named = is_plural(posixpath.basename(folder))
    return [d for d in documents if len(common & d.data.keys()) >= (1 if is_named else max(len(d.data) / 2, 1))]


def why_folder_is_one_kind(folder: str, typical: int, total: int) -> str | None:
    if typical < max(_TYPICAL_SHARE * total, 2 if folder else _FEWEST_AT_THE_TOP):
        return None
    return f"each file in {folder or 'the data folder'} is one record, and they have keys in common"


def why_files_are_keyed(documents: list[Document]) -> str | None:
    """A folder in which each file holds a few records under their ids, or only one. A mod may have an id again."""
    members = [(d.layer, key, d.data[key]) for d in documents for key in d.data if not is_comment_key(key)]
    if len(documents) < _FEWEST_KEYED_FILES or not all(type(member) is dict for _, _, member in members):
        return None
    are_distinct = len({(layer, key) for layer, key, _ in members}) == len(members)
    is_varied = len({key for _, key, _ in members}) * 2 > len(members)
    return "no two of its files have a key in common" if are_distinct and is_varied else None


def have_few_in_common(ids: set[Id], others: set[Id]) -> bool:
    return len(ids & others) <= _CLASHING_SHARE * min(len(ids), len(others))


class Kinship:
    def __init__(self, survey: Survey, clusters: list[Cluster]) -> None:
        self._survey = survey
        self._homes_of_id: Counter[tuple[str, Id]] = Counter(
            (series_of(cluster), id) for cluster in clusters for id in cluster.outline.ids
        )

    def why_share(self, one: Cluster, other: Cluster) -> str | None:
        if self.why_ids_keep_apart(one, other):
            return None
        likeness = one.outline.likeness(other.outline)
        if reason := why_is_patch(one, other):
            return reason
        if likeness >= _ALIKE_IF_NAMED_ALIKE and (reason := why_named_alike(one, other, self._survey)):
            return reason
        if self.why_topics_keep_apart(one, other):
            return None
        if likeness >= _ALIKE_IN_ONE_FOLDER and (reason := self.why_folder_joins(one, other)):
            return reason
        is_telling = len(other.outline.usual) >= _FEWEST_KEYS_ANYWHERE
        name_kinds = one.is_folder or other.is_folder or (is_plural(one.label) and is_plural(other.label))
        if likeness >= _ALIKE_ANYWHERE and is_telling and not name_kinds:
            return "they have nearly the same keys"
        return None

    def why_ids_keep_apart(self, one: Cluster, other: Cluster) -> str | None:
        """In one table these would be duplicates. An id that a whole series has is local to each file."""
        if one.layer != other.layer or have_few_in_common(one.outline.ids, other.outline.ids):
            return None
        series, shared = series_of(one), one.outline.ids & other.outline.ids
        is_local = any(self._homes_of_id[series, id] >= _FEWEST_FILES_FOR_LOCAL_ID for id in shared)
        return None if is_local and series == series_of(other) else "they define the same ids"

    def why_topics_keep_apart(self, one: Cluster, other: Cluster) -> str | None:
        """Weapons and armours may look alike, but a `weaponId` must not be free to name an armour."""
        shared = last_noun(posixpath.basename(posixpath.commonpath([one.path, other.path])))
        apart = (cluster for cluster in (one, other) if last_noun(cluster.label) != shared)
        return next(filter(None, (self._survey.why_keys_name(c.label, c.ids) for c in apart)), None)

    def why_folder_joins(self, one: Cluster, other: Cluster) -> str | None:
        folder = posixpath.commonpath([one.path, other.path])
        name = posixpath.basename(folder)
        if is_plural(name) or self._survey.topic_of(name):
            return f"they are alike, and are all in {folder}"
        return None


def why_is_patch(one: Cluster, other: Cluster) -> str | None:
    """A mod's file may have only a few keys of each entry, and any name."""
    is_later = other.layer.is_mod and other.layer != one.layer
    has_its_ids = len(one.outline.ids & other.outline.ids) * 2 > len(other.outline.ids)
    if is_later and has_its_ids and one.outline.has_keys_of(other.outline):
        return "a mod's file changes the entries of the others"
    return None


def why_named_alike(one: Cluster, other: Cluster, survey: Survey) -> str | None:
    if not one.is_folder and not other.is_folder and one.path.count("/") != other.path.count("/"):
        is_copy = one.label == other.label and one.layer == other.layer
        if is_copy:
            return None  # such as a file and its translation in a folder beside it
    if reason := survey.why_name_one_kind(one.label, other.label):
        return f"they are alike, and {reason}"
    shorter, longer = sorted((nouns(one.label), nouns(other.label)), key=len)
    if len(shorter) == 1 and longer[:1] == shorter and is_plural(re.split(r"[\W_]", other.label)[0]):
        return f"they are alike, and their names begin with {code(shorter[0])}"
    if _without_numbers(one.path) == _without_numbers(other.path):
        return "they are alike, and their names differ only in a number"
    return None


def series_of(cluster: Cluster) -> str:
    """The same for the files of a folder like `levels`, for numbered files, and for files of one name."""
    folder = posixpath.dirname(cluster.path)
    if is_plural(posixpath.basename(folder)) and not is_plural(cluster.label):
        return folder
    return f"{cluster.path.count('/')} {_without_numbers(stem(cluster.label))}"


def _without_numbers(name: str) -> str:
    return re.sub(r"\d+", "#", name)
