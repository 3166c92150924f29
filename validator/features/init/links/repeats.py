"""Decides what becomes of an id that is defined twice today."""

import posixpath
from collections.abc import Iterable

from validator.engine.data.entry import Entry, entry_at
from validator.engine.model.values import Id, Json
from validator.features.init.links.tables import LearntTable
from validator.features.init.trial import Attempt
from validator.features.init.words import IdRank, id_rank

_MOST_SLIPS = 3  # a game that defines more ids again means to, and will do so again


def allowed_repeats(attempt: Attempt, tables: Iterable[LearntTable]) -> dict[str, list[Id]]:
    """By table, the ids that may be repeated on purpose. The others stay findings."""
    pairs = [pair for stage in attempt.contract.stages for pair in attempt.index.repeats(stage)]
    laid = ((entry_at(first), entry_at(again)) for first, again in attempt.dataset.repeats)
    pairs += [(first, again) for first, again in laid if first and again]
    by_table: dict[str, list[tuple[Entry, Entry]]] = {}
    for first, again in pairs:
        by_table.setdefault(again.key.table, []).append((first, again))
    return {
        table.name: sorted({again.definition.value for _, again in by_table[table.name]}, key=str)
        for table in tables
        if table.name in by_table and table.fields and not _are_slips(by_table[table.name], table)
    }


def may_repeat(ids: list[Id], is_strict: bool) -> Json:
    """The setting that allows them."""
    return ids if is_strict or len(ids) <= _MOST_SLIPS else True


def _are_slips(repeats: list[tuple[Entry, Entry]], table: LearntTable) -> bool:
    """A few ids that each stand twice in one file are. Another file may override an entry."""
    is_surely_an_id = table.is_sure and (table.is_used or id_rank(table.fields[0].key) is IdRank.PLAIN)
    are_few = len({again.key for _, again in repeats}) == len(repeats) <= _MOST_SLIPS
    return is_surely_an_id and are_few and all(_file_or_folder(one) == _file_or_folder(two) for one, two in repeats)


def _file_or_folder(entry: Entry) -> str:
    """The folder, if the entry is a whole file."""
    return entry.record.file if entry.record.parent else posixpath.dirname(entry.record.file)
