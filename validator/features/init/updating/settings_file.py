"""Adds to `contract.toml`, and leaves what is there, with its comments, order and line ends, as it was.

tomlkit is given one section at a time. Given the whole file, it moves `[[stages]]` that stand apart together, and puts
a new key below the comment that introduces the next section.
"""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import tomlkit

from validator.engine.formats.decoding import encode_like
from validator.engine.model.errors import ToolError
from validator.engine.model.values import Json, Steps, descend
from validator.features.init.writing.settings import (
    Settings,
    assignment,
    file_lines,
    list_rows,
    section,
    toml_key,
    toml_text,
)

_HEADING = re.compile(r"(?:^[ \t]*(?:#.*|\r)?\n)*+^[ \t]*\[.*\n", re.M)


@dataclass
class _Section:
    path: Steps  # with the position of a stage, as in ("stages", 0, "files")
    heading: str  # its header, with the comments and empty lines above it
    body: str


class SettingsFile:
    def __init__(self, path: str, raw: bytes) -> None:
        self._path = path
        self._newline = "\r\n" if b"\r\n" in raw else "\n"
        self.content = raw

    def add(self, table: list[str], settings: Settings) -> None:
        """A list gains these elements at its start. Any other setting is written only if it is absent."""
        for key, value in settings.items():
            with self._editing(wanted=section(table, {key: value}) if table else [assignment(key, value)]) as sections:
                if (owner := _last_with((*table, key), sections)) is None:
                    self._assign(tuple(table), {key: value}, sections)
                elif isinstance(value, list):
                    with self._item(tuple(table), owner) as members:
                        members[key] = tomlkit.value(_with_first(value, members[key].as_string()))

    def add_files(self, stage: int, files: Settings) -> None:
        with self._editing(wanted=file_lines(files)) as sections:
            self._assign(("stages", stage, "files"), files, sections)

    def remove_file(self, stage: int, pattern: str) -> None:
        with self._editing(wanted=[]) as sections:
            if owner := _last_with(("stages", stage, "files", pattern), sections):
                with self._item(("stages", stage, "files"), owner) as files:
                    del files[pattern]

    def add_stage(self, name: str, needs: list[str], files: dict[str, str]) -> None:
        lines = [
            "[[stages]]",
            assignment("name", name),
            assignment("needs", needs),
            "",
            *section(["stages", "files"], files),
        ]
        with self._editing(wanted=lines) as sections:
            sections[-1].body += self._joined(["", *lines])

    def _assign(self, table: Steps, settings: Settings, sections: list[_Section]) -> None:
        """After the table's other keys. A new table comes before the stages."""
        owner = _last_with(table, sections)
        if owner is None and table[0] == "stages":  # the stage has no files yet
            owner = _last_with(table[:-1], sections)
        if owner is None:
            first_stage = next((at for at, one in enumerate(sections) if one.path[:1] == ("stages",)), len(sections))
            sections[first_stage - 1].body += self._joined(["", *section(list(map(str, table)), settings)])
            return
        inner = [str(step) for step in table[len(owner.path) :]]
        lead = f"{toml_key(*inner)}." if inner else ""
        longer = owner.body + self._joined([lead + assignment(key, value) for key, value in settings.items()])
        if _parsed(longer) is not None:
            owner.body = longer
        else:  # the table is in braces
            with self._item(table, owner) as members:
                members.update(settings)

    @contextmanager
    def _item(self, path: Steps, owner: _Section) -> Iterator[Json]:
        """tomlkit's list or table at a path, to be changed."""
        document = tomlkit.parse(owner.body)
        yield descend(document, map(str, path[len(owner.path) :]))
        body = document.as_string()
        owner.body = re.sub(r"\r?\n", "\r\n", body) if "\r\n" in owner.body else body

    @contextmanager
    def _editing(self, wanted: list[str]) -> Iterator[list[_Section]]:
        if _parsed("\n".join(wanted)) is None:  # such as a file's name that is not UTF-8
            raise ToolError(f"TOML cannot hold this, so it cannot be added to {self._path}: {' '.join(wanted)}")
        text = self.content.decode("utf-8-sig")
        before = text if text.endswith("\n") else text + self._newline
        sections = _sections_of(before)
        yield sections
        after = "".join(one.heading + one.body for one in sections)
        if _parsed(after) is None:
            lines = " ".join(line for line in wanted if line and not line.startswith("#"))
            raise ToolError(f"{self._path} is laid out so that this cannot be added; add it by hand: {lines}")
        if after != before:
            self.content = encode_like(self.content, after)

    def _joined(self, lines: list[str]) -> str:
        return "".join(f"{line}\n" for line in lines).replace("\n", self._newline)


def _with_first(elements: list[Json], written: str) -> str:
    """A list's text with more at its start, above the comments that explain the others."""
    if opening := re.match(r"\[[ \t]*(?:#.*|\r)?\n", written):
        return opening[0] + "".join(f"{row}\n" for row in list_rows(elements)) + written[opening.end() :]
    return f"[{', '.join(map(toml_text, elements))}, {written[1:]}"


def _sections_of(text: str) -> list[_Section]:
    """The first has the keys above every header."""
    sections = [_Section(path=(), heading="", body=text)]
    start, stages = 0, 0
    for heading in _HEADING.finditer(text):
        body, header = text[start : heading.start()], _parsed(heading[0])
        if header is None or _parsed(body) is None:
            continue  # the line is inside a text or a list
        first, *rest = _keys_in(header)
        if first == "stages" and not rest:
            stages += 1
        sections[-1].body, start = body, heading.end()
        path: Steps = (first, stages - 1, *rest) if first == "stages" else (first, *rest)
        sections.append(_Section(path, heading=heading[0], body=text[start:]))
    return sections


def _last_with(path: Steps, sections: list[_Section]) -> _Section | None:
    """The section in which a table or a key is written."""
    for one in reversed(sections):
        if path[: len(one.path)] == one.path:
            with suppress(LookupError):
                descend(tomllib.loads(one.body), map(str, path[len(one.path) :]))
                return one
    return None


def _parsed(text: str) -> Settings | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _keys_in(nested: Json) -> list[str]:
    """Of a header."""
    if not isinstance(nested, dict) or not nested:
        return []
    [(key, inner)] = nested.items()
    return [key, *_keys_in(inner)]
