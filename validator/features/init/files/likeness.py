"""Puts files together whose records are alike. Their names only say how alike the records must be."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable

from validator.engine.data.document import Document
from validator.engine.formats.names import is_comment_key
from validator.engine.model.wording import code
from validator.features.init.files.globs import folders_above
from validator.features.init.files.outline import Outline, members_of
from validator.features.init.files.survey import Survey
from validator.features.init.words import is_plural, last_noun, nouns, stem

_VERY_ALIKE = 0.75
_SOMEWHAT_ALIKE = 0.4
_FEWEST_TELLING_KEYS = 4  # any two tables may have just an id, a name and a description
_FEWEST_FILES_FOR_LOCAL_ID = 3
_MOST_COMPARED = 8  # for each key or label, a file is compared with only this many sets, so that time stays linear
_MAIN_SHARE = 0.7  # of a folder's files
_FEWEST_UNLIKE = 20  # with fewer, a schema for each is still easy to find one's way in


class FileSet:
    """Files that will share a schema. It begins as one file."""

    def __init__(self, document: Document, outline: Outline, survey: Survey) -> None:
        self.documents = [document]
        self.outline = outline
        self.reason = ""
        self.folder, name = posixpath.dirname(document.name), stem(document.name)
        self.layer = document.layer
        self.size = len(document.source.raw or b"")
        self.record_files = int(outline.is_record)
        self.labels = Counter(_labels_of(document.name, outline))
        if _is_entry_of_folder(document.name, outline):
            title = posixpath.basename(self.folder)
            self._kind = _label_of_folder(title) if outline.is_record or is_plural(title) else ""
        else:
            title, self._kind = name, last_noun(name) if is_plural(name) else ""
        is_named_by_keys = len(nouns(title)) == 1 and survey.has_keys_naming(title, outline.ids or {name})
        self.topic = last_noun(title) if is_named_by_keys else ""  # as `weapon` is, beside a key `weaponId`

    @property
    def is_one_record_a_file(self) -> bool:
        return self.record_files * 2 > len(self.documents)

    @property
    def is_named_after_its_kind(self) -> bool:
        return self.has_label(self._kind)

    def has_label(self, label: str) -> bool:
        return self.labels[label] * 2 > len(self.documents)

    def label_shared_with(self, other: "FileSet") -> str | None:
        return next((label for label in other.labels if other.has_label(label) and self.has_label(label)), None)

    def nearness_to(self, other: "FileSet") -> tuple[bool, bool, float]:
        return bool(other.label_shared_with(self)), other.folder == self.folder, other.outline.likeness(self.outline)

    def add(self, other: "FileSet", reason: str) -> None:
        self.documents += other.documents
        self.outline.add(other.outline)
        self.labels.update(other.labels)
        self.size += other.size
        self.record_files += other.record_files
        self.reason = self.reason or other.reason or reason


def like_files(documents: list[Document], survey: Survey) -> list[FileSet]:
    by_name: dict[str, FileSet] = {}
    for document, outline in _outlines(documents).items():
        one = FileSet(document, outline, survey)
        if by_name.setdefault(document.name, one) is not one:
            by_name[document.name].add(one, "mods have files of the same name")  # and a name has only one schema
    # The sure ones go first. After that, `cave` no longer labels the set that `monsters_cave` is in.
    sets = _joined(by_name.values(), why_are_surely_one_kind)
    return _with_leftovers_joined(_joined(sets, why_are_one_kind), survey)


def why_are_surely_one_kind(one: FileSet, other: FileSet) -> str | None:
    """As `monsters_cave.json` and `monsters_town.json` are, if their records are very alike."""
    is_sure = one.label_shared_with(other) and one.outline.likeness(other.outline) >= _VERY_ALIKE
    return why_are_one_kind(one, other) if is_sure else None


def why_are_one_kind(one: FileSet, other: FileSet) -> str | None:
    """`monsters_cave` and `monsters_town` are if their records are somewhat alike; `cave` and `town` only if very.

    `weapons` and `armors` are not, however alike. Nor are two files with the same ids, which would be duplicates.
    """
    have_same_ids = one.outline.has_same_ids(other.outline)
    if (have_same_ids and one.layer == other.layer) or _is_other_topic(one, other) or _is_other_topic(other, one):
        return None
    if type(one.documents[0].data) is not type(other.documents[0].data):
        return None
    likeness = one.outline.likeness(other.outline)
    if likeness >= _SOMEWHAT_ALIKE and (label := one.label_shared_with(other)):
        return f"their records are alike, and their paths have {code(label)} in common"
    if one.is_named_after_its_kind and other.is_named_after_its_kind and not one.label_shared_with(other):
        return None
    if likeness >= _SOMEWHAT_ALIKE and have_same_ids:
        return "a mod's file changes the entries of the others"
    is_telling = len(one.outline.shared_with(other.outline)) >= _FEWEST_TELLING_KEYS
    if likeness >= _VERY_ALIKE and is_telling:
        return "their records have nearly the same keys"
    return None


def _is_other_topic(one: FileSet, other: FileSet) -> bool:
    """A `weaponId` must not be free to name an armour."""
    return one.has_label(one.topic) and not other.has_label(one.topic)


def _joined(sets: Iterable[FileSet], why_join: Callable[[FileSet, FileSet], str | None]) -> list[FileSet]:
    kept: list[FileSet] = []
    by_clue: dict[object, list[FileSet]] = {}
    # The shipped data goes first, and then the largest, so that a set takes its name and outline from those.
    for one in sorted(sets, key=lambda s: (not s.outline.weights, s.layer.is_mod, -s.size, s.documents[0].name)):
        clues = [*filter(one.has_label, one.labels), *one.outline.weights]
        near = dict.fromkeys(other for clue in clues for other in by_clue.get(clue, [])[-_MOST_COMPARED:])
        reasons = {other: why for other in near if (why := why_join(other, one))}
        if reasons:
            best = max(reasons, key=one.nearness_to)
            best.add(one, reasons[best])
        else:
            kept.append(one)
            for clue in clues:
                by_clue.setdefault(clue, []).append(one)
    return kept


def _is_entry_of_folder(path: str, outline: Outline) -> bool:
    """Whether its folder says what a file holds, and its own name only which one, as in `items/axe.json`."""
    folder, name = posixpath.basename(posixpath.dirname(path)), stem(path)
    is_one_entry = outline.is_record or outline.ids == {name}
    return bool(folder) and (is_one_entry or (is_plural(folder) and not is_plural(name)))


def _labels_of(path: str, outline: Outline) -> list[str]:
    """The words of a path that may say what kind of thing the file holds."""
    folders, name = [posixpath.basename(folder) for folder in folders_above(path)], stem(path)
    folder, is_entry = "".join(folders[-1:]), _is_entry_of_folder(path, outline)
    labels = [] if is_entry and is_plural(folder) else [_without_numbers(name)]
    if not is_entry and not outline.is_record:
        labels = [*nouns(name)[:1], *nouns(name)[-1:], *labels]
    if is_entry or is_plural(folder) or (folder and outline.is_keyed and not is_plural(name)):
        labels.append(_label_of_folder(folder) or posixpath.dirname(path))
    if is_entry or not is_plural(name):
        labels += [_label_of_folder(outer) for outer in folders if is_plural(outer)]
    return list(dict.fromkeys(labels))


def _label_of_folder(name: str) -> str:
    return " ".join(nouns(name))


def _without_numbers(name: str) -> str:
    return re.sub(r"\d+", "#", name.lower())


def _outlines(documents: list[Document]) -> dict[Document, Outline]:
    """An id that each level's file has, such as "start", is local to it, and so does not keep the files apart."""
    keyed = _keyed_files(documents)
    outlines = {document: Outline(document.data, document in keyed) for document in documents}
    series = {document: (document.layer, _series_of(document.name)) for document in documents}
    uses = Counter((series[document], id) for document in documents for id in outlines[document].ids)
    for document, outline in outlines.items():
        if any(uses[series[document], id] >= _FEWEST_FILES_FOR_LOCAL_ID for id in outline.ids):
            outline.ids = set()
    return outlines


def _series_of(path: str) -> str:
    """The same for the files of a folder like `levels`, for numbered files, and for files of one name."""
    folder = posixpath.dirname(path)
    is_one_of_folder = is_plural(posixpath.basename(folder)) and not is_plural(stem(path))
    return f"{folder}/" if is_one_of_folder else _without_numbers(stem(path))


def _keyed_files(documents: list[Document]) -> set[Document]:
    """Those like `{"rat": {...}}`. The name of a field would be in most files of that folder, or of that name."""
    objects = [document for document in documents if "/" in document.name and isinstance(document.data, dict)]
    peers: dict[object, list[Document]] = {}
    for document in objects:
        folder, name = posixpath.split(document.name)
        peers.setdefault((document.layer, folder), []).append(document)
        peers.setdefault((document.layer, posixpath.dirname(folder), name), []).append(document)
    keyed = {document for document in objects if {type(member) for member in members_of(document.data)} == {dict}}
    for some in peers.values():
        uses = Counter(key for document in some for key in document.data if not is_comment_key(key))
        fields = {key for key, files in uses.items() if files > 1 and files * 2 > len(some)}
        keyed.difference_update(document for document in some if not fields.isdisjoint(document.data))
    return keyed


def _with_leftovers_joined(sets: list[FileSet], survey: Survey) -> list[FileSet]:
    """A file that is like no other may still belong with the rest of its folder."""
    by_folder: dict[str, Counter[FileSet]] = {}
    for one in sets:
        for document in one.documents:
            by_folder.setdefault(posixpath.dirname(document.name), Counter())[one] += 1
    by_folder.pop("", None)  # the data folder itself has the game's settings too
    joined: set[FileSet] = set()
    for folder, files in by_folder.items():
        inside = [one for one in files if files[one] == len(one.documents)]
        [(main, its_files)] = files.most_common(1)
        if main.is_one_record_a_file and its_files >= _MAIN_SHARE * files.total():
            leftovers = [one for one in inside if one is not main and all(type(d.data) is dict for d in one.documents)]
            reason = f"most files in {folder} are one record each"
        else:
            unused = [one for one in inside if _is_unused(one, survey)]
            if len(unused) < _FEWEST_UNLIKE:
                continue
            main, *leftovers = unused
            reason = f"{folder} has {len(unused):,} unlike kinds of file that nothing refers to"
        for one in leftovers:
            main.add(one, reason)
        joined.update(leftovers)
    return [one for one in sets if one not in joined]


def _is_unused(one: FileSet, survey: Survey) -> bool:
    """Whether it has lists of records whose ids nothing mentions."""
    is_mentioned = any(survey.texts[id] > 1 for id in one.outline.ids if isinstance(id, str))
    return not (is_mentioned or one.outline.is_keyed or one.is_one_record_a_file)
