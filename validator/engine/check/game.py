"""What a rule can see."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from validator.engine.check.progress import Progress
from validator.engine.contract.rule import Rule
from validator.engine.data.document import Document
from validator.engine.data.value import Value
from validator.engine.files import globs
from validator.engine.model.stages import Stage
from validator.engine.model.values import Id, Json

if TYPE_CHECKING:
    from validator.engine.check.watching import Watcher


class Game:
    """The files of the rule's stage and of the stages that it needs: all valid, with every reference resolved."""

    def __init__(self, progress: Progress, stage: Stage, rule: Rule, watcher: "Watcher | None") -> None:
        self._contract = progress.contract
        self._documents = progress.dataset.documents
        self._index = progress.index
        self._may_hide_ids = progress.shapes.may_hide_ids
        self._facts = {name: progress.facts[name] for name in rule.facts}
        self._stage = stage
        self._watcher = watcher

    def __getitem__(self, file: str) -> Value:
        if self._watcher:
            self._watcher.open(file)
        document = self._documents[file]
        its_stage = self._contract.stage_of(document.source.name)
        if not self._stage.sees(its_stage):
            raise LookupError(f"{file} belongs to stage {its_stage.name}, which stage {self._stage.name} does not need")
        return self._watcher.watch_entry(Value.root(document)) if self._watcher else Value.root(document)

    def __contains__(self, file: str) -> bool:
        if file not in self._documents and not self._contract.manifest and not self._contract.files.of(file):
            raise LookupError(f"no stage can have a file {file}")
        return file in self._documents

    def files(self, pattern: str) -> list[Value]:
        matching = {name: one for name, one in self._documents.items() if globs.matches(pattern, one.source.name)}
        found = [self[name] for name, document in matching.items() if not self._is_hidden(document)]
        if not found and not any(self._stage.sees(kind.stage) for kind in self._contract.files.overlapping(pattern)):
            raise LookupError(f"neither stage {self._stage.name} nor one that it needs can have a file like {pattern}")
        if self._watcher is None or len(found) == len(matching):
            return found
        self._watcher.lacks_the_unread |= any(document.source.faults for document in matching.values())
        return self._watcher.with_gaps(found)

    def entries(self, table: str) -> Iterator[Value]:
        """Every entry of a table, from all its files: each once, and in reading order."""
        self._require_table(table)
        if self._watcher is None:
            return (entry.record for entry in self._index.entries(table, seen_from=self._stage))
        return self._watcher.watch_entries(table, self._stage, is_whole=not self._may_hide_ids(table))

    def entry(self, table: str, id: Id) -> Value | None:
        self._require_table(table)
        entry = self._index.find(table, id, seen_from=self._stage)
        if entry is None and self._watcher:
            self._watcher.miss_entry(id)
        return self._looked_up(entry.record) if entry else None

    def target(self, reference: Value) -> Value:
        """The entry that a reference names. Raises LookupError for `null`, `x-ref-none`, or an id outside the data."""
        if entry := self._index.resolve(reference):
            return self._looked_up(entry.record)
        if self._watcher:
            self._watcher.follow(reference)
        if self._index.text_named(reference):
            raise LookupError(f'{reference.subject} names a text, which only a rule with stage="texts" can see')
        raise LookupError(f"{reference.subject} is not a reference with a target")

    def fact(self, name: str) -> Json:
        if name not in self._facts:
            raise LookupError(f'to read the fact {name}, declare it with facts=["{name}"]')
        return self._facts[name]

    def _looked_up(self, record: Value) -> Value:
        return self._watcher.watch_target(record) if self._watcher else record

    def _is_hidden(self, document: Document) -> bool:
        return bool(document.source.faults) or bool(self._watcher and self._watcher.hides(Value.root(document)))

    def _require_table(self, name: str) -> None:
        if name in self._contract.tables and self._contract.tables[name].has_texts:
            raise LookupError(f'{name} is a table of texts, which only a rule with stage="texts" can see')
        if not any(self._stage.sees(kind.stage) for kind in self._contract.files.defining(name)):
            raise LookupError(f"no stage that {self._stage.name} needs defines a table {name}")
