"""The requests that are about one position in a file."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from lsprotocol import types

from validator.changes import renaming
from validator.changes.drafts.draft import Draft
from validator.engine.check.run import Validation
from validator.engine.model.edits import Splice
from validator.engine.model.errors import Refusal, ToolError
from validator.engine.model.subjects import EntryKey
from validator.engine.model.wording import printable
from validator.engine.texts.lookup import TextCursor, cursor_in, keys_in_every_language
from validator.features.editor import completion, hover, texts
from validator.features.editor.context import CursorContext
from validator.lsp.positions import Lines
from validator.lsp.workspace import Places, Workspace, real_path
from validator.project.project import Project
from validator.project.setup import file_identity

_RANGE_SECONDS = 3
_PAUSE_SECONDS = 0.001  # enough for the thread that reads the editor's messages to hand one over
_KINDS = {
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
    "id": types.CompletionItemKind.Reference,
}


def request_at(workspace: Workspace, uri: str, position: types.Position) -> "Request | None":
    """None where the cursor is on nothing that we know."""
    if (path := real_path(uri)) is None:
        return None
    project, places, wanted = workspace.session.project(), Places(workspace), file_identity(path)
    validation = project.validate_without_rules()
    for layer, files in validation.dataset.sources.layers:
        for source in files.values():
            if file_identity(source.path) == wanted:
                _, lines = places.file(source.path, source.text)
                if context := CursorContext.at(project, validation, source, layer, lines.offset(position)):
                    return _InData(places, context, lines)
    if found := texts.file_at(validation.dataset.sources, path):
        table, file = found
        _, lines = places.file(file.source.path, file.source.text)
        if cursor := cursor_in(table, file, lines.offset(position)):
            return _InTranslation(project, validation, places, cursor, lines)
    return None


class Request(ABC):
    def __init__(self, project: Project, validation: Validation, places: Places) -> None:
        self._project = project
        self._validation = validation
        self._places = places

    @abstractmethod
    def key(self) -> EntryKey | None:
        """Of the entry or the text that is defined or named here."""

    @abstractmethod
    async def hover(self) -> types.Hover | None: ...

    @abstractmethod
    def definition(self) -> types.Location | None: ...

    @abstractmethod
    def renamable(self) -> types.PrepareRenamePlaceholder | None: ...

    def complete(self) -> types.CompletionList | None:
        return None

    def references(self, with_definition: bool) -> list[types.Location] | None:
        if (key := self.key()) is None:
            return None
        index = self._validation.index
        if table := self._validation.dataset.sources.texts.get(key.table):
            definitions, uses = keys_in_every_language(table, str(key.id)), index.uses_of_text(key)
        else:
            definitions, uses = [entry.definition.locate() for entry in index.definitions(key)], index.uses(key)
        places = definitions if with_definition else []
        places += [use.at.locate(use.part) for use in uses]
        places += [use.locate() for use in index.uses_in_code.get(key, ())]
        return list({repr(location): location for location in map(self._places.of, places)}.values())

    def rename(self, new_name: str, can_move_files: bool, warn: Callable[[str], None]) -> types.WorkspaceEdit:
        if (key := self.key()) is None:
            renaming.require_all_read(self._project, self._validation)  # which may be why none is known
            raise Refusal("only an id, or a reference to one, can be renamed")
        files, moves, _ = renaming.rename_all(self._project, self._validation, {key: new_name})
        if moves and not can_move_files:
            raise Refusal("this id is its file's path, and this editor cannot rename files; use `gamedata edit rename`")
        draft = Draft(self._project, self._validation, is_in_place=True)
        draft.rename(key, new_name)
        files += self._snapshot_edits(draft)
        for remark in draft.remarks:
            warn(remark)
        changes = dict(self._places.text_edits(source, edits) for source, edits in files)
        if not moves:
            return types.WorkspaceEdit(changes=changes)
        edits = [
            types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), some)
            for uri, some in changes.items()
        ]
        uri_of = self._places.workspace.uri_of
        renames = [types.RenameFile(uri_of(old), uri_of(new)) for old, new in moves.items()]
        return types.WorkspaceEdit(document_changes=[*edits, *renames])

    def _snapshot_edits(self, draft: Draft) -> list[renaming.FileEdits]:
        """What was accepted under the old id stays accepted."""
        return [
            renaming.FileEdits(before, [Splice(0, len(before.text.characters), after.text.characters)])
            for path, before, after in draft.rewrites()
            if path == self._project.setup.snapshot_file and before and after
        ]


class _InData(Request):
    def __init__(self, places: Places, context: CursorContext, lines: Lines) -> None:
        super().__init__(context.project, context.validation, places)
        self._context = context
        self._range = lines.range(context.cursor.start, context.cursor.end)
        self._lines = lines

    def key(self) -> EntryKey | None:
        entry = self._context.entry(self._context.index)
        return self._context.text_key or (entry.key if entry else None)

    def complete(self) -> types.CompletionList:
        # An editor hides a suggestion that does not begin as what is typed does.
        quote = "'" if self._context.is_in_single_quotes else '"'
        items = [
            types.CompletionItem(
                label=printable(found.label),
                kind=_KINDS[found.kind],
                detail=found.detail or None,
                documentation=found.description,
                filter_text=found.text.replace('"', quote),
                text_edit=types.TextEdit(self._range, found.text),
            )
            for found in completion.suggestions(self._context)
        ]
        return types.CompletionList(items=items, is_incomplete=len(items) >= completion.MOST_IDS)

    async def hover(self) -> types.Hover | None:
        return _hover(hover.hover(self._context, await self._number_range()), self._range)

    async def _number_range(self) -> str | None:
        """The server has its turn between any two tries, and an edit ends the search."""
        search = hover.range_search(self._context)
        if search is None:
            return None
        unsaved = self._places.workspace.open
        before, deadline = dict(unsaved), time.process_time() + _RANGE_SECONDS
        while time.process_time() < deadline:
            await asyncio.sleep(_PAUSE_SECONDS)
            if unsaved != before:
                return None
            try:
                next(search)
            except StopIteration as finished:
                return hover.on_range(finished.value)
            except ToolError:  # the diagnostics say what is wrong
                return None
        return "Finding its range takes too long for a hover; `gamedata show` gives it."

    def definition(self) -> types.Location | None:
        context = self._context
        entry = context.entry(context.index)
        at = entry.definition.locate() if entry else context.index.locate_outside(context.value, context.offset_in_text)
        return self._places.of(at) if at else None

    def renamable(self) -> types.PrepareRenamePlaceholder | None:
        context = self._context
        if not context.entry(context.rough_index) and not context.text_key:
            return None
        if part := context.part:
            inside = self._lines.range(*context.value.locate(part).span)
            return types.PrepareRenamePlaceholder(inside, context.value.value[part.start : part.end])
        quote = len('"') if isinstance(context.value.value, str) else 0
        inside = self._lines.range(context.cursor.start + quote, context.cursor.end - quote)
        return types.PrepareRenamePlaceholder(inside, str(context.value.value))


class _InTranslation(Request):
    def __init__(self, project: Project, validation: Validation, places: Places, at: TextCursor, lines: Lines) -> None:
        super().__init__(project, validation, places)
        self._cursor = at
        self._range = lines.range(*at.span)

    def key(self) -> EntryKey:
        return self._cursor.key

    async def hover(self) -> types.Hover | None:
        key, validation = self.key(), self._validation
        paragraphs = texts.description(validation.dataset.sources.texts[key.table], str(key.id))
        return _hover("\n\n".join([*paragraphs, *hover.uses_in_code(validation.index, key)]), self._range)

    def definition(self) -> types.Location | None:
        at = self._validation.index.outside[self.key().table].locate(self.key().id)
        return self._places.of(at) if at else None

    def renamable(self) -> types.PrepareRenamePlaceholder | None:
        return types.PrepareRenamePlaceholder(self._range, str(self.key().id)) if self._cursor.is_on_key else None


def _hover(markdown: str | None, at: types.Range) -> types.Hover | None:
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, markdown), at) if markdown else None
