"""Reads what lies outside the data: the files that `x-path` may name, and the ids of `known-from` and `used-from`."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache

from validator.engine.contract.contract import Contract
from validator.engine.data.table import CodeUse, FoundIds, FoundUses
from validator.engine.data.table_settings import IdSource, TableSettings
from validator.engine.files.folder import Folder, files_matching
from validator.engine.formats.decoding import is_lfs_pointer
from validator.engine.formats.format import PLAIN_TEXT, FileFormat
from validator.engine.formats.source import SourceFile
from validator.engine.keywords.asset_path import BESIDE_FILE
from validator.engine.loading.sources import Sources
from validator.engine.model.findings import Location
from validator.engine.model.text import Span
from validator.engine.model.wording import code

_Parser = Callable[[Folder, str, FileFormat], SourceFile]
_Listing = Callable[[str], frozenset[str] | None]  # the files under a root, from one layer's folder
_A_LINE = r"\S(?:[^\r\n]*\S)?"  # without the spaces around it


def with_outside(
    sources: Sources, contract: Contract, data: Folder, mods: list[Folder], parse: _Parser, with_code: bool
) -> Sources:
    listings: list[_Listing] = [cache(folder.assets) for folder in (data, *mods)]
    names = [source.name for source in sources.files]
    assets = {root: _assets_under(root, listings, names) for root in contract.asset_roots}
    present = [root for root, files in assets.items() if files is not None]
    tables = contract.tables.values()
    return sources._replace(
        assets=assets,
        earlier_assets=_before_each_mod(present, listings[:-1], names),
        outside={table.name: _known_ids(table, data, parse) for table in tables if table.known_from},
        code={table.name: _used_ids(table, data, parse) for table in tables if table.used_from and with_code},
    )


def _before_each_mod(roots: list[str], listings: list[_Listing], names: list[str]) -> list[dict[str, frozenset[str]]]:
    found = dict.fromkeys(roots, frozenset[str]())
    earlier = []
    for listing in listings:
        added = {root: files for root in roots if (files := _assets_under(root, [listing], names))}
        found = found | {root: found[root] | files for root, files in added.items()}
        earlier.append(found)
    return earlier


def _assets_under(root: str, listings: list[_Listing], names: Iterable[str]) -> frozenset[str] | None:
    """Of all the layers together. None if no layer has that root."""
    if root.startswith(BESIDE_FILE):
        return _beside_files(root.removeprefix(BESIDE_FILE), listings, names)
    found = [files for listing in listings if (files := listing(root)) is not None]
    return frozenset().union(*found) if found else None


def _beside_files(root: str, listings: list[_Listing], names: Iterable[str]) -> frozenset[str] | None:
    """These are named from the data folder, since each data file has a root of its own."""
    inside = _assets_under(".", listings, ())
    if inside is None:
        return None
    roots = {posixpath.normpath(posixpath.join(folder, root)) for folder in set(map(posixpath.dirname, names))}
    outer = (one for one in roots if one.startswith(".."))
    return inside.union(f"{one}/{name}" for one in outer for name in _assets_under(one, listings, ()) or ())


def _known_ids(table: TableSettings, data: Folder, parse: _Parser) -> FoundIds:
    places: dict[str, tuple[SourceFile, Span]] = {}
    lack = None
    for origin in table.known_from:
        sources = _files_of(origin, data, parse)
        found_ids = ids_in(sources, origin.pattern)
        for source, span in found_ids:
            places.setdefault(source.text.characters[span.start : span.end], (source, span))
        if cause := _why_unreadable(origin, sources) or (None if found_ids else _no_id_in(origin)):
            lack = f"the `known-from` of {code(table.name)} cannot be used: {cause}"

    def locate(id: str) -> Location:
        source, span = places[id]
        return source.locate_span(span)

    return FoundIds(ids=places, locate=locate, lack=lack)


def _used_ids(table: TableSettings, data: Folder, parse: _Parser) -> FoundUses:
    uses: dict[tuple[str, Span], CodeUse] = {}  # two patterns may find the same one
    files, idle = [], []
    lack = None
    for origin in table.used_from:
        sources = _files_of(origin, data, parse)
        found_ids = ids_in(sources, origin.pattern)
        files += sources
        for source, span in found_ids:
            uses.setdefault((source.path, span), CodeUse(source, span, origin.pattern))
        if cause := _why_unreadable(origin, sources):
            lack = f"the `used-from` of {code(table.name)} cannot be used: {cause}"
        elif not found_ids:  # the last use may just have gone, so this stops nothing
            idle.append(f"in the `used-from` of {code(table.name)}, {_no_id_in(origin)}")
    return FoundUses(uses=list(uses.values()), files=files, lack=lack, idle=idle)


def _files_of(origin: IdSource, data: Folder, parse: _Parser) -> list[SourceFile]:
    return [parse(found.folder, found.name, PLAIN_TEXT) for found in files_matching(data, origin.files)]


def ids_in(sources: list[SourceFile], pattern: str | None) -> list[tuple[SourceFile, Span]]:
    if pattern is None:
        lines = ((source, line) for source in sources for line in re.finditer(_A_LINE, source.text.characters))
        return [(source, Span(*line.span())) for source, line in lines]
    from validator.engine.schema.id_patterns import IdPattern  # noqa: PLC0415  10 ms, and few contracts need it

    spans_in = IdPattern(pattern, is_multiline=True).spans_in
    if "\\r" in pattern or "\r" in pattern:  # it sees to line ends itself
        return [(source, span) for source in sources for span in spans_in(source.text.characters, source.path)]
    return [(source, span) for source in sources for span in _with_plain_line_ends(source, spans_in)]


def _with_plain_line_ends(source: SourceFile, spans_in: Callable[[str, str], list[Span]]) -> list[Span]:
    """`$` and `.` know only LF, and a checkout with CRLF must give the same ids."""
    text = source.text.characters
    spans = spans_in(text.replace("\r\n", "\n"), source.path)
    if not spans:
        return []
    shortened = [match.start() - earlier for earlier, match in enumerate(re.finditer("\r\n", text))]
    return [Span(start + bisect_left(shortened, start), end + bisect_left(shortened, end)) for start, end in spans]


def _why_unreadable(origin: IdSource, sources: list[SourceFile]) -> str | None:
    if not sources:
        return f"no file matches {code(origin.files)}, from the data folder"
    for source in sources:
        if source.faults:
            return f"{source.path}: {source.faults[0].message}"
        if is_lfs_pointer(source.text.characters):
            return f"{source.path} is a Git LFS pointer"
    return None


def _no_id_in(origin: IdSource) -> str:
    return f"{code(origin.files)} gives no id" + (f" with the pattern {code(origin.pattern)}" if origin.pattern else "")
