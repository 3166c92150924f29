"""Makes one document of the files that several layers have under one name."""

from collections.abc import Container
from typing import NamedTuple

from validator.engine.data.document import Document
from validator.engine.data.records import RecordFinder
from validator.engine.data.table_settings import SameId
from validator.engine.data.value import Value
from validator.engine.loading.changes import Change, Changes, changed, changed_members
from validator.engine.loading.dataset import Contest
from validator.engine.loading.pieces import Assembled, Composed, Merged, Piece, Taken, Traces


class _Part(NamedTuple):
    """One layer's value at some place."""

    value: Value
    change: Change

    def changed(self) -> Piece | None:
        return changed(self.value.document, self.value.steps, self.value.value, self.change)


class Joining:
    """Lists of entries add up, and the objects around them join by key. Any other value is replaced or merged."""

    def __init__(self, finder: RecordFinder, changes: Changes, traces: Traces, same_id: SameId) -> None:
        self._finder = finder
        self._changes = changes
        self._traces = traces
        self._merges = same_id == "merge"
        self.contests: list[Contest] = []

    def documents(
        self, laid: list[Document], apart: Container[Document], thinned: Container[Document]
    ) -> list[Document]:
        groups: dict[str, list[Document]] = {}
        for document in laid:
            if self._changes.of(document) is None:
                continue
            first = groups.get(document.name, [None])[0]
            if first and (first in apart or document in apart or self._would_lose_entries(first, document)):
                groups[f"{document.name} (in {document.layer.name})"] = [document]
            else:
                groups.setdefault(document.name, []).append(document)
        joined: list[Document] = []
        for name, group in groups.items():
            piece = self._joined([_Part(Value.root(document), self._changes.of(document)) for document in group])
            assert piece
            joined.append(composed := Composed(group[-1], piece, self._traces))
            composed.name, composed.is_thinned = name, any(document in thinned for document in group)
        return joined

    def _would_lose_entries(self, first: Document, later: Document) -> bool:
        return type(first.data) is not type(later.data) and self._finder.may_hold_entries(first.slot)

    def _joined(self, parts: list[_Part]) -> Piece | None:
        parts = [part for part in parts if part.change is not None]
        if len(parts) < 2:
            return parts[0].changed() if parts else None
        last = parts[-1].value
        kinds = {type(part.value.value) for part in parts}
        if kinds not in ({list}, {dict}) or not self._finder.may_hold_entries(last.slot):
            return self._laid_over(parts)
        writer = Taken(last.document, last.steps, last.value)
        if kinds == {list}:
            return Assembled([piece for part in parts for piece in _elements_of(part)], writer)
        by_key: dict[str, list[_Part]] = {}
        for value, change in parts:
            assert isinstance(change, dict)
            for key, member in value.items():
                by_key.setdefault(key, []).append(_Part(member, change.get(key, {})))
        return Assembled({key: piece for key, some in by_key.items() if (piece := self._joined(some))}, writer)

    def _laid_over(self, parts: list[_Part]) -> Piece | None:
        values = [part.value for part in parts]
        if sum(value.document.layer.is_mod for value in values) > 1:
            self.contests.append(Contest(values, start=0 if self._merges else len(values) - 1))
        if self._merges and values[-1].value is None and values[-1].parent is not None:
            return None
        piece, *patches = filter(None, (part.changed() for part in (parts if self._merges else parts[-1:])))
        for patch in patches:
            piece = Merged(piece, patch)
        return piece


def _elements_of(part: _Part) -> list[Piece]:
    assert isinstance(part.change, dict)
    return list(changed_members(part.value.document, part.value.steps, part.value.value, part.change).values())
