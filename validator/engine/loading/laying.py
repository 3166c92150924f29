"""Lays mods over the shipped data: entry by entry, and then the files that have one name."""

from collections.abc import Collection, Container
from typing import NamedTuple

from validator.engine.data.document import Document
from validator.engine.data.records import Record, RecordFinder
from validator.engine.data.table_settings import SameId
from validator.engine.data.value import Value
from validator.engine.loading.combining import Combining
from validator.engine.loading.dataset import ModOverlap
from validator.engine.loading.inheritance import taken
from validator.engine.loading.pieces import (
    Assembled,
    Composed,
    Patched,
    Piece,
    Replacement,
    Replacements,
    Taken,
    Traces,
    changed,
    changed_members,
)
from validator.engine.model.subjects import EntryKey


class Laying:
    def __init__(self, finder: RecordFinder, combining: Combining, same_id: SameId) -> None:
        self._finder = finder
        self._combining = combining
        self._same_id = same_id
        self._changes = Replacements()
        self._thinned: set[Document] = set()
        self.overlaps: list[ModOverlap] = []
        self.repeats: list[tuple[Value, Value]] = []  # an entry that may not be defined again, after the first
        self.waiting: dict[EntryKey, list[Record]] = {}  # patches for after the parents

    def lay(self, documents: list[Document], hidden_tables: Collection[str], kept_apart: str | None) -> list[Document]:
        """`documents` are in load order. Each layer's file called `kept_apart` stays a document of its own."""
        stacks: dict[EntryKey, list[Record]] = {}
        whole_entries = set()
        for document in documents:
            for record in self._finder.records_in(document):
                stack = stacks.setdefault(record.key, [])
                if not stack or _is_laid_over(record, stack[-1]):
                    stack.append(record)
                if not record.steps:
                    whole_entries.add(document)
        for key, stack in stacks.items():
            may_be_a_patch = stack[0].document.layer.is_mod and self._policy(stack[0]) == "merge"
            if may_be_a_patch and key.table in hidden_tables:
                self._combining.unfinished[key] = self._combining.without_parent(key.table)
            if len(stack) > 1:
                self._combine_definitions(stack)
        joining = _Joining(self._finder, self._changes, self._combining.traces, self._same_id)
        apart = {document for document in documents if document.name == kept_apart} | whole_entries
        joined = joining.documents(documents, apart, self._thinned)
        self.overlaps += joining.overlaps
        return joined

    def _policy(self, record: Record) -> SameId:
        return record.form.table.same_id or self._same_id

    def _combine_definitions(self, stack: list[Record]) -> None:
        """The finished entry takes the place of the first definition, so that the table's order stays."""
        policy, start = self._policy(stack[0]), 0
        for position, record in enumerate(stack[1:], 1):
            if record.builds_on_itself:
                continue
            if policy == "error" or record.document.layer == stack[position - 1].document.layer:
                self.repeats.append((stack[position - 1].value, record.value))
            if policy == "replace":
                start = position
        whole, *patches = stack[start:]
        is_removed = bool(patches) and patches[-1].data is None
        kept = stack[0] if stack[0].form.slot is stack[-1].form.slot else stack[-1]
        for record in stack:
            if record is not kept or is_removed:
                self._changes.put(record.document, record.steps, None)
                self._thinned.add(record.document)
        if not is_removed:
            self._changes.put(kept.document, kept.steps, self._patched(whole, patches))
        if policy != "error" and sum(record.document.layer.is_mod for record in stack) > 1:
            values = [record.value for record in stack]
            self.overlaps.append(ModOverlap(values, start, whole.key, ignored=whole.form.own_keys))

    def _patched(self, whole: Record, patches: list[Record]) -> Piece:
        piece = taken(whole)
        keeps_its_parent = all(
            (patch.parent is None or patch.builds_on_itself) and not patch.is_abstract for patch in patches
        )
        if whole.parent is not None and keeps_its_parent and self._combining.has_own_way(whole.key.table):
            # A game's own way may add to a number or a list that the entry only has from its parent.
            self.waiting[whole.key] = patches
            return piece
        for patch in patches:
            piece = self._combining.patch(piece, patch)
        return piece


def _is_laid_over(record: Record, earlier: Record) -> bool:
    """A repeat in the shipped data stays where it is, for the index to find, and so does one that is allowed."""
    layer = record.document.layer
    is_allowed_repeat = layer == earlier.document.layer and record.form.table.may_repeat(record.key.id)
    return layer.is_mod and not is_allowed_repeat


class _Part(NamedTuple):
    """One layer's value at some place."""

    value: Value
    change: Replacement

    def changed(self) -> Piece | None:
        return changed(self.value.document, self.value.steps, self.value.value, self.change)


class _Joining:
    """Lists of entries add up, and the objects around them join by key. Any other value is replaced or merged."""

    def __init__(self, finder: RecordFinder, changes: Replacements, traces: Traces, same_id: SameId) -> None:
        self._finder = finder
        self._changes = changes
        self._traces = traces
        self._merges = same_id == "merge"
        self.overlaps: list[ModOverlap] = []

    def documents(
        self, laid: list[Document], apart: Container[Document], thinned: Container[Document]
    ) -> list[Document]:
        groups: dict[str, list[Document]] = {}
        for document in laid:
            if self._changes.of(document) is None:
                continue
            first = groups[document.name][0] if document.name in groups else None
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
            self.overlaps.append(ModOverlap(values, start=0 if self._merges else len(values) - 1))
        if self._merges and values[-1].value is None and values[-1].parent is not None:
            return None
        counting = parts if self._merges else parts[-1:]
        piece, *patches = filter(None, (part.changed() for part in counting))
        for patch in patches:
            piece = Patched(piece, patch)
        return piece


def _elements_of(part: _Part) -> list[Piece]:
    assert isinstance(part.change, dict)
    return list(changed_members(part.value.document, part.value.steps, part.value.value, part.change).values())
