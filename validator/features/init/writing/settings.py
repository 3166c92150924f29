"""Writes `contract.toml`, line by line: tomlkit takes a second to build a table of 2,000 keys, and 18 for 8,000."""

import os
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import groupby

from validator.engine.formats.json.dialect import Dialect
from validator.engine.model.values import Json
from validator.engine.model.wording import as_json, printable
from validator.engine.texts.settings import TextSettings
from validator.features.init.files.inventory import Inventory
from validator.features.init.links.tables import LearntTable
from validator.features.init.writing.schemas import wrapped

Settings = dict[str, Json]

_WIDTH = 110
_ALWAYS_SHOWN = ("comments", "trailing_commas")
KNOWN_COMMENT = "# The data names these, and no entry has them. Remove any that is a mistake, and check will report it."


def settings_of(table: LearntTable) -> Settings:
    settings: Settings = {
        "path": table.path and table.path.path,
        "id": table.path.id if table.path and table.path.id != "{name}" else None,
        "inherit": table.parent_key,
        "abstract": table.abstract_key,
    }
    return {key: value for key, value in settings.items() if value}


def settings_of_texts(texts: TextSettings) -> Settings:
    settings: Settings = {
        "files": texts.files,
        "source": texts.source,
        "placeholders": list(texts.placeholders),
        "markup": texts.markup,
        "encoding": texts.encoding,
        "separator": texts.separator,
        "ignore": list(texts.ignored),
        "open": texts.is_open,
    }
    return {key: value for key, value in settings.items() if value}


def contract_text(
    inventory: Inventory,
    local_tables: list[str],
    mods: Settings | None,
    tables: Mapping[str, Settings],
    files: Mapping[str, str],
) -> str:
    head = [assignment("name", os.path.basename(os.getcwd()) or "My game")]
    if local_tables:
        head.append(assignment("local-tables", local_tables))
    if inventory.ignored:
        head += ["ignore = [", *_ignored(inventory.ignored), "]"]
    sections = [head, list(_dialect(inventory.dialect_reasons))]
    if mods:
        sections.append(section(["mods"], mods))
    sections += [section(["tables", name], table) for name, table in sorted(tables.items()) if table]
    for texts in (found.table.settings for found in inventory.translations):
        sections.append(section(["texts", texts.name], settings_of_texts(texts)))
    if files:
        lines = [assignment(pattern, schema) for pattern, schema in files.items()]
        sections += [["[[stages]]", 'name = "data"'], ["[stages.files]", *lines]]
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def section(path: list[str], settings: Settings) -> list[str]:
    lines = [f"[{toml_key(*path)}]"]
    for key, value in settings.items():
        lines += [KNOWN_COMMENT, assignment(key, value)] if key == "known" else [assignment(key, value)]
    return lines


def assignment(key: str, value: Json) -> str:
    line = f"{toml_key(key)} = {toml_text(value)}"
    if len(line) <= _WIDTH or not isinstance(value, list):
        return line
    return "\n".join([f"{toml_key(key)} = [", *list_rows(value), "]"])


def toml_key(*parts: str) -> str:
    return ".".join(part if re.fullmatch(r"[A-Za-z0-9_-]+", part) else toml_text(part) for part in parts)


def toml_text(value: Json) -> str:
    """But for a table, and for a character that cannot be seen, a setting is written as in JSON."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml_key(key)} = {toml_text(member)}" for key, member in value.items()) + "}"
    return "".join(char if char.isprintable() else _escaped(char) for char in as_json(value))


def list_rows(elements: Iterable[Json]) -> list[str]:
    return [f"  {row}," for row in wrapped(list(map(toml_text, elements)), _WIDTH - len("  "))]


def _escaped(char: str) -> str:
    """TOML has no surrogate pairs."""
    return printable(char) if ord(char) <= 0xFFFF else f"\\U{ord(char):08x}"


def _ignored(patterns: Mapping[str, str]) -> Iterator[str]:
    for reason, globs in groupby(patterns, patterns.__getitem__):
        yield f"  # {reason}"
        yield from list_rows(globs)


def _dialect(accepted: Container[str]) -> Iterator[str]:
    yield "# What the game's own reader accepts."
    yield "[json]"
    for name in Dialect._fields:
        if name in accepted or name in _ALWAYS_SHOWN:
            yield assignment(name.replace("_", "-"), name in accepted)
    yield "strict-integers = false  # true if it throws on 50.0 in an integer field"
