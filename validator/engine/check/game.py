"""What a rule can see."""

from collections.abc import Iterable, Iterator, Mapping

from validator.engine.contract.contract import Contract
from validator.engine.data.document import Document
from validator.engine.data.index import Index
from validator.engine.data.value import Value
from validator.engine.files import globs
from validator.engine.loading.dataset import Dataset
from validator.engine.model.stages import Stage
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Id, Json
from validator.engine.model.wording import code


class Flaws:
    """The entries that rules are kept from, because they have a known error or are unfinished."""

    def __init__(self, contract: Contract, dataset: Dataset) -> None:
        self._contract = contract
        self._dataset = dataset
        self._views: dict[str, Document] = {}
        self.with_errors: set[EntryKey] = set()
        self.files_with_errors: set[str] = set()

    def note_known_error(self, file: str, places: Iterable[Value]) -> None:
        self.files_with_errors.add(file)
        for place in places:
            self.files_with_errors.add(place.file)
            outer: Value | None = place
            while outer is not None:
                self.with_errors.update(own.key for own in outer.own_ids)
                outer = outer.parent

    def __bool__(self) -> bool:
        return bool(self.with_errors or self._dataset.unfinished)

    def __contains__(self, key: EntryKey) -> bool:
        return key in self.with_errors or key in self._dataset.unfinished

    def without_unfinished(self, document: Document) -> Document:
        """A rule that loops over a file's list sees the entries that `game.entries` gives."""
        if not self._dataset.unfinished:
            return document
        from validator.engine.loading.entries import without_entries  # noqa: PLC0415  as in `compose`

        if document.name not in self._views:
            self._views[document.name] = without_entries(self._contract, document, self._dataset.unfinished)
        return self._views[document.name]


class Game:
    """The files of the rule's stage and of the stages that it needs: all valid, with every reference resolved."""

    def __init__(
        self,
        contract: Contract,
        stage: Stage,
        documents: Mapping[str, Document],
        index: Index,
        facts: Mapping[str, Json],
        flaws: Flaws,
    ) -> None:
        self._contract = contract
        self._stage = stage
        self._documents = documents
        self._index = index
        self._facts = facts
        self._flaws = flaws
        self.flaw_met: str | None = None  # why a crash would not be the rule's own fault

    def __getitem__(self, file: str) -> Value:
        if file in self._flaws.files_with_errors:
            self.flaw_met = f"it could not get past a known error in {file}"
        document = self._documents[file]
        its_stage = self._contract.stage_of(document.source.name)
        if not self._stage.sees(its_stage):
            raise LookupError(f"{file} belongs to stage {its_stage.name}, which stage {self._stage.name} does not need")
        if document.source.faults:
            raise LookupError(f"{file} could not be read")
        for key in document.path_keys:
            self._note_flaw(key)
        return Value.root(self._flaws.without_unfinished(document))

    def __contains__(self, file: str) -> bool:
        if file not in self._documents and not self._contract.manifest and not self._contract.files.of(file):
            raise LookupError(f"no stage can have a file {file}")
        return file in self._documents

    def files(self, pattern: str) -> list[Value]:
        found = [
            self[name]
            for name, document in self._documents.items()
            if globs.matches(pattern, document.source.name) and not document.source.faults
        ]
        if not found and not any(self._stage.sees(kind.stage) for kind in self._contract.files.overlapping(pattern)):
            raise LookupError(f"neither stage {self._stage.name} nor one that it needs can have a file like {pattern}")
        return found

    def entries(self, table: str) -> Iterator[Value]:
        """Every entry of a table, from all its files: each once, and in reading order."""
        self._require_table(table)
        entries = self._index.entries(table, seen_from=self._stage)
        if self._flaws:
            entries = [entry for entry in entries if entry.key not in self._flaws]
        if self._flaws.files_with_errors and not entries:
            self.flaw_met = f"a known error left it no entry of {code(table)}"
        return (entry.record for entry in entries)

    def entry(self, table: str, id: Id) -> Value | None:
        self._require_table(table)
        entry = self._index.find(table, id, seen_from=self._stage)
        if entry:
            self._note_flaw(entry.key)
        return entry.record if entry else None

    def target(self, reference: Value) -> Value:
        """The entry that a reference names. Raises LookupError for `null`, `x-ref-none`, or an id outside the data."""
        if entry := self._index.resolve(reference):
            self._note_flaw(entry.key)
            return entry.record
        if self._flaws.files_with_errors:
            self.flaw_met = f"a known error hides what {code(reference.subject)} refers to"
        raise LookupError(f"{reference.subject} is not a reference with a target")

    def fact(self, name: str) -> Json:
        if name not in self._facts:
            raise LookupError(f'to read the fact {name}, declare it with facts=["{name}"]')
        return self._facts[name]

    def _note_flaw(self, key: EntryKey) -> None:
        if key in self._flaws:
            self.flaw_met = (
                f"it could not get past {code(key.id)} in {code(key.table)}, which has a known error or no parent"
            )

    def _require_table(self, name: str) -> None:
        if not any(self._stage.sees(kind.stage) for kind in self._contract.files.defining(name)):
            raise LookupError(f"no stage that {self._stage.name} needs defines a table {name}")
