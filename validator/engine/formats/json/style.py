"""Writes a new value the way that its neighbours are written."""

import re
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from validator.engine.formats.json.dialect import STRING, is_name
from validator.engine.formats.json.json5 import Translation
from validator.engine.formats.json.spans import JsonSpans
from validator.engine.model.edits import Verbatim
from validator.engine.model.values import Json, Step, is_scalar
from validator.engine.model.wording import as_json

_SAMPLE = 4096  # a file's habits are judged by this many characters at its start
_NEIGHBOURS = 64  # of an object's members, this many are searched for one to imitate
_LONGEST_INDENT = 400


class _Spacing(NamedTuple):
    is_multiline: bool
    padding: str  # inside the brackets, when it is all on one line


class Style:
    def __init__(self, spans: JsonSpans, translation: Translation | None) -> None:
        self._translation = translation
        self._spans = spans
        self._text = spans.text.characters
        self._sample = spans.plain[spans.root : spans.root + _SAMPLE]

    @cached_property
    def newline(self) -> str:
        found = re.search(r"\r\n|\r|\n", self._text)
        return found[0] if found else "\n"

    @cached_property
    def indent_step(self) -> str:
        found = re.search(r"[\r\n]([ \t]+)\S", self._text[self._spans.root : self._spans.root + _SAMPLE])
        return found[1] if found else "  "

    @cached_property
    def colon(self) -> str:
        found = re.search(r'"( ?: ?)', self._sample)
        return found[1] if found else ": "

    @cached_property
    def after_comma(self) -> str:
        """Between two members on one line."""
        is_minified = self.colon == ":" or ("," in self._sample and not re.search(r"\s", self._sample.strip()))
        return "" if is_minified else " "

    def line_indent(self, offset: int) -> str:
        """The white space at the start of the line that holds this offset."""
        line = self._line_up_to(offset)
        return line[: len(line) - len(line.lstrip(" \t"))]

    def begins_a_line(self, offset: int) -> bool:
        return not self._line_up_to(offset).strip(" \t")

    def key(self, key: str, like: int | None) -> str:
        """`like` is where a key to imitate begins."""
        opening = self._first_character(like)
        return key if opening not in "\"'" and is_name(key) else _quoted(key, opening)

    def member(self, step: Step, value: Json, like: int | None, indent: str) -> str:
        key = self.key(step, like=self._first_key) + self.colon if isinstance(step, str) else ""
        return key + self.value(value, like, indent)

    def value(self, value: Json, like: int | None, indent: str) -> str:
        """`like` is where a value to imitate begins, and `indent` is that of the line which the new one begins on."""
        if isinstance(value, Verbatim):
            return value.text
        if isinstance(value, str):
            is_like_text = like is not None and self._spans.plain[like] == '"'
            return _quoted(value, self._first_character(like if is_like_text else self._first_text))
        if is_scalar(value) or not value:
            return as_json(value)
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        models = self._members_of(like) if like is not None and self._spans.plain[like] == opening else {}
        spacing = self._spacing_of(like) if like is not None and models else self._usual_spacing(value)
        inner = indent + self.indent_step if spacing.is_multiline else indent
        members = [
            self.member(step, member, models.get(step, models.get(0)), inner)
            for step, member in (value.items() if isinstance(value, dict) else enumerate(value))
        ]
        if spacing.is_multiline:
            lines = ",".join(self.newline + inner + member for member in members)
            return opening + lines + self.newline + indent + closing
        return opening + spacing.padding + f",{self.after_comma}".join(members) + spacing.padding + closing

    def takes_lines(self, members: list[Json]) -> bool:
        """Whether a container with nothing to imitate gives each of these members a line."""
        return self._has_lines and any(_is_nested(member) for member in members)

    @cached_property
    def _has_lines(self) -> bool:
        return bool(re.search(r"[\r\n]", self._sample.strip()))

    @cached_property
    def _first_key(self) -> int | None:
        return self._first_string(is_key=True)

    @cached_property
    def _first_text(self) -> int | None:
        return self._first_string(is_key=False)

    def _first_string(self, is_key: bool) -> int | None:
        for found in re.finditer(rf"{STRING}(\s*+:)?", self._sample):
            if bool(found[1]) == is_key:
                return self._spans.root + found.start()
        return None

    def _first_character(self, string: int | None) -> str:
        """Of a key or a text, as the file has it. Only JSON5 has a choice."""
        if self._translation is None or string is None:
            return '"'
        return self._translation.original[self._translation.original_offset(string)]

    def _line_up_to(self, offset: int) -> str:
        before = self._text[max(offset - _LONGEST_INDENT, 0) : offset]
        return before[max(before.rfind("\n"), before.rfind("\r")) + 1 :]

    def _members_of(self, container: int) -> dict[Step, int]:
        return {member.step: member.start for member in islice(self._spans.members(container), _NEIGHBOURS)}

    def _spacing_of(self, container: int) -> _Spacing:
        first = next(self._spans.members(container))
        padding = " " if self._text[container + 1] == " " else ""
        return _Spacing(is_multiline=self.begins_a_line(first.key_start), padding=padding)

    def _usual_spacing(self, value: Json) -> _Spacing:
        members = list(value.values()) if isinstance(value, dict) else value
        padding = " " if isinstance(value, dict) and '{ "' in self._sample else ""
        return _Spacing(is_multiline=self.takes_lines(members), padding=padding)


def _quoted(text: str, opening: str) -> str:
    """In single quotes if its model opens with one, unless that would take a backslash more."""
    if opening != "'" or "'" in text:
        return as_json(text)
    return "'" + as_json(text)[1:-1].replace('\\"', '"') + "'"


def _is_nested(value: Json) -> bool:
    if isinstance(value, Verbatim):
        return value.text.startswith(("[", "{"))
    return not is_scalar(value) and bool(value)
