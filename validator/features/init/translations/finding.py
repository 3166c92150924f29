"""Reads the files that are named like translations, and keeps the sets that turn out to be some."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from validator.engine.files.folder import Folder
from validator.engine.files.globs import GlobSet, without_way_out
from validator.engine.formats.decoding import is_unicode
from validator.engine.formats.json.dialect import Dialect
from validator.engine.formats.source import SourceFile
from validator.engine.loading.reader import Parser
from validator.engine.model.values import Json
from validator.engine.model.wording import count
from validator.engine.texts import patterns
from validator.engine.texts.files import TextFile
from validator.engine.texts.formats.language_csv import CSV_FORMAT, languages_in
from validator.engine.texts.languages import has_form_of_code, is_language, likeliest_source
from validator.engine.texts.reading import read_table
from validator.engine.texts.settings import ASSET, CSV, JSON, LANGUAGE, PROPERTIES, TextSettings
from validator.engine.texts.table import TextTable
from validator.features.init.translations.engines import engine_of
from validator.features.init.translations.patterns import (
    TEXT_WORDS,
    Candidate,
    candidates_among,
    named_like_texts,
    widened,
)
from validator.features.init.words import NamePool, words

_LONGEST_HEADER = 4096  # bytes; a project may hold huge CSVs of other things, which need not be parsed
_MOST_SLIPS_SHARE = 0.05  # so few keys with a space are mistakes in a file of Java's
_LENIENT = Dialect(comments=True, trailing_commas=True)


class Translations(NamedTuple):
    table: TextTable
    reasons: list[str]


def find_translations(
    data: Folder,
    paths: Iterable[str],
    project: Sequence[str],
    may_take: Callable[[str], bool],
    names: NamePool,
    parser: Parser,
    is_open: bool,
) -> list[Translations]:
    """Among `paths`, from the data folder. A set is left alone if `may_take` refuses one of its files."""

    def columns_of(path: str) -> list[str]:
        content = data.read(path)
        head = content[:_LONGEST_HEADER] if isinstance(content, bytes) else content
        return languages_in(SourceFile(path, path, CSV_FORMAT, head).text.characters)

    read = [_read(candidate, data, parser) for candidate in candidates_among(filter(may_take, paths), columns_of)]
    sound = [one for one in read if why_are_texts(one.table) and all(may_take(file.name) for file in one.table.files)]
    joined = list(_joined(sound, data, parser))
    found = []
    for table, left_out in joined:
        from validator.features.init.translations.syntaxes import with_syntaxes  # noqa: PLC0415  10 ms, and many games have no texts

        settings, reasons = with_syntaxes(table, engine_of(table.settings, data, project))
        name = names.take(*_names_for(settings.files, is_alone=len(joined) == 1))
        named = TextTable(settings._replace(name=name, is_open=is_open), table.files)
        found.append(Translations(named, reasons=list(filter(None, [why_are_texts(table), *reasons, *left_out]))))
    return found


def passed_over(paths: Iterable[str], found: list[Translations]) -> list[str]:
    """The files that are named like texts, and that no table has."""
    globs = [glob for one in found for glob in one.table.settings.globs]
    taken = GlobSet([*globs, *map(without_way_out, globs)])
    return [path for path in named_like_texts(paths) if taken.first_match(path) is None]


def why_are_texts(table: TextTable) -> str | None:
    """As `en.json` and `de.json` are if they hold only texts, and `lang/en.json` even alone."""
    if table.settings.suffix == CSV and table.unread:
        return "its header names languages"  # leaving it out would hide that the game cannot read it
    if table.absence or not (table.definers or table.lack):
        return None
    if table.settings.suffix in (CSV, ASSET):
        return "its files say what language they have" if table.bundles else None
    judged = table.bundles if table.lack else table.originals  # a broken source is a finding, and no reason to go
    if table.settings.separator and not any(text for bundle in judged for text in bundle.texts.values()):
        return None  # the keys are the source texts, and no file has them all
    if table.settings.suffix == JSON and not all(_has_only_texts(bundle.file.source.data) for bundle in judged):
        return None
    if len(table.by_language) > 1:
        return f"it has texts in {count(len(table.by_language), 'language')}"
    path_words = re.split("[^a-z0-9]", table.settings.files.replace(LANGUAGE, "").lower())
    return None if TEXT_WORDS.isdisjoint(path_words) else "its path is named for texts"


def why_is_no_translation(file: TextFile, table: TextTable) -> str | None:
    """Of a file that the pattern matches. Some games have languages that no standard knows, such as `lol_us`."""
    language, contents = file.language or "", file.contents(table.settings.suffix)
    if file.is_shared_data or table.settings.is_source(language):
        return None
    if is_language(language):
        return None
    if not contents.is_read or table.lack:
        return None if "_" in language and has_form_of_code(language) else "it is not named after a language"
    keys = [key for bundle in contents.by_language.values() for key in bundle.texts]
    return None if sum(key in table.definers for key in keys) * 2 > len(keys) else "it does not have the source's keys"


def _read(candidate: Candidate, data: Folder, parser: Parser) -> Translations:
    globs = patterns.all_globs(candidate.files)
    settings = TextSettings(name="", files=candidate.files, source=candidate.source, globs=globs, dialect=_LENIENT)
    table = read_table(settings, data, (), parser)
    if settings.suffix == PROPERTIES:
        settings = _with_format_of_properties(settings, [file.source.raw or b"" for file in table.files])
        table = read_table(settings, data, (), parser)
    others = {f.language: why for f in table.files if f.language and (why := why_is_no_translation(f, table))}
    ignored = tuple(dict.fromkeys([*others, *table.other_columns]))
    kept = TextTable(settings._replace(ignored=ignored), [file for file in table.files if file.language not in ignored])
    return Translations(kept, [f"{name} is left out, because {why}" for name, why in others.items()])


def _with_format_of_properties(settings: TextSettings, contents: list[bytes]) -> TextSettings:
    """Java falls back to ISO-8859-1. It would end the key of `Gold mine = Goldmine` at the first space."""
    lines = [line.strip() for raw in contents for line in raw.splitlines()]
    pairs = [line for line in lines if line and not line.startswith(b"#")]
    keys = [line.partition(b" =")[0].rstrip() for line in pairs if b" = " in line + b" "]
    with_spaces = [key for key in keys if b" " in key.replace(b"\\ ", b"") and b"=" not in key]
    if len(with_spaces) > max(len(pairs) - len(keys), _MOST_SLIPS_SHARE * len(keys)):
        return settings._replace(separator=" = ")
    if all(raw.isascii() or is_unicode(raw) for raw in contents):
        return settings
    return settings._replace(encoding="ISO-8859-1")


def _joined(found: list[Translations], data: Folder, parser: Parser) -> Iterator[Translations]:
    """The files of one folder are one table, unless they share a key or the folder has other files too."""
    by_folder: dict[str, list[Translations]] = {}
    for one in found:
        by_folder.setdefault(widened(one.table.settings.files) or one.table.settings.files, []).append(one)
    for pattern, some in by_folder.items():
        if len(some) > 1:
            sources = [one.table.settings.source for one in some]
            whole = _read(Candidate(pattern, likeliest_source(sources) or sources[0]), data, parser)
            names = {file.name for one in some for file in one.table.files}
            if {file.name for file in whole.table.files} == names and _has_each_key_once(whole.table):
                yield whole
                continue
        yield from some


def _has_each_key_once(table: TextTable) -> bool:
    keys = [key for bundle in table.originals for key in bundle.texts if key in table.definers]
    return len(keys) == len(table.definers)


def _has_only_texts(value: Json) -> bool:
    if isinstance(value, dict):
        return all(map(_has_only_texts, value.values()))
    return isinstance(value, str) or (isinstance(value, list) and all(isinstance(form, str) for form in value))


def _names_for(pattern: str, is_alone: bool) -> list[str]:
    """From the nearest parts of its path that say what the texts are about."""
    parts = posixpath.splitext(pattern)[0].replace(LANGUAGE, "").split("/")
    telling = ["_".join(words(part)) for part in reversed(parts) if words(part) and part.lower() not in TEXT_WORDS]
    longer = [f"{'_'.join(reversed(telling[: at + 1]))}_texts" for at in range(len(telling))]
    return ["texts", *longer] if is_alone or not longer else longer
