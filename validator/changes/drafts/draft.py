"""A draft: changes to the finished data, each sent to the file where a person would expect it.

A value changes where its own entry writes it. One that the entry only inherits becomes the entry's own, so that the
parent's other children stay as they are. Under `--mods-only`, only the last mod's files change.
"""

import os
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from validator.changes.accepted_renaming import snapshot_with_new_ids
from validator.changes.drafts.files import FileDraft, Files, companion, in_turn, nested
from validator.changes.drafts.patches import Patches
from validator.changes.equality import is_same
from validator.changes.key_renaming import KeyRenaming
from validator.changes.leftovers import leftovers
from validator.changes.merging import Change, Drop, Put
from validator.changes.places import Place
from validator.changes.renaming import RefusedRename, Renaming, rename_all
from validator.changes.trial import NewNames, Rewrite, with_rewrites
from validator.engine.check.run import Validation
from validator.engine.data import naming
from validator.engine.data.document import Document
from validator.engine.data.entry import Entry, entry_at, writer_of
from validator.engine.data.table_settings import as_id
from validator.engine.data.value import Value
from validator.engine.formats.json.copying import text_of
from validator.engine.formats.source import SourceFile
from validator.engine.model.edits import Insert, Remove, SetValue, Verbatim
from validator.engine.model.errors import Refusal
from validator.engine.model.layers import SHIPPED, Layer
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import ABSENT, Json, Steps
from validator.engine.model.wording import as_json, code, show
from validator.project.project import Project


class _Intention(NamedTuple):
    """What a value should be afterwards."""

    place: Place
    within: EntryKey | str  # its outermost entry, or else its document
    steps: Steps  # from there
    value: Json


def _is_met(intention: _Intention, after: Validation) -> bool:
    place, within, steps, value = intention
    if isinstance(within, str):
        start = Value.root(after.dataset.documents[within])
    elif entry := after.index.get(within, may_be_abstract=True):
        start = entry.record
    else:
        return True  # its id was among the changes
    try:
        found = start.descend(steps)
    except (LookupError, TypeError):
        return value is None or value is ABSENT
    if value is ABSENT:  # a child that loses its own value inherits again
        return is_inherited(found) and not is_inherited(place.at)
    return is_same(found.value, value)


class _CopiedList(NamedTuple):
    """A list replaces whole, so one that a record only inherits is changed in a copy, which becomes its own."""

    original: Value
    draft: FileDraft


class Draft:
    def __init__(self, project: Project, validation: Validation, is_in_place: bool = False) -> None:
        """`is_in_place` changes each value in the file that has it, even if there is an overrides folder."""
        self.project = project
        self.validation = validation
        overrides = None if is_in_place or project.setup.is_mods_only else project.setup.choices.overrides
        manifest = project.contract.manifest
        self.files = Files(overrides, manifest.file if manifest else None)
        self.remarks: dict[str, None] = {}  # on anything that went somewhere else than where it stood
        self.afterwards: list[Callable[[Validation], None]] = []  # called with the new data, once that is written
        self.name_of: Callable[[Place], str] = lambda place: code(place.name)  # as the user knows it
        self.key_renaming: KeyRenaming | None = None  # it changes the contract too, so it goes with no other change
        self.new_names = NewNames(ids={}, paths={})  # known once it is finished
        mods = validation.dataset.sources.mods
        self._own_mod: Layer | None = mods[-1].layer if project.setup.is_mods_only and mods else None
        self._patches = Patches(project, validation, self.files)
        self._lists: dict[tuple[str, Steps], _CopiedList] = {}
        self._intentions: list[_Intention] = []
        self._shifted: set[tuple[str, Steps]] = set()  # the lists in which an index no longer means the same
        self._appended: Counter[tuple[str, Steps]] = Counter()  # how many elements each list has gained
        self._renames: dict[EntryKey, str] = {}
        self._before_renames: Validation | None = None
        self._rewrites: list[Rewrite] | None = None

    def apply(self, change: Change) -> None:
        """One that a merge asks for."""
        if isinstance(change, Put):
            self.set(Place(change.at), change.value.value)
        elif isinstance(change, Drop):
            self.remove(change.at)
        elif isinstance(change.step, str):
            self.set(Place(change.container, missing=(change.step,)), change.value.value)
        elif change.step < len(change.container):
            self.append(change.container, change.value.value, before=change.step)
        else:
            element = change.value.value
            positions = self._next_positions(change.container, element)
            self.append(change.container, positions | element if positions else element)

    def set(self, place: Place, value: Json, spelling: str | None = None) -> None:
        """`spelling` is the value's text, if it should be written just so."""
        at = place.at
        if not place.missing and is_same(at.value, value) and (type(at.value) is type(value) or spelling is None):
            return
        written = value if spelling is None else Verbatim(spelling)
        if not at.document.is_composed and not self.validation.dataset.sources.mods:
            self._draft_of(at.document).put((*at.steps, *place.missing), written)
            return
        self._intend(place, value)
        if self._is_its_own(at):
            origin = at.origin
            self._draft_of(origin.document).put((*origin.steps, *place.missing), written)
        elif array := _outermost_list(at):
            self._copy_of(array).put((*at.steps[len(array.steps) :], *place.missing), value)
        else:
            self._give(place, written)

    def append(self, array: Value, element: Json, before: int | None = None) -> None:
        """`before` is the index of the element to go in front of, if not at the end."""
        self._appended[array.file, array.steps] += 1
        if before is not None:
            self._shifted.add((array.file, array.steps))
        if self._own_mod and self._patches.adds_up(array):
            self._patches.file_like(array.document.source).append(array.steps, element)
        elif not self._is_its_own(array):
            outer = _outermost_list(array)
            whole = array if outer is None else outer
            self._copy_of(whole).append(array.steps[len(whole.steps) :], element, before)
        elif before is not None and self._is_its_own(array[before]):
            origin = array[before].origin
            self._draft_of(origin.document).add(Insert(origin.steps, element))
        else:
            origin = self._as_first_written(array)
            self._draft_of(origin.document).append(origin.steps, element)

    def add_entry(
        self, container: Value, key: str, record: Json, spelling: str | None = None, original: Value | None = None
    ) -> None:
        """It goes last, so that no stored order is disturbed. `key` is for a container that is an object.

        The copy of an `original` that a mod wrote or patched has that mod's values, and so goes into that mod.
        """
        written = record if spelling is None else Verbatim(spelling)
        in_mod = None if original is None else self._as_a_mod_wrote(container, original.origin)
        if isinstance(container.value, list):
            element = self._at_next_position(container, key, record, spelling)
            if in_mod is None:
                self.append(container, element)
            else:
                self._appended[container.file, container.steps] += 1
                self._draft_of(in_mod.document).append(in_mod.steps, element)
        elif key in container.value:
            raise Refusal(f"{code(container.subject.standalone(container.file))} already has the key {show(key)}")
        elif not self._patches.adds_up(container):
            self.set(Place(container, missing=(key,)), record, spelling)
        elif self._own_mod:
            self._patches.file_like(container.document.source).put((*container.steps, key), written)
        else:
            origin = self._as_first_written(container) if in_mod is None else in_mod
            self._draft_of(origin.document).put((*origin.steps, key), written)

    def _as_a_mod_wrote(self, container: Value, member: Value) -> Value | None:
        """Of a list or an object that each layer adds to: the part that holds this member, if that is a mod's."""
        if self._own_mod or not member.document.layer.is_mod or not self._patches.adds_up(container):
            return None
        if member.parent is None or type(member.parent.value) is not type(container.value):
            raise Refusal(f"the copy has values from {member.document.layer.title}; use --mods-only to put it in a mod")
        return member.parent

    def _next_positions(self, array: Value, record: Json) -> dict[str, int]:
        """What each key with `x-index` must hold in a record that is appended now."""
        if not isinstance(record, dict):
            return {}
        position = len(array) + self._appended[array.file, array.steps]
        shape = array.shape.member(position).shape_of(record)
        return dict.fromkeys(shape.keys_with(naming.INDEX), position)

    def _at_next_position(self, array: Value, id: str, record: Json, spelling: str | None) -> Json:
        """A new entry as it is to be written. An id that a person chose is never changed."""
        positions = self._next_positions(array, record)
        wrong = {key: position for key, position in positions.items() if not is_same(record.get(key), position)}
        for key, position in wrong.items():
            slot = array.shape.member(position).shape_of(record).member(key)
            if str(record.get(key)) == id and any(naming.ID in node.keywords for node in slot.possible):
                raise Refusal(
                    f"{code(key)} is an entry's position in its list, so this one must be {position}, not {id}"
                )
            self.remarks[f"{code(id)} has {position} as its {code(key)}, which is its position in the list."] = None
        if spelling is None:
            return record | wrong if wrong else record
        if not wrong:
            return Verbatim(spelling)
        source = array.document.source
        copy = FileDraft(SourceFile(source.name, source.path, source.format, spelling.encode()), is_new=True)
        for key, position in wrong.items():
            copy.put((key,), position)
        return Verbatim(text_of(copy.edited(), ()))

    def remove(self, value: Value) -> None:
        top = _outermost_entry(value)
        if top and top.record.steps == value.steps:
            self._remove_entry(top)
            return
        if value.parent is None:
            raise Refusal(f"{value.file} is a whole file, and no entry; remove it by hand")
        if _leaves_null(value):
            self.set(Place(value), None)
            return
        if isinstance(value.step, int):
            self._shifted.add((value.file, value.parent.steps))
        array = _outermost_list(value)
        if array is None and value.document.is_composed:
            self._intend(Place(value), ABSENT)
        if self._is_its_own(value):
            origin = value.origin
            is_a_patch = array is None and self._patches.is_laid_over_another(value, top, _within(top, value))
            self._draft_of(origin.document).add(SetValue(origin.steps, None) if is_a_patch else Remove(origin.steps))
        elif array:
            self._copy_of(array).add(Remove(value.steps[len(array.steps) :]))
        else:
            self._give(Place(value), ABSENT)

    def rename(self, key: EntryKey, name: str) -> None:
        """Renames come after all else, so a reference that another change writes may have either name."""
        self._renames[key] = name

    @property
    def new_keys(self) -> dict[EntryKey, EntryKey]:
        """Of the entries that it renames."""
        return {
            key: key._replace(id=as_id(name, is_key=isinstance(key.id, int))) for key, name in self._renames.items()
        }

    def add_file(self, name: str, like: Document, content: bytes) -> FileDraft:
        """A new data file, in the layer of another."""
        source = like.source
        path = source.path[: -len(source.name)] + name
        path = self._patches.path_of(name) if self._own_mod else path
        if os.path.lexists(path):
            raise Refusal(f"{path} exists already")
        if self.files.has(path):
            raise Refusal(f"another new entry goes into {path} too")
        return self.files.new(SourceFile(name, path, source.format, content))

    def rewrites(self) -> list[Rewrite]:
        """This finishes the draft."""
        if self._rewrites is None:
            for array, copy in self._lists.values():
                elements = copy.edited().data
                self._intend(Place(array), elements)
                self._give(Place(array), elements, copied_from=array.origin.document.layer)
            self._patches.finish()
            rewrites = self.files.rewrites()
            self._rewrites = in_turn(rewrites, self._renamed_after(rewrites)) if self._renames else rewrites
        return self._rewrites

    def misses(self, after: Validation) -> list[Place]:
        """The places that would not end up with the value that they were given."""
        steady = (one for one in self._intentions if not self._has_shifted(one.place.at))
        return [one.place for one in steady if not _is_met(one, self._before_renames or after)]

    def _intend(self, place: Place, value: Json) -> None:
        top = _outermost_entry(place.at)
        # A new object may take the place of a `null`, and so uncover keys that nobody asked for.
        steps, value = (*_within(top, place.at), *place.missing[:1]), nested({}, place.missing[1:], value)
        self._intentions.append(_Intention(place, top.key if top else place.at.file, steps, value))

    def _has_shifted(self, value: Value) -> bool:
        steps = value.steps if self._shifted else ()
        return any((value.file, steps[:length]) in self._shifted for length in range(len(steps)))

    def _renamed_after(self, rewrites: list[Rewrite]) -> list[Rewrite]:
        project = with_rewrites(self.project, rewrites)
        validation = self._before_renames = project.validate_without_rules() if rewrites else self.validation
        for key in self._renames:
            is_a_text = self.project.contract.tables[key.table].has_texts
            if not is_a_text and validation.index.get(key, may_be_abstract=True) is None:
                raise RefusedRename(key, Refusal(f"{code(key.id)} is no entry after the other changes"))
        second = Draft(project, validation, is_in_place=self.files.overrides is None)
        renaming = rename_all(project, validation, self._renames)
        second._take(renaming)
        renamed = with_rewrites(project, second.rewrites())
        if len(self._renames) == 1:  # each search goes through all the data, and a workbook may rename thousands
            [(key, name)] = self._renames.items()
            self.remarks |= dict.fromkeys(leftovers(project.contract, renamed.read(), key, name))
        self.new_names = NewNames(renaming.ids, renaming.moves, text_tables=validation.dataset.sources.texts)
        return [*second.rewrites(), *snapshot_with_new_ids(project, renamed, self.new_names)]

    def _take(self, renaming: Renaming) -> None:
        layers = {source: layer for layer, files in self.validation.dataset.sources.layers for source in files.values()}
        in_use = {document.source for document in self.validation.dataset.written}
        for source, edits in renaming.files:
            if self.files.overrides and source in layers and source not in in_use:
                continue  # a shipped file behind its override
            draft = self.files.draft_of(source, layers.get(source))
            for edit in edits:
                draft.add(edit)
        sources = {source.path: source for source in layers}
        for old, new in renaming.moves.items():
            self.files.move(sources.get(old) or companion(old), new)

    def _draft_of(self, document: Document) -> FileDraft:
        return self.files.draft_of(document.source, document.layer)

    def _may_change(self, layer: Layer) -> bool:
        return self._own_mod is None or layer == self._own_mod

    def _is_its_own(self, value: Value) -> bool:
        if not value.document.is_composed:
            return self._may_change(value.document.layer)
        return value.is_written and not is_inherited(value) and self._may_change(value.origin.document.layer)

    def _as_first_written(self, container: Value) -> Value:
        """Several layers add entries to a list or an object. A new one goes with the shipped ones, if there are any."""
        if not self._patches.adds_up(container):
            return container.origin
        layers = (document for document in self.validation.dataset.written if document.name == container.file)
        try:
            return Value.root(next(layers)).descend(container.steps)
        except (LookupError, TypeError, StopIteration):
            return container.origin

    def _give(self, place: Place, value: Json, copied_from: Layer = SHIPPED) -> None:
        """Makes a value its record's own. `ABSENT` takes it away. What a mod wrote never goes into an earlier layer."""
        top = _outermost_entry(place.at)
        record = top.record if top else self._patches.settings_around(place)
        steps, origin = (*place.at.steps[len(record.steps) :], *place.missing), record.origin
        written = None if value is ABSENT else value  # in a merge, `null` removes
        is_a_later_mods = copied_from.is_mod and origin.document.layer < copied_from
        if self._may_change(origin.document.layer) and not is_a_later_mods:
            self._draft_of(origin.document).put((*origin.steps, *steps), written)
        elif self._patches.adds_up(record):
            self._patches.file_like(origin.document.source).put((*record.steps, *steps), written)
        elif value is ABSENT:
            self._patches.remove(record, top, steps)
        else:
            self._patches.put(record, top, steps, value)
        if top and steps and not place.missing and (value is not ABSENT or is_inherited(place.at)):
            source = writer_of(place.at) or "from the shipped data"
            self.remarks[f"{code(top.key.id)} had {code(steps[0])} {source}, and now has its own."] = None

    def _copy_of(self, array: Value) -> FileDraft:
        if (array.file, array.steps) not in self._lists:
            source = array.document.source
            copy = SourceFile(source.name, source.path, source.format, as_json(array.value).encode())
            self._lists[array.file, array.steps] = _CopiedList(array, FileDraft(copy, is_new=True))
        return self._lists[array.file, array.steps].draft

    def _remove_entry(self, entry: Entry) -> None:
        """Every layer's record of it goes, or a patch would be left with nothing to build on."""
        for record in self._patches.records_of(entry):
            document = record.document
            if not self._may_change(document.layer):
                raise Refusal(f"{code(entry.key.id)} is in {document.layer.title}, from which a mod cannot remove it")
            if record.parent is not None:
                leaves_null = record.step == entry.record.step and _leaves_null(record)
                self._draft_of(document).add(SetValue(record.steps, None) if leaves_null else Remove(record.steps))
                continue
            self.files.remove(document.source)
            if os.path.isfile(meta := f"{document.source.path}.meta"):
                self.files.remove(companion(meta))


def _leaves_null(value: Value) -> bool:
    """Whether `null` takes its place when it is removed, so that later records stay at the positions that they name."""
    if value.parent is None or not isinstance(value.step, int) or not isinstance(value.value, dict):
        return False
    return bool(naming.index_keys(value.parent.shape)) and all(node.accepts(None) for node in value.slot.declared)


def is_inherited(value: Value) -> bool:
    top, writer = _outermost_entry(value), _outermost_entry(value.origin)
    return top is not None and writer is not None and writer.key != top.key


def _within(top: Entry | None, value: Value) -> Steps:
    return value.steps[len(top.record.steps) :] if top else value.steps


def _outermost_list(value: Value) -> Value | None:
    """Of those that it is in, within its outermost entry."""
    steps = value.steps
    first = len(steps) - len(_within(_outermost_entry(value), value))
    cut = next((at for at in range(first, len(steps)) if isinstance(steps[at], int)), None)
    return None if cut is None else Value.root(value.document).descend(steps[:cut])


def _outermost_entry(value: Value) -> Entry | None:
    top = None
    outer: Value | None = value
    while outer is not None and outer.subject.nearest_entry is not None:
        if outer.subject.entry:
            top = outer
        outer = outer.parent
    return None if top is None else entry_at(top)
