"""Tells what folders are that stand side by side and have files of the same names: versions, or a series."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from validator.engine.data.document import Document
from validator.engine.texts.languages import is_language
from validator.features.init.files.kinship import Cluster
from validator.features.init.files.outline import Outline
from validator.features.init.words import is_plural

_FEWEST_IN_SERIES = 3
_ALIKE_IN_SERIES = 0.5
_SAME_IN_VERSIONS = 0.5  # of a file's ids that another version of it has too
_FEWEST_IDS_IN_VERSION = 16  # any two levels may have a "start" and an "end"
_FEWEST_FILES_IN_VERSION = 2
_MOST_VERSIONS = 8  # each gets schemas of its own


def why_are_versions(repeated: list[int]) -> str | None:
    """For one folder. `repeated` has, for each file that mostly repeats a namesake's ids, how many those are."""
    if len(repeated) >= _FEWEST_FILES_IN_VERSION and sum(repeated) >= _FEWEST_IDS_IN_VERSION:
        return "several of its files define the same ids as those of a folder beside it"
    return None


def why_are_a_series(outlines: list[Outline]) -> str | None:
    """For files of one name, such as each level's spawns."""
    first, *others = outlines
    alike = sum(first.likeness(other) >= _ALIKE_IN_SERIES for other in others)
    if len(outlines) >= _FEWEST_IN_SERIES and alike * 2 >= len(others):
        return f"{len(outlines):,} folders side by side each have such a file"
    return None


def find_versions(documents: list[Document]) -> set[str]:
    """The folders that each hold a whole set of data, such as two rule sets. Nothing in one names an id in another."""
    repeated: dict[str, list[int]] = {}
    for files in _namesakes(documents):
        # Translations of a file have the same ids too, but no references of their own.
        if len(files) <= _MOST_VERSIONS and not all(is_language(posixpath.basename(_folder(file))) for file in files):
            ids = {file: Outline(file.data).ids for file in files}
            homes = Counter(id for some in ids.values() for id in some)
            for file, own in ids.items():
                if (shared := sum(homes[id] > 1 for id in own)) >= max(_SAME_IN_VERSIONS * len(own), 1):
                    repeated.setdefault(_folder(file), []).append(shared)
    return {folder for folder, totals in repeated.items() if why_are_versions(totals)}


def find_series(documents: list[Document]) -> Iterator[Cluster]:
    for files in _namesakes(documents):
        outlines = sorted((Outline(file.data) for file in files), key=lambda outline: -len(outline.ids))
        if reason := why_are_a_series(outlines):
            for other in outlines[1:]:
                outlines[0].add(other)
            yield Cluster(files, outlines[0], is_folder=False, reason=reason, is_series=True)


def _namesakes(documents: list[Document]) -> Iterator[list[Document]]:
    by_name: dict[tuple[str, str], list[Document]] = {}
    for document in filter(_folder, documents):
        by_name.setdefault((posixpath.dirname(_folder(document)), posixpath.basename(document.name)), []).append(
            document
        )
    sizes = Counter(map(_folder, documents))
    for files in by_name.values():
        folders = set(map(_folder, files))
        # An item, its recipe and its icon may each be `sword.json`, in folders that are named after what they hold.
        kinds = sum(is_plural(posixpath.basename(folder)) and sizes[folder] > 1 for folder in folders)
        if len(folders) == len(files) > 1 and kinds * 2 <= len(folders):
            yield files


def _folder(document: Document) -> str:
    return posixpath.dirname(document.name)
