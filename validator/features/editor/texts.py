"""What an editor shows of a text, whether the cursor is on a reference to it or in one of its files."""

from collections.abc import Iterator

from validator.engine.loading.sources import Sources
from validator.engine.model.wording import listed, shorten
from validator.engine.texts import lookup
from validator.engine.texts.files import TextFile
from validator.engine.texts.table import TextTable
from validator.project.setup import file_identity
from validator.report import markup

_LONGEST_TEXT = 1000
_MOST_WORDINGS = 6


def file_at(sources: Sources, path: str) -> tuple[TextTable, TextFile] | None:
    wanted = file_identity(path)
    files = ((table, file) for table in sources.texts.values() for file in table.files)
    return next(((table, file) for table, file in files if file_identity(file.source.path) == wanted), None)


def source_text(table: TextTable, name: str) -> str:
    return next(iter(lookup.source_wordings(table, name)), "")


def description(table: TextTable, name: str) -> Iterator[str]:
    """Paragraphs of Markdown: the source text, and the languages that lack it."""
    yield markup.text(f"A text of {table.settings.name}, in {table.settings.source}:")
    for wording in lookup.source_wordings(table, name)[:_MOST_WORDINGS]:
        yield f"> {markup.text(shorten(wording, _LONGEST_TEXT))}"
    having = lookup.wordings_by_language(table, name)
    if lacking := [language for language in table.by_language if not (language in having or table.unread_in(language))]:
        yield markup.text(f"Missing in {listed(lacking)}.")
