"""The project of `gamedata texts`: one file of translations and its source language, with no data and no Python."""

import os
import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.contract.plain import contract_without_data
from validator.engine.files import globs
from validator.engine.files.folder import DiskFolder, Folder, FoundFile, files_matching
from validator.engine.formats.json.dialect import Dialect
from validator.engine.loading.reader import Parser, parse_afresh
from validator.engine.loading.sources import LayerFiles, Sources
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Finding
from validator.engine.model.layers import SHIPPED, Layer, LayerKind
from validator.engine.model.report import Report
from validator.engine.model.similar import hint
from validator.engine.model.wording import code, listed
from validator.engine.texts import patterns
from validator.engine.texts.files import TextFile, format_for
from validator.engine.texts.reading import read_table, with_shared_data
from validator.engine.texts.settings import ASSET, CSV, TextSettings, spelling, suffix_of
from validator.engine.texts.table import TextTable
from validator.project.outputs import file_identity
from validator.project.project import Project, mod_name, no_excuses
from validator.project.setup import Setup


class TranslationOptions(NamedTuple):
    path: str
    language: str | None = None  # one of those in the file
    is_complete: bool = False  # every text that it lacks is to be listed


class TranslationProject(Project):
    def __init__(
        self, setup: Setup, game: Contract, options: TranslationOptions, find: Callable[[Parser], TextTable]
    ) -> None:
        """`find` gives a table that has the file. Of the game's contract, only its name and its JSON count."""
        contract = contract_without_data(game.name, game.folder, game.format)._replace(is_bundled=game.is_bundled)
        super().__init__(setup, contract, no_excuses)
        self._options = options
        self._find = find

    @property
    def facts(self) -> dict[str, object]:
        return {}

    def read(self, parser: Parser | None = None, needs_outside: bool = True) -> Sources:
        whole = self._find(parser or parse_afresh)
        settings, wanted = whole.settings, file_identity(self._options.path)
        own = [file for file in whole.files if file_identity(file.source.path) == wanted]
        languages = self._languages(TextTable(settings, own))
        if whole.absence:
            raise ToolError(whole.absence)
        # Its language may go on in other files, and what is there is not missing.
        spelt = {*map(spelling, languages), spelling(settings.source)}
        needed = [*own, *(bundle.file for bundle in whole.bundles if spelling(bundle.language) in spelt)]
        needed += [*whole.unread_in(settings.source), *(file.shared for file in needed if file.shared)]
        demanded = set(map(spelling, settings.complete))
        narrowed = settings._replace(
            complete=tuple(name for name in languages if self._options.is_complete or spelling(name) in demanded),
            ignored=(*settings.ignored, *(name for name in whole.by_language if spelling(name) not in spelt)),
        )
        table = TextTable(narrowed, [file for file in whole.files if file in needed])
        return Sources(layers=(LayerFiles(SHIPPED, {}),), assets={}).with_texts({settings.name: table})

    def _languages(self, alone: TextTable) -> list[str]:
        path, wanted, languages = self._options.path, self._options.language, list(alone.by_language)
        if not languages and not alone.unread:
            raise ToolError(f"{path} has no texts in any language")
        if wanted is None:
            return languages
        if languages and spelling(wanted) not in map(spelling, languages):
            raise ToolError(f"{path} has no language {code(wanted)}{hint(wanted, languages)}")
        return [wanted]

    def report(self) -> Report:
        """Without the mistakes of other files, but for those that keep this one from being checked."""
        sources = self.read()
        [table], report = sources.texts.values(), self.validate(sources, with_hashes=False).report
        wanted = file_identity(self._options.path)
        paths = {
            file.source.path
            for file in table.files
            if file in table.unread or file_identity(file.source.path) == wanted
        }

        def concerns_it(finding: Finding) -> bool:
            return finding.at.path in paths or finding.rule == "missing-translation"

        return report._replace(findings=tuple(filter(concerns_it, report.findings)), is_of_one_translation=True)

    def refuse_as_output(self, output: str) -> None:
        if file_identity(output) in (file_identity(file.source.path) for file in self._find(parse_afresh).files):
            raise ToolError(f"{output} is one of this command's inputs, and would be overwritten; choose another place")


# The end of `de`, `ui_pt_BR` or `de (1)`, as a download may be named.
_LANGUAGE_IN_A_NAME = re.compile(r"(?:.*?[_. -])??([a-z]{2}(?:[-_][A-Za-z0-9]{2,4})*)(?: ?\(\d+\))?")


def table_in_game(game: Project, path: str, name: str | None, language: str | None, parser: Parser) -> TextTable:
    """A file from elsewhere, such as a translator's copy, stands in for the game's file of its language."""
    texts, dialect = game.contract.texts, game.contract.format.dialect
    if name is not None and name not in texts:
        raise ToolError(f"{game.contract.name} has no table of texts {code(name)}{hint(name, texts)}")
    alike = [one for one in texts.values() if one.suffix == suffix_of(path) and name in (None, one.name)]
    tables = [_read(game, settings, parser) for settings in alike]
    for table in tables:
        if file_identity(path) in (file_identity(file.source.path) for file in table.files):
            return table
    fitting = [table for table in tables if _is_named_like(table.settings, path)] if len(tables) > 1 else tables
    if not tables:
        raise ToolError(
            f"no table of texts in {game.contract.name} has {code(suffix_of(path))} files; "
            "to check it with no contract, name its source with --source"
        )
    if len(fitting) != 1:
        names = listed([code(table.settings.name) for table in fitting or tables], "or")
        raise ToolError(f"{path} could belong to {names}; choose one with --table")
    [table] = fitting
    settings = table.settings
    by_pattern = patterns.language_in(posixpath.basename(settings.files), os.path.basename(path))
    is_known = by_pattern is not None and spelling(by_pattern) in map(spelling, table.by_language)
    own = _file_at(path, language or (by_pattern if is_known else _language_of(path)), settings, dialect, parser)
    if own[-1].shared is None and settings.suffix == ASSET:
        own = [own[-1]._replace(shared=next((bundle.file.shared for bundle in table.originals), None))]
    alone = TextTable(settings, own)
    has_source = any(settings.is_source(language) for language in alone.by_language)
    return TextTable(settings, [*(() if has_source else _source_files(table)), *own])


def table_of_two(
    settings: TextSettings, path: str, language: str | None, dialect: Dialect, parser: Parser
) -> TextTable:
    """With no contract. Its `source` is a file; or, for a CSV that has it, a language."""
    is_a_file = os.path.isfile(settings.source)
    if not is_a_file and settings.suffix != CSV:
        raise ToolError(f"the file {settings.source} does not exist; --source names the file of the source texts")
    sources: list[TextFile] = []
    if is_a_file:
        if suffix_of(settings.source) != settings.suffix:
            raise ToolError(f"{settings.source} and {path} must be files of one kind")
        is_same = file_identity(settings.source) == file_identity(path)
        sources = _file_at(
            path if is_same else settings.source, _language_of(settings.source), settings, dialect, parser
        )
        first = [bundle.language for bundle in sources[-1].bundles(settings)] or sources[-1].likely_languages(settings)
        settings = settings._replace(source=first[0] if first else settings.source)
        if is_same:
            return TextTable(settings, sources)
    language = language or _language_of(path)
    if settings.is_source(language) and sources:  # as in `en/ui.json` and `de/ui.json`
        language = os.path.basename(os.path.dirname(os.path.abspath(path))) or "translation"
        language = "translation" if settings.is_source(language) else language
    own = _file_at(path, language, settings, dialect, parser)
    return TextTable(settings, {file_identity(file.source.path): file for file in (*sources, *own)}.values())


def _read(game: Project, settings: TextSettings, parser: Parser) -> TextTable:
    """A translator may have only the folder of texts, and none of the data."""
    data_folder = game.setup.data_folder
    data: Folder
    if os.path.isdir(data_folder):
        data = DiskFolder(data_folder)
    else:
        inside = globs.without_way_out(settings.files)
        data = DiskFolder(os.path.normpath(os.path.join(data_folder, settings.files.removesuffix(inside))))
        settings = settings._replace(files=inside)
    mods = [
        (Layer(LayerKind.MOD, position, mod_name(path)), DiskFolder(path, "mod", is_confined=True))
        for position, path in enumerate(game.mod_folders)
    ]
    return read_table(settings, game.contract.format.dialect, data, mods, parser)


def _is_named_like(settings: TextSettings, path: str) -> bool:
    return globs.matches(posixpath.basename(patterns.glob_of(settings.files)), os.path.basename(path))


def _source_files(table: TextTable) -> list[TextFile]:
    needed = [*(bundle.file for bundle in table.originals), *table.unread_in(table.settings.source)]
    needed += [file.shared for file in needed if file.shared]
    return [file for file in table.files if file in needed]


def _language_of(path: str) -> str:
    stem = os.path.splitext(os.path.basename(path))[0]
    found = _LANGUAGE_IN_A_NAME.fullmatch(stem)
    return found[1] if found else stem


def _file_at(
    path: str, language: str | None, settings: TextSettings, dialect: Dialect, parser: Parser
) -> list[TextFile]:
    """The file comes last, after Unity's shared data if it has that."""
    outer, name = os.path.split(path)
    folder, format = DiskFolder(outer or "."), format_for(settings.suffix, dialect)
    file = TextFile(name=name, layer=SHIPPED, source=parser(folder, name, format), language=language)
    if settings.suffix != ASSET:
        return [file]
    candidates: list[FoundFile] = [
        found for glob in patterns.shared_globs(globs.literal(name)) for found in files_matching(folder, glob)
    ]
    return with_shared_data([file], candidates, lambda found: parser(found.folder, found.name, format))
