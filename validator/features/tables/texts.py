"""Tables of texts at the workbench: they can be shown, and a key can be renamed."""

import re

from validator.engine.check.run import Validation
from validator.engine.model.errors import ToolError
from validator.engine.model.similar import hint
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Json
from validator.engine.model.wording import code
from validator.engine.texts.lookup import all_names, wordings_by_language
from validator.engine.texts.table import TextTable
from validator.report.listing import Heading, Listing


def text_key(written: str, validation: Validation) -> EntryKey | None:
    """For a place such as `ui[shop.hello]`. None if it is in no table of texts."""
    place = re.fullmatch(r"([^\[]+)\[(.+)\]", written, re.S)
    table = validation.dataset.sources.texts.get(place[1]) if place else None
    if place is None or table is None:
        return None
    if place[2] not in table.found_ids.ids:
        lack = table.lack or f"{code(place[1])} has no {code(place[2])}{hint(place[2], table.found_ids.ids)}"
        raise ToolError(f"{code(written)} matches nothing: {lack}")
    return EntryKey(place[1], "", place[2])


def texts_view(written: str, validation: Validation) -> Listing | None:
    """A whole table with a column for each language, or one text with a row for each."""
    tables = validation.dataset.sources.texts
    if key := text_key(written, validation):
        cells = _in_each_language(tables[key.table], str(key.id))
        rows = [{"language": language, "text": text} for language, text in cells.items()]
        return Listing([Heading("language"), Heading("text")], rows)
    if written not in tables:
        return None
    table = tables[written]
    rows = [{"key": name} | _in_each_language(table, name) for name in all_names(table)]
    return Listing([Heading(name) for name in ("key", *table.by_language)], rows)


def _in_each_language(table: TextTable, name: str) -> dict[str, Json]:
    wordings = wordings_by_language(table, name)
    return {language: some[0] if len(some) == 1 else some for language, some in wordings.items()}
