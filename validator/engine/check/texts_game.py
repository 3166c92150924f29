"""What a rule of the stage `texts` can see."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from validator.engine.check.game import Game
from validator.engine.contract.file_kinds import FileKind
from validator.engine.data import naming
from validator.engine.data.problem import PlacedFinding
from validator.engine.data.value import Value
from validator.engine.model.report import StageResult
from validator.engine.model.stages import Stage
from validator.engine.model.values import Id
from validator.engine.model.wording import code
from validator.engine.texts.entries import CannotCheck, TextEntry, Wording, entries_of
from validator.engine.texts.table import TextTable


class TextsGame(Game):
    """The texts, and the data of every stage that passed. Asking for anything else stops the rule."""

    def __init__(
        self,
        *arguments: Any,
        tables: Mapping[str, TextTable],
        results: Sequence[StageResult],
        unread: set[str],  # it adds the broken files of the tables that the rule reads
        **options: Any,
    ) -> None:
        super().__init__(*arguments, **options)
        self._stage = Stage.after(self._contract.stages, self._stage.number, self._stage.name)
        self._tables = tables
        self._entries: dict[str, dict[str, TextEntry]] = {}
        self._results = results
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


def with_language(found: PlacedFinding) -> PlacedFinding:
    at = found.places[0]
    if not isinstance(at, Wording):
        return found
    return found._replace(finding=found.finding._replace(language=at.bundle.language))
