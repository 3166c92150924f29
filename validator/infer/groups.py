"""Reads the data in whatever dialect it needs, and puts files of one shape together."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from validator.contract import patterns
from validator.contract.value import Value
from validator.infer.shapes import AreIds, Shape
from validator.infer.words import as_identifier, id_rank
from validator.model.values import TYPE_NAMES, Json
from validator.parse.dialect import Dialect
from validator.parse.document import Document
from validator.read.folder import Folder
from validator.validate.columns import Column

_DIALECTS = (Dialect(), Dialect(comments=True), Dialect(trailing_commas=True), Dialect(True, True))
_SUFFIXES = (".json", ".jsonc")


def _is_data(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def read_all(folder: Folder) -> tuple[list[Document], Dialect]:
    documents, needed = [], [Dialect()]
    for name in filter(_is_data, folder.names(_is_data)):
        for dialect in _DIALECTS:
            if (document := folder.document(name, dialect)).has_data:
                needed.append(dialect)
                break
        documents.append(document)
    return documents, Dialect(*map(any, zip(*needed, strict=True)))


def shape_of(documents: list[Document], are_ids: AreIds = lambda _: False) -> Shape:
    return Shape(Column.of([Value.root(document, None) for document in documents]), None, "", are_ids)


class Group:
    """Files that will share a schema."""

    name = ""

    def __init__(self, first: Document, outline: dict[str, str]) -> None:
        self.documents = [first]
        self.outline = outline
        self.ids = _top_ids(first.data)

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


def _outline(document: Document) -> dict[str, str]:
    """The places near the top of a file, each with its type if that is clear."""
    outline = {}
    for shape in shape_of([document]).walk():
        types = {TYPE_NAMES[kind].replace("integer", "number") for kind in shape.column.types} - {"null"}
        if shape.depth <= 4:
            outline["/".join(shape.steps)] = types.pop() if len(types) == 1 else ""
    return outline


def group_by_shape(documents: list[Document]) -> list[Group]:
    groups: list[Group] = []
    by_place: dict[str, list[Group]] = {}
    for document in sorted(documents, key=lambda document: -len(document.raw or b"")):
        outline, ids = _outline(document), _top_ids(document.data)
        near = dict.fromkeys(group for place in outline if place for group in by_place.get(place, ())[-50:])
        scores = {group: group.likeness(document, outline, ids) for group in near}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best] >= 0.7:
            best.documents.append(document)
            best.ids |= ids
        else:
            groups.append(Group(document, outline))
            for place in outline:
                by_place.setdefault(place, []).append(groups[-1])
    taken: set[str] = {"unreadable"}
    for group in groups:
        group.name = unused_name(_name_for(group.documents), taken)
        group.documents.sort(key=lambda document: document.name)
    return sorted(groups, key=lambda group: group.name)


def unused_name(name: str, taken: set[str]) -> str:
    """Takes the name too. Letter case does not count, because these become file names."""
    free = next(n for n in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 3))) if n.lower() not in taken)
    taken.add(free.lower())
    return free


def _name_for(documents: list[Document]) -> str:
    """The folder of entities; or the plainest file, as `items` is beside `forest_items`; or the largest."""
    stems = [posixpath.splitext(posixpath.basename(document.name))[0] for document in documents]
    folders = {posixpath.dirname(document.name) for document in documents}
    folder = posixpath.basename(posixpath.commonpath(list(folders)))
    if folder and (_is_entity(documents[0].data) or len(documents) > 5):
        return as_identifier(folder)
    if len(documents) > 1 and _is_entity(documents[0].data):
        return "entries"
    shortest = min(stems, key=len)
    return as_identifier(shortest if all(shortest in stem for stem in stems) else stems[0])


def file_patterns(schemas: dict[str, str]) -> Iterator[tuple[str, str]]:
    """From each file's schema to a stage's `files`: a glob where most of a folder has one shape."""
    by_folder: dict[str, list[str]] = {}
    for name in sorted(schemas):
        by_folder.setdefault(name.partition("/")[0] + "/**" if "/" in name else "", []).append(name)
    # A tree of one shape gets one glob. Any other gets one for each folder.
    for tree, names in list(by_folder.items()):
        if len({schemas[name] for name in names}) > 1 or len({posixpath.dirname(name) for name in names}) == 1:
            for name in by_folder.pop(tree):
                by_folder.setdefault(posixpath.dirname(name), []).append(name)
    globs = []
    for folder, names in by_folder.items():
        usual = Counter(schemas[name] for name in names if name.endswith(".json")).most_common(1)
        schema, uses = usual[0] if usual else ("", 0)
        has_glob = uses >= (2 if folder else 5) and uses > 0.7 * len(names)
        if has_glob:
            top = patterns.literal(folder.removesuffix("/**"))
            globs.append((posixpath.join(top, "**/*.json" if folder.endswith("/**") else "*.json"), schema))
        for name in names:
            if not (has_glob and schemas[name] == schema and name.endswith(".json")):
                yield patterns.literal(name), schemas[name]
    yield from globs
