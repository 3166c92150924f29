"""Sorts files into sets that differ only in their language, and gives each set its `files` pattern."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from validator.engine.files.globs import literal
from validator.engine.texts.languages import is_language, likeliest_source, spelling
from validator.engine.texts.settings import ASSET, CSV, JSON, LANGUAGE, PO, PROPERTIES, SUFFIXES, suffix_of
from validator.features.init.words import stem

TEXT_WORDS = frozenset(
    "lang langs language languages locale locales localization localisation i18n l10n translation translations "  # noqa: SIM905
    "strings texts".split()
)
_OTHER_PEOPLES_FOLDERS = frozenset(("addons", "plugins", "packages", "thirdparty", "third_party", "vendor"))
_UNNAMED_SOURCE = "default"  # for Java's `ui.properties`, which does not say what language it is in


class Candidate(NamedTuple):
    """Files that are named or headed like translations."""

    files: str  # the pattern, from the data folder
    source: str


def candidates_among(paths: Iterable[str], columns_of: Callable[[str], list[str]]) -> list[Candidate]:
    """`paths` are from the data folder. `columns_of` gives the headers of a CSV, after its first."""
    wanted = [path for path in paths if suffix_of(path) in SUFFIXES and not _is_other_peoples(path)]
    found = list(_by_name([path for path in wanted if suffix_of(path) != CSV]))
    for path in (path for path in wanted if suffix_of(path) == CSV):
        columns = columns_of(path)
        if are_languages(columns, stem(path)):
            found.append(Candidate(files=literal(path), source=likeliest_source(columns) or columns[0]))
    return sorted(found)


def named_like_texts(paths: Iterable[str]) -> Iterator[str]:
    """Those that are in a folder for texts, or that differ from another only in their language."""
    sets: dict[tuple[str, str], list[str]] = {}
    for path in paths:
        if suffix_of(path) not in SUFFIXES or _is_other_peoples(path):
            continue
        parts, is_among_texts = _around_language(path), not TEXT_WORDS.isdisjoint(path.lower().split("/"))
        if suffix_of(path) == JSON and not path.startswith("../") and not (parts and is_among_texts):
            continue  # it is likelier data
        if suffix_of(path) == PO or (is_among_texts and suffix_of(path) != ASSET):
            yield path
        elif parts:
            before, _, after = parts
            sets.setdefault((before, after), []).append(path)
    yield from (path for some in sets.values() if len(some) > 1 for path in some)


def are_languages(columns: list[str], file_stem: str) -> bool:
    """`id`, `it` and `no` are codes of languages too, so a few such headers prove nothing."""
    languages = [column for column in columns if is_language(column)]
    return len(languages) * 2 > len(columns) and bool(likeliest_source(languages) or is_language(file_stem))


def widened(pattern: str) -> str | None:
    """A pattern for all the files of its kind in the same folder, if the file's own name does not tell the language."""
    folder, name = posixpath.split(pattern)
    return None if LANGUAGE in name else posixpath.join(folder, f"*{suffix_of(name)}")


def _is_other_peoples(path: str) -> bool:
    return path.startswith("../") and not _OTHER_PEOPLES_FOLDERS.isdisjoint(path.lower().split("/"))


def _by_name(paths: list[str]) -> Iterator[Candidate]:
    languages: dict[str, list[str]] = {}
    for path in paths:
        if parts := _around_language(path):
            before, language, after = parts
            languages.setdefault(literal(before) + LANGUAGE + literal(after), []).append(language)
    present = set(map(literal, paths))
    for pattern, some in languages.items():
        source = likeliest_source(some)
        if source is None and suffix_of(pattern) == PROPERTIES and pattern.replace(f"_{LANGUAGE}", "") in present:
            source = _UNNAMED_SOURCE
        if suffix_of(pattern) == PO and (source is None or spelling(source) == "en_gb"):
            source = "en"  # the `msgid`s, of which a British file has only the few that it respells
        if source and (suffix_of(pattern) != ASSET or f"_{LANGUAGE}{ASSET}" in pattern):
            yield Candidate(files=pattern, source=source)


def _around_language(path: str) -> tuple[str, str, str] | None:
    """The language is the file's name, or the end of that name, or the name of a folder."""
    folder, name = posixpath.split(path)
    bare, suffix = posixpath.splitext(name)
    start = len(path) - len(name)
    for cut in (0, *(mark.end() for mark in re.finditer(r"[_.-]", bare))):
        if is_language(bare[cut:]):
            return path[: start + cut], bare[cut:], suffix
    for found in reversed(list(re.finditer(r"[^/]+", folder))):
        if is_language(found[0]):
            return path[: found.start()], found[0], path[found.end() :]
    return None
