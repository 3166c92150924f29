"""What every format of the diff says about texts, in the same words."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from validator.engine.model.wording import code, contrast, count, listed
from validator.engine.texts.differences import TextChanges
from validator.report.diff.model import Diff

STALE = "Stale translations"
_MOST_LANGUAGES = 3  # of one table, whose changes are told one by one


class StaleText(NamedTuple):
    """One source text, with all the languages that it left behind."""

    name: str
    change: str
    languages: str


def headline(diff: Diff, scope: str) -> str:
    stale = f"; {count(len(diff.stale), 'translation is', 'translations are')} stale" if diff.stale else ""
    return f"Only texts changed{scope}{stale}."


def consequences(diff: Diff) -> Iterator[str]:
    for table, group in groupby(diff.texts, lambda changes: changes.table):
        rows = list(group)
        told = [f"{row.language} has {_sizes(row)}" for row in rows[:_MOST_LANGUAGES]]
        if others := rows[_MOST_LANGUAGES:]:
            told.append(f"{count(len(others), 'more language')} changed")
        yield f"In the texts {code(table)}, {'; '.join(told)}."


def totals(diff: Diff) -> Iterator[str]:
    if diff.texts:
        yield count(sum(row.added + row.removed + row.changed for row in diff.texts), "text")
    if diff.stale:
        yield count(len(diff.stale), "stale translation")


def _sizes(row: TextChanges) -> str:
    sizes = (("changed", row.changed), ("added", row.added), ("removed", row.removed))
    return listed([f"{total:,} {how}" for how, total in sizes if total])


def stale_texts(diff: Diff) -> list[StaleText]:
    rows = []
    for (table, key), group in groupby(diff.stale, lambda stale: (stale.table, stale.key)):
        some = list(group)
        old, new = contrast(some[0].old_source, some[0].new_source)
        languages = listed([stale.language for stale in some])
        rows.append(StaleText(name=f"{table}[{key}]", change=f"{old} -> {new}", languages=languages))
    return rows
