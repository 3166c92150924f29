"""Finds the key, such as `type`, that says which table a record is in, whatever file it stands in."""

import posixpath
from collections import Counter
from collections.abc import Mapping

from validator.engine.data.document import Document
from validator.engine.model.values import Id, Json
from validator.engine.model.wording import code, count
from validator.features.init.files.outline import own_id
from validator.features.init.shapes.tags import kinds_among, split_by
from validator.features.init.words import is_tag_key

_TAGGED_SHARE = 0.9  # of a file's records, leaving room for a comment or a default
_SHARE_OF_FILES = 0.5  # a key that fewer files have is one table's own business
_SHARE_WITH_IDS = 0.25  # recipes and maps often have none, but without any there is no table to choose
_KINDS_PER_TAG = 0.5  # below this, most tags are only sorts of one thing, as `sword` and `axe` are


def _top_records(data: Json) -> list[dict[str, Json]]:
    return [record for record in (data if isinstance(data, list) else [data]) if type(record) is dict]


def has_tag(data: Json, key: str) -> bool:
    records = _top_records(data)
    tagged = sum(type(record.get(key)) in (str, int) for record in records)
    return bool(records) and tagged >= _TAGGED_SHARE * len(records)


def likeliest_tag_key(documents: list[Document]) -> str | None:
    keys = Counter(key for document in documents for key in _tag_keys(document.data))
    return next((key for key, files in keys.most_common(1) if files >= _SHARE_OF_FILES * len(documents)), None)


def why_tag_spans_files(key: str, documents: list[Document]) -> str | None:
    """`documents` all have the key. It chooses the table if files and folders do not already tell the kinds apart,
    as when `misc.json` has records of the type "tool" and of the type "monster"."""
    records = []
    paths: dict[Id, set[str]] = {}  # by tag: the files that list its records, or the folders of one-record files
    for document in documents:
        path = document.name if isinstance(document.data, list) else posixpath.dirname(document.name)
        for record in _top_records(document.data):
            if type(record.get(key)) in (str, int):
                records.append(record)
                paths.setdefault(record[key], set()).add(path)
    if len(documents) < 2 or sum(own_id(record) is not None for record in records) < _SHARE_WITH_IDS * len(records):
        return None
    kinds = kinds_among(split_by(records, key), key)
    if len(kinds) < 2 or not _paths_mislead(kinds, paths, is_mostly_kinds=len(kinds) >= _KINDS_PER_TAG * len(paths)):
        return None
    return f"{count(len(documents), 'file')} have {code(key)}, whose {len(paths):,} values go with different keys"


def _paths_mislead(kinds: list[list[Id]], paths: Mapping[Id, set[str]], is_mostly_kinds: bool) -> bool:
    paths_of_kinds = [set().union(*(paths[tag] for tag in kind)) for kind in kinds]
    kinds_in_paths = Counter(path for some in paths_of_kinds for path in some)
    is_mixed = max(kinds_in_paths.values()) > 1
    is_spread = any(len(some) > 1 for some in paths.values())
    is_one_heap = len(kinds_in_paths) == 1
    return (is_mixed and (is_spread or is_one_heap)) or (is_spread and is_mostly_kinds)


def _tag_keys(data: Json) -> list[str]:
    keys = dict.fromkeys(key for record in _top_records(data) for key in record)
    return [key for key in keys if is_tag_key(key) and has_tag(data, key)]
