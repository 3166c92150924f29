"""Recognises the JSON files that are not the game's data."""

import posixpath
import re
from collections.abc import Container

from validator.engine.model.values import TYPE_NAMES, Json
from validator.engine.schema import drafts
from validator.features.init.words import words

_TOOLS_FILE = re.compile(
    r"(package|packages?-lock|composer|[tj]sconfig(\..+)?|biome|deno|renovate|omnisharp|launchSettings"
    r"|project\.assets|.+\.(deps|runtimeconfig|dgspec))\.jsonc?"
)
_TOOLS_FOLDERS = ("node_modules", "PackageCache", "site-packages")
_FEWEST_INDEX_FILES = 3
SCHEMA_REASON = "a JSON Schema"


def is_in_package(name: str) -> bool:
    """Whether a file is in a folder of other people's packages. Such files need not be opened."""
    return any(folder in _TOOLS_FOLDERS for folder in name.split("/")[:-1])


def why_is_schema(name: str, data: Json) -> str | None:
    """Such as `{"type": "object", "properties": {...}}`."""
    if not isinstance(data, dict):
        return None
    names_a_draft = "json-schema.org" in str(data.get("$schema", ""))
    keywords = [key for key in data if key in drafts.ALL_CONSTRAINTS or key in drafts.ANNOTATIONS]
    describes = any(isinstance(data.get(key), dict) for key in ("properties", "items", "patternProperties", "$defs"))
    has_json_type = data.get("type") in (TYPE_NAMES[dict], TYPE_NAMES[list])
    is_called_one = not {"schema", "schemas"}.isdisjoint(words(name))
    is_mostly_keywords = len(keywords) * 2 > len(data)
    if names_a_draft:  # some data does so by mistake, so the other keys must be a schema's too
        return SCHEMA_REASON if describes or has_json_type or len(keywords) == len(data) else None
    if is_called_one:
        return SCHEMA_REASON if is_mostly_keywords and (describes or has_json_type) else None
    return SCHEMA_REASON if describes and has_json_type and len(keywords) == len(data) else None


def why_is_tools_file(name: str) -> str | None:
    """Such as `package.json`."""
    return "a build tool's settings" if _TOOLS_FILE.fullmatch(posixpath.basename(name)) else None


def why_is_exported(data: Json) -> str | None:
    """Such as a Tiled map. No one types these, and their tool changes their keys as it likes."""
    if not isinstance(data, dict):
        return None
    meta = data.get("meta")
    if "frames" in data and isinstance(meta, dict) and not meta.keys().isdisjoint(("app", "image")):
        return "a sprite sheet, written by an art tool"
    if "tiledversion" in data or "__header__" in data:
        return "a map, written by a level editor"
    if {"skeleton", "bones"} <= data.keys() and isinstance(data["skeleton"], dict):
        return "a skeleton, written by an animation tool"
    return None


def why_are_an_index(contents: list[Json], names_of_kinds: Container[str]) -> str | None:
    """For files of one name in several folders, such as `{"axe": {"shops": ["smithy"]}}` beside each kind's own file.

    They only list, for each entry, what refers to it. They go stale, and their keys would pass for the entries' ids.
    """
    if len(contents) < _FEWEST_INDEX_FILES or not all(type(data) is dict for data in contents):
        return None
    entries = [entry for data in contents for entry in data.values()]
    if not all(type(entry) is dict and all(type(ids) is list for ids in entry.values()) for entry in entries):
        return None
    kinds = {kind.lower() for entry in entries for kind in entry}
    known = sum(kind in names_of_kinds for kind in kinds)
    return "an editor's index of what refers to what" if known > 1 and known * 2 > len(kinds) else None


def why_is_not_data(name: str, data: Json) -> str | None:
    """Such as `items.schema.json`, `package.json` or a sprite sheet."""
    return why_is_schema(name, data) or why_is_tools_file(name) or why_is_exported(data)
