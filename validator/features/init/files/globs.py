"""Chooses the names and globs that give each file its schema."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from validator.engine.files.globs import GlobSet, is_glob, literal
from validator.engine.model.sequences import common_head

_DOMINANT_SHARE = 0.6  # of a folder's files; the others are then listed as exceptions to its glob
_FEWEST_AT_THE_TOP = 5  # a glob for the data folder itself claims every file that is ever added
_SHORTEST_AFFIX = 3
ANYWHERE = "**/"


def file_patterns(
    schemas: Mapping[str, str], given: Mapping[str, str], optional: frozenset[str], start: str = ""
) -> dict[str, str]:
    """From each file's schema to a stage's `files`, in their order.

    `given` are globs that are already settled. The files in `optional` may be absent, so they cannot be named plainly.
    Every glob begins with `start`.
    """
    taken = GlobSet(list(given))
    free = {name: schema for name, schema in schemas.items() if taken.first_match(name) is None}
    by_folder = dict(_folder_globs("", free, inherited=None))
    patterns = dict(given) | dict(_name_globs(_misfits(free, by_folder))) | by_folder
    patterns = {start + glob.removeprefix(start): schema for glob, schema in patterns.items()}
    exceptions: dict[str, str] = {}
    # An exception for an optional file is a glob too, and may catch a file that was right without it.
    while misfits := _misfits(schemas, exceptions | patterns).keys() - map(_as_name, exceptions):
        exceptions |= {pattern_for(name, name in optional): schemas[name] for name in misfits}
        exceptions = dict(sorted(exceptions.items(), key=lambda pair: _precedence(pair[0])))
    return _without_idle(exceptions | patterns, schemas)


def pattern_for(name: str, is_optional: bool) -> str:
    """A file that is named plainly is required."""
    return (ANYWHERE if is_optional else "") + literal(name)


def covering(names: list[str], others: list[str]) -> list[str]:
    """A few patterns that match all of `names`, and none of `others`."""
    folders = {folder for name in others for folder in folders_above(name)}
    base_names = set(map(posixpath.basename, others))
    uses = Counter(map(posixpath.basename, names))
    patterns = []
    for name in names:
        base = posixpath.basename(name)
        if uses[base] > 1 and base not in base_names:
            patterns.append(ANYWHERE + literal(base))
        elif folder := next((folder for folder in folders_above(name) if folder not in folders), None):
            patterns.append(f"{literal(folder)}/**")
        else:
            patterns.append(literal(name))
    return list(dict.fromkeys(patterns))


def folders_above(name: str) -> list[str]:
    """The outermost first."""
    parts = name.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts))]


def _without_idle(patterns: dict[str, str], names: Iterable[str]) -> dict[str, str]:
    """A glob whose files all go to earlier patterns would be listed as not checked."""
    globs = list(filter(is_glob, patterns))
    glob_set = GlobSet(globs)
    used = {glob_set.first_match(name) for name in names if name not in patterns or is_glob(name)}
    idle = {glob for at, glob in enumerate(globs) if at not in used}
    return {pattern: schema for pattern, schema in patterns.items() if pattern not in idle}


def _as_name(pattern: str) -> str:
    return re.sub(r"\[(.)\]", r"\1", pattern.removeprefix(ANYWHERE))


def _precedence(pattern: str) -> tuple[int, str]:
    """`**/a/b.json` must come before `**/b.json`."""
    return -pattern.count("/") if pattern.startswith(ANYWHERE) else 0, pattern


def _misfits(schemas: Mapping[str, str], patterns: Mapping[str, str]) -> dict[str, str]:
    """The files that these patterns do not give their schema."""
    globs = list(filter(is_glob, patterns))
    glob_set = GlobSet(globs)

    def schema_of(name: str) -> str | None:
        if name in patterns and not is_glob(name):
            return patterns[name]
        index = glob_set.first_match(name)
        return None if index is None else patterns[globs[index]]

    return {name: schema for name, schema in schemas.items() if schema_of(name) != schema}


def _folder_globs(folder: str, files: Mapping[str, str], inherited: str | None) -> Iterator[tuple[str, str]]:
    """The innermost first. `folder` ends in `/`, and `inherited` is what a glob further out gives its files."""
    direct: dict[str, str] = {}
    subfolders: dict[str, dict[str, str]] = {}
    for name, schema in files.items():
        inner, slash, _ = name.removeprefix(folder).partition("/")
        (subfolders.setdefault(f"{folder}{inner}/", {}) if slash else direct)[name] = schema
    whole = _dominant(folder, files) if subfolders else None
    homes = sum(whole in some.values() for some in (direct, *subfolders.values()))
    whole = whole if homes > 1 else None  # otherwise a glob further in says the same
    for subfolder, some in sorted(subfolders.items()):
        yield from _folder_globs(subfolder, some, whole or inherited)
    if (own := _dominant(folder, direct)) and own != (whole or inherited):
        yield f"{literal(folder)}*.json", own
    if whole and whole != inherited:
        yield f"{literal(folder)}**/*.json", whole


def _dominant(folder: str, files: Mapping[str, str]) -> str | None:
    for schema, uses in Counter(schema for name, schema in files.items() if name.endswith(".json")).most_common(1):
        is_enough = uses >= (2 if folder else _FEWEST_AT_THE_TOP)
        return schema if is_enough and uses >= _DOMINANT_SHARE * len(files) else None
    return None


def _name_globs(files: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Such as `*_items.json`, `Map*.json` and `levels/*/spawns.json`."""
    in_one_folder: dict[tuple[str, str], list[str]] = {}
    side_by_side: dict[tuple[str, str], list[str]] = {}
    for name, schema in sorted(files.items()):
        folder, base = posixpath.split(name)
        in_one_folder.setdefault((schema, folder), []).append(base)
        if folder:
            glob = posixpath.join(literal(posixpath.dirname(folder)), "*", literal(base))
            side_by_side.setdefault((schema, glob), []).append(name)
    yield from ((glob, schema) for (schema, glob), names in side_by_side.items() if len(names) > 1)
    for (schema, folder), bases in in_one_folder.items():
        if affixed := _affix_glob(bases):
            yield posixpath.join(literal(folder), affixed), schema


def _affix_glob(names: list[str]) -> str | None:
    endings = Counter(found[0] for name in names if (found := re.search(r"[_.-][^_.-]+\.json$", name)))
    if endings and max(endings.values()) > 1:
        return "*" + literal(endings.most_common(1)[0][0])
    start = re.match(r".*[_.-]|\D*", min(names)[: common_head(min(names), max(names))])
    if len(names) > 1 and start and len(start[0]) >= _SHORTEST_AFFIX and all(name.endswith(".json") for name in names):
        is_numbered = all(name.removeprefix(start[0])[:1].isdigit() for name in names)
        if is_numbered or not start[0][-1].isalpha():
            return literal(start[0]) + ("[0-9]*.json" if is_numbered else "*.json")
    return None
