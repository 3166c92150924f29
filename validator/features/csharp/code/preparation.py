"""Writes what the loader does before it reads the files: it takes the contract's settings."""

import re
from collections.abc import Iterable

from validator.engine.data.table_settings import PathTemplate, TableSettings
from validator.engine.files import globs
from validator.engine.model.values import Json, from_pointer
from validator.features.csharp.code.text import has_literal, indented, literal, literals
from validator.features.csharp.model import Ancestry, GameModel


def of_loader(game: GameModel) -> list[str]:
    lines = ["var loader = new DataLoader(textsByFileName);"]
    dialect = game.dialect
    if (dialect.comments or dialect.json5) and not dialect.strict_comments:  # it doubles the time for a file with one
        lines.append("loader.Parser.HasCommentsAnywhere = true;")
    lines += _picking(game)
    tables = {name: table.settings for name, table in game.tables.items()}
    tables |= {name: ancestry.table for name, ancestry in game.ancestries.items()}  # even one that is left out
    for table in tables.values():
        lines += _declaration(table)
    for name, ancestry in game.ancestries.items():
        lines += _initialiser(f"loader.Declare({literal(name)}, new DataAncestry", _properties_of(ancestry))
    return lines


def _picking(game: GameModel) -> list[str]:
    wanted = [file.pattern for file in game.files if file.is_glob]
    if not wanted:
        return []
    lines = []
    if game.manifest:
        steps = [game.manifest.file, *from_pointer(game.manifest.files)]
        lines.append(f"loader.Files.UseManifest({literals(steps)});")
    named = [file.pattern for file in game.files if not file.is_glob]
    skipped = [*game.not_data, *(name for name in named if any(globs.matches(glob, name) for glob in wanted))]
    lines += [f"loader.Files.Skip({literal(pattern)});" for pattern in skipped]
    return lines + [f"loader.Files.Pick({literal(glob)});" for glob in wanted]


def _declaration(table: TableSettings) -> list[str]:
    properties = {
        "Namespace": _text(table.namespace),
        "IgnoresCase": _flag(table.ignores_case),
        "IsLocal": _flag(table.is_local),
        **(_path_properties(table.path) if table.path else {}),
    }
    opening = f"loader.Declare(new DataIndex({literal(table.name)})"
    return _initialiser(opening, properties) if any(properties.values()) else []


def _path_properties(template: PathTemplate) -> dict[str, str]:
    """The groups go by their numbers, since .NET has other rules for their names."""
    regex = re.sub(r"\(\?P<[^>]+>", "(", template.pattern.pattern)
    numbers = {part: f"${{{number}}}" for part, number in template.pattern.groupindex.items()}
    whole = literal(rf"(?s)\A{regex}\z")
    id = template.id.replace("$", "$$").format_map(numbers)
    return {"Path": f"new Regex({whole})", "PathId": literal(id)}


def _properties_of(ancestry: Ancestry) -> dict[str, str]:
    return {
        "ParentKey": _text(ancestry.table.parent_key),
        "AbstractKey": _text(ancestry.table.abstract_key),
        "ParentTables": _array("string", ancestry.parent_tables),
        "NoParents": _array("object", filter(has_literal, ancestry.no_parents)),
        "MayHaveOutsideParents": _flag(ancestry.may_have_outside_parents),
        "MayKeepAbstract": _flag(ancestry.may_keep_abstract),
    }


def _initialiser(opening: str, properties: dict[str, str]) -> list[str]:
    """The end of a call. An empty expression leaves its property unset."""
    return [opening, "{", *indented(f"{name} = {value}," for name, value in properties.items() if value), "});"]


def _text(text: str | None) -> str:
    return "" if text is None else literal(text)


def _flag(is_set: bool) -> str:
    return "true" if is_set else ""


def _array(type: str, values: Iterable[Json]) -> str:
    elements = literals(values)
    return f"new {type}[] {{ {elements} }}" if elements else ""
