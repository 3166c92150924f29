"""The last stage: the translations."""

from collections.abc import Iterator

from validator.engine.data.index import Index
from validator.engine.loading.dataset import Dataset
from validator.engine.model.findings import Finding
from validator.engine.model.report import Coverage, NotChecked
from validator.engine.model.stages import Stage
from validator.engine.model.wording import code, listed
from validator.engine.texts.checking import TableCheck
from validator.engine.texts.faults import file_findings


class TextsStage:
    def __init__(self, dataset: Dataset, stage: Stage) -> None:
        self._dataset = dataset
        self._stage = stage.number
        self._tables = dataset.sources.texts
        self._checks = {name: TableCheck(table, stage.number) for name, table in self._tables.items()}

    def findings(self) -> Iterator[Finding]:
        """A file that is also data, or in two tables, has its faults told once."""
        reported = {document.source.path for document in self._dataset.written}
        for name, table in self._tables.items():
            yield from file_findings(table, self._stage, reported)
            reported.update(file.source.path for file in table.files)
            yield from self._checks[name].findings()

    def gaps(self, index: Index) -> Iterator[NotChecked]:
        for name, table in self._tables.items():
            if table.lack and name in index.settings and index.settings[name].must_be_used:
                yield NotChecked("unused-id", table.lack, self._stage, is_for_a_flaw=True)
            if columns := listed([code(name) for name in table.other_columns]):
                reason = f"in {code(name)}, no language has the code {columns}; list each in `ignore`, or in `complete`"
                yield NotChecked("texts", reason, self._stage, is_partial=True)
            unread = listed([file.source.path for file in table.unread], most=5)
            for rule in table.settings.rules:
                if table.lack:
                    yield NotChecked(rule, table.lack, self._stage, is_for_a_flaw=True)
                elif unread:
                    yield NotChecked(rule, f"{unread} could not be read", self._stage, is_partial=True)

    def coverage(self) -> tuple[Coverage, ...]:
        return tuple(row for check in self._checks.values() for row in check.coverage())

    def unused(self, name: str, index: Index) -> list[Finding]:
        outside = index.outside[name]
        named = {id for link in index.links_to(name) for id in link.references.ids}
        used = {str(written) for id in named if (written := outside.spelling_of(id)) is not None}
        return list(self._checks[name].unused(used.union(map(str, index.settings[name].known))))
