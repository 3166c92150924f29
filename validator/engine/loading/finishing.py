"""The finished data: the files that a game can load without knowing of mods, parents or dialects."""

import json
import posixpath
from collections.abc import Container, Iterator
from functools import reduce
from operator import getitem
from typing import NamedTuple

from validator.engine.contract.contract import Contract, Manifest, listed_files
from validator.engine.data.document import Document, Unfinished
from validator.engine.data.naming import ID, INDEX
from validator.engine.data.records import Record
from validator.engine.data.value import Value
from validator.engine.formats.json.parser import JSON_WITH_COMMENTS
from validator.engine.formats.source import SourceFile
from validator.engine.loading.dataset import Dataset
from validator.engine.loading.pieces import Computed, Replacements, Taken, changed
from validator.engine.loading.survey import finder_for
from validator.engine.model.errors import ToolError
from validator.engine.model.values import Json, steps_to
from validator.engine.model.wording import code
from validator.engine.schema.shape import Slot


class FinishedFile(NamedTuple):
    data: Json
    source: SourceFile | None  # the shipped file or its override; none if a mod wrote to it

    def text(self, indent: int | None = None) -> str:
        return json.dumps(self.data, indent=indent, ensure_ascii=False, allow_nan=False) + "\n"

    def has_values_of_its_source(self) -> bool:
        """Texts are compared, because to Python `true` equals `1`."""
        if self.source is None:
            return False
        return self.data is self.source.data or json.dumps(self.data) == json.dumps(self.source.data)


def finished_files(contract: Contract, dataset: Dataset) -> dict[str, FinishedFile]:
    """By name. The dataset must have no error."""
    files: dict[str, FinishedFile] = {}
    taken = {document.name.casefold() for document in dataset.written}
    for name, document in dataset.documents.items():
        if _only_describes_a_mod(contract, document):
            continue
        changes = Replacements()
        for record in dataset.ancestry.get(document, ()):
            _finish_entry(contract, document, record, changes)
        piece = changed(document, (), document.data, changes.of(document))
        if piece is None:
            continue
        if name != document.source.name:
            name = _free_name(contract, document, taken)
            taken.add(name.casefold())
        files[name] = FinishedFile(piece.data, None if document.layer.is_mod else document.source)
    if contract.manifest:
        files[contract.manifest.file] = _listing_them(contract.manifest, files, dropped_files(dataset, files))
    return files


def dropped_files(dataset: Dataset, finished: Container[str]) -> list[str]:
    """The shipped files of which nothing is left, such as one that is an abstract entry."""
    return [one.name for one in dataset.written if not one.layer.is_mod and one.name not in finished]


def changed_texts(contract: Contract, files: dict[str, FinishedFile]) -> dict[str, str]:
    """Of the files that a reader of JSON with comments and trailing commas cannot take from the disk."""
    texts = {}
    for name, file in files.items():
        is_on_disk = file.has_values_of_its_source()
        if is_on_disk and file.source and contract.format.dialect.is_unusual:
            is_on_disk = not JSON_WITH_COMMENTS.parse(file.source.raw or b"").faults
        if not is_on_disk:
            texts[name] = file.text()
    return texts


def _finish_entry(contract: Contract, document: Document, record: Record, changes: Replacements) -> None:
    table = record.form.table
    data = Value.root(document).descend(record.steps).value
    if document.unfinished.get(record.key) in (Unfinished.NO_PARENT, Unfinished.NOT_COMBINED):
        # Only the game has the parent, so it needs the entry as written, with each `null` that removes a key.
        # But a mod's patch by `@combine` is only in the finished values.
        if table.name in contract.combiners and document.origin_of(record.steps).document.layer.is_mod:
            return
        data = record.data
    elif record.is_abstract and not _must_stay(contract, document, record):
        changes.put(document, record.steps, None)
        return
    elif type(data) is dict:
        nodes = record.form.slot.shape_of(data).nodes_with("required")
        required = {key for node in nodes for key in node.keywords["required"]}
        unwanted = ({table.parent_key} if record.is_abstract else {table.parent_key, table.abstract_key}) - required
        data = {key: value for key, value in data.items() if key not in unwanted}
        if record.parent is not None and table.parent_key in data:  # a required key, which must now name no parent
            data[table.parent_key] = next(iter(record.form.no_parents), None)
    changes.put(document, record.steps, Computed(data, Taken(document, record.steps, data)))


def _must_stay(contract: Contract, document: Document, abstract: Record) -> bool:
    tables = set(_tables_defined_in(abstract.form.slot, abstract.data))
    return bool(tables - {abstract.form.table.name}) or _holds_a_place(contract, document, abstract)


def _tables_defined_in(slot: Slot, data: Json) -> Iterator[str]:
    shape = slot.shape_of(data)
    yield from (node.keywords[ID] for node in shape.nodes_with(ID))
    if type(data) is list:
        for position, element in enumerate(data):
            yield from _tables_defined_in(shape.member(position), element)
    elif type(data) is dict:
        for key, member in data.items():
            yield from _tables_defined_in(shape.key_slot, key)
            yield from _tables_defined_in(shape.member(key), member)


def _holds_a_place(contract: Contract, document: Document, record: Record) -> bool:
    """Whether leaving it out would remove a required file, or move records that the game finds by position."""
    if not record.steps:
        return document.name in contract.files.required
    fields = (field for node in record.form.slot.possible for field in node.properties.values())
    return type(record.steps[-1]) is int and any(INDEX in node.keywords for field in fields for node in field.possible)


def _only_describes_a_mod(contract: Contract, document: Document) -> bool:
    about = contract.mods.about if contract.mods else None
    if about is None or not document.layer.is_mod or document.source.name != about.file:
        return False
    return not finder_for(contract, contract.tables).records_in(document)


def _free_name(contract: Contract, document: Document, taken: Container[str]) -> str:
    """For a mod's file that could not be joined with an earlier one of its name. It must keep its schema and its id."""
    name = document.source.name
    for other in _names_like(name, f"mod{document.layer.position + 1}"):
        means_the_same = contract.files.of(other) == contract.files.of(name)
        if means_the_same and contract.keys_of(other) == contract.keys_of(name) and other.casefold() not in taken:
            return other
    raise ToolError(
        f"{document.source.path} cannot be joined with the earlier {code(name)}, and the contract allows it no "
        "other name, so the finished data cannot hold both"
    )


def _names_like(name: str, mark: str) -> Iterator[str]:
    folder, file = posixpath.split(name)
    stem, suffix = posixpath.splitext(file)
    for other in (f"{stem}.{mark}{suffix}", f"{mark}.{file}", f"{mark}/{file}"):
        yield posixpath.join(folder, other)


def _listing_them(manifest: Manifest, files: dict[str, FinishedFile], dropped: list[str]) -> FinishedFile:
    """The manifest, with the files that mods add and without those that are gone."""
    file = files[manifest.file]
    listed = listed_files(manifest, file.data) or {}
    added = [name for name in files if name not in listed and name != manifest.file]
    if not added and not dropped:
        return file
    gone = set(dropped)
    holder: Json = [json.loads(file.text())]  # a copy, in a list because the manifest may itself be the list of names
    *steps, last = (0, *steps_to(file.data, manifest.files))
    reduce(getitem, steps, holder)[last] = [name for name in listed if name not in gone] + added
    return file._replace(data=holder[0])
