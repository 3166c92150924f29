"""Looks a text up, by the name that the data has for it or by a place in one of its files."""

from collections.abc import Iterator
from typing import NamedTuple

from validator.engine.model.findings import Location
from validator.engine.model.subjects import EntryKey
from validator.engine.model.text import Span
from validator.engine.texts.files import TextBundle, TextFile
from validator.engine.texts.table import TextTable


def all_names(table: TextTable) -> list[str]:
    return list(dict.fromkeys(table.name_of(key) or key for key in table.definers))


def source_wordings(table: TextTable, name: str) -> list[str]:
    return _wordings(table, name, table.originals)


def wordings_by_language(table: TextTable, name: str) -> dict[str, list[str]]:
    """Of the languages that have the text."""
    found = {language: _wordings(table, name, bundles) for language, bundles in table.by_language.items()}
    return {language: wordings for language, wordings in found.items() if wordings}


def keys_in_every_language(table: TextTable, name: str) -> list[Location]:
    return [bundle.locate_key(key) for bundle in table.bundles for key in table.keys_in(bundle, name)]


def _wordings(table: TextTable, name: str, bundles: list[TextBundle]) -> list[str]:
    """In one language, from the last layer that has any."""
    for bundle in reversed(bundles):
        if wordings := [wording for key in table.keys_in(bundle, name) for wording in bundle.wordings(key)]:
            return wordings
    return []


class TextCursor(NamedTuple):
    """A text, or its key, in a file of texts."""

    key: EntryKey
    span: Span
    is_on_key: bool


def cursor_in(table: TextTable, file: TextFile, offset: int) -> TextCursor | None:
    bundles = [bundle for bundle in table.bundles if file in (bundle.file, bundle.file.shared)]
    if not bundles:
        return None
    # Every language of a file has a key in the same place, so one of them is enough to find the nearest.
    first = bundles[0]
    starts = [(span.start, key) for key in first.texts for span, _ in _spans(first, key, file) if span.start <= offset]
    if not starts:
        return None
    _, key = max(starts)
    name = table.name_of(key)
    if name is None:
        return None
    for bundle in (bundle for bundle in bundles if key in bundle.texts):
        for span, is_key in _spans(bundle, key, file):
            if span.start <= offset <= span.end:
                return TextCursor(EntryKey(table.settings.name, "", name), span, is_on_key=is_key)
    return None


def _spans(bundle: TextBundle, key: str, file: TextFile) -> Iterator[tuple[Span, bool]]:
    """Those that a text has in a file, each with whether it is the key's."""
    place = bundle.key_place(key)
    if place.file is file:
        yield place.span, True
    if bundle.file is file:
        for form in bundle.forms(key):
            yield file.source.layout.span(form.steps), False
