"""Parses the data, and guesses what the game's reader accepts beyond JSON."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from validator.engine.data.document import Document
from validator.engine.files.folder import Folder
from validator.engine.formats.format import FileFormat
from validator.engine.formats.json.dialect import STRING, Dialect, blank
from validator.engine.formats.json.parser import JsonFormat
from validator.engine.formats.source import SourceFile
from validator.engine.loading.reader import parse_afresh
from validator.engine.model.layers import Layer
from validator.engine.model.wording import count
from validator.engine.schema.shape import Shapes

COMMENTS, TRAILING_COMMAS = _USUAL = ("comments", "trailing_commas")
DUPLICATE_KEYS, _JSON5 = "duplicate_keys", "json5"
_UNUSUAL = (DUPLICATE_KEYS, "control_characters", "optional_commas", _JSON5)
_JSON5_KEY = r"[\w'] *:"  # with no quotes, or in single ones
_FEWEST_USES_IN_ONE_FILE = 3
_MOST_FILES_A_SLIP = 100  # fewer than one in this many may all be broken
_FEWEST_ALWAYS_ENOUGH = 5
_MOST_FILES_OF_SMALL_GAME = 10
_NO_SCHEMA = Shapes().slot([])


class ParsedFile(NamedTuple):
    source: SourceFile
    needs: list[str]  # the extensions of JSON without which it does not parse


class LenientParser:
    """Parses each file once, with whichever extensions of JSON it needs."""

    def __init__(self) -> None:
        self._parsed: dict[str, ParsedFile] = {}
        self._by_format: dict[tuple[str, str, FileFormat], SourceFile] = {}

    def parse(self, folder: Folder, name: str) -> ParsedFile:
        path = folder.path(name)
        if path not in self._parsed:
            self._parsed[path] = _parse(folder, name)
        return self._parsed[path]

    def parse_as(self, folder: Folder, name: str, format: FileFormat) -> SourceFile:
        """As a check reads it. That takes no second parse if the format allows all that the file needs."""
        known = self._parsed.get(folder.path(name))
        if known and isinstance(format, JsonFormat):
            is_allowed = all(getattr(format.dialect, extension) for extension in known.needs)
            if is_allowed and known.source.name == name and not known.source.faults:
                return known.source
        key = folder.path(name), name, format  # a mod's file has another name once the mod is not loaded
        if key not in self._by_format:
            self._by_format[key] = parse_afresh(folder, name, format)
        return self._by_format[key]

    def parse_text_file(self, folder: Folder, name: str, format: FileFormat) -> SourceFile:
        is_json = isinstance(format, JsonFormat)
        return self.parse(folder, name).source if is_json else self.parse_as(folder, name, format)

    def needs_of(self, source: SourceFile) -> list[str]:
        return self._parsed[source.path].needs if source.path in self._parsed else []


def _parse(folder: Folder, name: str) -> ParsedFile:
    """A parse that fails is slow, so the usual extensions are always on, and are then looked for in the text."""
    content = folder.read(name)

    def parse(unusual: Iterable[str]) -> SourceFile:
        return SourceFile(name, folder.path(name), JsonFormat(dialect_with([*_USUAL, *unusual])), content)

    source = parse(())
    needs: list[str] = []
    if source.faults:
        needs = [DUPLICATE_KEYS] if source.has_data else list(_UNUSUAL)
        if (lenient := parse(needs)).faults:
            return ParsedFile(source, [])
        source = lenient
        for extension in needs[::-1]:
            fewer = [other for other in needs if other != extension]
            if fewer and not (without := parse(fewer)).faults:
                source, needs = without, fewer
    packed = (source.raw or b"").translate(None, b" \t\r\n\0")  # the zeros are those of UTF-16
    if _JSON5 in needs or not any(sign in packed for sign in (b"//", b"/*", b",]", b",}")):
        return ParsedFile(source, needs)
    text = source.text.characters
    no_comments = blank(text, dialect_with([COMMENTS, *needs]))
    plain = blank(no_comments, dialect_with([TRAILING_COMMAS, *needs]))
    if no_comments != text:
        needs.append(COMMENTS)
    if plain != no_comments:
        needs.append(TRAILING_COMMAS)
    return ParsedFile(source, needs)


def dialect_with(extensions: Iterable[str]) -> Dialect:
    return Dialect(**dict.fromkeys(extensions, True))


def learn_dialect(files: Mapping[str, ParsedFile]) -> dict[str, str]:
    """The extensions that the game's reader accepts, each with the reason. `files` are by name."""
    reasons = {one: reason for one in (*_USUAL, *_UNUSUAL) if (reason := why_reader_accepts(one, files))}
    if _JSON5 in reasons:
        return dict.fromkeys(_USUAL, "JSON5 has them") | reasons
    if reason := why_takes_trailing_commas(reasons, files):
        reasons.setdefault(TRAILING_COMMAS, reason)
    return reasons


def why_reader_accepts(extension: str, files: Mapping[str, ParsedFile]) -> str | None:
    """A habit shows what the reader accepts. One trailing comma in the whole game is more likely a mistake."""
    users = [name for name, file in files.items() if extension in file.needs]
    if extension == _JSON5 and (named := [name for name in files if name.lower().endswith(".json5")]):
        return f"{named[0]} is named for it"
    if not users:
        return None
    is_widespread = len(users) >= min(max(2, len(files) / _MOST_FILES_A_SLIP), _FEWEST_ALWAYS_ENOUGH)
    are_habits = (_uses_of(extension, files[name]) >= _FEWEST_USES_IN_ONE_FILE for name in users)
    is_meant = extension == COMMENTS and (len(files) < _MOST_FILES_OF_SMALL_GAME or users[0].endswith(".jsonc"))
    # A repeated key stays a warning, so nothing is lost by reading on.
    if is_widespread or is_meant or extension == DUPLICATE_KEYS or any(are_habits):
        return f"needed by {count(len(users), 'file')}, such as {users[0]}"
    return None


def why_takes_trailing_commas(accepted: Mapping[str, str], files: Mapping[str, ParsedFile]) -> str | None:
    """Before the data has any habit of them: a reader that skips comments is a lenient one, and so is Godot's."""
    with_comments = sum(COMMENTS in file.needs for file in files.values())
    has_one = any(TRAILING_COMMAS in file.needs for file in files.values())
    if COMMENTS in accepted and (has_one or with_comments > 1):
        return "a reader that takes comments nearly always takes them too"
    return "Godot takes them" if os.path.isfile("project.godot") else None


def _uses_of(extension: str, file: ParsedFile) -> int:
    """0 for those that one slip, such as a lost quote, can make a file need many times over."""
    text = file.source.text.characters
    plain = blank(text, Dialect(comments=True))
    if extension == COMMENTS:
        return sum(text.count(start) - plain.count(start) for start in ("//", "/*"))
    if extension == TRAILING_COMMAS:
        return plain.count(",") - blank(plain, Dialect(trailing_commas=True)).count(",")
    return len(re.findall(_JSON5_KEY, re.sub(STRING, '""', plain))) if extension == _JSON5 else 0


def as_document(source: SourceFile, name: str, layer: Layer) -> Document:
    """`name` is the file's name within its layer."""
    document = Document(source, layer, source.data, _NO_SCHEMA, tables={})
    document.name = name
    return document
