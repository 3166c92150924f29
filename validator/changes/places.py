"""Finds what a place such as `enemies[*].attacks[slam].damage` stands for."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from validator.engine.check.run import Validation
from validator.engine.contract.contract import Contract
from validator.engine.data import naming
from validator.engine.data.entry import Entry, entry_at
from validator.engine.data.index import Index
from validator.engine.data.table_settings import as_id
from validator.engine.data.value import Value
from validator.engine.model.errors import ToolError
from validator.engine.model.similar import Names, did_you_mean, hint
from validator.engine.model.subjects import EntryKey
from validator.engine.model.wording import code, listed
from validator.engine.schema.shape import Slot

EVERY = "*"
_JSON_TEXT = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_STEP = rf"\[({_JSON_TEXT})\]|\[([^\]]+)\]|\.?([^.\[\]]+)"


class Place(NamedTuple):
    """A value; or, with `missing`, the keys to one that the record there may have and does not."""

    at: Value
    missing: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return ".".join([self.at.subject.standalone(self.at.file), *self.missing])

    @property
    def slot(self) -> Slot:
        slot, shape = self.at.slot, self.at.shape
        for key in self.missing:
            slot = shape.member(key)
            shape = slot.base
        return slot


class _Step(NamedTuple):
    text: str
    is_bracketed: bool
    is_quoted: bool  # then it is a name, whatever it looks like

    @property
    def is_every(self) -> bool:
        return self.text == EVERY and not self.is_quoted

    @property
    def may_be_a_position(self) -> bool:
        return self.text.startswith("#") and not self.is_quoted


_EVERY_ENTRY = _Step(EVERY, is_bracketed=True, is_quoted=False)


def find_places(
    written: str, contract: Contract, validation: Validation, may_be_missing: bool = False, may_be_partial: bool = False
) -> list[Place]:
    """Never empty: a place that matches nothing is an error that says how far it got.

    With `may_be_partial`, a whole table is those of its entries whose files can be read.
    """
    documents, index = validation.dataset.documents, validation.index
    file, rest = _split_file(written, documents)
    steps = _steps_of(rest)
    if file is not None:
        if documents[file].source.faults:
            raise ToolError(f"{file} cannot be read: {documents[file].source.faults[0].message}")
        return _follow([Value.root(documents[file])], steps, written, may_be_missing)
    if len(steps) > 1 and steps[0].text in validation.dataset.sources.texts and steps[1].is_bracketed:
        raise ToolError(f"{code(steps[0].text)} is a table of texts; change a text in its own file")
    if steps and steps[0].text in index.settings and not steps[0].is_bracketed:
        table = steps[0].text
        choice, *later = steps[1:] if steps[1:] and steps[1].is_bracketed else [_EVERY_ENTRY, *steps[1:]]
        records = [entry.record for entry in index.entries(table)] if choice.is_every else _called(table, choice, index)
        if not records or (choice.is_every and not may_be_partial):
            require_read(contract, validation, [table])
        if records:
            return _follow(records, later, written, may_be_missing)
        if not choice.is_every and not choice.may_be_a_position:
            ids = [str(key.id) for key in index.keys(table)]
            raise _no_match(f"{table}[{choice.text}]", f"{code(table)} has no", choice.text, ids)
    return _follow(_files_that_have(written, steps, validation, may_be_missing), steps, written, may_be_missing)


def require_read(contract: Contract, validation: Validation, tables: Sequence[str]) -> None:
    """Or the entries in a file would seem to be gone."""
    manifest = contract.manifest.file if contract.manifest else None
    for name in validation.dataset.unread:
        if name == manifest or not contract.tables_in(name).isdisjoint(tables):
            raise ToolError(f"{name} cannot be read, so entries would be missed; `gamedata check` says why")


def _files_that_have(written: str, steps: list[_Step], validation: Validation, may_be_missing: bool) -> list[Value]:
    """For a place that names no table or file, and so begins with a key of one."""
    dataset = validation.dataset
    roots = [Value.root(document) for document in dataset.readable]
    holders = [root for root in roots if steps and _members_for(root, steps)]
    if not holders and may_be_missing and len(steps) == 1:
        holders = [root for root in roots if steps[0].text in root.shape.declared_keys]
    if len(holders) > 1 and not any(step.is_every for step in steps):
        files = listed([code(f"{holder.file}:{written}") for holder in holders], "or", most=3)
        raise ToolError(f"{code(written)} is in {len(holders):,} files; say which, as in {files}")
    if not holders and dataset.unread:
        files = listed(dataset.unread, "or", most=3)
        raise ToolError(f"{code(written)} may be in {files}, which cannot be read; `gamedata check` says why")
    if not holders:
        keys = [key for root in roots if isinstance(root.value, dict) for key in root.value]
        known = [*validation.index.settings, *dataset.documents, *keys]
        raise _no_match(written, "there is no table, file or key", steps[0].text if steps else "", known)
    return holders


def find_within(record: Value, written: str) -> list[Place]:
    """For a place that begins at a record, such as `attacks[slam].damage`."""
    return _follow([record], _steps_of(written), written, may_be_missing=True)


def find_entry(written: str, contract: Contract, validation: Validation) -> Entry:
    places = find_places(written, contract, validation)
    entry = entry_at(places[0].at)
    if len(places) > 1 or entry is None:
        raise ToolError(f"{code(written)} is not one entry; write its table and its id, as in `table[id]`")
    return entry


def find_text_key(written: str, validation: Validation) -> EntryKey | None:
    """For a place such as `ui[shop.hello]`. None if it is in no table of texts."""
    place = re.fullmatch(r"([^\[]+)\[(.+)\]", written, re.S)
    table = validation.dataset.sources.texts.get(place[1]) if place else None
    if place is None or table is None:
        return None
    if place[2] not in table.found_ids.ids:
        lack = table.lack or f"{code(place[1])} has no {code(place[2])}{hint(place[2], table.found_ids.ids)}"
        raise ToolError(f"{code(written)} matches nothing: {lack}")
    return EntryKey(place[1], "", place[2])


def _split_file(written: str, files: Iterable[str]) -> tuple[str | None, str]:
    for file in files:
        if written.replace("\\", "/") == file or written.replace("\\", "/").startswith(f"{file}:"):
            return file, written[len(file) + 1 :]
    return None, written


def _steps_of(written: str) -> list[_Step]:
    if not re.fullmatch(f"(?:{_STEP})*+", written):
        raise ToolError(f"{code(written)} is not a place; write one as in `table[id].key`, or `file.json:key`")
    return [
        _Step(json.loads(quoted) if quoted else bare or key, is_bracketed=not key, is_quoted=bool(quoted))
        for quoted, bare, key in re.findall(_STEP, written)
    ]


def _called(table: str, name: _Step, index: Index) -> list[Value]:
    """The entry with this id, if there is one."""
    scopes = dict.fromkeys(key.scope for key in index.keys(table)) if index.settings[table].is_local else [""]
    for id in (name.text, as_id(name.text, is_key=True)):
        found = (index.get(index.settings[table].key(id, scope), may_be_abstract=True) for scope in scopes)
        if records := [entry.record for entry in found if entry]:
            if len(records) > 1:
                raise ToolError(f"{len(records):,} files have {code(id)} in {code(table)}; begin the place with one")
            return records
    return []


def _follow(values: list[Value], steps: list[_Step], written: str, may_be_missing: bool) -> list[Place]:
    places: list[Place] = []
    dead_ends: list[tuple[Value, _Step]] = []
    known_keys: dict[int, set[str]] = {}
    pending = [(value, steps) for value in reversed(values)]
    while pending:
        value, rest = pending.pop()
        if not rest:
            places.append(Place(value))
        elif members := _members_for(value, rest):
            pending += reversed(members)
        elif may_be_missing and _may_have(value, keys := tuple(step.text for step in rest), known_keys):
            places.append(Place(value, missing=keys))
        else:
            dead_ends.append((value, rest[0]))
    if not places:
        value, step = max(dead_ends, key=lambda end: len(end[0].steps))
        raise _no_match(written, f"{code(value.subject.standalone(value.file))} has no", step.text, _names_in(value))
    return places


def _members_for(value: Value, steps: list[_Step]) -> list[tuple[Value, list[_Step]]]:
    """Each member that the first steps name, with the steps that are left."""
    first = steps[0]
    if first.is_every:
        return [(member, steps[1:]) for member in value.members()]
    if isinstance(value.value, dict):
        for length in range(1, len(steps) + 1):  # a key may hold dots
            key = ".".join(step.text for step in steps[:length])
            if key in value.value:
                return [(value[key], steps[length:])]
    elif isinstance(value.value, list) and first.is_bracketed:
        return [(element, steps[1:]) for element in _elements_for(value, first)]
    return []


def _elements_for(array: Value, step: _Step) -> list[Value]:
    """A name comes before a position, since `#1` may be an id."""
    named = [one for one in array if one.subject.kind == "name" and str(one.subject.step) == step.text]
    position = step.text.removeprefix("#")
    if named or step.is_quoted or not position.isdecimal() or int(position) >= len(array):
        return named
    element = array[int(position)]
    return [element] if step.may_be_a_position or element.subject.kind == "position" else []


def _may_have(record: Value, keys: tuple[str, ...], known_keys: dict[int, set[str]]) -> bool:
    """An open object may have any key, but one that neither its schema nor its neighbours have is more likely a slip.

    With `x-open`, only a near miss of a declared key is.
    `known_keys` keeps those of the neighbours, by the list or object that they are in.
    """
    if not isinstance(record.value, dict):
        return False
    if len(keys) == 1 and record.parent is not None:
        if id(record.parent.value) not in known_keys:
            neighbours = (one.value for one in record.parent.members() if isinstance(one.value, dict))
            known_keys[id(record.parent.value)] = {key for neighbour in neighbours for key in neighbour}
        if keys[0] in known_keys[id(record.parent.value)]:
            return True
    shape = record.shape
    for key in keys:
        nodes = [child for node in shape.nodes for child in node.children_at(key)]
        is_merely_new = naming.OPEN in shape.keywords and not Names(shape.declared_keys).misspelt_as(key)
        if not is_merely_new and not any(node.keywords for node in nodes):
            return False
        shape = shape.member(key).base
    return True


def _names_in(value: Value) -> Iterator[str]:
    if isinstance(value.value, dict):
        yield from (*value.value, *value.shape.declared_keys)
    elif isinstance(value.value, list):
        yield from (str(element.subject.step) for element in value if element.subject.kind == "name")


def _no_match(written: str, lack: str, name: str, known: Iterable[str]) -> ToolError:
    guess = did_you_mean([other for other in Names(set(known)).closest(name) if other != name])
    return ToolError(f"{code(written)} matches nothing: {lack} {code(name)}{f'; {guess}' if guess else ''}")
