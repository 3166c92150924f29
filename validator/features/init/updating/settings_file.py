"""Adds to `contract.toml`, and leaves every line that is there, with its comments, as it was."""

import re
import tomllib
from typing import NamedTuple

from validator.engine.formats.decoding import encode_like
from validator.engine.model.errors import ToolError
from validator.engine.model.values import Json
from validator.features.init.writing.schemas import wrapped
from validator.features.init.writing.settings import Settings, assignment, file_lines, section, toml_key, toml_text

Path = tuple[str | int, ...]
_WIDTH = 108


class _Statement(NamedTuple):
    """A header, or a key with its value."""

    path: Path  # with the position of a stage, as in ("stages", 0, "name")
    table: Path  # of the header that it stands under
    start: int  # its first line
    end: int

    @property
    def is_header(self) -> bool:
        return self.path == self.table


class SettingsFile:
    def __init__(self, path: str, raw: bytes) -> None:
        self._path = path
        self._raw = raw
        text = raw.decode("utf-8-sig")
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
        self._is_changed = False

    @property
    def content(self) -> bytes:
        text = "".join(line + self._newline for line in self._lines)
        return encode_like(self._raw, text) if self._is_changed else self._raw

    def add(self, table: list[str], settings: Settings) -> None:
        """A list gains these elements. Any other setting is written only if it is absent."""
        for key, value in settings.items():
            statements = self._statements()
            own = next((found for found in statements if found.path == (*table, key)), None)
            if own and isinstance(value, list):
                self._extend(own, value)
            elif own is None:
                self._assign(tuple(table), key, value, statements)

    def add_files(self, stage: int, files: dict[str, str]) -> None:
        """After the stage's other files, unless those are in braces."""
        path: Path = ("stages", stage, "files")
        statements = [found for found in self._statements() if found.path[: len(path)] == path]
        if not statements:
            raise self._cannot("files to a stage", file_lines(files))
        last = statements[-1]
        if last.path == path and not last.is_header:
            pairs = ", ".join(file_lines(files))
            self._substitute(last, r"\s*\}(?=\s*(#.*)?$)", f", {pairs} }}")
        else:
            self._insert(last.end, [line if last.table == path else f"files.{line}" for line in file_lines(files)])

    def remove_file(self, stage: int, pattern: str) -> None:
        for found in self._statements():
            if found.path == ("stages", stage, "files", pattern):
                self._replace(found.start, found.end, [])
                return

    def add_stage(self, name: str, needs: list[str], files: dict[str, str]) -> None:
        lines = ["", "[[stages]]", assignment("name", name), assignment("needs", needs), "", "[stages.files]"]
        self._insert(len(self._lines), [*lines, *file_lines(files)])

    def _assign(self, table: Path, key: str, value: Json, statements: list[_Statement]) -> None:
        inside = [found for found in statements if found.path[: len(table)] == table and len(found.table) <= len(table)]
        if inside:
            lead = "".join(f"{toml_key(str(step))}." for step in table[len(inside[-1].table) :])
            self._insert(inside[-1].end, (lead + assignment(key, value)).split("\n"))
        else:
            stages = next((found.start for found in statements if found.table[:1] == ("stages",)), len(self._lines))
            while stages and self._lines[stages - 1].lstrip().startswith("#"):
                stages -= 1  # a comment belongs to what follows it
            self._insert(stages, "\n".join([*section(list(map(str, table)), {key: value}), ""]).split("\n"))

    def _extend(self, statement: _Statement, values: list[Json]) -> None:
        """At the list's start, where no comma or comment is in the way."""
        elements = list(map(toml_text, values))
        first = self._lines[statement.start]
        if re.search(r"=\s*\[\s*(#.*)?$", first):
            self._insert(statement.start + 1, [f"  {row}," for row in wrapped(elements, _WIDTH)])
        else:
            line = re.sub(r"=\s*\[", lambda found: f"{found[0]}{', '.join(elements)}, ", first, count=1)
            self._replace(statement.start, statement.start + 1, [line])

    def _substitute(self, statement: _Statement, pattern: str, text: str) -> None:
        line = re.sub(pattern, lambda _: text, self._lines[statement.end - 1], count=1)
        self._replace(statement.end - 1, statement.end, [line])

    def _insert(self, at: int, lines: list[str]) -> None:
        self._replace(at, at, lines)

    def _replace(self, start: int, end: int, lines: list[str]) -> None:
        changed = [*self._lines[:start], *lines, *self._lines[end:]]
        if _parsed(changed) is None:
            raise self._cannot("this", lines)
        self._lines, self._is_changed = changed, True

    def _cannot(self, what: str, lines: list[str]) -> ToolError:
        wanted = " ".join(line for line in lines if line and not line.startswith("#"))
        return ToolError(f"{self._path} is laid out so that {what} cannot be added; add it by hand: {wanted}")

    def _statements(self) -> list[_Statement]:
        """A statement ends at the first line up to which it parses."""
        statements, start, stages = [], 0, 0
        table: Path = ()
        for end, line in enumerate(self._lines, 1):
            may_end = end == start + 1 or not set(line).isdisjoint("]}") or '"""' in line or "'''" in line
            if not may_end or (parsed := _parsed(self._lines[start:end])) is None:
                continue
            if self._lines[start].lstrip().startswith("["):
                first, *rest = _keys_in(parsed)
                stages += first == "stages" and not rest
                table = (first, stages - 1, *rest) if first == "stages" else (first, *rest)
                statements.append(_Statement(table, table, start, end))
            elif parsed:
                statements.append(_Statement((*table, *_key_of(self._lines[start])), table, start, end))
            start = end
        return statements


def _parsed(lines: list[str]) -> Settings | None:
    try:
        return tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError:
        return None


def _key_of(line: str) -> list[str]:
    """The parts of the dotted key that a line begins with. A quoted part may hold `=` too."""
    heads = (_parsed([line[: sign.end()] + "0"]) for sign in re.finditer("=", line))
    return _keys_in(next(filter(None, heads)))


def _keys_in(nested: Json) -> list[str]:
    if not isinstance(nested, dict) or not nested:
        return []
    [(key, inner)] = nested.items()
    return [key, *_keys_in(inner)]
