"""The records that a mod gains when it changes what another layer wrote."""

from functools import cached_property

from validator.changes.drafts.files import FileDraft, Files, line_end_of, nested
from validator.changes.places import Place
from validator.engine.check.run import Validation
from validator.engine.data.entry import Entry
from validator.engine.data.records import RecordFinder
from validator.engine.data.value import Value
from validator.engine.files.disk import path_in
from validator.engine.formats.source import SourceFile
from validator.engine.loading.survey import finder_for
from validator.engine.model.errors import Refusal
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import ABSENT, Json, Steps, value_at
from validator.engine.model.wording import code
from validator.project.project import Project


class Patches:
    """They go into the last mod, in a file with the name of the one that has the original."""

    def __init__(self, project: Project, validation: Validation, files: Files) -> None:
        self._project = project
        self._dataset = validation.dataset
        self._files = files
        self._records: dict[tuple[str, Steps], tuple[Value, Json]] = {}  # each with the original

    def records_of(self, entry: Entry) -> list[Value]:
        """As each layer wrote it."""
        if not self._dataset.sources.mods:
            return [entry.record.origin]
        return self._written.get(entry.key) or [entry.record.origin]

    def adds_up(self, container: Value) -> bool:
        """Whether each layer adds to this list or object. One that holds no entries is a value like any other."""
        is_under_keys = all(isinstance(step, str) for step in container.steps)
        return is_under_keys and not container.subject.nearest_entry and self._finder.may_hold_entries(container.slot)

    def settings_around(self, place: Place) -> Value:
        """The object that a mod patches or replaces to change this setting. The ones around it only add up."""
        record = Value.root(place.at.document)
        for step in place.at.steps if place.missing else place.at.steps[:-1]:
            if not self.adds_up(record):
                break
            record = record[step]
        return record

    def is_laid_over_another(self, value: Value, entry: Entry | None, keys: Steps) -> bool:
        """Whether a mod wrote this value, and an earlier layer's would count again without it."""
        layer = value.origin.document.layer
        if not layer.is_mod:
            return False
        if entry is None:
            records = [Value.root(document) for document in self._dataset.written if document.name == value.file]
            is_a_patch = self._merges(None)
        else:
            records, parent_key = self.records_of(entry), self._project.contract.tables[entry.key.table].parent_key
            parents = [
                value_at(one.value, (parent_key,)) for one in records if parent_key and one.document.layer == layer
            ]
            is_a_patch = self._merges(entry) or entry.definition.value in parents
        earlier = (record.value for record in records if record.document.layer < layer)
        return is_a_patch and any(value_at(record, tuple(map(str, keys))) is not ABSENT for record in earlier)

    @cached_property
    def _finder(self) -> RecordFinder:
        return finder_for(self._project.contract, self._project.contract.tables)

    @cached_property
    def _written(self) -> dict[EntryKey, list[Value]]:
        records: dict[EntryKey, list[Value]] = {}
        for record in (record for document in self._dataset.written for record in self._finder.records_in(document)):
            records.setdefault(record.key, []).append(record.value)
        return records

    def put(self, original: Value, entry: Entry | None, steps: Steps, value: Json) -> None:
        _, record = self._records.get((original.file, original.steps)) or (original, self._start(original, entry))
        self._records[original.file, original.steps] = original, nested(record, steps, value)

    def remove(self, original: Value, entry: Entry | None, steps: Steps) -> None:
        """In a record that builds on the original, `null` removes. One that replaces it only lacks the key."""
        if self._builds_on(original, entry):
            self.put(original, entry, steps, None)
            return
        _, holder = self._records.get((original.file, original.steps)) or (original, original.value)
        for step in steps[:-1]:
            holder = holder[step]
        self.put(original, entry, steps[:-1], {key: value for key, value in holder.items() if key != steps[-1]})

    def finish(self) -> None:
        for original, record in self._records.values():
            if any(isinstance(step, int) for step in original.steps[:-1]):
                raise Refusal(f"{code(original.subject)} is nested too deeply to be patched for you; do it by hand")
            draft = self.file_like(original.document.source)
            if original.parent is not None and isinstance(original.step, int):
                draft.append(original.steps[:-1], record)
            else:
                draft.put(original.steps, record)

    def path_of(self, name: str) -> str:
        return path_in(self._project.mod_folders[-1], name)

    def file_like(self, original: SourceFile) -> FileDraft:
        own = self._dataset.sources.mods[-1].files.get(original.name)
        if own is not None:
            return self._files.draft_of(own)
        text = "[\n]\n" if isinstance(original.data, list) else "{\n}\n"
        empty = text.replace("\n", line_end_of(original) or "\n").encode()
        return self._files.new(SourceFile(original.name, self.path_of(original.name), original.format, empty))

    def _merges(self, entry: Entry | None) -> bool:
        mods = self._project.contract.mods
        assert mods
        return ((entry and self._project.contract.tables[entry.key.table].same_id) or mods.same_id) == "merge"

    def _builds_on(self, original: Value, entry: Entry | None) -> bool:
        can_inherit = entry is not None and self._project.contract.tables[entry.key.table].parent_key is not None
        return isinstance(original.value, dict) and (self._merges(entry) or can_inherit)

    def _start(self, original: Value, entry: Entry | None) -> Json:
        """As little as the game needs to know which entry is meant; or, if a later entry replaces, all of it."""
        if not self._builds_on(original, entry):
            return original.value
        table = self._project.contract.tables[entry.key.table] if entry else None
        tags = {
            original.shape.shapes.union(choice).tag for node in original.shape.nodes for choice in node.alternatives
        }
        tags |= {key for node in original.shape.nodes if node.condition for key in node.condition.properties}
        names = {own.field for own in original.own_ids} | tags
        record = {key: value for key, value in original.value.items() if key in names}
        if not self._merges(entry) and entry and table and table.parent_key:
            record[table.parent_key] = entry.definition.value
        return record
