"""Where `init` looks for translations, and what finding them means for the files of the data."""

import contextlib
import os
from collections.abc import Iterable, Iterator

from validator.engine.contract.contract import Contract
from validator.engine.files.folder import DiskFolder, never
from validator.engine.files.globs import GlobSet, literal, matches, without_way_out
from validator.engine.texts.patterns import glob_of, language_in
from validator.engine.texts.settings import JSON
from validator.features.init.files.globs import OTHER_FILE
from validator.features.init.files.not_data import is_in_package
from validator.features.init.files.reading import COMMENTS, DUPLICATE_KEYS, TRAILING_COMMAS, LenientParser, ParsedFile
from validator.features.init.translations.finding import Translations, find_translations
from validator.features.init.translations.patterns import TEXT_WORDS
from validator.features.init.words import NamePool


def translations_around(
    data: DiskFolder,
    paths: list[str],
    exclusions: list[str],
    updated: Contract | None,
    parser: LenientParser,
    is_strict: bool,
) -> list[Translations]:
    """`paths` are from the data folder, and those of the rest of the project begin with `../`.

    If the data folder has texts, those elsewhere are likely another mod's.
    """
    excluded = GlobSet(exclusions)

    def may_take(path: str) -> bool:
        kind = updated.files.of(path) if updated and not path.startswith("../") else None
        is_data = kind is not None and not kind.schema.address.path.endswith(OTHER_FILE)
        return not is_data and excluded.first_match(path) is None and not is_in_package(path)

    def find(some: Iterable[str]) -> list[Translations]:
        names = NamePool(updated.tables if updated else ())
        return find_translations(data, sorted(some), paths, may_take, names, parser.parse_text_file, not is_strict)

    inside = [path for path in paths if not path.startswith("../")]
    found = find(inside)
    beside = set(_in_folders_for_texts(data))
    had_some = updated is not None and any(not glob.startswith("../") for glob in updated.text_files)
    if not found and not had_some:
        return find({*beside, *(path for path in paths if path.startswith("../"))})
    return find([*inside, *beside]) if beside else found


def _in_folders_for_texts(data: DiskFolder) -> Iterator[str]:
    """Such as `lang` beside the data, which may be outside the folder that `init` is run in."""
    with contextlib.suppress(PermissionError):
        for name in os.listdir(os.path.join(data.root, "..")):
            folder = data.beside(f"../{name}") if name.lower() in TEXT_WORDS else None
            if folder and not os.path.samefile(folder.root, data.root):
                yield from (f"../{name}/{file}" for file in folder.names(never))


def is_a_translation(name: str, is_in_mod: bool, translations: list[Translations]) -> bool:
    """A mod has its texts at the same place as the game, but for any `../`."""
    for settings in (found.table.settings for found in translations):
        pattern = without_way_out(settings.files) if is_in_mod else settings.files
        if (language := language_in(pattern, name)) and not settings.is_ignored(language):
            return True
    return False


def texts_that_show_the_dialect(translations: list[Translations], parser: LenientParser) -> dict[str, ParsedFile]:
    """The game's makers wrote the source language. If that is plain JSON, a translator's stray comma is a mistake."""
    files = {}
    for table in (found.table for found in translations):
        originals = [bundle.file for bundle in table.originals]
        is_lenient = any({COMMENTS, TRAILING_COMMAS}.intersection(parser.needs_of(file.source)) for file in originals)
        telling = table.files if is_lenient else originals
        for file in telling:
            needs = [one for one in parser.needs_of(file.source) if one != DUPLICATE_KEYS]  # never fatal in texts
            files[file.name] = ParsedFile(file.source, needs)
    return files


def globs_of_texts(translations: list[Translations], data_names: list[str], has_mods: bool) -> list[str]:
    """For `ignore`, so that no pattern for the data takes a translation, or one in a new language."""
    patterns = []
    for table in (found.table for found in translations if found.table.settings.suffix == JSON):
        if table.settings.files.startswith("../") and not has_mods:
            continue
        glob = glob_of(without_way_out(table.settings.files))
        if any(matches(glob, name) for name in data_names):
            patterns += [literal(file.name) for file in table.files if not file.name.startswith("../")]
        else:
            patterns.append(glob)
    return patterns
