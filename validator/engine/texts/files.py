"""A file of texts, and its bundles: one for each language in it."""

import re
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from validator.engine.formats.format import Fault, FileFormat
from validator.engine.formats.json.parser import JsonFormat
from validator.engine.formats.source import SourceFile
from validator.engine.model.findings import Location
from validator.engine.model.layers import Layer
from validator.engine.model.subjects import WHOLE_FILE, Subject
from validator.engine.model.text import Span
from validator.engine.model.values import Steps
from validator.engine.texts import contents
from validator.engine.texts.contents import BundleContents, FileContents, TextForm
from validator.engine.texts.formats import unity_tables
from validator.engine.texts.formats.gettext import MSGID, MSGSTR, PoFormat, in_catalog
from validator.engine.texts.formats.lang import LANG_FORMAT
from validator.engine.texts.formats.language_csv import CsvFormat, languages_in
from validator.engine.texts.languages import has_form_of_code
from validator.engine.texts.settings import ASSET, CSV, JSON, PO, PROPERTIES, TextSettings

T = TypeVar("T")
_kept: WeakKeyDictionary[SourceFile, dict[Hashable, tuple[object, Any]]] = WeakKeyDictionary()


def remembered(source: SourceFile, topic: Hashable, inputs: object, work_out: Callable[[], T]) -> T:
    """Keeps a result for as long as the file is kept, so that an editor redoes only the file that changed.

    `inputs` stands for all else that the result depends on. Neither may refer to the file, or it would never go.
    """
    results = _kept.setdefault(source, {})
    if topic not in results or results[topic][0] != inputs:
        results[topic] = inputs, work_out()
    result: T = results[topic][1]
    return result


_LINE = re.compile(r"[^\r\n]*")


def format_for(settings: TextSettings) -> FileFormat:
    """Two formats need a library that takes 15 ms to import, which a game with other files should not pay."""
    suffix = settings.suffix
    if suffix == PROPERTIES:
        from validator.engine.texts.formats.properties import PropertiesFormat  # noqa: PLC0415

        return PropertiesFormat(encoding=settings.encoding, separator=settings.separator)
    if suffix == ASSET:
        from validator.engine.formats.unity_asset import ASSET_FORMAT  # noqa: PLC0415

        return ASSET_FORMAT
    if suffix == JSON:  # a duplicate key is reported, but must not hide the file's other mistakes
        return JsonFormat(settings.dialect._replace(duplicate_keys=True))
    if suffix == CSV:
        return CsvFormat(settings.source, settings.encoding)
    return PoFormat(settings.encoding) if suffix == PO else LANG_FORMAT._replace(encoding=settings.encoding)


class TextFile(NamedTuple):
    name: str  # from the data folder, or from its mod's
    layer: Layer
    source: SourceFile
    language: str | None = None  # as its name gives it
    shared: "TextFile | None" = None  # of a Unity table: the file that has its keys
    is_shared_data: bool = False

    def contents(self, suffix: str) -> FileContents:
        source, shared = self.source, self.shared.source if self.shared else None
        if not source.has_data or any(fault.rule == "unreadable-file" for fault in source.faults):
            return FileContents({}, is_read=False)
        return remembered(
            source, "contents", (suffix, self.language, shared and shared.sha256), lambda: self._read(suffix, shared)
        )

    def _read(self, suffix: str, shared: SourceFile | None) -> FileContents:
        if self.is_shared_data:
            return unity_tables.in_shared_data(self.source)
        if suffix == ASSET:
            return unity_tables.in_table(self.source, shared, is_named_as_one=has_form_of_code(self.language or ""))
        if suffix == PO:
            return in_catalog(self.source)
        return contents.in_columns(self.source) if suffix == CSV else contents.in_object(self.source)

    def faults(self, suffix: str) -> list[Fault]:
        return [*self.source.faults, *self.source.tolerated, *self.contents(suffix).faults]

    def bundles(self, settings: TextSettings) -> list["TextBundle"]:
        found = self.contents(settings.suffix).by_language
        if settings.suffix == PO and found:
            is_source = settings.is_source(self.language or settings.source)
            found = {None: contents.filled_from(found[MSGSTR], found[MSGID]) if is_source else found[MSGSTR]}
        named = [(self._language(inside, len(found), settings), texts) for inside, texts in found.items()]
        return [TextBundle(self, language, texts) for language, texts in named if not settings.is_ignored(language)]

    def likely_languages(self, settings: TextSettings) -> list[str]:
        """Of a file that could not be read. It is empty if they could be any."""
        text = self.source.text.characters
        inside = languages_in(text, settings.source) if settings.suffix == CSV else []
        if settings.suffix == ASSET:
            inside = re.findall(r"m_Code: *([\w-]+)", text)[:1]
        languages = [self._language(language, len(inside), settings) for language in inside]
        return languages or ([self.language] if self.language else [])

    def _language(self, inside: str | None, languages_inside: int, settings: TextSettings) -> str:
        """The file's own word counts, unless that is no language, or the contract knows the file by its name."""
        if inside is None or self.language is None or languages_inside > 1:
            return inside or self.language or settings.source
        is_known_by_name = settings.is_source(self.language) or settings.is_complete(self.language)
        return self.language if is_known_by_name or not has_form_of_code(inside) else inside

    def locate(self, span: Span | None, steps: Steps = (), subject: Subject = WHOLE_FILE) -> Location:
        """Of something that has several lines, only the first is marked."""
        if span and (line := _LINE.match(self.source.text.characters, span.start, span.end)):
            span = Span(*line.span())
        return self.source.locate_span(span, steps, subject, self.layer)._replace(file=self.name)


class KeyPlace(NamedTuple):
    """Where the key of a text is written."""

    file: TextFile
    steps: Steps
    is_key: bool  # in that file's data; Unity writes it as a value

    @property
    def span(self) -> Span:
        return self.file.source.layout.span(self.steps, self.is_key)


class TextBundle:
    """The texts that one file has in one language."""

    def __init__(self, file: TextFile, language: str, contents: BundleContents) -> None:
        self.file = file
        self.language = language
        self.contents = contents
        self.texts = contents.texts

    def wordings(self, key: str) -> list[str]:
        """Those that are not empty."""
        if key in self.contents.forms:
            return [form.text for form in self.contents.forms[key]]
        return [self.texts[key]] if self.texts.get(key) else []

    def forms(self, key: str) -> list[TextForm]:
        """The same, each with its place."""
        if key in self.contents.forms:
            return self.contents.forms[key]
        return [TextForm(text=text, steps=self.contents.steps_to(key)) for text in self.wordings(key)]

    def key_place(self, key: str) -> KeyPlace:
        if self.file.shared is None:
            return KeyPlace(self.file, self.contents.steps_to(key), is_key=True)
        if key in self.contents.key_steps:
            return KeyPlace(self.file.shared, self.contents.key_steps[key], is_key=False)
        return KeyPlace(self.file, (*self.contents.steps[key][:-1], "m_Id"), is_key=False)

    def locate_key(self, key: str, subject: Subject = WHOLE_FILE) -> Location:
        place = self.key_place(key)
        return place.file.locate(place.span, place.steps, subject)

    def locate(self, form: TextForm, subject: Subject = WHOLE_FILE, part: Span | None = None) -> Location:
        source = self.file.source
        span = source.layout.span(form.steps)
        return self.file.locate(source.text.narrowed(span, form.text, part) if part else span, form.steps, subject)

    def locate_text(self, key: str, subject: Subject = WHOLE_FILE) -> Location:
        """Its first form; or its key, if it is empty."""
        forms = self.forms(key)
        return self.locate(forms[0], subject) if forms else self.locate_key(key, subject)
