"""Applies each entry's parent to it."""

from collections.abc import Hashable

from validator.engine.data.document import Document, Unfinished
from validator.engine.data.records import Record, RecordFinder
from validator.engine.data.table_settings import as_id, can_be_id
from validator.engine.loading.combining import Combining
from validator.engine.loading.pieces import Composed, Patched, Piece, Replacements, Taken, changed
from validator.engine.model.subjects import EntryKey


def apply_parents(
    documents: list[Document], finder: RecordFinder, combining: Combining, patches: dict[EntryKey, list[Record]]
) -> dict[Document, list[Record]]:
    """The finished documents, each with the records that its entries were made from.

    `patches` are mods' changes that wait until their entry has its parent's values.
    """
    found = {document: finder.records_in(document) for document in documents}
    records = [record for some in found.values() for record in some]
    resolver = _ParentResolver(records, combining, patches)
    changes = Replacements()
    for number, record in enumerate(records):
        if record.parent is not None and (piece := resolver.finished(number)) is not None:
            changes.put(record.document, record.steps, piece)
    finished: dict[Document, list[Record]] = {}
    first = 0
    for document, some in found.items():
        piece = changed(document, (), document.data, changes.of(document))
        assert piece
        composed = Composed(document, piece, combining.traces)
        composed.unfinished_at = {
            record.steps: resolver.partial.get(number, Unfinished.ABSTRACT)
            for number, record in enumerate(some, start=first)
            if number in resolver.partial or record.is_abstract
        }
        finished[composed] = some
        first += len(some)
    return finished


class Parents:
    """A record is known by its position, because two may have one id."""

    def __init__(self, records: list[Record]) -> None:
        self._numbers = {record.key: number for number, record in reversed(list(enumerate(records)))}
        for number, record in enumerate(records):
            if record.form.alias_keys:
                for alias in record.aliases:
                    self._numbers.setdefault(record.form.table.key(alias, record.key.scope), number)
        self._parents: dict[Hashable, int | None] = {}  # by how they are named, since many children share one

    def of(self, child: Record) -> int | None:
        parent = child.parent
        if not can_be_id(parent):
            return None
        name = child.form.parent_tables, child.key.scope, parent
        if name not in self._parents:
            spellings = parent, as_id(parent, is_key=True) if type(parent) is str else str(parent)
            tables = (child.document.tables[table] for table in child.form.parent_tables)
            keys = (table.key(id, child.document.name) for table in tables for id in spellings)
            self._parents[name] = next((self._numbers[key] for key in keys if key in self._numbers), None)
        return self._parents[name]


class _ParentResolver:
    def __init__(self, records: list[Record], combining: Combining, patches: dict[EntryKey, list[Record]]) -> None:
        self._records = records
        self._combining = combining
        self._patches = patches
        self._parents = Parents(records)
        self._pieces: dict[int, Piece | None] = {}  # none for a record that is finished as it stands
        self.partial: dict[int, Unfinished] = {}  # the records with an ancestor that is not there

    def finished(self, number: int) -> Piece | None:
        """It climbs to the first ancestor that is finished, and comes down again, so a chain may have any length."""
        chain: dict[int, int | None] = {}  # each with its parent
        top: int | None = number
        while top is not None and top not in self._pieces and top not in chain:
            chain[top] = parent = self._parents.of(self._records[top])
            top = parent
        is_in_loop = top in chain
        for child, parent in reversed(chain.items()):
            self._pieces[child] = self._finish(child, None if is_in_loop else parent)
            is_in_loop = is_in_loop and child != top
        return self._pieces[number]

    def _finish(self, number: int, parent: int | None) -> Piece | None:
        record = self._records[number]
        if record.parent is None:
            return None
        if parent is None:
            self.partial[number] = self._combining.without_parent(record.key.table)
            written = Taken(record.document, record.steps, record.data)
            piece: Piece = Patched(written, written)  # which drops each `null`, since that only removes
        else:
            above = self._records[parent]
            if why := self.partial.get(parent) or self._combining.unfinished.get(above.key):
                self.partial[number] = why
            inherited = self._pieces[parent] or Taken(above.document, above.steps, above.data)
            piece = self._combining.inherit(inherited, record, is_partial=number in self.partial)
        for patch in self._patches.pop(record.key, ()):
            piece = self._combining.patch(piece, patch, is_partial=number in self.partial)
        return piece
