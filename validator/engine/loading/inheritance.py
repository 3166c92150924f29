"""Applies each entry's parent to it. A record is known by its position among all, because two may have one id."""

from collections.abc import Hashable, Iterator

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
    changes = Replacements()
    pieces: dict[int, Piece] = {}
    partial: dict[int, Unfinished] = {}  # the records with an ancestor that is not there
    for child, parent in eldest_first(records):
        record = records[child]
        if parent is None:
            partial[child] = combining.without_parent(record.key.table)
            piece: Piece = Patched(taken(record), taken(record))  # which drops each `null`, since that only removes
        else:
            if why := partial.get(parent) or combining.unfinished.get(records[parent].key):
                partial[child] = why
            if parent not in pieces:
                pieces[parent] = taken(records[parent])
            piece = combining.inherit(pieces[parent], record, child in partial)
        for patch in patches.pop(record.key, ()):
            piece = combining.patch(piece, patch, is_partial=child in partial)
        pieces[child] = piece
        changes.put(record.document, record.steps, piece)

    finished: dict[Document, list[Record]] = {}
    first = 0
    for document, some in found.items():
        whole = changed(document, (), document.data, changes.of(document))
        assert whole
        composed = Composed(document, whole, combining.traces)
        composed.unfinished_at = {
            record.steps: partial.get(number, Unfinished.ABSTRACT)
            for number, record in enumerate(some, start=first)
            if number in partial or record.is_abstract
        }
        finished[composed] = some
        first += len(some)
    return finished


def taken(record: Record) -> Piece:
    return Taken(record.document, record.steps, record.data)


def eldest_first(records: list[Record]) -> Iterator[tuple[int, int | None]]:
    """Each record that names a parent, with that parent, and after it. None if it is absent, or leads round in a loop.

    It climbs to the first ancestor that is done, and comes down again, so a chain may have any length.
    """
    parents = _Parents(records)
    done = {number for number, record in enumerate(records) if record.parent is None}
    for number, record in enumerate(records):
        if (parent := parents.of(record)) in done and number not in done:  # as most are: 6% off 50,000 children
            done.add(number)
            yield number, parent
            continue
        chain: dict[int, int | None] = {}  # each with its parent
        top: int | None = number
        while top is not None and top not in done and top not in chain:
            chain[top] = parent = parents.of(records[top])
            top = parent
        is_in_loop = top in chain
        for child, parent in reversed(chain.items()):
            yield child, None if is_in_loop else parent
            is_in_loop = is_in_loop and child != top
        done.update(chain)


class _Parents:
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
