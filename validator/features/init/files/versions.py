"""Finds the folders that each hold a whole set of data, such as two rule sets. None names the ids of another."""

import posixpath
from collections import Counter

from validator.engine.data.document import Document
from validator.engine.texts.languages import is_language
from validator.features.init.files.outline import Outline
from validator.features.init.words import is_plural

_FEWEST_IDS = 16  # any two levels may have a "start" and an "end"
_FEWEST_FILES = 2
_MOST_VERSIONS = 8  # each gets schemas of its own


def find_versions(documents: list[Document]) -> set[str]:
    """`Classic` is one if its `Units.json` and `Techs.json` mostly define the same ids as those in `Extended`."""
    namesakes: dict[tuple[str, str], dict[str, Document]] = {}
    for document in documents:
        folder, name = posixpath.split(document.name)
        outer, own = posixpath.split(folder)
        # An item and its recipe may each be `sword.json`, in `items` and `recipes`. Translations share their ids too.
        is_entry_of_folder = is_plural(own) and not is_plural(posixpath.splitext(name)[0])
        if folder and not is_entry_of_folder and not is_language(own):
            namesakes.setdefault((outer, name), {}).setdefault(folder, document)
    repeated: dict[str, list[int]] = {}
    for files in namesakes.values():
        if 1 < len(files) <= _MOST_VERSIONS:
            ids = {folder: Outline(document.data).ids for folder, document in files.items()}
            uses = Counter(id for some in ids.values() for id in some)
            for folder, own_ids in ids.items():
                shared = sum(uses[id] > 1 for id in own_ids)
                if shared and shared * 2 >= len(own_ids):
                    repeated.setdefault(folder, []).append(shared)
    return {folder for folder, each in repeated.items() if len(each) >= _FEWEST_FILES and sum(each) >= _FEWEST_IDS}
