"""Renames an id and every reference to it."""

from collections import Counter
from typing import NamedTuple

from validator.documents import naming
from validator.documents.tables import as_id
from validator.documents.value import Value
from validator.formats.source import SourceFile
from validator.index.index import Index
from validator.model.edits import Edit
from validator.model.subjects import EntryKey
from validator.model.values import Id
from validator.model.wording import as_json, code, listed, show
from validator.project.outputs import file_identity
from validator.project.project import Project
from validator.validate.run import Validation


class Refusal(Exception):
    """Why a change is not made, in words for the user."""


class FileEdits(NamedTuple):
    source: SourceFile
    edits: list[Edit]


def rename(project: Project, validation: Validation, old: EntryKey, new_name: str) -> list[FileEdits]:
    """A file that has two names comes once."""
    versions = [validation]
    if validation.report.overrides:  # the shipped files that they hide must be renamed too
        versions.append(project.validate_without_rules(validation.dataset.sources.without_overrides()))
    for version in versions:
        require_all_read(project, version)
    new = _new_id(validation.index, old, new_name)
    places = [place for version in versions for place in _places(version.index, old, new)]
    _require_none_hidden(project, validation, old, places)
    by_file: dict[object, tuple[SourceFile, dict[object, Edit]]] = {}
    for place in places:
        value = str(new) if isinstance(place.value, str) else new
        _require_valid(place, value)
        origin = place.origin
        source = origin.document.source
        _, edits = by_file.setdefault(file_identity(source.path), (source, {}))
        edits[origin.steps, origin.is_key] = place.replaced_by(value)
    return [FileEdits(source, list(edits.values())) for source, edits in by_file.values()]


def require_all_read(project: Project, validation: Validation) -> None:
    contract = project.contract
    for name in validation.dataset.unread:
        kind = contract.files.of(name)
        is_manifest = contract.manifest and contract.manifest.file == name
        if is_manifest or (kind and (kind.defines or kind.refers_to)):
            raise Refusal(f"fix {name} first: it cannot be read, and may name this id")


def _new_id(index: Index, old: EntryKey, name: str) -> Id:
    entry = index.get(old)
    assert entry
    if len(name) > 1 and name[0] == name[-1] == '"':
        name = name[1:-1]
    new = as_id(name, is_key=isinstance(old.id, int) or entry.definition.is_key)
    is_a_number = isinstance(old.id, int) and not entry.definition.is_key
    if not name or not name.isprintable() or (is_a_number and not isinstance(new, int)):
        raise Refusal(f"{code(name)} is not a valid id in {code(old.table)}")
    if index.is_repeated(old):
        raise Refusal(f"{code(old.id)} is defined twice, so it is not clear which one the references mean")
    return new


def _places(index: Index, old: EntryKey, new: Id) -> list[Value]:
    _require_no_other_meaning(index, old, new)
    entry = index.get(old)
    return [entry.definition, *(use.at for use in index.uses(old))] if entry else []


def _require_no_other_meaning(index: Index, old: EntryKey, new: Id) -> None:
    """Every field that can name this table counts, or one of its references could come to mean another entry."""
    links = index.links_to(old.table, old.scope)
    rivals = [
        (old.table, old.scope),
        *((table, link.group.scope) for link in links for table in link.references.tables),
    ]
    for table, file in dict.fromkeys(rivals):
        if any(index.settings[table].key(id, file) in index for id in (new, str(new))):
            raise Refusal(f"{show(new)} is already an id in {code(table)}")
    if any(new in link.references.no_targets for link in links):
        raise Refusal(f"{show(new)} means no target")


def _require_none_hidden(project: Project, validation: Validation, old: EntryKey, places: list[Value]) -> None:
    """A mistake, such as a record that fits no branch of a union, can hide a reference."""
    if not isinstance(old.id, str):
        return
    renamed = Counter(file for file, _, _ in {(place.file, place.steps, place.is_key) for place in places})
    for name, document in validation.dataset.documents.items():
        kind = project.contract.files.of(name)
        is_doubtful = kind and old.table in kind.refers_to and not kind.schema.accepts(document.data)
        if is_doubtful and as_json(document.data).count(as_json(old.id)) > renamed[name]:
            raise Refusal(f"fix the errors in {name} first: they may hide a use of this id")


def _require_valid(place: Value, value: Id) -> None:
    where = f"{code(place.subject)} in {place.file}"
    defined, named = naming.tables_defined(place.shape), naming.tables_named(place.shape)
    if defined and named:
        raise Refusal(f"{where} is an id of {listed(defined)} and names an entry of {listed(named)}; rename it by hand")
    if not all(node.accepts(value) for node in place.slot.declared):
        raise Refusal(f"{show(value)} is not valid as {where}. {place.keyword('description') or ''}".strip())
    if place.is_key and place.parent is not None and value in place.parent:
        raise Refusal(f"{code(place.parent.subject or place.file)} already has the key {show(value)}")
