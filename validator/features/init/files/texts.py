"""Where `init` looks for translations, and what finding them means for the files of the data."""

import contextlib
import os
from collections.abc import Iterator

from validator.engine.contract.contract import Contract
from validator.engine.files.folder import DiskFolder, Folder, never
from validator.engine.files.globs import GlobSet, without_way_out
from validator.engine.texts.patterns import language_in
from validator.engine.texts.settings import JSON
from validator.features.init.files.not_data import tools_folder_of
from validator.features.init.files.reading import parse_leniently
from validator.features.init.translations.finding import TEXT_WORDS, Translations, find_translations
from validator.features.init.words import NamePool

_LENIENCIES = {"comments", "trailing_commas"}


def translations_around(
    data: Folder, assets: list[str], exclusions: list[str], updated: Contract | None
) -> list[Translations]:
    """An update looks only in the data folder, since people may have taken others out of the contract on purpose."""
    excluded = GlobSet(exclusions)
    paths = set(data.names(never))
    if updated is None:
        paths.update(path for path in assets if path.startswith("../"))
        paths.update(_in_folders_for_texts(DiskFolder(data.path("") or ".")))

    def may_take(path: str) -> bool:
        is_data = updated is not None and updated.files.of(path) is not None
        return not is_data and excluded.first_match(path) is None and not tools_folder_of(path)

    return find_translations(data, sorted(paths), may_take, NamePool(updated.tables if updated else ()))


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


def extensions_in(translations: list[Translations], data: Folder) -> Iterator[tuple[str, str]]:
    """Each file, with an extension of JSON that it shows the game to accept.

    The game's makers wrote the source language. If that is plain JSON, a translator's stray comma is a mistake.
    """
    for table in (found.table for found in translations if found.table.settings.suffix == JSON):
        needs = {file.name: set(parse_leniently(data, file.name)[1]) & _LENIENCIES for file in table.files}
        if any(needs[bundle.file.name] for bundle in table.originals):
            yield from ((name, extension) for name, some in needs.items() for extension in sorted(some))
