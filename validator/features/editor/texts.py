"""What an editor shows of a text, whether the cursor is on a reference to it or in one of its files."""

from collections.abc import Iterator
from typing import NamedTuple

from validator.engine.loading.sources import Sources
from validator.engine.model.findings import Location
from validator.engine.model.subjects import EntryKey
from validator.engine.model.text import Span
from validator.engine.model.wording import listed, shorten
from validator.engine.texts.files import TextBundle, TextFile
from validator.engine.texts.table import TextTable
from validator.project.outputs import file_identity
from validator.report import markup

_LONGEST_TEXT = 1000
_MOST_WORDINGS = 6


class TextCursor(NamedTuple):
    """A text, or its key, in a file of texts."""

    key: EntryKey
    span: Span
    is_on_key: bool


def file_at(sources: Sources, path: str) -> tuple[TextTable, TextFile] | None:
    wanted = file_identity(path)
    files = ((table, file) for table in sources.texts.values() for file in table.files)
    return next(((table, file) for table, file in files if file_identity(file.source.path) == wanted), None)


def cursor_in(table: TextTable, file: TextFile, offset: int) -> TextCursor | None:
    bundles = [bundle for bundle in table.bundles if file in (bundle.file, bundle.file.shared)]
    # Every language of a file has a key in the same place, so one of them is enough to find the nearest.
    starts = (
        (span.start, key) for bundle in bundles[:1] for key in bundle.texts for span, _ in _spans(bundle, key, file)
    )
    _, key = max((start for start in starts if start[0] <= offset), default=(0, None))
    name = None if key is None else table.name_of(key)
    if key is None or name is None:
        return None
    for span, is_key in (found for bundle in bundles if key in bundle.texts for found in _spans(bundle, key, file)):
        if span.start <= offset <= span.end:
            return TextCursor(EntryKey(table.settings.name, "", name), span, is_on_key=is_key)
    return None


def _spans(bundle: TextBundle, key: str, file: TextFile) -> Iterator[tuple[Span, bool]]:
    key_file, steps, is_key = bundle.key_place(key)
    if key_file is file:
        yield file.source.layout.span(steps, is_key), True
    for form in bundle.forms(key) if bundle.file is file else ():
        yield file.source.layout.span(form.steps), False


def source_text(table: TextTable, name: str) -> str:
    return next(iter(table.shown(name, table.originals)), "")


def description(table: TextTable, name: str) -> Iterator[str]:
    """Paragraphs of Markdown: the source text, and the languages that lack it."""
    yield markup.text(f"A text of {table.settings.name}, in {table.settings.source}:")
    for wording in table.shown(name, table.originals)[:_MOST_WORDINGS]:
        yield f"> {markup.text(shorten(wording, _LONGEST_TEXT))}"
    readable = {language: bundles for language, bundles in table.by_language.items() if not table.unread_in(language)}
    if lacking := [language for language, bundles in readable.items() if not table.shown(name, bundles)]:
        yield markup.text(f"Missing in {listed(lacking)}.")


def keys_in_every_language(table: TextTable, name: str) -> list[Location]:
    return [bundle.locate_key(key) for bundle in table.bundles for key in table.keys_in(bundle, name)]
