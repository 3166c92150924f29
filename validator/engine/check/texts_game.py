"""Runs a rule of the stage `texts`, which sees more than the others."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from validator.engine.check.flaws import may_have_text
from validator.engine.check.game import Game
from validator.engine.check.probing import Reader, try_rule
from validator.engine.check.progress import Progress, RuleResult
from validator.engine.check.runner import run_once, run_rule
from validator.engine.check.watching import Watcher
from validator.engine.contract.file_kinds import FileKind
from validator.engine.contract.rule import Rule
from validator.engine.data import naming
from validator.engine.data.problem import PlacedFinding
from validator.engine.data.value import Value
from validator.engine.model.stages import Stage
from validator.engine.model.values import Id
from validator.engine.model.wording import code, listed
from validator.engine.texts.entries import CannotCheck, TextEntry, Wording, entries_of
from validator.engine.texts.table import TextTable


def run_rule_on_texts(progress: Progress, stage: Stage, rule: Rule) -> RuleResult | None:
    unread: set[str] = set()
    try:
        result = run_rule(progress, stage, rule, partial(_TextsGame, unread=unread))
    except CannotCheck as cause:
        progress.skip(rule.name, str(cause), stage, is_for_an_error=True)
        return None
    if unread:
        reason = f"{listed(sorted(unread), most=5)} could not be read"
        basis = _basis_for_the_unread(progress, stage, rule) if progress.flaws else []
        progress.skip(rule.name, reason, stage, is_partial=True, is_for_an_error=basis is None)
        if progress.flaws and basis:
            progress.flaws.note_missed(rule.name, progress.at_contract, basis, reason)
    if result is None:
        return None
    found, measurements = result
    return list(map(_with_language, found)), measurements


def _basis_for_the_unread(progress: Progress, stage: Stage, rule: Rule) -> list[str] | None:
    """The data and the source texts that it would hold the unread translations against. None if that is unknown."""
    reader = Reader(progress)
    game = _GameWithStandIns(progress, stage, rule, reader)
    if try_rule(lambda _: run_once(rule, stage.number, game, progress.contract.folder), reader) is None:
        return None
    return sorted(reader.readings | reader.settings | game.source_texts)


class _TextsGame(Game):
    """The texts, and the data of every stage that passed. Asking for anything else stops the rule."""

    def __init__(self, progress: Progress, stage: Stage, rule: Rule, watcher: Watcher | None, unread: set[str]) -> None:
        """To `unread` it adds the broken files of the tables that the rule reads."""
        super().__init__(progress, Stage.after(progress.contract.stages, stage.number, stage.name), rule, watcher)
        self._tables = progress.dataset.sources.texts
        self._entries: dict[str, dict[str, TextEntry]] = {}
        self._results = progress.results
        self._unread = unread

    def __getitem__(self, file: str) -> Value:
        self._require_passed(self._contract.files.covering(file))
        return super().__getitem__(file)

    def files(self, pattern: str) -> list[Value]:
        self._require_passed(self._contract.files.overlapping(pattern))
        return super().files(pattern)

    def entries(self, table: str) -> Iterator[Value]:
        return iter(self._texts(table).values()) if table in self._tables else super().entries(table)

    def entry(self, table: str, id: Id) -> Value | None:
        if table not in self._tables:
            return super().entry(table, id)
        entries, written = self._texts(table), self._index.outside[table].spelling_of(id)
        return None if written is None else entries.get(self._tables[table].name_of(str(written)) or "")

    def target(self, reference: Value) -> Value:
        text = self._index.text_named(reference)
        if text and (entry := self.entry(text.table, text.id)) is not None:
            return entry
        if self._index.resolve(reference) is None:
            for table in self._tables.keys() & naming.tables_named(reference.shape):
                self._texts(table)  # its key may be in a file that could not be read
        return super().target(reference)

    def _texts(self, name: str) -> Mapping[str, TextEntry]:
        if name not in self._entries:
            table = self._tables[name]
            if table.lack:
                raise CannotCheck(table.lack)
            self._unread.update(file.source.path for file in table.unread)
            self._entries[name] = self._entries_of(table)
        return self._entries[name]

    def _entries_of(self, table: TextTable) -> dict[str, TextEntry]:
        return entries_of(table)

    def _require_table(self, name: str) -> None:
        super()._require_table(name)
        self._require_passed(self._contract.files.defining(name))

    def _require_passed(self, kinds: Iterable[FileKind]) -> None:
        for kind in kinds:
            if not self._results[kind.stage.number].status.lets_others_run:
                raise CannotCheck(f"it reads the data of stage {code(kind.stage.name)}, which did not pass")


class _GameWithStandIns(_TextsGame):
    """Each source text stands in for the translation that an unread file may have of it."""

    def __init__(self, progress: Progress, stage: Stage, rule: Rule, watcher: Watcher) -> None:
        super().__init__(progress, stage, rule, watcher, unread=set())
        self.source_texts: set[str] = set()  # those that do

    def _entries_of(self, table: TextTable) -> dict[str, TextEntry]:
        entries = entries_of(table)
        for file in table.unread:
            language = next(iter(file.likely_languages(table.settings)), file.name)
            for name, entry in entries.items():
                if table.settings.source in entry.value and may_have_text(file.source, name):
                    source = entry[table.settings.source]
                    self.source_texts.add(f"{entry.subject} {source.value}")
                    entry.add(language, source.bundle, source.text_key)
        return entries


def _with_language(found: PlacedFinding) -> PlacedFinding:
    at = found.places[0]
    if not isinstance(at, Wording):
        return found
    return found._replace(finding=found.finding._replace(language=at.bundle.language))
