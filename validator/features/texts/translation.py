"""The project of `gamedata texts`: one file of translations and its source language, with no data and no Python."""

from collections.abc import Callable
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.contract.plain import contract_without_data
from validator.engine.loading.reader import Parser, parse_afresh
from validator.engine.loading.sources import LayerFiles, Sources
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Finding
from validator.engine.model.layers import SHIPPED
from validator.engine.model.report import Report
from validator.engine.model.similar import hint
from validator.engine.model.wording import code
from validator.engine.texts.settings import spelling
from validator.engine.texts.table import TextTable
from validator.project.outputs import file_identity
from validator.project.project import Project, no_excuses
from validator.project.setup import Setup


class Wishes(NamedTuple):
    path: str
    language: str | None = None  # one of those in the file
    is_complete: bool = False  # every text that it lacks is to be listed


class TranslationProject(Project):
    def __init__(self, setup: Setup, game: Contract, wishes: Wishes, find: Callable[[Parser], TextTable]) -> None:
        """`find` gives a table that has the file. Of the game's contract, only its name and its JSON count."""
        contract = contract_without_data(game.name, game.folder, game.format)._replace(is_bundled=game.is_bundled)
        super().__init__(setup, contract, no_excuses)
        self._wishes = wishes
        self._find = find

    @property
    def facts(self) -> dict[str, object]:
        return {}

    def read(self, parser: Parser | None = None, needs_outside: bool = True) -> Sources:
        whole = self._find(parser or parse_afresh)
        settings, wanted = whole.settings, file_identity(self._wishes.path)
        own = [file for file in whole.files if file_identity(file.source.path) == wanted]
        languages = self._languages(TextTable(settings, own))
        if whole.absence:
            raise ToolError(whole.absence)
        # Its language may go on in other files, and what is there is not missing.
        spelt = {*map(spelling, languages), spelling(settings.source)}
        needed = [*own, *(sheet.file for sheet in whole.sheets if spelling(sheet.language) in spelt)]
        needed += [*whole.unread_in(settings.source), *(file.shared for file in needed if file.shared)]
        demanded = set(map(spelling, settings.complete))
        narrowed = settings._replace(
            complete=tuple(name for name in languages if self._wishes.is_complete or spelling(name) in demanded),
            ignored=(*settings.ignored, *(name for name in whole.by_language if spelling(name) not in spelt)),
        )
        table = TextTable(narrowed, [file for file in whole.files if file in needed])
        return Sources(layers=(LayerFiles(SHIPPED, {}),), assets={}).with_texts({settings.name: table})

    def _languages(self, alone: TextTable) -> list[str]:
        path, wanted, languages = self._wishes.path, self._wishes.language, list(alone.by_language)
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
        wanted = file_identity(self._wishes.path)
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
