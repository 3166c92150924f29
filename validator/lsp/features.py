"""The requests that are about one position in a file."""

from lsprotocol import types

from validator.contract.value import Value
from validator.editor import completion, hover, rename
from validator.editor.spot import Spot
from validator.lsp.positions import Lines
from validator.lsp.workspace import Places, Workspace
from validator.model.wording import printable
from validator.validate.tables import id_of

_KINDS = {
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
    "id": types.CompletionItemKind.Reference,
}


class Request:
    def __init__(self, workspace: Workspace, spot: Spot, lines: Lines) -> None:
        self.spot = spot
        self.range = lines.range(spot.cursor.start, spot.cursor.end)
        self._lines = lines
        self._places = Places(workspace, spot.project)

    def complete(self) -> types.CompletionList:
        items = [
            types.CompletionItem(
                label=printable(found.label),
                kind=_KINDS[found.kind],
                detail=found.detail or None,
                documentation=found.description,
                filter_text=found.text,
                text_edit=types.TextEdit(self.range, found.text),
            )
            for found in completion.suggestions(self.spot)
        ]
        return types.CompletionList(items=items, is_incomplete=len(items) >= completion.MOST_IDS)

    def hover(self) -> types.Hover | None:
        text = hover.hover(self.spot)
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), self.range) if text else None

    def definition(self) -> types.Location | None:
        found = self.spot.definition(self.spot.index)
        return self._location(found[1]) if found else None

    def references(self, with_definition: bool) -> list[types.Location] | None:
        if not (found := self.spot.definition(self.spot.index)):
            return None
        table, id = found
        uses = rename.uses_of(self.spot.index, table, id_of(id.value, id.is_key))
        return [self._location(place) for place in (*([id] if with_definition else ()), *uses)]

    def renamable(self) -> types.PrepareRenamePlaceholder | None:
        if not self.spot.definition(self.spot.rough_index):
            return None
        quotes = isinstance(self.spot.value.value, str)
        inside = self._lines.range(self.spot.cursor.start + quotes, self.spot.cursor.end - quotes)
        return types.PrepareRenamePlaceholder(inside, str(self.spot.value.value))

    def rename(self, new_name: str) -> types.WorkspaceEdit:
        changes: dict[str, list[types.TextEdit]] = {}
        for place, text in rename.rename(self.spot, new_name):
            location = self._location(place)
            changes.setdefault(location.uri, []).append(types.TextEdit(location.range, text))
        return types.WorkspaceEdit(changes=dict(changes))

    def _location(self, place: Value) -> types.Location:
        return self._places.of(place.locate(), place.document)
