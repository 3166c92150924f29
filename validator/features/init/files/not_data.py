"""Recognises the JSON files that are not the game's data."""

import posixpath
import re
from collections.abc import Iterator

from validator.engine.model.values import TYPE_NAMES, Json
from validator.engine.schema import drafts
from validator.features.init.words import look_like_ids, stem, words

_TOOLS_FILE = re.compile(
    r"(package|packages?-lock|composer|[tj]sconfig(\..+)?|biome|deno|renovate|omnisharp|launchSettings"
    r"|project\.assets|.+\.(deps|runtimeconfig|dgspec))\.jsonc?"
)
_TOOLS_FOLDERS = ("node_modules", "PackageCache", "site-packages")
_INDEX_WORDS = frozenset(("references", "refs", "backlinks", "usages", "cache"))
SCHEMA_REASON = "a JSON Schema"


def tools_folder_of(name: str) -> str | None:
    """The folder of other people's packages that a file is in. Such files need not be opened."""
    folders = name.split("/")[:-1]
    return next(("/".join(folders[: at + 1]) for at, folder in enumerate(folders) if folder in _TOOLS_FOLDERS), None)


def why_is_schema(name: str, data: Json) -> str | None:
    if not isinstance(data, dict):
        return None
    names_a_draft = "json-schema.org" in str(data.get("$schema", ""))
    keywords = [key for key in data if key in drafts.ALL_CONSTRAINTS or key in drafts.ANNOTATIONS]
    describes = any(isinstance(data.get(key), dict) for key in ("properties", "items", "patternProperties", "$defs"))
    has_json_type = data.get("type") in (TYPE_NAMES[dict], TYPE_NAMES[list])
    is_called_one = not {"schema", "schemas"}.isdisjoint(words(name))
    # Some data names a draft as its `$schema` by mistake, so the other keys must be a schema's too.
    is_mostly_keywords = len(keywords) * 2 > len(data)
    if names_a_draft:
        return SCHEMA_REASON if describes or has_json_type or len(keywords) == len(data) else None
    if is_called_one:
        return SCHEMA_REASON if is_mostly_keywords and (describes or has_json_type) else None
    return SCHEMA_REASON if describes and has_json_type and len(keywords) == len(data) else None


def why_is_tools_file(name: str, data: Json) -> str | None:
    return "a build tool's settings" if _TOOLS_FILE.fullmatch(posixpath.basename(name)) else None


def why_is_exported(name: str, data: Json) -> str | None:
    """No one types these, and their tool changes their keys as it likes."""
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


def why_is_editors_index(name: str, data: Json) -> str | None:
    """It is called one, and holds nothing but ids under ids."""
    is_called_one = bool(words(stem(name))) and set(words(stem(name))) <= _INDEX_WORDS
    if is_called_one and isinstance(data, dict) and all(map(_is_id, _leaves(data))):
        return "an editor's index of what refers to what"
    return None


def why_is_not_data(name: str, data: Json) -> str | None:
    guesses = why_is_schema, why_is_tools_file, why_is_exported, why_is_editors_index
    return next(filter(None, (guess(name, data) for guess in guesses)), None)


def _is_id(value: Json) -> bool:
    return isinstance(value, str) and look_like_ids([value.replace(" ", "_")])


def _leaves(value: Json) -> Iterator[Json]:
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _leaves(member)
    else:
        yield value
