"""Makes a drafted contract agree with the data, so that a wrong guess never becomes an error."""

import os
import posixpath
from collections.abc import Mapping

from validator.engine.data.entry import Entry, entry_at
from validator.engine.data.value import Value
from validator.engine.model.values import Id, descend, from_pointer
from validator.features.init.gaps import Gap, Lack
from validator.features.init.links.tables import Table
from validator.features.init.links.unresolved import Repeat, Verdict, judge, strays_by_table, why_repeats_are_slips
from validator.features.init.trial import Attempt
from validator.features.init.words import IdRank, id_rank
from validator.features.init.writing.schemas import Schema
from validator.features.init.writing.settings import Settings


def repeated_ids(attempt: Attempt) -> dict[str, list[Repeat]]:
    """By table."""
    pairs = [pair for stage in attempt.contract.stages for pair in attempt.index.repeats(stage)]
    laid = ((entry_at(first), entry_at(again)) for first, again in attempt.dataset.repeats)
    pairs += [(first, again) for first, again in laid if first and again]
    repeated: dict[str, list[Repeat]] = {}
    for first, again in pairs:
        repeat = Repeat(again.definition.value, is_in_one_place=_home_of(first) == _home_of(again))
        repeated.setdefault(again.key.table, []).append(repeat)
    return repeated


def _home_of(entry: Entry) -> str:
    return entry.record.file if entry.record.parent else posixpath.dirname(entry.record.file)


def allow_repeats(tables: list[Table], repeated: Mapping[str, list[Repeat]]) -> dict[str, list[Id]]:
    """Takes the ids that may be repeated on purpose out of their `x-id`, and returns them by table."""
    allowed = {}
    for table in (table for table in tables if table.name in repeated and table.fields):
        is_plain = all(id_rank(field.key) is IdRank.PLAIN for field in table.fields)
        if not why_repeats_are_slips(repeated[table.name], table.is_sure and (is_plain or table.is_used)):
            before = table.fields[0].place.exceptions
            allowed[table.name] = ids = sorted({*before, *(repeat.id for repeat in repeated[table.name])}, key=str)
            for place in (place for field in table.fields for place in field.places):
                place.exceptions = ids
    return allowed


def close_gaps(gaps: Mapping[Gap, list[Value]], schemas: Mapping[str, Schema]) -> None:
    """Widens the schemas, which are by file name. Their shapes were learnt from the entries as they are written, and a
    finished entry may have more, from its parent or from a mod, or less."""
    for gap in gaps:
        address = gap.node.address
        schema = descend(schemas[os.path.basename(address.path)], from_pointer(address.pointer))
        if gap.lack is Lack.KEY:
            schema["properties"][gap.what] = {}  # it is checked in the entry that wrote it
        elif gap.lack is Lack.REQUIRED_KEY:
            schema["required"] = [key for key in schema["required"] if key != gap.what]
        elif gap.lack is Lack.WORD:
            schema["enum"] = [*([schema.pop("const")] if "const" in schema else schema["enum"]), gap.what]
        else:
            schema.clear()  # a finished entry has something else altogether here


def verdicts_on_strays(attempt: Attempt) -> dict[str, Verdict]:
    return {name: judge(strays) for name, strays in strays_by_table(attempt.index, attempt.contract.stages).items()}


def allowing(verdict: Verdict) -> Settings:
    """What a table's settings gain."""
    settings = {
        "ignore-case": verdict.ignores_case,
        "external": verdict.external,
        "known": [stray.id for stray in verdict.known],
    }
    return {key: value for key, value in settings.items() if value}
