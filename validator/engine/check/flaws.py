"""What rules are kept from, though no error stops them: unfinished entries, and those with known errors."""

from collections.abc import Iterable

from validator.engine.contract.contract import Contract
from validator.engine.data.document import Document
from validator.engine.data.value import Value
from validator.engine.loading.dataset import Dataset
from validator.engine.model.subjects import EntryKey


class Flaws:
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
