"""The requests that are about a text: from a reference in the data, or from inside a translation."""

from lsprotocol import types

from validator.changes import renaming
from validator.engine.check.run import Validation
from validator.engine.model.subjects import EntryKey
from validator.engine.texts.lookup import TextCursor, cursor_in, keys_in_every_language
from validator.features.editor import texts
from validator.features.editor.hover import uses_in_code
from validator.lsp.positions import Lines
from validator.lsp.workspace import Places, Workspace
from validator.project.project import Project


class TextUses:
    def __init__(self, project: Project, validation: Validation, key: EntryKey, places: Places) -> None:
        self._project = project
        self._validation = validation
        self._key = key
        self._table = validation.dataset.sources.texts[key.table]
        self._places = places

    def references(self, with_definition: bool) -> list[types.Location]:
        places = keys_in_every_language(self._table, str(self._key.id)) if with_definition else []
        places += [use.at.locate(use.part) for use in self._validation.index.uses_of_text(self._key)]
        places += [use.locate() for use in self._validation.index.uses_in_code.get(self._key, ())]
        return list({repr(location): location for location in map(self._places.of, places)}.values())

    def rename(self, new_name: str, can_move_files: bool) -> types.WorkspaceEdit:
        files, _ = renaming.rename(self._project, self._validation, self._key, new_name)
        return types.WorkspaceEdit(changes=dict(self._places.text_edits(source, edits) for source, edits in files))


class TranslationRequest(TextUses):
    """It answers what `features.Request` does."""

    def __init__(
        self, project: Project, validation: Validation, cursor: TextCursor, lines: Lines, places: Places
    ) -> None:
        super().__init__(project, validation, cursor.key, places)
        self._cursor = cursor
        self._range = lines.range(*cursor.span)

    @classmethod
    def at(cls, workspace: Workspace, uri: str, position: types.Position) -> "TranslationRequest | None":
        project, path = workspace.session.project(), workspace.path_of(uri)
        if path is None or not project.contract.texts:
            return None
        validation = project.validate_without_rules()
        if (found := texts.file_at(validation.dataset.sources, path)) is None:
            return None
        (table, file), places = found, Places(workspace)
        _, lines = places.file(file.source.path, file.source.text)
        cursor = cursor_in(table, file, lines.offset(position))
        return cls(project, validation, cursor, lines, places) if cursor else None

    def complete(self) -> None:
        return None

    async def hover(self) -> types.Hover:
        parts = [*texts.description(self._table, str(self._key.id)), *uses_in_code(self._validation.index, self._key)]
        text = "\n\n".join(parts)
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), self._range)

    def definition(self) -> types.Location | None:
        at = self._validation.index.outside[self._key.table].locate(self._key.id)
        return self._places.of(at) if at else None

    def renamable(self) -> types.PrepareRenamePlaceholder | None:
        return types.PrepareRenamePlaceholder(self._range, str(self._key.id)) if self._cursor.is_on_key else None
