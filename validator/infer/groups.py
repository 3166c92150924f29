"""Reads the data in whatever dialect it needs, and puts files of one shape together."""

import posixpath
from collections import Counter
from itertools import chain

from validator.documents.column import Column
from validator.documents.document import Document
from validator.documents.value import Value
from validator.formats.json.dialect import Dialect
from validator.formats.json.parser import JsonFormat
from validator.infer.shapes import Hints, Shape
from validator.infer.words import as_identifier, id_rank, nouns
from validator.model.layers import SHIPPED
from validator.model.values import TYPE_NAMES, Json
from validator.schema.shape import Shapes
from validator.sources.folder import Folder
from validator.sources.reader import parse_afresh

_DIALECTS = (
    Dialect(),
    Dialect(comments=True),
    Dialect(trailing_commas=True),
    Dialect(comments=True, trailing_commas=True),
)
_SUFFIXES = (".json", ".jsonc")


def _is_data(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def read_all(folder: Folder) -> tuple[list[Document], Dialect]:
    documents, needed = [], [Dialect()]
    no_schema = Shapes().slot([])
    for name in filter(_is_data, folder.names(_is_data)):
        for dialect in _DIALECTS:
            if (source := parse_afresh(folder, name, JsonFormat(dialect))).has_data:
                needed.append(dialect)
                break
        documents.append(Document(source, SHIPPED, source.data, no_schema, tables={}))
    return documents, Dialect(*map(any, zip(*needed, strict=True)))


def shape_of(documents: list[Document], hints: Hints) -> Shape:
    return Shape(
        Column([document.data for document in documents], lambda index: Value.root(documents[index])), None, "", hints
    )


class Survey:
    """What can be counted over all the data, before any shape is known."""

    def __init__(self, documents: list[Document]) -> None:
        self.texts: set[str] = set()
        keys: set[str] = set()
        level = [document.data for document in documents]
        while level:
            objects = [value for value in level if type(value) is dict]
            self.texts.update(value for value in level if type(value) is str)
            keys.update(chain.from_iterable(objects))
            level = [*chain.from_iterable(map(dict.values, objects)), *chain(*(v for v in level if type(v) is list))]
        self.key_nouns = {noun for key in keys if len(keys) < 20_000 for noun in nouns(key)[-1:]}
        self.files_with_id = Counter(id for document in documents for id in _top_ids(document.data))

    def topic(self, document: Document) -> str:
        """What a file is about, if some key is named after it, as `weaponId` is after weapons.json."""
        noun = "".join(nouns(_stem(document))[-1:])
        return noun if noun in self.key_nouns and not _is_entity(document.data) else ""

    def rare_ids(self, document: Document) -> set[Json]:
        """An id that many files have is a local one, and no reason to keep them apart."""
        ids = _top_ids(document.data)
        return set() if any(self.files_with_id[id] >= 4 for id in ids) else ids


def _stem(document: Document) -> str:
    return posixpath.splitext(posixpath.basename(document.name))[0]


class Group:
    """Files that will share a schema."""

    name = ""

    def __init__(self, first: Document, outline: dict[str, str], ids: set[Json], topic: str) -> None:
        self.documents = [first]
        self.outline = outline
        self.ids = ids
        self.topic = topic

    def likeness(self, document: Document, outline: dict[str, str], ids: set[Json]) -> float:
        shared = self.outline.keys() & outline.keys()
        if any(self.outline[place] != outline[place] for place in shared if self.outline[place] and outline[place]):
            return 0
        if 0 < len(self.ids & ids) < len(ids) / 2:
            return 0  # in one table these would be duplicates, and we cannot tell whether they are meant
        first = self.documents[0]
        folder = posixpath.dirname(document.name)
        if _is_entity(first.data) and _is_entity(document.data) and folder == posixpath.dirname(first.name):
            keys = first.data.keys() & document.data.keys()
            overlap = len(keys) / min(len(first.data), len(document.data))
            return float(overlap + (0.2 if folder and len(keys) > 1 else 0))
        return len(shared) / len(self.outline.keys() | outline.keys())


def _is_entity(data: Json) -> bool:
    return isinstance(data, dict) and any(id_rank(key) in (0, 2) and type(data[key]) in (str, int) for key in data)


def _top_ids(data: Json) -> set[Json]:
    lists = [data] if isinstance(data, list) else list(data.values()) if isinstance(data, dict) else []
    records = (record for some in lists if isinstance(some, list) for record in some if isinstance(record, dict))
    return set() if _is_entity(data) else {record["id"] for record in records if type(record.get("id")) is str}


def _outline(document: Document, hints: Hints) -> dict[str, str]:
    """The places near the top of a file, each with its type if that is clear."""
    outline: dict[str, str] = {}
    for shape in shape_of([document], hints).walk():
        types = {TYPE_NAMES[kind].replace("integer", "number") for kind in shape.column.types} - {"null"}
        if shape.depth <= 4:
            place, kind = "/".join(shape.steps), types.pop() if len(types) == 1 else ""
            outline[place] = kind if outline.get(place, kind) == kind else ""
    return outline


def group_by_shape(documents: list[Document], survey: Survey) -> list[Group]:
    groups: list[Group] = []
    by_place: dict[str, list[Group]] = {}
    for document in sorted(documents, key=lambda document: -len(document.source.raw or b"")):
        outline, ids, topic = _outline(document, Hints(survey.texts)), survey.rare_ids(document), survey.topic(document)
        near = dict.fromkeys(group for place in outline if place for group in by_place.get(place, ())[-50:])
        scores = {group: group.likeness(document, outline, ids) for group in near if _may_share(group, document, topic)}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best] >= 0.7:
            best.documents.append(document)
            best.ids |= ids
        else:
            groups.append(Group(document, outline, ids, topic))
            for place in outline:
                by_place.setdefault(place, []).append(groups[-1])
    groups += filter(None, [_split_off_first_language(group) for group in groups])
    taken: set[str] = {"unreadable"}
    for group in groups:
        group.name = unused_name(_name_for(group.documents), taken)
        group.documents.sort(key=lambda document: document.name)
    return sorted(groups, key=lambda group: group.name)


def _may_share(group: Group, document: Document, topic: str) -> bool:
    """Weapons and armours may look alike, but a `weaponId` must not be free to name an armour."""
    is_in_a_series = "/" in document.name and len(group.documents) > 3
    return group.topic == topic or not (group.topic and topic) or is_in_a_series


def _split_off_first_language(group: Group) -> Group | None:
    """Of maps of text with the same keys, one defines the keys, and the others refer to them."""
    if len(group.documents) < 2 or group.outline.get("{}") != "string":
        return None
    first = min(
        group.documents, key=lambda document: (-len(document.data), "en" not in nouns(document.name), document.name)
    )
    if not all(
        isinstance(other.data, dict) and len(other.data.keys() & first.data.keys()) * 2 > len(other.data)
        for other in group.documents
    ):
        return None
    group.documents.remove(first)
    return Group(first, group.outline, set(), "")


def unused_name(name: str, taken: set[str]) -> str:
    """Takes the name too. Letter case does not count, because these become file names."""
    free = next(n for n in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 3))) if n.lower() not in taken)
    taken.add(free.lower())
    return free


def _name_for(documents: list[Document]) -> str:
    """The folder of entities; or the plainest file, as `items` is beside `forest_items`; or the largest."""
    stems = list(map(_stem, documents))
    folders = {posixpath.dirname(document.name) for document in documents}
    folder = posixpath.basename(posixpath.commonpath(list(folders)))
    if folder and (_is_entity(documents[0].data) or len(documents) > 3 or len(stems[0]) <= 2):
        return as_identifier(folder)
    if len(documents) > 1 and _is_entity(documents[0].data):
        return "entries"
    shortest = min(stems, key=len)
    return as_identifier(shortest if all(shortest in stem for stem in stems) else stems[0])
