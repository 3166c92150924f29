"""The project of `gamedata texts`: one file of translations and its source language, with no data and no Python."""

import os
from collections.abc import Callable
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.contract.plain import contract_without_data
from validator.engine.files import globs
from validator.engine.files.folder import DiskFolder, Folder
from validator.engine.loading.reader import Parser, parse_afresh
from validator.engine.loading.sources import LayerFiles, Sources
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Finding
from validator.engine.model.layers import SHIPPED, Layer, LayerKind
from validator.engine.model.report import NotChecked, Report
from validator.engine.model.similar import hint
from validator.engine.model.wording import code
from validator.engine.texts import one_file
from validator.engine.texts.files import TextFile
from validator.engine.texts.reading import read_table
from validator.engine.texts.settings import STAGE, TextSettings, suffix_of
from validator.engine.texts.table import TextTable
from validator.project.project import Project, mod_name, no_excuses
from validator.project.setup import Setup, file_identity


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
        self._withheld = game.withheld or {}

    @property
    def facts(self) -> dict[str, object]:
        return {}

    def read(self, parser: Parser | None = None, needs_outside: bool = True) -> Sources:
        whole = self._find(parser or parse_afresh)
        path, language, is_complete = self._options
        table = one_file.narrowed(whole, _files_at(path, whole), path, language, is_complete)
        return Sources(layers=(LayerFiles(SHIPPED, {}),), assets={}).with_texts({table.settings.name: table})

    def report(self) -> Report:
        """Without the mistakes of other files, but for those that keep this one from being checked."""
        sources = self.read()
        [table], report = sources.texts.values(), self.validate(sources, with_hashes=False).report
        paths = {file.source.path for file in (*table.unread, *_files_at(self._options.path, table))}

        def concerns_it(finding: Finding) -> bool:
            return finding.at.path in paths or finding.rule == "missing-translation"

        reason = "this command runs none of the contract's Python; `gamedata check` does"
        rules = [NotChecked(rule, reason, None) for rule, stage in self._withheld.items() if stage in (STAGE, None)]
        findings = tuple(filter(concerns_it, report.findings))
        return report._replace(findings=findings, not_checked=(*report.not_checked, *rules), is_of_one_translation=True)

    def refuse_as_output(self, output: str) -> None:
        if _files_at(output, self._find(parse_afresh)):
            raise ToolError(f"{output} is one of this command's inputs, and would be overwritten; choose another place")


def table_in_game(game: Project, path: str, name: str | None, language: str | None, parser: Parser) -> TextTable:
    """The one that has the file, or that it is meant for."""
    texts = game.contract.texts
    if name is not None and name not in texts:
        raise ToolError(f"{game.contract.name} has no table of texts {code(name)}{hint(name, texts)}")
    alike = [one for one in texts.values() if one.suffix == suffix_of(path) and name in (None, one.name)]
    tables = [_read(game, settings, parser) for settings in alike]
    for table in tables:
        if _files_at(path, table):
            return table
    if not tables:
        raise ToolError(
            f"no table of texts in {game.contract.name} has {code(suffix_of(path))} files; "
            "to check it with no contract, name its source with --source"
        )
    return one_file.in_place_of_own(tables, path, language, parser)


def _files_at(path: str, table: TextTable) -> list[TextFile]:
    wanted = file_identity(path)
    return [file for file in table.files if file_identity(file.source.path) == wanted]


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
    return read_table(settings, data, mods, parser)
