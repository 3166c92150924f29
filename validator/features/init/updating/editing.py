"""A contract's files as plain values, to be changed in place. Only the difference reaches their text."""

import os
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from validator.engine.contract.contract import CONTRACT_FILE
from validator.engine.files.folder import name_within
from validator.engine.formats.json.parser import JSON_WITH_COMMENTS
from validator.engine.formats.source import SourceFile
from validator.engine.model.edits import Edit, Insert, Remove, SetValue
from validator.engine.model.values import Json, Step, Steps, descend, from_pointer, identity
from validator.engine.schema.node import Node
from validator.features.init.updating.learnt import LearntRecord, parsed
from validator.features.init.updating.settings_file import edited_settings
from validator.features.init.writing.schemas import Schema, as_text
from validator.features.init.writing.settings import Settings
from validator.project.writing import FileChange


class EditedContract:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.record = LearntRecord.load(folder)
        # Each is by absolute path, and has only the files that were asked for.
        self._raw: dict[str, bytes] = {}
        self._before: dict[str, Json] = {}
        self._now: dict[str, Json] = {}
        self._settings_path = os.path.join(folder, CONTRACT_FILE)
        self.settings: Settings = self._file(self._settings_path)

    def may_edit(self, node: Node) -> bool:
        """A schema outside the contract's folder may be the game's own."""
        is_inside = name_within(os.path.realpath(self.folder), os.path.realpath(node.address.path)) is not None
        return is_inside and isinstance(node.written, dict)

    def schema(self, node: Node, is_whole_file: bool = False) -> Schema:
        steps = [] if is_whole_file else from_pointer(node.address.pointer)
        schema: Schema = descend(self._file(node.address.path), steps)
        return schema

    def add_schema(self, name: str, schema: Schema) -> None:
        self._now[os.path.abspath(os.path.join(self.folder, name))] = schema

    def table(self, name: str) -> Settings:
        table: Settings = self.settings.setdefault("tables", {}).setdefault(name, {})
        return table

    def is_new(self, node: Node, keyword: str) -> bool:
        """Whether this update wrote it."""
        path = os.path.abspath(node.address.path)
        try:
            return path in self._now and keyword not in descend(self._before[path], from_pointer(node.address.pointer))
        except LookupError:
            return True

    def place(self, node: Node | None, *steps: Step) -> str:
        """As the record names a place in a schema or, with no node, in the settings."""
        if node is None:
            return self.record.place(self._settings_path, *steps)
        return self.record.place(node.address.path, *steps, below=node.address.pointer)

    def is_learnt(self, node: Node, keyword: str) -> bool:
        """Whether a keyword says just what was learnt, with nothing added or taken out by a person."""
        return keyword in node.keywords and self.record.is_unchanged(self.place(node, keyword), node.written[keyword])

    def contents(self) -> dict[str, bytes]:
        """Of each file that has changed, by path."""
        changed = {path: now for path, now in self._now.items() if now != self._before.get(path, ...)}
        return {path: self._content(path, now) for path, now in changed.items()}

    def changes(self) -> list[FileChange]:
        changes = [FileChange(path, self._raw.get(path), after) for path, after in self.contents().items()]
        if self.record.exists and (changes or self.record.has_new_entries):
            self.record.follow(self._before, self._now)
            changes.append(FileChange(self.record.path, self.record.raw, self.record.content()))
        return changes

    def _file(self, path: str) -> Json:
        path = os.path.abspath(path)
        if path not in self._now:
            self._raw[path] = Path(path).read_bytes()
            self._before[path] = parsed(path, self._raw[path])
            self._now[path] = deepcopy(self._before[path])
        return self._now[path]

    def _content(self, path: str, now: Json) -> bytes:
        if path not in self._raw:
            return f"{as_text(now)}\n".encode()
        if now is self.settings:
            return edited_settings(self._settings_path, self._raw[path], now)
        source = SourceFile(os.path.basename(path), path, JSON_WITH_COMMENTS, self._raw[path])
        return source.edited(list(_edits((), source.data, now))).raw or b""


def _edits(steps: Steps, old: Json, new: Json) -> Iterator[Edit]:
    """A list may only gain at its end. One of schemas keeps its elements, and any other may lose some."""
    if isinstance(old, dict) and isinstance(new, dict):
        yield from (Remove((*steps, key)) for key in old if key not in new)
        for key, member in new.items():
            yield from _edits((*steps, key), old[key], member) if key in old else [Insert((*steps, key), member)]
    elif isinstance(old, list) and isinstance(new, list):
        wanted = set(map(identity, new))
        kept = [at for at, element in enumerate(old) if isinstance(element, dict) or identity(element) in wanted]
        yield from (Remove((*steps, at)) for at in sorted(set(range(len(old))).difference(kept)))
        for at, element in zip(kept, new, strict=False):
            yield from _edits((*steps, at), old[at], element)
        yield from (Insert((*steps, len(old)), element) for element in new[len(kept) :])
    elif identity(old) != identity(new):
        yield SetValue(steps, new)
