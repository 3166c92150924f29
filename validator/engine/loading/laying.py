"""Lays mods over the shipped data, entry by entry."""

from collections.abc import Collection
from typing import NamedTuple

from validator.engine.data.document import Document
from validator.engine.data.records import Record, RecordFinder
from validator.engine.data.table_settings import SameId
from validator.engine.loading.changes import Changes
from validator.engine.loading.combining import Combining
from validator.engine.loading.dataset import Contest
from validator.engine.loading.joining import Joining
from validator.engine.loading.pieces import Piece, Taken
from validator.engine.model.subjects import EntryKey


class Laid(NamedTuple):
    documents: list[Document]
    contests: list[Contest]
    repeats: list[tuple[Record, Record]]  # an id that was defined again where that is not allowed, after the first
    waiting: dict[EntryKey, list[Record]]  # patches for after the parents


class Laying:
    def __init__(self, finder: RecordFinder, combining: Combining, same_id: SameId) -> None:
        self._finder = finder
        self._combining = combining
        self._same_id = same_id
        self._changes = Changes()
        self._thinned: set[Document] = set()
        self._laid = Laid(documents=[], contests=[], repeats=[], waiting={})

    def lay(self, documents: list[Document], hidden_tables: Collection[str], kept_apart: str | None) -> Laid:
        """`documents` are in load order. Each layer's file called `kept_apart` stays a document of its own."""
        stacks: dict[EntryKey, list[Record]] = {}
        whole_entries = set()
        for document in documents:
            for record in self._finder.records_in(document):
                stack = stacks.setdefault(record.key, [])
                if not stack or document.layer.is_mod:  # a repeat in the shipped data stays, for the index to find
                    stack.append(record)
                if not record.steps:
                    whole_entries.add(document)
        for key, stack in stacks.items():
            may_be_a_patch = stack[0].document.layer.is_mod and self._policy(stack[0]) == "merge"
            if may_be_a_patch and key.table in hidden_tables:
                self._combining.note_no_parent(key)
            if len(stack) > 1:
                self._settle(stack)
        joining = Joining(self._finder, self._changes, self._combining.traces, self._same_id)
        apart = {document for document in documents if document.name == kept_apart} | whole_entries
        joined = joining.documents(documents, apart, self._thinned)
        return self._laid._replace(documents=joined, contests=[*self._laid.contests, *joining.contests])

    def _policy(self, record: Record) -> SameId:
        return record.form.table.same_id or self._same_id

    def _settle(self, stack: list[Record]) -> None:
        """The finished entry takes the place of the first definition, so that the table's order stays."""
        policy, start = self._policy(stack[0]), 0
        for position, record in enumerate(stack[1:], 1):
            if record.builds_on_itself:
                continue
            if policy == "error" or record.document.layer == stack[position - 1].document.layer:
                self._laid.repeats.append((stack[position - 1], record))
            if policy == "replace":
                start = position
        whole, *patches = stack[start:]
        is_removed = bool(patches) and patches[-1].data is None
        home = stack[0] if stack[0].form.slot is stack[-1].form.slot else stack[-1]
        for record in stack:
            if record is not home or is_removed:
                self._changes.put(record.document, record.steps, None)
                self._thinned.add(record.document)
        if not is_removed:
            self._changes.put(home.document, home.steps, self._patched(whole, patches))
        if policy != "error" and sum(record.document.layer.is_mod for record in stack) > 1:
            values = [record.value for record in stack]
            self._laid.contests.append(Contest(values, start, whole.key, ignored=whole.form.own_keys))

    def _patched(self, whole: Record, patches: list[Record]) -> Piece:
        piece: Piece = Taken(whole.document, whole.steps, whole.data)
        keeps_its_parent = all(
            (patch.parent is None or patch.builds_on_itself) and not patch.is_abstract for patch in patches
        )
        if whole.parent is not None and keeps_its_parent and self._combining.has_own_way(whole.key.table):
            # A game's own way may add to a number or a list that the entry only has from its parent.
            self._laid.waiting[whole.key] = patches
            return piece
        for patch in patches:
            piece = self._combining.patch(piece, patch)
        return piece
