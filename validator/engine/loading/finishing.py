"""The finished data: the files that a game can load without knowing of mods, parents or dialects."""

import json
import posixpath
from collections.abc import Container, Iterator
from functools import reduce
from operator import getitem
from typing import NamedTuple

from validator.engine.contract.contract import Contract, Manifest, listed_files
from validator.engine.data.document import Document
from validator.engine.data.naming import ID, INDEX
from validator.engine.data.records import Record
from validator.engine.data.value import Value
from validator.engine.formats.json.parser import JSON_WITH_COMMENTS
from validator.engine.formats.source import SourceFile
from validator.engine.loading.dataset import Dataset
from validator.engine.loading.inheritance import eldest_first
from validator.engine.loading.pieces import Computed, Replacements, Taken, changed
from validator.engine.loading.survey import finder_for
from validator.engine.model.errors import ToolError
from validator.engine.model.values import Json, is_scalar, steps_to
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
    changes = _finished_entries(contract, dataset)
    for name, document in dataset.documents.items():
        if _only_describes_a_mod(contract, document):
            continue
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


class _Patch(NamedTuple):
    """An entry whose first ancestor is outside the data, so that only the game can finish it."""

    data: Json  # with each `null` that removes a key
    kept_parent: int | None = None  # the record that it still names, if that could not be applied


def _finished_entries(contract: Contract, dataset: Dataset) -> Replacements:
    documents = [document for document, some in dataset.ancestry.items() for _ in some]
    records = [record for some in dataset.ancestry.values() for record in some]
    patches = _patches(contract, records)
    kept_parents = {patch.kept_parent for patch in patches.values()}
    changes = Replacements()
    for number, (document, record) in enumerate(zip(documents, records, strict=True)):
        if record.is_abstract and number not in kept_parents and not _must_stay(contract, document, record):
            changes.put(document, record.steps, None)
            continue
        finished = Value.root(document).descend(record.steps).value
        if patch := patches.get(number):
            _refuse_a_mods_combine(contract, document, record)
        data = patch.data if patch else _without_ancestry(record, finished)
        changes.put(document, record.steps, Computed(data, Taken(document, record.steps, data)))
    return changes


def _patches(contract: Contract, records: list[Record]) -> dict[int, _Patch]:
    """By position. An entry whose ancestors are all in the data has none."""
    patches: dict[int, _Patch] = {}
    for child, parent in eldest_first(records):
        if parent is None:  # one that names itself builds on an outside entry too
            patches[child] = _Patch(records[child].data)
        elif parent in patches:
            patches[child] = _patch_under(patches[parent], parent, records[parent], records[child], contract)
    return patches


def _patch_under(above: _Patch, position: int, parent: Record, child: Record, contract: Contract) -> _Patch:
    """The child with its parent's patch in it, naming that one's parent, if that means what the two do."""
    if child.key.table in contract.combiners or type(above.data) is not dict:  # a `@combine` needs a finished parent
        return _Patch(child.data, kept_parent=position)
    inherited = {key: value for key, value in above.data.items() if key not in child.form.own_keys}
    # In another table the outside id could name something else, and ids must not be defined twice.
    if above.kept_parent is None and parent.key.table == child.key.table and not _holds_other_ids(parent):
        key = child.form.table.parent_key
        if (both := _one_patch(inherited, child.data)) is not None:
            return _Patch(both | {key: above.data[key]})
    # To say a plain value again changes nothing, and it may be the tag that tells what kind of entry this is.
    plain = {key: value for key, value in inherited.items() if value is not None and is_scalar(value)}
    return _Patch(plain | child.data, kept_parent=position)


def _one_patch(earlier: Json, later: dict[str, Json]) -> Json:
    """None where an object follows a `null` or a plain value: alone, it would merge with what that took away."""
    if type(earlier) is not dict:
        return None
    both = earlier | later
    for key, value in later.items():
        if type(value) is dict and key in earlier:
            both[key] = _one_patch(earlier[key], value)
            if both[key] is None:
                return None
    return both


def _refuse_a_mods_combine(contract: Contract, document: Document, record: Record) -> None:
    """Such a patch is applied after the parents, so the finished entry then has another writer than its record."""
    if record.key.table not in contract.combiners:
        return
    writer = document.origin_of(record.steps).document
    if writer.layer != record.document.origin_of(record.steps).document.layer:
        raise ToolError(
            f"{writer.source.path} changes {code(record.key.id)} by the contract's `@combine`, which needs an ancestor "
            "that is outside the data, so the finished data cannot hold that change"
        )


def _without_ancestry(record: Record, data: Json) -> Json:
    if type(data) is not dict:
        return data
    table = record.form.table
    nodes = record.form.slot.shape_of(data).nodes_with("required")
    required = {key for node in nodes for key in node.keywords["required"]}
    unwanted = ({table.parent_key} if record.is_abstract else {table.parent_key, table.abstract_key}) - required
    data = {key: value for key, value in data.items() if key not in unwanted}
    if record.parent is not None and table.parent_key in data:  # a required key, which must now name no parent
        data[table.parent_key] = next(iter(record.form.no_parents), None)
    return data


def _must_stay(contract: Contract, document: Document, abstract: Record) -> bool:
    return _holds_other_ids(abstract) or _holds_a_place(contract, document, abstract)


def _holds_other_ids(record: Record) -> bool:
    return any(table != record.key.table for table in _tables_defined_in(record.form.slot, record.data))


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
