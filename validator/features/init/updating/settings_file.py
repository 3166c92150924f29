"""Changes `contract.toml` with tomlkit, and leaves the rest, with its comments, order and line ends, as it was."""

import re
import tomllib
from contextlib import suppress
from itertools import count

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Item, Table

from validator.engine.formats.decoding import encode_like
from validator.engine.model.errors import ToolError
from validator.engine.model.values import Json
from validator.features.init.writing.settings import Settings, assignment, list_rows, section, toml_text

# tomlkit moves `[[stages]]` that stand apart together, so it gets them as plain tables with a number in their names.
_STAGE_HEADER = re.compile(r"^([ \t]*)(?:\[\[stages\]\]|\[stages(?=\.))", re.M)
_NUMBERED_HEADER = re.compile(r"\[stages-\d+(\])?")


def edited_settings(path: str, raw: bytes, wanted: Settings) -> bytes:
    """The file, changed so that it says `wanted`."""
    text = raw.decode("utf-8-sig")
    if tomllib.loads(text) == wanted:
        return raw
    with suppress(TOMLKitError, tomllib.TOMLDecodeError, UnicodeError):
        edited = _edited(text if text.endswith("\n") else f"{text}\n", wanted)
        if tomllib.loads(edited) == wanted:
            return encode_like(raw, re.sub(r"\r?\n", "\r\n", edited) if "\r\n" in text else edited)
    raise ToolError(f"{path} cannot be changed as it is laid out; give each of its tables and stages a header")


def _edited(text: str, wanted: Settings) -> str:
    numbers, number = count(), 0

    def numbered(header: re.Match[str]) -> str:
        nonlocal number
        if is_new := header[0].endswith("]]"):
            number = next(numbers)
        return f"{header[1]}[stages-{number}{']' if is_new else ''}"

    document = tomlkit.parse(_STAGE_HEADER.sub(numbered, text))
    stages = {f"stages-{at}": stage for at, stage in enumerate(wanted.get("stages", ()))}
    lines = _change(document, [], {key: value for key, value in wanted.items() if key != "stages"} | stages)
    text = document.as_string() + "".join(f"{line}\n" for line in lines)
    return _NUMBERED_HEADER.sub(lambda header: "[[stages]]" if header[1] else "[stages", text)


def _change(table: Json, path: list[str], wanted: Settings) -> list[str]:
    """Returns the lines of the new tables, which go at the end of the file."""
    lines: list[str] = []
    previous: Item | None = table if isinstance(table, Table) and not table.is_super_table() else None
    has_a_key_a_line = previous is not None or not path
    present = table.unwrap()
    comments: dict[str, str] = {}  # by value, so that a line whose key changes keeps its comment
    for key in present.keys() - wanted.keys():
        if has_a_key_a_line and isinstance(present[key], str):
            trivia = table.item(key).trivia
            comments[present[key]] = trivia.comment_ws + trivia.comment
        del table[key]
    for key, value in wanted.items():
        if key not in present and isinstance(value, dict):
            lines += _new_table([*path, key], value)
        elif key not in present and previous is not None:
            line = assignment(key, value) + comments.pop(str(value), "")
            previous.trivia.trail += f"{line}\n"  # tomlkit would put it below the next comment
        elif key not in present:
            table[key] = tomlkit.value(toml_text(value))
        elif present[key] != value and isinstance(value, dict):
            lines += _change(table[key], [*path, key], value)
        elif present[key] != value and isinstance(value, list):
            _change_list(table, key, value)
        elif present[key] != value:
            table[key] = value
        if key in present and has_a_key_a_line and not isinstance(value, dict):
            previous = table.item(key)
    return lines


def _new_table(path: list[str], table: Settings) -> list[str]:
    own = {key: value for key, value in table.items() if not isinstance(value, dict)}
    lines = ["", *section(path, own)] if own else []
    return lines + [line for key in table if key not in own for line in _new_table([*path, key], table[key])]


def _change_list(table: Json, key: str, wanted: list[Json]) -> None:
    """New elements go first, above the comments that explain the others."""
    present, kept = table[key].unwrap(), set(wanted)
    for element in [element for element in present if element not in kept]:
        table[key].remove(element)
    if new := wanted[: len(wanted) - len(table[key])]:
        written = table[key].as_string()
        if opening := re.match(r"\[[ \t]*(?:#.*|\r)?\n", written):
            written = opening[0] + "".join(f"{row}\n" for row in list_rows(new)) + written[opening.end() :]
        else:
            written = f"[{', '.join(map(toml_text, new))}{', ' if table[key] else ''}{written[1:]}"
        table[key] = tomlkit.value(written)
