"""The record of what `init` learnt, by which an update tells that from what a person wrote, or took out.

It holds each value of the contract as it was learnt. A value that only the contract has is a person's, and one that
only the record has was taken out by a person. A contract from 0.2 or from `--strict` has no record.

Where there is no git to ask, it also holds the ids that entries have had, so that a removed one is not taken for new.
"""

import os
import tomllib
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property

from validator.engine.contract.contract import CONTRACT_FILE
from validator.engine.data.index import Index
from validator.engine.files.disk import path_in, read_own_file, with_slashes
from validator.engine.formats.json.parser import JSON_WITH_COMMENTS, STRICT_JSON
from validator.engine.formats.source import SourceFile
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.values import Id, Json, Step, from_pointer, identity, to_pointer
from validator.engine.model.wording import code, show
from validator.features.init.draft import LearntContract
from validator.features.init.writing.schemas import as_text
from validator.project.setup import find_upwards
from validator.project.snapshot import Accepted

LEARNT_FILE = "learnt.lock"
_FORMAT = 1
_ABOUT = "What `gamedata init` learnt, so that --update can tell it from what you wrote. Commit it, and do not edit it."
_HERE = "~"  # the key for a place's own values, which no step of a pointer can be
_DOUBTED = "doubted ids"
_NEVER_CHANGED = ("$schema", "description", "name")

Values = dict[str, dict[Hashable, Json]]  # by place, such as `items.schema.json#/required`, and then by identity


class LearntRecord:
    def __init__(self, folder: str) -> None:
        self.path = path_in(folder, LEARNT_FILE)
        self._folder = folder
        self.raw: bytes | None = None
        self._values: Values = {}
        self._first_errors: dict[Hashable, Json] = {}
        self.entries: dict[str, list[Id]] | None = None  # by table; None if git has them
        self.has_new_entries = False

    @classmethod
    def load(cls, folder: str) -> "LearntRecord":
        record = cls(folder)
        if os.path.lexists(record.path):
            try:
                source = read_own_file(record.path, STRICT_JSON)
                record._read(source.data)
            except ValueError as error:
                remedy = "Restore it from version control. After a merge conflict, either side's copy will do."
                raise ToolError(f"{record.path} cannot be used, and is left as it is: {error}. {remedy}") from None
            record.raw = source.raw
        return record

    @classmethod
    def of_new(cls, draft: LearntContract) -> "LearntRecord":
        record = cls(draft.request.contract)
        record._values = record._values_in({path: parsed(path, content) for path, content in draft.files.items()})
        for table, allowance in draft.allowances.items():
            record._values[_DOUBTED + to_pointer([table])] = {slip.id: slip.id for slip, _ in allowance.slips}
        validation = draft.attempt.validation
        record.add_first_errors(found for found in validation.report.findings if found.severity is Severity.ERROR)
        if not find_upwards(draft.request.data, ".git"):
            record.entries = {}
            record.add_entries(validation.index)
        return record

    def _read(self, stored: Json) -> None:
        """Raises ValueError."""
        if not isinstance(stored, dict):
            raise ValueError("it must be an object")
        if identity(stored.get("format")) != _FORMAT:
            found = show(stored.get("format"))
            raise ValueError(f"its `format` is {found}, and this release reads {_FORMAT}; upgrade gamedata")
        tree, errors, entries = stored.get("learnt"), stored.get("firstErrors"), stored.get("entries", {})
        if not isinstance(tree, dict) or not isinstance(errors, list):
            raise ValueError("it must have the object `learnt`, and the list `firstErrors`")
        if not isinstance(entries, dict) or not all(map(_is_list_of_ids, entries.values())):
            raise ValueError("its `entries` must have a list of ids for each table")
        self._values = dict(_places_in(tree, ()))
        self._first_errors = {identity(error): error for error in errors}
        self.entries = stored.get("entries")

    @property
    def exists(self) -> bool:
        return self.raw is not None

    def place(self, path: str, *steps: Step, below: str = "") -> str:
        """`below` is the pointer at which the steps begin."""
        return f"{with_slashes(os.path.relpath(path, self._folder))}#{below}{to_pointer(steps)}"

    def has(self, place: str, value: Json) -> bool:
        """As the value there, or as an element of the list there."""
        return identity(value) in self._values.get(place, ())

    def has_all(self, place: str, value: Json) -> bool:
        """Whether each part of a list or an object was learnt."""
        return all(self.has(inner, leaf) for inner, leaf in _leaves(place, value))

    def is_unchanged(self, place: str, value: Json) -> bool:
        """Whether it is as it was learnt, with nothing added and no word taken out of it."""
        words = value if isinstance(value, list) else [value]
        return self.has_all(place, value) and len(self._values.get(place, ())) <= len(words)

    def has_any(self, place: str) -> bool:
        """Whether anything was learnt at or inside this place."""
        return place in self._places

    def inside(self, outer: str) -> Iterator[tuple[list[str], Json]]:
        """Each value that was learnt inside a place, with the steps to it from there."""
        for place, values in self._values.items():
            if place.startswith(f"{outer}/"):
                yield from ((from_pointer(place.removeprefix(outer)), value) for value in values.values())

    def is_first_error(self, finding: Finding) -> bool:
        """Whether it was there before the check that finds it, and was taken for a mistake."""
        return identity(_as_stored(finding)) in self._first_errors

    def add_first_errors(self, findings: Iterable[Finding]) -> None:
        self._first_errors |= {identity(stored): stored for stored in map(_as_stored, findings)}

    def add_entries(self, index: Index) -> None:
        """Of the tables that something refers to."""
        if self.entries is None:
            return
        for name, table in index.settings.items():
            earlier = self.entries.get(name, [])
            new = {key.id for key in index.keys(name)}.difference(earlier)
            if new and not table.has_texts and any(index.links_to(name)):
                self.entries[name] = [*earlier, *sorted(new, key=repr)]
                self.has_new_entries = True

    def is_doubted(self, table: str, id: Id) -> bool:
        """Whether `init` kept it out of `known` as a likely slip. In an open field it may pass all the same."""
        return self.has(_DOUBTED + to_pointer([table]), id)

    def follow(self, before: Mapping[str, Json], after: Mapping[str, Json]) -> None:
        """Notes what we changed. Each has the contents of files, by path."""
        old, new = self._values_in(before), self._values_in(after)
        for place in old.keys() | new.keys():
            was, now = old.get(place, {}), new.get(place, {})
            kept = {key: value for key, value in self._values.get(place, {}).items() if key in now or key not in was}
            self._values[place] = kept | {key: value for key, value in now.items() if key not in was}

    def content(self) -> bytes:
        """Nested as the contract is, so that it is about as large, and merges where the contract does."""
        tree: dict[str, Json] = {}
        for place, values in sorted(self._values.items()):
            if values:
                branch = tree
                for step in place.split("/"):
                    branch = branch.setdefault(step, {})
                branch[_HERE] = list(values.values())
        errors = list(self._first_errors.values())
        stored = {"format": _FORMAT, "about": _ABOUT, "learnt": _shortened(tree), "firstErrors": errors}
        if self.entries is not None:
            stored["entries"] = self.entries
        content = f"{as_text(stored)}\n".encode()
        return content.replace(b"\n", b"\r\n") if b"\r\n" in (self.raw or b"") else content

    def _values_in(self, files: Mapping[str, Json]) -> Values:
        values: Values = {}
        for path, content in files.items():
            for place, value in _leaves(self.place(path), content):
                values.setdefault(place, {})[identity(value)] = value
        return values

    @cached_property
    def _places(self) -> set[str]:
        return {place.rsplit("/", up)[0] for place in self._values for up in range(place.count("/") + 1)}


def parsed(path: str, content: bytes) -> Json:
    """A file of a contract."""
    if os.path.basename(path) == CONTRACT_FILE:
        return tomllib.loads(content.decode("utf-8-sig"))
    return SourceFile(os.path.basename(path), path, JSON_WITH_COMMENTS, content).data


def _leaves(place: str, value: Json) -> Iterator[tuple[str, Json]]:
    """A list's words and numbers have no positions, so a person may sort them."""
    if isinstance(value, dict) and value:
        for key, member in value.items():
            if not isinstance(member, str) or key not in _NEVER_CHANGED:
                yield from _leaves(place + to_pointer([key]), member)
    elif isinstance(value, list):
        for at, element in enumerate(value):
            yield from _leaves(f"{place}/{at}", element) if isinstance(element, dict) else [(place, element)]
    else:
        yield place, value


def _as_stored(error: Finding) -> Json:
    entry = Accepted.of(error)
    return [entry.rule, entry.file, entry.subject, entry.value]


def _is_list_of_ids(ids: Json) -> bool:
    return isinstance(ids, list) and all(type(id) in (str, int) for id in ids)


def _shortened(branch: dict[str, Json]) -> Json:
    """A place with nothing inside it is just its list of values."""
    if branch.keys() == {_HERE}:
        return branch[_HERE]
    return {step: inner if step == _HERE else _shortened(inner) for step, inner in branch.items()}


def _places_in(branch: Json, steps: tuple[str, ...]) -> Iterator[tuple[str, dict[Hashable, Json]]]:
    if isinstance(branch, list):
        yield "/".join(steps), {identity(value): value for value in branch}
    elif isinstance(branch, dict):
        for step, inner in branch.items():
            yield from _places_in(inner, steps if step == _HERE else (*steps, step))
    else:
        raise ValueError(f"{code('/'.join(steps))} must be a list or an object")
