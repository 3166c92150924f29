"""What is under the cursor, with its schema and the project's ids."""

from functools import cached_property

from validator.contract.value import Value
from validator.editor.cursor import Cursor, Sketch
from validator.formats.document import Document
from validator.project.project import Project
from validator.validate.batches import index_of
from validator.validate.tables import Index, Table, id_of


class Spot:
    def __init__(self, project: Project, root: Value, cursor: Cursor) -> None:
        self.project = project
        self.cursor = cursor
        self.value = root.descend(cursor.steps[:-1] if cursor.is_key else cursor.steps)
        if cursor.is_key:
            if not isinstance(self.value.value, dict):
                raise LookupError
            self.value = self.value.key(str(cursor.steps[-1]))

    @classmethod
    def at(cls, project: Project, name: str, text: str, offset: int) -> "Spot | None":
        sketch, schema = Sketch(text, offset), project.contract.schema_of(name)
        if sketch.cursor is None or schema is None:
            return None
        try:
            return cls(project, Value.root(_holding(Document(name, name, None), sketch), schema), sketch.cursor)
        except (LookupError, TypeError):  # under a duplicate key
            return None

    @cached_property
    def index(self) -> Index:
        """Of the files that parse, so that every place in it can be found in its text."""
        readable = (document for document in self.project.dataset.documents.values() if not document.faults)
        return index_of(self.project.contract, readable)

    @cached_property
    def rough_index(self) -> Index:
        """Also of those that do not."""
        here = self.value.document  # read knowing where the cursor is, which helps with an unclosed quote
        documents = [
            _holding(document, Sketch(document.source.text)) if _is_half_typed(document) else document
            for name, document in self.project.dataset.documents.items()
            if name != here.name
        ]
        return index_of(self.project.contract, [*documents, here])

    def definition(self, index: Index) -> tuple[Table, Value] | None:
        """The id that is here or is named here, with its table."""
        value = self.value
        if (name := value.keyword("x-id")) and type(value.value) in (str, int):
            table, id = index.table(name, value.file), id_of(value.value, value.is_key)
            return (table, table.id_value(id)) if id in table.positions else None
        target = index.target_of(value)
        return None if target is None else (index.table(target.keyword("x-id"), target.file), target)


def _is_half_typed(document: Document) -> bool:
    return any(fault.rule == "invalid-json" for fault in document.faults)


def _holding(document: Document, sketch: Sketch) -> Document:
    rough = Document(document.name, document.path, None)
    rough.data, rough.has_data = sketch.value, True
    return rough
