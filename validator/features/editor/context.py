"""What is under the cursor, with its schema and the project's entries."""

import re
from functools import cached_property

from validator.engine.check.run import Validation
from validator.engine.contract.contract import Contract
from validator.engine.data.document import Document
from validator.engine.data.entry import Entry
from validator.engine.data.index import Index
from validator.engine.data.value import Value
from validator.engine.formats.source import SourceFile
from validator.engine.loading.survey import index_of
from validator.engine.model.layers import Layer
from validator.engine.model.subjects import EntryKey
from validator.engine.model.text import Span
from validator.features.editor.partial_json import Cursor, PartialJson
from validator.project.project import Project


class CursorContext:
    def __init__(self, project: Project, validation: Validation, value: Value, cursor: Cursor, offset: int) -> None:
        self.project = project
        self.validation = validation
        self.value = value
        self.cursor = cursor
        characters = value.document.source.text.characters
        self.is_in_single_quotes = characters.startswith("'", cursor.start)
        typed = characters[cursor.start + len('"') : offset]
        self.offset_in_text = len(re.sub(r"\\u[0-9a-fA-F]{4}|\\.", "?", typed))

    @classmethod
    def at(
        cls, project: Project, validation: Validation, source: SourceFile, layer: Layer, offset: int
    ) -> "CursorContext | None":
        partial = PartialJson(source.text.characters, offset)
        cursor = partial.cursor
        if cursor is None or project.contract.files.of(source.name) is None:
            return None
        root = Value.root(_holding(partial, source, layer, project.contract))
        try:
            value = root.descend(cursor.steps[:-1] if cursor.is_key else cursor.steps)
        except (LookupError, TypeError):  # under a duplicate key
            return None
        if cursor.is_key:
            if type(value.value) is not dict:
                return None
            value = value.key(str(cursor.steps[-1]))
        return cls(project, validation, value, cursor, offset)

    @property
    def index(self) -> Index:
        """Of the files that parse, so that every place in it can be found in its text."""
        return self.validation.index

    @cached_property
    def rough_index(self) -> Index:
        """Also of the files that are half typed."""
        contract, dataset = self.project.contract, self.validation.dataset
        broken = [document for document in dataset.written if document.source.faults]
        if not broken:
            return self.index
        guesses = [
            self.value.document  # knowing where the cursor is helps with an unclosed quote
            if document.source is self.value.document.source
            else _holding(PartialJson(document.source.text.characters), document.source, document.layer, contract)
            for document in broken
        ]
        return index_of(contract, [*dataset.readable, *guesses], dataset.sources.outside)

    def entry(self, index: Index) -> Entry | None:
        """The entry that is defined here, or is named here."""
        return index.defined_at(self.value) or index.resolve(self.value, self.offset_in_text)

    @property
    def text_key(self) -> EntryKey | None:
        """Of the text that is named here."""
        return self.index.text_named(self.value, self.offset_in_text)

    @property
    def part(self) -> Span | None:
        """Of a text with references inside it: the one that the cursor is on."""
        parts = (part for references in self.index.references_at(self.value) for part in references.parts or ())
        return next((part for part in parts if part.start <= self.offset_in_text <= part.end), None)


def _holding(partial: PartialJson, source: SourceFile, layer: Layer, contract: Contract) -> Document:
    slot, keys = contract.slot_of(source.name), contract.keys_of(source.name)
    return Document(source, layer, data=partial.value, slot=slot, tables=contract.tables, path_keys=keys)
