"""What a rule can see."""

from collections.abc import Iterator, Mapping

from validator.contract import globs
from validator.contract.contract import Contract
from validator.documents.document import Document
from validator.documents.value import Value
from validator.index.index import Index
from validator.model.stages import Stage
from validator.model.values import Id, Json


class Game:
    """The files of the rule's stage and of the stages that it needs: all valid, with every reference resolved."""

    def __init__(
        self,
        contract: Contract,
        stage: Stage,
        documents: Mapping[str, Document],
        index: Index,
        facts: Mapping[str, Json],
    ) -> None:
        self._contract = contract
        self._stage = stage
        self._documents = documents
        self._index = index
        self._facts = facts

    def __getitem__(self, file: str) -> Value:
        document, its_stage = self._documents[file], self._contract.stage_of(file)
        if not self._stage.sees(its_stage):
            raise LookupError(f"{file} belongs to stage {its_stage.name}, which stage {self._stage.name} does not need")
        return Value.root(document)

    def __contains__(self, file: str) -> bool:
        if file not in self._documents and not self._contract.manifest and not self._contract.files.of(file):
            raise LookupError(f"no stage can have a file {file}")
        return file in self._documents

    def files(self, pattern: str) -> list[Value]:
        found = [self[name] for name in self._documents if globs.matches(pattern, name)]
        if not found and not any(self._stage.sees(kind.stage) for kind in self._contract.files.overlapping(pattern)):
            raise LookupError(f"neither stage {self._stage.name} nor one that it needs can have a file like {pattern}")
        return found

    def entries(self, table: str) -> Iterator[Value]:
        """Every entry of a table, from all its files: each once, and in reading order."""
        self._require_table(table)
        return (entry.record for entry in self._index.entries(table, seen_from=self._stage))

    def entry(self, table: str, id: Id) -> Value | None:
        self._require_table(table)
        entry = self._index.find(table, id, seen_from=self._stage)
        return entry.record if entry else None

    def target(self, reference: Value) -> Value:
        """The entry that a reference names. Raises LookupError for `null` or an `x-ref-none` value."""
        if entry := self._index.resolve(reference):
            return entry.record
        raise LookupError(f"{reference.subject} is not a reference with a target")

    def fact(self, name: str) -> Json:
        if name not in self._facts:
            raise LookupError(f'to read the fact {name}, declare it with facts=["{name}"]')
        return self._facts[name]

    def _require_table(self, name: str) -> None:
        if not any(self._stage.sees(kind.stage) for kind in self._contract.files.defining(name)):
            raise LookupError(f"no stage that {self._stage.name} needs defines a table {name}")
