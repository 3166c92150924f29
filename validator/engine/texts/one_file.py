"""Makes a table of one file of translations and the source texts that it is to be compared with."""

import os
import posixpath
import re

from validator.engine.files import globs
from validator.engine.model.errors import ToolError
from validator.engine.model.similar import hint
from validator.engine.model.wording import code, listed
from validator.engine.texts import patterns
from validator.engine.texts.files import TextFile
from validator.engine.texts.languages import CODE_IN_A_NAME, spelling
from validator.engine.texts.reading import Parser, read_file
from validator.engine.texts.settings import ASSET, CSV, PO, TextSettings, suffix_of
from validator.engine.texts.table import TextTable

# The end of `de`, `ui_pt_BR` or `de (1)`, as a download may be named.
_LANGUAGE_IN_A_NAME = re.compile(rf"(?:.*?[_. -])??({CODE_IN_A_NAME})(?: ?\(\d+\))?")


def in_place_of_own(tables: list[TextTable], path: str, language: str | None, parser: Parser) -> TextTable:
    """A file from elsewhere, such as a translator's copy, stands in for the game's file of its language."""
    table = _table_for(path, tables)
    settings = table.settings
    if not language:
        by_pattern = patterns.language_in(posixpath.basename(settings.files), os.path.basename(path))
        language = by_pattern if by_pattern and table.spelling_of(by_pattern) else _language_of(path)
    own = read_file(settings, path, language, parser, table.files[0].source.format if table.files else None)
    if own[-1].shared is None and settings.suffix == ASSET:
        own = [own[-1]._replace(shared=next((bundle.file.shared for bundle in table.originals), None))]
    alone = TextTable(settings, own)
    has_source_file = any(settings.is_source(file.language or "") for file in table.files)
    has_only_keys = settings.suffix == PO and has_source_file and not settings.is_source(language)
    if alone.spelling_of(settings.source) and not has_only_keys:
        return alone
    return TextTable(settings, [*table.files_for(languages=()), *own])


def beside_source(settings: TextSettings, language: str | None, parser: Parser) -> TextTable:
    """With no contract. `files` is the file. `source` is a file too; or, in a CSV or a `.po`, a language."""
    path, source_path = settings.files, settings.source
    language = language or _language_of(path)
    if not os.path.isfile(source_path):
        if settings.suffix not in (CSV, PO):
            raise ToolError(f"the file {source_path} does not exist; --source names the file of the source texts")
        return TextTable(settings, read_file(settings, path, language, parser))
    if suffix_of(source_path) != settings.suffix:
        raise ToolError(f"{source_path} and {path} must be files of one kind")
    is_own_source = os.path.samefile(path, source_path)
    sources = read_file(settings, path if is_own_source else source_path, _language_of(source_path), parser)
    inside = [bundle.language for bundle in sources[-1].bundles(settings)] or sources[-1].likely_languages(settings)
    if inside:
        settings = settings._replace(source=inside[0])
    if is_own_source:
        return TextTable(settings, sources)
    if settings.is_source(language):  # as in `en/ui.json` and `de/ui.json`
        folder = os.path.basename(os.path.dirname(os.path.abspath(path)))
        language = folder if folder and not settings.is_source(folder) else "translation"
    files = [*sources, *read_file(settings, path, language, parser)]
    return TextTable(settings, {os.path.realpath(file.source.path): file for file in files}.values())


def narrowed(table: TextTable, own: list[TextFile], path: str, language: str | None, is_complete: bool) -> TextTable:
    """To the languages of `own`, or to one of them. What they have in other files is kept, since it is not missing."""
    settings = table.settings
    languages = _languages_to_check(TextTable(settings, own), path, language)
    if table.absence:
        raise ToolError(table.absence)
    kept = {spelling(name) for name in (*languages, settings.source)}
    settings = settings._replace(
        complete=tuple(name for name in languages if is_complete or settings.is_complete(name)),
        ignored=(*settings.ignored, *(name for name in table.by_language if spelling(name) not in kept)),
    )
    return TextTable(settings, table.files_for(languages, own))


def _languages_to_check(alone: TextTable, path: str, wanted: str | None) -> list[str]:
    languages = list(alone.by_language)
    if not languages and not alone.unread:
        raise ToolError(f"{path} has no texts in any language")
    if wanted is None:
        return languages
    if languages and not alone.spelling_of(wanted):
        raise ToolError(f"{path} has no language {code(wanted)}{hint(wanted, languages)}")
    return [wanted]


def _table_for(path: str, tables: list[TextTable]) -> TextTable:
    fitting = tables if len(tables) == 1 else [table for table in tables if _is_named_like(table.settings, path)]
    if len(fitting) != 1:
        names = listed([code(table.settings.name) for table in fitting or tables], "or")
        raise ToolError(f"{path} could belong to {names}; choose one with --table")
    return fitting[0]


def _is_named_like(settings: TextSettings, path: str) -> bool:
    return globs.matches(posixpath.basename(patterns.glob_of(settings.files)), os.path.basename(path))


def _language_of(path: str) -> str:
    stem = os.path.splitext(os.path.basename(path))[0]
    found = _LANGUAGE_IN_A_NAME.fullmatch(stem)
    return found[1] if found else stem
