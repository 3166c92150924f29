"""What a workbook remembers of its export, so that an import can tell what was changed since."""

import base64
import hashlib
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from validator.engine.contract.contract import Contract
from validator.engine.keywords.was import WAS, split_chain
from validator.engine.model.values import Json, is_scalar
from validator.engine.schema.node import Node
from validator.features.tables.sheet.cells import CellForm
from validator.features.tables.sheet.layout import BaseSheet, ColumnRole, SheetColumn, SheetLayout
from validator.report.encode import to_json

SHEET_NAME = "(gamedata)"
CHOICES_SHEET = "(choices)"  # for the drop-downs
SIGNATURE = "gamedata workbook, format 2"  # a later release must still read this one
READABLE_SIGNATURES = ("gamedata workbook, format 1", SIGNATURE)  # the first has no files of settings
MOST_BYTES = 512 * 2**20  # that a workbook, or this part of it, may unpack to
_CHUNK = 32_000  # characters in a cell; a multiple of 4, so that none begins with `=`
_NAME_KEYS = ("required", "x-order", "x-sum", "x-unique")
_IGNORED = ("description", "title", "$comment", "examples", "x-from-id")  # they leave what a column means as it is


class IdChange(NamedTuple):
    table: str
    old: str
    new: str


class WorkbookBase(NamedTuple):
    stamp: str  # tells this export from every other
    contract: str  # its fingerprint
    mods: list[str]
    sheets: list[BaseSheet]  # each list's after its owners'
    renames: list[IdChange]  # that imports have made, which the workbook's references do not show
    notes: Sequence[int] = ()  # the `note_checksum` of each header's note; format 1 has none

    @property
    def tables(self) -> list[str]:
        return list(dict.fromkeys(sheet.layout.table for sheet in self.sheets if not sheet.layout.is_of_settings))

    @property
    def settings_files(self) -> list[str]:
        return [sheet.layout.table for sheet in self.sheets if sheet.layout.is_turned]


def note_checksum(text: str) -> int:
    """Without white space, which spreadsheet programs change."""
    return zlib.crc32("".join(text.split()).encode())


def packed(baseline: WorkbookBase) -> bytes:
    """Compressed, which also gives it a checksum and keeps it out of the designer's searches."""
    sheets = [
        (one.layout, one.rows, one.marks, one.owners, one.files, one.origins, one.orphans) for one in baseline.sheets
    ]
    return zlib.compress(orjson.dumps([*baseline._replace(sheets=[]), sheets], default=list), level=1)


def unpacked(raw: bytes) -> WorkbookBase:
    """Raises ValueError if it is damaged."""
    try:
        stream = zlib.decompressobj()
        text = stream.decompress(raw, MOST_BYTES)
        if not stream.eof:
            raise ValueError("it is cut short")
        stamp, contract, mods, _, renames, *notes, sheets = orjson.loads(text)
        return WorkbookBase(
            stamp=stamp,
            contract=contract,
            mods=mods,
            sheets=[BaseSheet(_layout(layout), *rest) for layout, *rest in sheets],
            renames=[IdChange(*rename) for rename in renames],
            notes=notes[0] if notes else (),
        )
    except (zlib.error, TypeError) as error:
        raise ValueError(error) from None


def as_cells(baseline: WorkbookBase) -> list[str]:
    text = base64.b64encode(packed(baseline)).decode()
    return [SIGNATURE, *(text[start : start + _CHUNK] for start in range(0, len(text), _CHUNK))]


def from_cells(cells: list[str]) -> WorkbookBase:
    return unpacked(base64.b64decode("".join(cells[1:]), validate=True))


def _layout(fields: Json) -> SheetLayout:
    layout = SheetLayout(*fields)
    columns = [
        SheetColumn(
            header,
            ColumnRole(role),
            CellForm(frozenset(types), frozenset(elements), *flags),
            tuple(keys),
            tuple(tables),
        )
        for header, role, (types, elements, *flags), keys, tables in fields[SheetLayout._fields.index("columns")]
    ]
    return layout._replace(columns=columns, keys=tuple(layout.keys))


def fingerprint(contract: Contract, export: WorkbookBase) -> str:
    """Of what the contract says about the exported tables and files. Its layout and its prose do not count."""
    parts: list[Json] = []
    for name in export.tables:
        table = contract.tables.get(name)
        if table is None:
            return ""
        parts.append([name, table.is_local, table.path and list(table.path), table.namespace, table.ignores_case])
        parts.append([table.parent_key, table.abstract_key])
        parts += [[kind.pattern, _meaning(kind.schema)] for kind in contract.files.defining(name)]
    parts += [_meaning(kind.schema) for kind in map(contract.files.of, export.settings_files) if kind]
    return hashlib.sha256(to_json(parts)).hexdigest()


def _meaning(root: Node) -> list[Json]:
    """Each subschema once, without those that it holds. A key goes by its first name, so a rename changes nothing."""
    names = _first_names(subschemas(root, {}))
    parts: list[Json] = []
    for node in subschemas(root, names):
        said = {key: value for key, value in node.keywords.items() if _is_a_statement(key, value)}
        said |= {key: _with_names(said[key], names) for key in _NAME_KEYS if key in said}
        if changes_of_unit := split_chain(said.pop(WAS, []))[1]:
            said[WAS] = changes_of_unit
        parts.append([node.written is False, sorted(_with_names(list(node.properties), names)), sorted(said.items())])
    return parts


def subschemas(root: Node, names: dict[str, str]) -> list[Node]:
    nodes, seen = [root], {root}
    for node in nodes:
        fields = [node.properties[key] for key in sorted(node.properties, key=lambda key: names.get(key, key))]
        for other in (*fields, *node.below(), *node.in_place(), node.condition, node.negated):
            if other is not None and other not in seen:
                seen.add(other)
                nodes.append(other)
    return nodes


def _first_names(nodes: list[Node]) -> dict[str, str]:
    """For each key that was renamed, the earliest name under which it had today's unit."""
    fields = ((key, field) for node in nodes for key, field in node.properties.items())
    return {key: former for key, field in fields for former in split_chain(field.keywords.get(WAS, []))[0]}


def _with_names(setting: Json, names: dict[str, str]) -> Json:
    if isinstance(setting, dict):
        return {key: _with_names(member, names) for key, member in setting.items()}
    if isinstance(setting, list):
        return [_with_names(member, names) for member in setting]
    return names.get(setting, setting)


def _is_a_statement(keyword: str, value: Json) -> bool:
    is_plain = is_scalar(value) or (isinstance(value, list) and all(map(is_scalar, value)))
    return keyword not in _IGNORED and not keyword.startswith("$") and (is_plain or keyword.startswith("x-"))
