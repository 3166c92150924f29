"""Chooses the names and globs that give each file its schema."""

import posixpath
import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping

from validator.engine.files.globs import GlobSet, is_glob, literal

_DOMINANT_SHARE = 0.75  # of the files that a glob matches; the others are then listed as exceptions to it
_FEWEST_AT_THE_TOP = 5  # a glob for the data folder itself claims every file that is ever added
ANYWHERE = "**/"
OTHER_FILE = "other.schema.json"  # for the files that nothing was learnt about; it allows anything


def file_patterns(schemas: Mapping[str, str], given: Mapping[str, str], optional: Container[str]) -> dict[str, str]:
    """From each file's schema to a stage's `files`, in their order.

    `given` are globs that are already settled. The files in `optional` may be absent, so they cannot be named plainly.
    """
    taken = GlobSet(list(given))
    globs = dict(given) | _globs({name: schema for name, schema in schemas.items() if taken.first_match(name) is None})
    by_pattern = {pattern_for(name, name in optional): schema for name, schema in schemas.items()}

    def lines(patterns: set[str]) -> dict[str, str]:
        """`**/a/b.json` must come before `**/b.json`."""
        return {one: by_pattern[one] for one in sorted(patterns, key=lambda one: (-one.count("/"), one))}

    # `**/items.json` goes after the globs if it can, so that it does not take a new `recipes/items.json`.
    first: set[str] = set()
    last = _misfits(schemas, globs, optional)
    while misfits := _misfits(schemas, lines(first) | globs | lines(last), optional) - first:
        first, last = first | misfits, last - misfits
    return lines(first) | globs | lines(last)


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


def _misfits(schemas: Mapping[str, str], patterns: Mapping[str, str], optional: Container[str]) -> set[str]:
    """A pattern for each file that these do not give its schema."""
    order = sorted(patterns, key=is_glob)  # a file's name wins over a glob
    glob_set = GlobSet(order)
    matches = {name: glob_set.first_match(name) for name in schemas}
    wrong = [name for name, at in matches.items() if at is None or patterns[order[at]] != schemas[name]]
    return {pattern_for(name, name in optional) for name in wrong}


def _globs(schemas: Mapping[str, str]) -> dict[str, str]:
    """Takes the glob that is right for the most files, and then each further one that puts two more files right."""
    matched: dict[str, list[str]] = {}
    preference: dict[str, int] = {}
    for name in sorted(schemas):
        for at, glob in enumerate(_globs_like(name)):
            matched.setdefault(glob, []).append(name)
            preference[glob] = max(at, preference.get(glob, 0))
    useful: dict[str, str] = {}
    worth: dict[str, int] = {}
    for glob, names in matched.items():
        [(schema, right)] = Counter(schemas[name] for name in names).most_common(1)
        fewest = _FEWEST_AT_THE_TOP if glob.removeprefix(ANYWHERE).startswith("*.") else 2
        if right >= max(fewest, _DOMINANT_SHARE * len(names)):
            useful[glob], worth[glob] = schema, right - (len(names) - right)
    chosen: list[str] = []
    routes: dict[str, str] = {}  # each file's glob
    for glob in sorted(useful, key=lambda glob: (-worth[glob], preference[glob], glob)):
        names = matched[glob]
        right_before = sum(name in routes and useful[routes[name]] == schemas[name] for name in names)
        if sum(schemas[name] == useful[glob] for name in names) >= right_before + 2:
            chosen.insert(0, glob)
            routes |= dict.fromkeys(names, glob)
    in_use = set(routes.values())
    return {glob: useful[glob] for glob in chosen if glob in in_use}


def _globs_like(name: str) -> Iterator[str]:
    """Those that match a file, and may be meant for its like. Of two that match the same files, the first is better."""
    folder, file = posixpath.split(name)
    bare, suffix = posixpath.splitext(file)
    inside = f"{literal(folder)}/" if folder else ""
    if folder:
        yield f"{inside}*{suffix}"
    if numbered := re.match(r"(\D+)\d", bare):
        yield f"{inside}{literal(numbered[1])}[0-9]*{suffix}"
    if parts := re.fullmatch(r"([^_.-]+[_.-])(?:.*[_.-])?[^_.-]+", bare):
        yield f"{inside}{literal(parts[1])}*{suffix}"
    if parts := re.fullmatch(r".+([_.-][^_.-]+)", bare):
        yield f"{inside}*{literal(parts[1])}{suffix}"
    if folder:
        yield posixpath.join(literal(posixpath.dirname(folder)), "*", literal(file))
    else:
        yield f"*{suffix}"
    for outer in reversed(folders_above(name)):
        yield f"{literal(outer)}/**/*{suffix}"
    if folder:
        yield f"{ANYWHERE}{literal(posixpath.basename(folder))}/*{suffix}"
    yield ANYWHERE + literal(file)
    yield f"{ANYWHERE}*{suffix}"
