"""A draft: changes to the finished data, each sent to the file where a person would expect it.

A value changes where its own entry writes it. One that the entry only inherits becomes the entry's own, so that the
parent's other children stay as they are. Under `--mods-only`, only the last mod's files change.
"""

import os
from typing import NamedTuple

from validator.diff.equality import is_same
from validator.documents.document import Document
from validator.documents.value import Value
from validator.editor.rename import Refusal, Renaming
from validator.formats.source import SourceFile
from validator.index.entry import Entry, entry_at
from validator.index.writers import writer_of
from validator.model.edits import Remove, Verbatim
from validator.model.layers import Layer, LayerKind
from validator.model.subjects import EntryKey
from validator.model.values import Json, Steps
from validator.model.wording import code
from validator.project.project import Project
from validator.validate.run import Validation
from validator.workbench.files import FileDraft, Files, Rewrite, nested
from validator.workbench.patches import Patches
from validator.workbench.places import Place


class Intention(NamedTuple):
    """What a value should be afterwards."""

    name: str
    within: EntryKey | str  # its outermost entry, or else its document
    steps: Steps  # from there
    value: Json


class Draft:
    def __init__(self, project: Project, validation: Validation) -> None:
        self.project = project
        self.validation = validation
        self.files = Files(project.setup.choices.overrides)
        self.intentions: list[Intention] = []
        self.remarks: dict[str, None] = {}  # on anything that went somewhere else than where it stood
        mods = validation.dataset.sources.mods
        self._own_mod: Layer | None = mods[-1].layer if project.setup.is_mods_only and mods else None
        self._patches = Patches(project, validation, self.files)
        self._lists: dict[tuple[str, Steps], list[Json]] = {}  # the inherited ones that have changes so far

    def set(self, place: Place, value: Json, spelling: str | None = None) -> None:
        """`spelling` is the value's text, if it should be written just so."""
        at = place.at
        if not place.missing and is_same(at.value, value) and (type(at.value) is type(value) or spelling is None):
            return
        top = outermost_entry(at)
        record = top.record if top else Value.root(at.document)
        steps = (*at.steps[len(record.steps) :], *place.missing)
        self.intentions.append(Intention(place.name, top.key if top else at.file, steps, value))
        written = value if spelling is None else Verbatim(spelling)
        if self._is_its_own(at, top):
            origin = at.origin
            self._draft_of(origin.document).put((*origin.steps, *place.missing), written)
        else:
            self._give(record, top, steps, written, had=at if not place.missing else None)

    def append(self, array: Value, element: Json) -> None:
        top = outermost_entry(array)
        if top is None and self._own_mod:
            self._patches.file_like(array.document.source).append(array.steps, element)
        elif self._is_its_own(array, top):
            origin = self._last_list(array)
            self._draft_of(origin.document).append(origin.steps, element)
        else:
            self._change_list(array, [*self._list_so_far(array), element])

    def remove(self, value: Value) -> None:
        top = outermost_entry(value)
        if top and top.record.steps == value.steps:
            self._remove_entry(top)
        elif value.parent is None:
            raise Refusal(f"{value.file} is a whole file, and no entry; remove it by hand")
        elif self._is_its_own(value, top):
            self._draft_of(value.origin.document).add(Remove(value.origin.steps))
        elif isinstance(value.step, int):
            self._change_list(value.parent, [one for one in self._list_so_far(value.parent) if one is not value.value])
        else:
            record = top.record if top else Value.root(value.document)
            self._give(record, top, value.steps[len(record.steps) :], None, had=value)  # which removes, in a merge

    def rename(self, renaming: Renaming) -> None:
        layers = {source: layer for layer, files in self.validation.dataset.sources.layers for source in files.values()}
        in_use = {document.source for document in self.validation.dataset.written}
        for source, edits in renaming.files:
            if source not in layers and self.project.setup.choices.overrides:
                raise Refusal("this is the key of a text, and texts have no overrides")
            if source in layers and source not in in_use and self.project.setup.choices.overrides:
                continue  # a shipped file behind its override
            draft = self.files.draft_of(
                source, is_shipped=source in layers and layers[source].kind is LayerKind.SHIPPED
            )
            for edit in edits:
                draft.add(edit)
        if renaming.moves and self.project.setup.choices.overrides:
            raise Refusal("this id is its file's path, and an override cannot rename a file")
        sources = {source.path: source for source in layers}
        for old, new in renaming.moves.items():
            draft = self.files.draft_of(sources[old], is_shipped=False) if old in sources else self.files.beside(old)
            draft.moves_to = new

    def add_file(self, name: str, like: Document, content: bytes) -> FileDraft:
        """A new data file, in the layer of another."""
        if self.project.setup.choices.overrides:
            raise Refusal("this entry is a file of its own, and an override can only replace a file")
        source = like.source
        path = source.path[: -len(source.name)] + name.replace("/", os.sep)
        path = self._patches.path_of(name) if self._own_mod else path
        if os.path.lexists(path):
            raise Refusal(f"{path} exists already")
        return self.files.new(SourceFile(name, path, source.format, content))

    def rewrites(self) -> list[Rewrite]:
        self._patches.finish()
        return self.files.rewrites()

    def _draft_of(self, document: Document) -> FileDraft:
        manifest = self.project.contract.manifest
        if self.project.setup.choices.overrides and manifest and document.name == manifest.file:
            raise Refusal("the manifest cannot be overridden")
        return self.files.draft_of(document.source, is_shipped=document.layer.kind is LayerKind.SHIPPED)

    def _may_change(self, layer: Layer) -> bool:
        return self._own_mod is None or layer == self._own_mod

    def _is_its_own(self, value: Value, top: Entry | None) -> bool:
        if not value.document.is_composed:
            return True
        origin = value.origin
        writer = outermost_entry(origin)
        is_same_entry = top is None or writer is None or writer.key == top.key
        return value.is_written and is_same_entry and self._may_change(origin.document.layer)

    def _last_list(self, array: Value) -> Value:
        """Several layers add to a list of entries. A new one goes with the shipped ones, if there are any."""
        shipped = (document for document in self.validation.dataset.written if document.name == array.file)
        try:
            return array.origin if array.subject.nearest_entry else Value.root(next(shipped)).descend(array.steps)
        except (LookupError, TypeError, StopIteration):
            return array.origin

    def _give(self, record: Value, top: Entry | None, steps: Steps, value: Json, had: Value | None) -> None:
        """Makes a value a record's own. A list replaces whole, so one on the way is copied."""
        cut = next((at for at, step in enumerate(steps) if isinstance(step, int)), len(steps))
        if cut < len(steps):
            array = record.descend(steps[:cut])
            if top and top.key.table in self.project.contract.combiners:
                raise Refusal(f"the contract's `@combine` makes {code(array.subject)}, so change that list by hand")
            value = self._lists[array.file, array.steps] = nested(self._list_so_far(array), steps[cut:], value)
        origin = record.origin
        if self._may_change(origin.document.layer):
            self._draft_of(origin.document).put((*origin.steps, *steps[:cut]), value)
        else:
            self._patches.put(record, top, steps[:cut], value)
        if had is not None and top:
            source = writer_of(had) or "from the shipped data"
            self.remarks[f"{code(top.key.id)} had {code(steps[0])} {source}, and now has its own."] = None

    def _list_so_far(self, array: Value) -> list[Json]:
        return list(self._lists.setdefault((array.file, array.steps), array.value))

    def _change_list(self, array: Value, elements: list[Json]) -> None:
        top = outermost_entry(array)
        record = top.record if top else Value.root(array.document)
        self._lists[array.file, array.steps] = elements
        self._give(record, top, array.steps[len(record.steps) :], elements, had=array)

    def _remove_entry(self, entry: Entry) -> None:
        """Every layer's record of it goes, or a patch would be left with nothing to build on."""
        for record in self._patches.records_of(entry):
            document = record.document
            if not self._may_change(document.layer):
                raise Refusal(f"{code(entry.key.id)} is in {document.layer.title}, from which a mod cannot remove it")
            if record.parent is not None:
                self._draft_of(document).add(Remove(record.steps))
                continue
            if self.project.setup.choices.overrides:
                raise Refusal("this entry is a file of its own, and an override can only replace a file")
            self._draft_of(document).is_removed = True
            if os.path.isfile(meta := f"{document.source.path}.meta"):
                self.files.beside(meta).is_removed = True


def outermost_entry(value: Value) -> Entry | None:
    if value.subject.nearest_entry is None:
        return None
    outer: Value | None = value
    top = value
    while outer is not None:
        top, outer = outer if outer.subject.entry else top, outer.parent
    return entry_at(top)
