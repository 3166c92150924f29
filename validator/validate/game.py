"""What a rule can see."""

from collections.abc import Iterator, Mapping

from validator.contract import globs
from validator.contract.model import Contract, Stage
from validator.contract.value import Value
from validator.formats.document import Document
from validator.model.values import Id, Json
from validator.validate.tables import Index, Table, entry_of


class Game:
    """The files of the rule's stage and of the stages that it needs: all valid, with every reference resolved."""

    def __init__(
        self, index: Index, stage: Stage, documents: Mapping[str, Document], facts: Mapping[str, Json]
    ) -> None:
        self._contract: Contract = index.contract
        self._index = index
        self._stage = stage
        self._documents = documents
        self._facts = facts

    def __getitem__(self, file: str) -> Value:
        self._require_stage(self._contract.stage_of(file), file)
        return Value.root(self._documents[file], self._contract.schema_of(file))

    def __contains__(self, file: str) -> bool:
        return file in self._documents

    def files(self, pattern: str) -> list[Value]:
        return [self[name] for name in self._documents if globs.matches(pattern, name)]

    def entries(self, table: str) -> Iterator[Value]:
        """Every entry of a table, from all its files."""
        for found in self._tables(table):
            for source in found.definitions:
                if source.owner.stage.number in self._stage.sees:
                    yield from map(entry_of, source.column.places())

    def entry(self, table: str, id: Id) -> Value | None:
        found = next((found for found in self._tables(table) if id in found.positions), None)
        return None if found is None else entry_of(found.id_value(id))

    def target(self, reference: Value) -> Value:
        """The entry that a reference names. Raises LookupError for `null` or an `x-ref-none` value."""
        id = self._index.target_of(reference)
        if id is None:
            raise LookupError(f"{reference.subject} is not a reference with a target")
        return entry_of(id)

    def fact(self, name: str) -> Json:
        if name not in self._facts:
            raise LookupError(f'to read the fact {name}, declare it with facts=["{name}"]')
        return self._facts[name]

    def _tables(self, name: str) -> list[Table]:
        if not any(name in self._contract.stages[number].tables("x-id") for number in self._stage.sees):
            raise LookupError(f"no stage that {self._stage.name} needs defines a table {name}")
        if name in self._contract.local_tables:
            return [table for table in self._index.tables.values() if table.name == name]
        return [self._index.table(name)]

    def _require_stage(self, number: int, file: str) -> None:
        if file in self._documents and number not in self._stage.sees:
            owner = self._contract.stages[number].name
            raise LookupError(f"{file} belongs to stage {owner}, which stage {self._stage.name} does not need")
