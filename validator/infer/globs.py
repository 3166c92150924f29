"""Chooses the names and globs that give each file its schema."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from validator.contract.globs import literal


def file_patterns(schemas: dict[str, str]) -> Iterator[tuple[str, str]]:
    """From each file's schema to a stage's `files`: a glob where most of a folder has one shape."""
    by_folder: dict[str, list[str]] = {}
    for name in sorted(schemas):
        by_folder.setdefault(name.partition("/")[0] + "/**" if "/" in name else "", []).append(name)
    # A tree of one shape gets one glob. Any other gets one for each folder.
    for tree, names in list(by_folder.items()):
        if len({schemas[name] for name in names}) > 1 or len({posixpath.dirname(name) for name in names}) == 1:
            for name in by_folder.pop(tree):
                by_folder.setdefault(posixpath.dirname(name), []).append(name)
    globs = []
    for folder, names in by_folder.items():
        usual = Counter(schemas[name] for name in names if name.endswith(".json")).most_common(1)
        schema, uses = usual[0] if usual else ("", 0)
        has_glob = uses >= (2 if folder else 5) and uses > 0.7 * len(names)
        if has_glob:
            top = literal(folder.removesuffix("/**"))
            globs.append((posixpath.join(top, "**/*.json" if folder.endswith("/**") else "*.json"), schema))
        for name in names:
            if not (has_glob and schemas[name] == schema and name.endswith(".json")):
                yield literal(name), schemas[name]
    yield from globs
