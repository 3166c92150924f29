"""The pattern that names a table's files, and the language that it gives each of them."""

import posixpath
import re

from validator.engine.files import globs
from validator.engine.files.globs import problem_with_outside_files
from validator.engine.model.wording import code, listed
from validator.engine.texts.languages import CODE_IN_A_NAME
from validator.engine.texts.settings import ASSET, CSV, LANGUAGE, SUFFIXES, suffix_of

_SHARED_DATA = "*Shared*.asset"


def problem_with(pattern: str) -> str | None:
    if suffix_of(pattern) not in SUFFIXES:
        return f"{code(pattern)} must end in {listed([code(suffix) for suffix in SUFFIXES], 'or')}"
    if other := re.search(r"\{[^{}]*\}", pattern.replace(LANGUAGE, "")):
        return f"{code(pattern)} has {code(other[0])}, but only `{LANGUAGE}` may stand in braces"
    if LANGUAGE not in pattern and suffix_of(pattern) not in (CSV, ASSET):
        return f"{code(pattern)} must have `{LANGUAGE}` where the name of each language stands"
    return problem_with_outside_files(glob_of(pattern))


def glob_of(pattern: str) -> str:
    return re.sub(r"\*?(?:\{language\}\*?)+", "*", pattern)


def bare_glob(pattern: str) -> str | None:
    """Java's way is `ui_de.properties` for German, and `ui.properties` for the source language."""
    bare = re.sub(r"(?<=[^/])[_.-]\{language\}", "", pattern)
    return bare if LANGUAGE not in bare and bare != pattern and suffix_of(pattern) != ASSET else None


def shared_globs(pattern: str) -> list[str]:
    """Where Unity's shared data may be: beside the tables, or above the folders that the pattern leaves open."""
    if suffix_of(pattern) != ASSET:
        return []
    folders = [posixpath.dirname(glob_of(pattern))]
    while globs.is_glob(folders[-1]):
        folders.append(posixpath.dirname(folders[-1]))
    return [posixpath.join(folder, _SHARED_DATA) for folder in folders]


def all_globs(pattern: str) -> tuple[str, ...]:
    return tuple(filter(None, (glob_of(pattern), bare_glob(pattern), *shared_globs(pattern))))


def language_in(pattern: str, name: str) -> str | None:
    """With a wildcard beside it, the longest ending that looks like a language: `pt_BR` in `main_menu_pt_BR`."""
    first, *others = (globs.as_regex(part) for part in pattern.split(LANGUAGE))
    if not others:
        return None
    shortest_first = first.replace("[^/]*", "[^/]*?")
    for start, language in ((shortest_first, CODE_IN_A_NAME), (first, "[^/]+")):
        if found := re.fullmatch(f"{start}(?P<language>{language}){'(?P=language)'.join(others)}", name, re.S):
            return found["language"]
    return None
