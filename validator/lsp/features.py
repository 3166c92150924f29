"""The requests that are about one position in a file."""

import asyncio
import time

from lsprotocol import types

from validator.changes import renaming
from validator.engine.model.errors import Refusal, ToolError
from validator.engine.model.wording import printable
from validator.features.editor import completion, hover
from validator.features.editor.context import CursorContext
from validator.lsp.positions import Lines
from validator.lsp.text_features import TextUses
from validator.lsp.workspace import Places, Workspace

_RANGE_SECONDS = 3
_PAUSE_SECONDS = 0.001  # enough for the thread that reads the editor's messages to hand one over
_KINDS = {
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
    "id": types.CompletionItemKind.Reference,
}


class Request:
    def __init__(self, workspace: Workspace, context: CursorContext, lines: Lines) -> None:
        self._context = context
        self._range = lines.range(context.cursor.start, context.cursor.end)
        self._lines = lines
        self._workspace = workspace
        self._places = Places(workspace)

    def _text(self) -> TextUses | None:
        context, key = self._context, self._context.text_key
        return TextUses(context.project, context.validation, key, self._places) if key else None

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
        text = hover.hover(self._context, await self._number_range())
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), self._range) if text else None

    async def _number_range(self) -> str | None:
        """The server has its turn between any two tries, and an edit ends the search."""
        search = hover.range_search(self._context)
        if search is None:
            return None
        opened, deadline = dict(self._workspace.open), time.process_time() + _RANGE_SECONDS
        while time.process_time() < deadline:
            await asyncio.sleep(_PAUSE_SECONDS)
            if self._workspace.open != opened:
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

    def references(self, with_definition: bool) -> list[types.Location] | None:
        index = self._context.index
        if text := self._text():
            return text.references(with_definition)
        if not (entry := self._context.entry(index)):
            return None
        places = [entry.definition.locate()] if with_definition else []
        places += [use.at.locate(use.part) for use in index.uses(entry.key)]
        places += [use.locate() for use in index.uses_in_code.get(entry.key, ())]
        locations = map(self._places.of, places)
        return list({repr(location): location for location in locations}.values())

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

    def rename(self, new_name: str, can_move_files: bool) -> types.WorkspaceEdit:
        context = self._context
        renaming.require_all_read(context.project, context.validation)
        if text := self._text():
            return text.rename(new_name, can_move_files)
        if not (entry := context.entry(context.index)):
            raise Refusal("only an id, or a reference to one, can be renamed")
        files, moves = renaming.rename(context.project, context.validation, entry.key, new_name)
        changes = dict(self._places.text_edits(source, edits) for source, edits in files)
        if not moves:
            return types.WorkspaceEdit(changes=changes)
        if not can_move_files:
            raise Refusal("this id is its file's path, and this editor cannot rename files; use `gamedata edit rename`")
        edits = [
            types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), some)
            for uri, some in changes.items()
        ]
        uri_of = self._workspace.uri_of
        renames = [types.RenameFile(uri_of(old), uri_of(new)) for old, new in moves.items()]
        return types.WorkspaceEdit(document_changes=[*edits, *renames])
