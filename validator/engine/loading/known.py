"""Reads the ids that `known-from` finds outside the data."""

import re
from collections.abc import Callable, Iterator

from validator.engine.data.outside import FoundIds
from validator.engine.data.table_settings import IdSource, TableSettings
from validator.engine.files.beside import files_matching
from validator.engine.files.folder import Folder
from validator.engine.formats.format import Format
from validator.engine.formats.source import SourceFile
from validator.engine.formats.text import PLAIN_TEXT
from validator.engine.model.findings import Location
from validator.engine.model.text import Span
from validator.engine.model.wording import code

_A_LINE = r"[^\S\r\n]*+([^\r\n]*\S)"


def known_ids(table: TableSettings, data: Folder, parse: Callable[[Folder, str, Format], SourceFile]) -> FoundIds:
    places: dict[str, tuple[SourceFile, Span]] = {}
    lack = None
    for origin in table.known_from:
        sources = [parse(found.folder, found.name, PLAIN_TEXT) for found in files_matching(data, origin.files)]
        matches = [(source, match) for source in sources for match in _matches(origin, source)]
        for source, match in matches:
            places.setdefault(match[1], (source, Span(*match.span(1))))
        if cause := _why_incomplete(origin, sources, has_ids=bool(matches)):
            lack = f"the `known-from` of {code(table.name)} cannot be used: {cause}"

    def locate(id: str) -> Location:
        source, span = places[id]
        return source.locate_span(span)

    return FoundIds(ids=places, locate=locate, lack=lack)


def _matches(origin: IdSource, source: SourceFile) -> Iterator[re.Match[str]]:
    return (match for match in re.finditer(origin.pattern or _A_LINE, source.text.characters, re.M) if match[1])


def _why_incomplete(origin: IdSource, sources: list[SourceFile], has_ids: bool) -> str | None:
    if not sources:
        return f"no file matches {code(origin.files)}, from the data folder"
    for source in sources:
        if source.faults:
            return f"{source.path}: {source.faults[0].message}"
        if source.text.characters.startswith("version https://git-lfs"):
            return f"{source.path} is a Git LFS pointer"
    if has_ids:
        return None
    return f"{code(origin.files)} gives no id" + (f" with the pattern {code(origin.pattern)}" if origin.pattern else "")
