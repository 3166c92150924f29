"""What is under the cursor, with its schema and the project's entries."""

from functools import cached_property

from validator.compose.survey import index_of
from validator.contract.contract import Contract
from validator.documents.document import Document
from validator.documents.value import Value
from validator.editor.partial_json import Cursor, PartialJson
from validator.formats.source import SourceFile
from validator.index.entry import Entry
from validator.index.index import Index
from validator.model.layers import Layer
from validator.project.project import Project
from validator.validate.run import Validation


class CursorContext:
    def __init__(self, project: Project, validation: Validation, value: Value, cursor: Cursor) -> None:
        self.project = project
        self.validation = validation
        self.value = value
        self.cursor = cursor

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
        if not cursor.is_key:
            return cls(project, validation, value, cursor)
        return cls(project, validation, value.key(str(cursor.steps[-1])), cursor) if type(value.value) is dict else None

    @property
    def index(self) -> Index:
        """Of the files that parse, so that every place in it can be found in its text."""
        return self.validation.index

    @cached_property
    def rough_index(self) -> Index:
        """Also of the files that are half typed."""
        contract, documents = self.project.contract, self.validation.dataset.documents
        broken = {name: document for name, document in documents.items() if document.source.faults}
        if not broken:
            return self.index
        guesses = {
            name: _holding(PartialJson(document.source.text.characters), document.source, document.layer, contract)
            for name, document in broken.items()
        }
        if self.value.file in guesses:  # knowing where the cursor is helps with an unclosed quote
            guesses[self.value.file] = self.value.document
        return index_of(contract, (documents | guesses).values())

    def entry(self, index: Index) -> Entry | None:
        """The entry that is defined here, or is named here."""
        return index.defined_at(self.value) or index.resolve(self.value)


def _holding(partial: PartialJson, source: SourceFile, layer: Layer, contract: Contract) -> Document:
    return Document(source, layer, data=partial.value, slot=contract.slot_of(source.name), tables=contract.tables)
