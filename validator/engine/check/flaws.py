"""What an excused error keeps from being checked.

An excuse covers its own finding, and all else is checked as if that were not there. Where that cannot be done, the
place is a blind spot, and gets a hash of all that it hides. The gate fails with `check-lost` when that hash changes.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from validator.engine.data import naming
from validator.engine.data.document import Unfinished
from validator.engine.data.entry import Entry
from validator.engine.data.index import Index
from validator.engine.data.problem import PlacedFinding
from validator.engine.data.table_settings import as_id, can_be_id
from validator.engine.data.value import Value
from validator.engine.formats.source import SourceFile
from validator.engine.keywords.ledger import BAD_COUNT, BAD_FORMAT, SHAPE_RULES, Unwalked
from validator.engine.keywords.sum import SUM, WRONG_SUM, terms_of
from validator.engine.loading.dataset import Dataset
from validator.engine.model.digest import digest
from validator.engine.model.edits import RenameKey
from validator.engine.model.findings import Finding, Location
from validator.engine.model.report import HASH_DIGITS, BlindSpot
from validator.engine.model.subjects import Subject
from validator.engine.model.values import Json, Step, is_scalar
from validator.engine.model.wording import as_json
from validator.engine.schema.shape import Slot

# These say nothing more about the list or object that they reject.
_HIDE_THEIR_INSIDES = ("wrong-type", "schema-mismatch", "not-allowed")
# These pass over a list or an object that has a faulty member.
_RELATIONS = ("x-sum", "x-order")
_ENTRY_IS_KEPT = "what it finds may depend on an entry that a known error keeps from it"
_WORD = r""""([^"\n]*)"|'([^'\n]*)'|([\w.-]+)"""
_FIGURE = r"(?<![\w#])-?\d+(?:[.,]\d+)*"  # not a part of a name, nor a position


class Flaw(NamedTuple):
    """A value that no rule can use, or a key that is missing."""

    holder: Value  # the list or object that has it
    step: Step
    kind: Hashable  # the same for the same field of every entry
    is_bad_format: bool  # a text that is too long, say, which a rule could still read


class Flaws:
    def __init__(self, dataset: Dataset, index: Index) -> None:
        self._dataset = dataset
        self._unread_names = set(dataset.unread)
        self._index = index
        self._unusable: dict[tuple[int, Step], Flaw] = {}  # by the `id` of its holder's data, and its step there
        self.by_kind: dict[Hashable, list[Flaw]] = {}
        self.around: set[int] = set()  # the `id` of the data of each list and object that has a flaw, at any depth
        self.dangling: dict[Slot, list[Value]] = {}  # the references that name nothing
        self.without_id: dict[str, list[Value]] = {}  # for each table, the records that an error keeps out of it
        self.places: list[Value] = []  # of all the errors
        self.unusable_files: set[str] = set()
        self._hidden: dict[Hashable, Value | SourceFile] = {}
        self._words: set[str] = set()  # of all that is hidden
        self._doubtful_ids: set[Json] = set()
        self._spots: list[BlindSpot] = []
        self.left_out: set[int] = set()  # of any rule

    def note(self, error: Finding, places: Sequence[Value]) -> None:
        if source := self._unread_files.get(error.at.path):
            self._hide(source)
        if error.at.file in self._unread_names:
            self.unusable_files.add(error.at.file)
        for place in places:
            self._note_place(error, place)
        if error.rule == WRONG_SUM.name:
            self._note_wrong_sum(error.at, places[0])
        elif places and error.value is None and (error.rule == BAD_COUNT.name or error.rule not in SHAPE_RULES):
            self._note_figures(error)

    def note_unwalked(self, unwalked: Iterable[Unwalked]) -> None:
        """Values for which no branch of the schema could be chosen. One that only lacks a key hides nothing."""
        for at, nodes in unwalked:
            if not is_scalar(at.value) and not set(nodes).isdisjoint(at.slot.possible):
                self._hide(at)

    def note_left_out(self, rule: str, records: Iterable[Value]) -> None:
        for record in records:
            self.left_out.add(id(record.value))
            self._spots.append(BlindSpot(rule, _located(record), seal_of(record.value), "it reads a known error there"))

    def note_missed(self, rule: str, at: Location, missed: list[str], reason: str = _ENTRY_IS_KEPT) -> None:
        self._spots.append(BlindSpot(rule, at, seal_of(missed), reason))

    def without_doubtful(self, dangling: Iterable[PlacedFinding]) -> list[PlacedFinding]:
        """Of some references that name nothing: those whose id is nowhere in what could not be checked."""
        certain = []
        for placed in dangling:
            rule, at, id = placed.finding.rule, placed.finding.at, placed.finding.value
            if not self.may_name(id):
                certain.append(placed)
                continue
            for place in placed.places:
                self.dangling.setdefault(place.slot, []).append(place)
            if id not in self._doubtful_ids:
                self._doubtful_ids.add(id)
                reason = "it may be defined in what a known error hides"
                self._spots.append(BlindSpot(rule, at._replace(file="", subject=Subject.called(str(id))), None, reason))
        return certain

    def at(self, holder: Value, step: Step) -> Flaw | None:
        return self._unusable.get((id(holder.value), step))

    def may_name(self, id: object) -> bool:
        """Whether something that could not be checked has this word, and so may define it or refer to it."""
        return str(id) in self._words

    def blind_spots(self) -> Iterator[BlindSpot]:
        yield from self._spots
        for hidden in self._hidden.values():
            ids = self._ids_among(_words_in(hidden))
            if isinstance(hidden, SourceFile):
                text = "".join(hidden.text.characters.split()) or hidden.sha256
                ids += self._source_texts_for(hidden)
                yield BlindSpot("schema", hidden.locate_span(None), seal_of([text, ids]), "the file cannot be read")
            else:
                reason = "a known error in it hides others"
                yield BlindSpot("schema", _located(hidden), seal_of([hidden.value, ids]), reason)
        for record in self._orphans.values():
            reason = "a known error hides the entry that it builds on"
            yield BlindSpot("missing-key", _located(record), seal_of(record.value), reason)

    def everywhere(self, rule: str, at: Location, reason: str) -> BlindSpot:
        """For a check that cannot run at all. Any change to the data may be one that it would have stopped."""
        return BlindSpot(rule, at, seal_of_all(self._dataset), reason)

    @cached_property
    def _unread_files(self) -> dict[str, SourceFile]:
        sources = self._dataset.sources
        unread_texts = (file.source for table in sources.texts.values() for file in table.unread)
        return {source.path: source for source in (*(one for one in sources.files if one.faults), *unread_texts)}

    def _note_place(self, error: Finding, place: Value) -> None:
        self.around.update(id(outer.value) for outer in _outwards(place) if not is_scalar(outer.value))
        self.places.append(place)
        if error.rule == "unknown-id":
            self.dangling.setdefault(place.slot, []).append(place)
        if error.rule not in SHAPE_RULES:
            return
        holder = place.parent
        if error.rule == "missing-key":
            self._forbid(place, error.value)
        elif place.is_key and holder is not None:
            for fix in error.fixes:  # a misspelt key, whose value no schema has seen
                if isinstance(fix.edit, RenameKey):
                    self._forbid(holder, fix.edit.key)
                    self._hide(holder[place.step])
        elif is_scalar(place.value) or error.rule in _HIDE_THEIR_INSIDES:
            if holder is None:
                self.unusable_files.add(place.file)
            else:
                self._forbid(holder, place.step, error.rule == BAD_FORMAT.name)
            if not is_scalar(place.value) or naming.tables_named(place.shape):
                self._hide(place)
        for outer in list(_outwards(place))[:3]:
            if not is_scalar(outer.value) and any(map(outer.keyword, _RELATIONS)):
                self._hide(outer)

    def _note_wrong_sum(self, at: Location, array: Value) -> None:
        """That error has no value to be known by, so a second wrong term would pass for it."""
        terms = sorted(map(as_json, terms_of(array.value, array.keyword(SUM).get("key"))))
        self._spots.append(BlindSpot(WRONG_SUM.name, at, seal_of(terms), "the sum is known to be wrong"))

    def _note_figures(self, error: Finding) -> None:
        """With no value to be known by, only its message tells that it has got worse."""
        if figures := re.findall(_FIGURE, error.message):
            self._spots.append(BlindSpot(error.rule, error.at, seal_of(figures), "a known error there may be worse"))

    def _forbid(self, holder: Value, step: Step, is_bad_format: bool = False) -> None:
        flaw = Flaw(holder, step, (holder.slot, step if isinstance(step, str) else None), is_bad_format)
        self._unusable[id(holder.value), step] = flaw
        self.by_kind.setdefault(flaw.kind, []).append(flaw)
        for field in naming.id_fields(holder.shape):
            if field.key == step and all(own.key.table != field.table for own in holder.own_ids):
                self.without_id.setdefault(field.table, []).append(holder)

    def _hide(self, hidden: Value | SourceFile) -> None:
        self._hidden[hidden if isinstance(hidden, SourceFile) else _place(hidden)] = hidden
        if isinstance(hidden, SourceFile) or not is_scalar(hidden.value):
            self._words.update(_words_in(hidden))

    def _ids_among(self, words: set[str]) -> list[str]:
        """With these in the hash, an entry that hidden data may refer to cannot go unseen."""
        index = self._index
        return [
            f"{table}[{word}]"
            for word in sorted(words)
            for table in index.settings
            if index.find(table, as_id(word, is_key=True)) or index.find(table, word) or word in index.outside[table]
        ]

    def _source_texts_for(self, hidden: SourceFile) -> Iterator[str]:
        """Those with placeholders that a file may have translations of, since the two must agree."""
        for table in self._dataset.sources.texts.values():
            if not table.lack and any(file.source is hidden for file in table.unread):
                from validator.engine.texts.entries import entries_of  # noqa: PLC0415  only a game with texts pays

                for key, entry in sorted(entries_of(table).items()):
                    text = entry.value.get(table.settings.source, "")
                    if may_have_text(hidden, key) and re.search("[%{]", text):
                        yield f"{key}={text}"

    def is_orphan(self, record: Value) -> bool:
        """Whether an error, and not a parent that the contract puts outside the data, keeps it from being finished."""
        return _place(record) in self._orphans

    @cached_property
    def _orphans(self) -> dict[Hashable, Value]:
        """By place, since two records may have one id."""
        known: dict[Hashable, bool] = {}
        return {
            _place(entry.record): entry.record
            for entry in unfinished_entries(self._dataset, self._index)
            if entry.record.unfinished is not Unfinished.ABSTRACT and not self._builds_on_outside(entry, known)
        }

    def _builds_on_outside(self, entry: Entry, known: dict[Hashable, bool]) -> bool:
        """`known` keeps every answer on the way, so that a long chain of parents is followed once."""
        chain: set[Hashable] = set()
        answer = False
        while (place := _place(entry.record)) not in chain and place not in known:
            chain.add(place)
            key, record = self._index.settings[entry.key.table].parent_key, entry.record
            if key is None or not isinstance(record.value, dict) or not can_be_id(name := record.value.get(key)):
                break
            parent = self._index.resolve(record[key])
            if parent is None or parent.key == entry.key:
                tables = entry.key.table, *naming.tables_named(record[key].shape)
                answer = any(self._index.is_outside(table, name) for table in tables)
                break
            entry = parent
        answer = known.get(place, answer)
        known |= dict.fromkeys(chain, answer)
        return answer


def unfinished_entries(dataset: Dataset, index: Index) -> list[Entry]:
    return [entry for key in dataset.unfinished for entry in index.definitions(key) if entry.record.unfinished]


def may_have_text(unread: SourceFile, key: str) -> bool:
    """Of a file of texts. One that is not even text may have any."""
    characters = unread.text.characters
    return not characters or "\0" in characters or key.rpartition(".")[2] in characters


def _place(value: Value) -> Hashable:
    return value.file, value.steps


def _located(value: Value) -> Location:
    """Under its own name, even if another entry wrote it."""
    return value.locate()._replace(subject=value.subject)


def _outwards(value: Value) -> Iterator[Value]:
    outer: Value | None = value
    while outer is not None:
        yield outer
        outer = outer.parent


def _words_in(hidden: Value | SourceFile) -> set[str]:
    text = hidden.text.characters if isinstance(hidden, SourceFile) else as_json(hidden.value)
    words = {word for match in re.findall(_WORD, text) for word in match if word}
    return words.union(re.findall(r"\w+", text))


def seal_of(value: Json) -> str:
    return digest(value, in_bulk=False).hex()[:HASH_DIGITS]


def seal_of_all(dataset: Dataset) -> str:
    files = (*dataset.sources.files, *dataset.sources.text_files)
    return seal_of([source.data if source.has_data else source.sha256 for source in files])
