"""A table of texts as a rule sees it: each entry maps a language to its text, wherever that is written."""

from collections.abc import Iterator

from validator.engine.data.document import Document
from validator.engine.data.value import Value
from validator.engine.model.errors import Interruption
from validator.engine.model.findings import Location
from validator.engine.model.subjects import Subject
from validator.engine.model.text import Span
from validator.engine.model.values import Step, Steps
from validator.engine.model.wording import code, listed
from validator.engine.schema.shape import Shapes
from validator.engine.texts.files import TextBundle
from validator.engine.texts.table import TextTable


class CannotCheck(Interruption):
    """A rule asked for something that a mistake hides. Its message is the reason."""


def entries_of(table: TextTable) -> dict[str, "TextEntry"]:
    """By the name that the data has for each. A mod's text replaces the game's."""
    first = table.originals[0].file
    document = Document(first.source, first.layer, data=None, slot=Shapes().slot([]), tables={})
    entries: dict[str, TextEntry] = {}
    for key in table.definers:
        name = table.name_of(key) or key
        if name not in entries:
            entries[name] = TextEntry(table, name, key, document)
    for language, bundles in table.by_language.items():
        holders = {key: bundle for bundle in bundles for key, text in bundle.texts.items() if text}
        for key, bundle in holders.items():
            if (its_name := table.name_of(key)) in entries:
                entries[its_name].add(language, bundle, key)
    return entries


class TextEntry(Value):
    """Looping gives every plural form. Looking a language up gives its longest."""

    __slots__ = ("_source_key", "_wordings", "table")

    def __init__(self, table: TextTable, name: str, source_key: str, document: Document) -> None:
        super().__init__({}, document, None, name)
        self.table = table
        self._source_key = source_key
        self._wordings: list[Wording] = []

    def add(self, language: str, bundle: TextBundle, key: str) -> None:
        for position, text in enumerate(bundle.wordings(key)):
            self._wordings.append(Wording(text, self, language, bundle, key, position))
            self.value[language] = max(self.value.get(language, ""), text, key=len)

    def __getitem__(self, step: Step) -> "Wording":
        language = self._spelling_of(str(step))
        longest = self.value[language]
        return next(one for one in self._wordings if one.step == language and one.value == longest)

    def __contains__(self, language: str) -> bool:
        return self._spelling_of(language) in self.value

    def get(self, key: str) -> Value | None:
        return self[key] if key in self else None  # noqa: SIM401  this is `get`

    def key(self, key: str) -> Value:
        wording = self[key]
        return Wording(key, self, key, wording.bundle, wording.text_key, wording.position, is_key=True)

    def items(self) -> Iterator[tuple[str, Value]]:
        return ((str(wording.step), wording) for wording in self._wordings)

    def members(self) -> Iterator[Value]:
        return iter(self._wordings)

    def _spelling_of(self, language: str) -> str:
        """That a text lacks a language says nothing if the language is misspelt, or its file is broken."""
        if language in self.value:
            return language
        if unread := self.table.unread_in(language):
            raise CannotCheck(f"{listed([file.source.path for file in unread], most=5)} could not be read")
        if (spelling := self.table.spelling_of(language)) is None:
            raise CannotCheck(f"it asks for {code(language)}, which is no language of {code(self.table.settings.name)}")
        return spelling

    @property
    def file(self) -> str:
        return self.locate().file

    @property
    def steps(self) -> Steps:
        return (self.step,)

    @property
    def subject(self) -> Subject:
        return Subject(Subject.called(self.table.settings.name), "name", self.step)

    def locate(self, part: Span | None = None) -> Location:
        return self.table.definers[self._source_key].locate_key(self._source_key, self.subject)


class Wording(Value):
    """One form of a text, in one language."""

    __slots__ = ("bundle", "entry", "position", "text_key")

    def __init__(
        self,
        text: str,
        entry: TextEntry,
        language: str,
        bundle: TextBundle,
        text_key: str,
        position: int,  # among the forms that the key has
        is_key: bool = False,
    ) -> None:
        super().__init__(text, entry.document, entry, language, is_key)
        self.entry = entry
        self.bundle = bundle
        self.text_key = text_key
        self.position = position

    @property
    def file(self) -> str:
        return self.bundle.file.name

    @property
    def steps(self) -> Steps:
        return (self.text_key, self.step, self.position)

    @property
    def subject(self) -> Subject:
        subject = self.entry.table.subject(self.text_key, self.bundle.language)
        return Subject(subject, "position", self.position) if self.position else subject

    @property
    def is_written(self) -> bool:
        """Its steps are not those of its file, so no fix can be made from them."""
        return False

    def locate(self, part: Span | None = None) -> Location:
        if self.is_key:
            return self.bundle.locate_key(self.text_key, self.subject)
        return self.bundle.locate(self.bundle.forms(self.text_key)[self.position], self.subject, part)
