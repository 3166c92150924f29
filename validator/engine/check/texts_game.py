"""Runs a rule of the stage `texts`, which sees more than the others."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from validator.engine.check.game import Game
from validator.engine.check.progress import Progress, RuleResult
from validator.engine.check.runner import run_rule
from validator.engine.contract.file_kinds import FileKind
from validator.engine.contract.rule import Rule
from validator.engine.data import naming
from validator.engine.data.problem import PlacedFinding
from validator.engine.data.value import Value
from validator.engine.model.stages import Stage
from validator.engine.model.values import Id
from validator.engine.model.wording import code, listed
from validator.engine.texts.entries import CannotCheck, TextEntry, Wording, entries_of

if TYPE_CHECKING:
    from validator.engine.check.watching import Watcher


def run_rule_on_texts(progress: Progress, stage: Stage, rule: Rule) -> RuleResult | None:
    unread: set[str] = set()
    try:
        result = run_rule(progress, stage, rule, partial(_TextsGame, unread=unread))
    except CannotCheck as reason:
        progress.skip(rule.name, str(reason), stage, is_for_an_error=True)
        return None
    if unread:
        progress.skip(rule.name, f"{listed(sorted(unread), most=5)} could not be read", stage, is_partial=True)
    if result is None:
        return None
    found, measurements = result
    return list(map(_with_language, found)), measurements


class _TextsGame(Game):
    """The texts, and the data of every stage that passed. Asking for anything else stops the rule."""

    def __init__(
        self, progress: Progress, stage: Stage, rule: Rule, watcher: "Watcher | None", unread: set[str]
    ) -> None:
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
            self._entries[name] = entries_of(table)
        return self._entries[name]

    def _require_table(self, name: str) -> None:
        super()._require_table(name)
        self._require_passed(self._contract.files.defining(name))

    def _require_passed(self, kinds: Iterable[FileKind]) -> None:
        for kind in kinds:
            if not self._results[kind.stage.number].status.lets_others_run:
                raise CannotCheck(f"it reads the data of stage {code(kind.stage.name)}, which did not pass")


def _with_language(found: PlacedFinding) -> PlacedFinding:
    at = found.places[0]
    if not isinstance(at, Wording):
        return found
    return found._replace(finding=found.finding._replace(language=at.bundle.language))
