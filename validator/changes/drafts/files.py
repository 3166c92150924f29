"""Gathers changes to files, each said in terms of the file as it is now. It writes nothing."""

import os
import re
from collections.abc import Hashable

from validator.changes.trial import Rewrite
from validator.engine.files.disk import DISK, path_in
from validator.engine.formats.format import PLAIN_TEXT
from validator.engine.formats.json.parser import JsonFormat
from validator.engine.formats.source import SourceFile
from validator.engine.model.edits import Edit, Insert, Remove, SetValue, Splice
from validator.engine.model.errors import Refusal
from validator.engine.model.layers import Layer
from validator.engine.model.values import Json, Step, Steps
from validator.project.setup import file_identity

_LINE_END = re.compile(r"\r\n|\r|\n")


class Refusals(Refusal):
    """Several reasons, with one sentence for them all."""

    def __init__(self, reasons: list[str], summary: str) -> None:
        super().__init__(summary)
        self.reasons = reasons


class FileDraft:
    def __init__(self, source: SourceFile, is_new: bool) -> None:
        self.source = source
        self.is_new = is_new  # then `source` is what it starts as
        self.moves_to: str | None = None
        self.is_removed = False
        self._edits: dict[Hashable, Edit] = {}
        self._new_keys: dict[Steps, Json] = {}
        self._new_lists: dict[Steps, list[Json]] = {}

    def add(self, edit: Edit) -> None:
        """Of two that set one value, the later counts."""
        self._edits[edit.steps if isinstance(edit, SetValue) else len(self._edits)] = edit

    def put(self, steps: Steps, value: Json) -> None:
        """Sets a value, and makes the objects on the way to it that the file lacks."""
        data, depth = self.source.data, 0
        while depth < len(steps) and _has(data, steps[depth]):
            data, depth = data[steps[depth]], depth + 1
        if depth == len(steps):
            self.add(SetValue(steps, value))
        elif not isinstance(data, dict):
            earlier = self._edits.get(steps[:depth])
            start = earlier.value if isinstance(earlier, SetValue) else {}
            self.add(SetValue(steps[:depth], nested(start, steps[depth:], value)))
        else:
            key, rest = steps[: depth + 1], steps[depth + 1 :]
            self._new_keys[key] = nested(self._new_keys.get(key, {}), rest, value)

    def append(self, steps: Steps, element: Json, before: int | None = None) -> None:
        """To the list there, which is made if the file lacks it."""
        data = self.source.data
        for step in steps:
            data = data[step] if _has(data, step) else None
        if isinstance(data, list):
            self.add(Insert((*steps, len(data) if before is None else before), element))
        else:
            self.put(steps, self._new_lists.setdefault(steps, []))
            self._new_lists[steps].append(element)

    def edited(self) -> SourceFile:
        edits = [*self._edits.values(), *(Insert(steps, value) for steps, value in self._new_keys.items())]
        if removed := {edit.steps for edit in edits if isinstance(edit, Remove)}:
            edits = [edit for edit in edits if not (isinstance(edit, Remove) and _is_inside(edit.steps, removed))]
        try:
            return self.source.edited(self._splices(edits)) if edits else self.source
        except (ValueError, LookupError) as error:
            raise Refusal(f"these changes to {self.source.path} cannot be made together: {error}") from None

    def _splices(self, edits: list[Edit]) -> list[Splice]:
        """A text that was copied from another file takes this file's line ends."""
        splices = self.source.layout.splices(edits)
        line_end = line_end_of(self.source)
        if line_end is None or not isinstance(self.source.format, JsonFormat):
            return splices
        return [Splice(start, end, _LINE_END.sub(line_end, text)) for start, end, text in splices]


def line_end_of(source: SourceFile) -> str | None:
    found = _LINE_END.search(source.text.characters)
    return found[0] if found else None


class Files:
    """With an overrides folder, nothing outside it changes: a shipped file stays as it is, and its override changes."""

    def __init__(self, overrides: str | None, manifest: str | None) -> None:
        self.overrides = overrides
        self._manifest = manifest
        self._drafts: dict[Hashable, FileDraft] = {}
        self._by_source: dict[SourceFile, FileDraft] = {}

    def draft_of(self, source: SourceFile, layer: Layer | None = None) -> FileDraft:
        """`layer` is that of a data file. A file that has two names has one draft."""
        if source not in self._by_source:
            draft = self._first_draft(source, layer)
            self._by_source[source] = self._drafts.setdefault(file_identity(draft.source.path), draft)
        return self._by_source[source]

    def _first_draft(self, source: SourceFile, layer: Layer | None) -> FileDraft:
        if self.overrides is None or (layer and layer.is_override):
            return FileDraft(source, is_new=False)
        if layer is None or layer.is_mod:
            raise Refusal(f"{source.path} would have to change, and no override can replace it; leave out --overrides")
        if source.name == self._manifest:
            raise Refusal("the manifest cannot be overridden")
        path = path_in(self.overrides, source.name)
        return FileDraft(SourceFile(source.name, path, source.format, source.raw or b""), is_new=True)

    def has(self, path: str) -> bool:
        return file_identity(path) in self._drafts

    def new(self, start: SourceFile) -> FileDraft:
        self._require_no_overrides(start.path, "made")
        return self._drafts.setdefault(file_identity(start.path), FileDraft(start, is_new=True))

    def remove(self, source: SourceFile) -> None:
        self._require_no_overrides(source.path, "removed")
        self.draft_of(source).is_removed = True

    def move(self, source: SourceFile, path: str) -> None:
        self._require_no_overrides(source.path, "renamed")
        self.draft_of(source).moves_to = path

    def _require_no_overrides(self, path: str, fate: str) -> None:
        if self.overrides is not None:
            raise Refusal(f"{path} would have to be {fate}, and an override can only replace a file")

    def rewrites(self) -> list[Rewrite]:
        """Without the files that come out as they were."""
        rewrites = []
        for draft in self._drafts.values():
            source, after = draft.source, None if draft.is_removed else draft.edited()
            before = None if draft.is_new else source
            if draft.moves_to is not None:
                rewrites += [Rewrite(draft.moves_to, None, after), Rewrite(source.path, before, None)]
            elif before is None or after is None or after.raw != before.raw:
                rewrites.append(Rewrite(source.path, before, after))
        return rewrites


def companion(path: str) -> SourceFile:
    """A file that only moves or goes with another, such as Unity's `.meta`."""
    return SourceFile(os.path.basename(path), path, PLAIN_TEXT, DISK.read(path))


def in_turn(first: list[Rewrite], then: list[Rewrite]) -> list[Rewrite]:
    """As one step. The later ones start from what the earlier ones leave."""
    rewrites = {file_identity(rewrite.path): rewrite for rewrite in first}
    for rewrite in then:
        file = file_identity(rewrite.path)
        rewrites[file] = rewrites[file]._replace(after=rewrite.after) if file in rewrites else rewrite
    return [rewrite for rewrite in rewrites.values() if rewrite.change.before != rewrite.change.after]


def nested(container: Json, steps: Steps, value: Json) -> Json:
    """A copy of a list or object with this value at these steps. What is not on the way is shared."""
    if not steps:
        return value
    step = steps[0]
    if isinstance(container, list) and isinstance(step, int):
        return [*container[:step], nested(container[step], steps[1:], value), *container[step + 1 :]]
    members = container if isinstance(container, dict) else {}
    return members | {step: nested(members.get(step), steps[1:], value)}


def _is_inside(steps: Steps, others: set[Steps]) -> bool:
    return any(steps[:length] in others for length in range(len(steps)))


def _has(data: Json, step: Step) -> bool:
    if isinstance(data, dict):
        return step in data
    return isinstance(data, list) and isinstance(step, int) and step < len(data)
