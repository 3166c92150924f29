"""A table of texts: its files in every layer, and what the source language says."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from validator.engine.data.table import FoundIds
from validator.engine.formats.names import is_comment_key
from validator.engine.model.findings import Location
from validator.engine.model.layers import SHIPPED, Layer
from validator.engine.model.subjects import WHOLE_FILE, Subject
from validator.engine.model.wording import code, listed
from validator.engine.texts.contents import respelt
from validator.engine.texts.files import TextBundle, TextFile
from validator.engine.texts.formats.gettext import MSGID
from validator.engine.texts.formats.godot_csv import GodotCsvFormat
from validator.engine.texts.formats.language_csv import CONTEXT_MARK
from validator.engine.texts.languages import has_form_of_code, spelling
from validator.engine.texts.plurals import Plurals
from validator.engine.texts.settings import ASSET, CSV, JSON, PO, TextSettings


class TextTable:
    def __init__(self, settings: TextSettings, files: Iterable[TextFile]) -> None:
        """The files come in load order."""
        self.files = tuple(files)
        if any(isinstance(file.source.format, GodotCsvFormat) for file in self.files):
            syntaxes = ("godot" if name == "printf" else name for name in settings.placeholders)
            settings = settings._replace(placeholders=tuple(syntaxes))
        self.settings = settings
        bundles = [bundle for file in self.files for bundle in file.bundles(settings)]
        if settings.suffix == PO:
            bundles += list(self._msgids())
        self.spellings: dict[str, str] = {}  # if letter case does not count: the source's keys, by their lower case
        if settings.ignores_case and settings.suffix != ASSET:
            originals = [bundle for bundle in bundles if settings.is_source(bundle.language)]
            self.spellings = {key.casefold(): key for bundle in reversed(originals) for key in bundle.texts}
            bundles = list(map(self._spelt_as_in_source, bundles))
        self.other_columns = list(dict.fromkeys(bundle.language for bundle in bundles if self._is_no_language(bundle)))
        self.bundles = [bundle for bundle in bundles if bundle.language not in self.other_columns]
        self.originals = [bundle for bundle in self.bundles if settings.is_source(bundle.language)]
        self.unread = [file for file in self.files if not file.contents(settings.suffix).is_read]

    def _msgids(self) -> Iterator[TextBundle]:
        """They are the source texts, unless the source language has a file. Each counts where it first stands."""
        settings = self.settings
        with_source = {file.layer for file in self.files if settings.is_source(file.language or settings.source)}
        known: set[str] = set()
        for file in self.files:
            if with_source.isdisjoint((SHIPPED, file.layer)) and file.contents(PO).is_read:
                msgids = file.contents(PO).by_language[MSGID]
                texts = {key: text for key, text in msgids.texts.items() if settings.compared(key) not in known}
                known.update(map(settings.compared, texts))
                yield TextBundle(file, settings.source, msgids._replace(texts=texts))

    def _spelt_as_in_source(self, bundle: TextBundle) -> TextBundle:
        own_keys = {self.spellings.get(key.casefold(), key): key for key in bundle.texts}
        changes = {old: new for new, old in own_keys.items() if new not in bundle.texts}
        return TextBundle(bundle.file, bundle.language, respelt(bundle.contents, changes))

    def _is_no_language(self, bundle: TextBundle) -> bool:
        """Beside `en` and `de`, a column such as `Speaker` is more likely a note, whose words nobody should judge."""
        settings, language = self.settings, bundle.language
        if settings.suffix != CSV or language == bundle.file.language:
            return False
        uses_codes = has_form_of_code(settings.source, allows_capitals=True)
        is_named = settings.is_source(language) or settings.is_complete(language)
        return uses_codes and not is_named and not has_form_of_code(language, allows_capitals=True)

    def only(self, is_kept: Callable[[Layer], bool]) -> "TextTable":
        return TextTable(self.settings, (file for file in self.files if is_kept(file.layer)))

    def files_for(self, languages: Iterable[str], own: Iterable[TextFile] = ()) -> list[TextFile]:
        """The files that it takes to check these languages: `own`, theirs, and the source language's."""
        wanted = {spelling(language) for language in (*languages, self.settings.source)}
        needed = [*own, *(bundle.file for bundle in self.bundles if spelling(bundle.language) in wanted)]
        needed += self.unread_in(self.settings.source)
        needed += [file.shared for file in needed if file.shared]
        return [file for file in self.files if file in needed]

    def subject(self, key: str, language: str) -> Subject:
        """Such as `ui[shop.hello].de`."""
        table = Subject(WHOLE_FILE, "key", self.settings.name)
        return Subject(Subject(table, "name", key), "key", language)

    # Languages

    @cached_property
    def by_language(self) -> dict[str, list[TextBundle]]:
        """Under each one's first spelling. The source comes first, and a language whose files are unread has none."""
        unread = [language for file in self.unread for language in file.likely_languages(self.settings)]
        names: dict[str, str] = {}
        for language in (*(bundle.language for bundle in self.bundles), *unread):
            names.setdefault(spelling(language), language)
        in_order = sorted(names.values(), key=lambda name: (not self.settings.is_source(name), spelling(name)))
        found: dict[str, list[TextBundle]] = {name: [] for name in in_order if not self.settings.is_ignored(name)}
        for bundle in self.bundles:
            found[names[spelling(bundle.language)]].append(bundle)
        return found

    def spelling_of(self, language: str) -> str | None:
        """The name that `by_language` has for it, if any."""
        return next((name for name in self.by_language if spelling(name) == spelling(language)), None)

    def bundles_in(self, language: str) -> list[TextBundle]:
        return self.by_language.get(self.spelling_of(language) or "", [])

    def unread_in(self, language: str) -> list[TextFile]:
        """The files that may hide texts of a language."""
        found = [file for file, languages in self._unread_languages if not languages or spelling(language) in languages]
        may_be_anywhere = self.settings.suffix in (CSV, PO) and self.settings.is_source(language) and not self.originals
        return self.unread if may_be_anywhere and not found else found

    @cached_property
    def _unread_languages(self) -> list[tuple[TextFile, set[str]]]:
        return [(file, set(map(spelling, file.likely_languages(self.settings)))) for file in self.unread]

    @property
    def absence(self) -> str | None:
        """Why there is nothing to compare with, if that is no mistake inside a file."""
        settings = self.settings
        start = f"the texts {code(settings.name)} cannot be checked"
        if self.originals or self.unread_in(settings.source):
            return None
        if not self.files:
            return f"{start}: no file matches {code(settings.files)}, from the data folder"
        others = f"; there is only {listed([*map(code, self.by_language)])}" if self.by_language else ""
        return f"{start}: {code(settings.files)} has nothing in the source language, {code(settings.source)}{others}"

    @property
    def lack(self) -> str | None:
        """Why the source language may have more keys than are known."""
        if unread := [file.source.path for file in self.unread_in(self.settings.source)]:
            return f"{listed(unread, most=5)} could not be read, and may have keys of {code(self.settings.name)}"
        return self.absence

    # The source language

    @cached_property
    def source_stamp(self) -> object:
        """Equal while nothing changes that a translation is compared with."""
        files = [file for bundle in self.originals for file in (bundle.file, bundle.file.shared) if file]
        return (
            self.settings,
            self.lack,
            [(file.name, file.layer, file.source.path, file.source.sha256) for file in files],
        )

    @cached_property
    def definers(self) -> Mapping[str, TextBundle]:
        """By key, the first that has it. The game's code fits that text, whatever a mod puts in its place."""
        found: dict[str, TextBundle] = {}
        for bundle in self.originals:
            found |= {key: bundle for key in bundle.texts if key not in found}
        if self.settings.suffix == JSON:
            for remark in list(filter(is_comment_key, found)):
                del found[remark]
        return found

    def is_remark(self, key: str) -> bool:
        """JSON has no comments, so people write keys such as `_comment`."""
        return self.settings.suffix == JSON and is_comment_key(key)

    @cached_property
    def plurals(self) -> Plurals:
        return Plurals(self.definers)

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """The names that stand for several keys: for a text's plural forms, or for one text in several contexts."""
        groups = {stem: list(forms) for stem, forms in self.plurals.families.items()}
        if not self.settings.has_contexts:
            return groups
        for key in self.definers:
            if CONTEXT_MARK in key:
                name = key.partition(CONTEXT_MARK)[0]
                groups.setdefault(name, [name] if name in self.definers else []).append(key)
        return groups

    def keys_called(self, name: str) -> list[str]:
        """The source keys that the data means by a name."""
        return self.groups.get(name) or ([name] if name in self.definers else [])

    def name_of(self, key: str) -> str | None:
        """What the data calls the text that a key of any language belongs to."""
        stem = key if key in self.groups else self.plurals.stem_of(key)
        return stem.partition(CONTEXT_MARK)[0] if stem and self.settings.has_contexts else stem

    def keys_in(self, bundle: TextBundle, name: str) -> list[str]:
        """Those that the data means by a name, with any further plural forms that the bundle's language has."""
        if self.plurals.is_a_form(name) and name not in self.groups:
            return [name] if name in bundle.texts else []
        stems = dict.fromkeys(self.plurals.stem_of(key) or key for key in self.keys_called(name))
        return [key for stem in stems for key in self.plurals.keys_in(bundle.texts, stem)]

    @cached_property
    def found_ids(self) -> FoundIds:
        def locate(name: str) -> Location:
            key = self.keys_called(name)[0]
            return self.definers[key].locate_key(key)

        ids = dict.fromkeys(self.definers) | dict.fromkeys(self.groups)
        if self.settings.has_contexts:
            ids = {id: None for id in ids if CONTEXT_MARK not in id}
        first_file = self.originals[0].file.source.path if self.originals else None
        return FoundIds(ids=ids, locate=locate, lack=self.lack, file_for_new_ids=first_file)
