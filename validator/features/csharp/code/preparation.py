"""Writes what the loader does before it reads the files: it takes the contract's settings, and applies parents."""

import re
from collections.abc import Iterable

from validator.engine.data.table_settings import PathTemplate, TableSettings
from validator.engine.files import globs
from validator.engine.model.values import Json, from_pointer
from validator.features.csharp.code.text import has_literal, indented, literal, literals
from validator.features.csharp.model import Each, GameModel, Lineage, Turn


def of_loader(game: GameModel) -> list[str]:
    lines = ["var loader = new DataLoader(textsByFileName);"]
    if game.dialect.duplicate_keys:
        lines.append("loader.Parser.AllowsDuplicateKeys = true;")
    if game.dialect.comments and not game.dialect.strict_comments:  # it doubles the time to load a file that has one
        lines.append("loader.Parser.HasCommentsAnywhere = true;")
    if game.dialect.optional_commas:
        lines.append("loader.Parser.HasOptionalCommas = true;")
    return [*lines, *_picking(game), *(line for table in game.tables.values() for line in _declaration(table.settings))]


def of_entries(lineages: list[Lineage]) -> list[str]:
    if not lineages:
        return []
    lines = ["var family = new DataFamily(loader);"]
    if any(lineage.is_combined for lineage in lineages):
        lines.insert(0, "if (combine == null) throw new ArgumentNullException(nameof(combine));")
    for lineage in lineages:
        records = f"loader.Files.Matching({literal(lineage.pattern)}){''.join(map(_call_for, lineage.turns))}"
        lines += _initialiser(f"family.Add({records}, new DataLineage", _properties_of(lineage))
    return [*lines, "family.Finish();"]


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


def _call_for(turn: Turn) -> str:
    if isinstance(turn, str):
        return f".Under({literal(turn)})"
    if isinstance(turn, Each):
        return ".Elements()" if turn is Each.ELEMENT else ".MapValues()"
    return f".{'WithoutTag' if turn.is_negated else 'WithTag'}({literals([turn.key, *turn.tags])})"


def _properties_of(lineage: Lineage) -> dict[str, str]:
    return {
        "Table": literal(lineage.table.name),
        "IdKey": _text(lineage.id_key),
        "DefaultId": "" if lineage.default_id is None else literal(str(lineage.default_id)),
        "ParentKey": _text(lineage.table.parent_key),
        "AbstractKey": _text(lineage.table.abstract_key),
        "OwnKeys": _array("string", lineage.own_keys),
        "AliasKeys": _array("string", lineage.alias_keys),
        "ParentTables": _array("string", lineage.parent_tables),
        "NoParents": _array("object", filter(has_literal, lineage.no_parents)),
        "MayLackParent": _flag(lineage.may_lack_parent),
        "Combine": "combine" if lineage.is_combined else "",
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
